"""The status ConfigMap, in its text form (up to 1.29) and its YAML form."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from whyscale.cluster.discovery.stamps import find_instant

_TEXT_START = "Cluster-autoscaler status at"
_DESCRIBED = re.compile(r"^status:\n----\n(.*?)(?=^BinaryData$|^Events:|\Z)", re.MULTILINE | re.DOTALL)
_TEXT_LINE = re.compile(r"^[ \t]*(Name|Health|ScaleUp|ScaleDown|LastTransitionTime): +(\S.*)", re.MULTILINE)
_COUNT = re.compile(r"\b(\w+)=([0-9]{1,9})\b")


class GroupStatus(NamedTuple):
    """Of one group, or of the whole cluster."""

    id: str
    registered: int | None = None
    min: int | None = None
    max: int | None = None
    target: int | None = None
    """Less the instances that failed to register in time: the autoscaler expects nothing of them, and deletes them."""
    healthy: bool = True
    scaling_up: bool = False
    backoff: str | None = None
    last_scale_up: float | None = None
    """When the last scale-up began if it is still in progress, and otherwise when it ended."""
    candidates: int | None = None


class Status(NamedTuple):
    time: float | None
    cluster: GroupStatus | None
    """None while the autoscaler is starting."""
    groups: tuple[GroupStatus, ...] = ()


def parse_status(text: str) -> Status | None:
    """Reads the value of the key `status`, bare or as `kubectl describe` prints it. None if the text is neither."""
    text = text.replace("\r\n", "\n")
    if described := _DESCRIBED.search(text):
        text = described[1]
    document = _from_text(text) if _TEXT_START in text else loaded(text)
    if _at(document, "autoscalerStatus") is None:
        return None
    time = find_instant(str(_at(document, "time")))
    if not _at(document, "clusterWide", "health", "status"):
        return Status(time, None)
    listed = _at(document, "nodeGroups")
    groups = [_group(group) for group in listed if _at(group, "name")] if isinstance(listed, list) else []
    return Status(time, _group(_at(document, "clusterWide")), tuple(groups))


def loaded(text: str) -> object:
    """YAML that a cluster holds in a ConfigMap. If it is broken, the report goes on without it."""
    from whyscale.kube.yaml import load_yaml

    with suppress(ValueError):
        return load_yaml(text)
    return None


def _from_text(text: str) -> dict[str, Any]:
    """The YAML form of a status in the text form."""
    section: dict[str, Any] = {}
    condition: dict[str, Any] = {}
    groups: list[dict[str, Any]] = []
    header = text.partition(_TEXT_START)[2].partition("\n")[0]
    document = {"autoscalerStatus": "", "time": header, "clusterWide": section, "nodeGroups": groups}
    for key, value in _TEXT_LINE.findall(text.partition(_TEXT_START)[2]):
        if key == "Name":
            groups.append(section := {"name": value.strip()})
        elif key == "LastTransitionTime":
            condition["lastTransitionTime"] = value
        else:
            counts = {name: int(count) for name, count in _COUNT.findall(value)}
            nodes = {
                "registered": {"total": counts.get("registered")},
                "longUnregistered": counts.get("longUnregistered"),
            }
            condition = {**counts, "status": value.split()[0], "nodeCounts": nodes}
            section[key[0].lower() + key[1:]] = condition
    return document


def _group(section: object) -> GroupStatus:
    health, scale_up = _at(section, "health"), _at(section, "scaleUp")
    activity = _at(scale_up, "status")
    error = ": ".join(str(part) for key in ("errorCode", "errorMessage") if (part := _at(scale_up, "backoffInfo", key)))
    # Zeros are left out of the YAML form, but a group whose health is missing altogether has no known size.
    zero = 0 if _count(_at(health, "maxSize")) is not None else None
    changed, started = (find_instant(str(_at(part, "lastTransitionTime"))) for part in (scale_up, health))
    # Every condition also "changes" when the autoscaler starts, which is no scale-up.
    scaled = activity == "InProgress" or (activity == "NoActivity" and changed and started and changed > started + 1)
    target = _count(_at(health, "cloudProviderTarget"), zero)
    never_joined = _count(_at(health, "nodeCounts", "longUnregistered")) or 0
    return GroupStatus(
        id=str(_at(section, "name") or ""),
        registered=_count(_at(health, "nodeCounts", "registered", "total"), zero),
        min=_count(_at(health, "minSize"), zero),
        max=_count(_at(health, "maxSize")),
        target=target and max(target - never_joined, 0),
        healthy=_at(health, "status") != "Unhealthy",
        scaling_up=activity == "InProgress",
        backoff=error if activity == "Backoff" else None,
        last_scale_up=changed if scaled else None,
        candidates=_count(_at(section, "scaleDown", "candidates"), 0 if _at(section, "scaleDown", "status") else None),
    )


def _at(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _count(value: object, default: int | None = None) -> int | None:
    return value if type(value) is int and 0 <= value < 2**31 else default
