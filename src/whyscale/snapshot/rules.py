"""What can be done with a field."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from whyscale.explain.findings import finding_types
from whyscale.kube import names as known
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.karpenter import BOUND_OPERATORS
from whyscale.kube.objects.meta import Condition
from whyscale.kube.objects.scheduling import Taint
from whyscale.kube.objects.workloads import FieldManager
from whyscale.snapshot.messages import own_words
from whyscale.snapshot.names import Names

Rule: TypeAlias = Callable[[Any, Any, Names], Any]
"""Takes the field's value and the struct that holds it. Never asked about a field that is empty."""

_KUBELET_CONDITIONS = ("Ready", "MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable")
_VERSION = re.compile(r"v?\d+\.\d+(?:\.\d+)?(?:-gke\.\d+|-eks-[0-9a-f]+)?")
_TRIGGER_SETTING = re.compile(
    r"true|false|utilization|averagevalue|[-+.\d]{1,12}(?:[kmgt]i?)?|(?:(?:[\d*?]+|[a-z]{3})(?:[-,/ ]+|$)){5,40}",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"[tTfF]|[-+\d.eE]+|(?:[\d.]+(?:[nuµm]?s|m|h))+|\d{4}-[-+:.\dTZ ]+(?:UTC)?(?: m=[-+.\d]+)?")


def keep(value: Any, holder: Any, names: Names) -> Any:
    """An enumeration, a quantity or a duration."""
    return value


def rename(value: Any, holder: Any, names: Names) -> Any:
    """A name, several, or a map of amounts by resource."""
    if isinstance(value, str):
        return names.name(value)
    if isinstance(value, Mapping):
        return {names.name(key): amount for key, amount in value.items()}
    return tuple(map(names.name, value)) if isinstance(value, tuple) else value


def message(text: str, holder: Any, names: Names) -> str:
    return own_words(text, names)


def version(text: str, holder: Any, names: Names) -> str:
    """A build's suffix may name its owner."""
    if not names.renames:
        return text
    found = _VERSION.match(text)
    return found[0] if found else ""


def labels(pairs: Mapping[str, str], holder: Any, names: Names) -> dict[str, str]:
    return {names.name(key): names.label(key, value) for key, value in pairs.items()}


def label_values(values: tuple[str, ...], requirement: Any, names: Names) -> tuple[str, ...]:
    if getattr(requirement, "operator", "") in BOUND_OPERATORS:
        names.compared(requirement.key)
    return tuple(names.label(requirement.key, value) for value in values)


def label_of(key: str) -> Rule:
    return lambda value, _, names: names.label(key, value)


def taint_value(value: str, taint: Taint, names: Names) -> str:
    is_time = taint.key in (known.TO_BE_DELETED_TAINT, known.DELETION_CANDIDATE_TAINT) and value.isdecimal()
    return value if is_time else names.name(value)


def subject(text: str, holder: Any, names: Names) -> str:
    kind, slash, rest = text.partition("/")
    return kind + slash + names.name(rest) if kind in KINDS else names.name(text)


def node_condition(text: str, condition: Condition, names: Names) -> str:
    """Any agent may add a condition to a node."""
    return text if condition.type in _KUBELET_CONDITIONS else names.name(text)


def replica_managers(managers: tuple[FieldManager, ...], holder: Any, names: Names) -> tuple[FieldManager, ...]:
    return tuple(
        FieldManager(names.name(found.manager), found.operation, found.subresource, found.fields_v1)
        for found in managers
        if found.fields_v1 and found.fields_v1.spec and found.fields_v1.spec.replicas
    )


def _amount(text: str, holder: Any, names: Names) -> str:
    """A switch, a number, a duration or a time. Nothing checks an annotation, so it may hold anything else."""
    return text if _AMOUNT.fullmatch(text) else names.name(text)


def _finding_codes(text: str, holder: Any, names: Names) -> str:
    return ",".join(code for code in map(str.strip, text.split(",")) if code in finding_types())


def trigger_settings(settings: Mapping[str, str], holder: Any, names: Names) -> dict[str, str]:
    """Each of KEDA's scalers gives its own meaning to a key, so the value must look like what whyscale reads."""
    return {
        key: names.name(value) if key == "containerName" else value
        for key, value in settings.items()
        if key == "containerName" or _TRIGGER_SETTING.fullmatch(value)
    }


ANNOTATIONS: dict[str, Rule] = {
    known.SAFE_TO_EVICT: rename,
    known.SAFE_TO_EVICT_LOCAL_VOLUMES: rename,
    known.DAEMONSET_POD: rename,
    known.SCALE_DOWN_DISABLED: rename,
    known.POD_SCALE_UP_DELAY: _amount,
    known.STATUS_LAST_UPDATED: _amount,
    known.MIRROR: rename,
    known.POD_DELETION_COST: _amount,
    known.BIND_COMPLETED: rename,
    known.SELECTED_NODE: rename,
    known.BETA_STORAGE_CLASS: rename,
    known.DEFAULT_STORAGE_CLASS: rename,
    known.DO_NOT_DISRUPT: _amount,
    known.IGNORE: _finding_codes,
    "argocd.argoproj.io/tracking-id": rename,
    "autoscaling.keda.sh/paused": _amount,
    "autoscaling.keda.sh/paused-replicas": _amount,
    "autoscaling.keda.sh/paused-scale-in": _amount,
    "autoscaling.keda.sh/paused-scale-out": _amount,
    "cluster.x-k8s.io/machine": rename,
    "cluster.x-k8s.io/owner-kind": rename,
    "cluster.x-k8s.io/owner-name": rename,
    "meta.helm.sh/release-name": rename,
}
"""By whole key. The reader goes by prefix, under which anyone may write anything."""


def annotations(pairs: Mapping[str, str], holder: Any, names: Names) -> dict[str, str]:
    return {key: ANNOTATIONS[key](value, holder, names) for key, value in pairs.items() if key in ANNOTATIONS}
