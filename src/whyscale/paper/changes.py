"""What can be changed on paper, and what is worth telling about the way it went."""

from enum import StrEnum
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec

from whyscale.cluster.config import Flags
from whyscale.kube.objects.meta import Ref

PatchType: TypeAlias = Literal["strategic", "merge", "json", "create"]


class Patch(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    api_version: str
    kind: str
    namespace: str = ""
    name: str
    type: PatchType
    """As for `kubectl patch`. With `create`, `patch` is a manifest, and acts as under `kubectl apply`."""
    patch: dict[str, Any] | list[dict[str, Any]]

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.namespace, self.name)


class Changes(msgspec.Struct, frozen=True, kw_only=True):
    patches: tuple[Patch, ...] = ()
    """Applied in order."""
    replicas: dict[Ref, int] = {}
    flags: Flags = {}
    """The node autoscalers' and the HPA controller's, by their names on the command line."""
    autoscaler_version: str | None = None
    lost_nodes: tuple[str, ...] = ()
    lost_zones: tuple[str, ...] = ()
    """Their nodes are lost, and no new node can start there."""
    to_karpenter: tuple[str, ...] = ()
    """Pools or node groups."""


class Happening(StrEnum):
    RESCALED = "rescaled"
    """From `before` to `after` replicas."""
    HPA_OVERRULES = "hpa-overrules"
    """`before` replicas were asked for, and the HPA's bounds make that `after`."""
    HPA_WOULD_UNDO = "hpa-would-undo"
    """`before` replicas were asked for, and under today's load the HPA would return to `after`."""
    HPA_FLAPS = "hpa-flaps"
    HPA_UNKNOWN = "hpa-unknown"
    RESTARTED = "restarted"
    """`after` pods were replaced."""
    NEEDS_SURGE_ROOM = "needs-surge-room"
    """No node has room for the extra pod that the rollout starts before it stops an old one."""
    ROLLOUT_STALLS = "rollout-stalls"
    """The same, where no node can be added either. What follows is worked out as if someone had made room."""
    NOT_ROLLED_OUT = "not-rolled-out"
    """Running pods keep the old template."""
    LOST_FOR_GOOD = "lost-for-good"
    KEDA_WOULD_UNDO = "keda-would-undo"
    DRIFTS = "drifts"
    """`after` nodes no longer match their NodePool."""
    MOVED_TO_KARPENTER = "moved-to-karpenter"
    """`after` nodes."""
    NO_LONGER_SPARED = "no-longer-spared"
    """Karpenter evicts `after` pods that Cluster Autoscaler would not."""
    NO_EFFECT = "no-effect"
    """The patch changes nothing that the engine reads."""


class Effect(NamedTuple):
    what: Happening
    subject: Ref
    before: int = 0
    after: int = 0
