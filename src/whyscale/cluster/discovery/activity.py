"""What the autoscaler has been doing, and whether there is one at all."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from whyscale.cluster.config import Config
from whyscale.cluster.discovery.config_maps import Report
from whyscale.cluster.discovery.events import Notice, increases
from whyscale.cluster.discovery.program import Installation
from whyscale.cluster.settings import Activity, NodeGroup, Provenance
from whyscale.cluster.testimony import NodeVerdict
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.pods import PodObject

_SCALED_GROUP = re.compile(r"Scale-up: (?:setting )?group (.+?) size ")


def activity_of(
    reports: Sequence[Report], fresh: Sequence[Report], notices: Sequence[Notice], tainted: Sequence[NodeVerdict]
) -> Activity:
    """An Event dates a scale-up exactly. The status only dates its end, so it counts when there is no Event."""
    wholes = [report.status.cluster for report in fresh if report.status.cluster]
    counts = [whole.candidates for whole in wholes if whole.candidates is not None]
    removals = [notice.time for notice in notices if notice.reason in ("ScaleDown", "ScaleDownEmpty")]
    return Activity(
        status_updated=_last(report.status.time for report in reports),
        status_stale=bool(reports) and not fresh,
        healthy=all(whole.healthy for whole in wholes),
        scale_up_in_progress=any(whole.scaling_up for whole in wholes),
        last_scale_up=_last(notice.time for notice in notices if _scaled_up(notice))
        or _last(whole.last_scale_up for whole in wholes),
        last_scale_down=_last(removals + [node.time for node in tainted if node.state == "removing"]),
        # Only a failure to start a deletion begins a cooldown; a drain that fails later does not.
        last_scale_down_failure=_last(notice.time for notice in notices if notice.text.startswith("failed to mark")),
        candidates=sum(counts) if counts else None,
    )


def with_scale_ups(groups: Iterable[NodeGroup], notices: Sequence[Notice]) -> tuple[NodeGroup, ...]:
    """Sorted by name."""
    in_order = sorted(notices, key=lambda notice: notice.time or 0)
    times = {group: notice.time for notice in in_order for group in _scaled_up(notice)}
    dated = (replace(group, last_scale_up=times.get(group.id) or group.last_scale_up) for group in groups)
    return tuple(sorted(dated, key=lambda group: group.name))


def presence_of(
    config: Config,
    inventory: Inventory,
    provider: str,
    installed: Sequence[Installation],
    fresh: Sequence[Report],
    traces: Sequence[str],
) -> tuple[Literal["found", "unknown", "absent"], Provenance]:
    """`traces` are signs that may have outlived the autoscaler: an old status, Events and taints."""
    if config.cluster_autoscaler is not None or config.node_groups is not None:
        return "found", Provenance("config")
    if live := [one.ref for one in installed if one.running] + [report.ref for report in fresh]:
        return "found", Provenance("cluster", str(live[0]))
    if stopped := [one.ref for one in installed if one.ref.kind in ("Deployment", "StatefulSet")]:
        return "absent", Provenance("cluster", f"{stopped[0]} is scaled to 0")
    if traces:
        return "found", Provenance("cluster", traces[0])
    # GKE and AKS run theirs out of sight, EKS never does, and anyone else may.
    knows_status = config.complete_input or inventory.knows("ConfigMap")
    if provider in ("gke", "aks"):
        seen = knows_status and (config.complete_input or inventory.only_namespaces is None)
    else:
        seen = (knows_status or provider == "eks") and (config.complete_input or _shows_every_program(inventory))
    return ("absent", Provenance("cluster")) if seen else ("unknown", Provenance("default"))


def _shows_every_program(inventory: Inventory) -> bool:
    """A file of pods may hold one namespace only. With kube-system and another, it is taken to hold them all."""
    if inventory.only_namespaces is not None or not inventory.knows("Pod"):
        return False
    if inventory.server:
        return True
    namespaces = {pod.metadata.namespace for pod in inventory.of(PodObject)}
    return "kube-system" in namespaces and len(namespaces) > 1


def _scaled_up(notice: Notice) -> list[str]:
    """The ids of the groups that it says have grown."""
    if notice.reason == "TriggeredScaleUp":
        return [increase.group for increase in increases(notice.text)]
    found = _SCALED_GROUP.match(notice.text)
    return [found[1]] if found else []


def _last(times: Iterable[float | None]) -> float | None:
    return max(filter(None, times), default=None)
