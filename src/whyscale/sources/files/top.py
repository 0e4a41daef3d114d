"""`kubectl top` tables as PodMetrics and NodeMetrics."""

from codecs import BOM_UTF8
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import msgspec

from whyscale.errors import InputError
from whyscale.kube.inventory import Inventory, Origin
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.quantity import validate
from whyscale.sources.files.forms import CHATTER, HEAD_BYTES, JSON, TOP_HEADER
from whyscale.sources.files.window import Window


class Row(NamedTuple):
    namespace: str
    name: str
    container: str
    usage: dict[str, str]


class Table(NamedTuple):
    origin: Origin
    columns: list[str]
    rows: list[Row]

    @property
    def kind(self) -> str:
        return "NodeMetrics" if any("%" in column for column in self.columns) else "PodMetrics"


def read_table(window: Window) -> Table:
    """Reads from a header to the end of the file, or to the next output appended to it."""
    table = Table(Origin(window.source, window.line()), window.take_line().decode().split(), [])
    if not window.next_byte():
        raise InputError(f"{table.origin}: this `kubectl top` table has no line after its header; capture it again.")
    while window.next_byte() and not _begins_other_output(window.peek(HEAD_BYTES)):
        place, cells = window.place(), window.take_line().decode().split()
        if cells[0].startswith("____"):
            window.take_line()  # The totals of --sum.
        elif len(cells) != len(table.columns):
            raise InputError(
                f"{place}: this row of `kubectl top` has {len(cells)} columns, and its header {len(table.columns)}; "
                "is the file cut off?"
            )
        elif row := _row(dict(zip(table.columns, cells, strict=True)), place):
            table.rows.append(row)
    return table


def _begins_other_output(head: bytes) -> bool:
    starts = b"---", b"apiVersion:", BOM_UTF8
    return head.startswith(starts) or any(form.match(head) for form in (TOP_HEADER, JSON, CHATTER))


def _row(cells: dict[str, str], place: str) -> Row | None:
    usage = {"cpu": cells["CPU(cores)"], "memory": cells.get("MEMORY(bytes)", "")}
    if "<unknown>" in usage.values():
        return None
    try:
        validate(usage)
        if not usage["memory"].endswith("i"):
            raise ValueError(f"{usage['memory']!r} lacks the unit that kubectl prints; is the file cut off")
    except ValueError as error:
        raise InputError(f"{place}: {error}.") from error
    name, container = (cells["POD"], cells["NAME"]) if "POD" in cells else (cells["NAME"], "")
    return Row(cells.get("NAMESPACE", ""), name, container, usage)


def add_tables(tables: list[Table], inventory: Inventory) -> None:
    """Tables are rounded, so the metrics API's own replies win over them, as containers do over a pod's total."""
    for table in reversed(sorted(tables, key=lambda table: "POD" in table.columns)):  # noqa: C413 (the last wins ties)
        implied = table.rows and table.kind == "PodMetrics" and "NAMESPACE" not in table.columns
        namespace = _namespace_of(table, inventory) if implied else ""
        samples: dict[Ref, list[Row]] = defaultdict(list)
        for row in table.rows:
            samples[Ref(table.kind, row.namespace or namespace, row.name)].append(row)
        for ref, rows in samples.items():
            if inventory.get(ref) is None:
                inventory.add(msgspec.json.encode(_sample(ref, rows)), table.origin, table.kind)


def _sample(ref: Ref, rows: list[Row]) -> dict[str, Any]:
    metadata = {"name": ref.name, "namespace": ref.namespace}
    if ref.kind == "NodeMetrics":
        return {"metadata": metadata, "usage": rows[-1].usage}
    usage_of = {row.container: row.usage for row in rows}
    return {"metadata": metadata, "containers": [{"name": name, "usage": usage} for name, usage in usage_of.items()]}


def _namespace_of(table: Table, inventory: Inventory) -> str:
    """Without the column, all rows are of one namespace: the one that has most of these pods."""
    names = {row.name for row in table.rows}
    matches = Counter(pod.metadata.namespace for pod in inventory.of(PodObject) if pod.metadata.name in names)
    most = max(matches.values(), default=0)
    best = [namespace for namespace, count in matches.items() if count == most]
    if len(best) == 1:
        return best[0]
    cause = f"its pods exist in both {best[0]} and {best[1]}" if best else "none of its pods is in the other input"
    raise InputError(
        f"{table.origin}: this table names no namespace, and {cause}; "
        "save it with `kubectl top pods --all-namespaces --containers`."
    )
