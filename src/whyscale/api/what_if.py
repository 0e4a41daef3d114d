"""`what-if`, from a cluster and changes to their document."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from whyscale.api.explain import focus_on
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.config import Flags
from whyscale.cluster.discovery.events import testimony_of
from whyscale.cluster.testimony import Testimony
from whyscale.errors import UsageError
from whyscale.explain.analysis import Analysis
from whyscale.explain.findings import find
from whyscale.explain.focus import Focus
from whyscale.explain.subjects import ALIASES, find_subject
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.meta import Ref
from whyscale.paper import Changes, Patch, apply_with_effects
from whyscale.paper.karpenter import no_longer_spared
from whyscale.progress import Progress, silent
from whyscale.render.explain.build import explanation
from whyscale.render.what_if.build import Side, comparison
from whyscale.render.what_if.document import Comparison


class Asked(NamedTuple):
    """Changes as a person names them."""

    apply: Sequence[str | Patch] = ()
    """Paths, or patches."""
    scale: Mapping[str, int] = {}
    flags: Flags = {}
    remove_nodes: Sequence[str] = ()
    remove_zones: Sequence[str] = ()
    autoscaler_version: str | None = None
    to_karpenter: Sequence[str] = ()


def what_if(cluster: Cluster, asked: Asked, namespace: str | None, progress: Progress = silent) -> Comparison:
    changed, effects = apply_with_effects(cluster, changes_to(cluster, asked, namespace))
    if not any(pod.namespace == namespace for pod in changed.pods):
        focus_on(cluster, None, namespace)  # Refuses a mistyped one.
    # What the real controllers last said is about the cluster as it was.
    before = _side(cluster, testimony_of(cluster.inventory), namespace, progress)
    after = _side(changed, Testimony(), namespace, progress)
    return comparison(before, after, [*effects, *no_longer_spared(cluster, changed, after.removed)])


def _side(cluster: Cluster, testimony: Testimony, namespace: str | None, progress: Progress) -> Side:
    analysis = Analysis(cluster, testimony, progress)
    return Side.of(analysis, explanation(analysis, find(analysis), Focus(cluster, None, namespace)))


def changes_to(cluster: Cluster, asked: Asked, namespace: str | None = None) -> Changes:
    """Reads the files and looks up the names. Raises InputError or UsageError."""
    from whyscale.sources.changes import read_patches

    read = [patch for given in asked.apply for patch in ([given] if isinstance(given, Patch) else read_patches(given))]
    homes: dict[tuple[str, str], list[str]] = {}
    for ref in cluster.inventory.origins:
        homes.setdefault((ref.kind, ref.name), []).append(ref.namespace)
    patches = tuple(replace(patch, namespace=_namespace(patch, namespace, homes)) for patch in read)
    return Changes(
        patches=patches,
        replicas={_scaled(cluster, subject, namespace, patches): count for subject, count in asked.scale.items()},
        flags=asked.flags,
        autoscaler_version=asked.autoscaler_version,
        lost_nodes=tuple(find_subject(cluster, f"node/{name.rpartition('/')[2]}").name for name in asked.remove_nodes),
        lost_zones=tuple(asked.remove_zones),
        to_karpenter=(asked.to_karpenter,) if isinstance(asked.to_karpenter, str) else tuple(asked.to_karpenter),
    )


def _namespace(patch: Patch, given: str | None, homes: dict[tuple[str, str], list[str]]) -> str:
    """Manifests often name none. A name that is unique in the cluster then says which is meant."""
    if patch.kind in KINDS and not KINDS[patch.kind].namespaced:
        return ""
    if stated := patch.namespace or given:
        return stated
    known = sorted(homes.get((patch.kind, patch.name), ["default"]))
    if len(known) > 1 and "default" not in known:
        raise UsageError(f"{patch.kind} {patch.name} is in {known[0]} and {known[1]}; choose the namespace with -n.")
    return known[0] if len(known) == 1 else "default"


def _scaled(cluster: Cluster, subject: str, namespace: str | None, patches: Sequence[Patch]) -> Ref:
    """It may be a workload that the same change creates."""
    for patch in patches:
        kind, _, name = subject.partition("/")
        is_named = name in (patch.name, patch.ref.key) and kind.lower() in ALIASES.get(patch.kind, ())
        if is_named and not cluster.inventory.get(patch.ref):
            return patch.ref
    return find_subject(cluster, subject, namespace)
