"""Long lists. The first entries are plain HTML; the script unpacks the others to search or show them."""

import base64
import zlib
from collections.abc import Iterable
from itertools import islice

from whyscale.render.html.markup import Html, tag

# What a browser must hold and search, however well it compresses.
_MOST_UNPACKED_BYTES = 16_000_000
_FLUSH_BYTES = 100_000


def long_list(
    entries: Iterable[Html], total: int, plural: str, *, shown: int, budget: int, table_head: Html | None = None
) -> Html:
    """`entries` is lazy, with the most important first. `budget` is the bytes that the packed ones may take.

    With `table_head`, the entries are rows of a table.
    """
    remaining = iter(entries)
    first = list(islice(remaining, shown))
    pack, kept = packed(remaining, budget)
    more = tag("button.more", hidden="")
    box = (
        tag("div.scroll", tag("table", table_head, tag("tbody.entries", first)))
        if table_head
        else tag("div.entries", first)
    )
    return tag("div.list", box, pack, more, _left_out(total - len(first) - kept, plural))


def packed(entries: Iterable[Html], budget: int) -> tuple[Html | None, int]:
    """As many entries as fit in about `budget` bytes, and their number."""
    packer, data, kept, unpacked, flushed = zlib.compressobj(), bytearray(), 0, 0, 0
    for entry in entries:
        source = entry.encode() + b"\0"
        if unpacked + len(source) > _MOST_UNPACKED_BYTES:
            break
        data += packer.compress(source)
        kept, unpacked = kept + 1, unpacked + len(source)
        if unpacked - flushed > _FLUSH_BYTES:
            data += packer.flush(zlib.Z_SYNC_FLUSH)
            flushed = unpacked
            if len(data) * 4 / 3 > budget:
                break
    text = Html(base64.b64encode(data + packer.flush()).decode())
    return tag("script.packed", text, type="application/octet-stream") if kept else None, kept


def _left_out(number: int, plural: str) -> Html | None:
    if not number:
        return None
    return tag("p.left-out", f"To keep this page small, it leaves out {number:,} of the {plural}; -o json has all.")
