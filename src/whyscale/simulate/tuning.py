"""Searches one HPA's settings for the cheapest that serves the load no worse than today's.

The search runs the workload alone, as if nodes were always there. The best it finds are then run on the whole
cluster, where pods also wait for nodes, and the first that holds up is the answer.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from whyscale.hpa.controller import Controller
from whyscale.hpa.plan import plan_of
from whyscale.hpa.verdict import HpaVerdict, MetricSpec
from whyscale.keda.hpas import owner_of
from whyscale.kube.objects.autoscaling import HpaSpec
from whyscale.paper import Patch
from whyscale.paper.merging import merged
from whyscale.progress import Progress
from whyscale.simulate.demand import key_of
from whyscale.simulate.findings import replica_flapping
from whyscale.simulate.measures import measure
from whyscale.simulate.patches import behavior_patch, hpa_patch, trigger_patch
from whyscale.simulate.run import Run, Scenario, can_act, run

_PERCENTAGES = (30, 40, 50, 55, 60, 65, 70, 75, 80, 85, 90)
_FACTORS = (0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.05, 1.1, 1.25, 1.5)
_WINDOWS = (60, 120, 300, 600, 1800)
_TOLERANCES = (0.02, 0.05)
_FAST_POLICIES = [
    {"type": "Pods", "value": 8, "periodSeconds": 15},
    {"type": "Percent", "value": 300, "periodSeconds": 15},
]
_REFINED = 3
_WORK_TO_CONFIRM, _FEWEST_CONFIRMED, _MOST_CONFIRMED = 600_000, 2, 10
_WORTHWHILE = 0.995


class Setting(NamedTuple):
    """None, or False, leaves a part as it is."""

    target: int | None = None
    window: int | None = None
    tolerance: float | None = None
    fast_up: bool = False


class Trial(NamedTuple):
    setting: Setting
    replica_hours: float
    short_seconds: float
    rescales: int
    flaps: bool


class Tuning(NamedTuple):
    hpa: HpaVerdict
    metric: MetricSpec
    tolerance_tunable: bool
    tried: int
    today: Trial
    frontier: list[Trial]
    """Cheapest first. Each is under-provisioned for less time than any that is cheaper."""
    best: Trial | None
    patches: list[Patch]
    target_tunable: bool
    run: Run | None
    """Of the whole cluster with the best setting."""
    rejected: int
    """Settings that were cheaper alone and did not hold up on the whole cluster."""


class Tuner:
    def __init__(self, scenario: Scenario, hpa: HpaVerdict, position: int, progress: Progress) -> None:
        """`position` is that of the metric whose target is searched."""
        self._scenario, self._hpa, self._position, self._progress = scenario, hpa, position, progress
        settings = scenario.cluster.settings
        self._plan = plan_of(hpa.hpa.spec, Controller.of(settings.kubernetes, settings.hpa))
        self._metric = self._plan.metrics[position]
        self._trials: dict[Setting, Trial] = {}

    def tune(self, today_in_full: Run) -> Tuning:
        today = self._try(Setting())
        self._try_all(Setting(target, window) for target, window in product(self._targets(), self._windows()))
        self._try_all(self._refinements(today))
        cheaper = [trial for trial in self._no_worse(today) if trial.replica_hours < today.replica_hours * _WORTHWHILE]
        best, confirmed, rejected = self._confirm(cheaper, today_in_full)
        return Tuning(
            hpa=self._hpa,
            metric=self._metric,
            tolerance_tunable=self._plan.controller.reads_tolerance_field,
            tried=len(self._trials),
            today=today,
            frontier=_frontier(trial for trial in self._trials.values() if today.flaps or not trial.flaps),
            best=best,
            patches=self._patches(best.setting) if best else [],
            target_tunable=len(self._targets()) > 1,
            run=confirmed,
            rejected=rejected,
        )

    def _targets(self) -> list[int | None]:
        today, utilization = self._metric.target, self._metric.target_type == "Utilization"
        targets = _PERCENTAGES if utilization else (int(float(f"{today * factor:.3g}")) for factor in _FACTORS)
        others = sorted(set(targets) - {0, today})
        return [None, *(target for target in others if not owner_of(self._hpa.hpa) or self._trigger_patch(target))]

    def _trigger_patch(self, target: int) -> Patch | None:
        return trigger_patch(self._scenario.cluster, self._hpa.hpa, self._metric, target)

    def _patches(self, setting: Setting) -> list[Patch]:
        hpa, change = self._hpa.hpa, self._change(setting)
        if not owner_of(hpa):
            return [hpa_patch(hpa.ref, change)]
        target = self._trigger_patch(setting.target) if setting.target else None
        return [*filter(None, [target, behavior_patch(hpa, change["behavior"]) if "behavior" in change else None])]

    def _windows(self) -> list[int | None]:
        return [None, *(window for window in _WINDOWS if window != self._plan.windows.down)]

    def _refinements(self, today: Trial) -> list[Setting]:
        """Reacting sooner may rescue a setting that is just too lean, so those are refined as well as the best."""
        no_worse = self._no_worse(today)
        too_lean = [trial for trial in _frontier(self._trials.values()) if trial.short_seconds > today.short_seconds]
        tolerances = (None, *_TOLERANCES) if self._plan.controller.reads_tolerance_field else (None,)
        return [
            trial.setting._replace(tolerance=tolerance, fast_up=fast)
            for trial in (*no_worse[:1], *too_lean[-_REFINED:])
            for tolerance, fast in product(tolerances, (False, True))
        ]

    def _no_worse(self, today: Trial) -> list[Trial]:
        trials = [t for t in self._trials.values() if t.short_seconds <= today.short_seconds and t.flaps <= today.flaps]
        return sorted(trials, key=_by_cost)

    def _try_all(self, settings: Iterable[Setting]) -> None:
        waiting = [setting for setting in settings if setting not in self._trials]
        for done, setting in enumerate(waiting):
            self._progress("Tuning", done, len(waiting))
            self._try(setting)

    def _try(self, setting: Setting) -> Trial:
        scenario, workload = self._scenario, self._hpa.target
        alone = scenario._replace(hpas=[self._with(setting)], demands={workload: scenario.demands[workload]})
        ran = run(alone, with_nodes=False)
        found = measure(ran).workloads[workload]
        flaps = any(replica_flapping(ran.record))
        trial = self._trials[setting] = Trial(setting, found.replica_hours, found.short_seconds, found.rescales, flaps)
        return trial

    def _confirm(self, cheaper: list[Trial], first: Run) -> tuple[Trial | None, Run | None, int]:
        """One that fails may well fail with another window too, so each target gets a turn before any gets two."""
        scenario, workload, before = self._scenario, self._hpa.target, measure(first)
        leaders = set({trial.setting.target: trial for trial in reversed(cheaper)}.values())
        turns = min(max(_WORK_TO_CONFIRM // first.work, _FEWEST_CONFIRMED), _MOST_CONFIRMED)
        chosen = sorted(sorted(cheaper, key=lambda trial: trial not in leaders)[:turns], key=_by_cost)
        for rejected, trial in enumerate(chosen):
            hpas = [self._with(trial.setting) if hpa is self._hpa else hpa for hpa in scenario.hpas]
            second = run(scenario._replace(hpas=hpas), self._progress)
            after = measure(second)
            dearer = (after.cost or after.node_hours or 0) * _WORTHWHILE > (before.cost or before.node_hours or 0)
            if after.workloads[workload].short_seconds <= before.workloads[workload].short_seconds and not dearer:
                return trial, second, rejected
        return None, None, len(chosen)

    def _with(self, setting: Setting) -> HpaVerdict:
        """Through the patch, so that what is offered is what was run."""
        hpa = self._hpa.hpa
        spec = msgspec.convert(merged(_plain(hpa.spec), self._change(setting), strategic=False), HpaSpec)
        return replace(self._hpa, hpa=replace(hpa, spec=spec))

    def _change(self, setting: Setting) -> dict[str, Any]:
        change: dict[str, Any] = {}
        if setting.target is not None:
            metrics = change["metrics"] = _plain(self._hpa.hpa.spec.metrics)
            source = next(part for part in metrics[self._position].values() if isinstance(part, dict))
            source["target"] = _target(self._metric, setting.target)
        down = {"stabilizationWindowSeconds": setting.window, "tolerance": setting.tolerance and str(setting.tolerance)}
        up = {"policies": _FAST_POLICIES, "selectPolicy": "Max"} if setting.fast_up else {}
        for direction, rules in (("scaleDown", down), ("scaleUp", up | {"tolerance": down["tolerance"]})):
            if stated := {field: value for field, value in rules.items() if value is not None}:
                change.setdefault("behavior", {})[direction] = stated
        return change


def tunable_metric(scenario: Scenario, hpa: HpaVerdict) -> int | None:
    """The position of the first metric whose load varies, or else of the first that has one."""
    demands = scenario.demands[hpa.target] if can_act(scenario.cluster, hpa) else {}
    steady = {
        position: len(set(demand.totals.values)) == 1
        for position, metric in enumerate(hpa.metrics)
        if (demand := demands.get(key_of(metric.spec))) and metric.spec.target_type != "Value"
    }
    return min(steady, key=steady.__getitem__, default=None)


def _plain(part: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(part))


def _target(metric: MetricSpec, value: int) -> dict[str, Any]:
    if metric.target_type == "Utilization":
        return {"type": "Utilization", "averageUtilization": value}
    return {"type": "AverageValue", "averageValue": f"{value}m" if value % 1000 else str(value // 1000)}


def _by_cost(trial: Trial) -> tuple[float, float, int]:
    """Of equals, the smallest change."""
    return trial.replica_hours, trial.short_seconds, sum(map(bool, trial.setting))


def _frontier(trials: Iterable[Trial]) -> list[Trial]:
    frontier: list[Trial] = []
    for trial in sorted(trials, key=_by_cost):
        if not frontier or trial.short_seconds < frontier[-1].short_seconds:
            frontier.append(trial)
    return frontier
