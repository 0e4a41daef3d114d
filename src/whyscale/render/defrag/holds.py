"""Why a node stays out of the plan, in words that follow "it" or a number of nodes alike."""

from collections.abc import Sequence

from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.defrag.holds import Hold, HoldReason
from whyscale.render.defrag.document import HoldReport
from whyscale.render.words import listed

_MESSAGES: dict[HoldReason | PodReason, str] = {
    HoldReason.UNMODELLED_KARPENTER: "under a Karpenter release or policy that is not modelled",
    HoldReason.NOT_AUTOSCALED: "managed by no autoscaler, so nothing would remove it",
    HoldReason.OTHER_POOL: "outside --pool",
    HoldReason.DISABLED_ANNOTATION: "annotated scale-down-disabled",
    HoldReason.DO_NOT_DISRUPT_NODE: "annotated do-not-disrupt",
    HoldReason.STATIC_POOL: "in a static NodePool, which shrinks only by its replicas",
    HoldReason.BEING_DELETED: "already being deleted",
    HoldReason.CORDONED: "already cordoned",
    HoldReason.NOT_READY: "not ready",
    HoldReason.NOT_INITIALIZED: "not initialized by Karpenter",
    HoldReason.DO_NOT_DISRUPT_POD: "a pod is annotated do-not-disrupt",
    HoldReason.POD_ARRIVING: "a pending or displaced pod is about to land there",
    HoldReason.SEVERAL_BUDGETS: "a pod has several PDBs, which the Eviction API refuses",
    HoldReason.LAST_TRY: "an eviction would fail a Job for good",
    HoldReason.IGNORES_CORDON: "a pod could return in spite of a cordon",
    HoldReason.NOT_MODELLED: "a pod has another scheduler, a scheduling gate or a device claim",
    HoldReason.NO_PLACE: "a pod fits on no other node",
    HoldReason.NEEDS_NEW_NODE: "a pod fits on no other node, and Karpenter would launch one for it",
    HoldReason.MIN_SIZE: "the group would fall below its minimum",
    HoldReason.HEADROOM: "needed for --headroom",
    HoldReason.MAX_MOVES: "beyond --max-moves",
    HoldReason.PODS_APART: "needed for pods that a host port or anti-affinity keeps apart",
    HoldReason.ROOM_NEEDED: "needed as room for the pods",
    PodReason.CONTROLLER_NOT_FOUND: "a pod's controller is gone",
    PodReason.MIN_REPLICAS: "a workload is below min-replica-count",
    PodReason.NOT_REPLICATED: "a pod has no controller that is known to replace it",
    PodReason.SYSTEM_POD: "a kube-system pod has no PDB",
    PodReason.NOT_SAFE_TO_EVICT: "a pod is annotated not to be evicted",
    PodReason.LOCAL_STORAGE: "a pod would lose local storage",
    PodReason.NOT_ENOUGH_PDB: "a PDB allows no eviction",
}


def shared_message(holds: Sequence[HoldReport]) -> str:
    """For holds with one reason. Volumes are named only if they are the same for all."""
    same = len({hold.message for hold in holds}) == 1
    return holds[0].message if same else _MESSAGES[PodReason(holds[0].reason)]


def hold_report(hold: Hold) -> HoldReport:
    pod, volumes = hold.pod, listed([f'"{name}"' for name in hold.volumes])
    return HoldReport(
        reason=hold.reason.value,
        pod=pod.key if pod else None,
        workload=str(pod.workload) if pod else None,
        message=_MESSAGES[hold.reason] + (f" in {volumes}" if hold.volumes else ""),
    )
