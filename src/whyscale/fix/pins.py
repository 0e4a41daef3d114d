"""Frees nodes that are held by pods which may not, or cannot, be moved. A node goes only when all of them are cured."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whyscale.explain.findings.finding import Finding
from whyscale.fix.karpenter import KarpenterCures
from whyscale.fix.search import Search, Step
from whyscale.kube.objects.meta import Ref
from whyscale.paper import loosening
from whyscale.paper.cures import Cure, Obstacle, Risk, Withheld
from whyscale.paper.unpinning import Answer, Unpinner
from whyscale.scheduler.node_table import positions

_SHARE_OF_WORK = 0.9


class _Need(NamedTuple):
    """What one node needs."""

    to_evict: tuple[Cure, ...]
    to_place: tuple[Cure, ...]
    """These may not be needed: only a trial can tell."""


class Pins:
    def __init__(self, search: Search, findings: list[Finding]) -> None:
        self._search = search
        self._unpinner = Unpinner(search.cluster, named=search.focus.subject)
        self._karpenter = KarpenterCures(search.cluster, self._unpinner)
        self._floors: dict[Ref, list[str]] = {}
        for finding in findings:
            if finding.code in loosening.RULES:
                self._floors.setdefault(finding.subjects[0], []).append(finding.code)
        self._seen: dict[Answer, None] = {}
        self._kept: set[Cure] = set()
        self._untried: set[Cure] = set()

    def cure(self, risk: Risk) -> None:
        """Takes the fewest changes for the most nodes first. What is kept makes the other needs smaller."""
        search, needs = self._search, Counter(self._needs())
        while needs and search.may_go_on(_SHARE_OF_WORK):
            need = min(needs, key=lambda need: (len(need.to_evict) or len(need.to_place), -needs[need]))
            del needs[need]
            if not self._try(need, risk):
                continue
            smaller: Counter[_Need] = Counter()
            for other, nodes in needs.items():
                smaller[_Need(self._open(other.to_evict), self._open(other.to_place))] += nodes
            needs = smaller
        self._untried = {cure for need in needs for cure in (*need.to_evict, *need.to_place)}

    def unused(self) -> tuple[list[Step], list[Withheld]]:
        """What would unpin a held node, but was not kept or cannot be offered."""
        by_workload: dict[tuple[Ref, ...], list[Cure]] = {}
        withheld = []
        for answer in self._seen:
            if isinstance(answer, Withheld):
                withheld.append(answer)
            elif answer in self._kept or not self._is_asked_for(answer):
                continue
            elif answer.subject in self._search.stalled:
                withheld.append(Withheld(answer.code, answer.subject, Obstacle.ROLLOUT_STALLS))
            elif answer in self._search.destructive:
                withheld.append(Withheld(answer.code, answer.subject, Obstacle.DESTRUCTIVE))
            elif answer in self._untried:
                withheld.append(Withheld(answer.code, answer.subject, Obstacle.NOT_TRIED))
            else:
                by_workload.setdefault(answer.workloads or (answer.subject,), []).append(answer)
        return [Step(tuple(cures)) for cures in by_workload.values()], withheld

    def _try(self, need: _Need, risk: Risk) -> bool:
        search = self._search
        if any(cure.risk > risk for cure in need.to_evict):
            return False
        cures = [*(cure for cure in need.to_place if cure.risk <= risk), *need.to_evict]
        if not any(map(self._is_asked_for, cures)) or (gain := search.gain(cures)) <= 0:
            return False
        needed = search.narrowest(cures, gain)
        search.keep(needed)
        self._kept.update(needed)
        return True

    def _is_asked_for(self, cure: Cure) -> bool:
        """A NodePool's is, if it holds a node that the question is about."""
        return any(map(self._search.is_about, cure.workloads)) if cure.workloads else cure in self._seen

    def _open(self, answers: Iterable[Answer]) -> tuple[Cure, ...]:
        return tuple(dict.fromkeys(a for a in answers if isinstance(a, Cure) and a not in self._kept))

    def _needs(self) -> Iterator[_Need]:
        search, rest = self._search, self._search.bench.rest
        for at in positions(rest.placement.present):
            if search.focus.is_about_nodes and not search.focus.shows_node(rest.placement.table.nodes[at].name):
                continue
            present = {pod.workload for pod in rest.placement.pods_on(at)}
            floors = {ref: self._floors[ref] for ref in sorted(present & self._floors.keys())}
            if (blockers := rest.karpenter_blockers(at)) is not None:
                if (to_evict := self._karpenter.for_node(rest.placement.table.nodes[at], blockers)) is None:
                    continue
                # Karpenter tells only of the first rule that a pod fails, and a preference may be behind it.
                floors = {ref: [*codes, loosening.PREFERENCES] for ref, codes in floors.items()}
                pinning = {ref for blocker in blockers for ref in ([blocker.pod.workload] if blocker.pod else present)}
            elif (held := rest.pinning(at)) is not None:
                floors = {ref: [c for c in codes if c != loosening.PREFERENCES] for ref, codes in floors.items()}
                pinning, to_evict = held, [answer for ref in sorted(held) for answer in self._unpinner.for_drain(ref)]
            else:
                continue
            to_place = [answer for ref, codes in floors.items() for answer in self._unpinner.for_placement(ref, codes)]
            if search.is_about_every_workload or any(map(search.is_about, (*pinning, *floors))):
                self._seen |= dict.fromkeys((*to_place, *to_evict))
            if all(isinstance(answer, Cure) for answer in to_evict):
                yield _Need(self._open(to_evict), self._open(to_place))
