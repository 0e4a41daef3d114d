"""What a snapshot holds."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import Config
from whyscale.cluster.discovery import config_maps
from whyscale.cluster.discovery.clock import now_of
from whyscale.kube.decode import as_manifest
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.evidence import ConfigMap, Event
from whyscale.kube.objects.meta import Metadata, Object
from whyscale.kube.objects.metrics import ExternalMetricValue
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.selectors import compile_selector, selector_text
from whyscale.progress import Progress
from whyscale.snapshot import rules
from whyscale.snapshot.autoscalers import command_line, config_map_data, karpenter_flags
from whyscale.snapshot.messages import own_words
from whyscale.snapshot.names import Names, Survey
from whyscale.snapshot.redaction import Redactor
from whyscale.sources.files.snapshot_format import Capture

_SPEAKERS = ("cluster-autoscaler", "karpenter", "horizontal-pod-autoscaler", "descheduler")
_LATEST_EVENT = "latest-event"
_REASONS = ("FailedCreate", "SuccessfulRescale")


def kept_objects(cluster: Cluster) -> list[Object]:
    wire_types = dict.fromkeys(kind.type for kind in KINDS.values())
    kept = [found for wire_type in wire_types for found in cluster.inventory.of(wire_type) if _is_read(found)]
    # Files are dated by their latest timestamp, which is often that of an Event that is left out.
    times = [event.last_seen for event in cluster.inventory.of(Event) if event.last_seen and not _is_read(event)]
    if times and cluster.inventory.captured_at is None:
        metadata = Metadata(name=_LATEST_EVENT, namespace="default")
        kept.append(Event(api_version="v1", kind="Event", metadata=metadata, last_timestamp=max(times)))
    return kept


def pseudonyms(cluster: Cluster, objects: list[Object], progress: Progress) -> Names:
    """A rehearsal of the whole snapshot, which meets every name that the real one will."""
    survey = Survey()
    contents = Contents(cluster, survey)
    contents.capture()
    contents.settings()
    for done, found in enumerate(objects):
        progress("Collecting names", done, len(objects))
        contents.redacted(found)
        contents.command_lines(found)
    return survey.pseudonyms()


class Contents:
    def __init__(self, cluster: Cluster, names: Names) -> None:
        self._cluster, self._inventory, self._names = cluster, cluster.inventory, names
        self._redactor = Redactor(names)
        self._karpenter_flags = karpenter_flags(cluster.inventory)
        self._questions = dict(self._external_questions())

    def capture(self) -> Capture:
        inventory, names = self._inventory, self._names
        now, _ = now_of(Config(), inventory, partial(inventory.of, PodObject), config_maps.reports(inventory))
        only = inventory.only_namespaces
        settings = msgspec.json.encode(self.settings()).decode() if names.renames else inventory.renamed_settings
        return Capture(
            name="anonymous" if names.renames else inventory.name,
            server_version=rules.version(inventory.server_version, inventory, names),
            captured_at=now or None,
            time_inferred=inventory.captured_at is None,
            listed=frozenset(filter(inventory.knows, KINDS)),
            only_namespaces=None if only is None else frozenset(map(names.name, only)),
            unread=[gap._replace(detail=own_words(gap.detail, names)) for gap in inventory.unread],
            live=bool(inventory.server),
            renamed_settings=settings,
        )

    def settings(self) -> Config:
        return self._redactor.redacted(self._cluster.settings.config)

    def manifest(self, found: Object) -> dict[str, Any]:
        manifest = as_manifest(self.redacted(found))
        if command_lines := self.command_lines(found):
            spec = manifest["spec"] if isinstance(found, PodObject) else manifest["spec"]["template"]["spec"]
            for container, kept in zip(spec["containers"], command_lines, strict=False):
                container.update(kept)
        return manifest

    def redacted(self, found: Object) -> Object:
        copy = self._redactor.redacted(found)
        if KINDS[found.kind].upgrade:
            copy.api_version = KINDS[found.kind].api_versions[0]
        if isinstance(found, ConfigMap) and isinstance(copy, ConfigMap):
            copy.data = config_map_data(found, self._cluster, self._names)
        if isinstance(found, ExternalMetricValue) and isinstance(copy, ExternalMetricValue):
            copy.asked = self._questions.get(found.asked, copy.asked)
        return copy

    def command_lines(self, found: Object) -> list[dict[str, Any]]:
        programs = self._inventory.programs.get(found.ref, ())
        return [command_line(program, self._karpenter_flags, self._names) for program in programs]

    def _external_questions(self) -> Iterator[tuple[str | None, str]]:
        """A selector's text is sorted, and renaming does not keep the order of upper and lower case."""
        for hpa in self._cluster.hpas:
            for metric in hpa.spec.metrics:
                if metric.external and metric.external.metric and (selector := metric.external.metric.selector):
                    renamed = self._redactor.redacted(selector)
                    yield selector_text(compile_selector(selector)), selector_text(compile_selector(renamed))


def _is_read(found: Object) -> bool:
    """A dump holds every component's Events."""
    if not isinstance(found, Event):
        return True
    return (
        found.reason in _REASONS
        or "by sigs.k8s.io/descheduler" in found.text
        or any(speaker in found.component for speaker in _SPEAKERS)
    )
