"""Works out a cluster's settings from the settings file, its own objects, and the provider's and version's defaults."""

from functools import cache

from whyscale.cluster.config import AutoscalerConfig, Config
from whyscale.cluster.discovery import config_maps
from whyscale.cluster.discovery.activity import activity_of, presence_of, with_scale_ups
from whyscale.cluster.discovery.clock import now_of
from whyscale.cluster.discovery.events import notices, taint_verdicts, testimony_of
from whyscale.cluster.discovery.groups import declared_groups, discovered_groups, stated_groups
from whyscale.cluster.discovery.karpenter import discover_karpenter
from whyscale.cluster.discovery.program import command_line_flags, installations, is_cluster_autoscaler
from whyscale.cluster.discovery.provider import cloud_of, managed_profile, provider_of
from whyscale.cluster.discovery.resolve import STATED, autoscaler_flags_of, hpa_flags_of, versions_of
from whyscale.cluster.discovery.stated import check_groups, stated_autoscaler_flags, stated_hpa_flags, stated_version
from whyscale.cluster.discovery.status import parse_status
from whyscale.cluster.settings import Autoscaler, Provenance, Settings
from whyscale.cluster.versions import Profile, flag_defaults
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.pods import PodObject

__all__ = ["command_line_flags", "discover", "is_cluster_autoscaler", "parse_status", "testimony_of"]


def discover(inventory: Inventory, config: Config) -> Settings:
    """Raises UsageError for a mistake in the settings file. Nothing that the cluster holds makes it fail."""
    check_groups(config)
    hpa, provenance = hpa_flags_of(stated_hpa_flags(config.controller_manager.flags))
    discovery = _Discovery(inventory, config)
    autoscaler = discovery.autoscaler()
    karpenter, of_karpenter = discover_karpenter(inventory, config, discovery.nodes)
    return Settings(
        config=config,
        now=discovery.now,
        provider=discovery.provider,
        kubernetes=discovery.kubernetes,
        hpa=hpa,
        autoscaler=autoscaler,
        karpenter=karpenter,
        provenance=discovery.provenance | provenance | of_karpenter,
    )


class _Discovery:
    """The evidence, gathered once, and the provenance of each setting as it is worked out."""

    def __init__(self, inventory: Inventory, config: Config) -> None:
        self.inventory, self.config = inventory, config
        self.stated = config.cluster_autoscaler or AutoscalerConfig()
        self.nodes = inventory.of(NodeObject)
        self.pods = cache(lambda: inventory.of(PodObject))
        """Sorting them costs more than all the rest, and they are not always needed."""
        self.provider = provider_of(self.nodes)
        self.reports = config_maps.reports(inventory)
        self.installed = installations(inventory)
        self.running = [one for one in self.installed if one.running]

        self.provenance: dict[str, Provenance] = {}
        self.now, self.provenance["now"] = now_of(config, inventory, self.pods, self.reports)
        versions = versions_of(
            stated_version(config.kubernetes_version, "kubernetesVersion"),
            stated_version(self.stated.version, "clusterAutoscaler.version"),
            inventory.server_version,
            self.nodes,
            self.running,
        )
        self.kubernetes, self.provenance["kubernetesVersion"] = versions.kubernetes
        self.version, self.provenance["clusterAutoscaler.version"] = versions.autoscaler

    def autoscaler(self) -> Autoscaler:
        inventory, config, provenance = self.inventory, self.config, self.provenance
        profile, provenance["clusterAutoscaler.profile"] = self._profile()
        # A provider's defaults change with the patch release of its control plane.
        managed = profile != "upstream" and not self.stated.version
        defaults = flag_defaults(profile, self.kubernetes if managed else self.version)
        stated = stated_autoscaler_flags(self.stated.flags)
        flags, of_flags = autoscaler_flags_of(stated, self.running, defaults, profile, cloud_of(self.nodes))
        provenance |= of_flags

        fresh = [report for report in self.reports if not report.is_stale(self.now, flags.scan_interval)]
        declared = declared_groups(fresh, flags.nodes, provenance["nodes"])
        groups = discovered_groups(declared, self.nodes, self.provider, complete=self._lists_every_group(fresh))
        if config.node_groups is not None:
            groups = stated_groups(config.node_groups, groups, self.nodes)

        events, tainted = notices(inventory), list(taint_verdicts(self.nodes))
        traces = [str(report.ref) for report in self.reports] + [f"an Event about {one.about}" for one in events[:1]]
        traces += [f"a taint on Node/{node.name}" for node in tainted[:1]]
        traces += ["GKE Autopilot"] if profile == "gke-autopilot" else []
        presence, provenance["clusterAutoscaler"] = presence_of(
            config, inventory, self.provider, self.installed, fresh, traces
        )
        return Autoscaler(
            presence=presence,
            profile=profile,
            version=self.version,
            flags=flags,
            groups=with_scale_ups(groups, events),
            activity=activity_of(self.reports, fresh, events, tainted),
            priorities=config_maps.priorities(inventory, fresh[0].ref.namespace if fresh else "kube-system"),
        )

    def _lists_every_group(self, fresh: list[config_maps.Report]) -> bool:
        """Not while an autoscaler is starting, nor when there are more autoscalers than statuses."""
        autoscalers = sum(one.ref.kind != "Pod" for one in self.running)
        return len(fresh) >= max(autoscalers, 1) and all(report.status.cluster for report in fresh)

    def _profile(self) -> tuple[Profile, Provenance]:
        if self.stated.profile or self.stated.version:
            return self.stated.profile or "upstream", STATED
        if self.running:
            return "upstream", Provenance("cluster", str(self.running[0].ref))
        return managed_profile(self.provider, self.nodes, self.pods)
