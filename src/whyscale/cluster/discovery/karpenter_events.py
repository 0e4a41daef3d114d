"""What Karpenter says in Events, which is the only place where it says why it keeps a node."""

import re
from collections.abc import Iterable, Iterator

from whyscale.cluster.testimony import NodeState, NodeVerdict, PodVerdict, Statement, Testimony, Trouble, collect
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.evidence import Event
from whyscale.kube.objects.meta import Ref
from whyscale.kube.times import unix

_REASONS = {
    "would schedule": "PodsDoNotFit",
    "isn't managed": "NotManaged",
    "isn't initialized": "NotInitialized",
    "nominated for a pending pod": "Nominated",
    "blocked through the": "DoNotDisruptNode",
    '"karpenter.sh/do-not-disrupt" annotation': "DoNotDisruptPod",
    "multiple pdbs": "MultiplePodDisruptionBudgets",
    "prevents pod evictions": "PodDisruptionBudget",
    "non-empty consolidation disabled": "PolicyWhenEmpty",
    "but node is not empty": "PolicyWhenEmpty",
    "has consolidation disabled": "ConsolidationDisabled",
    "have label": "NodeLabelMissing",
    "without creating": "NeedsMultipleNodes",
    "with a cheaper node": "NoCheaperReplacement",
    "filtering by price": "MinValuesNotMet",
    "spottospotconsolidation is disabled": "SpotToSpotDisabled",
    "spottospotconsolidation requires": "SpotToSpotTooFewTypes",
    'instance type "': "InstanceTypeNotFound",
    "not found": "NodePoolNotFound",
}
"""A fragment of each message that has held since 1.0, and our name for it. The first to match counts."""
_POD = re.compile(r'\(Pod=([^\s)]+)\)|[Pp]od "([^\s"]+)" has|would schedule, (\S+) =>')
_STATES: dict[str, NodeState] = {
    "ConsolidationCandidate": "unneeded",
    "ConsolidationApproved": "unneeded",
    "DisruptionTerminating": "removing",
}
_TROUBLES = ("DisruptionBlocked", "NoCompatibleInstanceTypes", "InsufficientCapacityError", "NodeClassNotReady")


def karpenter_testimony(inventory: Inventory) -> Testimony:
    """Less what is about an earlier pod or node of the same name."""

    def is_current(event: Event) -> bool:
        about = event.about
        found = inventory.get(_subject(event)) if about.kind in ("Pod", "Node") else None
        return not (found and about.uid and found.metadata.uid not in ("", about.uid))

    return collect(statements(filter(is_current, inventory.of(Event))))


def statements(events: Iterable[Event], origin: str = "Event") -> Iterator[Statement]:
    """A node's Events are repeated on its NodeClaim, so those are left out."""
    for event in events:
        about, reason, text, time = _subject(event), event.reason, event.text.strip(), unix(event.last_seen)
        if event.component != "karpenter" or not about.name:
            continue
        if about.kind == "Node" and reason in _STATES:
            yield NodeVerdict(name=about.name, state=_STATES[reason], quote=text, time=time, origin=origin)
        elif about.kind == "Node" and reason in ("DisruptionBlocked", "Unconsolidatable"):
            # That it is being deleted says less than the Event that began it.
            if "for deletion" not in text:
                name = next((name for fragment, name in _REASONS.items() if fragment in text.lower()), None)
                pod = found[found.lastindex or 0] if (found := _POD.search(text)) else None
                yield NodeVerdict(
                    name=about.name, state="kept", reason=name, pod=pod, quote=text, time=time, origin=origin
                )
        elif about.kind == "Pod" and reason == "FailedScheduling":
            yield PodVerdict(key=about.key, state="refused", quote=text, time=time, origin=origin)
        elif about.kind == "Pod" and reason == "Nominated":
            state = "unschedulable" if " node/" in text else "triggered"
            yield PodVerdict(key=about.key, state=state, quote=text, time=time, origin=origin)  # type: ignore[arg-type]
        elif reason in _TROUBLES and (about.kind == "NodePool" or reason != "DisruptionBlocked"):
            yield Trouble(group=about.name, quote=text, time=time, origin=origin)


def _subject(event: Event) -> Ref:
    about = event.about
    return Ref(about.kind, about.namespace if about.kind == "Pod" else "", about.name)
