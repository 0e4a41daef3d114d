"""The findings for a CI system: a SARIF 2.1.0 log, or GitHub's workflow commands."""

from pathlib import PurePath
from typing import Any
from urllib.parse import quote

import msgspec

from whyscale.render.check.document import CheckResult
from whyscale.render.screen import printable

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_sarif(result: CheckResult) -> str:
    codes = sorted({finding.code for finding in result.findings})
    results = [
        {
            "ruleId": finding.code,
            "ruleIndex": codes.index(finding.code),
            "level": "note" if finding.severity == "info" else finding.severity,
            **_placed(finding.paragraph, finding.file, finding.line),
        }
        for finding in result.findings
    ]
    notices = [{"level": "warning", **_placed(found.message, found.file, found.line)} for found in result.skipped]
    run = {
        "tool": {"driver": {"name": "whyscale", "rules": [{"id": code} for code in codes]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": results,
    }
    return (
        msgspec.json.format(msgspec.json.encode({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})).decode()
        + "\n"
    )


def _placed(text: str, file: str, line: int | None) -> dict[str, Any]:
    """Single braces would be placeholders."""
    path = PurePath(file)
    uri = "file:///" + quote(path.as_posix().lstrip("/"), safe="/:") if path.is_absolute() else quote(path.as_posix())
    location = {"artifactLocation": {"uri": uri}, "region": {"startLine": line or 1}}
    return {
        "message": {"text": text.replace("{", "{{").replace("}", "}}")},
        "locations": [{"physicalLocation": location}],
    }


def as_annotations(result: CheckResult) -> str:
    commands = [
        _command(
            "notice" if found.severity == "info" else found.severity,
            found.code,
            found.paragraph,
            found.file,
            found.line,
        )
        for found in result.findings
    ]
    commands += [_command("warning", "not checked", found.message, found.file, found.line) for found in result.skipped]
    return "".join(commands)


def _command(level: str, title: str, message: str, file: str, line: int | None) -> str:
    properties = {"file": file, "line": str(line or 1), "title": f"whyscale: {title}"}
    stated = ",".join(f"{name}={value.translate(_IN_A_PROPERTY)}" for name, value in properties.items())
    return printable(f"::{level} {stated}::{message.translate(_IN_A_MESSAGE)}") + "\n"
