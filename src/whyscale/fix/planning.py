"""The whole search, safest changes first."""

from typing import NamedTuple

from whyscale.explain.analysis import Analysis
from whyscale.explain.findings.finding import Finding
from whyscale.explain.findings.hpa_holds import HpaTolerance
from whyscale.explain.focus import Focus
from whyscale.fix import hpas
from whyscale.fix.hpa_patches import home
from whyscale.fix.pins import Pins
from whyscale.fix.proof import Fix, Proof
from whyscale.fix.replicas import fewer_replicas
from whyscale.fix.rightsizing import RightSizing
from whyscale.fix.search import Search, Step
from whyscale.fix.sizes import Sizing
from whyscale.paper.cures import Action, Cure, Obstacle, Risk, Withheld
from whyscale.progress import Progress, silent

_SHARE_FOR_CUTS = {Risk.LOW: 0.5, Risk.MEDIUM: 0.6, Risk.HIGH: 0.85}
"""Of all the work allowed, so that each round leaves some for those after it."""
_ALTERNATIVES = 3
_MOST_IDLE_FIXES = 20


class Plan(NamedTuple):
    fixes: list[Fix]
    """Those that free nodes, then repairs, then those that free nothing. Any first few can be applied alone."""
    alternatives: list[Fix]
    withheld: list[Withheld]
    nodes_without_fixes: int
    nodes_after: int
    cut_short: bool


def plan_fixes(
    analysis: Analysis,
    findings: list[Finding],
    focus: Focus,
    namespace: str | None,
    sizing: Sizing,
    progress: Progress = silent,
) -> Plan:
    search = Search(analysis, focus, namespace, progress)
    cluster, bench = search.cluster, search.bench
    fewer = [cure for cure in fewer_replicas(cluster, findings) if search.is_about(cure.workloads[0])]
    helpful = _helpful_alone(search, fewer)

    pins, right_sizing = Pins(search, findings), RightSizing(search, sizing)
    for risk in Risk:
        pins.cure(risk)
        right_sizing.cut(risk, _SHARE_FOR_CUTS[risk])
    alternatives = _take_or_set_aside(search, helpful)

    progress("Proving fixes", 0, None)
    proof = _prove_gains(search)
    unused, withheld = pins.unused()
    other_ways = list(filter(None, map(proof.gainful_alone, alternatives[: _ALTERNATIVES if bench.exact else 1])))
    other_ways += map(proof.alone, _repair_hpas(search, proof, findings, sizing))
    tried = unused[:_MOST_IDLE_FIXES] if bench.exact else []
    for step in tried:
        proof.add_if_harmless(step)
    for step in (*proof.refuted, *unused[len(tried) :]):
        withheld += [Withheld(cure.code, cure.subject, Obstacle.FREES_NOTHING) for cure in step.cures]
    for step in proof.destructive:
        withheld += [Withheld(cure.code, cure.subject, Obstacle.DESTRUCTIVE) for cure in step.cures]
    withheld = sorted({found for found in withheld if found.obstacle is not Obstacle.SILENCED})
    nodes = proof.baseline.capacity.nodes, proof.size.capacity.nodes
    return Plan(proof.fixes, other_ways, withheld, *nodes, search.cut_short)


def _prove_gains(search: Search) -> Proof:
    """Safest first, unless the search is exact and shows that a safe step gains only after a risky one."""
    baseline = search.bench.baseline
    proof, safest_first = Proof(search.cluster, baseline), sorted(search.steps, key=lambda step: step.risk)
    proof.add_gains(safest_first)
    holds = all(fix.exact for fix in proof.fixes) and proof.size == search.bench.rest.size
    holds = holds and not (proof.refuted or proof.destructive)
    if search.bench.exact and safest_first != search.steps and not holds:
        proof = Proof(search.cluster, baseline)
        proof.add_gains(search.steps)
    return proof


def _helpful_alone(search: Search, cures: list[Cure]) -> list[Step]:
    """The best first."""
    outcomes = [(cure, search.bench.run([cure])) for cure in cures if search.may_go_on(0.2)]
    steps = [Step((cure,), max(outcome.freed, 1)) for cure, outcome in outcomes if outcome.gain > 0]
    return sorted(steps, key=lambda step: -step.freed)


def _take_or_set_aside(search: Search, steps: list[Step]) -> list[Step]:
    """Fewer replicas of a workload that is already unpinned is another way to the same nodes."""
    cured = {ref for cure in search.bench.kept if cure.action is not Action.CUT_REQUEST for ref in cure.workloads}
    set_aside = []
    for step in steps:
        if step.cures[0].workloads[0] not in cured and search.may_go_on() and search.gain(step.cures) > 0:
            search.keep(step.cures)
        else:
            set_aside.append(step)
    return set_aside


def _repair_hpas(search: Search, proof: Proof, findings: list[Finding], sizing: Sizing) -> list[Step]:
    """Returns the alternatives. A hold within tolerance is no fault, so it is undone only where it is the question."""
    cluster, focus = search.cluster, search.focus
    changed = {patch.ref for fix in proof.fixes for cure in fix.step.cures for patch in cure.patches}
    shown = [found for found in search.analysis.hpas if focus.shows_hpa(found) and home(found.hpa) not in changed]
    steps = [Step(tuple(cures)) for verdict in shown if (cures := hpas.repairs(cluster, verdict, sizing))]
    holding = {finding.verdict.ref for finding in findings if isinstance(finding, HpaTolerance)}
    cooldowns = hpas.cooldowns_as_windows(cluster, findings)
    ways: list[Step] = []
    if len(shown) == 1 and shown[0].ref in holding and not proof.fixes:
        ways = [Step((cure,)) for cure in hpas.past_tolerance(cluster, shown[0])]
    proof.add_repairs(steps + ways[:1] + [Step((cure,)) for cure in cooldowns if search.is_about(cure.workloads[0])])
    return ways[1:]
