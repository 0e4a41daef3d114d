"""What KEDA's next poll does to each ScaledObject. Only KEDA can ask the triggers, so their state is its status."""

import msgspec

from whyscale.cluster.cluster import Cluster
from whyscale.keda.decision import Step, falls_back, is_always_active, is_paused, poll
from whyscale.keda.hpas import hpa_ref, target_ref
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import ScaledObject
from whyscale.kube.times import unix

_TRIGGER_ERRORS = ("TriggerError", "PartialTriggerError")


class KedaVerdict(msgspec.Struct, frozen=True, kw_only=True):
    scaled: ScaledObject
    target: Ref
    hpa: Ref
    """It does not exist while the object is paused."""
    current: int | None
    active: bool | None
    failing: bool
    falling_back: bool
    not_ready: str | None
    """KEDA's message, when it cannot use the object at all."""
    step: Step | None
    """None if it is not ready, or the input shows too little."""

    @property
    def ref(self) -> Ref:
        return self.scaled.ref


def judge_scaled_objects(cluster: Cluster) -> list[KedaVerdict]:
    return [_judge(cluster, scaled) for scaled in cluster.inventory.of(ScaledObject)]


def _judge(cluster: Cluster, scaled: ScaledObject) -> KedaVerdict:
    status, target = scaled.status, target_ref(scaled)
    holds = {found.type: {"True": True, "False": False}.get(found.status) for found in status.conditions}
    ready = next((found for found in status.conditions if found.type == "Ready"), None)
    failures = max((health.number_of_failures for health in status.health.values()), default=0)
    trigger_error = ready is not None and ready.reason in _TRIGGER_ERRORS
    falling_back = bool(holds.get("Fallback")) or falls_back(scaled.spec.fallback, failures)
    failing = trigger_error or falling_back or failures > 0
    not_ready = ready.message or ready.reason if ready and ready.status == "False" and not trigger_error else None

    current = _replicas(cluster, scaled, target)
    # A trigger that is in fallback counts as active. Upstream: getScalerState.
    active = is_always_active(scaled) or falling_back or holds.get("Active")
    step = None
    if current is not None and (is_paused(scaled) or (active is not None and not_ready is None)):
        last_active = unix(status.last_active_time)
        step = poll(
            scaled, current, cluster.settings.now, active=bool(active), last_active=last_active, failing=failing
        )
    return KedaVerdict(
        scaled=scaled,
        target=target,
        hpa=hpa_ref(scaled),
        current=current,
        active=active,
        failing=failing,
        falling_back=falling_back,
        not_ready=not_ready,
        step=step,
    )


def _replicas(cluster: Cluster, scaled: ScaledObject, target: Ref) -> int | None:
    if workload := cluster.workloads.get(target):
        return workload.replicas
    hpa = cluster.inventory.get(hpa_ref(scaled))
    return hpa.status.current_replicas or 0 if isinstance(hpa, Hpa) and hpa.status.conditions else None
