"""What the files prove to be complete, and what they show to be only a part."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from whyscale.kube.inventory import Inventory, Unread
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.policy import Namespace
from whyscale.sources.files.folders import File
from whyscale.sources.files.snapshot_format import Capture

# What `kubectl cluster-info dump` lists in each namespace, in its order.
_DUMPED = ("Event", "ReplicationController", "Service", "DaemonSet", "Deployment", "ReplicaSet", "Pod")
_DUMP_FILE = "replication-controllers"
_BUILT_IN_NAMESPACES = {"default", "kube-system", "kube-public", "kube-node-lease"}


class Listing(NamedTuple):
    """One list in a file."""

    file: File
    kind: str
    """Empty for a mixed `List`."""
    namespaces: dict[str, set[str]]
    """Of its items, by kind."""
    continues: bool
    """It is a page, and the server had more."""


class Part(NamedTuple):
    """A kind that was captured in some namespaces only."""

    kind: str
    namespaces: frozenset[str]
    detail: str


class Coverage:
    def __init__(self) -> None:
        self.listings: list[Listing] = []
        self.captures: list[Capture] = []
        self.failures: list[Unread] = []

    def apply(self, inventory: Inventory) -> None:
        inventory.listed.update(listing.kind for listing in self.listings if listing.kind)
        unread = self.failures + self._unfinished_pages()
        known = {found.metadata.name for found in inventory.of(Namespace)}
        parts = [*self._streamed_dumps(), *self._dump_folders(), *self._bundles(known)]
        for part in parts:
            if not self._listed_everywhere(part.kind):
                unread.append(Unread(part.kind, "partial", part.detail))
                if part.kind == "Pod":
                    inventory.only_namespaces = part.namespaces | (inventory.only_namespaces or frozenset())
        for capture in self.captures:
            inventory.name = capture.name or inventory.name
            inventory.server_version = capture.server_version or inventory.server_version
            inventory.captured_at = max(filter(None, (capture.captured_at, inventory.captured_at)), default=None)
            inventory.listed |= capture.listed
            unread += capture.unread
            if capture.only_namespaces is not None:
                inventory.only_namespaces = capture.only_namespaces | (inventory.only_namespaces or frozenset())
        inventory.unread = list(dict.fromkeys(unread))
        inventory.listed -= {gap.kind for gap in unread}

    def _listed_everywhere(self, kind: str) -> bool:
        """kubectl lists one namespace or all, so a list that spans two is whole."""
        return any(len(listing.namespaces.get(kind, ())) > 1 for listing in self.listings)

    def _unfinished_pages(self) -> list[Unread]:
        last = {listing.kind: listing for listing in self.listings if listing.kind}
        detail = "{} holds a page of a longer list"
        return [Unread(kind, "partial", detail.format(page.file.path)) for kind, page in last.items() if page.continues]

    def _streamed_dumps(self) -> Iterable[Part]:
        """A stream does not name its namespaces. All of them are at least four, of which kube-public has no pods."""
        by_file: dict[File, list[Listing]] = defaultdict(list)
        for listing in self.listings:
            by_file[listing.file].append(listing)
        for listings in by_file.values():
            kinds = tuple(listing.kind for listing in listings)
            starts = [i for i in range(len(kinds)) if kinds[i : i + 2] == _DUMPED[:2]]
            rounds = [listings[i : i + len(_DUMPED)] for i in starts if kinds[i : i + len(_DUMPED)] == _DUMPED]
            # Events about nodes and other namespaces' objects are filed in the namespace that was listed too.
            seen = {
                name for lists in rounds for found in lists for names in found.namespaces.values() for name in names
            }
            whole = (
                len(starts) == len(rounds) >= len(_BUILT_IN_NAMESPACES)
                and {"default", "kube-system"} <= seen
                and any(not lists[-1].namespaces for lists in rounds)
            )
            if starts and not whole:
                yield from _dumped_parts(seen)

    def _dump_folders(self) -> Iterable[Part]:
        paths = [Path(listing.file.path).absolute() for listing in self.listings]
        dumped = {path.parent for path in paths if path.stem == _DUMP_FILE}
        seen = {path.parent.name for path in paths if path.stem == "pods" and path.parent in dumped}
        if dumped and (len(seen) < len({folder.name for folder in dumped}) or not seen >= _BUILT_IN_NAMESPACES):
            yield from _dumped_parts(seen)

    def _bundles(self, known: set[str]) -> Iterable[Part]:
        """Bundles have a file for each kind and namespace, and may be told to collect only some namespaces."""
        covered: dict[str, set[str]] = defaultdict(set)
        if any(listing.file.is_must_gather for listing in self.listings):
            covered["Pod"] = set()
            tool, expected = "must-gather", None
        else:
            tool, expected = "the support bundle", known | {"default", "kube-system"}
        for listing in self.listings:
            if listing.kind and listing.file.namespace:
                covered[listing.kind].add(listing.file.namespace)
        for kind, namespaces in sorted(covered.items()):
            # must-gather collects the platform's namespaces, and does not record which others exist.
            if KINDS[kind].namespaced and (expected is None or expected - namespaces):
                yield Part(kind, frozenset(namespaces), f"{tool} covers only {_some(namespaces)}")


def _dumped_parts(namespaces: set[str]) -> list[Part]:
    detail = f"cluster-info dump covers only {_some(namespaces)}; run it with --all-namespaces"
    return [Part(kind, frozenset(namespaces), detail) for kind in _DUMPED]


def _some(namespaces: set[str]) -> str:
    return ", ".join(sorted(namespaces)) if 0 < len(namespaces) <= 4 else f"{len(namespaces)} namespaces"
