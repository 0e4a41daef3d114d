"""The settings file: what the user states about a cluster. It wins over what the cluster reveals."""

from typing import TypeAlias

import msgspec

from whyscale.cluster.versions import Profile
from whyscale.kube.objects.meta import Count
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.quantity import Quantity
from whyscale.kube.times import Time

Flags: TypeAlias = dict[str, str | int | float | bool | list[str]]


class Section(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True, omit_defaults=True):
    pass


class ControllerManagerConfig(Section, frozen=True):
    flags: Flags = {}


class AutoscalerConfig(Section, frozen=True):
    profile: Profile | None = None
    version: str | None = None
    flags: Flags = {}


class KarpenterConfig(Section, frozen=True):
    version: str | None = None
    flags: Flags = {}


class NodeGroupConfig(Section, frozen=True):
    name: str
    selector: dict[str, str]
    min: Count | None = None
    max: Count | None = None
    template: NodeObject | None = None


class Offering(Section, frozen=True):
    price: float
    """Per hour."""
    zone: str = ""
    capacity_type: str = "on-demand"
    available: bool = True


class InstanceType(Section, frozen=True):
    name: str
    labels: dict[str, str] = {}
    capacity: dict[str, Quantity] = {}
    allocatable: dict[str, Quantity] = {}
    offerings: tuple[Offering, ...] = ()


class Ignore(Section, frozen=True):
    """Silences a finding, everywhere or for one subject (`Kind/namespace/name`)."""

    code: str
    subject: str | None = None


class Config(Section, frozen=True):
    now: Time | None = None
    kubernetes_version: str | None = None
    complete_input: bool = False
    controller_manager: ControllerManagerConfig = ControllerManagerConfig()
    cluster_autoscaler: AutoscalerConfig | None = None
    karpenter: KarpenterConfig | None = None
    node_groups: tuple[NodeGroupConfig, ...] | None = None
    instance_types: tuple[InstanceType, ...] = ()
    ignore: tuple[Ignore, ...] = ()
