"""Controllers of pods. One type serves every built-in kind, since the engine asks them all the same questions."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, field

from whyscale.kube.objects.meta import Count, LabelSelector, Metadata, Object, Wire
from whyscale.kube.objects.pods import PodTemplate, Present
from whyscale.kube.objects.storage import PersistentVolumeClaim

Percentage: TypeAlias = Annotated[str, Meta(pattern="^[0-9]{1,9}%$")]


class OwnedSpec(Wire):
    replicas: Present | None = field(default=None, name="f:replicas")


class OwnedFields(Wire):
    spec: OwnedSpec | None = field(default=None, name="f:spec")


class FieldManager(Wire):
    """An entry of `managedFields`, cut down to who owns `spec.replicas`."""

    manager: str = ""
    operation: str = ""
    subresource: str = ""
    fields_v1: OwnedFields | None = None


class WorkloadMetadata(Metadata):
    managed_fields: tuple[FieldManager, ...] = ()


class RollingUpdate(Wire):
    max_surge: Count | Percentage = "25%"
    max_unavailable: Count | Percentage = "25%"
    partition: Count = 0


class Strategy(Wire):
    type: str = "RollingUpdate"
    rolling_update: RollingUpdate = field(default_factory=RollingUpdate)


class ConditionPattern(Wire):
    type: str = ""


class FailureRule(Wire):
    action: str = ""
    on_pod_conditions: tuple[ConditionPattern, ...] | None = None


class FailurePolicy(Wire):
    rules: tuple[FailureRule, ...] = ()


class WorkloadSpec(Wire):
    replicas: Count | None = None
    parallelism: Count | None = None
    selector: LabelSelector | None = None
    template: PodTemplate | None = None
    volume_claim_templates: tuple[PersistentVolumeClaim, ...] = ()
    job_template: "JobTemplate | None" = None
    strategy: Strategy | None = None
    update_strategy: Strategy | None = None
    paused: bool = False
    backoff_limit: Count = 6
    backoff_limit_per_index: Count | None = None
    pod_failure_policy: FailurePolicy | None = None


class JobTemplate(Wire):
    spec: WorkloadSpec


class WorkloadStatus(Wire):
    replicas: Count = 0
    failed: Count = 0


class Workload(Object, kw_only=True):
    metadata: WorkloadMetadata
    spec: WorkloadSpec
    status: WorkloadStatus | None = None

    def __post_init__(self) -> None:
        spec = self.spec.job_template.spec if self.spec.job_template else self.spec
        if spec.template is None or not spec.template.spec.containers:
            raise ValueError("it has no pod template with containers (is it a patch, or indented wrongly?)")

    @property
    def template(self) -> PodTemplate:
        template = (self.spec.job_template.spec if self.spec.job_template else self.spec).template
        assert template is not None
        return template

    @property
    def replicas(self) -> int:
        return 1 if self.spec.replicas is None else self.spec.replicas

    def survives_evictions(self, count: int) -> bool:
        """A Job counts an evicted pod as failed, unless its first rule about disruptions says otherwise."""
        if self.kind != "Job":
            return True
        for rule in self.spec.pod_failure_policy.rules if self.spec.pod_failure_policy else ():
            if any(found.type == "DisruptionTarget" for found in rule.on_pod_conditions or ()):
                if rule.action != "Count":
                    return rule.action == "Ignore"
                break
        failed = self.status.failed if self.status else 0
        return self.spec.backoff_limit_per_index != 0 and failed + count <= self.spec.backoff_limit


def upgrade_replication_controller(controller: dict[str, Any]) -> dict[str, Any]:
    """Its selector is a plain map, and defaults to the template's labels."""
    spec = controller.get("spec", {})
    selector = spec.get("selector") or spec.get("template", {}).get("metadata", {}).get("labels", {})
    if not isinstance(selector.get("matchLabels"), dict):
        spec["selector"] = {"matchLabels": selector}
    return controller
