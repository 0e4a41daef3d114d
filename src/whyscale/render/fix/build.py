"""Assembles the document."""

from collections.abc import Iterator

from whyscale.cluster.cluster import Cluster
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.fix.planning import Plan
from whyscale.fix.proof import Fix
from whyscale.paper.changes import Happening
from whyscale.paper.cures import Action
from whyscale.paper.ownership import manager_of
from whyscale.paper.unpinning import patches_of
from whyscale.render.effects import effect_text
from whyscale.render.explain.answer import HYPOTHETICAL
from whyscale.render.explain.document import Explanation
from whyscale.render.fix import document as doc
from whyscale.render.fix.wording import OBSTACLES, cure_words, freed_text, managed_note
from whyscale.render.words import agree, called, count, listed

_REPAIRS = (Action.LOWER_TARGET, Action.NARROW_TOLERANCE, Action.ADD_REQUEST, Action.CORRECT_TARGET, Action.SET_WINDOW)


def fix_plan(cluster: Cluster, plan: Plan, explanation: Explanation) -> doc.FixPlan:
    """`explanation` is of the same cluster, and lends the plan its frame."""
    judged = explanation.forecast.nodes_after is not None
    fixes = [_fix_report(cluster, fix) for fix in plan.fixes]
    forecast = doc.FixForecast(
        nodes_now=explanation.forecast.nodes_now,
        nodes_without_fixes=plan.nodes_without_fixes if judged else None,
        nodes_after=plan.nodes_after if judged else None,
    )
    return doc.FixPlan(
        cluster=explanation.cluster,
        subject=explanation.subject,
        answer=_answer(fixes, forecast, HYPOTHETICAL * explanation.forecast.hypothetical),
        fixes=fixes,
        alternatives=[_fix_report(cluster, fix) for fix in plan.alternatives],
        withheld=[
            doc.WithheldReport(code=code, subject=str(subject), reason=obstacle.value, message=OBSTACLES[obstacle])
            for code, subject, obstacle in plan.withheld
        ],
        forecast=forecast,
        caveats=list(_caveats(cluster, plan)),
        assumptions=explanation.assumptions,
        gaps=explanation.gaps,
    )


def _fix_report(cluster: Cluster, fix: Fix) -> doc.FixReport:
    cures, freed = fix.step.cures, fix.freed
    gainful = [cure for cure in cures if cure.action is not Action.PROTECT_BARE_POD]
    workloads = list(dict.fromkeys(ref for cure in gainful for ref in cure.workloads or (cure.subject,)))
    changes = [
        doc.ChangeReport(code=cure.code, subject=str(cure.subject), summary=summary, risk=risk)
        for cure in cures
        for summary, risk in [cure_words(cure)]
    ]
    patches = patches_of(cures)
    managed = [
        managed_note(called(ref), manager)
        for ref in dict.fromkeys(patch.ref for patch in patches)
        if (found := cluster.inventory.get(ref)) and (manager := manager_of(found))
    ]
    told = [effect for effect in fix.effects if effect.what is not Happening.NOT_ROLLED_OUT]
    return doc.FixReport(
        codes=list(dict.fromkeys(cure.code for cure in (*gainful, *cures))),
        subjects=list(dict.fromkeys(map(str, (*workloads, *(patch.ref for patch in patches))))),
        title=listed(list(map(called, workloads)), most=2),
        risk="; ".join(dict.fromkeys(change.risk for change in changes)),
        risk_level=fix.step.risk.name.lower(),
        nodes_freed=freed.nodes,
        cores_freed=freed.millicores / 1000,
        memory_freed=freed.memory,
        hourly_saving=None if freed.hourly_price is None else round(freed.hourly_price, 6),
        exact=fix.exact,
        needed=fix.step.freed > 0 or cures[0].action in _REPAIRS,
        changes=changes,
        notes=[*managed, *map(effect_text, told)],
        patches=list(patches),
    )


def _answer(fixes: list[doc.FixReport], forecast: doc.FixForecast, caution: str) -> str:
    now, without, after = forecast.nodes_now, forecast.nodes_without_fixes, forecast.nodes_after
    needed = [fix for fix in fixes if fix.needed]
    repairs = (
        f" {count(len(needed), 'fix', 'fixes')} {agree(len(needed), 'makes', 'make')} an HPA act as meant."
        if needed
        else ""
    )
    if without is None or after is None:
        return f"The input lacks nodes, pods or NodePools, so what a fix would free cannot be told.{repairs}"
    unaided = f" The autoscaler goes from {now:,} to {without:,} by itself." if without != now else ""
    savings = [fix.hourly_saving for fix in fixes]
    saving = None if None in savings else sum(filter(None, savings))
    if after >= without and round(saving or 0, 6) <= 0:
        return f"No change was found that frees a node.{unaided}{caution if unaided else ''}{repairs}"
    freed = freed_text(
        without - after,
        sum(fix.cores_freed for fix in fixes),
        sum(fix.memory_freed for fix in fixes),
        saving,
    )
    freed = freed if len(needed) == 1 else freed.replace("s ", " ", 1)
    return f"{count(len(needed), 'fix', 'fixes')} {freed}: {without:,} → {after:,} in simulation.{unaided}{caution}"


def _caveats(cluster: Cluster, plan: Plan) -> Iterator[str]:
    karpenter = cluster.settings.karpenter
    if karpenter and karpenter.stopped:
        yield f"{called(karpenter.stopped)} is scaled to 0. Until it runs, none of Karpenter's nodes is removed."
    if plan.nodes_after < plan.nodes_without_fixes:
        autoscaler = cluster.settings.autoscaler
        if autoscaler.presence != "found" and not karpenter:
            yield "No Cluster Autoscaler was found. Without one, nothing removes the nodes that these fixes free."
        groups = autoscaler.groups if has_cluster_autoscaler(cluster.settings) else ()
        if unknown := [group.name for group in groups if group.min is None]:
            yield f"The minimum size of {listed(unknown)} is not known, and may keep some of these nodes."
        if not cluster.knows("PodDisruptionBudget"):
            yield "The input has no PDBs, and one may keep some of these nodes."
    if any(not fix.exact for fix in plan.fixes):
        yield "The total is simulated in full. How it divides among the fixes marked ~ is an estimate."
    if plan.cut_short:
        yield "The search stopped at its limit. Name a namespace, pool or workload to look further there."
