"""Well-known labels, annotations and taints."""

HOSTNAME = "kubernetes.io/hostname"
ZONE = "topology.kubernetes.io/zone"
REGION = "topology.kubernetes.io/region"
BETA_ZONE = "failure-domain.beta.kubernetes.io/zone"
BETA_REGION = "failure-domain.beta.kubernetes.io/region"
INSTANCE_TYPE = "node.kubernetes.io/instance-type"
BETA_INSTANCE_TYPE = "beta.kubernetes.io/instance-type"
NAMESPACE_NAME = "kubernetes.io/metadata.name"
POD_TEMPLATE_HASH = "pod-template-hash"
PAPER_HASH = "new"
"""The hash of a revision made on paper. A real one has no vowel."""
KARPENTER_POOL = "karpenter.sh/nodepool"
KARPENTER_PROVISIONER = "karpenter.sh/provisioner-name"
KARPENTER_INITIALIZED = "karpenter.sh/initialized"
KARPENTER_REGISTERED = "karpenter.sh/registered"
CAPACITY_TYPE = "karpenter.sh/capacity-type"
DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt"

MIRROR = "kubernetes.io/config.mirror"
POD_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
BIND_COMPLETED = "pv.kubernetes.io/bind-completed"
SELECTED_NODE = "volume.kubernetes.io/selected-node"
BETA_STORAGE_CLASS = "volume.beta.kubernetes.io/storage-class"
DEFAULT_STORAGE_CLASS = "storageclass.kubernetes.io/is-default-class"

AUTOSCALER = "cluster-autoscaler.kubernetes.io/"
SAFE_TO_EVICT = AUTOSCALER + "safe-to-evict"
SAFE_TO_EVICT_LOCAL_VOLUMES = AUTOSCALER + "safe-to-evict-local-volumes"
DAEMONSET_POD = AUTOSCALER + "daemonset-pod"
SCALE_DOWN_DISABLED = AUTOSCALER + "scale-down-disabled"
POD_SCALE_UP_DELAY = AUTOSCALER + "pod-scale-up-delay"
STATUS_LAST_UPDATED = AUTOSCALER + "last-updated"

IGNORE = "whyscale.io/ignore"

TO_BE_DELETED_TAINT = "ToBeDeletedByClusterAutoscaler"
DELETION_CANDIDATE_TAINT = "DeletionCandidateOfClusterAutoscaler"
DISRUPTED_TAINT = "karpenter.sh/disrupted"
UNSCHEDULABLE_TAINT = "node.kubernetes.io/unschedulable"

ANNOTATIONS_READ = (
    AUTOSCALER,
    MIRROR,
    POD_DELETION_COST,
    BIND_COMPLETED,
    SELECTED_NODE,
    BETA_STORAGE_CLASS,
    DEFAULT_STORAGE_CLASS,
    "argocd.argoproj.io/tracking-id",
    "autoscaling.keda.sh/",
    "cluster.x-k8s.io/owner-",
    "cluster.x-k8s.io/machine",
    DO_NOT_DISRUPT,
    "meta.helm.sh/release-name",
    "whyscale.io/",
)
"""Prefixes. Every other annotation is dropped as it is read."""
