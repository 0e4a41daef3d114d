"""Constraints on node labels, as sets that intersect. Upstream: pkg/scheduling Requirement and Requirements."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Self, TypeAlias

from whyscale.kube import names
from whyscale.kube.objects.karpenter import PoolRequirement
from whyscale.kube.objects.meta import Expression

_INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
_ALIASES = {
    names.BETA_ZONE: names.ZONE,
    names.BETA_REGION: names.REGION,
    names.BETA_INSTANCE_TYPE: names.INSTANCE_TYPE,
    "beta.kubernetes.io/arch": "kubernetes.io/arch",
    "beta.kubernetes.io/os": "kubernetes.io/os",
    # The providers add their disk drivers' keys.
    "topology.ebs.csi.aws.com/zone": names.ZONE,
    "topology.disk.csi.azure.com/zone": names.ZONE,
}


class Allowed(NamedTuple):
    """The values that one label may take. With none at all, the label must be absent."""

    values: frozenset[str] = frozenset()
    excluding: bool = False
    """`values` are the only ones that it may not take."""
    least: float = -math.inf
    most: float = math.inf

    @classmethod
    def among(cls, *values: str) -> Self:
        return cls(frozenset(values))

    def has(self, value: str) -> bool:
        if (value in self.values) == self.excluding:
            return False
        unbounded = self.least == -math.inf and self.most == math.inf
        return unbounded or (bool(_INTEGER.fullmatch(value)) and self.least <= int(value) <= self.most)

    def admits(self, value: str | None) -> bool:
        """Whether a node with this value (None: without the label) will do."""
        return self.negative if value is None else self.has(value)

    @property
    def negative(self) -> bool:
        """`NotIn` or `DoesNotExist`."""
        return self.excluding == bool(self.values)

    def intersection(self, other: "Allowed") -> "Allowed":
        if not self.excluding:
            return Allowed(frozenset(filter(other.has, self.values)))
        if not other.excluding:
            return other.intersection(self)
        least, most = max(self.least, other.least), min(self.most, other.most)
        return Allowed(self.values | other.values, True, least, most) if least <= most else ABSENT

    def describe(self, key: str) -> str:
        """In the notation of a label selector."""
        listed = ",".join(sorted(self.values))
        if not self.excluding:
            return f"!{key}" if not listed else f"{key}={listed}" if len(self.values) == 1 else f"{key} in ({listed})"
        parts = [f"{key} notin ({listed})"] if listed else []
        parts += [
            f"{key}{sign}{bound:.0f}"
            for sign, bound in ((">=", self.least), ("<=", self.most))
            if abs(bound) != math.inf
        ]
        return ",".join(parts) or key


ABSENT = Allowed()
ANY = Allowed(excluding=True)

Requirements: TypeAlias = Mapping[str, Allowed]
"""By label. Never changed once made."""


def of_expressions(expressions: Iterable[Expression | PoolRequirement]) -> Requirements:
    return joined(*({canonical(found.key): _allowed(found.operator, found.values)} for found in expressions))


def of_labels(labels: Mapping[str, str]) -> Requirements:
    return joined(*({canonical(key): Allowed.among(value)} for key, value in labels.items()))


def canonical(key: str) -> str:
    return _ALIASES.get(key, key)


def joined(*parts: Requirements) -> Requirements:
    """What all of them allow."""
    whole: dict[str, Allowed] = {}
    for part in parts:
        for key, allowed in part.items():
            whole[key] = whole[key].intersection(allowed) if key in whole else allowed
    return whole


def conflict(offered: Requirements, wanted: Requirements, may_be_undefined: Callable[[str], bool]) -> str | None:
    """The first label on which they cannot agree. Upstream: Requirements.Compatible."""
    for key, allowed in wanted.items():
        if key not in offered and not allowed.negative and not may_be_undefined(key):
            return key
    for key, allowed in wanted.items():
        if (
            key in offered
            and offered[key].intersection(allowed) == ABSENT
            and not (allowed.negative and offered[key].negative)
        ):
            return key
    return None


def _allowed(operator: str, values: tuple[str, ...]) -> Allowed:
    if operator in ("In", "NotIn"):
        return Allowed(frozenset(values), operator == "NotIn")
    if operator == "Exists":
        return ANY
    if len(values) != 1 or not _INTEGER.fullmatch(values[0]):
        return ABSENT
    if operator in ("Gt", "Gte"):
        return Allowed(excluding=True, least=int(values[0]) + (operator == "Gt"))
    return Allowed(excluding=True, most=int(values[0]) - (operator == "Lt"))
