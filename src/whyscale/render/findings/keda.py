"""ScaledObjects that do not do what their authors expect."""

from whyscale.explain.findings import keda
from whyscale.keda.decision import PAUSED_SCALE_IN, PAUSED_SCALE_OUT
from whyscale.render.findings.wording import Wording, wording
from whyscale.render.keda import failure_text
from whyscale.render.words import called, duration


@wording.register
def _not_ready(finding: keda.KedaNotReady) -> Wording:
    return Wording(
        f"KEDA cannot use {called(finding.verdict.ref)}: {(finding.verdict.not_ready or '').rstrip('.')}.",
        "Correct that in the ScaledObject",
        "it then scales at once",
    )


@wording.register
def _cron_window(finding: keda.KedaCronWindow) -> Wording:
    return Wording(
        f"A cron trigger of {called(finding.verdict.ref)} starts and ends at {finding.schedule!r}, which KEDA refuses.",
        "Give it a different end",
    )


@wording.register
def _trigger_failing(finding: keda.KedaTriggerFailing) -> Wording:
    message, cure = failure_text(finding.verdict), "Repair the trigger's source or credentials"
    if finding.verdict.scaled.spec.fallback:
        return Wording(message, cure)
    return Wording(message, f"{cure}, and give the ScaledObject a fallback", "a fallback count ignores the load")


@wording.register
def _paused(finding: keda.KedaPaused) -> Wording:
    way = {PAUSED_SCALE_IN: " in", PAUSED_SCALE_OUT: " out"}.get(finding.annotation, " at all")
    return Wording(
        f"{called(finding.verdict.ref)} is annotated {finding.annotation}, so it does not scale{way}.",
        "Remove the annotation",
        "someone may have paused it for maintenance",
    )


@wording.register
def _never_zero(finding: keda.KedaNeverZero) -> Wording:
    return Wording(
        f"{called(finding.verdict.ref)} allows zero replicas, but has only CPU or memory triggers, which are always "
        "active. KEDA's admission webhook refuses that, and without the webhook it never reaches zero.",
        "Add an event trigger, or set minReplicaCount: 1",
        "at zero, only that trigger wakes it",
    )


@wording.register
def _cooldown(finding: keda.KedaCooldownOnlyToZero) -> Wording:
    spec = finding.verdict.scaled.spec
    return Wording(
        f"The cooldownPeriod of {called(finding.verdict.ref)} ({duration(spec.cooldown_period)}) does nothing: it "
        f"delays only the drop to zero, and minReplicaCount is {spec.min_replica_count}.",
        "Under its advanced.horizontalPodAutoscalerConfig, set behavior.scaleDown.stabilizationWindowSeconds instead",
        "a short window invites flapping",
    )


@wording.register
def _immediate_zero(finding: keda.KedaImmediateZero) -> Wording:
    return Wording(
        f"Until {called(finding.verdict.ref)} has been active once, its cooldownPeriod does not apply: an idle poll "
        "removes every replica at once.",
        "Set initialCooldownPeriod",
        "idle pods run a little longer",
    )


@wording.register
def _stuck_lag(finding: keda.KedaStuckLag) -> Wording:
    return Wording(
        f"Kafka lag has kept {called(finding.verdict.ref)} at its maximum for {duration(finding.seconds)}. If the "
        "broker shows lag that never falls on one partition, more replicas cannot help.",
        "Repair that partition, or set excludePersistentLag on the trigger",
        "exclusion hides a real backlog",
    )


@wording.register
def _partition_cap(finding: keda.KedaPartitionCap) -> Wording:
    return Wording(
        f"{called(finding.verdict.ref)} reports a lag of exactly {finding.partitions} times its lagThreshold. If the "
        f"topic has {finding.partitions} partitions, that is KEDA's cap, and the real lag may be far higher.",
        "If so, add partitions",
        "that changes key placement, and cannot be undone",
    )
