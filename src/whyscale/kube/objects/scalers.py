"""Other projects' autoscalers of pods: KEDA's ScaledObject and the VerticalPodAutoscaler."""

from typing import Any

from msgspec import field

from whyscale.kube.objects.autoscaling import Behavior, HpaCondition
from whyscale.kube.objects.meta import Count, Object, ObjectReference, Value, Wire
from whyscale.kube.times import Time

DEFAULT_COOLDOWN = 300

TARGET_SETTINGS = ("threshold", "lagThreshold", "queueLength", "listLength", "targetValue", "value")
"""What the common scalers call the target that they give the HPA."""
_SETTINGS_READ = (
    "allowIdleConsumers",
    "containerName",
    "excludePersistentLag",
    "start",
    "end",
    "type",
    *TARGET_SETTINGS,
)


class Trigger(Wire):
    type: str
    metric_type: str = ""
    metadata: dict[str, Any] = {}
    """The rest of it holds addresses, queries and sometimes credentials, and is dropped as it is read."""

    def __post_init__(self) -> None:
        self.metadata = {
            key: str(value)
            for key, value in self.metadata.items()
            if (key in _SETTINGS_READ or key.startswith("activation")) and value is not None
        }

    @property
    def of_resource(self) -> bool:
        return self.type in ("cpu", "memory")


class Fallback(Wire):
    failure_threshold: Count
    replicas: Count
    behavior: str = "static"


class HpaConfig(Value, frozen=True):
    name: str = ""
    behavior: Behavior | None = None


class Advanced(Value, frozen=True):
    hpa: HpaConfig = field(default=HpaConfig(), name="horizontalPodAutoscalerConfig")


class ScaledObjectSpec(Wire):
    scale_target_ref: ObjectReference
    triggers: tuple[Trigger, ...]
    min_replica_count: Count = 0
    max_replica_count: Count = 100
    idle_replica_count: Count | None = None
    polling_interval: Count = 30
    cooldown_period: Count = DEFAULT_COOLDOWN
    initial_cooldown_period: Count = 0
    fallback: Fallback | None = None
    advanced: Advanced = Advanced()


class Health(Wire):
    number_of_failures: Count = 0


class ScaledObjectStatus(Wire):
    conditions: tuple[HpaCondition, ...] = ()
    last_active_time: Time | None = None
    hpa_name: str = ""
    health: dict[str, Health] = {}
    """By metric name."""


class ScaledObject(Object, kw_only=True):
    spec: ScaledObjectSpec
    status: ScaledObjectStatus = field(default_factory=ScaledObjectStatus)


class ContainerPolicy(Value, frozen=True):
    container_name: str = "*"
    mode: str | bool = "Auto"
    """YAML reads an unquoted `Off` as false."""
    controlled_resources: tuple[str, ...] = ("cpu", "memory")


class ResourcePolicy(Value, frozen=True):
    container_policies: tuple[ContainerPolicy, ...] = ()


class UpdatePolicy(Value, frozen=True):
    update_mode: str | bool = "Auto"


class VpaSpec(Wire):
    target_ref: ObjectReference = field(default_factory=ObjectReference)
    update_policy: UpdatePolicy = UpdatePolicy()
    resource_policy: ResourcePolicy = ResourcePolicy()

    def controls(self, container: str, resource: str) -> bool:
        """Upstream: GetContainerResourcePolicy. A container's own policy replaces the one for `*`."""
        policies = {policy.container_name: policy for policy in self.resource_policy.container_policies}
        policy = policies.get(container) or policies.get("*") or ContainerPolicy()
        is_on = {self.update_policy.update_mode, policy.mode}.isdisjoint(("Off", False))
        return is_on and resource in policy.controlled_resources


class Vpa(Object):
    spec: VpaSpec = field(default_factory=VpaSpec)
