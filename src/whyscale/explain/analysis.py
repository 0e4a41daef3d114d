"""Puts one cluster to every controller."""

from functools import cached_property

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.node import Node
from whyscale.cluster.pod import Pod
from whyscale.cluster.testimony import Testimony
from whyscale.cluster_autoscaler.blockers import Blocker
from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.forecast import Forecast
from whyscale.cluster_autoscaler.reasons import PodReason, Reason
from whyscale.cluster_autoscaler.scale_down import NodeVerdict, judge_node
from whyscale.cluster_autoscaler.scale_up import ScaleUp, plan_scale_up
from whyscale.cluster_autoscaler.sensitivity import OtherFlag, flipping_flags
from whyscale.cluster_autoscaler.timers import Wait, wait
from whyscale.cluster_autoscaler.triage import Outcome, Triage
from whyscale.explain.autoscalers import Autoscalers
from whyscale.explain.karpenter import KarpenterAnalysis
from whyscale.explain.pending import Scheduling, judge_pending
from whyscale.hpa import judge_hpas
from whyscale.hpa.verdict import HpaVerdict
from whyscale.keda.judge import judge_scaled_objects
from whyscale.kube.objects.meta import Ref
from whyscale.progress import Progress, silent
from whyscale.scheduler.node_table import positions
from whyscale.scheduler.placement import Placement


class Analysis:
    """Every verdict on one cluster. Without all the nodes and all the pods, only the HPAs are judged."""

    def __init__(self, cluster: Cluster, testimony: Testimony, progress: Progress = silent) -> None:
        self.cluster = cluster
        self.testimony = testimony
        self.hpas = judge_hpas(cluster)
        self.scaled_objects = judge_scaled_objects(cluster)
        self.nodes: list[NodeVerdict] = []
        """Those that Cluster Autoscaler judges. The others are Karpenter's."""
        self.karpenter: KarpenterAnalysis | None = None
        self.scheduling: dict[Pod, Scheduling] = {}
        self.outcomes: dict[Pod, Outcome] = {}
        self.scale_up = ScaleUp({}, {}, {})
        self.waits: dict[str, Wait] = {}
        """For removable nodes."""
        self.flips: dict[str, list[OtherFlag]] = {}
        self.forecast: Forecast | None = None
        self.nodes_at_rest: list[Node] = []
        if sees_everything(cluster):
            self._judge_nodes(progress)

    def _judge_nodes(self, progress: Progress) -> None:
        cluster = self.cluster
        placement = Placement(cluster)
        self.scheduling = judge_pending(placement, cluster.pending)
        autoscalers = Autoscalers(placement)
        self.karpenter = autoscalers.karpenter
        if self.karpenter:
            self.karpenter.judge(progress)
        if autoscalers.fleet:
            self._ask_cluster_autoscaler(autoscalers.fleet, autoscalers.triage, autoscalers.unhealthy, progress)
        self.forecast = autoscalers.run_to_rest(progress)
        self.nodes_at_rest = [placement.table.nodes[at] for at in positions(placement.present)]

    def _ask_cluster_autoscaler(self, fleet: Fleet, triage: Triage, unhealthy: bool, progress: Progress) -> None:
        cluster = self.cluster
        self.scale_up = plan_scale_up(fleet, triage.to_help)
        self.outcomes = triage.set_aside | self.scale_up.outcomes
        for at, node in enumerate(cluster.nodes):
            if self.karpenter and node.name in self.karpenter.nodes:
                continue
            progress("Judging nodes", at, len(cluster.nodes))
            self.nodes.append(verdict := judge_node(fleet, at, cluster_unhealthy=unhealthy))
            if verdict.removable:
                self.waits[node.name] = wait(fleet, at, self.scale_up.added)
        self.flips = flipping_flags(fleet, self.nodes)

    @cached_property
    def hpa_of(self) -> dict[Ref, HpaVerdict]:
        """By the workload that it scales."""
        return {verdict.target: verdict for verdict in self.hpas}

    @cached_property
    def still_pending(self) -> set[Pod]:
        """When the forecast ends."""
        return set(self.forecast.still_pending if self.forecast else ())

    def blocked_by(self, reason: Reason | PodReason) -> list[tuple[NodeVerdict, Blocker]]:
        return self._blocked_by.get(reason, [])

    @cached_property
    def _blocked_by(self) -> dict[Reason | PodReason, list[tuple[NodeVerdict, Blocker]]]:
        index: dict[Reason | PodReason, list[tuple[NodeVerdict, Blocker]]] = {}
        for verdict in self.nodes:
            for blocker in verdict.blockers:
                index.setdefault(blocker.pod_reason or blocker.reason, []).append((verdict, blocker))
        return index


def sees_everything(cluster: Cluster) -> bool:
    """A verdict drawn from some of the pods would call busy nodes empty."""
    whole = cluster.settings.config.complete_input or cluster.inventory.only_namespaces is None
    return whole and cluster.knows("Node") and cluster.knows("Pod")
