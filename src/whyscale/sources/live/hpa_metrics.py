"""Asks the custom and external metrics APIs what the HPA controller asks. Upstream: podautoscaler/metrics/client.go."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from whyscale.kube.inventory import Inventory, Unread
from whyscale.kube.kinds import KINDS, Kind
from whyscale.kube.objects.autoscaling import Hpa, MetricIdentifier
from whyscale.kube.objects.meta import LabelSelector, ObjectReference, Ref, Value, Wire, api_group
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.selectors import compile_selector, selector_text
from whyscale.sources.live.connection import Connection, RequestError, api_path
from whyscale.sources.live.discovery import Discovery
from whyscale.sources.live.listing import Batch, Stream, permission, require_absent, unread

PATIENCE_SECONDS = 60
"""Without a single answer, after which an adapter is asked nothing more."""


class _Question(NamedTuple):
    type: str
    namespace: str
    metric: MetricIdentifier
    subject: ObjectReference | None
    """The described object, or for a Pods metric the scale target."""


class _Values(Wire):
    items: list[dict[str, Any]] | None


class _ScaleStatus(Value, frozen=True):
    selector: str = ""


class _Scale(Value, frozen=True):
    status: _ScaleStatus = _ScaleStatus()


def metric_reads(connection: Connection, discovery: Discovery, inventory: Inventory) -> list[Stream]:
    questions = {msgspec.json.encode(question): question for question in _questions(inventory)}.values()
    custom = _Adapter(KINDS["MetricValue"], connection, discovery, inventory)
    external = _Adapter(KINDS["ExternalMetricValue"], connection, discovery, inventory)
    return [(external if question.type == "External" else custom).ask(question) for question in questions]


def _questions(inventory: Inventory) -> Iterator[_Question]:
    for hpa in inventory.of(Hpa):
        for metric in hpa.spec.metrics:
            if (source := metric.source) and source.metric:
                subject = hpa.spec.scale_target_ref if metric.type == "Pods" else source.described_object
                yield _Question(metric.type, hpa.metadata.namespace, source.metric, subject)


def _text(selector: LabelSelector | None) -> str:
    return selector_text(compile_selector(selector)) if selector else ""


class _Adapter:
    def __init__(self, kind: Kind, connection: Connection, discovery: Discovery, inventory: Inventory) -> None:
        self.kind, self.connection, self.discovery, self.inventory = kind, connection, discovery, inventory
        self.last_answer = time.monotonic()
        self.broken: RequestError | None = None

    def ask(self, question: _Question) -> Stream:
        """A 404 is an answer: the controller finds no value either. Any other failure leaves the value unknown."""
        kind = self.kind
        try:
            if version := self._version():
                values = self._values(version, question)
                self.last_answer = time.monotonic()
                yield Batch(kind.name, version, [msgspec.json.encode(value) for value in values])
        except RequestError as error:
            if error.status == 404:
                self.last_answer = time.monotonic()
            elif error.status == 403 or error is self.broken:
                verb = "list" if question.type == "External" else "get"
                yield unread(kind, error, permission(verb, "*", kind.group, question.namespace))
            else:
                yield Unread(kind.name, "partial", f"{question.metric.name} in {question.namespace}: {error}")

    def _version(self) -> str | None:
        """None when no adapter is installed. A sick one is found out once, not again for each of a thousand HPAs."""
        if not self.broken and time.monotonic() - self.last_answer > PATIENCE_SECONDS:
            self.broken = RequestError(f"{self.kind.group} gave no value for {PATIENCE_SECONDS} s")
        if self.broken:
            raise self.broken
        try:
            for version in self.discovery.candidates(self.kind):
                self.discovery.resources(version)
                return version
            require_absent(self.discovery, self.kind)
        except RequestError as error:
            self.broken = error
            raise
        return None

    def _values(self, version: str, question: _Question) -> list[dict[str, Any]]:
        namespace, metric, subject = question.namespace, question.metric, question.subject
        asked = _text(metric.selector)

        def items(*names: str, **query: str) -> list[dict[str, Any]]:
            return self.connection.read(api_path(version, namespace, *names), _Values, query).items or []

        if question.type == "External":
            # Here the metric is the request's resource, which client-go writes in lower case.
            found = items(metric.name.lower(), labelSelector=asked)
            note = {"metadata": {"namespace": namespace}, "metricName": metric.name, "asked": asked}
            return [item | note | {"position": position} for position, item in enumerate(found)]
        if subject is None:
            return []
        if question.type == "Pods":
            pods = self._pod_selector(namespace, subject)
            found = items("pods", "*", metric.name, labelSelector=pods, metricLabelSelector=asked) if pods else []
            return [item | {"metric": metric} for item in found]
        names = self._object_path(subject)
        found = items(*names, metric.name, metricLabelSelector=asked) if names else []
        # The controller takes the one value that it gets, whichever object the adapter says that it describes.
        described = ObjectReference(subject.api_version, subject.kind, namespace, subject.name)
        return [found[0] | {"metric": metric, "describedObject": described}] if len(found) == 1 else []

    def _object_path(self, described: ObjectReference) -> tuple[str, ...]:
        group = api_group(described.api_version)
        if described.kind == "Namespace" and not group:
            return ("metrics",)  # Always the HPA's own namespace, whatever name it gives.
        located = self.discovery.locate(described)
        return (f"{located[1]}.{group}".rstrip("."), described.name) if located else ()

    def _pod_selector(self, namespace: str, target: ObjectReference) -> str:
        workload = self.inventory.get(Ref(target.kind, namespace, target.name))
        if isinstance(workload, Workload) and KINDS[target.kind].serves(target.api_version):
            return _text(workload.spec.selector)
        if not (located := self.discovery.locate(target)):
            return ""
        version, plural = located
        try:
            scale = self.connection.read(api_path(version, namespace, plural, target.name, "scale"), _Scale)
        except RequestError as error:
            if error.status == 403:  # Not the adapter's refusal.
                raise RequestError(str(error)) from None
            raise
        return scale.status.selector
