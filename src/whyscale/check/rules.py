"""The rules that need no load, no real node and no history."""

from collections.abc import Iterator

from msgspec.structs import replace

from whyscale.check.staging import NODE
from whyscale.cluster.budgets import allowance
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings import Rule, budgets, drains, hpa_conflicts, hpa_faults, hpa_tuning, karpenter_pods, keda
from whyscale.explain.findings.finding import RUN_TO_COMPLETION, Finding
from whyscale.explain.findings.karpenter_pools import BudgetBlocks
from whyscale.explain.findings.placement import AntiAffinityFloor, host_port_floor, keeps_apart
from whyscale.karpenter.blockers import Blocker, Reason
from whyscale.karpenter.budgets import cap, opens_at
from whyscale.karpenter.candidates import Method
from whyscale.kube.selectors import selector_text

_FOR_AVAILABILITY = 3
"""Keeping this many replicas apart is usual, and most clusters have the nodes anyway."""
_DRAIN_RULES = (
    drains.pod_without_controller,
    drains.system_pod_without_pdb,
    drains.safe_to_evict_false,
    drains.local_storage,
    karpenter_pods.do_not_disrupt,
)


def floors(analysis: Analysis) -> Iterator[Finding]:
    """On a cluster these show as pods with no place. Here the template alone says that replicas exclude each other."""
    for workload in analysis.cluster.workloads:
        hpa, pods = analysis.hpa_of.get(workload.ref), analysis.cluster.pods_of.get(workload.ref)
        most = hpa.hpa.spec.max_replicas if hpa else workload.replicas
        if not pods or most < 2:
            continue
        shape, replicas = pods[0].shape, workload.replicas if workload.replicas > 1 else most
        if shape.host_ports:
            yield host_port_floor(workload.ref, shape, replicas, (NODE,))
        for term in keeps_apart(shape)[:1]:
            rule = f"{selector_text(term.pods.labels) or 'any pod'} per {term.topology_key}"
            nodes = (NODE,) if most > _FOR_AVAILABILITY else ()
            yield AntiAffinityFloor(subjects=(workload.ref,), nodes=nodes, rule=rule, replicas=replicas)


def lasting_blockers(analysis: Analysis) -> Iterator[Finding]:
    """A pod that ends by itself, such as a migration, frees its node by itself."""
    for rule in _DRAIN_RULES:
        yield from (finding for finding in rule(analysis) if finding.subjects[0].kind not in RUN_TO_COMPLETION)


def closed_budgets(analysis: Analysis) -> Iterator[Finding]:
    """Workloads are staged at their HPA's minimum, so a budget that opens above it is told as closed only there."""
    for finding in budgets.pdb_allows_zero(analysis):
        assert isinstance(finding, budgets.PdbAllowsZero)
        budget, hpa = finding.budget, analysis.hpa_of.get(finding.subjects[1])
        most = hpa.hpa.spec.max_replicas if hpa and budget.allowance.expected and not finding.at_minimum else 0
        opens = most and allowance(budget.source.spec, most, most).disruptions
        yield replace(finding, at_minimum=budget.allowance) if opens else finding


def closed_node_pools(analysis: Analysis) -> Iterator[Finding]:
    """Budgets that let no node be consolidated at any hour. Percentages round up, so a pool of one shows that."""
    now = analysis.cluster.settings.now
    for pool in analysis.karpenter.fleet.pools.values() if analysis.karpenter else ():
        stated = pool.source.spec.disruption.budgets
        method = Method.EMPTY if pool.policy == "WhenEmpty" else Method.UNDERUTILIZED
        if not pool.static and opens_at(stated, method, 1, now) is None:
            found = cap(stated, method, 1, now)
            blocker = Blocker(Reason.BUDGET, limit=None if found.invalid else 0, budget=found.budget)
            yield BudgetBlocks(subjects=(pool.source.ref,), nodes=(NODE,), blocker=blocker)


RULES: tuple[Rule, ...] = (
    keda.scaled_objects,
    hpa_faults.hpa_bad_target,
    hpa_faults.two_hpas_one_target,
    hpa_faults.hpa_missing_request,
    hpa_tuning.hpa_target_unreachable,
    hpa_conflicts.hpa_selector_overlap,
    hpa_conflicts.hpa_vpa_conflict,
    hpa_conflicts.gitops_resets_replicas,
    floors,
    lasting_blockers,
    karpenter_pods.ignored_annotations,
    closed_budgets,
    budgets.pod_under_two_pdbs,
    budgets.pdb_selects_nothing,
    closed_node_pools,
)
