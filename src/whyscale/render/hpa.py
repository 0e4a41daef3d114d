"""What an HPA does and why, in words and sums."""

from collections.abc import Iterator

from whyscale.hpa.verdict import Failure, Fault, HpaVerdict, MetricSpec, MetricVerdict, Proposal, Tolerance, Why
from whyscale.kube.quantity import from_milli
from whyscale.render.words import amount, called, count, listed, resource_name


def metric_label(spec: MetricSpec) -> str:
    return resource_name(spec.name) + (f" of container {spec.container}" if spec.container else "")


def value_text(spec: MetricSpec, value: int) -> str:
    """A target, a current value or a threshold."""
    return f"{value}%" if spec.target_type == "Utilization" else _measured(spec, value)


def _measured(spec: MetricSpec, thousandths: int) -> str:
    if spec.of_resource:
        return amount(spec.name, from_milli(spec.name, thousandths))
    return f"{thousandths / 1000:,.3f}".rstrip("0").removesuffix(".")


def reading(metric: MetricVerdict) -> str:
    spec = metric.spec
    current = value_text(spec, metric.proposal.current) if metric.proposal else "unknown"
    return f"{metric_label(spec)} is {current} against a target of {value_text(spec, spec.target)}"


def tolerance_text(tolerance: Tolerance) -> str:
    if tolerance.down == tolerance.up:
        return f"the {tolerance.up * 100:g}% tolerance"
    return f"its tolerance of {tolerance.down * 100:g}% down and {tolerance.up * 100:g}% up"


def failure_text(spec: MetricSpec, failure: Failure) -> str:
    name = resource_name(spec.name)
    match failure.fault:
        case Fault.MISSING_REQUEST:
            container = f"container {failure.container} of " if failure.container else ""
            return f"{container}pod {failure.pod} has no {name} request"
        case Fault.MISSING_CONTAINER:
            return f"pod {failure.pod} has no container {failure.container}"
        case Fault.ZERO_REQUEST:
            return f"its pods request no {name}"
        case Fault.NO_PODS:
            return "its target has no pods"
        case Fault.NO_SAMPLES:
            return f"the metrics API has no value for {name}"
        case Fault.NO_READY_PODS:
            return f"no ready pod has a sample of {name}"
        case Fault.INVALID_SPEC:
            return f"its {spec.type or 'untyped'} metric is not validly specified"
        case Fault.REPORTED:
            return f"its own status says that it cannot read {name}"


def summary(verdict: HpaVerdict) -> str:
    """A clause whose subject is the HPA."""
    spec, current, desired = verdict.hpa.spec, verdict.current, verdict.desired
    if stopped := _stopped(verdict):
        return stopped
    metric = verdict.metrics[verdict.deciding or 0]
    ratio = f"{metric.proposal.ratio:.3f}".rstrip("0").removesuffix(".") if metric.proposal else "unknown"
    wants = f"wants {count(verdict.recommendation or 0, 'replica')} ({reading(metric)})"
    holds = f"holds at {count(current or 0, 'replica')}: {reading(metric)}"
    moves = "" if desired == current else f", so it goes from {current} to {desired}"
    match verdict.why:
        case Why.WITHIN_TOLERANCE if not moves:
            return f"{holds}, a ratio of {ratio}, within {tolerance_text(verdict.tolerance)}"
        case Why.ROUNDING if metric.proposal:
            return f"{holds}, but {ratio} × {count(metric.proposal.pods, 'pod')} rounds up to {current}"
        case Why.POD_COUNT if metric.proposal:
            return (
                f"{holds}, but the ratio of {ratio} multiplies only the {count(metric.proposal.pods, 'pod')} measured"
            )
        case Why.CORRECTION:
            return f"{holds}, but pods that are not ready or have no sample count against any move"
        case Why.MIN_REPLICAS:
            return f"{wants}, but minReplicas is {spec.min_replicas}{moves}"
        case Why.MAX_REPLICAS:
            return f"{wants}, but maxReplicas is {spec.max_replicas}{moves}"
        case Why.RATE_LIMIT:
            return f"{wants}, but may only move so fast{moves}"
        case Why.POLICY_DISABLED:
            return f"{wants}, but its behavior disables scaling in that direction"
        case Why.STABILIZING:
            return f"{wants}, but is waiting out its stabilization window{moves}"
    return (
        f"scales {'up' if (desired or 0) > (current or 0) else 'down'} from {current} to {desired}: {reading(metric)}"
    )


def _stopped(verdict: HpaVerdict) -> str | None:
    """The cases in which no proposal decides."""
    spec, target = verdict.hpa.spec, called(verdict.target)
    failed = next((failure_text(metric.spec, metric.failure) for metric in verdict.metrics if metric.failure), "")
    return {
        Why.BELOW_MIN: f"raises {count(verdict.current or 0, 'replica')} to its minReplicas of {spec.min_replicas}",
        Why.ABOVE_MAX: f"cuts {count(verdict.current or 0, 'replica')} to its maxReplicas of {spec.max_replicas}",
        Why.METRICS_FAILED: f"cannot scale: {failed}",
        Why.FAILED_METRIC_BLOCKS_SCALE_DOWN: f"cannot scale down while a metric fails: {failed}",
        Why.DISABLED: f"is off, because {target} is scaled to zero",
        Why.NO_TARGET: f"cannot scale: {target} does not exist or cannot be scaled",
        Why.INVALID_SELECTOR: f"cannot scale: {target} has no usable selector",
        Why.AMBIGUOUS_SELECTOR: f"cannot scale: {listed([called(ref) for ref in verdict.rivals])} selects its pods too",
        Why.CANNOT_TELL: "cannot be judged: the input has neither its metrics nor a status that gives them",
    }.get(verdict.why)


def thresholds_text(metric: MetricVerdict) -> str:
    up, down = metric.scales_up_at, metric.scales_down_at
    parts = [f"adds a replica at {value_text(metric.spec, up)}"] if up is not None else []
    parts += (
        [f"removes {'one' if parts else 'a replica'} at {value_text(metric.spec, down)}"] if down is not None else []
    )
    return f"it {listed(parts)}" if parts else ""


def arithmetic(verdict: HpaVerdict, metric: MetricVerdict) -> list[str]:
    """The controller's sums, a line for each step."""
    if metric.failure:
        return [f"fails: {failure_text(metric.spec, metric.failure)}"]
    if metric.proposal is None:
        return ["no value in the input"]
    return [*_pods_counted(metric), _current_value(metric, metric.proposal), *_ratio(verdict, metric, metric.proposal)]


def _pods_counted(metric: MetricVerdict) -> Iterator[str]:
    if (pods := metric.pods) and metric.basis == "samples":
        others = {"not ready": pods.unready, "without a sample": pods.missing, "ending, so ignored": pods.ignored}
        rest = "".join(f", {len(group)} {state}" for state, group in others.items() if group)
        yield f"{count(len(pods.ready), 'pod')} measured{rest}: {listed([pod.name for pod in pods.ready], most=4)}"


def _current_value(metric: MetricVerdict, proposal: Proposal) -> str:
    spec, load, current = metric.spec, metric.load, value_text(metric.spec, proposal.current)
    if metric.basis == "status" or load is None:
        return f"{current}, taken from the HPA's own status: the input has no samples"
    used = _measured(spec, load.usage)
    if spec.target_type == "Utilization":
        return f"{used} used / {_measured(spec, load.request)} requested = {current}"
    if spec.target_type == "Value":
        return f"the value is {current}"
    return f"{used} in all = {current} for each {'pod' if spec.per_pod else 'replica'}"


def _ratio(verdict: HpaVerdict, metric: MetricVerdict, proposal: Proposal) -> Iterator[str]:
    spec, ratio = metric.spec, proposal.ratio
    yield f"{value_text(spec, proposal.current)} / {value_text(spec, spec.target)} target = {ratio:.3f}"
    if proposal.corrected_ratio is not None:
        ratio = proposal.corrected_ratio
        yield f"with cautious stand-ins for the other pods, {ratio:.3f}"
    replicas = count(proposal.replicas, "replica")
    band = f"{1 - verdict.tolerance.down:g} and {1 + verdict.tolerance.up:g}"
    if proposal.why is Why.WITHIN_TOLERANCE:
        yield f"that is between {band}, so it keeps {replicas}"
    elif proposal.why is Why.CORRECTION:
        yield f"that cancels the move, so it keeps {replicas}"
    elif ratio == float("inf"):
        yield f"the total over the target, rounded up, is {replicas}"
    else:
        yield f"{ratio:.3f} × {count(proposal.pods, 'pod')} = {ratio * proposal.pods:.2f}, rounded up to {replicas}"
