"""The kinds that whyscale reads: one table for decoding, listing, permissions and capture commands."""

from collections.abc import Callable
from typing import Any, NamedTuple

from whyscale.kube.objects import evidence, metrics, policy, scalers, storage
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.hpa_versions import upgrade_hpa
from whyscale.kube.objects.karpenter import NodeClaim, NodePool
from whyscale.kube.objects.meta import Object, api_group
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.workloads import Workload, upgrade_replication_controller


class Kind(NamedTuple):
    name: str
    api_versions: tuple[str, ...]
    """Newest first."""
    plural: str
    type: type[Object]
    namespaced: bool = True
    upgrade: Callable[[dict[str, Any]], dict[str, Any]] | None = None
    """Rewrites a form that `type` cannot decode."""

    @property
    def group(self) -> str:
        return api_group(self.api_versions[0])

    def serves(self, api_version: str) -> bool:
        """False for another project's kind of the same name, such as Knative's Service."""
        return not api_version or api_group(api_version) in map(api_group, self.api_versions)


_APPS = ("apps/v1", "extensions/v1beta1")
_STORAGE = ("storage.k8s.io/v1",)
_METRICS = ("metrics.k8s.io/v1beta1",)
_KARPENTER = ("karpenter.sh/v1", "karpenter.sh/v1beta1")
_AUTOSCALING = ("autoscaling/v2", "autoscaling/v2beta2", "autoscaling/v1")

KINDS = {
    kind.name: kind
    for kind in (
        Kind("Node", ("v1",), "nodes", NodeObject, namespaced=False),
        Kind("Pod", ("v1",), "pods", PodObject),
        Kind("Namespace", ("v1",), "namespaces", policy.Namespace, namespaced=False),
        Kind("Deployment", _APPS, "deployments", Workload),
        Kind("ReplicaSet", _APPS, "replicasets", Workload),
        Kind("DaemonSet", _APPS, "daemonsets", Workload),
        Kind("StatefulSet", ("apps/v1",), "statefulsets", Workload),
        Kind("Job", ("batch/v1",), "jobs", Workload),
        Kind("CronJob", ("batch/v1", "batch/v1beta1"), "cronjobs", Workload),
        Kind(
            "ReplicationController", ("v1",), "replicationcontrollers", Workload, upgrade=upgrade_replication_controller
        ),
        Kind("HorizontalPodAutoscaler", _AUTOSCALING, "horizontalpodautoscalers", Hpa, upgrade=upgrade_hpa),
        Kind(
            "PodDisruptionBudget", ("policy/v1", "policy/v1beta1"), "poddisruptionbudgets", policy.PodDisruptionBudget
        ),
        Kind("PersistentVolumeClaim", ("v1",), "persistentvolumeclaims", storage.PersistentVolumeClaim),
        Kind("PersistentVolume", ("v1",), "persistentvolumes", storage.PersistentVolume, namespaced=False),
        Kind("StorageClass", _STORAGE, "storageclasses", storage.StorageClass, namespaced=False),
        Kind("CSINode", _STORAGE, "csinodes", storage.CsiNode, namespaced=False),
        Kind("CSIDriver", _STORAGE, "csidrivers", storage.CsiDriver, namespaced=False),
        Kind("CSIStorageCapacity", _STORAGE, "csistoragecapacities", storage.CsiStorageCapacity),
        Kind("VolumeAttachment", _STORAGE, "volumeattachments", storage.VolumeAttachment, namespaced=False),
        Kind("PriorityClass", ("scheduling.k8s.io/v1",), "priorityclasses", policy.PriorityClass, namespaced=False),
        Kind("RuntimeClass", ("node.k8s.io/v1",), "runtimeclasses", policy.RuntimeClass, namespaced=False),
        Kind("LimitRange", ("v1",), "limitranges", policy.LimitRange),
        Kind("Service", ("v1",), "services", policy.Service),
        Kind("ConfigMap", ("v1",), "configmaps", evidence.ConfigMap),
        Kind("Event", ("v1", "events.k8s.io/v1"), "events", evidence.Event),
        Kind("APIService", ("apiregistration.k8s.io/v1",), "apiservices", evidence.ApiService, namespaced=False),
        Kind("NodePool", _KARPENTER, "nodepools", NodePool, namespaced=False),
        Kind("NodeClaim", _KARPENTER, "nodeclaims", NodeClaim, namespaced=False),
        Kind("ScaledObject", ("keda.sh/v1alpha1",), "scaledobjects", scalers.ScaledObject),
        Kind("VerticalPodAutoscaler", ("autoscaling.k8s.io/v1",), "verticalpodautoscalers", scalers.Vpa),
        Kind("PodMetrics", _METRICS, "pods", metrics.PodMetrics),
        Kind("NodeMetrics", _METRICS, "nodes", metrics.NodeMetrics, namespaced=False),
        Kind(
            "MetricValue", ("custom.metrics.k8s.io/v1beta2", "custom.metrics.k8s.io/v1beta1"), "*", metrics.MetricValue
        ),
        Kind("ExternalMetricValue", ("external.metrics.k8s.io/v1beta1",), "*", metrics.ExternalMetricValue),
    )
}
