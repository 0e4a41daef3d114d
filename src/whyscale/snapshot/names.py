"""Renaming, word by word.

Controllers build names out of names: a ReplicaSet's from its Deployment's, a claim's from its pod's, a node's from its
group's. Replacing each word on its own keeps all those relations. Ties between nodes or pods are broken by name, so
the new words also sort as the old ones did.
"""

import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from string import ascii_lowercase, digits
from uuid import UUID

from whyscale.snapshot.vocabulary import VOCABULARY, WORD, is_common, is_public

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?![^\W_])")
_PART = re.compile(f"{_UUID.pattern}|{WORD.pattern}")
_ALPHABET = digits + ascii_lowercase
_TAIL = 3


class Names:
    """Leaves every name as it is."""

    renames = False

    def name(self, text: str) -> str:
        return text

    def label(self, key: str, value: str) -> str:
        """The value of a label, or one that a selector asks for."""
        return self.name(value)

    def keep(self, text: str) -> None:
        """Its words carry a meaning, so they must stay wherever they occur."""

    def compared(self, key: str) -> None:
        """This label's values are compared as numbers."""


class Survey(Names):
    """Changes nothing, and learns what there is to rename."""

    renames = True

    def __init__(self) -> None:
        self._parts: set[str] = set()
        # The first two part words that begin with a digit from the rest. The last names a group that has no label.
        self._kept = {"0", "a", "nodes"}
        self._numbers: dict[str, set[str]] = defaultdict(set)
        self._compared: set[str] = set()

    def name(self, text: str) -> str:
        self._parts.update(_PART.findall(text))
        return text

    def label(self, key: str, value: str) -> str:
        if is_public(key, value):
            self.keep(value)
        elif value.lstrip("+-").isdecimal():
            self._numbers[key].add(value)
        return self.name(value)

    def keep(self, text: str) -> None:
        self._kept.update(WORD.findall(text.lower()))

    def compared(self, key: str) -> None:
        self._compared.add(key)

    def pseudonyms(self) -> "Pseudonyms":
        for key in self._compared:
            self.keep(" ".join(self._numbers[key]))
        secret = secrets.token_bytes(32)
        uuids = {part for part in self._parts if "-" in part}
        spelled = self._parts - uuids
        words = {word.lower() for word in spelled}
        kept = self._kept | set(filter(is_common, words))
        new = dict(_in_order(words - kept, kept, secret))
        new |= _other_cases(spelled, new)
        new |= _uuids(uuids, secret)
        return Pseudonyms(new, kept | VOCABULARY)


class Pseudonyms(Names):
    renames = True

    def __init__(self, new: dict[str, str], kept: set[str]) -> None:
        self._new, self._kept = new, kept

    def name(self, text: str) -> str:
        return _PART.sub(self._part, text)

    def _part(self, found: re.Match[str]) -> str:
        """A word that the survey did not meet is a bug, and fails here rather than leak."""
        return found[0] if found[0].lower() in self._kept else self._new[found[0]]


def _in_order(words: set[str], kept: set[str], secret: bytes) -> Iterator[tuple[str, str]]:
    """Each is a prefix that sorts between the kept words on either side, a rank, and a tail made with the secret."""
    below = ""
    gap: list[str] = []
    for word in [*sorted(words | kept), ""]:
        if word in words:
            gap.append(word)
            continue
        prefix, width = _between(below, word or "~"), len(str(len(gap)))
        for rank, old in enumerate(gap):
            letters = digits if old.isdecimal() else ascii_lowercase
            tail = "".join(letters[byte % len(letters)] for byte in _keyed(old, secret)[:_TAIL])
            yield old, f"{prefix}{rank:0{width}}{tail}"
        below, gap = word, []


def _between(low: str, high: str) -> str:
    """A short prefix, all of whose continuations sort after `low` and before `high`."""
    raised = (low[:at] + _ALPHABET[_ALPHABET.index(char) + 1] for at, char in enumerate(low) if char in _ALPHABET[:-1])
    padded = [low + "0" * count for count in range(1, len(high) + 2)]
    return next((text for text in (*raised, *padded) if text < high and not high.startswith(text)), padded[-1])


def _other_cases(spelled: Iterable[str], new: dict[str, str]) -> dict[str, str]:
    """Labels that differ in case are different, but metrics and scale sets are the same. So vary only the case."""
    seen: dict[str, int] = defaultdict(int)
    cased = {}
    for word in sorted(word for word in spelled if word != word.lower() and word.lower() in new):
        seen[word.lower()] += 1
        pseudonym, bits = new[word.lower()], seen[word.lower()]
        letters = [at for at, char in enumerate(pseudonym) if char.isalpha()]
        raised = {at for bit, at in enumerate(letters) if bits >> bit & 1}
        varied = "".join(char.upper() if at in raised else char for at, char in enumerate(pseudonym))
        cased[word] = varied + (f"X{bits}" if bits >> len(letters) else "")
    return cased


def _uuids(uuids: set[str], secret: bytes) -> Iterator[tuple[str, str]]:
    """They stay UUIDs, which is how the ids of EKS's groups are recognised."""
    for rank, old in enumerate(sorted(uuids)):
        yield old, str(UUID(bytes=rank.to_bytes(4) + _keyed(old, secret)))


def _keyed(text: str, secret: bytes) -> bytes:
    return blake2b(text.encode(), key=secret, digest_size=12).digest()
