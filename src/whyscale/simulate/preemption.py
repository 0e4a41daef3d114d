"""Which lesser pods make way for one that fits nowhere. Upstream: DefaultPreemption, less its PDB ranking."""

from collections.abc import Iterator
from itertools import islice

from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.scheduler.fit import ever_feasible, feasible
from whyscale.scheduler.node_table import Mask, positions
from whyscale.scheduler.placement import Placement
from whyscale.simulate.replicas import can_be_evicted

_CANDIDATES = 10
"""Upstream too looks at only some of the nodes."""


class Preemption:
    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._levels = sorted({pod.shape.priority for pod in placement.cluster.pods})

    def room_for(self, shape: Shape, among: Mask | None) -> tuple[int, list[Pod]] | None:
        """The node whose most important victim matters least, then the one with the fewest victims."""
        if shape.spec.preemption_policy == "Never":
            return None
        for level in self._levels:
            if level >= shape.priority:
                break
            if candidates := list(islice(self._candidates(shape, level, among), _CANDIDATES)):
                return min(candidates, key=lambda candidate: len(candidate[1]))
        return None

    def _candidates(self, shape: Shape, level: int, among: Mask | None) -> Iterator[tuple[int, list[Pod]]]:
        placement = self._placement
        at_level = placement.total(("priority", level), lambda other: other.priority == level)
        nodes = ever_feasible(placement, shape) & (placement.present if among is None else among) & (at_level > 0)
        for at in positions(nodes):
            if victims := self._victims(shape, level, at):
                yield at, victims

    def _victims(self, shape: Shape, level: int, at: int) -> list[Pod]:
        """Upstream: SelectVictimsOnNode. All go, and then as many come back as can, the most important first."""
        placement = self._placement
        lesser = [pod for pod in placement.pods_on(at) if pod.shape.priority <= level and can_be_evicted(pod)]
        victims = []
        with placement.trial():
            for pod in lesser:
                placement.remove(pod)
            if not feasible(placement, shape)[at]:
                return []
            for pod in sorted(lesser, key=lambda pod: -pod.shape.priority):
                placement.add(pod, at)
                if not feasible(placement, shape)[at]:
                    placement.remove(pod)
                    victims.append(pod)
        return victims
