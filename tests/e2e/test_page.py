"""The page in real Chromium, with no network."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.builders import hpa, node, usage, workload
from tests.support.command import saved, whyscale
from tests.support.hostile import hostile_cluster
from tests.support.monitor import Monitor

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
SCRATCH = [{"name": "scratch", "emptyDir": {}}]
PLACE = "tile => ({x: tile.offsetLeft - tile.parentNode.offsetLeft, y: tile.offsetTop - tile.parentNode.offsetTop})"
LIT = ".tiles button:not(.faded)"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which(os.environ.get("WHYSCALE_E2E_BROWSER", "chromium"))
    assert program, "These tests need chromium on PATH, or WHYSCALE_E2E_BROWSER."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a command's page. Any error, policy violation, dialog or further request fails the test."""
    troubles, context = [], browser.new_context(offline=True, viewport={"width": 1280, "height": 900})

    def open_page(*arguments):
        result = whyscale(*arguments, "-o", "html")
        assert result.status == 0, result.err
        (path := tmp_path / "report.html").write_text(result.out, encoding="utf-8")
        page = context.new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request))
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    context.close()
    assert not troubles


@pytest.fixture
def sixty(show, tmp_path):
    """Ten nodes that `cache` holds, 30 busy ones with an HPA each, and 20 that are empty."""
    names = [f"n{number:02}" for number in range(60)]
    apps = [workload(f"app-{name}", [name], cpu="3") for name in names[10:40]]
    hpas = [hpa(f"app-{name}") for name in names[10:40]]
    cache = workload("cache", names[:10], volumes=SCRATCH)
    return show("explain", *saved(tmp_path, list(map(node, names)), cache, apps, hpas, usage(apps, cpu="1500m")))


PAGES = {
    "explain": ["host-port"],
    "one HPA": ["hpa-dead-band"],
    "one node": ["requests-not-usage", "explain", "node/ip-10-0-1-145"],
    "fix": ["host-port", "fix"],
    "defrag": ["empty-dir", "defrag", "--with-fixes"],
    "simulate": ["requests-not-usage", "simulate"],
}


@pytest.mark.parametrize("words", PAGES.values(), ids=PAGES)
def test_the_answer_comes_first_and_the_page_fits_a_phone(show, words):
    page = show("demo", *words)
    expect(page.locator("h1")).to_have_text(whyscale("demo", *words, "-o", "json").json["answer"])
    expect(page.locator("h1")).to_be_in_viewport()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_node_s_evidence_is_a_click_away(sixty):
    sixty.locator('[title^="n03:"]').click()
    expect(sixty.locator("#panel")).to_contain_text("Pod default/cache-3 has local storage")
    expect(sixty.locator("#panel")).to_contain_text("Deployment default/cache holds 10 nodes")
    sixty.locator("#close").click()
    expect(sixty.locator("#panel")).to_be_hidden()


def test_the_legend_and_a_cause_light_their_nodes(sixty):
    sixty.locator(".legend .free").click()
    expect(sixty.locator(LIT)).to_have_count(20)
    sixty.locator(".cause", has_text="default/cache").locator(".locate").click()
    assert [tile.get_attribute("title")[:3] for tile in sixty.locator(LIT).all()] == [f"n0{n}" for n in range(10)]
    sixty.locator(".legend .clear").click()
    expect(sixty.locator(LIT)).to_have_count(60)


def test_search_reaches_what_is_not_yet_shown(sixty):
    expect(sixty.locator(".hpa")).to_have_count(8)
    sixty.keyboard.type("/APP-n39")
    expect(sixty.locator(".hpa summary b")).to_have_text(["default/app-n39"])
    sixty.locator("#search").fill("cache-7")
    expect(sixty.locator("#nodes .found")).to_have_text("1 of 60 match")
    expect(sixty.locator(LIT)).to_have_attribute("title", re.compile("^n07:"))
    sixty.locator("#search").fill("")
    expect(sixty.locator(".hpa")).to_have_count(8)
    sixty.locator("#hpas .more").click()
    expect(sixty.locator(".hpa")).to_have_count(30)


def test_the_keyboard_alone_is_enough(sixty):
    sixty.locator(".legend .busy").focus()
    for key in ("Tab", "ArrowRight", "Enter"):
        sixty.keyboard.press(key)
    expect(sixty.locator("#panel h2")).to_have_text("n01")
    before = sixty.locator(":focus").evaluate(PLACE)
    sixty.keyboard.press("ArrowDown")
    after = sixty.locator(":focus").evaluate(PLACE)
    assert (after["x"], after["y"] > before["y"]) == (before["x"], True)
    expect(sixty.locator("#panel h2")).to_have_text(sixty.locator(":focus").get_attribute("title")[:3])
    for key in ("Escape", "Tab", "Enter"):
        sixty.keyboard.press(key)
    expect(sixty.locator("#panel")).to_be_hidden()
    expect(sixty.locator(".hpa[open]")).to_contain_text("1500m used / 3000m requested")


def test_it_follows_the_system_s_theme_until_told_otherwise(show):
    page = show("demo", "host-port")
    light, dark, body = "rgb(245, 246, 248)", "rgb(17, 20, 24)", page.locator("body")
    expect(body).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(body).to_have_css("background-color", dark)
    page.locator("#theme").click()
    expect(body).to_have_css("background-color", light)


def test_the_charts_read_out_the_moment_pointed_at(show):
    page = show("demo", "requests-not-usage", "simulate")
    steps = whyscale("demo", "requests-not-usage", "simulate", "-o", "json").json["steps"]
    page.locator(".plot").first.focus()
    for key, step in (("Home", steps[0]), ("End", steps[-1])):
        page.keyboard.press(key)
        expect(page.locator(".trace.series0", has_text="Nodes")).to_have_text(f"Nodes {step['nodes']}")


@pytest.mark.parametrize("command", [["explain"], ["fix"], ["defrag"], ["simulate", "--load=spike"]], ids=" ".join)
def test_hostile_names_stay_text(show, tmp_path, command):
    objects, settings = hostile_cluster()
    page = show(*command, *saved(tmp_path, *objects, **settings))
    for tile in page.locator(".tiles button").all():
        tile.click()
        expect(page.locator("#panel h2")).to_be_visible()
        expect(page.locator("#panel img")).to_have_count(0)
    page.locator("#search").fill("<img")
    expect(page.locator(".found:not(:empty)").first).to_be_visible()
    expect(page.locator("main")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator("img")).to_have_count(0)


def test_five_thousand_nodes_and_ten_thousand_pending_pods(show, tmp_path):
    names = [f"node-{number:04}" for number in range(5000)]
    held = [workload(f"cache-{first}", names[first::500], volumes=SCRATCH) for first in range(500)]
    waiting = [workload(f"batch-{number}", [None] * 20, cpu=str(64 + number)) for number in range(500)]
    page = show("explain", *saved(tmp_path, list(map(node, names)), held, waiting))
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
    expect(page.locator(".left-out")).to_have_count(0)
    page.locator("#search").fill("node-4999")
    page.locator("#nodes .found", has_text="1 of 5,000").wait_for()
    page.locator(LIT).click()
    expect(page.locator("#panel")).to_contain_text("Pod default/cache-499-9 has local storage")


def test_a_node_whose_evidence_was_left_out_says_so(show, monkeypatch):
    monkeypatch.setattr("whyscale.render.html.lists._MOST_UNPACKED_BYTES", 3000)
    page = show("demo", "empty-dir")
    expect(page.locator(".map .left-out")).to_contain_text("is left out")
    page.locator("#search").fill("xrh8")
    expect(page.locator(LIT)).to_have_count(1)
    page.locator(LIT).click()
    expect(page.locator("#panel")).to_contain_text(re.compile("xrh8.*is left out"))


def test_an_open_page_follows_the_monitor(browser, tmp_path):
    flags, page = saved(tmp_path, node("n1")), browser.new_page()
    page.clock.install()
    with Monitor("serve", *flags, "--interval=200ms") as monitor:
        monitor.until("ok")
        page.goto(monitor.url)
        expect(page.locator("#freshness")).to_contain_text("Refreshed at")
        (tmp_path / "cluster.json").unlink()
        monitor.until("stale")
        page.clock.run_for(15_000)
        expect(page.locator("#freshness.stale")).to_contain_text("cluster.json")
        expect(page.locator("h1")).to_contain_text("1 node is running")
        page.wait_for_selector("body[data-ready]")
    page.clock.run_for(15_000)
    expect(page.locator("#freshness")).to_have_text("Stale: the monitor does not answer.")
