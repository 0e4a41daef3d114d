"""Carrying a plan out, as data: what is to be done, and what became of it."""

from enum import StrEnum
from typing import NamedTuple


class Eviction(NamedTuple):
    pod: str
    uid: str
    node: str


class Happening(StrEnum):
    CORDONED = "cordoned"
    WAITING_FOR_BUDGET = "waiting-for-budget"
    EVICTED = "evicted"
    REPLACED = "replaced"
    ALREADY_GONE = "already-gone"
    UNCORDONED = "uncordoned"
    LEFT_ALONE = "left-alone"
    """The node bore our mark, but its cordon is not ours."""


class Event(NamedTuple):
    happening: Happening
    node: str
    pod: str = ""


class Outcome(NamedTuple):
    emptied: list[str]
    """They stay cordoned, for the autoscaler to remove."""
    uncordoned: list[str]
    evicted: int
    stopped_by: str | None
    """What went wrong, as an error's message. None if the plan was completed."""
    interrupted: bool
    still_cordoned: list[str]
    """The server would not uncordon them, or the user would not wait."""
