"""Windows and policies over many syncs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.builders import cluster_of, hpa
from whyscale.cluster.flags import HpaFlags
from whyscale.hpa.calculator import Scale
from whyscale.hpa.controller import Controller
from whyscale.hpa.memory import Memory
from whyscale.hpa.plan import plan_of
from whyscale.hpa.reconcile import reconcile
from whyscale.hpa.verdict import Proposal, Why
from whyscale.kube.version import Version


def counts(start, recommendations, behavior, version="1.34"):
    (scaler,) = cluster_of(hpa("web", high=99, behavior=behavior)).hpas
    plan, memory = plan_of(scaler.spec, Controller.of(Version.parse(version), HpaFlags())), Memory(start, now=0)
    replicas = [start]
    for sync, wanted in enumerate(recommendations):
        proposal = Proposal(wanted, Why.SCALES_UP, 0, 0, 0)
        replicas.append(reconcile(plan, Scale(replicas[-1], replicas[-1]), [proposal], memory, 15 * sync).desired)
    return replicas[1:]


def pods(value, period, window=0):
    return {
        "stabilizationWindowSeconds": window,
        "policies": [{"type": "Pods", "value": value, "periodSeconds": period}],
    }


@given(st.lists(st.integers(1, 20), max_size=30), st.integers(0, 120), st.integers(0, 120))
def test_windows_agree_with_a_scan_of_every_record(recommendations, up, down):
    records, expected = [(0, 10)], [10]
    for sync, wanted in enumerate(recommendations):
        lowest = min([wanted, *(count for at, count in records if at > 15 * sync - up)])
        highest = max([wanted, *(count for at, count in records if at > 15 * sync - down)])
        expected.append(min(max(expected[-1], lowest), highest))
        records.append((15 * sync, wanted))
    assert counts(10, recommendations, {"scaleUp": pods(99, 1, up), "scaleDown": pods(99, 1, down)}) == expected[1:]


@pytest.mark.parametrize(("behavior", "steps"), [(None, [4, 8, 16]), ({}, [5, 10, 20])])
def test_an_empty_behavior_is_not_the_same_as_none(behavior, steps):
    assert counts(1, [99] * 3, behavior) == steps


@pytest.mark.parametrize(("version", "back_up_to"), [("1.23", 4), ("1.34", 12)])
def test_older_policies_see_only_their_own_direction(version, back_up_to):
    assert counts(10, [2, 50], {"scaleUp": pods(2, 60), "scaleDown": pods(99, 60)}, version) == [2, back_up_to]


def test_a_short_period_overwrites_events_that_the_other_direction_would_count():
    assert counts(10, [8, 6, 50], {"scaleUp": pods(1, 600), "scaleDown": pods(99, 15)}) == [8, 6, 9]
