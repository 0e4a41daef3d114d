"""The problem with pods as fluids. No plan can beat its optimum, and its solutions make good plans.

Nodes that are alike, and that the same pods may use, form a *kind*. Pods that may use the same nodes form a *class*.
What leaves an emptied node flows to the kinds that its class may use, and must fit in what their remaining nodes have
free. Pods that cannot share a node, by host port or anti-affinity, each need a node that has none of them.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whyscale.cluster.shape import AffinityTerm, HostPort, Shape
from whyscale.cluster_autoscaler.fleet import cores, memory
from whyscale.defrag.problem import PerNode, Problem
from whyscale.defrag.program import Program
from whyscale.kube.quantity import CPU, MEMORY, PODS
from whyscale.scheduler.fit import ever_feasible
from whyscale.scheduler.node_table import Mask, positions
from whyscale.scheduler.placement import Amounts
from whyscale.scheduler.scoring.node_resources import allocatable
from whyscale.scheduler.tallies import selects

_MOST_CLASSES = 64
_BYTES_PER_MILLICORE = (0, *(2**power for power in range(18, 25)))

_GRAINS_PER_RESOURCE = 3


class Measure(NamedTuple):
    """A resource in whole grains. Counted in grains as large as a pod, room too small for that pod is no room."""

    resource: str
    grain: int = 1


Blend: TypeAlias = tuple[tuple[Measure, int], ...]
"""One unit of a fluid: what flows together, in fixed proportion."""
Terms: TypeAlias = dict[Hashable, float]


class Relaxation:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._candidates = positions(problem.candidates)
        self._class_of, self._reaches = _classes(problem)
        self._kind_of = _kinds(problem, self._reaches)
        self.members: list[list[int]] = [[] for _ in range(int(self._kind_of.max()) + 1)]
        """Each kind's candidates."""
        for at in self._candidates:
            self.members[self._kind_of[at]].append(at)
        self._usable = [np.unique(self._kind_of[reach]).tolist() for reach in self._reaches]
        self._demands = self._sum_demands()
        self._separations = list(self._separation_rows())

    def ceiling(self, values: PerNode) -> float:
        """No plan empties nodes that are worth more."""
        return self._program(values, self._problem.candidates, {}).ceiling()

    def best(self, values: PerNode, allowed: Mask, waste: Mapping[str, PerNode]) -> Mask:
        """Nodes to empty, among the `allowed`. `waste`: how much of each node's resources is taken to be unfillable."""
        chosen = self._program(values, allowed, waste).choose(self._candidates)
        return self._problem.placement.table.only(chosen)

    def over_kinds(self, amounts: Amounts) -> PerNode:
        """For each node, the sum over all nodes of its kind."""
        return np.bincount(self._kind_of, amounts).take(self._kind_of).astype(np.float64)

    def keeps_apart(self, drained: Mask) -> bool:
        """Whether enough nodes would stay for the pods that cannot share one."""
        return all(slack >= 0 for _, slack in self._slacks(drained))

    def needed_apart(self, drained: Mask) -> set[int]:
        """The candidates that cannot go as well, because too few would stay for those pods."""
        needed: set[int] = set()
        for terms, slack in self._slacks(drained):
            for kind, nodes in enumerate(self.members):
                if (left := slack - terms.get(("emptied", kind), 0)) < 0:
                    needed.update(at for at in nodes if terms.get(at, 0) > left)
            for at, weight in terms.items():
                if isinstance(at, int) and weight + terms.get(("emptied", int(self._kind_of[at])), 0) > slack:
                    needed.add(at)
        return needed

    def _slacks(self, drained: Mask) -> Iterator[tuple[Terms, float]]:
        values: dict[Hashable, int] = dict.fromkeys(positions(drained), 1)
        values |= {("emptied", kind): int(drained[nodes].sum()) for kind, nodes in enumerate(self.members)}
        for terms, limit in self._separations:
            yield terms, limit - sum([weight * values.get(name, 0) for name, weight in terms.items()])

    def _program(self, values: PerNode, allowed: Mask, waste: Mapping[str, PerNode]) -> Program:
        program = Program()
        for at in self._candidates:
            program.variable(at, upper=float(allowed[at]), value=float(values[at]))
        for kind, nodes in enumerate(self.members):
            program.variable(("emptied", kind), upper=len(nodes), whole=True)
            program.row({("emptied", kind): -1, **dict.fromkeys(nodes, 1)}, 0, exactly=True)
        self._add_flows(program, waste)
        for terms, limit in self._separations:
            program.row(terms, limit)
        for _, weights, limit in self._problem.quotas:
            scale = max(1.0, float(weights.max()))
            program.row({at: weights[at] / scale for at in self._candidates if weights[at]}, limit / scale)
        return program

    def _add_flows(self, program: Program, waste: Mapping[str, PerNode]) -> None:
        """Amounts are in units of the largest node, which keeps the solver's numbers near 1."""
        placement = self._problem.placement
        measures = sorted({measure for blend, _ in self._demands for measure, _ in blend})
        units = {found: max(1, int(allocatable(placement, found.resource).max()) // found.grain) for found in measures}
        inflows: dict[tuple[Measure, int], Terms] = defaultdict(dict)
        for (blend, found), demand in self._demands.items():
            scale = max(amount / units[measure] for measure, amount in blend)
            outflow: Terms = {at: amount * scale for at, amount in demand.items()}
            for kind in self._usable[found]:
                flow = blend, found, kind
                program.variable(flow)
                outflow[flow] = -1
                for measure, amount in blend:
                    inflows[measure, kind][flow] = amount / units[measure] / scale
            program.row(outflow, 0)
        for measure in measures:
            wasted = waste.get(measure.resource, 0) if measure.grain == 1 else 0
            room = np.maximum(placement.free(measure.resource) // measure.grain - wasted, 0) / units[measure]
            for kind, capacity in enumerate(np.bincount(self._kind_of, room)):
                program.row(inflows[measure, kind] | {at: room[at] for at in self.members[kind]}, capacity)

    def _sum_demands(self) -> dict[tuple[Blend, int], dict[int, float]]:
        """By fluid and class, then by node."""
        demands: dict[tuple[Blend, int], dict[int, float]] = defaultdict(lambda: defaultdict(float))
        grains = _grains(self._problem)
        as_fluids = cache(lambda shape: _as_fluids(shape, grains))
        for at in self._candidates:
            for pod in self._problem.leaving[at]:
                for blend, amount in as_fluids(pod.shape):
                    demands[blend, self._class_of[pod.shape]][at] += amount
        return demands

    def _separation_rows(self) -> Iterator[tuple[Terms, float]]:
        """For each set of pods that cannot share a node: those that move <= the nodes that stay and have none."""
        problem = self._problem
        movers: dict[HostPort | AffinityTerm, list[tuple[int, int]]] = defaultdict(list)
        exclusives = cache(lambda shape: _exclusives(problem, shape))
        for at in self._candidates:
            for pod in problem.leaving[at]:
                for exclusive in exclusives(pod.shape):
                    movers[exclusive].append((at, self._class_of[pod.shape]))
        for exclusive, pods in movers.items():
            every = frozenset(found for _, found in pods)
            for classes in dict.fromkeys((every, *(frozenset((found,)) for found in sorted(every)))):
                reach: Mask = np.logical_or.reduce(self._reaches[sorted(classes)])
                taken = [at for at in problem.placement.tallies.holding(exclusive) if reach[at]]
                terms: Counter[Hashable] = Counter(at for at, found in pods if found in classes)
                terms.update({("emptied", kind) for found in classes for kind in self._usable[found]})
                terms.subtract(at for at in taken if problem.candidates[at])
                yield dict(terms), int(reach.sum()) - len(taken)


def _classes(problem: Problem) -> tuple[dict[Shape, int], NDArray[np.bool_]]:
    """Each shape's class, and for each class a row of its nodes. The rarest are allowed anywhere, to stay quick."""
    anywhere = np.packbits(problem.destinations).tobytes()
    reach_of = {
        shape: np.packbits(ever_feasible(problem.placement, shape) & problem.destinations).tobytes()
        for shape in dict.fromkeys(pod.shape for pod in problem.pods_leaving(problem.candidates))
    }
    common = [reach for reach, _ in Counter(reach_of.values()).most_common(_MOST_CLASSES)]
    numbers = {reach: number for number, reach in enumerate(dict.fromkeys((anywhere, *common)))}
    rows = [np.unpackbits(np.frombuffer(reach, np.uint8), count=len(problem.destinations)) for reach in numbers]
    return {shape: numbers.get(reach, 0) for shape, reach in reach_of.items()}, np.array(rows, np.bool_)


def _kinds(problem: Problem, reaches: NDArray[np.bool_]) -> NDArray[np.intp]:
    owners, nodes = problem.owners, problem.placement.table.nodes
    numbers: dict[Hashable, int] = {}
    signatures = (
        (owners.names(at), cores(nodes[at]), memory(nodes[at]) >> 30, classes.tobytes())
        for at, classes in enumerate(reaches.T)
    )
    return np.array([numbers.setdefault(found, len(numbers)) for found in signatures], np.intp)


def _grains(problem: Problem) -> list[Measure]:
    """The requests that are likeliest to leave unusable gaps: the large and common ones."""
    pods = problem.pods_leaving(problem.candidates)
    grains = []
    for resource in (CPU, MEMORY):
        counts = Counter(filter(None, (pod.shape.requests.get(resource) for pod in pods)))
        ranked = sorted(((count * size**2, size) for size, count in counts.items()), reverse=True)
        grains += [Measure(resource, size) for _, size in ranked[:_GRAINS_PER_RESOURCE] if size > 1]
    return grains


def _as_fluids(shape: Shape, grains: list[Measure]) -> list[tuple[Blend, float]]:
    """CPU and memory become a mix of the two standard blends nearest to the pod's own. The totals are exact.

    Were they to flow apart, one node's spare CPU could be paired with another's spare memory.
    """
    others = {PODS: 1} | shape.requests
    cpu, memory = others.pop(CPU, 0), others.pop(MEMORY, 0)
    ratios = _BYTES_PER_MILLICORE
    parts: list[tuple[Blend, float]] = [(((Measure(name), 1),), amount) for name, amount in others.items()]
    parts += [(((found, 1),), shape.requests.get(found.resource, 0) // found.grain) for found in grains]
    if memory >= cpu * ratios[-1]:
        parts += [(_blend(ratios[-1]), cpu), (((Measure(MEMORY), 1),), memory - cpu * ratios[-1])]
    else:
        above = bisect_right(ratios, memory / cpu)
        lean, rich = ratios[above - 1], ratios[above]
        of_rich = (memory - cpu * lean) / (rich - lean)
        parts += [(_blend(lean), cpu - of_rich), (_blend(rich), of_rich)]
    return [(blend, amount) for blend, amount in parts if amount > 0]


def _blend(bytes_per_millicore: int) -> Blend:
    return (Measure(CPU), 1), (Measure(MEMORY), bytes_per_millicore)


def _exclusives(problem: Problem, shape: Shape) -> list[HostPort | AffinityTerm]:
    """Anti-affinity does not apply on a node that lacks its topology key."""
    column = problem.placement.table.column
    apart = [
        term for term in shape.anti_affinity if selects(term.pods, shape) and column(term.topology_key).labelled.all()
    ]
    exclusives: list[HostPort | AffinityTerm] = [*shape.host_ports, *apart]
    return list(dict.fromkeys(exclusives))
