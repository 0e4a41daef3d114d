"""What the workload controllers and the HPAs do about changed objects. The placement's trials undo it all."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count, islice

from msgspec.structs import replace

from whyscale.cluster.pod import Pod
from whyscale.cluster.scale_in import Standing, scale_in_order
from whyscale.errors import UsageError
from whyscale.hpa import HpaJudge
from whyscale.keda import hpas as keda
from whyscale.keda.decision import is_paused
from whyscale.keda.judge import KedaVerdict, judge_scaled_objects
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.meta import Object, Ref
from whyscale.kube.objects.pods import PodObject, PodStatus
from whyscale.kube.objects.scalers import ScaledObject
from whyscale.kube.objects.workloads import Workload
from whyscale.paper.changes import Effect, Happening, Patch
from whyscale.paper.daemons import nodes_suiting, sync_daemons
from whyscale.paper.hpas import requests_read, target_ref
from whyscale.paper.keda import count_kept, replicas_set, rewritten
from whyscale.paper.patching import can_create, no_such_object, patched
from whyscale.paper.replicas import Revision, replica, same_template, settled
from whyscale.paper.rollout import is_held_back, pace_of, roll, rolls_out, schedule, take_off
from whyscale.scheduler.placement import Placement

SCALABLE = ("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController")
MOST_REPLICAS = 150_000
"""Kubernetes' own limit for a whole cluster."""


class Controllers:
    def __init__(self, placement: Placement) -> None:
        self.placement = placement
        self.cluster = placement.cluster
        self.objects: dict[Ref, Object] = {}
        """Those that differ from the cluster's."""
        self.pods_of: dict[Ref, list[Pod]] = {}
        """For each workload that was touched, its pods that are not terminating. The placement says where they are."""
        self.deleted: dict[Ref, None] = {}
        """The HPAs of ScaledObjects that were paused."""
        self.hpa_of = {target_ref(hpa): hpa.ref for hpa in self.cluster.hpas}

    @cached_property
    def judge(self) -> HpaJudge:
        return HpaJudge(self.cluster)

    @cached_property
    def _keda(self) -> dict[Ref, KedaVerdict]:
        return {verdict.ref: verdict for verdict in judge_scaled_objects(self.cluster)}

    def get(self, ref: Ref) -> Object | None:
        return None if ref in self.deleted else self.objects.get(ref) or self.cluster.inventory.get(ref)

    def pods(self, workload: Ref) -> list[Pod]:
        if workload in self.pods_of:
            return self.pods_of[workload]
        return [pod for pod in self.cluster.pods_of.get(workload, ()) if not pod.shape.terminating]

    def apply(self, patches: Iterable[Patch], replicas: Mapping[Ref, int] = {}) -> list[Effect]:
        """Makes all the edits, then lets the controllers act on them."""
        before: dict[Ref, Object | None] = {}
        for patch in (*patches, *(self._scaling(ref, wanted) for ref, wanted in sorted(replicas.items()))):
            current = self.get(patch.ref)
            if current is None and not can_create(patch):
                known = self.cluster.inventory.of(KINDS[patch.kind].type)
                raise no_such_object(patch.ref, (found.ref for found in known))
            before.setdefault(patch.ref, current)
            self.placement.assign(self.objects, patch.ref, patched(current, patch))
        effects = [Effect(Happening.NO_EFFECT, ref) for ref, was in before.items() if was == self.objects[ref]]
        changed = {ref: was for ref, was in before.items() if was != self.objects[ref]}
        for ref, was in list(changed.items()):
            if isinstance(edited := self.objects[ref], ScaledObject):
                changed = self._sync_keda(was if isinstance(was, ScaledObject) else None, edited) | changed
            elif isinstance(edited, Hpa) and keda.owner_of(edited):
                effects.append(Effect(Happening.KEDA_WOULD_UNDO, ref))
        for ref in list(changed):
            if isinstance(hpa := self.objects[ref], Hpa):
                self.placement.assign(self.hpa_of, target_ref(hpa), ref)
                changed.setdefault(target_ref(hpa), self.get(target_ref(hpa)))
        for ref, was in sorted(changed.items(), key=lambda entry: entry[0]):
            if isinstance(now := self.get(ref), Workload):
                effects += self._sync(was if isinstance(was, Workload) else None, now)
            elif isinstance(now, PodObject):
                self._sync_pod(now, is_new=was is None)
        return [*effects, *self._undone_by_keda(replicas)]

    def _undone_by_keda(self, replicas: Mapping[Ref, int]) -> Iterator[Effect]:
        for verdict in self._keda.values() if replicas else ():
            asked, scaled = replicas.get(verdict.target), self.get(verdict.ref)
            if asked is None or not isinstance(scaled, ScaledObject):
                continue
            if (ends := count_kept(verdict, scaled, asked)) != asked:
                yield Effect(Happening.KEDA_WOULD_UNDO, verdict.target, asked, ends)

    def lose(self, nodes: Iterable[int]) -> list[Effect]:
        """The nodes vanish. Returns without placing the pods that their controllers make again."""
        lost: set[Pod] = set()
        for at in nodes:
            lost.update(self.placement.pods_on(at))
            self.placement.close(at)
        gone = {pod for pod in lost if pod.is_daemon or pod.is_mirror or pod.shape.controller is None}
        for workload in sorted({pod.workload for pod in lost}):
            self.placement.assign(self.pods_of, workload, [pod for pod in self.pods(workload) if pod not in gone])
        bare = sorted(pod.workload for pod in gone if not pod.is_daemon and not pod.is_mirror)
        return [Effect(Happening.LOST_FOR_GOOD, ref) for ref in bare]

    def welcome(self, nodes: Sequence[int]) -> None:
        """Each DaemonSet starts its pod on the nodes that are new."""
        older = ~self.placement.table.only(nodes)
        for workload in self.cluster.workloads if nodes else ():
            if workload.kind == "DaemonSet":
                pods = self.pods(workload.ref)
                before = nodes_suiting(self.placement, workload) & older
                pods = sync_daemons(self.placement, workload, dict(zip(pods, pods, strict=True)), before)
                self.placement.assign(self.pods_of, workload.ref, pods)

    def _sync_keda(self, old: ScaledObject | None, new: ScaledObject) -> dict[Ref, Object | None]:
        """Returns the objects that it changes, as they were."""
        assign, before = self.placement.assign, {}
        hpa = self.get(ref := keda.hpa_ref(new))
        if is_paused(new):
            assign(self.deleted, ref, None)
        else:
            before[ref] = hpa
            assign(self.objects, ref, rewritten(hpa if isinstance(hpa, Hpa) else None, old, new))
        target = self.get(keda.target_ref(new))
        if not isinstance(target, Workload):
            return before
        if (replicas := replicas_set(self._keda.get(new.ref), new, target.replicas)) is not None:
            before[target.ref] = target
            assign(self.objects, target.ref, patched(target, self._scaling(target.ref, replicas)))
        return before

    def _scaling(self, ref: Ref, replicas: int) -> Patch:
        if ref.kind not in SCALABLE:
            raise UsageError(f"{ref} cannot be scaled; name a Deployment or a StatefulSet.")
        if (found := self.get(ref)) and (owner := found.metadata.controller) and owner.kind == "Deployment":
            raise UsageError(f"{ref} belongs to a Deployment; scale deploy/{owner.name} instead.")
        body = {"spec": {"replicas": replicas}}
        return Patch(api_version="", kind=ref.kind, namespace=ref.namespace, name=ref.name, type="merge", patch=body)

    def _sync(self, old: Workload | None, new: Workload) -> list[Effect]:
        ref, placement = new.ref, self.placement
        pods, effects = self.pods(ref), []
        successors = dict(zip(pods, pods, strict=True))
        revision = Revision(self.cluster, old, new) if old and not same_template(old, new) else None
        if revision and rolls_out(new):
            successors |= {pod: revision.of(pod) for pod in pods if not is_held_back(new, pod)}
        if revision and any(pod is successor for pod, successor in successors.items()):
            effects.append(Effect(Happening.NOT_ROLLED_OUT, ref))
        if new.kind == "DaemonSet":
            before = nodes_suiting(placement, old) if old else placement.table.only(())
            pods = sync_daemons(placement, new, successors, before)
        else:
            wanted = self._wanted(old, new, list(successors.values()), effects)
            pods = self._replace(new, successors, wanted, effects)
            model = next(reversed(pods), None)
            if model in successors and model and revision and not new.spec.paused:
                model = revision.of(model)
            pods += self._add(new, pods, wanted - len(pods), model)
        if restarted := len(set(pods) & (set(successors.values()) - successors.keys())):
            effects.append(Effect(Happening.RESTARTED, ref, after=restarted))
        self.placement.assign(self.pods_of, ref, pods)
        return effects

    def _wanted(self, old: Workload | None, new: Workload, pods: list[Pod], effects: list[Effect]) -> int:
        """How many pods there will be. Unless the count changes, a workload that is short of pods stays so."""
        if new.kind not in SCALABLE:
            starts = new.kind == "Job" and (old is None or old.spec.parallelism != new.spec.parallelism)
            replicas = (1 if new.spec.parallelism is None else new.spec.parallelism) if starts else len(pods)
        else:
            replicas, had = self._under_hpa(old, new, pods, effects), old.replicas if old else 0
            status = new.status and replace(new.status, replicas=replicas)
            if replicas != new.replicas or replicas != had:
                self.placement.assign(
                    self.objects, new.ref, replace(new, spec=replace(new.spec, replicas=replicas), status=status)
                )
            if replicas == had:
                return len(pods)
            effects.append(Effect(Happening.RESCALED, new.ref, had, replicas))
        if replicas > MOST_REPLICAS:
            raise UsageError(f"{new.ref} would have {replicas:,} pods, and the limit is {MOST_REPLICAS:,}.")
        return replicas

    def _under_hpa(self, old: Workload | None, new: Workload, pods: list[Pod], effects: list[Effect]) -> int:
        """What an HPA was about to do anyway is no effect of the change, and is left out."""
        ref, asked = new.ref, new.replicas
        hpa = self.get(self.hpa_of[ref]) if ref in self.hpa_of else None
        if not isinstance(hpa, Hpa) or target_ref(hpa) != ref or not asked:
            return asked
        bounded = min(max(asked, hpa.spec.min_replicas), hpa.spec.max_replicas)
        original = self.cluster.inventory.get(hpa.ref)
        requests = requests_read(self.judge.controller, hpa, self.cluster.pods_of.get(ref, []), pods)
        if old is None or asked != old.replicas:
            if bounded != asked:
                effects.append(Effect(Happening.HPA_OVERRULES, ref, asked, bounded))
            # An HPA that found its workload at zero has measured nothing.
            if old and (ends := self.judge.what_if(hpa, requests).settles_at) and ends != bounded:
                effects.append(Effect(Happening.HPA_WOULD_UNDO, ref, bounded, ends))
            return bounded
        if hpa is original and not requests:
            return asked
        verdict = self.judge.what_if(hpa, requests)
        if (settles := verdict.settles_at) is None:
            known = all(metric.proposal and metric.spec.target_type != "Value" for metric in verdict.metrics)
            flaps = verdict.desired if known else None
            effects.append(Effect(Happening.HPA_FLAPS if flaps else Happening.HPA_UNKNOWN, ref))
            return flaps or bounded
        return bounded if isinstance(original, Hpa) and settles == self.judge.what_if(original).settles_at else settles

    def _replace(self, new: Workload, successors: dict[Pod, Pod], wanted: int, effects: list[Effect]) -> list[Pod]:
        placement = self.placement
        standings = [Standing.of(pod)._replace(node=placement.node_of.get(pod)) for pod in successors]
        pods = scale_in_order(standings, self.cluster.settings.now)
        surplus = max(len(pods) - wanted, 0)
        for pod in pods[:surplus]:
            take_off(placement, pod)
        pairs = [(pod, successors[pod]) for pod in pods[surplus:] if successors[pod] is not pod]
        if not roll(placement, pairs, pace_of(new)):
            waits = any(self._pool_can_grow(old.node) for old, _ in pairs if old.node)
            effects.append(Effect(Happening.NEEDS_SURGE_ROOM if waits else Happening.ROLLOUT_STALLS, new.ref))
        return [successors[pod] for pod in pods[surplus:]]

    def _pool_can_grow(self, node: str) -> bool:
        if group := self.cluster.group_of.get(node):
            return group.max is None or len(group.nodes) < group.max
        return self.cluster.settings.karpenter is not None

    def _add(self, workload: Workload, pods: list[Pod], more: int, model: Pod | None) -> list[Pod]:
        stem, taken = workload.metadata.name, {pod.name for pod in pods}
        names = (f"{stem}-{n}" if workload.kind == "StatefulSet" else f"{stem}-new-{n + 1}" for n in count())
        added = []
        for name in islice((name for name in names if name not in taken), max(more, 0)):
            model = replica(self.cluster, workload, name, model)
            added.append(model)
        schedule(self.placement, added)
        return added

    def _sync_pod(self, source: PodObject, *, is_new: bool) -> None:
        cluster, metadata = self.cluster, source.metadata
        if is_new:
            spec = cluster.admission.admit(source.spec, metadata.namespace, metadata.labels)
            source = replace(
                source,
                metadata=replace(metadata, creation_timestamp=settled(cluster)),
                spec=replace(spec, node_name=source.node_name),
                status=PodStatus(),
            )
        pod = cluster.shaper.pod(source)
        siblings = self.pods(pod.workload)
        old = next((found for found in siblings if found.key == pod.key), None)
        if is_new:
            schedule(self.placement, [pod])
        elif old is None:
            return
        elif (at := self.placement.node_of.get(old)) is not None:
            self.placement.remove(old)
            self.placement.add(pod, at)
        self.placement.assign(self.pods_of, pod.workload, [*(found for found in siblings if found is not old), pod])
