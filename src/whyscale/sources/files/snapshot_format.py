"""What a snapshot records about itself, as annotations on its `List`."""

from datetime import UTC, datetime
from typing import NamedTuple

import msgspec

from whyscale.errors import InputError
from whyscale.kube.inventory import Unread
from whyscale.kube.times import Time, unix

CURRENT_FORMAT = 1

FORMAT = "whyscale.io/format"
CAPTURED_AT = "whyscale.io/captured-at"
"""RFC 3339."""
TIME_INFERRED = "whyscale.io/time-inferred"
"""`true` when that is only the latest timestamp in some files. A reader then infers it again."""
NAME = "whyscale.io/name"
SERVER_VERSION = "whyscale.io/server-version"
LISTED = "whyscale.io/listed"
"""Kinds, separated by commas."""
ONLY_NAMESPACES = "whyscale.io/only-namespaces"
"""Names, separated by commas. Absent when pods were read everywhere."""
UNREAD = "whyscale.io/unread"
"""A JSON list of [kind, cause, detail]."""
LIVE = "whyscale.io/live"
"""`true` when an API server was read, so that a workload with no pods here has none."""
RENAMED_SETTINGS = "whyscale.io/renamed-settings"
"""The settings as JSON, under the new names. Every anonymized snapshot has it, and no other."""


class Capture(NamedTuple):
    name: str
    server_version: str
    captured_at: float | None
    time_inferred: bool
    listed: frozenset[str]
    only_namespaces: frozenset[str] | None
    unread: list[Unread]
    live: bool
    renamed_settings: str


def capture_annotations(capture: Capture) -> dict[str, str]:
    time, only = capture.captured_at, capture.only_namespaces
    stated = {
        FORMAT: str(CURRENT_FORMAT),
        CAPTURED_AT: time and datetime.fromtimestamp(time, UTC).isoformat().replace("+00:00", "Z"),
        TIME_INFERRED: capture.time_inferred and "true",
        NAME: capture.name,
        SERVER_VERSION: capture.server_version,
        LIVE: capture.live and "true",
        RENAMED_SETTINGS: capture.renamed_settings,
        LISTED: ",".join(sorted(capture.listed)),
        UNREAD: capture.unread and msgspec.json.encode(capture.unread).decode(),
    }
    narrowed = {} if only is None else {ONLY_NAMESPACES: ",".join(sorted(only))}
    return {key: str(value) for key, value in stated.items() if value} | narrowed


def read_capture(annotations: dict[str, str], source: str) -> Capture | None:
    """None for a `List` that is not a snapshot."""
    if FORMAT not in annotations:
        return None
    if annotations[FORMAT] != str(CURRENT_FORMAT):
        raise InputError(
            f"{source}: this snapshot has format {annotations[FORMAT]!r}, and this release reads only up to "
            f"format {CURRENT_FORMAT}; upgrade whyscale."
        )
    try:
        time = msgspec.convert(annotations.get(CAPTURED_AT) or None, Time | None)
        unread = msgspec.json.decode(annotations.get(UNREAD) or "[]", type=list[Unread])
    except msgspec.DecodeError as error:
        raise InputError(f"{source}: the snapshot's annotations are damaged ({error}); take it again.") from error
    return Capture(
        name=annotations.get(NAME, ""),
        server_version=annotations.get(SERVER_VERSION, ""),
        captured_at=unix(time),
        time_inferred=annotations.get(TIME_INFERRED) == "true",
        listed=_names(annotations.get(LISTED, "")),
        only_namespaces=_names(annotations[ONLY_NAMESPACES]) if ONLY_NAMESPACES in annotations else None,
        unread=unread,
        live=annotations.get(LIVE) == "true",
        renamed_settings=annotations.get(RENAMED_SETTINGS, ""),
    )


def _names(text: str) -> frozenset[str]:
    return frozenset(text.replace(",", " ").split())
