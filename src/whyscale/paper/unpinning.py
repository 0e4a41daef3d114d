"""The narrowest patches that let a workload's pods be moved, whether or not their nodes are below the threshold."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import msgspec
from msgspec.structs import replace

from whyscale.cluster.budgets import Budget, EvictionRefusal, computed_allowance
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.cluster.versions import ClusterAutoscaler
from whyscale.cluster_autoscaler.drain import Block, DrainRules
from whyscale.cluster_autoscaler.reasons import PodReason
from whyscale.explain.findings.silencing import silences
from whyscale.kube.names import DO_NOT_DISRUPT, SAFE_TO_EVICT, SAFE_TO_EVICT_LOCAL_VOLUMES
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.policy import BudgetSpec
from whyscale.paper import loosening
from whyscale.paper.changes import Patch
from whyscale.paper.cures import Action, Cure, Obstacle, Risk, Withheld, in_template, patch_of
from whyscale.paper.merging import combined
from whyscale.paper.ownership import is_add_on
from whyscale.paper.rollout import is_held_back, rolls_out

Answer: TypeAlias = Cure | Withheld

DO_NOT_DISRUPT_CODE = "karpenter-do-not-disrupt"
_CODES = {
    PodReason.CONTROLLER_NOT_FOUND: "pod-without-controller",
    PodReason.MIN_REPLICAS: "min-replica-count",
    PodReason.NOT_REPLICATED: "pod-without-controller",
    PodReason.SYSTEM_POD: "system-pod-without-pdb",
    PodReason.NOT_SAFE_TO_EVICT: "safe-to-evict-false",
    PodReason.LOCAL_STORAGE: "local-storage",
}


def unpinning_cures(cluster: Cluster, rules: DrainRules | None = None) -> list[Cure]:
    """For every drain blocker and host port that a patch can cure. `rules` stand in for the autoscaler's own."""
    unpinner = Unpinner(cluster, rules)
    answers = (
        answer
        for workload in sorted(cluster.pods_of)
        for answer in (*unpinner.for_drain(workload), *unpinner.for_placement(workload, ("host-port-floor",)))
    )
    return list(dict.fromkeys(answer for answer in answers if isinstance(answer, Cure)))


def patches_of(cures: Iterable[Cure]) -> tuple[Patch, ...]:
    """An object's strategic patches become one, in the place of the last, so that its pods restart only once."""
    patches: dict[Ref | int, Patch] = {}
    for position, patch in enumerate(patch for cure in cures for patch in cure.patches):
        key = patch.ref if patch.type == "strategic" else position
        earlier = patches.pop(key, None)
        patches[key] = replace(patch, patch=combined(earlier.patch, patch.patch)) if earlier else patch
    return tuple(patches.values())


class Unpinner:
    """Each cure is made once, so a budget over several workloads has one."""

    def __init__(self, cluster: Cluster, rules: DrainRules | None = None, named: Ref | None = None) -> None:
        """A bare pod is never offered for eviction unless it is the one `named`."""
        self._cluster = cluster
        self._rules = rules or DrainRules(cluster, cluster.settings.autoscaler.flags, cluster.settings.now)
        self._named = named
        self._drain: dict[Ref, list[Answer]] = {}
        self._placement: dict[tuple[Ref, str], list[Answer]] = {}
        self._opt_outs: dict[Ref, Answer] = {}
        self._budgets: dict[Budget, Answer] = {}

    def for_drain(self, workload: Ref) -> list[Answer]:
        if workload not in self._drain:
            self._drain[workload] = list(map(self.unless_silenced, self._for_drain(workload)))
        return self._drain[workload]

    def for_do_not_disrupt(self, pod: Pod) -> Answer:
        if (ref := pod.workload) not in self._opt_outs:
            found = self._without_do_not_disrupt(ref, timed=pod.shape.annotations[DO_NOT_DISRUPT] != "true")
            answer = found if isinstance(found, Cure) else Withheld(DO_NOT_DISRUPT_CODE, ref, found)
            self._opt_outs[ref] = self.unless_silenced(answer)
        return self._opt_outs[ref]

    def for_budgets(self, pod: Pod) -> Answer:
        """For a pod that its budgets keep Karpenter from evicting."""
        budgets = self._cluster.budgets.covering(pod.shape)
        if len(budgets) != 1:
            return self.unless_silenced(Withheld("pod-under-two-pdbs", pod.workload, Obstacle.SEVERAL_BUDGETS))
        return self.unless_silenced(self._for_budget(budgets[0]))

    def for_placement(self, workload: Ref, codes: Iterable[str]) -> Iterator[Answer]:
        """For the rules, by the codes of their findings, that keep its replicas off one another's nodes."""
        for code in codes:
            if (workload, code) not in self._placement:
                self._placement[workload, code] = list(map(self.unless_silenced, self._loosened(workload, code)))
            yield from self._placement[workload, code]

    def _loosened(self, ref: Ref, code: str) -> Iterator[Answer]:
        pods, workload = self._cluster.pods_of.get(ref, []), self._cluster.workloads.get(ref)
        if len(pods) < (1 if code == loosening.PREFERENCES else 2) or pods[0].is_daemon or pods[0].is_mirror:
            return
        for applies, loosen in loosening.RULES[code]:
            if not applies(pods[0].shape):
                continue
            found: Cure | Obstacle = self._template_obstacle(ref) or Obstacle.NOT_ROLLED_OUT
            if found is Obstacle.NOT_ROLLED_OUT and workload and rolls_out(workload):
                found = loosen(self._cluster, workload)
            yield found if isinstance(found, Cure) else Withheld(code, ref, found)

    def unless_silenced(self, answer: Answer) -> Answer:
        about = {answer.subject, *(answer.workloads if isinstance(answer, Cure) else ())}
        silenced = any(silences(self._cluster, answer.code, ref) for ref in about)
        return Withheld(answer.code, answer.subject, Obstacle.SILENCED) if silenced else answer

    def _for_drain(self, ref: Ref) -> Iterator[Answer]:
        cluster = self._cluster
        pods = [pod for pod in cluster.pods_of.get(ref, ()) if not pod.shape.terminating and not pod.is_daemon]
        blocks: dict[PodReason, list[Block]] = {}
        spent: dict[Budget, None] = {}
        for pod in pods:
            found = self._rules.judge(pod).blocks
            for block in found:
                blocks.setdefault(block.reason, []).append(block)
            by_budget = any(block.reason is PodReason.NOT_ENOUGH_PDB for block in found)
            if by_budget or cluster.budgets.eviction_refusal(pod) is EvictionRefusal.BUDGET_SPENT:
                spent |= {b: None for b in cluster.budgets.covering(pod.shape) if b.allowance.disruptions < 1}
        for reason, code in _CODES.items():
            if reason in blocks:
                cure = self._lift(ref, pods, reason, blocks[reason])
                yield cure if isinstance(cure, Cure) else Withheld(code, ref, cure)
        if any(cluster.budgets.eviction_refusal(pod) is EvictionRefusal.SEVERAL_BUDGETS for pod in pods):
            yield Withheld("pod-under-two-pdbs", ref, Obstacle.SEVERAL_BUDGETS)
        for budget in spent:
            yield self._for_budget(budget)

    def _for_budget(self, budget: Budget) -> Answer:
        if budget not in self._budgets:
            self._budgets[budget] = self._relaxed(budget)
        return self._budgets[budget]

    def _without_do_not_disrupt(self, ref: Ref, timed: bool) -> Cure | Obstacle:
        if timed:
            return Obstacle.CLEARS_ITSELF
        if obstacle := self._template_obstacle(ref):
            return obstacle
        workload = self._cluster.workloads.get(ref)
        if workload and DO_NOT_DISRUPT not in workload.template.metadata.annotations:
            return Obstacle.INJECTED
        return Cure(
            code=DO_NOT_DISRUPT_CODE,
            action=Action.DROP_OPT_OUT,
            risk=Risk.HIGH,
            subject=ref,
            workloads=(ref,),
            patches=tuple(self._annotating(ref, self._cluster.pods_of.get(ref, []), {DO_NOT_DISRUPT: None})),
            names=(DO_NOT_DISRUPT,),
        )

    def _lift(self, ref: Ref, pods: list[Pod], reason: PodReason, blocks: list[Block]) -> Cure | Obstacle:
        if reason is PodReason.SYSTEM_POD:
            return self._new_budget(ref, pods, blocks[0])
        if reason in (PodReason.CONTROLLER_NOT_FOUND, PodReason.MIN_REPLICAS):
            return Obstacle.NO_PATCH
        if obstacle := self._template_obstacle(ref):
            return obstacle
        workload, names = self._cluster.workloads.get(ref), tuple(sorted({n for block in blocks for n in block.names}))
        action, risk = Action.EVICT_BARE_POD, Risk.HIGH
        annotations: dict[str, str | None] = {SAFE_TO_EVICT: "true"}
        if reason is PodReason.NOT_SAFE_TO_EVICT:
            if workload and workload.template.metadata.annotations.get(SAFE_TO_EVICT) != "false":
                return Obstacle.INJECTED
            action, annotations = Action.DROP_OPT_OUT, {SAFE_TO_EVICT: None if workload else "true"}
        elif reason is PodReason.LOCAL_STORAGE:
            action = Action.EVICT_DESPITE_VOLUMES
            if self._rules.version in ClusterAutoscaler.SAFE_TO_EVICT_LOCAL_VOLUMES:
                listed = pods[0].shape.annotations.get(SAFE_TO_EVICT_LOCAL_VOLUMES, "").split(",")
                every = dict.fromkeys(filter(None, (*map(str.strip, listed), *names)))
                action, annotations = Action.EVICT_VOLUMES, {SAFE_TO_EVICT_LOCAL_VOLUMES: ",".join(every)}
                on_host = any(volume.host_path and volume.name in names for volume in pods[0].shape.spec.volumes)
                risk = Risk.HIGH if on_host or ref.kind != "Deployment" else Risk.MEDIUM
        patches = tuple(self._annotating(ref, pods, annotations))
        return Cure(
            code=_CODES[reason], action=action, risk=risk, subject=ref, workloads=(ref,), patches=patches, names=names
        )

    def _template_obstacle(self, ref: Ref) -> Obstacle | None:
        if is_add_on(self._cluster, ref):
            return Obstacle.ADD_ON
        if ref.kind in ("Job", "CronJob"):
            return Obstacle.JOB
        if ref.kind == "Pod":
            return None if ref == self._named else Obstacle.BARE_POD
        return None if self._cluster.workloads.get(ref) else Obstacle.NO_TEMPLATE

    def _annotating(self, ref: Ref, pods: Sequence[Pod], annotations: dict[str, str | None]) -> Iterator[Patch]:
        """Pods that no rollout will reach are annotated where they run."""
        metadata = {"annotations": annotations}
        if workload := self._cluster.workloads.get(ref):
            yield patch_of(self._cluster, ref, "strategic", in_template(metadata=metadata))
        for pod in pods:
            if not workload or not rolls_out(workload) or is_held_back(workload, pod):
                yield patch_of(self._cluster, pod.source.ref, "merge", {"metadata": metadata})

    def _new_budget(self, ref: Ref, pods: list[Pod], block: Block) -> Cure | Obstacle:
        """It is an object of the user's own, so it suits a provider's add-on too."""
        cluster, workload = self._cluster, self._cluster.workloads.get(ref)
        if block.actual is not None and block.limit != float("inf"):
            return Obstacle.CLEARS_ITSELF
        if not cluster.knows("PodDisruptionBudget"):
            return Obstacle.BUDGETS_UNKNOWN
        if ref.kind in ("Job", "CronJob") or not workload or not workload.spec.selector:
            return self._template_obstacle(ref) or Obstacle.NO_PATCH
        name = ref.name
        while (budget := Ref("PodDisruptionBudget", ref.namespace, name)) in self._budget_refs:
            name += "-drain"
        self._budget_refs.add(budget)
        spec = BudgetSpec(workload.spec.selector, max_unavailable=1)
        version = patch_of(cluster, budget, "create", {}).api_version
        manifest: dict[str, Any] = {"apiVersion": version, "kind": budget.kind}
        manifest["metadata"] = {"name": name, "namespace": ref.namespace}
        manifest["spec"] = msgspec.json.decode(msgspec.json.encode(spec))
        return Cure(
            code="system-pod-without-pdb",
            action=Action.ADD_BUDGET,
            risk=Risk.LOW if len(pods) > 1 else Risk.MEDIUM,
            subject=budget,
            workloads=(ref,),
            patches=(patch_of(cluster, budget, "create", manifest),),
            after=len(pods),
        )

    @cached_property
    def _budget_refs(self) -> set[Ref]:
        return {budget.ref for budget in self._cluster.budgets}

    def _relaxed(self, budget: Budget) -> Answer:
        cluster, code, spec = self._cluster, "pdb-allows-zero", budget.source.spec
        pods = cluster.select(budget.ref.namespace, budget.selector)
        workloads = tuple(sorted({pod.workload for pod in pods}))
        if budget.source.metadata.labels and is_add_on(cluster, budget.ref):  # A provider labels what it ships.
            return Withheld(code, budget.ref, Obstacle.ADD_ON)
        relaxed = computed_allowance(BudgetSpec(max_unavailable=1), pods, cluster.workloads)
        # A budget that its own pods would satisfy is spent only for now, or by pods that we cannot see.
        if not relaxed.disruptions or computed_allowance(spec, pods, cluster.workloads).disruptions:
            return Withheld(code, budget.ref, Obstacle.UNHEALTHY if relaxed.expected else Obstacle.NO_PATCH)
        by_minimum = spec.max_unavailable is None
        return Cure(
            code=code,
            action=Action.RELAX_BUDGET,
            risk=Risk.MEDIUM if relaxed.expected > 1 else Risk.HIGH,
            subject=budget.ref,
            workloads=workloads,
            patches=(patch_of(cluster, budget.ref, "merge", {"spec": {"minAvailable": None, "maxUnavailable": 1}}),),
            names=(f"minAvailable: {spec.min_available}" if by_minimum else f"maxUnavailable: {spec.max_unavailable}",),
            after=relaxed.expected,
        )
