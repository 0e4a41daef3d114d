from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyscale.cluster.discovery import parse_status
from whyscale.kube.yaml import load_yaml

SAMPLE = Path(__file__).parents[2] / "samples" / "cluster-autoscaler" / "drain" / "status-configmap.yaml"
YAML = load_yaml(SAMPLE.read_text())["data"]["status"]
TEXT = """\
Cluster-autoscaler status at 2026-03-02 12:00:00.5 +0000 UTC:
Cluster-wide:
  Health:      Healthy (ready=3 unready=0 (resourceUnready=0) notStarted=0 registered=3 longUnregistered=0)
               LastTransitionTime: 0001-01-01 00:00:00 +0000 UTC
  ScaleDown:   CandidatesPresent (candidates=1)

NodeGroups:
  Name:        web
  Health:      Unhealthy (ready=0 registered=3 longUnregistered=0 cloudProviderTarget=4 (minSize=1, maxSize=5))
  ScaleUp:     Backoff (ready=3 cloudProviderTarget=4)
"""


def sizes(status):
    return [(group.registered, group.min, group.max, group.target) for group in status.groups]


def test_the_text_form():
    status = parse_status(TEXT)
    assert (status.time, status.cluster.candidates, sizes(status)) == (1772452800.5, 1, [(3, 1, 5, 4)])
    assert (status.groups[0].healthy, status.groups[0].backoff) == (False, "")


def test_the_yaml_form():
    status = parse_status(YAML)
    assert (status.cluster.candidates, status.cluster.last_scale_up, sizes(status)) == (2, None, [(5, 1, 20, 5)])


def test_a_minimum_of_zero_may_be_left_out():
    assert sizes(parse_status(YAML.replace("minSize: 1", ""))) == [(5, 0, 20, 5)]


@pytest.mark.parametrize("body", [TEXT, YAML], ids=["text", "yaml"])
def test_as_kubectl_describes_it(body):
    described = f"Name:  status\n\nData\n====\nstatus:\n----\n{body}\n\nBinaryData\n====\n\nEvents:  <none>\n"
    assert parse_status(described.replace("\n", "\r\n")) == parse_status(body)


@pytest.mark.parametrize("text", ["", "kind: Pod", "{", "[1]"])
def test_other_text_is_no_status(text):
    assert parse_status(text) is None


PUBLIC = {
    "status-2018-aks-describe.txt": (1, 1, 5, 1),
    "status-2021-openshift.yaml": (1, 1, 3, 3),
    "status-2026-gke.yaml": (1, 0, 2, 1),
    "status-yaml-upstream-fixture.yaml": (10, 2, 12, 7),  # Of a target of 8, one instance never registered.
}


@pytest.mark.parametrize(("name", "expected"), PUBLIC.items(), ids=PUBLIC)
def test_public_samples(public_samples, name, expected):
    text = (public_samples / "ca" / name).read_text()
    body = load_yaml(text)["data"]["status"] if text.startswith("apiVersion") else text
    assert sizes(parse_status(body)) == [expected]


@given(st.sampled_from([TEXT, YAML]), st.integers(0, 1200), st.integers(0, 40), st.text("-: \n[{09=", max_size=5))
def test_a_damaged_status_never_gives_an_impossible_size(body, at, cut, junk):
    status = parse_status(body[:at] + junk + body[at + cut :])
    assert status is None or all(size is None or size >= 0 for group in sizes(status) for size in group)
