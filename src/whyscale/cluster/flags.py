"""The controllers' flags that whyscale models, under upstream's names and with its newest defaults."""

from typing import NamedTuple, NewType

import msgspec

Seconds = NewType("Seconds", float)
"""Written as a Go duration."""


class Range(NamedTuple):
    """Written MIN:MAX."""

    min: int
    max: int


class AutoscalerFlags(msgspec.Struct, frozen=True, rename="kebab"):
    cloud_provider: str = "gce"
    scan_interval: Seconds = Seconds(10)
    expendable_pods_priority_cutoff: int = -10
    ok_total_unready_count: int = 3
    max_total_unready_percentage: float = 45
    max_node_provision_time: Seconds = Seconds(900)
    max_node_startup_time: Seconds = Seconds(900)
    max_nodes_total: int = 0
    cores_total: Range = Range(0, 320_000)
    memory_total: Range = Range(0, 6_400_000)
    """GiB."""
    enforce_node_group_min_size: bool = False

    scale_down_enabled: bool = True
    scale_down_unready_enabled: bool = True
    scale_down_utilization_threshold: float = 0.5
    scale_down_gpu_utilization_threshold: float = 0.5
    ignore_daemonsets_utilization: bool = False
    ignore_mirror_pods_utilization: bool = False
    skip_nodes_with_system_pods: bool = True
    blocking_system_pod_distruption_timeout: Seconds = Seconds(3600)
    """Upstream's spelling."""
    skip_nodes_with_local_storage: bool = True
    skip_nodes_with_custom_controller_pods: bool = True
    min_replica_count: int = 0

    scale_down_unneeded_time: Seconds = Seconds(600)
    scale_down_unready_time: Seconds = Seconds(1200)
    scale_down_delay_after_add: Seconds = Seconds(600)
    scale_down_delay_after_delete: Seconds = Seconds(0)
    scale_down_delay_after_failure: Seconds = Seconds(180)
    scale_down_delay_type_local: bool = False
    unremovable_node_recheck_timeout: Seconds = Seconds(300)
    max_scale_down_parallelism: int = 10
    max_drain_parallelism: int = 1
    max_pod_eviction_time: Seconds = Seconds(120)

    expander: tuple[str, ...] = ("least-waste",)
    balance_similar_node_groups: bool = False
    balancing_ignore_label: tuple[str, ...] = ()
    balancing_label: tuple[str, ...] = ()
    new_pod_scale_up_delay: Seconds = Seconds(0)
    max_nodes_per_scaleup: int = 1000
    force_ds: bool = False
    ignore_taint: tuple[str, ...] = ()
    startup_taint: tuple[str, ...] = ()
    status_taint: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()
    """MIN:MAX:GROUP for each group."""


class HpaFlags(msgspec.Struct, frozen=True, rename="kebab"):
    """kube-controller-manager's, less the prefix `horizontal-pod-autoscaler-` that all but the gates have."""

    sync_period: Seconds = Seconds(15)
    tolerance: float = 0.1
    downscale_stabilization: Seconds = Seconds(300)
    cpu_initialization_period: Seconds = Seconds(300)
    initial_readiness_delay: Seconds = Seconds(30)
    feature_gates: dict[str, bool] = {}
