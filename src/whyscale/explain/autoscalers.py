"""The node autoscalers that a cluster has, and the order in which they act."""

from whyscale.cluster_autoscaler.fleet import Fleet
from whyscale.cluster_autoscaler.forecast import Forecast, run_to_rest
from whyscale.cluster_autoscaler.triage import begin_loop
from whyscale.explain.karpenter import KarpenterAnalysis, has_cluster_autoscaler
from whyscale.progress import Progress, silent
from whyscale.scheduler.placement import Placement


class Autoscalers:
    """Each at the start of its loop. Verdicts must be taken before they are run to rest."""

    def __init__(self, placement: Placement) -> None:
        cluster, self._placement = placement.cluster, placement
        shared = has_cluster_autoscaler(cluster.settings)
        self.karpenter: KarpenterAnalysis | None = None
        if cluster.settings.karpenter:
            self.karpenter = KarpenterAnalysis(Placement(cluster) if shared else placement)
        self.fleet = Fleet(placement) if shared else None
        """Cluster Autoscaler's."""
        if self.fleet:
            self.unhealthy = self.fleet.is_unhealthy()
            self.triage = begin_loop(self.fleet, cluster.pending)

    def run_to_rest(self, progress: Progress = silent) -> Forecast:
        forecast = run_to_rest(self.fleet, self.triage, progress) if self.fleet else None
        if self.karpenter:
            return self.karpenter.forecast(self._placement, forecast, progress)
        assert forecast is not None
        return forecast
