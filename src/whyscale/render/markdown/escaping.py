"""Keeps text from a cluster from becoming markup, a link or a mention."""

import re

# GitHub and GitLab find mentions, references and links after they have undone backslashes, but never inside code.
_ACTIVE_WORD = re.compile(r"[\\`*_\[\]<>|&~$@#!]|://|www\.|:(?!\d\d:)[\w+-]+:|^%\S|^GH-\d", re.IGNORECASE)
_STARTS_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=/:])")


def inline(text: str) -> str:
    """Each word that could mean something to Markdown is set as code."""
    return " ".join(code(word) if _ACTIVE_WORD.search(word) else word for word in text.split())


def paragraph(text: str) -> str:
    """At the start of a line, more is special: a list, a rule, or one of GitLab's quick actions."""
    return _STARTS_BLOCK.sub(r"\1\\\2", inline(text))


def code(text: str) -> str:
    padding = " " if "`" in text else ""
    return f"{fence(text, 1)}{padding}{text}{padding}{fence(text, 1)}"


def fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
