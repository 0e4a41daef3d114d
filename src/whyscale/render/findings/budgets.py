"""Disruption budgets that stop drains, or protect nothing."""

from whyscale.explain.findings.budgets import PdbAllowsZero, PdbSelectsNothing
from whyscale.kube.objects.policy import BudgetSpec
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.words import agree, count, listed


def bound_text(spec: BudgetSpec) -> str:
    if spec.max_unavailable is not None:
        return f"maxUnavailable: {spec.max_unavailable}"
    return "no bound" if spec.min_available is None else f"minAvailable: {spec.min_available}"


@wording.register
def _allows_zero(finding: PdbAllowsZero) -> Wording:
    budget, allowance = finding.budget, finding.budget.allowance
    said = f"PDB {budget.ref.key} ({bound_text(budget.source.spec)}) allows no disruption"
    if not allowance.expected:
        return Wording(
            f"{said}: it cannot count the expected pods, as with those of a DaemonSet or a Job.",
            "Give it minAvailable as a plain number, or remove it",
            "its pods may then be evicted",
        )
    numbers = f"{said}: it needs {allowance.desired_healthy} healthy of {count(allowance.expected, 'pod')}"
    if allowance.desired_healthy < allowance.expected:
        return Wording(f"{numbers}, and has {allowance.healthy}.", "Get its other pods ready; the budget then opens")
    return Wording(
        f"{numbers}.", "Use maxUnavailable: 1, or add a replica", "a lone replica is briefly down on each eviction"
    )


@wording.register
def _selects_nothing(finding: PdbSelectsNothing) -> Wording:
    names = [budget.ref.name for budget in finding.budgets]
    typos = "".join(
        f" {typo.budget} looks mistyped: it selects {typo.selects}, and pods have {typo.label}."
        for typo in finding.typos
    )
    selects, protects = agree(len(names), "selects", "select"), agree(len(names), "it protects", "they protect")
    return Wording(
        f"{count(len(names), 'PDB')} in {finding.subjects[0].namespace} {selects} no pod, so {protects} nothing and "
        f"{agree(len(names), 'frees', 'free')} no node: {listed(names, most=8)}.{typos}",
        f"Correct {agree(len(names), 'its selector', 'their selectors')}, or delete {agree(len(names), 'it', 'them')}",
    )
