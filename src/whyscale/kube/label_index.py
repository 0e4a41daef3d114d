"""Inverted indexes between labels and selectors, so that neither side is ever scanned for each of the other."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Generic, TypeVar

from whyscale.kube.selectors import Labels, Selector, matches

T = TypeVar("T")


class LabelIndex(Generic[T]):
    """Labelled things, found by selector."""

    def __init__(self) -> None:
        self._by_namespace: dict[str, list[tuple[Labels, T]]] = defaultdict(list)
        # A key is indexed when a selector first uses it: most labels are never selected on.
        self._by_key: dict[str, dict[str, dict[str | None, list[tuple[Labels, T]]]]] = defaultdict(dict)

    def add(self, namespace: str, labels: Labels, item: T) -> None:
        entry = labels, item
        self._by_namespace[namespace].append(entry)
        for key, by_value in self._by_key[namespace].items():
            by_value.setdefault(labels.get(key), []).append(entry)

    def select(self, namespaces: Iterable[str] | None, selector: Selector) -> list[T]:
        """`namespaces` None means all of them."""
        return [
            item
            for namespace in (list(self._by_namespace) if namespaces is None else namespaces)
            for labels, item in self._candidates(namespace, selector)
            if matches(selector, labels)
        ]

    def _candidates(self, namespace: str, selector: Selector) -> list[tuple[Labels, T]]:
        narrowed = [
            [self._by_value(namespace, term.key).get(value, []) for value in dict.fromkeys(term.values)]
            for term in selector
            if term.operator == "In"
        ]
        if not narrowed:
            return self._by_namespace.get(namespace, [])
        fewest = min(narrowed, key=lambda lists: sum(map(len, lists)))
        return [entry for entries in fewest for entry in entries]

    def _by_value(self, namespace: str, key: str) -> dict[str | None, list[tuple[Labels, T]]]:
        by_key = self._by_key[namespace]
        if key not in by_key:
            by_key[key] = {}
            for entry in self._by_namespace.get(namespace, ()):
                by_key[key].setdefault(entry[0].get(key), []).append(entry)
        return by_key[key]


class SelectorIndex(Generic[T]):
    """Things that select, found by the labels they would select."""

    def __init__(self) -> None:
        self._entries: list[tuple[Collection[str] | None, Selector, T]] = []
        self._anchored: dict[str, dict[str, list[int]]] = {}
        self._unanchored: list[int] = []

    def add(self, namespaces: Collection[str] | None, selector: Selector, item: T) -> None:
        """`namespaces` None means all of them."""
        position = len(self._entries)
        self._entries.append((namespaces, selector, item))
        anchors = [term for term in selector if term.operator == "In"]
        if not anchors:
            self._unanchored.append(position)
            return
        anchor = min(
            anchors, key=lambda term: sum(len(self._anchored.get(term.key, {}).get(v, ())) for v in term.values)
        )
        for value in set(anchor.values):
            self._anchored.setdefault(anchor.key, {}).setdefault(value, []).append(position)

    def selecting(self, namespace: str, labels: Labels) -> list[T]:
        """In the order added."""
        positions = list(self._unanchored)
        for key, by_value in self._anchored.items():
            if key in labels:
                positions += by_value.get(labels[key], ())
        found = []
        for position in sorted(positions):
            namespaces, selector, item = self._entries[position]
            if (namespaces is None or namespace in namespaces) and matches(selector, labels):
                found.append(item)
        return found
