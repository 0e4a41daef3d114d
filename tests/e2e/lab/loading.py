"""Puts objects, as the builders write them or as a dump holds them, on the API server."""

import copy
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

_SET_BY_THE_SERVER = ("uid", "resourceVersion", "creationTimestamp", "generation", "managedFields")
_FIRST = ("Namespace", "CustomResourceDefinition", "PriorityClass", "RuntimeClass", "StorageClass", "LimitRange")


def create_all(api, objects):
    """Owners before what they own, and each tier in parallel. Returns the objects as stored."""
    present = {found["metadata"]["name"] for found in api.list("Namespace")}
    objects = [found for found in objects if found["kind"] != "Namespace" or found["metadata"]["name"] not in present]
    present |= {found["metadata"]["name"] for found in objects if found["kind"] == "Namespace"}
    for name in {found["metadata"].get("namespace") or "default" for found in objects} - present:
        _create(api, {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}, {})
    stored, uids = [], {}
    with ThreadPoolExecutor(8) as pool:
        for _, tier in groupby(sorted(objects, key=_tier), _tier):
            stored += pool.map(lambda found: _create(api, found, uids), tier)
    return stored


def _tier(found):
    kind = found["kind"]
    return kind != "Namespace", kind not in _FIRST, kind == "Pod", bool(found["metadata"].get("ownerReferences"))


def _create(api, found, uids):
    found = copy.deepcopy(found)
    kind, metadata = found["kind"], found["metadata"]
    namespace = metadata.get("namespace") or "default"
    for field in _SET_BY_THE_SERVER:
        metadata.pop(field, None)
    for owner in metadata.get("ownerReferences", []):
        key = owner["kind"], owner["name"], namespace
        owner["uid"] = uids.get(key) or _uid(api, *key)
    if kind == "Job":
        found["spec"]["manualSelector"] = "selector" in found["spec"]
        found["spec"]["template"]["spec"].setdefault("restartPolicy", "Never")
    collection = api.path(kind, None, namespace, found["apiVersion"])
    stored = api.call("POST", collection, found)
    name = stored["metadata"]["name"]
    uids[kind, name, namespace] = stored["metadata"]["uid"]
    if found.get("status") and kind not in ("Node", "Namespace"):  # Creation drops every other status.
        stored = api.call("PATCH", f"{collection}/{name}/status", {"status": found["status"]})
    if "deletionTimestamp" in metadata:  # It stays terminating if it has a finalizer, or is a pod on a node.
        stored = api.call("DELETE", f"{collection}/{name}")
    return stored


def _uid(api, kind, name, namespace):
    """An owner that does not exist gets a made-up one."""
    owners = api.list(kind, namespace, fieldSelector=f"metadata.name={name}") if kind in api.resources else []
    return owners[0]["metadata"]["uid"] if owners else f"absent-{name}"
