"""Command lines and ConfigMaps. None is copied: each is written anew from what discovery understands of it."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import Config, Flags, KarpenterConfig
from whyscale.cluster.discovery import command_line_flags, config_maps, is_cluster_autoscaler, parse_status
from whyscale.cluster.discovery.flag_values import autoscaler_flags, hpa_flags
from whyscale.cluster.discovery.karpenter import discover_karpenter
from whyscale.cluster.discovery.status import GroupStatus
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.evidence import AutoscalerData, ConfigMap, Program
from whyscale.snapshot.messages import removed
from whyscale.snapshot.names import Names

_UNREADABLE = "$(UNREADABLE)"
_VERSION_TAG = re.compile(r":(v?\d+\.\d+(?:\.\d+)?)[^/]*$")
_ERROR_CODE = re.compile(r"[A-Za-z][A-Za-z_.]{0,60}")
_LONG_AGO = "1971-01-01T00:00:00Z"


def karpenter_flags(inventory: Inventory) -> dict[str, str]:
    """The modelled flags, as the controller's command line and environment set them."""
    found, provenance = discover_karpenter(inventory, Config(karpenter=KarpenterConfig()), ())
    assert found is not None
    flags = {
        "feature-gates": f"SpotToSpotConsolidation={str(found.spot_to_spot).lower()}",
        "preference-policy": "Ignore" if found.ignores_preferences else "Respect",
        "min-values-policy": "BestEffort" if found.relaxes_min_values else "Strict",
        "ignore-dra-requests": str(found.refuses_device_claims).lower(),
    }
    return {name: _UNREADABLE if provenance[f"karpenter.{name}"].assumed else text for name, text in flags.items()}


def command_line(program: Program, of_karpenter: dict[str, str], names: Names) -> dict[str, Any]:
    """The `command` and `args` that a container keeps. Its environment is already resolved into them."""
    if is_cluster_autoscaler(program):
        args = [
            f"--{name}={text}"
            for name, texts in command_line_flags(program).items()
            for text in _flag_texts(name, texts, names)
        ]
        kept: dict[str, Any] = {"command": ["cluster-autoscaler"], "args": args}
        # The reader looks at no command line without this word, which may have been part of a longer one.
        if "autoscaler" not in names.name(f"{program.name} {program.image}"):
            kept["name"] = f"{names.name(program.name)}-autoscaler"
    elif "karpenter" in program.image:
        kept = {"args": [f"--{name}={text}" for name, text in of_karpenter.items()]}
    else:
        return {}
    if version := _VERSION_TAG.search(program.image):
        names.keep(version[1])
    return kept


def stated_flags(flags: Flags, names: Names) -> Flags:
    """Of one controller in the settings file: those that are modelled."""
    kept: Flags = {}
    for written, value in flags.items():
        name = written.lstrip("-").replace("_", "-").lower()
        if name in autoscaler_flags():
            texts = value if isinstance(value, list) else [value]
            kept[name] = [_renamed(name, str(text), names) for text in texts]
        elif name in hpa_flags() or name in karpenter_flags(Inventory()):
            kept[name] = value
    return kept


def _flag_texts(name: str, texts: Sequence[str], names: Names) -> list[str]:
    with suppress(ValueError):
        if not any("$" in text for text in texts):
            flag = autoscaler_flags()[name]
            whole = flag.parse(texts)
            # An occurrence that a later one overrides has not been checked.
            return [_renamed(name, text, names) for text in (texts[-1:] if flag.parse(texts[-1:]) == whole else texts)]
    return [_UNREADABLE]


def _renamed(flag: str, text: str, names: Names) -> str:
    if flag == "nodes":
        low, high, group = text.split(":", 2)
        return f"{low}:{high}:{names.name(group)}"
    return names.name(text) if flag.endswith(("-label", "-taint", "-provider")) else text


def config_map_data(config_map: ConfigMap, cluster: Cluster, names: Names) -> AutoscalerData:
    data = config_map.data
    return AutoscalerData(
        status=data.status and _status(data.status, names),
        priorities=data.priorities and json.dumps(dict(_priorities(config_map, cluster, names))),
    )


def _priorities(config_map: ConfigMap, cluster: Cluster, names: Names) -> Iterator[tuple[int, Sequence[str]]]:
    """A pattern cannot be renamed, so it gives way to the new ids of the groups that it matched."""
    ids = [group.id for group in cluster.settings.autoscaler.groups]
    for level, patterns in config_maps.priorities(cluster.inventory, config_map.metadata.namespace).items():
        if not names.renames:
            yield level, patterns
            continue
        matched: set[str] = set()
        for pattern in patterns:
            with suppress(re.error):
                matched.update(filter(re.compile(pattern).search, ids))
        yield level, [f"^{re.escape(names.name(group))}$" for group in sorted(matched)]


def _status(text: str, names: Names) -> str:
    """In the YAML form's JSON subset, whichever form it had."""
    status = parse_status(text)
    if status is None:
        return removed("")
    document: dict[str, Any] = {"time": _time(status.time), "autoscalerStatus": "Initializing"}
    if status.cluster:
        groups = [_group(group, names) for group in status.groups]
        document |= {"autoscalerStatus": "Running", "clusterWide": _group(status.cluster, names), "nodeGroups": groups}
    return json.dumps(document)


def _group(group: GroupStatus, names: Names) -> dict[str, Any]:
    activity = "InProgress" if group.scaling_up else "NoActivity"
    scale_up: dict[str, Any] = {"status": activity, "lastTransitionTime": _time(group.last_scale_up)}
    if group.backoff is not None:
        code, _, said = group.backoff.partition(": ")
        if not _ERROR_CODE.fullmatch(code):
            code, said = "", group.backoff
        scale_up |= {"status": "Backoff", "backoffInfo": {"errorCode": code, "errorMessage": said and removed(said)}}
    health = {
        "status": "Healthy" if group.healthy else "Unhealthy",
        "nodeCounts": {"registered": {"total": group.registered}},
        "cloudProviderTarget": group.target,
        "minSize": group.min,
        "maxSize": group.max,
        # Read only to tell a scale-up from the autoscaler's start, which `last_scale_up` has settled.
        "lastTransitionTime": _LONG_AGO,
    }
    scale_down = {"candidates": group.candidates}
    return {"name": names.name(group.id), "health": health, "scaleUp": scale_up, "scaleDown": scale_down}


def _time(instant: float | None) -> str | None:
    return None if instant is None else datetime.fromtimestamp(instant, UTC).isoformat()
