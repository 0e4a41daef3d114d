"""From a plan to its document."""

from collections import Counter

from whyscale.cluster.cluster import Cluster
from whyscale.defrag.plan import NodeOutcome, Plan
from whyscale.defrag.unpinned import Unpinned
from whyscale.explain.gaps import gaps
from whyscale.kube.quantity import CPU, MEMORY
from whyscale.paper.unpinning import patches_of
from whyscale.render.defrag import document as doc
from whyscale.render.defrag.holds import hold_report
from whyscale.render.defrag.notes import advice, warnings
from whyscale.render.defrag.removal import is_kept
from whyscale.render.explain.assumptions import assumptions
from whyscale.render.explain.build import cluster_report
from whyscale.render.explain.document import Share
from whyscale.render.explain.gaps import gap_reports
from whyscale.render.fix.document import ChangeReport
from whyscale.render.fix.wording import cure_words
from whyscale.render.words import count

_ABOUT_HPAS = ("HorizontalPodAutoscaler", "PodMetrics", "MetricValue", "ExternalMetricValue")
_NO_BEARING = ("skip-nodes-with-local-storage", "expander", "karpenter.feature-gates")


def plan_document(cluster: Cluster, plan: Plan, with_fixes: doc.WithFixes | None = None) -> doc.DefragPlan:
    about, now = cluster_report(cluster, _totals(plan)), len(plan.nodes)
    evictions = Counter(move.source.name for move in plan.moves)
    missing = [gap for gap in gaps(cluster) if gap.kind not in _ABOUT_HPAS]
    cost, assumed = _cost(plan), assumptions(cluster, about.settings, nodes=True, hpas=False)
    return doc.DefragPlan(
        cluster=about,
        answer=_answer(plan, cost, with_fixes),
        nodes_now=now,
        nodes_after=now - len(plan.drain),
        lower_bound=now - plan.most_nodes,
        gap=plan.most_nodes - len(plan.drain),
        objective="price" if cost else "count",
        cost=cost,
        tie_breaks=plan.tie_breaks,
        drain=[node.name for node in plan.drain],
        moves=[
            doc.MoveReport(
                pod=pod.key, source=source.name, to=to.name, uid=pod.source.metadata.uid, workload=str(pod.workload)
            )
            for pod, source, to in plan.moves
        ],
        nodes=[_node(outcome, evictions[outcome.node.name]) for outcome in plan.nodes],
        with_fixes=with_fixes,
        warnings=list(warnings(cluster, plan)),
        advice=list(advice(cluster, plan)),
        assumptions=[found for found in assumed if found.setting not in _NO_BEARING],
        gaps=gap_reports(missing, live=bool(about.server)),
    )


def unpinned_document(unpinned: Unpinned, without: Plan) -> doc.DefragPlan:
    changes = [
        ChangeReport(code=cure.code, subject=str(cure.subject), summary=summary, risk=risk)
        for cure in unpinned.cures
        for summary, risk in [cure_words(cure)]
    ]
    more = len(unpinned.plan.drain) - len(without.drain)
    fixes = doc.WithFixes(more_nodes=more, changes=changes, patches=list(patches_of(unpinned.cures)))
    return plan_document(unpinned.cluster, unpinned.plan, fixes)


def _answer(plan: Plan, cost: doc.Cost | None, with_fixes: doc.WithFixes | None) -> str:
    now, freed = len(plan.nodes), len(plan.drain)
    if not freed:
        return "No plan was found that empties a node." if plan.most_nodes else "No node can be emptied."
    changes = f"After {count(len(with_fixes.changes), 'change')}, " if with_fixes and with_fixes.changes else ""
    saving = f", saving {cost.now - cost.after:,.2f} of {cost.now:,.2f} an hour" if cost else ""
    kept = sum(map(is_kept, plan.nodes))
    but = f" But the autoscaler will not remove {'it' if freed == 1 else f'{kept:,} of them'}." if kept else ""
    return (
        f"{changes}{freed:,} of {count(now, 'node')} can be emptied with {count(len(plan.moves), 'eviction')}: "
        f"{now:,} → {now - freed:,}{saving}.{but}"
    )


def _totals(plan: Plan) -> dict[str, Share]:
    return {
        resource: Share(
            allocatable=sum(outcome.node.allocatable.get(resource, 0) for outcome in plan.nodes),
            requested=sum(outcome.requested_before[resource] for outcome in plan.nodes),
            used=None,
        )
        for resource in (CPU, MEMORY)
    }


def _cost(plan: Plan) -> doc.Cost | None:
    if plan.most_savings is None:
        return None
    now = sum(outcome.price or 0 for outcome in plan.nodes)
    after = sum(outcome.price or 0 for outcome in plan.nodes if outcome.holds)
    return doc.Cost(now=round(now, 6), after=round(after, 6), lower_bound=round(min(after, now - plan.most_savings), 6))


def _node(outcome: NodeOutcome, evictions: int) -> doc.PlannedNode:
    node = outcome.node
    return doc.PlannedNode(
        name=node.name,
        group=outcome.group,
        drained=not outcome.holds,
        evictions=evictions,
        price=outcome.price,
        requested={
            resource: doc.Fill(
                allocatable=node.allocatable.get(resource, 0), before=before, after=outcome.requested_after[resource]
            )
            for resource, before in outcome.requested_before.items()
        },
        holds=list(map(hold_report, outcome.holds)),
    )
