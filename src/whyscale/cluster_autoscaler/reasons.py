"""Why a node stays, under the names that its autoscaler uses."""

from enum import StrEnum


class Reason(StrEnum):
    """Upstream's UnremovableReason, plus names for the cases in which it records none."""

    NOT_AUTOSCALED = "NotAutoscaled"
    MIN_SIZE = "NodeGroupMinSizeReached"
    CLUSTER_UNHEALTHY = "ClusterUnhealthy"
    SCALE_DOWN_OFF = "ScaleDownDisabled"
    NOT_STARTED = "NotStarted"
    BEING_DELETED = "CurrentlyBeingDeleted"
    DISABLED_ANNOTATION = "ScaleDownDisabledAnnotation"
    UNEXPECTED_ERROR = "UnexpectedError"
    UNREADY_DISABLED = "ScaleDownUnreadyDisabled"
    NOT_UNDERUTILIZED = "NotUnderutilized"
    BLOCKED_BY_POD = "BlockedByPod"
    NO_PLACE = "NoPlaceToMovePods"
    CLUSTER_MINIMUM = "MinimalResourceLimitExceeded"
    ON_COMPLETION = "BlockedByOnCompletionPod"


class PodReason(StrEnum):
    """Upstream's BlockingPodReason."""

    CONTROLLER_NOT_FOUND = "ControllerNotFound"
    MIN_REPLICAS = "MinReplicasReached"
    NOT_REPLICATED = "NotReplicated"
    SYSTEM_POD = "UnmovableKubeSystemPod"
    NOT_SAFE_TO_EVICT = "NotSafeToEvictAnnotation"
    LOCAL_STORAGE = "LocalStorageRequested"
    NOT_ENOUGH_PDB = "NotEnoughPdb"
