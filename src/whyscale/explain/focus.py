"""Which verdicts are about a subject or a namespace. It narrows what is shown, never what is simulated."""

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.explain.findings.finding import Finding
from whyscale.explain.karpenter import node_pools
from whyscale.explain.subjects import POOL
from whyscale.hpa.verdict import HpaVerdict
from whyscale.keda.hpas import target_ref
from whyscale.keda.judge import KedaVerdict
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.scalers import ScaledObject


class Focus:
    def __init__(self, cluster: Cluster, subject: Ref | None = None, namespace: str | None = None) -> None:
        self.subject = subject
        self._namespace = None if subject else namespace
        self._refs = {subject} if subject else set()
        self.pods: set[Pod] = set()
        """The subject's own."""
        self.nodes: set[str] = set()
        if subject is None:
            return
        if subject.kind == "Node":
            self.nodes = {subject.name}
        elif subject.kind == POOL:
            groups = [group for group in cluster.settings.autoscaler.groups if subject.name in (group.name, group.pool)]
            self.nodes = {name for group in groups for name in group.nodes}
            self.nodes.update(node_pools(cluster).get(subject.name, ()))
            self._refs.add(Ref("NodePool", "", subject.name))
        else:
            if isinstance(scaled := cluster.inventory.get(subject), ScaledObject):
                self._refs.add(subject := target_ref(scaled))
            self.pods = set(_pods_of(cluster, subject))
            self._refs |= {pod.workload for pod in self.pods}
            self.nodes = {pod.node for pod in self.pods if pod.node}

    @property
    def is_about_nodes(self) -> bool:
        return self.subject is not None and self.subject.kind in ("Node", POOL)

    def shows_node(self, name: str) -> bool:
        return self.subject is None or name in self.nodes

    def shows_pod(self, pod: Pod) -> bool:
        return pod in self.pods if self.subject else self._namespace in (None, pod.namespace)

    def shows_hpa(self, verdict: HpaVerdict) -> bool:
        if self.subject is None:
            return self._namespace in (None, verdict.ref.namespace)
        return verdict.ref in self._refs or verdict.target in self._refs

    def shows_scaled_object(self, verdict: KedaVerdict) -> bool:
        if self.subject is None:
            return self._namespace in (None, verdict.ref.namespace)
        return not self._refs.isdisjoint((verdict.ref, verdict.hpa, verdict.target))

    def findings(self, findings: list[Finding]) -> list[Finding]:
        if self.subject is None:
            return [
                f
                for f in findings
                if self._namespace is None or any(s.namespace == self._namespace for s in f.subjects)
            ]
        direct = [
            f
            for f in findings
            if self._refs.intersection(f.subjects) or (self.is_about_nodes and self.nodes.intersection(f.nodes))
        ]
        # The rest of each workload's chain belongs with what holds the node.
        workloads = {finding.workload or finding.subjects[0] for finding in direct} if self.is_about_nodes else set()
        shown = set(map(id, direct))
        return [f for f in findings if id(f) in shown or (f.workload in workloads and not f.nodes)]


def _pods_of(cluster: Cluster, subject: Ref) -> list[Pod]:
    match subject.kind:
        case "Pod":
            return [cluster.pod_keyed[subject.key]]
        case "HorizontalPodAutoscaler":
            target = next(hpa.spec.scale_target_ref for hpa in cluster.hpas if hpa.ref == subject)
            return (
                _pods_of(cluster, Ref(target.kind, subject.namespace, target.name))
                if target.kind != subject.kind
                else []
            )
        case "PodDisruptionBudget":
            selector = next(budget.selector for budget in cluster.budgets if budget.ref == subject)
            return cluster.select(subject.namespace, selector)
    return cluster.pods_of.get(subject) or [
        pod
        for pod in cluster.pods
        if (owner := pod.shape.controller)
        and Ref(owner.kind, pod.namespace, owner.name) == subject
        and not pod.finished
    ]
