"""The words that anonymizing leaves alone: Kubernetes or a provider defines them, and verdicts turn on them."""

import re

from whyscale.kube.kinds import KINDS

_NAMES = """
    kube-system default cluster-autoscaler-status priority-expander karpenter-provider descheduler keda-hpa
    default-scheduler gke.io/optimize-utilization-scheduler system-cluster-critical system-node-critical nodes
    gk3 gke aks eks eksctl nodegroup grp vmss https zones instanceGroups virtualMachineScaleSets internal
    gce aws azure hcloud hetzner kwok latest sha256 amd64 arm64 s390x fips linux windows
    true false on-completion on-demand spot reserved fargate auto hybrid virtual-kubelet in notin DisruptionTarget
    Rollout argoproj.io ScaledObject ScaledJob keda.sh EC2NodeClass AKSNodeClass MachineSet MachineDeployment
    kubectl-client-side-apply kube-controller-manager argocd helm kustomize flux
    cron apache-kafka prometheus resource custom external object horizontal sigs gke-managed gmp
"""
_KEYS = """
    kubernetes.io/hostname os arch metadata.name topology zone region failure-domain beta alpha instance-type
    windows-build node-role control-plane master pod-template-hash controller-revision-hash fluentd-ds-ready
    app k8s-app component part-of managed-by version chart release toolkit.fluxcd.io addonmanager mode managedby
    not-ready unreachable unschedulable memory-pressure disk-pressure pid-pressure network-unavailable out-of-service
    cloudprovider uninitialized shutdown ignore-taint startup-taint status-taint readiness.k8s.io CriticalAddonsOnly
    ToBeDeletedByClusterAutoscaler DeletionCandidateOfClusterAutoscaler exclude-from-external-load-balancers
    cloud.google.com/gke-nodepool accelerator preemptible compute-class impending-node-termination
    eks.amazonaws.com/capacityType compute-type instance-id eniConfig lifecycle zone-id
    agentpool scalesetpriority aksEngineVersion creationSource poolName resourceNameSuffix node-image-version
    consolidated-additional-properties sku kops instancegroup node-group gpu-node doks.digitalocean.com/node-pool-id
    karpenter.sh/nodepool provisioner-name capacity-type initialized registered unregistered disrupted disruption
    disrupting do-not-disrupt reservation family category generation size
    cpu memory pods ephemeral-storage hugepages-2Mi 1Gi attachable-volumes
    nvidia.com/gpu amd gpu.intel.com/xe habana.ai/gaudi microsoft.com/directx
    no-provisioner gce-pd aws-ebs azure-disk csi
"""
WORD = re.compile(r"[^\W_]+")
_API_WORDS = " ".join(f"{kind.name} {' '.join(kind.api_versions)}" for kind in KINDS.values())
VOCABULARY = frozenset(WORD.findall(f"{_NAMES} {_KEYS} {_API_WORDS}".lower()))

_SERIAL = re.compile(r"v\d(?:(?:alpha|beta)\d)?|s\d\d?|vmss[0-9a-z]{6}")
"""An API version, the start of a KEDA metric's name, or the end of an Azure node's name."""

_DIRECTION = "(?:north|south|east|west|central)"
_PLACE = re.compile(
    rf"(?:[a-z]{{2}}(?:-gov)?|europe|asia|australia|africa|(?:north|south)america)-{_DIRECTION}+-?\d{{1,2}}(?:-?[a-z])?"
    rf"|{_DIRECTION}+(?:us|europe|asia|india)\d?(?:-\d)?"
)
_MACHINE = re.compile(
    r"[a-z]{1,3}\d[a-z\d-]{0,8}\.(?:nano|micro|small|medium|\d{0,3}x?large|metal(?:-\d+xl)?)"
    r"|[a-z]\d[a-z]?-(?:standard|high(?:mem|cpu|gpu)|micro|small|medium|custom)(?:-\d{1,6}g?){0,2}"
    r"|Standard_[A-Z]{1,3}\d{1,3}[a-z]{0,5}(?:_v\d)?"
)
_OF_MACHINES = ("karpenter.k8s.aws/instance-", "eks.amazonaws.com/instance-", "karpenter.azure.com/sku-")


def is_common(word: str) -> bool:
    """`word` is in lower case."""
    return word in VOCABULARY or bool(_SERIAL.fullmatch(word))


def is_public(key: str, value: str) -> bool:
    """Whether a label names a public cloud's zone or machine. A data centre's own are renamed."""
    if key.endswith(("/zone", "/region")):
        return bool(_PLACE.fullmatch(value))
    return bool(_MACHINE.fullmatch(value)) if key.endswith("/instance-type") else key.startswith(_OF_MACHINES)
