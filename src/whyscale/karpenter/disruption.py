"""The disruption loop's methods, and one pass of it. Upstream: disruption.Controller."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from whyscale.cluster.versions import Karpenter
from whyscale.karpenter.blockers import Blocker
from whyscale.karpenter.candidates import Candidate, Method, allowance, candidate, may_consolidate, may_drift
from whyscale.karpenter.consolidation import Command, decide, over_limit, rehouse, stranded
from whyscale.karpenter.fleet import Fleet
from whyscale.karpenter.provisioning import launch_of
from whyscale.karpenter.simulation import Options, evicted_pods
from whyscale.karpenter.topology import Planned

MOST_AT_ONCE = 101


def next_command(fleet: Fleet, everyone: list[Candidate] | None = None) -> Command | None:
    """What the next pass would do: the first method that finds anything ends it. Changes nothing."""
    everyone = everyone or candidates(fleet)
    ready = [found for found in everyone if may_consolidate(fleet, found)]

    def commands() -> Iterator[Command | None]:
        drifts = (drift(fleet, found) for found in by_drift(everyone))
        if fleet.version not in Karpenter.EMPTINESS_BEFORE_DRIFT:
            yield from drifts
        yield emptiness(fleet, ready)
        yield from drifts
        yield multi_node(fleet, ready)
        yield from (single_node(fleet, found) for found in in_turns(ready))

    command = next(filter(None, commands()), None)
    # A command that cannot be launched is found again on every pass, so nothing after it gets a turn.
    return None if command is None or over_limit(fleet, command) else command


def recheck(fleet: Fleet, command: Command) -> Command | None:
    """What is left of a consolidation a little later. Upstream: the validators."""
    again = [candidate(fleet, at) for at in command.nodes if at in fleet.members]
    ready = [found for found in again if may_consolidate(fleet, found)]
    if command.method is Method.EMPTY:
        return emptiness(fleet, ready)
    if len(_within_budget(fleet, ready, command.method)) < len(command.nodes):
        return None
    still = _consolidate(fleet, ready, None)
    return still if still and still.action == command.action and not over_limit(fleet, still) else None


def candidates(fleet: Fleet) -> list[Candidate]:
    """All of Karpenter's nodes, the least disruptive first."""
    return sorted((candidate(fleet, at) for at in fleet.members), key=lambda found: (found.rank, found.node.name))


def by_drift(everyone: Iterable[Candidate]) -> list[Candidate]:
    drifted = (found for found in everyone if found.member.drifted is not None)
    return sorted(drifted, key=lambda found: (bool(found.movable), found.member.drifted))


def in_turns(ready: Iterable[Candidate]) -> list[Candidate]:
    """Pools take turns at single-node consolidation."""
    by_pool: dict[str, list[Candidate]] = {}
    for found in ready:
        by_pool.setdefault(found.member.pool, []).append(found)
    return [found for turn in zip_longest(*by_pool.values()) for found in turn if found and not found.empty]


def emptiness(fleet: Fleet, ready: Iterable[Candidate]) -> Command | None:
    nodes = tuple(found.at for found in _within_budget(fleet, (found for found in ready if found.empty), Method.EMPTY))
    return Command(Method.EMPTY, nodes) if nodes else None


def drift(fleet: Fleet, found: Candidate, underway: Planned | None = None) -> Command | None:
    """No price rule, and as many new nodes as it takes. A static pool's node is swapped for its like."""
    if not may_drift(fleet, found) or not fleet.launching or (found.pool and found.pool.static):
        return None
    solution = rehouse(fleet, [found], evicted_pods(fleet, [found.at]), Options(underway=underway))
    if stranded(fleet, solution):
        return None
    return Command(Method.DRIFTED, (found.at,), solution.moves, tuple(launch_of(fleet, c) for c in solution.claims))


def multi_node(
    fleet: Fleet, ready: Iterable[Candidate], most: int = MOST_AT_ONCE, underway: Planned | None = None
) -> Command | None:
    """A binary search for the longest run of the first nodes that can go together. No other set is ever tried."""
    chosen = _within_budget(fleet, (found for found in ready if not found.empty), Method.UNDERUTILIZED)
    best, low, high = None, 2, min(most, len(chosen))
    while low <= high:
        count = (low + high) // 2
        if command := _consolidate(fleet, chosen[:count], underway):
            best, low = command, count + 1
        else:
            high = count - 1
    return best


def single_node(fleet: Fleet, found: Candidate, underway: Planned | None = None) -> Command | None:
    allowed = found.pool and allowance(fleet, found.pool, Method.UNDERUTILIZED)
    return _consolidate(fleet, [found], underway) if allowed else None


def _consolidate(fleet: Fleet, leaving: Sequence[Candidate], underway: Planned | None) -> Command | None:
    if not fleet.launching:
        return None
    pods = evicted_pods(fleet, [found.at for found in leaving])
    options = Options(most_claims=1, all_or_nothing=True, consolidating=True, underway=underway)
    decision = decide(fleet, leaving, rehouse(fleet, leaving, pods, options))
    return None if isinstance(decision, Blocker) else decision


def _within_budget(fleet: Fleet, ready: Iterable[Candidate], method: Method) -> list[Candidate]:
    left = {name: allowance(fleet, pool, method) for name, pool in fleet.pools.items()}
    chosen = []
    for found in ready:
        if left[found.member.pool] > 0:
            left[found.member.pool] -= 1
            chosen.append(found)
    return chosen
