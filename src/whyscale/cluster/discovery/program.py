"""A self-hosted Cluster Autoscaler: which container it is, and what its image and command line say."""

import re
from contextlib import suppress
from typing import NamedTuple

from whyscale.cluster.discovery.flag_values import autoscaler_flags
from whyscale.kube.inventory import Inventory
from whyscale.kube.objects.evidence import Program
from whyscale.kube.objects.meta import Object, Ref
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.version import Version

_IMAGE = re.compile(r"(?:.*[-_])?cluster-autoscaler(?:-(?:amd64|arm64|s390x|fips|rhel\d+))?")
_SHELLS = ("sh", "bash", "ash", "dash")
_REFERENCE = re.compile(r"\$\$|\$\(([\w.-]+)\)")
_SHELL_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_KINDS = ("Deployment", "StatefulSet", "DaemonSet", "Pod", "ReplicaSet")
"""In order of preference."""


class Installation(NamedTuple):
    ref: Ref
    running: bool
    version: Version | None
    flags: dict[str, object]
    """The values that its command line sets, by flag name."""
    unreadable: frozenset[str]
    """Flags that it sets to a value that cannot be read, such as a variable from a Secret."""


def is_cluster_autoscaler(program: Program) -> bool:
    """False for its namesakes: operators, proportional and vertical autoscalers, and sidecars."""
    if _IMAGE.fullmatch(_image(program)[0]):
        return True
    words = _words(program)
    started = [word for word in words if not word.startswith("-")] if _is_script(program) else words[:1]
    return any(word.rpartition("/")[2] == "cluster-autoscaler" for word in started)


def command_line_flags(program: Program, *unmodelled: str) -> dict[str, list[str]]:
    """Each occurrence of each modelled flag and of those named, with the variables that have a value resolved."""
    known, found = autoscaler_flags(), dict[str, list[str]]()
    words = iter(_words(program))
    for word in words:
        written, equals, value = word.removeprefix("--").partition("=")
        name = written.replace("_", "-")
        flag = known.get(name)
        if word.startswith("--") and (flag or name in unmodelled):
            text = value if equals else "true" if flag and flag.is_switch else next(words, "")
            found.setdefault(flag.name if flag else name, []).append(text)
    return found


def installations(inventory: Inventory) -> list[Installation]:
    """Those that run, or else those that do not. A Deployment speaks for its ReplicaSets and pods."""
    found = [
        _installation(holder, program)
        for ref in sorted(ref for ref in inventory.programs if ref.kind in _KINDS)
        if (holder := inventory.get(ref))
        for program in inventory.programs[ref]
        if is_cluster_autoscaler(program)
    ]
    for running in (True, False):
        for kind in _KINDS:
            if best := [one for one in found if one.running == running and one.ref.kind == kind]:
                return best
    return []


def _installation(holder: Object, program: Program) -> Installation:
    flags, unreadable = {}, set()
    for name, texts in command_line_flags(program).items():
        with suppress(ValueError):
            if not any("$" in text for text in texts):
                flags[name] = autoscaler_flags()[name].parse(texts)
        if name not in flags:
            unreadable.add(name)
    return Installation(holder.ref, _runs(holder), _version(_image(program)[1]), flags, frozenset(unreadable))


def _runs(holder: Object) -> bool:
    if isinstance(holder, PodObject):
        return holder.status.phase not in ("Succeeded", "Failed") and not holder.metadata.deletion_timestamp
    return isinstance(holder, Workload) and holder.replicas > 0


def _image(program: Program) -> tuple[str, str]:
    """The last part of its path, and its tag."""
    name, _, tag = program.image.partition("@")[0].rpartition("/")[2].partition(":")
    return name, tag


def _version(tag: str) -> Version | None:
    """A vendor's own numbering, such as OpenShift's 4.x, says nothing of the rules."""
    with suppress(ValueError):
        if (version := Version.parse(tag)).major == 1:
            return version
    return None


def _is_script(program: Program) -> bool:
    return bool(program.command) and program.command[0].rpartition("/")[2] in _SHELLS


def _words(program: Program) -> list[str]:
    """Upstream: kubelet's ExpandContainerCommandAndArgs, then the shell's splitting if one is started."""
    values: dict[str, str] = {}
    for variable in program.env:
        if variable.value is not None:
            values[variable.name] = _expand(variable.value, values)
    words = [_expand(word, values) for word in program.command + program.args]
    if not _is_script(program):
        return words
    import shlex

    script = _SHELL_VARIABLE.sub(lambda found: values.get(found[1] or found[2], found[0]), "\n".join(words[1:]))
    try:
        return [word.rstrip(";") for word in shlex.split(script.replace("\\\n", ""), comments=True)]
    except ValueError:
        return script.split()


def _expand(text: str, values: dict[str, str]) -> str:
    # Variables that each repeat the one before would otherwise grow without bound.
    return _REFERENCE.sub(lambda found: values.get(found[1], found[0]) if found[1] else "$", text)[:65536]
