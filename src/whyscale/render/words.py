"""Numbers, amounts and lists, as people say them."""

from collections.abc import Sequence

from whyscale.kube.objects.meta import Ref
from whyscale.kube.quantity import CPU, EPHEMERAL_STORAGE, MEMORY

_SHORT_KINDS = {
    "HorizontalPodAutoscaler": "HPA",
    "PodDisruptionBudget": "PDB",
    "VerticalPodAutoscaler": "VPA",
    "NodeGroup": "Pool",
}


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def agree(number: int, singular: str, plural: str) -> str:
    return singular if number == 1 else plural


def listed(items: Sequence[str], most: int = 3, joiner: str = "and") -> str:
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def percent(ratio: float, beside: float | None = None) -> str:
    """With a decimal where rounding would make it look equal to the limit that it is shown `beside`."""
    hides_difference = beside is not None and ratio != beside and round(ratio * 100) == round(beside * 100)
    return f"{ratio:.2%}" if hides_difference else f"{ratio:.0%}"


def amount(resource: str, value: float) -> str:
    """`value` is in the scheduler's units."""
    if resource == CPU:
        return f"{value:.0f}m" if abs(value) < 10_000 else f"{value / 1000:,.1f} cores".replace(".0 ", " ")
    if resource not in (MEMORY, EPHEMERAL_STORAGE) and not resource.startswith("hugepages-"):
        return f"{value:,.0f}"
    for unit, size, least in (("Ti", 2**40, 10), ("Gi", 2**30, 10), ("Mi", 2**20, 1), ("Ki", 2**10, 1)):
        if abs(value) >= size * least or (value and value % size == 0):
            return f"{value / size:.1f}".removesuffix(".0") + unit if least > 1 else f"{value / size:.0f}{unit}"
    return count(round(value), "byte")


def resource_name(resource: str) -> str:
    return "CPU" if resource == CPU else resource


def duration(seconds: float) -> str:
    for unit, size, least in (("day", 86400, 2), ("hour", 3600, 2), ("minute", 60, 1)):
        if seconds >= size * least or (seconds >= size and seconds % size == 0):
            return count(round(seconds / size), unit)
    return count(round(seconds), "second")


def called(ref: Ref) -> str:
    return f"{_SHORT_KINDS.get(ref.kind, ref.kind)} {ref.key}"
