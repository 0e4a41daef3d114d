"""Disruption budgets that stop drains, or protect nothing."""

from whyscale.explain.findings.budgets import PdbAllowsZero, PdbSelectsNothing, PodUnderTwoPdbs
from whyscale.kube.objects.policy import BudgetSpec
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.words import count, listed


def bound_text(spec: BudgetSpec) -> str:
    if spec.max_unavailable is not None:
        return f"maxUnavailable: {spec.max_unavailable}"
    return "no bound" if spec.min_available is None else f"minAvailable: {spec.min_available}"


@wording.register
def _allows_zero(finding: PdbAllowsZero) -> Wording:
    budget, allowance = finding.budget, finding.at_minimum or finding.budget.allowance
    spec = budget.source.spec
    when = "will allow no disruption at the HPA's minimum" if finding.at_minimum else "allows no disruption"
    said = f"PDB {budget.ref.key} ({bound_text(spec)}) {when}"
    if spec.min_available is None and spec.max_unavailable is None:
        return Wording(f"{said}.", "Give it maxUnavailable: 1, or remove it", "its pods may then be evicted")
    if not allowance.expected:
        return Wording(
            f"{said}: it cannot count the expected pods, as with those of a DaemonSet or a Job.",
            "Give it minAvailable as a plain number, or remove it",
            "its pods may then be evicted",
        )
    numbers = f"{said}: it needs {allowance.desired_healthy} healthy of {count(allowance.expected, 'pod')}"
    if allowance.desired_healthy < allowance.expected:
        return Wording(f"{numbers}, and has {allowance.healthy}.", "Get its other pods ready; the budget then opens")
    never = spec.max_unavailable is not None or spec.min_available == "100%"
    rounded = isinstance(spec.min_available, str) and not never
    return Wording(
        f"{numbers}{', because percentages round up' * rounded}.",
        "Use maxUnavailable: 1" + ("" if never else ", or run more replicas"),
        "a lone replica is briefly down on each eviction"
        if allowance.expected == 1
        else "one replica at a time is down",
    )


@wording.register
def _under_two(finding: PodUnderTwoPdbs) -> Wording:
    return Wording(
        f"PDBs {listed([budget.ref.name for budget in finding.budgets])} select the same pods. The Eviction API "
        "refuses such a pod whatever they allow, so every drain of its node fails.",
        "Keep one, and delete the others or narrow their selectors",
        "only that one then protects the pods",
    )


@wording.register
def _selects_nothing(finding: PdbSelectsNothing) -> Wording:
    names = [budget.ref.name for budget in finding.budgets]
    typos = "".join(
        f" {typo.budget} looks mistyped: it selects {typo.selects}, and pods have {typo.label}."
        for typo in finding.typos
    )
    if len(names) == 1:
        return Wording(f"It selects no pod, so it protects nothing.{typos}", "Correct its selector, or delete it")
    return Wording(
        f"{len(names):,} PDBs in {finding.subjects[0].namespace} select no pod, so they protect nothing and free no "
        f"node: {listed(names, most=8)}.{typos}",
        "Correct their selectors, or delete them",
    )
