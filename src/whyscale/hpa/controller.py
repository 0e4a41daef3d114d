"""One cluster's HPA controller: its flags, and how its release and feature gates behave."""

from typing import Self

import msgspec

from whyscale.cluster.flags import HpaFlags
from whyscale.cluster.versions import Kubernetes
from whyscale.kube.version import Version


class Controller(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    flags: HpaFlags
    version: Version
    reads_tolerance_field: bool
    tolerance_is_interval: bool
    missing_pods_follow_target: bool
    policies_count_both_directions: bool
    tracks_scaled_to_zero: bool
    scales_to_zero: bool
    counts_sidecars: bool
    counts_pod_level_requests: bool

    @classmethod
    def of(cls, version: Version, flags: HpaFlags) -> Self:
        gate = flags.feature_gates.get
        return cls(
            flags=flags,
            version=version,
            reads_tolerance_field=version in Kubernetes.HPA_TOLERANCE_FIELD
            and gate("HPAConfigurableTolerance", version in Kubernetes.HPA_TOLERANCE_FIELD_BY_DEFAULT),
            tolerance_is_interval=version in Kubernetes.HPA_TOLERANCE_IS_INTERVAL,
            missing_pods_follow_target=version in Kubernetes.HPA_MISSING_PODS_FOLLOW_TARGET,
            policies_count_both_directions=version in Kubernetes.HPA_POLICIES_COUNT_BOTH_DIRECTIONS,
            tracks_scaled_to_zero=version in Kubernetes.HPA_SCALED_TO_ZERO_CONDITION,
            scales_to_zero=gate("HPAScaleToZero", version in Kubernetes.HPA_SCALE_TO_ZERO_BY_DEFAULT),
            counts_sidecars=version in Kubernetes.SIDECARS,
            counts_pod_level_requests=version in Kubernetes.POD_LEVEL_RESOURCES and gate("PodLevelResources", True),
        )

    def trusts_cpu(self, now: float, started: float, not_ready: bool, changed: float, measured_from: float) -> bool:
        """Upstream: groupPods. `changed` is the Ready condition's last transition; `not_ready` means exactly False."""
        if now < started + self.flags.cpu_initialization_period:
            return not not_ready and measured_from >= changed
        return not not_ready or changed >= started + self.flags.initial_readiness_delay
