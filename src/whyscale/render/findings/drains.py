"""Pods that the autoscaler will not evict."""

from whyscale.explain.findings.drains import (
    LocalStorage,
    PodWithoutController,
    SafeToEvictFalse,
    SystemPodWithoutPdb,
    TooFewReplicasToMove,
    WaitsForCompletion,
)
from whyscale.kube.names import SAFE_TO_EVICT, SAFE_TO_EVICT_LOCAL_VOLUMES
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.words import agree, duration, listed


@wording.register
def _local_storage(finding: LocalStorage) -> Wording:
    volumes = finding.volumes
    kinds = listed(sorted({"hostPath" if volume.host_path else "emptyDir" for volume in volumes}))
    named = f"{kinds}{agree(len(volumes), '', ' volumes')} " + listed([f'"{volume.name}"' for volume in volumes])
    if finding.can_name_volumes:
        annotation = f'{SAFE_TO_EVICT_LOCAL_VOLUMES}: "{",".join(volume.name for volume in volumes)}"'
    else:
        annotation = f'{SAFE_TO_EVICT}: "true"'
    return Wording(
        f"Its {named} {agree(len(volumes), 'blocks', 'block')} the drain of every node that it runs on.",
        f"Annotate its pod template with {annotation}",
        f"what is in {agree(len(volumes), 'that volume', 'those volumes')} is lost on eviction",
    )


@wording.register
def _system_pod(finding: SystemPodWithoutPdb) -> Wording:
    message = "It runs in kube-system and no PDB selects it, so the autoscaler will not evict it"
    if finding.clears_in is not None:
        return Wording(f"{message} while it is young: its newest pod blocks for {duration(finding.clears_in)}.")
    risk = "a lone replica is briefly down when it moves"
    blinds = ", and without metrics-server no HPA sees CPU or memory" * ("metrics-server" in finding.subjects[0].name)
    return Wording(f"{message}.", "Give it a PDB with maxUnavailable: 1", risk + blinds)


@wording.register
def _safe_to_evict_false(finding: SafeToEvictFalse) -> Wording:
    return Wording(
        f'Its {agree(finding.pods, "pod is", f"{finding.pods:,} pods are")} annotated safe-to-evict: "false".',
        "Remove the annotation, or gather such pods on one pool",
        "someone may have set it to protect work that cannot restart",
    )


@wording.register
def _waits_for_completion(finding: WaitsForCompletion) -> Wording:
    return Wording('It is annotated safe-to-evict: "on-completion", so its nodes stay until its pods finish.')


@wording.register
def _without_controller(finding: PodWithoutController) -> Wording:
    if finding.missing:
        return Wording(
            f"Its controller, {finding.missing}, no longer exists, so nothing would recreate it.",
            "Delete the pod if it is a leftover, or restore its controller",
            "a deleted pod does not come back",
        )
    if finding.custom_kind:
        return Wording(
            f"Its pods belong to a {finding.custom_kind}, a kind that the autoscaler does not trust to recreate them.",
            f'Annotate its pods with {SAFE_TO_EVICT}: "true"',
            "safe only if that controller does recreate them",
        )
    return Wording(
        "It has no controller, so nothing would recreate it after an eviction.",
        "Run it under a Deployment or a Job, or delete it",
        "whatever the pod holds is lost when it stops",
    )


@wording.register
def _too_few_replicas(finding: TooFewReplicasToMove) -> Wording:
    return Wording(
        f"The autoscaler moves no pod of a ReplicaSet with fewer than {finding.minimum} replicas (min-replica-count).",
        f"Run {finding.minimum} replicas, or lower that flag",
        "a workload with few replicas loses more when one moves",
    )
