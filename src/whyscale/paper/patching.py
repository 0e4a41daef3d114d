"""One patch on one object, refused where the API server would refuse it."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import replace

from whyscale.errors import InputError, did_you_mean
from whyscale.kube.decode import as_manifest, decode_object, trim_annotations
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.hpa_versions import upgrade_hpa
from whyscale.kube.objects.meta import Object, Ref
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.policy import PodDisruptionBudget
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.quantity import nano
from whyscale.kube.selectors import compile_selector, matches
from whyscale.paper.changes import Patch
from whyscale.paper.fields import check_spelling, is_list, type_at
from whyscale.paper.merging import merged
from whyscale.paper.replicas import same_template

_HPA = "HorizontalPodAutoscaler"
_MOSTLY_SET_BY_OTHERS = ("Node", "Pod", "PersistentVolumeClaim")
_KEPT_BY_THE_SERVER = ("uid", "creationTimestamp", "ownerReferences")


def patched(current: Object | None, patch: Patch) -> Object:
    """`current` is None only for `create`. Raises InputError."""
    try:
        manifest = _manifest(current, patch)
        manifest["metadata"] = manifest.get("metadata", {}) | {"name": patch.name, "namespace": patch.namespace}
        found = decode_object(msgspec.json.encode(manifest), KINDS[patch.kind], patch.api_version)
        if isinstance(found, Workload):
            trim_annotations(found.template.metadata)
        if isinstance(found, PodObject):
            found.node_name, found.spec.node_name = found.spec.node_name, ""
        if current and patch.type == "create" and hasattr(current, "status") and patch.kind != "Node":
            found = replace(found, status=current.status)
        _validate(current, found)
    except (ValueError, TypeError, AttributeError, msgspec.ValidationError) as error:
        problem = str(error) if isinstance(error, ValueError | msgspec.ValidationError) else "it has the wrong form"
        raise InputError(
            f"Cannot apply the change to {patch.ref}: {problem}{'' if problem[-1] == '?' else '.'}"
        ) from error
    return found


def can_create(patch: Patch) -> bool:
    """Kustomize's patches look like manifests, less what the API server would insist on."""
    if patch.type != "create" or not isinstance(patch.patch, dict):
        return False
    required = {_HPA: "scaleTargetRef", "CronJob": "schedule", "Job": "template", "PodDisruptionBudget": "selector"}
    required |= {"NodePool": "template", "ScaledObject": "triggers"}
    key = required.get(patch.kind, "selector" if KINDS[patch.kind].type is Workload else None)
    spec = patch.patch.get("spec")
    return key is None or (isinstance(spec, dict) and key in spec)


def no_such_object(ref: Ref, known: Iterable[Ref]) -> InputError:
    hint = did_you_mean(ref.key, [other.key for other in known if other.kind == ref.kind][:5000])
    return InputError(f"There is no {ref} to change.{hint or ' Check its name; a new object needs a whole manifest.'}")


def _manifest(current: Object | None, patch: Patch) -> dict[str, Any]:
    body = patch.patch
    if isinstance(body, list) != (patch.type == "json"):
        raise ValueError(
            f"a {patch.type} patch must be a {'list of operations' if patch.type == 'json' else 'mapping'}"
        )
    stored = as_manifest(current) if current else {}
    if isinstance(body, list):
        return _json_patched(stored, body, patch.kind)
    if can_create(patch) and not (current and patch.kind in _MOSTLY_SET_BY_OTHERS):
        kept: dict[str, Any] = {
            "metadata": {key: stored.get("metadata", {}).get(key) for key in _KEPT_BY_THE_SERVER},
            "status": body.get("status") if patch.kind in ("Node", "PersistentVolumeClaim") else None,
        }
        if isinstance(current, Workload) and body["spec"].get("replicas") is None:
            kept["spec"] = {"replicas": current.spec.replicas}
        body = merged(body, kept, strategic=False)
        return dict(body)
    if patch.kind == _HPA:
        body = _in_newest_form(body, patch.api_version, stored)
    check_spelling(patch.kind, body)
    result: dict[str, Any] = merged(stored, body, strategic=patch.type != "merge")
    return result | {"apiVersion": stored["apiVersion"]}


def _in_newest_form(body: dict[str, Any], api_version: str, stored: dict[str, Any]) -> dict[str, Any]:
    spec = dict(body.get("spec") or {})
    if api_version == "autoscaling/v1" and "targetCPUUtilizationPercentage" in spec:
        others = [found for found in stored["spec"]["metrics"] if found.get("resource", {}).get("name") != "cpu"]
    elif api_version == "autoscaling/v2beta1" and "metrics" in spec:
        others = []
    else:
        return body
    upgrade_hpa({"apiVersion": api_version, "spec": spec})
    return body | {"spec": spec | {"metrics": others + spec["metrics"]}}


def _json_patched(document: dict[str, Any], operations: list[dict[str, Any]], kind: str) -> dict[str, Any]:
    import jsonpatch
    import jsonpointer

    for operation in operations:
        try:
            path = jsonpointer.JsonPointer(operation["path"]).parts
            check_spelling(kind, operation.get("value"), path)
            if type_at(kind, path) is not None and (kept := _on_what_is_kept(document, operation, path, kind)):
                document = jsonpatch.apply_patch(document, [kept])
        except jsonpatch.JsonPatchTestFailed as error:
            raise ValueError(f"its test of {operation['path']} fails, so it was made for another version") from error
        except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException, LookupError) as error:
            about = f"`{operation.get('op')}` at {operation.get('path')}"
            raise ValueError(f"{about} is not a valid operation here; check `op`, `path` and `value`") from error
    return document


def _on_what_is_kept(document: Any, operation: dict[str, Any], path: list[str], kind: str) -> dict[str, Any] | None:
    """A field that holds its default is not stored, nor are most annotations, so their absence proves nothing."""
    for depth, key in enumerate(path[:-1], 1):
        empty: Any = [] if is_list(type_at(kind, path[:depth])) else {}
        document = document[int(key)] if isinstance(document, list) else document.setdefault(key, empty)
    if not path or isinstance(document, list) or path[-1] in document:
        return operation
    if operation["op"] == "replace":
        return operation | {"op": "add"}
    return None if operation["op"] == "remove" else operation


def _validate(before: Object | None, after: Object) -> None:
    if isinstance(after, PodDisruptionBudget) and None not in (after.spec.min_available, after.spec.max_unavailable):
        raise ValueError("minAvailable and maxUnavailable cannot both be set; set the other to null")
    if isinstance(before, PodObject) and isinstance(after, PodObject):
        requests = [[found.resources for found in pod.spec.containers] for pod in (before, after)]
        if requests[0] != requests[1] or before.spec.affinity != after.spec.affinity:
            raise ValueError("a pod's spec is immutable; change its owner, or give the new pod another name")
    if isinstance(after, Workload):
        _validate_workload(before if isinstance(before, Workload) else None, after)


def _validate_workload(before: Workload | None, after: Workload) -> None:
    template, selector = after.template, after.spec.selector
    known = [container.name for container in before.template.spec.containers] if before else []
    for container in template.spec.containers:
        if before and not container.image and container.name not in known:
            hint = did_you_mean(container.name, known) or f" It has {', '.join(known)}"
            raise ValueError(f"it has no container {container.name!r}.{hint}")
        for resource, limit in container.resources.limits.items():
            if nano(container.resources.requests.get(resource, 0)) > nano(limit):
                raise ValueError(
                    f"container {container.name!r} would request more {resource} than its limit of {limit}"
                )
    if after.kind == "Job":
        if before and not same_template(before, after):
            raise ValueError("a Job's template is immutable; change its CronJob, or give the new Job another name")
    elif before and before.spec.selector != selector and after.kind != "ReplicationController":
        raise ValueError("its selector is immutable")
    elif selector and not matches(compile_selector(selector), template.metadata.labels):
        raise ValueError("its selector does not match its template's labels")
