"""What the files prove to be complete, and what they show to be only a part."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from whyscale.kube.inventory import Inventory, Unread
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.policy import Namespace
from whyscale.sources.files.folders import File
from whyscale.sources.files.opening import shown
from whyscale.sources.files.snapshot_format import Capture

# What `kubectl cluster-info dump` lists in each namespace, in its order.
_DUMPED = ("Event", "ReplicationController", "Service", "DaemonSet", "Deployment", "ReplicaSet", "Pod")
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


class Reach(NamedTuple):
    """Where one command looked for some kinds."""

    kinds: Iterable[str]
    namespaces: set[str] | None
    """None: everywhere."""
    detail: str = ""


class Coverage:
    def __init__(self) -> None:
        self.listings: list[Listing] = []
        self.captures: list[Capture] = []
        self.failures: list[Unread] = []

    def apply(self, inventory: Inventory) -> None:
        reaches = [
            *_across_namespaces(self.listings),
            *_streamed_dumps(self.listings),
            *_dump_folders(self.listings),
            *_bundles(self.listings, inventory),
        ]
        if not self.captures and not any("Pod" in reach.kinds for reach in reaches):
            reaches += _one_namespace(inventory)
        everywhere = {kind for reach in reaches if reach.namespaces is None for kind in reach.kinds}
        inventory.listed.update(listing.kind for listing in self.listings if listing.kind)
        inventory.unread += self.failures + _unfinished_pages(self.listings)
        for kinds, namespaces, detail in reaches:
            for kind in sorted(set(kinds) - everywhere):
                inventory.unread.append(Unread(kind, "partial", detail))
                if kind == "Pod":
                    _narrow(inventory, namespaces)
        for capture in self.captures:
            _restore(inventory, capture)
        inventory.unread = list(dict.fromkeys(inventory.unread))
        inventory.listed -= {gap.kind for gap in inventory.unread}


def _restore(inventory: Inventory, capture: Capture) -> None:
    inventory.name = capture.name or inventory.name
    inventory.server_version = capture.server_version or inventory.server_version
    if not capture.time_inferred:
        inventory.captured_at = max(filter(None, (capture.captured_at, inventory.captured_at)), default=None)
    inventory.server = "snapshot" if capture.live else inventory.server
    inventory.renamed_settings = capture.renamed_settings or inventory.renamed_settings
    inventory.listed |= capture.listed
    inventory.unread += capture.unread
    _narrow(inventory, capture.only_namespaces)


def _narrow(inventory: Inventory, namespaces: Iterable[str] | None) -> None:
    if namespaces is not None:
        inventory.only_namespaces = frozenset(namespaces).union(inventory.only_namespaces or ())


def _unfinished_pages(listings: list[Listing]) -> list[Unread]:
    last = {listing.kind: listing for listing in listings if listing.kind}
    detail = "{} holds a page of a longer list"
    return [
        Unread(kind, "partial", detail.format(shown(page.file.path))) for kind, page in last.items() if page.continues
    ]


def _across_namespaces(listings: list[Listing]) -> Iterator[Reach]:
    """kubectl lists one namespace or all, so a list that spans two is whole."""
    for listing in listings:
        if len(_namespaces_in([listing])) > 1:
            yield Reach(listing.namespaces, None)


def _one_namespace(inventory: Inventory) -> Iterator[Reach]:
    """A forgotten --all-namespaces. Nodes that have pulled images are real, and real clusters run system pods."""
    if any(node.status.images for node in inventory.of(NodeObject)):
        namespaces = {pod.metadata.namespace for pod in inventory.of(PodObject) if pod.node_name}
        if len(namespaces) == 1 and "kube-system" not in namespaces:
            yield Reach(["Pod"], namespaces, f"all pods are of {_some(namespaces)}; list them with --all-namespaces")


def _streamed_dumps(listings: list[Listing]) -> Iterator[Reach]:
    """A stream does not name its namespaces. All of them are at least four, of which kube-public has no pods."""
    for _, group in groupby(listings, key=lambda listing: listing.file):
        lists = list(group)
        kinds = tuple(listing.kind for listing in lists)
        starts = [i for i in range(len(kinds)) if kinds[i : i + 2] == _DUMPED[:2]]
        rounds = [lists[i : i + len(_DUMPED)] for i in starts if kinds[i : i + len(_DUMPED)] == _DUMPED]
        seen = _namespaces_in(listing for one_round in rounds for listing in one_round)
        is_whole = (
            len(starts) == len(rounds) >= len(_BUILT_IN_NAMESPACES)
            and seen >= {"default", "kube-system"}
            and any(not pods.namespaces for *_, pods in rounds)
        )
        if starts:
            yield _dump(seen, is_whole)


def _dump_folders(listings: list[Listing]) -> Iterator[Reach]:
    paths = [Path(listing.file.path).absolute() for listing in listings]
    begun = {path.parent for path in paths if path.stem == "replication-controllers"}
    finished = begun & {path.parent for path in paths if path.stem == "pods"}
    seen = {folder.name for folder in finished}
    if begun:
        yield _dump(seen, is_whole=begun == finished and seen >= _BUILT_IN_NAMESPACES)


def _dump(namespaces: set[str], is_whole: bool) -> Reach:
    detail = f"cluster-info dump covers only {_some(namespaces)}; run it with --all-namespaces"
    return Reach(_DUMPED, None if is_whole else namespaces, detail)


def _bundles(listings: list[Listing], inventory: Inventory) -> Iterator[Reach]:
    """Bundles have a file for each kind and namespace, and may be told to collect only some namespaces."""
    is_must_gather = any(listing.file.is_must_gather for listing in listings)
    covered: dict[str, set[str]] = defaultdict(set, {"Pod": set()} if is_must_gather else {})
    for listing in listings:
        if listing.kind and listing.file.namespace and KINDS[listing.kind].namespaced:
            covered[listing.kind].add(listing.file.namespace)
    existing = {found.metadata.name for found in inventory.of(Namespace)} | _BUILT_IN_NAMESPACES
    for kind, namespaces in sorted(covered.items()):
        # must-gather collects the platform's namespaces, and does not record which others exist.
        is_whole = not is_must_gather and namespaces >= existing
        tool = "must-gather" if is_must_gather else "the support bundle"
        yield Reach([kind], None if is_whole else namespaces, f"{tool} covers only {_some(namespaces)}")


def _namespaces_in(listings: Iterable[Listing]) -> set[str]:
    return {name for listing in listings for names in listing.namespaces.values() for name in names if name}


def _some(namespaces: set[str]) -> str:
    if not 0 < len(namespaces) <= 4:
        return f"{len(namespaces)} namespaces"
    return f"namespace{'s' * (len(namespaces) > 1)} {', '.join(sorted(namespaces))}"
