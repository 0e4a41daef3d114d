"""The decision about every field that can hold text. A test fails when a wire type gains one that is not here."""

from whyscale.cluster import config
from whyscale.kube import names as known
from whyscale.kube.objects import (
    autoscaling,
    evidence,
    karpenter,
    meta,
    metrics,
    nodes,
    pods,
    policy,
    scalers,
    scheduling,
    storage,
    workloads,
)
from whyscale.snapshot import rules
from whyscale.snapshot.autoscalers import stated_flags
from whyscale.snapshot.rules import Rule, label_of, label_values, labels, message


def _rules(keep: str = "", rename: str = "", **others: Rule) -> dict[str, Rule]:
    return dict.fromkeys(keep.split(), rules.keep) | dict.fromkeys(rename.split(), rules.rename) | others


_STATED = _rules(keep="profile", version=rules.version, flags=lambda flags, _, names: stated_flags(flags, names))

FIELDS: dict[type, dict[str, Rule]] = {
    meta.Object: _rules(keep="api_version kind"),
    meta.Metadata: _rules(
        keep="resource_version", rename="name generate_name namespace uid", labels=labels, annotations=rules.annotations
    ),
    meta.OwnerReference: _rules(rename="api_version kind name uid"),
    meta.ObjectReference: _rules(rename="api_version kind namespace name uid"),
    meta.Expression: _rules(keep="operator", rename="key", values=label_values),
    meta.LabelSelector: _rules(match_labels=labels),
    meta.Condition: _rules(keep="type status reason"),
    nodes.NodeSpec: _rules(rename="provider_id"),
    nodes.NodeInfo: _rules(kubelet_version=rules.version),
    nodes.Image: _rules(rename="names"),
    nodes.NodeStatus: _rules(rename="capacity allocatable"),
    nodes.NodeCondition: _rules(rename="reason", type=rules.node_condition),
    pods.Requirements: _rules(rename="requests limits"),
    pods.Port: _rules(keep="protocol", rename="host_ip"),
    pods.Container: _rules(keep="restart_policy", rename="name image"),
    pods.EmptyDir: _rules(keep="medium"),
    pods.ClaimSource: _rules(rename="claim_name"),
    pods.Disk: _rules(rename="pd_name volume_id disk_name iqn monitors pool image"),
    pods.Volume: _rules(rename="name"),
    pods.Named: _rules(rename="name"),
    pods.PodSpec: _rules(
        keep="preemption_policy restart_policy",
        rename="overhead node_name priority_class_name runtime_class_name scheduler_name",
        node_selector=labels,
    ),
    pods.ContainerStatus: _rules(rename="name allocated_resources"),
    pods.PodStatus: _rules(keep="phase resize", rename="nominated_node_name"),
    pods.PodObject: _rules(rename="node_name"),
    scheduling.Taint: _rules(keep="effect", rename="key", value=rules.taint_value),
    scheduling.Toleration: _rules(keep="operator effect", rename="key", value=rules.taint_value),
    scheduling.PodAffinityTerm: _rules(rename="topology_key namespaces match_label_keys mismatch_label_keys"),
    scheduling.TopologySpreadConstraint: _rules(
        keep="when_unsatisfiable node_affinity_policy node_taints_policy", rename="topology_key match_label_keys"
    ),
    workloads.WorkloadMetadata: _rules(managed_fields=rules.replica_managers),
    workloads.Strategy: _rules(keep="type"),
    workloads.RollingUpdate: _rules(keep="max_surge max_unavailable"),
    workloads.FailureRule: _rules(keep="action"),
    workloads.ConditionPattern: _rules(rename="type"),
    autoscaling.MetricAmount: _rules(keep="type value average_value"),
    autoscaling.MetricIdentifier: _rules(rename="name"),
    autoscaling.MetricSource: _rules(rename="name container"),
    autoscaling.Metric: _rules(keep="type"),
    autoscaling.ScalingRules: _rules(keep="tolerance"),
    autoscaling.HpaCondition: _rules(message=message),
    metrics.ContainerUsage: _rules(rename="name usage"),
    metrics.PodMetrics: _rules(keep="window"),
    metrics.NodeMetrics: _rules(rename="usage"),
    metrics.MetricValue: _rules(keep="value", rename="metric_name"),
    metrics.ExternalMetricValue: _rules(keep="value", rename="metric_name asked", metric_labels=labels),
    policy.BudgetSpec: _rules(keep="min_available max_unavailable unhealthy_pod_eviction_policy"),
    policy.PriorityClass: _rules(keep="preemption_policy"),
    policy.Limit: _rules(keep="type", rename="default default_request max min"),
    policy.Overhead: _rules(rename="pod_fixed"),
    policy.RuntimeScheduling: _rules(node_selector=labels),
    policy.ServiceSpec: _rules(selector=labels),
    storage.Phase: _rules(keep="phase"),
    storage.ClaimSpec: _rules(keep="access_modes volume_mode", rename="storage_class_name volume_name"),
    storage.CsiSource: _rules(rename="driver volume_handle"),
    storage.VolumeSpec: _rules(keep="access_modes volume_mode", rename="storage_class_name capacity"),
    storage.TopologyRequirement: _rules(rename="key", values=label_values),
    storage.StorageClass: _rules(keep="volume_binding_mode", rename="provisioner"),
    storage.NodeDriver: _rules(rename="name"),
    storage.CsiStorageCapacity: _rules(keep="capacity maximum_volume_size", rename="storage_class_name"),
    storage.AttachmentSource: _rules(rename="persistent_volume_name"),
    storage.AttachmentSpec: _rules(rename="attacher node_name"),
    evidence.EventSource: _rules(rename="component"),
    evidence.Event: _rules(
        keep="reason", rename="reporting_component reporting_controller", message=message, note=message
    ),
    # Written anew once the rest of the object is done, since that takes the whole cluster.
    evidence.ConfigMap: _rules(data=lambda *_: evidence.AutoscalerData()),
    karpenter.PoolRequirement: _rules(keep="operator", rename="key", values=label_values),
    karpenter.NodeClassReference: _rules(rename="group kind name"),
    karpenter.NodeClaimSpec: _rules(keep="expire_after termination_grace_period"),
    karpenter.NodeClaimStatus: _rules(rename="provider_id node_name capacity allocatable"),
    karpenter.NodeBudget: _rules(keep="nodes reasons schedule duration"),
    karpenter.Disruption: _rules(keep="consolidation_policy consolidate_after"),
    karpenter.NodePoolSpec: _rules(rename="limits"),
    scalers.Trigger: _rules(keep="metric_type", rename="type", metadata=rules.trigger_settings),
    scalers.Fallback: _rules(keep="behavior"),
    scalers.HpaConfig: _rules(rename="name"),
    scalers.ScaledObjectStatus: _rules(rename="hpa_name health"),
    scalers.ContainerPolicy: _rules(keep="mode", rename="container_name controlled_resources"),
    scalers.UpdatePolicy: _rules(keep="update_mode"),
    config.Config: _rules(kubernetes_version=rules.version),
    config.ControllerManagerConfig: _STATED,
    config.AutoscalerConfig: _STATED,
    config.KarpenterConfig: _STATED,
    config.NodeGroupConfig: _rules(rename="name", selector=labels),
    config.InstanceType: _rules(rename="capacity allocatable", name=label_of(known.INSTANCE_TYPE), labels=labels),
    config.Offering: _rules(rename="capacity_type", zone=label_of(known.ZONE)),
    config.Ignore: _rules(keep="code", subject=rules.subject),
}
"""A type also has the rules of its bases. A field that holds structs needs none: their own rules apply."""

SHARED: dict[type, tuple[str, ...]] = {
    meta.Metadata: ("labels", "annotations", "owner_references"),
    pods.PodObject: ("spec",),
    pods.PodStatus: ("container_statuses", "init_container_statuses"),
    pods.PodTemplate: ("spec",),
}
"""Fields whose value all replicas share, and which are therefore redacted once."""
