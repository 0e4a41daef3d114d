"""Frees nodes that are held by pods which may not, or cannot, be moved. A node goes only when all of them are cured."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whyscale.explain.findings.finding import Finding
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
        self._floors: dict[Ref, list[str]] = {}
        for finding in findings:
            if finding.code in loosening.RULES:
                self._floors.setdefault(finding.subjects[0], []).append(finding.code)
        self._seen: dict[Answer, None] = {}
        self._kept: set[Cure] = set()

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

    def unused(self) -> tuple[list[Step], list[Withheld]]:
        """What would unpin a held node, but was not kept or cannot be offered."""
        by_workload: dict[tuple[Ref, ...], list[Cure]] = {}
        withheld = []
        for answer in self._seen:
            if isinstance(answer, Withheld):
                withheld.append(answer)
            elif answer in self._kept:
                continue
            elif answer.subject in self._search.stalled:
                withheld.append(Withheld(answer.code, answer.subject, Obstacle.ROLLOUT_STALLS))
            else:
                by_workload.setdefault(answer.workloads, []).append(answer)
        return [Step(tuple(cures)) for cures in by_workload.values()], withheld

    def _try(self, need: _Need, risk: Risk) -> bool:
        search = self._search
        if any(cure.risk > risk for cure in need.to_evict):
            return False
        cures = [*(cure for cure in need.to_place if cure.risk <= risk), *need.to_evict]
        if (
            not any(search.is_about(ref) for cure in cures for ref in cure.workloads)
            or (gain := search.gain(cures)) < 1
        ):
            return False
        needed = search.narrowest(cures, gain)
        search.keep(needed)
        self._kept.update(needed)
        return True

    def _open(self, answers: Iterable[Answer]) -> tuple[Cure, ...]:
        return tuple(dict.fromkeys(a for a in answers if isinstance(a, Cure) and a not in self._kept))

    def _needs(self) -> Iterator[_Need]:
        search, rest = self._search, self._search.bench.rest
        for at in positions(rest.placement.present):
            if search.focus.is_about_nodes and not search.focus.shows_node(rest.fleet.node(at).name):
                continue
            if (pinning := rest.pinning(at)) is None:
                continue
            here = sorted({pod.workload for pod in rest.placement.pods_on(at)} & self._floors.keys())
            to_evict = [answer for ref in sorted(pinning) for answer in self._unpinner.for_drain(ref)]
            to_place = [answer for ref in here for answer in self._unpinner.for_placement(ref, self._floors[ref])]
            if any(map(search.is_about, (*pinning, *here))):
                self._seen |= dict.fromkeys((*to_place, *to_evict))
            if all(isinstance(answer, Cure) for answer in to_evict):
                yield _Need(self._open(to_evict), self._open(to_place))
