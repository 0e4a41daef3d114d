"""Karpenter's recorded verdicts, multi-node decisions and provisioning."""

from tests.support.builders import cluster_of
from tests.support.recorded import each_case
from whyscale.karpenter.candidates import may_consolidate
from whyscale.karpenter.consolidation import over_limit
from whyscale.karpenter.disruption import candidates, multi_node
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.provisioning import Outcome, provision
from whyscale.karpenter.verdicts import judge_node
from whyscale.scheduler.placement import Placement

IGNORED = (Outcome.OPTED_OUT, Outcome.UNSUPPORTED_SELECTOR, Outcome.UNUSABLE_CLAIM)


def described(fleet, launch):
    catalogue = fleet.catalogue
    markets = [
        market
        for name in launch.types
        for _, market in catalogue.offers(catalogue.table.index[name], launch.requirements)
    ]
    return {
        "nodePool": launch.pool,
        "instanceTypes": sorted(launch.types),
        "zones": sorted({market.zone for market in markets}),
        "capacityTypes": sorted({market.capacity_type for market in markets}),
    }


def agrees(found, recorded):
    """What varied between runs of the real controller was left out of the recording."""
    recorded = {key: value for key, value in recorded.items() if not key.startswith("message")}
    assert {key: found.get(key) for key in recorded} == recorded


@each_case("karpenter")
def test_agrees_with_karpenter(case):
    cluster, expected = cluster_of(case["objects"], clusterAutoscaler=None, **case["config"]), case["expected"]
    fleet = Fleet(Placement(cluster))
    provisioning = provision(fleet, cluster.pending)

    for key, recorded in expected.get("pods", {}).items():
        decision = provisioning.decisions[cluster.pod_keyed[key]]
        outcome = "ignored" if decision.outcome in IGNORED else decision.outcome
        launch = described(fleet, decision.launch) if decision.launch else {}
        agrees({"outcome": outcome, "node": decision.detail} | launch, recorded)

    for name, recorded in expected["nodes"].items():
        verdict = judge_node(fleet, fleet.placement.table.index[name], provisioning)
        found = {
            "name": name,
            "action": verdict.action,
            "method": verdict.method,
            "reason": verdict.blockers[0].reason if verdict.blockers else None,
            "replacements": [described(fleet, launch) for launch in verdict.launches],
        }
        agrees(found, recorded | {"name": name})

    command = multi_node(fleet, [found for found in candidates(fleet) if may_consolidate(fleet, found)])
    found = {"action": "none", "nodes": [], "replacements": []}
    if command and not over_limit(fleet, command):
        found = {
            "action": command.action,
            "nodes": sorted(fleet.node(at).name for at in command.nodes),
            "replacements": [described(fleet, launch) for launch in command.launches],
        }
    agrees(found, expected["multiNode"] or {})
