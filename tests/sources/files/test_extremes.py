"""What a shell can pass or the API accepts, and a report cannot hold."""

import sys
from pathlib import Path

import pytest

from tests.support.builders import group, node, workload
from tests.support.command import saved, whyscale

LATIN_1 = "caf\udce9"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf_8(tmp_path, recorded):
    _, dump, *settings = saved(tmp_path, node("a"), node("b"), workload("web", ["a"]))
    path = dump.rename(tmp_path / LATIN_1)
    assert whyscale("-f", path, *settings, "-o", "json").json["cluster"]["name"] == r"caf\udce9"
    assert whyscale("snapshot", tmp_path / "copy.json.gz", "-f", path).status == 0
    path.write_bytes(Path(recorded.parent, "cluster-autoscaler", "drain", "autoscaler.log").read_bytes())
    assert r"caf\udce9:" in whyscale("logs", path, "-o", "json").json["nodes"][0]["origin"]


@pytest.mark.parametrize("words", [("-f", ""), ("logs", ""), ("-f", "-", "--config", "")])
def test_an_empty_name(words):
    result = whyscale(*words)
    assert (result.status, "name is empty" in result.err) == (2, True)


def test_vast_requests_of_a_full_node_add_up(tmp_path):
    objects = node("a", extra={"pods": "256"}), node("b"), workload("web", ["a"] * 256, memory="7Ei")
    nodes = whyscale(*saved(tmp_path, *objects, nodeGroups=[group()]), "-o", "json").json["nodes"]
    assert [found["removable"] for found in nodes] == [False, True]
