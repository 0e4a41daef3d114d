"""What KEDA does with a ScaledObject, in words."""

from collections.abc import Iterable, Iterator

from whyscale.explain.analysis import Analysis
from whyscale.hpa.verdict import HpaVerdict
from whyscale.keda import decision
from whyscale.keda.decision import Action
from whyscale.keda.judge import KedaVerdict
from whyscale.render.data import Part
from whyscale.render.hpa import summary
from whyscale.render.words import called, count, duration, listed

_STATES = {
    Action.PAUSED: "paused",
    Action.ACTIVATES: "waking",
    Action.SCALE_OUT_PAUSED: "scale-out paused",
    Action.ACTIVE: "active",
    Action.TRIGGER_ERROR: "a trigger fails",
    Action.SCALE_IN_PAUSED: "scale-in paused",
    Action.COOLING_DOWN: "cooling down",
    Action.DEACTIVATES: "going idle",
    Action.RAISES_TO_MINIMUM: "going to its minimum",
    Action.INACTIVE: "inactive",
}


class ScaledObjectReport(Part, frozen=True, kw_only=True):
    namespace: str
    name: str
    target: str
    hpa: str | None
    """The name of the HPA that KEDA keeps for it. Null if the input has none, as while it is paused."""
    min_replicas: int
    max_replicas: int
    current_replicas: int | None
    desired_replicas: int | None
    """After KEDA's next poll or, where that leaves it to the HPA, after the HPA's next reconcile."""
    active: bool | None
    action: str | None
    """KEDA's own step. Null if it is not ready, or the input shows too little."""
    cooldown_seconds_left: float | None
    state: str
    """A few words for a table."""
    message: str
    notes: list[str]


def scaled_object_reports(analysis: Analysis, verdicts: Iterable[KedaVerdict]) -> list[ScaledObjectReport]:
    hpas = {hpa.ref: hpa for hpa in analysis.hpas}
    return [_report(verdict, hpas.get(verdict.hpa), analysis.cluster.settings.now) for verdict in verdicts]


def _report(verdict: KedaVerdict, hpa: HpaVerdict | None, now: float) -> ScaledObjectReport:
    spec, step = verdict.scaled.spec, verdict.step
    desired = step.replicas if step else None
    if step and step.action is not Action.PAUSED and step.replicas and step.replicas == verdict.current:
        desired = hpa.desired if hpa else None
    state = _STATES[step.action] if step else "not judged" if verdict.not_ready is None else "not ready"
    return ScaledObjectReport(
        namespace=verdict.ref.namespace,
        name=verdict.ref.name,
        target=str(verdict.target),
        hpa=hpa.ref.name if hpa else None,
        min_replicas=spec.min_replica_count,
        max_replicas=spec.max_replica_count,
        current_replicas=verdict.current,
        desired_replicas=desired,
        active=verdict.active,
        action=step.action.value if step else None,
        cooldown_seconds_left=step.until - now if step and step.until is not None else None,
        state="in fallback" if verdict.falling_back and state != "paused" else state,
        message=f"It {_summary(verdict, hpa, now)}.",
        notes=list(_notes(verdict, hpa)),
    )


def _summary(verdict: KedaVerdict, hpa: HpaVerdict | None, now: float) -> str:
    if (step := verdict.step) is None:
        if verdict.not_ready is not None:
            return f"is not ready, so KEDA does not scale it: {verdict.not_ready.rstrip('.')}"
        return f"cannot be judged: the input lacks its {'target' if verdict.current is None else 'status'}"
    resting, replicas = decision.resting_count(verdict.scaled), count(step.replicas, "replica")
    hpa_decides = f"its HPA {summary(hpa)}" if hpa else "its HPA, which the input lacks, decides"
    match step.action:
        case Action.PAUSED:
            return f"is paused at {replicas}; KEDA deletes its HPA until the annotation is removed"
        case Action.ACTIVATES:
            return f"is active, so KEDA goes from {verdict.current} to {replicas}, and its HPA takes over"
        case Action.SCALE_OUT_PAUSED:
            return f"is active, but stays at {replicas} because scale-out is paused"
        case Action.ACTIVE:
            return f"is active, and {hpa_decides}"
        case Action.TRIGGER_ERROR:
            return f"has a failing trigger, so KEDA leaves it at {replicas}"
        case Action.SCALE_IN_PAUSED:
            return f"is inactive, but stays at {replicas} because scale-in is paused"
        case Action.COOLING_DOWN:
            return (
                f"is inactive and cooling down: unless a trigger wakes, KEDA goes from {replicas} straight to "
                f"{resting} in {duration((step.until or now) - now)}"
            )
        case Action.DEACTIVATES:
            return f"is inactive and past its cooldown, so KEDA goes from {verdict.current} straight to {replicas}"
        case Action.RAISES_TO_MINIMUM:
            return f"is below its minReplicaCount, so KEDA raises it to {replicas}"
        case Action.INACTIVE if resting is None:
            return f"is inactive, but has a minimum, so {hpa_decides}"
    return f"is inactive, so it rests at {replicas} until a trigger wakes it"


def failure_text(verdict: KedaVerdict) -> str:
    fallback, current = verdict.scaled.spec.fallback, verdict.current
    fails = f"A trigger of {called(verdict.ref)} is failing"
    if fallback is None and current == 0:
        return f"{fails}, so it cannot wake the workload from zero."
    if fallback is None:
        return f"{fails} and there is no fallback, so the count cannot follow it, and cannot fall."
    if not verdict.falling_back:
        return f"{fails}. After more than {count(fallback.failure_threshold, 'failure')} in a row, it falls back."
    replicas = None if current is None else decision.fallback_replicas(fallback, current)
    asked = "its fallback" if replicas is None else f"a fallback of {count(replicas, 'replica')}"
    return f"{fails}, so KEDA asks the HPA for {asked}. The HPA's windows and other metrics still apply."


def _notes(verdict: KedaVerdict, hpa: HpaVerdict | None) -> Iterator[str]:
    scaled, resting = verdict.scaled, decision.resting_count(verdict.scaled)
    spec = scaled.spec
    if decision.is_set(scaled, decision.FORCE_ACTIVATION):
        yield f"The annotation {decision.FORCE_ACTIVATION} keeps it active."
    elif resting is not None and not decision.is_always_active(scaled):
        events = [trigger for trigger in spec.triggers if not trigger.of_resource]
        wakes = [
            "a cron window is open" if t.type == "cron" else f"{t.type} is above {decision.activation_threshold(t):g}"
            for t in events
        ]
        yield f"It is active while {listed(wakes, joiner='or')}; KEDA looks every {duration(spec.polling_interval)}."
        yield (
            f"{duration(spec.cooldown_period)} after it was last active, KEDA drops it to {resting} from any count, "
            "whatever the HPA's windows and any CPU or memory trigger say."
        )
    if hpa and verdict.current == 0:
        yield "At zero its HPA shows ScalingDisabled, which is normal."
