"""Which pod is on which node, on paper. Trials are undone, never copied."""

import functools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.shape import Shape
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.quantity import PODS
from whyscale.scheduler.node_table import Mask, NodeTable
from whyscale.scheduler.tallies import Tallies, Tally

Amounts: TypeAlias = NDArray[np.int64]
K = TypeVar("K")
P = ParamSpec("P")
R = TypeVar("R")

_SIZED_BY_THE_TABLE = (
    "table",
    "present",
    "without_taint",
    "memo",
    "_pods",
    "_free",
    "_free_cells",
    "_attached",
    "_totals",
)


class Placement:
    """Nodes are known by their position in `table`; the cluster's own come first, in its order."""

    def __init__(self, cluster: Cluster, pods: Iterable[Pod] | None = None) -> None:
        """Starts with `pods` (by default all that take up room) on the nodes that they are bound to."""
        self.cluster = cluster
        self.table = NodeTable(cluster.nodes)
        self.tallies = Tallies(cluster.storage)
        self.present: Mask = self.table.everywhere()
        """The nodes that exist. Change it through `open` and `close`."""
        self.without_taint: dict[Taint, Mask] = {}
        """For each taint added on paper, the nodes that do not have it."""
        self.epoch = 0
        """Changes whenever `present` or `without_taint` does."""
        self.node_of: dict[Pod, int] = {}
        self.memo: dict[Hashable, Any] = {}
        """What has been worked out for this table. Emptied when nodes are reserved."""
        self._pods: list[dict[Pod, None]] = [{} for _ in cluster.nodes]
        self._free: dict[str, Amounts] = {}
        # The same memory as `_free`: a memoryview changes one entry in a third of numpy's time.
        self._free_cells: list[tuple[str, memoryview]] = []
        self._attached: dict[str, Amounts] = {}
        self._totals: dict[Hashable, tuple[Callable[[Shape], int], Amounts]] = {}
        self._undo: list[tuple[Callable[..., object], tuple[Any, ...]]] = []
        self._trials = 0

        index = self.table.index
        for pod in cluster.pods if pods is None else pods:
            if pod.node in index and not pod.finished:
                self._put(pod, index[pod.node])
        for name, attachment in cluster.storage.attached:
            if name in index and index[name] not in self.tallies.holding(attachment):
                self.tallies.holding(attachment)[index[name]] = 1
                self.attached(attachment.driver)[index[name]] += 1

    def pods_on(self, node: int) -> list[Pod]:
        """By name, so that no result depends on the trials before it."""
        return sorted(self._pods[node], key=attrgetter("key"))

    def free(self, resource: str) -> Amounts:
        """Allocatable less requested; negative on an overcommitted node. The array stays current."""
        if resource not in self._free:
            self._free[resource] = np.array([self._free_on(resource, at) for at in range(len(self.table))], np.int64)
            self._free_cells.append((resource, self._free[resource].data))
        return self._free[resource]

    def total(self, name: Hashable, measure: Callable[[Shape], int]) -> Amounts:
        """A measure, known by its name, summed over each node's pods. The array stays current."""
        if name not in self._totals:
            sums = [sum([measure(pod.shape) for pod in pods]) for pods in self._pods]
            self._totals[name] = measure, np.array(sums, np.int64)
        return self._totals[name][1]

    def attached(self, driver: str) -> Amounts:
        """How many distinct volumes of a CSI driver each node has."""
        if driver not in self._attached:
            self._attached[driver] = np.zeros(len(self.table), np.int64)
        return self._attached[driver]

    def one_of(self, tally: Tally, node: int) -> Pod | None:
        """A pod on this node that counts in the tally."""
        return next((pod for pod in self.pods_on(node) if self.tallies.counts_in(pod.shape, tally)), None)

    def add(self, pod: Pod, node: int) -> None:
        self._put(pod, node)
        if self._trials:
            self._undo.append((self._take, (pod,)))

    def remove(self, pod: Pod) -> None:
        node = self._take(pod)
        if self._trials:
            self._undo.append((self._put, (pod, node)))

    def open(self, node: int) -> None:
        self._change(self._set_present, node, True, was=bool(self.present[node]))

    def close(self, node: int) -> None:
        """The node ceases to exist, with any pods that are still on it."""
        for pod in list(self._pods[node]):
            self.remove(pod)
        self._change(self._set_present, node, False, was=bool(self.present[node]))

    def taint(self, node: int, taint: Taint, *, on: bool = True) -> None:
        was = taint in self.without_taint and not self.without_taint[taint][node]
        self._change(functools.partial(self._set_taint, taint), node, on, was=was)

    def reserve(self, nodes: Sequence[Node]) -> range:
        """Appends nodes that do not exist until they are opened. Masks made before this have the wrong length."""
        before = self.table
        # Undoing brings back the very same arrays, and so all that has been worked out from them.
        self.on_undo(self._restore, {name: getattr(self, name) for name in _SIZED_BY_THE_TABLE})
        self._set_table(NodeTable([*before.nodes, *nodes]))
        return range(len(before), len(self.table))

    def on_undo(self, action: Callable[..., object], *arguments: Any) -> None:
        """Lets state that is kept beside the placement be undone with it."""
        if self._trials:
            self._undo.append((action, arguments))

    def assign(self, mapping: dict[K, R], key: K, value: R) -> None:
        """Sets an entry of state that is kept beside the placement, to be undone with it."""
        if key in mapping:
            self.on_undo(mapping.__setitem__, key, mapping[key])
        else:
            self.on_undo(mapping.pop, key)
        mapping[key] = value

    def discard(self, mapping: dict[K, R], key: K) -> None:
        if key in mapping:
            self.on_undo(mapping.__setitem__, key, mapping.pop(key))

    @contextmanager
    def trial(self) -> Iterator["Trial"]:
        """Everything done inside is undone on leaving, unless the trial is kept. Trials nest."""
        trial, start = Trial(), len(self._undo)
        self._trials += 1
        try:
            yield trial
        finally:
            self._trials -= 1
            if not trial.kept:
                undone, self._undo[start:] = self._undo[start:], []
                for action, arguments in reversed(undone):
                    action(*arguments)
            elif not self._trials:
                self._undo.clear()

    def _put(self, pod: Pod, node: int) -> None:
        self.node_of[pod] = node
        self._pods[node][pod] = None
        self._count(pod, node, 1)

    def _take(self, pod: Pod) -> int:
        node = self.node_of.pop(pod)
        del self._pods[node][pod]
        self._count(pod, node, -1)
        return node

    def _count(self, pod: Pod, node: int, change: int) -> None:
        held = pod.shape.held
        for resource, free in self._free_cells:
            if amount := 1 if resource == PODS else held.get(resource):
                free[node] -= change * amount
        for measure, sums in self._totals.values():
            if amount := measure(pod.shape):
                sums[node] += change * amount
        tallies, attachments = self.tallies.membership(pod.shape)
        for tally in tallies:
            if count := tally.pop(node, 0) + change:
                tally[node] = count
        for attachment, tally in attachments:
            before = tally.pop(node, 0)
            if before + change:
                tally[node] = before + change
            if not before or not before + change:
                self.attached(attachment.driver)[node] += change

    def _free_on(self, resource: str, node: int) -> int:
        pods = self._pods[node]
        used = len(pods) if resource == PODS else sum([pod.shape.held.get(resource, 0) for pod in pods])
        return self.table.nodes[node].allocatable.get(resource, 0) - used

    def _change(self, setter: Callable[[int, bool], None], node: int, value: bool, *, was: bool) -> None:
        setter(node, value)
        self.on_undo(setter, node, was)

    def _set_present(self, node: int, present: bool) -> None:
        self.present[node] = present
        self.epoch += 1

    def _set_taint(self, taint: Taint, node: int, on: bool) -> None:
        if taint not in self.without_taint:
            self.without_taint[taint] = self.table.everywhere()
        self.without_taint[taint][node] = not on
        if not on and self.without_taint[taint].all():
            del self.without_taint[taint]
        self.epoch += 1

    def _restore(self, attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():
            setattr(self, name, value)
        self.epoch += 1

    def _set_table(self, table: NodeTable) -> None:
        old, size = len(self.table), len(table)
        self.table = table
        self._pods = self._pods + [{} for _ in range(old, size)]
        self.present = _resized(self.present, size, False)
        self.without_taint = {taint: _resized(mask, size, True) for taint, mask in self.without_taint.items()}
        self._attached = {driver: _resized(counts, size, 0) for driver, counts in self._attached.items()}
        self._free = {
            resource: _resized(free, size, [self._free_on(resource, at) for at in range(old, size)])
            for resource, free in self._free.items()
        }
        self._free_cells = [(resource, free.data) for resource, free in self._free.items()]
        self._totals = {name: (measure, _resized(sums, size, 0)) for name, (measure, sums) in self._totals.items()}
        self.memo = {}
        self.epoch += 1


class Trial:
    kept = False

    def keep(self) -> None:
        self.kept = True


def remembered(function: Callable[Concatenate[Placement, P], R]) -> Callable[Concatenate[Placement, P], R]:
    """Caches a function of a placement's nodes, for as long as its table stays the same."""

    @functools.wraps(function)
    def lookup(placement: Placement, /, *arguments: P.args, **_: P.kwargs) -> R:
        key = function, arguments
        try:
            known: R = placement.memo[key]
        except KeyError:
            known = placement.memo[key] = function(placement, *arguments, **_)
        return known

    return lookup


def _resized(array: NDArray[Any], size: int, fill: object) -> NDArray[Any]:
    resized = np.resize(array, size)
    resized[len(array) :] = fill
    return resized
