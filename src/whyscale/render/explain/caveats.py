"""Doubts about a verdict, in words."""

from collections.abc import Iterable

from whyscale.explain.caveats import Caveat, Doubt
from whyscale.render.explain.document import CaveatReport
from whyscale.render.words import listed


def caveat_reports(caveats: Iterable[Caveat]) -> list[CaveatReport]:
    return [CaveatReport(code=caveat.doubt.value, message=_text(caveat)) for caveat in caveats]


def _text(caveat: Caveat) -> str:
    names = caveat.names
    match caveat.doubt:
        case Doubt.NO_AUTOSCALER:
            return "Only if Cluster Autoscaler runs here, and the input shows no sign of it."
        case Doubt.STATUS_STALE:
            return "Only if the autoscaler is working, and it has stopped writing its status."
        case Doubt.WAIT_UNKNOWN:
            return "It may go sooner: GKE does not publish how long this profile waits."
        case Doubt.KINDS_MISSING:
            return f"{listed(names, most=8)} objects were not read, and could change this."
        case Doubt.DEVICE_CLAIMS:
            return f"Pod {names[0]} claims devices (DRA), which whyscale does not model, and they can change this."
        case Doubt.FOREIGN_SCHEDULER:
            return f"Pod {names[0]} uses the scheduler {names[1]}, whose rules may differ from the default's."
        case Doubt.ORDER_DEPENDENT:
            return "Whether its pods all fit depends on the autoscaler's random order; this is the likelier outcome."
        case Doubt.OTHER_FLAG:
            return f"This flips if {names[0]} is {names[1]}; the cluster does not reveal that flag."
        case Doubt.MINIMUM_UNKNOWN:
            return f"The minimum size of {names[0]} is not known, and may keep it."
        case Doubt.MAXIMUM_UNKNOWN:
            return f"The maximum size of {listed(names)} is not known, and may prevent it."
        case Doubt.TEMPLATE_UNKNOWN:
            return f"{listed(names)} has no node to copy, so only the cloud knows whether a new one would take it."
        case Doubt.RANDOM_GROUP:
            return f"The choice among {listed(names, most=5)} is random, or made by prices that the cluster hides."
        case Doubt.PREEMPTION:
            return f"The scheduler may first make room by evicting pods of lower priority, as on {names[0]}."
        case Doubt.SEVERAL_BUDGETS:
            return f"The drain will fail: the Eviction API refuses pod {names[0]}, which several PDBs select."
        case Doubt.BUDGET_SPENT:
            return f"The drain will fail: the Eviction API enforces the PDB of pod {names[0]}, safe-to-evict or not."
        case Doubt.AUTO_PROVISIONING:
            return "GKE may create a new pool for it, on Autopilot or if node auto-provisioning is on."
        case Doubt.COMPUTE_CLASS:
            return f"ComputeClass {names[0]} may set its own threshold and wait, which whyscale does not read."
        case Doubt.PINNED_BY_NAME:
            return f"The template of pod {names[0]} sets nodeName, which the autoscaler ignores; it will not come back."
