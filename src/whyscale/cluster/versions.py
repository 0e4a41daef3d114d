"""The one table of what differs between releases and providers.

Ask `version in CHANGE`. A release newer than the table has every change in it.
"""

import math
from typing import Literal, NamedTuple, TypeAlias

from whyscale.kube.version import Version


class Since:
    """The first release with a change, then the first patch of each older line that it was backported to."""

    def __init__(self, first: str, *backports: str) -> None:
        self.first = Version.parse(first if first.count(".") == 2 else f"{first}.0")
        self._backports = {version.line: version for version in map(Version.parse, backports)}

    def __contains__(self, version: Version) -> bool:
        return version >= self._backports.get(version.line, self.first)


class Kubernetes:
    OLDEST, NEWEST = Version(1, 23), Version(1, 37)

    # What the API server serves.
    BUDGET_V1 = Since("1.21")
    HPA_V2 = Since("1.23")

    # The scheduler.
    TAINT_MESSAGE_SAYS_UNTOLERATED = Since("1.24")
    TAINT_MESSAGE_HIDES_TAINT = Since("1.35", "1.34.2")
    VOLUME_MESSAGE_NAMES_PERSISTENT_VOLUME = Since("1.33")
    READ_WRITE_ONCE_POD_MESSAGE_SAYS_UNAVAILABLE = Since("1.33")
    SIDECARS = Since("1.29")
    SIDECAR_HOST_PORTS = Since("1.34")
    IN_PLACE_RESIZE = Since("1.33")
    POD_LEVEL_RESOURCES = Since("1.34")
    AFFINITY_LABEL_KEYS = Since("1.31")
    # A regression, kubernetes/kubernetes#141526. No release is known to have the fix.
    NEGATIVE_NAMESPACE_SELECTOR_MATCHES_ALL = Since("1.34")
    BALANCE_SKIPS_BEST_EFFORT = Since("1.33")
    BALANCE_SCORES_THE_CHANGE = Since("1.36")

    # The HPA.
    HPA_TARGET_NEEDS_APPS_GROUP = Since("1.16")
    HPA_POLICIES_COUNT_BOTH_DIRECTIONS = Since("1.26")
    HPA_MISSING_PODS_FOLLOW_TARGET = Since("1.26")
    HPA_AMBIGUOUS_SELECTOR = Since("1.26")
    HPA_TOLERANCE_IS_INTERVAL = Since("1.33")
    HPA_TOLERANCE_FIELD = Since("1.33")
    HPA_TOLERANCE_FIELD_BY_DEFAULT = Since("1.35")
    HPA_ABSENT_CONTAINER_SAMPLE_IS_MISSING = Since("1.33")
    HPA_ABSENT_CONTAINER_HAS_NO_REQUEST = Since("1.35")
    HPA_SCALED_TO_ZERO_CONDITION = Since("1.36")
    HPA_SCALE_TO_ZERO_BY_DEFAULT = Since("1.37")


class ClusterAutoscaler:
    OLDEST, NEWEST = Version(1, 18), Version(1, 36)

    # Utilization and eligibility.
    IGNORED_PODS_LEAVE_DENOMINATOR = Since("1.21")
    UTILIZATION_COUNTS_EFFECTIVE_REQUESTS = Since("1.29")
    UTILIZATION_COUNTS_RESIZES = Since("1.33")
    THRESHOLD_IS_ELIGIBLE = Since("1.35", "1.34.3", "1.33.4", "1.32.6")
    AMD_AND_GAUDI_GPUS = Since("1.35", "1.34.3")
    INTEL_GPUS = Since("1.35")

    # Drain rules.
    SKIPS_LONG_TERMINATING = Since("1.21")
    MEMORY_EMPTY_DIR_IS_NOT_LOCAL = Since("1.27")
    SAFE_TO_EVICT_LOCAL_VOLUMES = Since("1.27", "1.26.3", "1.25.2", "1.24.2")
    RULE_LIST = Since("1.29")
    IGNORES_FOREIGN_DAEMON_SETS = Since("1.30")
    IGNORES_FOREIGN_STATEFUL_SETS = Since("1.33", "1.32.2", "1.31.3", "1.30.5")
    SYSTEM_POD_TIMEOUT = Since("1.33")
    ON_COMPLETION = Since("1.36")

    # The removal simulation.
    CANDIDATE_LEAVES_SNAPSHOT = Since("1.33", "1.32.3")
    CANDIDATE_STAYS_AS_GHOST = Since("1.36", "1.35.1", "1.34.4", "1.33.5")
    SOFT_TAINTS_DURING_COOLDOWN = Since("1.33", "1.32.2", "1.31.3", "1.30.5")

    # Scale-up.
    POD_SCALE_UP_DELAY = Since("1.26")
    IGNORES_PENDING_DAEMON_SET_PODS = Since("1.27")
    STARTUP_AND_STATUS_TAINTS = Since("1.29")
    LEAST_WASTE_BY_DEFAULT = Since("1.33")
    ESTIMATES_WITH_EFFECTIVE_REQUESTS = Since("1.33")
    CRITICAL_DAEMON_SETS_IN_TEMPLATES = Since("1.33")
    ESTIMATOR_RETRIES_HOSTNAME_SPREAD = Since("1.34", "1.33.1")
    QUOTA_WORDING = Since("1.35")
    BALANCING_IGNORES_AWS_ZONE_ID = Since("1.35", "1.34.3", "1.33.4", "1.32.6")
    BACKOFF_HAS_NO_UPCOMING_NODES = Since("1.36")


class Karpenter:
    OLDEST, NEWEST = Version(1, 0), Version(1, 14)

    # Candidates and commands.
    UNKNOWN_TYPE_MAY_BE_EMPTY = Since("1.1")
    SKIPS_UNEVICTABLE_PODS = Since("1.4")
    EMPTINESS_BEFORE_DRIFT = Since("1.5")
    SEVERAL_BUDGETS_BLOCK = Since("1.7")
    STATIC_POOLS = Since("1.8")
    DO_NOT_DISRUPT_DURATION = Since("1.12")
    WEIGHS_SAVINGS = Since("1.14")

    # The simulation.
    SPREAD_POLICIES = Since("1.3")
    PREFERENCE_POLICY = Since("1.4")
    DAEMON_HOST_PORTS = Since("1.4")
    MIN_VALUES_POLICY = Since("1.6")
    REFUSES_DEVICE_CLAIMS = Since("1.7")
    LISTS_600_TYPES = Since("1.7")
    VOLUMES_LEAVE_SPREAD_ALONE = Since("1.9")
    NODE_LIMITS = Since("1.11")
    EVERY_VOLUME_TERM = Since("1.13")
    READINESS_TAINTS_PASS = Since("1.13")
    UNSETTLED_NODES_TAKE_NO_PODS = Since("1.14")
    DAEMON_OVERHEAD_BY_TYPE = Since("1.14")


Profile: TypeAlias = Literal["upstream", "gke", "gke-optimize-utilization", "gke-autopilot", "aks"]
"""Whose autoscaler it is. EKS has none of its own: users install upstream's."""

PACKING_PROFILES: tuple[Profile, ...] = ("gke-optimize-utilization", "gke-autopilot")
PACKING_SCHEDULER = "gke.io/optimize-utilization-scheduler"
"""It prefers the fullest node, and schedules the pods of those profiles."""
MODELLED_SCHEDULERS = ("", "default-scheduler", "gke.io/default-scheduler", PACKING_SCHEDULER)

GPU_LABELS = {
    "gce": "cloud.google.com/gke-accelerator",
    "aws": "k8s.amazonaws.com/accelerator",
    "azure": "kubernetes.azure.com/accelerator",
    "hetzner": "hcloud/gpu-node",
}
"""By `cloud-provider`."""

_GKE_DRAINS_LOCAL_STORAGE = Since("1.22")
_GKE_SYSTEM_POD_TIMEOUT = Since("1.32.4")


class FlagDefaults(NamedTuple):
    """Keyed by the fields of `AutoscalerFlags`."""

    of_version: dict[str, object]
    of_provider: dict[str, object]


def flag_defaults(profile: Profile, version: Version) -> FlagDefaults:
    """Where this autoscaler departs from the newest upstream defaults."""
    of_version: dict[str, object] = {}
    if version not in ClusterAutoscaler.SYSTEM_POD_TIMEOUT:
        of_version["blocking_system_pod_distruption_timeout"] = math.inf
    if version not in ClusterAutoscaler.LEAST_WASTE_BY_DEFAULT:
        of_version["expander"] = ("random",)

    of_provider: dict[str, object] = {}
    if profile == "aks":
        of_provider = {
            "cloud_provider": "azure",
            "skip_nodes_with_local_storage": False,
            "expander": ("random",),
            "scale_down_delay_after_delete": 10.0,
            "enforce_node_group_min_size": True,
        }
    elif profile != "upstream":
        of_provider = {"cloud_provider": "gce", "expander": ("price",), "balance_similar_node_groups": True}
        if version in _GKE_DRAINS_LOCAL_STORAGE:
            of_provider["skip_nodes_with_local_storage"] = False
        if version in _GKE_SYSTEM_POD_TIMEOUT:
            of_provider["blocking_system_pod_distruption_timeout"] = 3600.0
    return FlagDefaults(of_version, of_provider)


_COMMONLY_CHANGED: dict[str, tuple[object, ...]] = {
    "scale_down_utilization_threshold": (0.7,),
    "skip_nodes_with_local_storage": (True, False),
    "skip_nodes_with_system_pods": (True, False),
    "ignore_daemonsets_utilization": (True, False),
}
_GKE_OPTIMIZING: dict[str, tuple[object, ...]] = {
    "scale_down_utilization_threshold": (0.85,),
    "ignore_daemonsets_utilization": (True, False),
}

PLAUSIBLE_FLAGS: dict[Profile, dict[str, tuple[object, ...]]] = {
    "upstream": _COMMONLY_CHANGED,
    "aks": _COMMONLY_CHANGED,
    "gke": {"ignore_daemonsets_utilization": (True, False)},
    "gke-optimize-utilization": _GKE_OPTIMIZING,
    "gke-autopilot": _GKE_OPTIMIZING,
}
"""Values that a flag may well have when the cluster does not reveal it."""
