"""Nodes as columns, so that one array operation answers for all of them."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from whyscale.cluster.node import Node
from whyscale.kube.objects.scheduling import NodeSelectorTerm, Taint
from whyscale.kube.selectors import Requirement, Selector, requirement

Mask: TypeAlias = NDArray[np.bool_]
"""One entry for each node of a table."""

ABSENT = 0


class Column(NamedTuple):
    """One label over all nodes. As a topology key, each of its values is a domain."""

    codes: NDArray[np.intp]
    """For each node, a position in `values`."""
    values: list[str | None]
    """`values[ABSENT]` is None."""
    labelled: Mask

    def sharing_domain_with(self, nodes: Iterable[int]) -> Mask:
        domains = np.zeros(len(self.values), np.bool_)
        domains[self.codes.take(np.fromiter(nodes, np.intp))] = True
        domains[ABSENT] = False
        return domains.take(self.codes)

    def totals(self, by_node: Mapping[int, int], codes: NDArray[np.intp] | None = None) -> NDArray[np.float64]:
        """Sums counts over each domain. `codes` stands in for the column's own where some nodes are left out."""
        nodes = np.fromiter(by_node, np.intp, len(by_node))
        counts = np.fromiter(by_node.values(), np.float64, len(by_node))
        domains = (self.codes if codes is None else codes).take(nodes)
        return np.bincount(domains, counts, len(self.values)).astype(np.float64, copy=False)


class NodeTable:
    """Immutable. Masks that its methods cache must not be changed."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = nodes
        self.index = {node.name: position for position, node in enumerate(nodes)}
        self._columns: dict[str, Column] = {}
        self._meeting: dict[Requirement, Mask] = {}

    def __len__(self) -> int:
        return len(self.nodes)

    def everywhere(self) -> Mask:
        return np.ones(len(self.nodes), np.bool_)

    def only(self, nodes: Iterable[int]) -> Mask:
        mask = np.zeros(len(self.nodes), np.bool_)
        mask[np.fromiter(nodes, np.intp)] = True
        return mask

    def named(self, names: Iterable[str]) -> Mask:
        return self.only(self.index[name] for name in names if name in self.index)

    def column(self, key: str) -> Column:
        if key not in self._columns:
            code_of: dict[str | None, int] = {None: ABSENT}
            codes = np.array([code_of.setdefault(node.labels.get(key), len(code_of)) for node in self.nodes], np.intp)
            self._columns[key] = Column(codes, list(code_of), codes != ABSENT)
        return self._columns[key]

    def meeting(self, wanted: Requirement) -> Mask:
        if wanted not in self._meeting:
            column = self.column(wanted.key)
            if wanted.operator == "In":  # The common case, and a hostname column has thousands of values.
                admitted = np.zeros(len(column.values), np.bool_)
                admitted[[column.values.index(value) for value in wanted.values if value in column.values]] = True
            else:
                admitted = np.array([wanted.admits(value) for value in column.values], np.bool_)
            self._meeting[wanted] = admitted.take(column.codes)
        return self._meeting[wanted]

    def matching(self, selector: Selector) -> Mask:
        mask = self.everywhere()
        for wanted in selector:
            mask &= self.meeting(wanted)
        return mask

    def matching_any(self, terms: Iterable[NodeSelectorTerm]) -> Mask:
        """Upstream: nodeaffinity.NodeSelector. An empty or invalid term matches no node."""
        mask = self.only(())
        for term in terms:
            selector = tuple(map(requirement, term.match_expressions))
            if not (selector or term.match_fields) or not all(wanted.valid for wanted in selector):
                continue
            of_term = self.matching(selector)
            for field in term.match_fields:
                named = self.named(field.values)
                of_term &= named if field.operator == "In" else ~named
            mask |= of_term
        return mask

    @cached_property
    def cordoned(self) -> Mask:
        return np.array([node.cordoned for node in self.nodes], np.bool_)

    @cached_property
    def by_hard_taints(self) -> dict[tuple[Taint, ...], Mask]:
        """Thousands of nodes share a few lists of taints, so each list is judged once."""
        carriers: dict[tuple[Taint, ...], list[int]] = {}
        for position, node in enumerate(self.nodes):
            if hard := tuple(taint for taint in node.taints if is_hard(taint)):
                carriers.setdefault(hard, []).append(position)
        return {taints: self.only(nodes) for taints, nodes in carriers.items()}


def is_hard(taint: Taint) -> bool:
    return taint.effect in ("NoSchedule", "NoExecute")


def first_from(mask: Mask, start: int = 0) -> int | None:
    """The first node of the mask at or after `start`, going round."""
    for offset in (start, 0):
        if offset < len(mask) and mask[found := offset + int(mask[offset:].argmax())]:
            return found
    return None


def positions(mask: Mask) -> list[int]:
    found: list[int] = np.flatnonzero(mask).tolist()
    return found
