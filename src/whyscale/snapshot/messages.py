"""Free text. Controllers append whatever a cloud, a webhook or a metrics adapter told them, credentials included.

So a message is kept only as far as it consists of phrases known to be the controller's own.
"""

import re
from functools import cache

from whyscale.kube.kinds import KINDS
from whyscale.snapshot.names import Names

# NAME is a name, RESOURCE an API resource and # a number. Where one phrase begins another, the longer is tried first.
_CLUSTER_AUTOSCALER = """
    pod triggered scale-up | {NAME #-># (max: #)} | pod didn't trigger scale-up
    (it wouldn't fit if a new node is added) | max node group size reached | in backoff after failed scale-up
    not ready for scale-up | max cluster NAME limit reached | max total nodes in cluster reached
    Max total nodes in cluster reached | Cluster is unhealthy | Cluster has no ready nodes
    Scale-up: setting group NAME size to # | Scale-up: group NAME size set to # | instead of # (max: #)
    Scale-up failed for group NAME | Scale-up timed out for group NAME | Failed adding # nodes to group NAME
    Nodes added to group NAME failed to register | Failed to decrease NAME size | Failed to revert scale-up
    Scale-down: removing empty node NAME | Scale-down: removing node NAME | Scale-down: empty node NAME removed
    Scale-down: node NAME removed | with drain | node removed by cluster autoscaler
    marked the node as toBeDeleted/unschedulable | deleting pod for node scale down
    failed to mark the node as toBeDeleted/unschedulable | failed to mark | failed to drain the node
    aborting ScaleDown | failed to delete empty node | failed to delete node | failed to delete pod for ScaleDown
"""
_SCHEDULER = """
    Insufficient NAME | Too many pods | node(s) had untolerated taint(s) | node(s) had untolerated taint {NAME: NAME}
    node(s) had untolerated taint {NAME: } | node(s) didn't match Pod's node affinity/selector
    node(s) didn't have free ports for the requested pod ports | node(s) didn't match pod affinity rules
    node(s) didn't match pod anti-affinity rules | node(s) didn't satisfy existing pods anti-affinity rules
    node(s) didn't match pod topology spread constraints | (missing required label) | node(s) were unschedulable
    node(s) had volume node affinity conflict | node(s) didn't match PersistentVolume's node affinity
    node(s) had no available volume zone | node(s) exceed max volume count
    node(s) didn't find available persistent volumes to bind | pod has unbound immediate PersistentVolumeClaims
"""
_HPA = """
    the HPA was unable to compute the replica count | the HPA controller was unable to get the target's current scale
    the HPA controller was unable to update the target scale | the HPA target's scale is missing a selector
    scaling is disabled since the replica count of the target is zero | failed to get NAME utilization
    failed to get NAME usage | missing request for NAME | in container NAME of Pod NAME
    unable to get metrics for resource NAME | unable to get metric NAME | unable to get external metric NAME
    no metrics returned from NAME metrics API | unable to fetch metrics from NAME metrics API
    the server is currently unable to handle the request | the server could not find the requested resource
    did not receive metrics for any ready pods | did not receive metrics for targeted pods (pods might be unready)
    no pods returned by selector while calculating replica count | invalid metrics (# invalid out of #), first error is
    failed to get NAME resource metric value | failed to get NAME container metric value | (get RESOURCE)
    New size: # | reason | Current number of replicas below Spec.MinReplicas | All metrics below target
    Current number of replicas above Spec.MaxReplicas
"""
_KARPENTER = """
    Cannot disrupt NodeClaim | Cannot disrupt Node | Disrupting NodeClaim | Disrupting Node | Launching NodeClaim
    Underutilized | Empty | Drifted | /Delete | /Replace | Consolidation candidate | Evicted pod
    Disruption is blocked through the "karpenter.sh/do-not-disrupt" annotation
    Pod has "karpenter.sh/do-not-disrupt" annotation | Pod NAME has "karpenter.sh/do-not-disrupt" annotation
    (Pod=NAME) | (NodePool=NAME) | (PodDisruptionBudget=[NAME]) | Eviction does not support multiple PDBs
    Pdb prevents pod evictions | Pdb NAME prevents pod evictions | State | Node isn't initialized
    No allowed disruptions for disruption reason | No allowed disruptions | due to blocking budget
    Node is deleting or marked for deletion | Node is marked for deletion | Node is nominated for a pending pod
    Node isn't managed by karpenter | Node doesn't have required label | Node does not have label
    Node doesn't have label | NodePool not found | NodePool NAME not found | Instance Type "NAME" not found
    NodePool NAME has non-empty consolidation disabled | NodePool NAME has consolidation disabled
    NodePool NAME has consolidation policy WhenEmpty, but node is not empty | Can't replace with a cheaper node
    Can't remove without creating # candidates | Not all pods would schedule | Not all pods would schedule, NAME =>
    Filtering by price | SpotToSpotConsolidation is disabled, can't replace a spot node with a spot node
    SpotToSpotConsolidation requires # cheaper instance type options than the current candidate to consolidate, got #
    Failed to schedule pod | incompatible requirements | label NAME does not have known values
    all available instance types exceed limits for nodepool | incompatible with nodepool NAME
    Pod should schedule on | nodeclaim/NAME | node/NAME | Waiting on readiness to continue disruption
    node limits have been exhausted for nodepool | did not tolerate taint | did not tolerate NAME
    unsatisfiable topology constraint | minValues requirement is not met | no instance type
    NodeClaim does not have an associated node | Node does not have an associated node
    Failed to drain node, # pods are waiting to be evicted
"""
_CONTROLLERS = """
    pod evicted from NAME node by sigs.k8s.io/descheduler | pod eviction from NAME node by sigs.k8s.io/descheduler
    pod eviction from NAME node by sigs.k8s.io/descheduler failed | pod evicted by sigs.k8s.io/descheduler
    Error creating | pods NAME is forbidden | exceeded quota: NAME | failed quota: NAME
"""
_GAPS = """
    list RESOURCE | get RESOURCE | get configmaps/NAME | -n NAME | --all-namespaces | cluster-info dump covers only
    the support bundle covers only | must-gather covers only | namespace NAME | # namespaces | all pods are of
    run it with --all-namespaces | list them with --all-namespaces | the support bundle records an error
"""
_NAME = r""""?([^\s,;"{}]{0,400}[^\s,;"{}:])"?"""
_RESOURCE = "(?:{})".format(
    "|".join(re.escape(f"{kind.plural}.{kind.group}".rstrip(".")) + r"(?![\w.])" for kind in KINDS.values())
)
_TELLTALES = (
    "pods.metrics.k8s.io",
    "RESOURCE_POOL_EXHAUSTED",
    "STOCKOUT",
    "InsufficientInstanceCapacity",
    "AllocationFailed",
    "SkuNotAvailable",
    "IP_SPACE_EXHAUSTED",
    "InsufficientFreeAddressesInSubnet",
    "SubnetIsFull",
    "QUOTA_EXCEEDED",
)
"""What findings look for in foreign text, to tell one cause from another."""
_FILLER = re.compile(r"(?:[\s,;:.\[\]]|\d{1,6} (?!namespaces))*")


def removed(foreign: str) -> str:
    """What stands in its place."""
    found = ", ".join(telltale for telltale in _TELLTALES if telltale in foreign)
    return f"[removed] ({found})" if found else "[removed]"


def own_words(message: str, names: Names) -> str:
    parts: list[str] = []
    position = 0
    while True:
        filler = _FILLER.match(message, position)
        assert filler is not None
        if filler.end() == len(message):
            return "".join(parts) + filler[0]
        phrase = _phrases().match(message, filler.end())
        if phrase is None:
            return (f"{''.join(parts)}: " if parts else "") + removed(message[position:])
        for group, name in enumerate(phrase.groups(), 1):
            if name:
                parts += message[position : phrase.start(group)], names.name(name)
                position = phrase.end(group)
        parts.append(message[position : phrase.end()])
        position = phrase.end()


@cache
def _phrases() -> re.Pattern[str]:
    listed = re.split(r"[|\n]", _CLUSTER_AUTOSCALER + _SCHEDULER + _HPA + _KARPENTER + _CONTROLLERS + _GAPS)
    phrases = sorted(filter(None, map(str.strip, listed)), key=len, reverse=True)
    pattern = "|".join(map(re.escape, phrases))
    pattern = pattern.replace("NAME", _NAME).replace("RESOURCE", _RESOURCE).replace(r"\#", r"\d{1,9}")
    return re.compile(rf"(?:{pattern})(?!\w)", re.IGNORECASE)
