"""How this cluster's controllers are set up, and how we know."""

from typing import Literal, NamedTuple

import msgspec

from whyscale.cluster.config import Config
from whyscale.cluster.flags import AutoscalerFlags, HpaFlags
from whyscale.cluster.versions import Profile
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.version import Version


class Provenance(NamedTuple):
    source: Literal["config", "cluster", "inferred", "provider", "default"]
    """From most to least certain. `cluster` includes a default that the autoscaler's own command line leaves alone."""
    detail: str = ""
    """What revealed it: `Deployment/kube-system/cluster-autoscaler`, `label cloud.google.com/gke-nodepool`."""

    @property
    def assumed(self) -> bool:
        return self.source not in ("config", "cluster")


class NodeGroup(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    """Short enough to show and to type: the pool's name, with its zone where the provider has a group per zone."""
    id: str
    """What the autoscaler calls it in its status, logs and priority expander."""
    pool: str
    nodes: tuple[str, ...]
    min: int | None
    """None: not known."""
    max: int | None
    provenance: Provenance
    template: NodeObject | None = None
    target: int | None = None
    """The size that the cloud was asked for, where the autoscaler's status gives it."""
    healthy: bool = True
    backoff: str | None = None
    """The cloud's error (possibly empty) while scale-up is backed off."""
    last_scale_up: float | None = None


class Activity(msgspec.Struct, frozen=True, kw_only=True):
    """What the autoscaler's status and Events say that it has been doing."""

    status_updated: float | None = None
    status_stale: bool = False
    """The status has not been rewritten lately, so the autoscaler is probably not running. Its content is not used."""
    healthy: bool = True
    scale_up_in_progress: bool = False
    last_scale_up: float | None = None
    last_scale_down: float | None = None
    last_scale_down_failure: float | None = None
    candidates: int | None = None
    """How many nodes it finds unneeded."""


class Autoscaler(msgspec.Struct, frozen=True, kw_only=True):
    presence: Literal["found", "unknown", "absent"]
    """`unknown`: the input lacks the kinds that would show one. Unless `found`, verdicts say what one would do."""
    profile: Profile
    version: Version
    flags: AutoscalerFlags
    groups: tuple[NodeGroup, ...]
    """Sorted by name. A node in none of them is not autoscaled."""
    activity: Activity = Activity()
    priorities: dict[int, tuple[str, ...]] = {}
    """The priority expander's patterns."""


class KarpenterSettings(msgspec.Struct, frozen=True, kw_only=True):
    version: Version
    service: str = ""
    """The managed service that runs it out of sight, if any."""
    stopped: Ref | None = None
    """Its Deployment, when that is scaled to 0."""
    spot_to_spot: bool = False
    ignores_preferences: bool = False
    relaxes_min_values: bool = False
    refuses_device_claims: bool = True


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    config: Config
    now: float
    provider: str
    """`gke`, `eks`, `aks`, another short name, or empty."""
    kubernetes: Version
    hpa: HpaFlags
    autoscaler: Autoscaler
    karpenter: KarpenterSettings | None = None
    """None for a cluster with no sign of it. Its provenance is under `karpenter` and keys that start `karpenter.`."""
    provenance: dict[str, Provenance]
    """For `now`, `kubernetesVersion`, `clusterAutoscaler` (its presence), `clusterAutoscaler.profile`,
    `clusterAutoscaler.version`, and every flag of both controllers under its name on the command line."""
