"""Why a node stays out of the plan, in words that follow "it" or a number of nodes alike."""

from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.defrag.holds import Hold, HoldReason
from whyscale.render.defrag.document import HoldReport

_MESSAGES: dict[HoldReason | PodReason, str] = {
    HoldReason.KARPENTER: "owned by Karpenter",
    HoldReason.NOT_AUTOSCALED: "in no node group, so nothing would remove it",
    HoldReason.OTHER_POOL: "outside --pool",
    HoldReason.DISABLED_ANNOTATION: "annotated scale-down-disabled",
    HoldReason.BEING_DELETED: "already being deleted",
    HoldReason.CORDONED: "already cordoned",
    HoldReason.NOT_READY: "not ready",
    HoldReason.POD_ARRIVING: "a pending pod is about to land there",
    HoldReason.SEVERAL_BUDGETS: "a pod has several PDBs, which the Eviction API refuses",
    HoldReason.IGNORES_CORDON: "a pod could return in spite of a cordon",
    HoldReason.NOT_MODELLED: "a pod has another scheduler, a scheduling gate or a device claim",
    HoldReason.NO_PLACE: "a pod fits on no other node",
    HoldReason.MIN_SIZE: "the group would fall below its minimum",
    HoldReason.HEADROOM: "needed for --headroom",
    HoldReason.MAX_MOVES: "beyond --max-moves",
    HoldReason.ROOM_NEEDED: "needed for the pods that move, or for its own",
    PodReason.CONTROLLER_NOT_FOUND: "a pod's controller is gone",
    PodReason.MIN_REPLICAS: "a workload is below min-replica-count",
    PodReason.NOT_REPLICATED: "a pod has no controller that is known to replace it",
    PodReason.SYSTEM_POD: "a kube-system pod has no PDB",
    PodReason.NOT_SAFE_TO_EVICT: "a pod is annotated not to be evicted",
    PodReason.LOCAL_STORAGE: "a pod would lose local storage",
    PodReason.NOT_ENOUGH_PDB: "a PDB allows no eviction",
}


def hold_report(hold: Hold) -> HoldReport:
    pod = hold.pod
    return HoldReport(
        reason=hold.reason.value,
        pod=pod.key if pod else None,
        workload=str(pod.workload) if pod else None,
        message=_MESSAGES[hold.reason],
    )
