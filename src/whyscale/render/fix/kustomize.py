"""A plan as a Kustomize component."""

import re
from collections.abc import Callable
from typing import Any

from whyscale.kube.yaml import dump_yaml
from whyscale.paper.changes import Patch
from whyscale.render.fix.document import FixPlan
from whyscale.render.screen import printable


def component_files(plan: FixPlan, has_namesake: Callable[[Patch], bool]) -> dict[str, str]:
    """By file name.

    A base often gets its namespace only after its components have run, and a target that matches nothing is passed over
    in silence. So a target names its namespace only where another object has the same kind and name.
    """
    files: dict[str, str] = {}
    resources: list[str] = []
    patches: list[dict[str, Any]] = []
    for fix in plan.fixes:
        for patch in fix.patches if fix.needed else ():
            name = f"{len(files) + 1:03}-{re.sub('[^a-z0-9]+', '-', f'{patch.kind}-{patch.name}'.lower())[:80]}.yaml"
            remarks = [f"{change.summary}. Risk: {change.risk}." for change in fix.changes]
            files[name] = "".join(f"# {printable(remark)}\n" for remark in remarks) + dump_yaml(_content(patch))
            if patch.type == "create":
                resources.append(name)
            else:
                target = {"kind": patch.kind, "name": patch.name}
                patches.append(
                    {"path": name, "target": target | ({"namespace": patch.namespace} if has_namesake(patch) else {})}
                )
    header = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
    return files | {"kustomization.yaml": dump_yaml(header | {"resources": resources, "patches": patches})}


def _content(patch: Patch) -> object:
    if isinstance(patch.patch, list) or patch.type == "create":
        return patch.patch
    metadata = {"name": patch.name} | ({"namespace": patch.namespace} if patch.namespace else {})
    metadata |= patch.patch.get("metadata", {})
    return {"apiVersion": patch.api_version, "kind": patch.kind, "metadata": {}} | patch.patch | {"metadata": metadata}
