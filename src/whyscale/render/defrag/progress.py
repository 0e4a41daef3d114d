"""What is said while a plan is carried out, and at its end."""

from whyscale.defrag.steps import Event, Happening, Outcome
from whyscale.render.defrag.document import DefragPlan
from whyscale.render.screen import printable
from whyscale.render.words import agree, count, listed

_LINES = {
    Happening.CORDONED: "cordoned {node}",
    Happening.WAITING_FOR_BUDGET: "waiting for the PDB of {pod}",
    Happening.EVICTED: "evicted {pod} from {node}",
    Happening.REPLACED: "  replaced by {pod} on {node}",
    Happening.ALREADY_GONE: "{pod} has already left {node}",
    Happening.UNCORDONED: "uncordoned {node}",
    Happening.LEFT_ALONE: "removed an old mark from {node}, and changed nothing else",
}


def question(plan: DefragPlan) -> str:
    nodes, pods = count(len(plan.drain), "node"), count(len(plan.moves), "pod")
    return printable(f"Cordon {nodes} and evict {pods} in {plan.cluster.name} ({plan.cluster.server})?")


def event_line(event: Event) -> str:
    return printable(_LINES[event.happening].format(node=event.node, pod=event.pod))


def outcome_text(outcome: Outcome, undo_command: str) -> str:
    emptied, sentences = len(outcome.emptied), []
    if outcome.stopped_by:
        sentences.append(f"Stopped. {outcome.stopped_by}")
    sentences.append(f"Evicted {count(outcome.evicted, 'pod')}.")
    if outcome.uncordoned:
        sentences.append(f"Uncordoned {count(len(outcome.uncordoned), 'node')} that had not been emptied.")
    if emptied:
        sentences.append(
            f"{count(emptied, 'node')} {agree(emptied, 'is', 'are')} empty, and cordoned for the autoscaler to remove."
        )
    if outcome.still_cordoned:
        sentences.append(f"{listed(outcome.still_cordoned)} could not be checked or uncordoned.")
    if emptied or outcome.still_cordoned:
        sentences.append(f"To uncordon: {undo_command}")
    return printable(" ".join(sentences))


def undo_text(cluster: str, events: list[Event]) -> str:
    released = sum(event.happening is Happening.UNCORDONED for event in events)
    done = f"Uncordoned {count(released, 'node')}" if released else "No node is cordoned by whyscale"
    return printable(f"{done} in {cluster}.")
