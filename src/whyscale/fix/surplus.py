"""One workload's requests for one resource, and how far they can be cut."""

from typing import NamedTuple, Self

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.history import Use
from whyscale.fix.hpa_patches import may_patch, targets_patch
from whyscale.fix.sizes import UNIT, Sizing, requests_patch
from whyscale.hpa.verdict import HpaVerdict, MetricSpec
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.quantity import MEMORY, resources
from whyscale.paper.cures import Action, Basis, Cure, Risk
from whyscale.paper.ownership import is_add_on
from whyscale.paper.rollout import is_held_back, rolls_out

CODE = "requests-not-usage"
ENOUGH_HISTORY = 86400
"""Less than a day misses the daily peak."""
_WORTH_CUTTING = 0.9
_AMPLE = 3
"""A request of this many times the sample is not safe, but neither is it a likely cause of evictions."""


class Span(NamedTuple):
    request: int
    floor: int
    use: Use


class Surplus(NamedTuple):
    workload: Workload
    resource: str
    pods: int
    spans: dict[str, Span]
    """The containers that can be cut."""
    requests: dict[str, int]
    """Of every running container, injected ones too."""
    hpa: HpaVerdict | None

    @classmethod
    def of(
        cls, cluster: Cluster, sizing: Sizing, workload: Workload, resource: str, hpa: HpaVerdict | None
    ) -> Self | None:
        pods, spec = cluster.pods_of.get(workload.ref, []), workload.template.spec
        if not pods or workload.kind == "DaemonSet" or not rolls_out(workload) or is_add_on(cluster, workload.ref):
            return None
        if spec.resources or any(is_held_back(workload, pod) for pod in pods):
            return None
        live = [
            {c.name: resources(c.resources.requests).get(resource, 0) for c in shape.spec.running_containers}
            for shape in dict.fromkeys(pod.shape for pod in pods)
        ]
        stated = {
            c.name: resources(c.resources.limits | c.resources.requests).get(resource) for c in spec.running_containers
        }
        spans: dict[str, Span] = {}
        for name, use in sizing.use_of(workload.ref, resource).items():
            # Requests that differ from the template's are set by something else, such as a VPA, and would be again.
            if (request := stated.get(name)) and all(found.get(name) == request for found in live):
                floor = sizing.floor(workload.ref, resource, use.amount)
                spans |= {name: Span(request, floor, use)} if floor <= request * _WORTH_CUTTING else {}
        found = cls(workload, resource, len(pods), dict(sorted(spans.items())), live[0], hpa)
        return found if spans and (not hpa or not found.reading or may_patch(cluster, hpa)) else None

    @property
    def depth(self) -> int:
        """The deepest cut for one pod, in millicores or mebibytes."""
        return sum((span.request - span.floor) // UNIT[self.resource] for span in self.spans.values())

    @property
    def history_seconds(self) -> float:
        return min(span.use.seconds for span in self.spans.values())

    @property
    def risk(self) -> Risk:
        """Too little CPU slows a pod. Too little memory gets it evicted."""
        if self.history_seconds >= ENOUGH_HISTORY:
            return Risk.LOW
        return Risk.HIGH if self.resource == MEMORY else Risk.MEDIUM

    @property
    def reading(self) -> dict[int, MetricSpec]:
        """The HPA's metrics that are measured against these requests, by position."""
        return {
            position: metric.spec
            for position, metric in enumerate(self.hpa.metrics if self.hpa else ())
            if (metric.spec.name, metric.spec.target_type) == (self.resource, "Utilization")
            and metric.spec.container in ("", *self.spans)
        }

    def cut(self, cluster: Cluster, units: int) -> Cure:
        """Each container gives in proportion to what it has to spare. The HPA's target keeps its absolute value."""
        sizes: dict[str, int] = {}
        left, spare, unit = units, self.depth, UNIT[self.resource]
        for name, span in self.spans.items():
            own = (span.request - span.floor) // unit
            share = -(-left * own // spare) if own else 0
            left, spare = left - share, spare - own
            sizes |= {name: -(-span.request // unit) * unit - share * unit} if share else {}
        old, new = self.requests, self.requests | sizes
        targets, moves = {}, []
        for position, metric in self.reading.items():
            was, now = (of[metric.container] if metric.container else sum(of.values()) for of in (old, new))
            if (target := round(metric.target * was / now)) != metric.target:
                targets[position] = target
                moves.append((metric.target, target))
        limits = {c.name: resources(c.resources.limits) for c in self.workload.template.spec.running_containers}
        guaranteed = all(limits.get(name, {}).get(self.resource) == request for name, request in old.items())
        used = sum(span.use.amount for span in self.spans.values())
        ample = all(new[name] >= _AMPLE * span.use.amount for name, span in self.spans.items())
        # The target goes first: raised early it only waits to scale down, while raised late it lets replicas jump.
        patches = [targets_patch(cluster, self.hpa, targets)] if self.hpa and targets else []
        return Cure(
            code=CODE,
            action=Action.CUT_REQUEST,
            risk=min(self.risk, Risk.MEDIUM) if ample and not guaranteed else self.risk,
            subject=self.workload.ref,
            workloads=(self.workload.ref,),
            patches=(*patches, requests_patch(cluster, self.workload, self.resource, sizes)),
            names=(self.resource,),
            before=sum(old[name] for name in self.spans),
            after=sum(new[name] for name in self.spans),
            basis=Basis(used, self.history_seconds, tuple(moves), guaranteed),
        )
