"""What a run leaves out or takes for granted, and how it compares with the forecast."""

from collections import defaultdict
from collections.abc import Iterator

from whyscale.cluster_autoscaler.reasons import Reason
from whyscale.explain.karpenter import has_cluster_autoscaler
from whyscale.keda.decision import is_paused
from whyscale.keda.hpas import owner_of
from whyscale.kube.objects.karpenter import NodeClaim, NodePool
from whyscale.render.simulate.document import ForecastCheck, Note
from whyscale.render.words import agree, count, duration, listed
from whyscale.simulate.karpenter_scaler import PASS_PERIOD
from whyscale.simulate.rest import AtRest
from whyscale.simulate.run import Run

_UNSCALED = {
    "broken": "cannot act at all (see explain), so the replicas stay as they are",
    "no-pods": "cannot be simulated: the input has neither the target nor its pods",
    "no-usage": "cannot be simulated: the input has no usage, so the replicas are held; give a CSV with --load",
    "some-usage": "cannot scale down here: the input has no value for one of the metrics; give it with --load",
}


def notes(run: Run) -> list[Note]:
    return [Note(code=code, message=message) for code, message in (*_about_nodes(run), *_about_workloads(run))]


def _about_nodes(run: Run) -> Iterator[tuple[str, str]]:
    cluster = run.scenario.cluster
    autoscaler = cluster.settings.autoscaler
    if run.placement is None:
        yield "no-nodes", "Nodes are not simulated, since the input does not hold all nodes and pods: every pod starts."
        return
    yield from _about_karpenter(run)
    if not has_cluster_autoscaler(cluster.settings):
        return
    if autoscaler.groups and autoscaler.presence != "found":
        seen = "There is no sign of" if autoscaler.presence == "absent" else "The input does not show whether there is"
        yield "no-autoscaler", f"{seen} a node autoscaler. Nodes here move as they would under Cluster Autoscaler."
    if stuck := [group.name for group in autoscaler.groups if group.backoff is not None or not group.healthy]:
        yield "group-cannot-grow", f"{listed(stuck)} cannot grow today (backoff or unhealthy), nor during the run."
    if unknown := [group.name for group in autoscaler.groups if not group.nodes and not group.template]:
        yield "no-template", f"{listed(unknown)} cannot grow here: give an empty group a template with --config."


def _about_karpenter(run: Run) -> Iterator[tuple[str, str]]:
    cluster, period = run.scenario.cluster, run.record.disruption_period
    if (karpenter := cluster.settings.karpenter) is None:
        return
    if karpenter.stopped:
        yield "karpenter-stopped", f"{karpenter.stopped} is scaled to 0, so Karpenter does nothing."
    elif not cluster.inventory.of(NodePool):
        yield "no-node-pools", "The input has no NodePools, so Karpenter's nodes stay and it launches none."
    elif not cluster.settings.config.instance_types:
        left_out = "launches only the types in use and replaces no node with a cheaper one, and cost is unknown"
        yield "no-catalogue", f"Without instanceTypes in --config, Karpenter here {left_out}."
    if period and (
        claims := [claim.ref.name for claim in cluster.inventory.of(NodeClaim) if not claim.status.provider_id]
    ):
        yield (
            "unlaunched-claim",
            f"NodeClaim {listed(claims)} has not launched, which stops Karpenter today but not here.",
        )
    if period and period > PASS_PERIOD:
        yield "karpenter-pace", f"With so many nodes, consolidation is looked for every {duration(period)}, not 10s."


def _about_keda(run: Run) -> Iterator[tuple[str, str]]:
    hpas, scaled = run.scenario.hpas, run.scenario.scaled_objects
    polled, known = {verdict.ref for verdict in scaled}, {hpa.ref for hpa in hpas}
    if alone := [hpa.ref.key for hpa in hpas if (owner := owner_of(hpa.hpa)) and owner not in polled]:
        yield "no-scaled-object", f"{listed(alone)}: the ScaledObject is absent or not ready, so only the HPA acts."
    running = [verdict for verdict in scaled if not is_paused(verdict.scaled)]
    if bare := [verdict.ref.key for verdict in running if verdict.hpa not in known]:
        yield (
            "no-keda-hpa",
            f"The input lacks the HPA of ScaledObject {listed(bare)}, so it only goes to and from zero.",
        )
    if timed := [one.ref.key for one in running if any(found.type == "cron" for found in one.scaled.spec.triggers)]:
        yield "cron-trigger", f"The cron trigger of {listed(timed)} stays as it is now; give its course with --load."


def _about_workloads(run: Run) -> Iterator[tuple[str, str]]:
    hpas: dict[str, list[str]] = defaultdict(list)
    for found in run.record.unscaled:
        hpas[found.cause].append(found.hpa.key)
    for cause, names in hpas.items():
        yield cause, f"{agree(len(names), 'HPA', 'HPAs')} {listed(names)} {_UNSCALED[cause]}."
    yield from _about_keda(run)
    end = run.scenario.duration
    demands = [(ref, demand) for ref, found in run.scenario.demands.items() for demand in found.values()]
    if easing := [f"{demand.metric.name} of {ref.key}" for ref, demand in demands if demand.eases_with_replicas]:
        yield "value-target", f"{listed(easing)} is taken to fall in proportion as ready replicas rise."
    outages = {
        f"{demand.metric.name} of {ref.key} ({duration(missing)})": None
        for ref, demand in demands
        if (missing := sum(seconds for seconds, total in demand.totals.spans(end) if total is None))
    }
    if outages:
        yield "load-has-gaps", f"The load has no value for {listed(list(outages))}; the HPA sees a failed metric then."


def forecast_check(rest: AtRest, *, compared: bool) -> ForecastCheck:
    ends = f"{'Unchanged, it' if compared else 'It'} ends with {count(rest.reached, 'node')}"
    if rest.reached == rest.forecast:
        message = f"{ends}, as explain forecasts."
    else:
        message = f"{ends}, where explain forecasts {rest.forecast:,}: {'; '.join(_differences(rest))}."
    return ForecastCheck(nodes_forecast=rest.forecast, nodes_reached=rest.reached, message=message)


def _differences(rest: AtRest) -> list[str]:
    if rest.karpenter_stopped:
        return ["the forecast is of a Karpenter that is running"]
    if rest.unfinished:
        return ["the autoscaler is still at work at the end, so try a longer --duration"]
    causes = []
    if rest.rescaled:
        causes.append(f"HPAs rescale {count(rest.rescaled, 'workload')}, which the forecast leaves as they are")
    for reason, nodes in rest.stayed.items():
        if reason is Reason.NOT_UNDERUTILIZED:
            why = f"{agree(nodes, 'is', 'are')} lifted above the threshold by pods that the scheduler puts there"
        else:
            why = f"{agree(nodes, 'ends', 'end')} up held ({reason.value})"
        causes.append(f"{count(nodes, 'node')} that it removes {why}")
    if rest.also_went:
        causes.append(f"{count(rest.also_went, 'node')} that it keeps can go, as pods land elsewhere, end or age")
    if rest.expired:
        causes.append(f"{count(rest.expired, 'node')} {agree(rest.expired, 'expires', 'expire')}")
    if rest.failed_drains:
        causes.append(f"PDBs make {count(rest.failed_drains, 'drain')} fail")
    if rest.preemptions:
        causes.append(f"the scheduler preempts {count(rest.preemptions, 'time')}")
    if rest.new_nodes[0] != rest.new_nodes[1]:
        causes.append(f"pods need {count(rest.new_nodes[0], 'new node')} here, and {rest.new_nodes[1]:,} there")
    return causes
