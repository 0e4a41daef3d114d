"""What the controllers do about a change on paper, in words."""

from whyscale.paper.changes import Effect, Happening
from whyscale.render.words import called, count


def effect_text(effect: Effect) -> str:
    what, subject, before, after = effect
    name = called(subject)
    match what:
        case Happening.RESCALED:
            return f"{name} goes from {before:,} to {count(after, 'replica')}."
        case Happening.HPA_OVERRULES:
            bound = "minReplicas" if after > before else "maxReplicas"
            return f"{name} cannot stay at {count(before, 'replica')}: its HPA's {bound} makes that {after:,} at once."
        case Happening.HPA_WOULD_UNDO:
            return f"{name} stays at {before:,} only if its load changes: today its HPA would make that {after:,}."
        case Happening.HPA_FLAPS:
            return f"Under today's total load the HPA of {name} would not settle, but go back and forth."
        case Happening.HPA_UNKNOWN:
            return f"How the HPA of {name} reacts cannot be told from the input, so only its bounds are applied."
        case Happening.RESTARTED:
            return f"{name} restarts {count(after, 'pod')}."
        case Happening.NEEDS_SURGE_ROOM:
            return f"No node has room for the extra pod in the rollout of {name}: it waits until a node is added."
        case Happening.ROLLOUT_STALLS:
            return (
                f"The rollout of {name} stalls: no node has room for its extra pod, and its pool cannot grow. "
                "These figures hold only once old pods are deleted by hand."
            )
        case Happening.NOT_ROLLED_OUT:
            return f"The new template of {name} does not reach all its running pods."
        case Happening.LOST_FOR_GOOD:
            return f"{name} is lost for good, since it has no controller."
        case Happening.KEDA_WOULD_UNDO if subject.kind != "HorizontalPodAutoscaler":
            return f"{name} stays at {before:,} only if its triggers change: today KEDA would make that {after:,}."
        case Happening.KEDA_WOULD_UNDO:
            return f"KEDA writes {name} back at once. These figures hold only if you change its ScaledObject instead."
        case Happening.DRIFTS:
            return f"{name} no longer describes {count(after, 'node')}, which Karpenter replaces as drifted."
        case Happening.MOVED_TO_KARPENTER:
            return f"{name} takes over {count(after, 'node')}, and the pool's minimum and maximum no longer apply."
        case Happening.NO_LONGER_SPARED:
            return f"Karpenter evicts {count(after, 'pod')} of {name} that Cluster Autoscaler would leave alone."
        case Happening.NO_EFFECT if subject.kind == "ScaledObject":
            return f"The change to {name} alters nothing that can be judged: a trigger's source and query are not read."
        case Happening.NO_EFFECT:
            return f"The change to {name} alters nothing that decides scaling."
