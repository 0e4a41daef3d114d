"""Every wording of the Cluster Autoscaler messages that whyscale reads, from 1.14 on."""

import re
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple, TypeAlias


class Says(StrEnum):
    VERSION = auto()
    LOOP = auto()
    NOTHING_PENDING = auto()
    COOLDOWN = auto()
    RECHECK = auto()
    IGNORING = auto()
    EVENT = auto()
    TROUBLE = auto()

    UTILIZATION = auto()
    TOO_UTILIZED = auto()
    AT_MINIMUM = auto()
    AT_RESOURCE_MINIMUM = auto()
    OPTED_OUT = auto()
    UNREADY_KEPT = auto()
    NOT_AUTOSCALED = auto()
    SIMULATING = auto()
    UNPLACED = auto()
    DETAIL = auto()
    BLOCKED = auto()
    NO_PLACE = auto()
    REMOVABLE = auto()
    UNNEEDED_SINCE = auto()
    UNNEEDED_FOR = auto()
    REMOVING = auto()
    BEING_DELETED = auto()
    REMOVAL_FAILED = auto()

    UNSCHEDULABLE = auto()
    REFUSED = auto()
    SIMILAR_REFUSED = auto()
    GROUP_SKIPPED = auto()
    NO_OPTIONS = auto()
    PLAN = auto()


class Wording(NamedTuple):
    says: Says
    verbosity: int
    """The `--v` from which it is logged."""
    pattern: str
    """Matched at the start. The groups `node`, `pod`, `group`, `about` and `why` make up the subject."""


_NODE, _POD, _GROUP = r"(?P<node>[^\s\",]+)", r"(?P<pod>[^\s:]+)", r"(?P<group>.{1,500}?)"
_PASS = r"(?:(?:Fast|Detailed) evaluation: )?"
_NUMBER = r"[0-9]{1,9}(?:\.[0-9]+)?(?:e-[0-9]{1,3})?"
_FRACTION, _PERCENT, _RESOURCE = rf"(?P<fraction>{_NUMBER})", rf"(?P<percent>{_NUMBER})%", r"(?P<resource>\S+) "

WORDINGS = (
    Wording(Says.TOO_UTILIZED, 4, rf"Node {_NODE} unremovable: {_RESOURCE}requested \({_PERCENT}"),
    Wording(
        Says.TOO_UTILIZED,
        4,
        rf"Node {_NODE} is not suitable for removal - (?:{_RESOURCE})?utilization too big \({_FRACTION}",
    ),
    Wording(Says.UTILIZATION, 4, rf"Node {_NODE} - {_RESOURCE}requested is {_PERCENT}"),
    Wording(Says.UTILIZATION, 4, rf"Node {_NODE} - (?:{_RESOURCE})?utilization {_FRACTION}"),
    Wording(Says.NOT_AUTOSCALED, 4, rf"Node {_NODE} should not be processed by cluster autoscaler"),
    Wording(Says.NOT_AUTOSCALED, 4, rf"Skipping {_NODE} - no node group config"),
    Wording(Says.AT_MINIMUM, 1, rf"Skipping {_NODE} - node group min size reached"),
    Wording(Says.AT_RESOURCE_MINIMUM, 4, rf"Skipping {_NODE} - minimal limit exceeded"),
    Wording(Says.OPTED_OUT, 1, rf"Skipping {_NODE} from delete considerations? - the node is marked as no scale"),
    Wording(Says.OPTED_OUT, 4, rf"Skipping {_NODE} - scale down disabled annotation found"),
    Wording(Says.BEING_DELETED, 1, rf"Skipping {_NODE} from delete considerations? - the node is currently being"),
    Wording(Says.UNREADY_KEPT, 4, rf"Skipping unready node {_NODE} from delete consideration"),
    Wording(Says.SIMULATING, 2, rf"Simulating node {_NODE} removal"),
    Wording(Says.BLOCKED, 2, rf"{_PASS}[Nn]ode {_NODE} cannot be removed: (?P<error>.*)"),
    Wording(Says.NO_PLACE, 2, rf"{_PASS}[Nn]ode {_NODE} is not suitable for removal: (?P<error>.*)"),
    Wording(Says.REMOVABLE, 2, rf"{_PASS}[Nn]ode {_NODE} may be removed"),
    Wording(Says.UNPLACED, 4, rf"failed to find place for {_POD}"),
    Wording(Says.DETAIL, 4, r"Evaluation \S+ for \S+ -> |Pod \S+ can be moved to "),
    Wording(Says.RECHECK, 1, r"[0-9]+ nodes found to be unremovable in simulation"),
    Wording(
        Says.IGNORING,
        1,
        r"Scale-down calculation: ignoring (?P<count>[0-9]{1,9}) nodes(?: unremovable in the last (?P<duration>\S+))?",
    ),
    Wording(Says.COOLDOWN, 4, r"Scale down status: "),
    Wording(
        Says.REMOVING,
        0,
        rf'Scale-down: removing (?:empty )?node "?{_NODE}'
        rf"(?:, utilization: \{{(?:\S+ ){{3,4}}(?P<resource>[a-z]\S*) {_FRACTION}\}})?",
    ),
    Wording(Says.REMOVAL_FAILED, 0, rf'Scale-down: couldn\'t delete (?:empty )?node "{_NODE}"'),
    Wording(Says.UNSCHEDULABLE, 1, rf"Pod {_POD} is unschedulable"),
    Wording(
        Says.REFUSED,
        2,
        rf"Pod {_POD} can't be scheduled on {_GROUP}, predicate (?:failed|checking error): (?P<error>.*)",
    ),
    Wording(Says.SIMILAR_REFUSED, 2, r"[0-9]+ other pods similar to \S+ can't be scheduled on (?P<group>.+)"),
    Wording(Says.GROUP_SKIPPED, 4, rf"Skipping node group {_GROUP}(?: -|;) (?P<why>.+)"),
    Wording(Says.GROUP_SKIPPED, 0, rf"Node group {_GROUP} is not ready for scaleup(?: - (?P<why>\w+))?"),
    Wording(Says.GROUP_SKIPPED, 4, r"(?P<why>No pod can fit) to (?P<group>.+)"),
    Wording(Says.NO_OPTIONS, 1, r"No expansion options"),
    Wording(Says.PLAN, 1, r"Final scale-up plan: "),
    Wording(Says.NOTHING_PENDING, 1, r"No unschedulable pods"),
    Wording(Says.TROUBLE, 0, rf"Disabling scale-up for node group {_GROUP} until "),
    Wording(Says.TROUBLE, 0, rf"Scale-up timed out for node group {_GROUP} after "),
    Wording(Says.TROUBLE, 0, r"Cluster is not ready for autoscaling|Max total nodes in cluster reached"),
    Wording(Says.LOOP, 4, r"Starting main loop"),
    Wording(Says.VERSION, 1, r"Cluster Autoscaler v?(?P<version>[0-9]+\.[0-9]\S*)"),
    Wording(
        Says.EVENT,
        4,
        r'Event\(v1\.ObjectReference\{(?P<about>Kind:"(?P<kind>\w+)", Namespace:"(?P<namespace>[^"]*)", '
        r"""Name:"(?P<name>[^"]*)")[^}]*\}\): type: '\w+' reason: '(?P<reason>\w+)' (?P<why>.*)""",
    ),
    Wording(Says.UNNEEDED_SINCE, 4, rf"{_NODE} is unneeded since "),
    Wording(Says.UNNEEDED_FOR, 2, rf"{_NODE} was unneeded for (?P<duration>\S+)"),
    Wording(Says.SIMULATING, 2, rf"{_PASS}{_NODE} for removal$"),
)

Subject: TypeAlias = tuple[str | None, ...]


class Message(NamedTuple):
    says: Says
    subject: Subject
    verbosity: int
    match: re.Match[str]


def _compiled(wording: Wording) -> tuple[Wording, re.Pattern[str], tuple[str, ...]]:
    pattern = re.compile(wording.pattern)
    return (
        wording,
        pattern,
        tuple(name for name in ("node", "pod", "group", "about", "why") if name in pattern.groupindex),
    )


_EACH = tuple(map(_compiled, WORDINGS))
# One search finds which wording it is: the empty group that closes each alternative is the only one that captures.
_ANY = re.compile("|".join(f"(?:{re.sub(r'[(][?]P<[a-z]+>', '(?:', wording.pattern)})()" for wording in WORDINGS))


@lru_cache(maxsize=2**14)
def recognise(text: str) -> Message | None:
    """Cached, since most of a log is the same messages in every loop."""
    which = _ANY.match(text)
    if not which:
        return None
    wording, pattern, names = _EACH[(which.lastindex or 0) - 1]
    match = pattern.match(text)
    assert match
    return Message(wording.says, tuple(map(match.__getitem__, names)), wording.verbosity, match)
