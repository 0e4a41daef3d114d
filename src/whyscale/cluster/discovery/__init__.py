"""Works out a cluster's settings from the settings file, its own objects, and the provider's and version's defaults."""

from typing import Any

from whyscale.cluster.config import Config, Flags
from whyscale.cluster.discovery.flag_values import Flag, autoscaler_flags, hpa_flags
from whyscale.cluster.flags import AutoscalerFlags, HpaFlags
from whyscale.cluster.settings import Autoscaler, NodeGroup, Provenance, Settings
from whyscale.cluster.versions import Kubernetes, flag_defaults
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.evidence import ConfigMap
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.version import Version


def _values(stated: Flags, known: dict[str, Flag]) -> dict[str, Any]:
    return {
        known[name].field: known[name].parse(value if isinstance(value, list) else [str(value)])
        for name, value in stated.items()
        if name in known
    }


def discover(inventory: Inventory, config: Config) -> Settings:
    from whyscale.cluster.config import AutoscalerConfig

    stated = config.cluster_autoscaler or AutoscalerConfig()
    nodes = inventory.of(NodeObject)
    kubelets = [Version.parse(text) for node in nodes if (text := node.status.node_info.kubelet_version)]
    text = config.kubernetes_version or inventory.server_version
    fallback = Version.parse(stated.version) if stated.version else Kubernetes.NEWEST
    kubernetes = Version.parse(text) if text else max(kubelets, default=fallback)
    version = Version.parse(stated.version) if stated.version else Version(*kubernetes.line)
    profile = stated.profile or "upstream"
    defaults = flag_defaults(profile, version)
    values: dict[str, Any] = defaults.of_version | defaults.of_provider | _values(stated.flags, autoscaler_flags())
    groups, taken = [], set[str]()
    for group in config.node_groups or ():
        members = tuple(
            node.metadata.name
            for node in nodes
            if node.metadata.name not in taken and group.selector.items() <= node.metadata.labels.items()
        )
        taken.update(members)
        groups.append(
            NodeGroup(
                name=group.name,
                id=group.name,
                pool=group.name,
                nodes=members,
                min=group.min,
                max=group.max,
                provenance=Provenance("config"),
                template=group.template,
            )
        )
    if config.node_groups is None and nodes:
        everything = tuple(node.metadata.name for node in nodes)
        guess = Provenance("inferred")
        groups = [
            NodeGroup(name="nodes", id="nodes", pool="nodes", nodes=everything, min=None, max=None, provenance=guess)
        ]
    priorities = {}
    for found in inventory.of(ConfigMap):
        if found.data.priorities:
            import yaml

            priorities = {key: tuple(value) for key, value in yaml.safe_load(found.data.priorities).items()}
    given = {*stated.flags, *config.controller_manager.flags}
    names = ("now", "kubernetesVersion", "clusterAutoscaler", "clusterAutoscaler.profile", "clusterAutoscaler.version")
    return Settings(
        config=config,
        now=config.now.timestamp() if config.now else inventory.captured_at or 0,
        provider="",
        kubernetes=kubernetes,
        hpa=HpaFlags(**_values(config.controller_manager.flags, hpa_flags())),
        autoscaler=Autoscaler(
            presence="found" if config.cluster_autoscaler or config.node_groups else "unknown",
            profile=profile,
            version=version,
            flags=AutoscalerFlags(**values),
            groups=tuple(sorted(groups, key=lambda group: group.name)),
            priorities=priorities,
        ),
        provenance=dict.fromkeys(names, Provenance("config"))
        | {name: Provenance("config" if name in given else "default") for name in autoscaler_flags() | hpa_flags()},
    )
