"""Upstream: NodeAffinity, which covers `nodeSelector` too."""

from whyscale.cluster.shape import NodeRules, Shape
from whyscale.kube.objects.scheduling import NodeSelector
from whyscale.kube.selectors import requirement, selector_text
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.refusal import Cause, Check, Fixed, Refusal

_PLUGIN = "NodeAffinity"
_MISMATCH = "node(s) didn't match Pod's node affinity/selector"


def conflicting_names(placement: Placement, shape: Shape) -> list[Check]:
    if _names(shape.node_rules.required) != set():
        return []
    about = Refusal(_PLUGIN, Cause.NODE_NAME, "pod affinity terms conflict", whole_pod=True)
    return [Fixed(about, placement.table.only(()))]


def named_nodes(placement: Placement, shape: Shape) -> list[Check]:
    """When every term names its nodes, as a DaemonSet's do, the scheduler tries no others."""
    names = _names(shape.node_rules.required)
    if not names:
        return []
    reason = "node(s) didn't satisfy plugin(s) [NodeAffinity]"
    return [Fixed(Refusal(_PLUGIN, Cause.NODE_NAME, reason, ", ".join(sorted(names))), placement.table.named(names))]


def checks(placement: Placement, shape: Shape) -> list[Check]:
    return affinity_checks(placement, shape.node_rules)


@remembered
def affinity_checks(placement: Placement, rules: NodeRules) -> list[Check]:
    table = placement.table
    allowed = {str(wanted): table.meeting(wanted) for wanted in rules.selector}
    if rules.required:
        allowed[terms_text(rules.required)] = table.matching_any(rules.required.node_selector_terms)
    return [Fixed(Refusal(_PLUGIN, Cause.NODE_SELECTOR, _MISMATCH, rule), mask) for rule, mask in allowed.items()]


def terms_text(selector: NodeSelector) -> str:
    return " or ".join(
        selector_text(tuple(map(requirement, term.match_expressions + term.match_fields)))
        for term in selector.node_selector_terms
    )


def _names(required: NodeSelector | None) -> set[str] | None:
    """Upstream: NodeAffinity.PreFilter. None unless every term names nodes."""
    if required is None or not required.node_selector_terms:
        return None
    names: set[str] = set()
    for term in required.node_selector_terms:
        named = [set(field.values) for field in term.match_fields if field.operator == "In"]
        if not named:
            return None
        names |= set.intersection(*named)
    return names
