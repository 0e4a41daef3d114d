"""Patches as kubectl commands for a POSIX shell."""

import json
import shlex
from collections.abc import Sequence

from whyscale.explain.subjects import ALIASES
from whyscale.kube.kinds import KINDS
from whyscale.paper.changes import Patch


def kubectl_command(patch: Patch, connection: Sequence[str] = ()) -> str:
    """`connection` holds the flags that choose the cluster. The JSON is ASCII, so that no terminal can alter it."""
    body, kubectl = json.dumps(patch.patch, separators=(",", ":")), ("kubectl", *connection)
    if patch.type == "create":
        return f"printf %s {shlex.quote(body)} | {shlex.join((*kubectl, 'create', '-f', '-'))}"
    # Other projects have a NodePool too, so a custom resource is named with its group.
    kind = KINDS[patch.kind]
    resource = f"{kind.plural}.{kind.group}" if "." in kind.group else ALIASES[patch.kind][0]
    if patch.kind == "HorizontalPodAutoscaler":
        # Its fields differ between versions, and an older server prefers v1.
        group, _, version = patch.api_version.partition("/")
        resource = f"horizontalpodautoscalers.{version}.{group}"
    scope = ("-n", patch.namespace) if patch.namespace else ()
    return shlex.join((*kubectl, "patch", f"{resource}/{patch.name}", *scope, "--type", patch.type, "-p", body))
