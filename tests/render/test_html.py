"""The page's source. What it does in a browser is in tests/e2e/test_page.py."""

import base64
import hashlib
import itertools
import random
import re
import zlib
from html.parser import HTMLParser
from importlib.resources import files

import numpy as np
import pytest

from tests.support.builders import budget, explained, group, hpa, node, usage, workload
from tests.support.command import saved, whyscale
from tests.support.hostile import hostile_cluster
from tests.support.scalers import scaled_object
from whyscale.render.html import explain
from whyscale.render.html.lists import long_list
from whyscale.render.html.markup import tag
from whyscale.render.html.page import html
from whyscale.render.html.text_page import text_page
from whyscale.render.html.time_chart import Line, time_chart
from whyscale.render.invocation import Invocation
from whyscale.render.screen import Style


class Parsed(HTMLParser):
    """With what is packed, unpacked."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        packs = re.findall(r'<script class="packed"[^>]*>(.*?)</script>', source)
        self.feed(source + "".join(zlib.decompress(base64.b64decode(pack)).decode() for pack in packs))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def having(self, name, css_class):
        return [found for tag, found in self.tags if tag == name and css_class in found.get("class", "").split()]


def page_of(*objects, **config):
    return html(explain.page(explained(*objects, **config), Invocation()))


def test_hostile_names_stay_text():
    objects, settings = hostile_cluster()
    page = Parsed(page_of(*objects, **settings))
    assert "<img src=x onerror=alert(1)>" in page.text
    assert not [tag for tag, attributes in page.tags if tag == "img" or {"onerror", "src"} & attributes.keys()]
    assert not {"\x1b", "\u202e"} & set(page.text)


def test_the_policy_allows_only_the_page_s_own_style_and_script():
    source = page_of(node("n1"))
    policy = next(found["content"] for _, found in Parsed(source).tags if "http-equiv" in found)
    own = [re.search(f"<{name}>(.*?)</{name}>", source, re.DOTALL)[1] for name in ("style", "script")]
    style, script = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in own)
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}';")
    assert "connect-src" not in policy


COLOURS = {
    "a budget pins": ([workload("web", ["n1"]), budget("web", maxUnavailable=0)], {}, "pinned"),
    "a host port leaves no place": ([workload("web", ["n1", "n2"], host_port=80)], {}, "no-place"),
    "a pool's minimum is a setting": ([], {"nodeGroups": [group(low=2)]}, "rule"),
    "an empty node is free": ([], {}, "free"),
    "a full node is busy": ([workload("web", ["n1"], cpu="3")], {}, "busy"),
}


@pytest.mark.parametrize(("objects", "config", "colour"), COLOURS.values(), ids=COLOURS)
def test_a_tile_s_colour(objects, config, colour):
    source = page_of(node("n1"), node("n2"), *objects, **config)
    assert re.search(r'<button class="([\w-]+)" value="\d+"><b>n1<', source)[1] == colour


def test_a_dead_band_is_drawn_to_scale():
    web = workload("web", ["n1"] * 4)
    page = Parsed(page_of(node("n1"), web, hpa("web", target=50), usage(web, cpu="52m")))
    # The axis runs from 0 to twice the target, so a position is the utilization itself.
    assert page.having("line", "now")[0]["x1"] == "52.0%"
    zones = {
        zone: [page.having("rect", zone)[0][key] for key in ("x", "width")] for zone in ("down", "tolerance", "up")
    }
    assert zones == {"down": ["0.0%", "37.0%"], "tolerance": ["45.0%", "10.0%"], "up": ["56.0%", "44.0%"]}


def test_a_page_about_one_node_lists_the_blockers_that_the_map_only_counts():
    objects = (
        node("n1"),
        node("n2"),
        [workload(f"app{n}", ["n1"], volumes=[{"name": "v", "emptyDir": {}}]) for n in range(9)],
    )
    whole, alone = Parsed(page_of(*objects)).text, Parsed(page_of(*objects, subject="node/n1")).text
    assert "Left out here: 3 more blockers" in whole
    assert ["Pod default/app8-0 has local storage" in text for text in (whole, alone)] == [False, True]


def test_a_scaled_object_is_told_of():
    objects = node("n1"), workload("web", ["n1"]), scaled_object("web", active=True)
    assert explained(*objects).scaled_objects[0].message in Parsed(page_of(*objects)).text


def test_no_forecast_is_headlined_when_no_autoscaler_was_found():
    assert "<strong>2 → " in page_of(node("n1"), node("n2"))
    assert "<strong>2</strong>" in page_of(node("n1"), node("n2"), clusterAutoscaler=None)


def test_nodes_whose_pods_were_not_read_get_no_figures_and_no_map():
    report = explained(node("a"), completeInput=False)
    assert report.nodes[0].resources == report.cluster.resources == {}
    assert 'id="nodes"' in page_of(node("a"))
    assert 'id="nodes"' not in page_of(node("a"), completeInput=False)


def test_a_list_past_its_budget_says_how_much_it_leaves_out():
    noise = random.Random(1)
    source = long_list(
        (tag("p.entry", noise.randbytes(500).hex()) for _ in range(9000)), 9000, "pods", shown=3, budget=200_000
    )
    kept = len(Parsed(source).having("p", "entry"))
    assert 200_000 < len(source) < 300_000
    assert f"leaves out {9000 - kept:,} of the pods" in source


def test_the_waterfall_adds_up():
    run = "demo", "host-port", "fix", "-o"
    forecast = whyscale(*run, "json").json["forecast"]
    waterfall = re.search(r'waterfall">(.*?)</div>', whyscale(*run, "html").out)[1]
    now, *steps, after = map(int, re.findall(r"<b>(.*?)</b>", waterfall))
    assert (now, after) == (forecast["nodesNow"], forecast["nodesAfter"])
    assert now + sum(steps) == after < now


def test_a_plan_s_map_marks_the_nodes_that_it_empties(tmp_path):
    flags = saved(tmp_path, node("n1"), node("n2"), node("n3"), workload("web", ["n1", "n2", "n2", "n3"], cpu="1"))
    source = whyscale("defrag", *flags, "-o", "html").out
    drain = whyscale("defrag", *flags, "-o", "json").json["drain"]
    assert sorted(re.findall(r'<button class="free" value="\d+"><b>(.*?)<', source)) == sorted(drain) != []
    assert "▁" not in source


def test_a_chart_steps_where_its_values_do():
    chart = Parsed(time_chart([Line("Nodes", [2, 2, 4, 1])], "{:g}".format, "{:.0%}".format))
    assert chart.having("path", "series0")[0]["d"] == "M0 50.0H2V0.0H3V75.0H4"


def test_a_report_of_any_length_starts_short_and_keeps_every_line():
    def draw(screen):
        screen.say("The answer.", Style.BOLD)
        screen.section("Long")
        screen.table(["A"], [[f"row {number}."] for number in range(1000)])
        for number in range(1000):
            screen.line(f"line {number}.")

    source = html(text_page("", draw, None, {}))
    assert len(re.findall(r"(?:row|line) \d+\.", source)) == 300
    assert len(re.findall(r"(?:row|line) \d+\.", Parsed(source).text)) == 2000


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def cielab(colour, vision):
    encoded = np.array(list(bytes.fromhex(colour))) / 255
    linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(to_xyz @ np.clip(np.array(vision) @ linear, 0, 1) / to_xyz.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", [1, 2], ids=["light", "dark"])
@pytest.mark.parametrize("vision", VISIONS.values(), ids=VISIONS)
def test_the_map_s_colours_are_far_apart(vision, theme):
    sheet = (files("whyscale.render.html") / "assets" / "page.css").read_text()
    names = ("pinned", "no-place", "rule", "free", "busy")
    seen = {name: cielab(re.search(rf"--{name}: light-dark\(#(\w+), #(\w+)\)", sheet)[theme], vision) for name in names}
    close = [pair for pair in itertools.combinations(names, 2) if np.linalg.norm(seen[pair[0]] - seen[pair[1]]) < 20]
    assert not close
