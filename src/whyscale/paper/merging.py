"""Merge patches (RFC 7386) and Kubernetes' strategic merge patches, on plain data. Neither argument is changed."""

from typing import Any

# The `patchMergeKey` of each list that the engine reads. Every other list is replaced whole.
_MERGE_KEYS = {
    "containers": "name",
    "initContainers": "name",
    "volumes": "name",
    "schedulingGates": "name",
    "resourceClaims": "name",
    "ports": "containerPort",
    "topologySpreadConstraints": "topologyKey",
    "ownerReferences": "uid",
    "conditions": "type",
}


def merged(target: Any, patch: Any, *, strategic: bool) -> Any:
    """Raises ValueError."""
    if not isinstance(patch, dict):
        return patch
    directive = patch.get("$patch") if strategic else None
    if directive == "delete":
        return {}
    result = dict(target) if isinstance(target, dict) and directive != "replace" else {}
    for key, value in patch.items():
        if strategic and key.startswith("$"):
            continue
        if value is None:
            result.pop(key, None)
        elif strategic and key in _MERGE_KEYS and isinstance(value, list):
            result[key] = _merged_list(result.get(key, []), value, key)
        else:
            result[key] = merged(result.get(key), value, strategic=strategic)
    if strategic and isinstance(retained := patch.get("$retainKeys"), list):
        return {key: value for key, value in result.items() if key in retained}
    return result


def combined(first: Any, second: Any, field: str = "") -> Any:
    """One strategic patch that does what two without directives do in turn."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first | {key: combined(first.get(key), value, key) for key, value in second.items()}
    if isinstance(first, list) and isinstance(second, list) and (key := _MERGE_KEYS.get(field)):
        return list(combined({item[key]: item for item in first}, {item[key]: item for item in second}).values())
    return second


def _merged_list(target: list[Any], patch: list[Any], field: str) -> list[Any]:
    key = _MERGE_KEYS[field]
    if {"$patch": "replace"} in patch:
        return [item for item in patch if item != {"$patch": "replace"}]
    result = list(target)
    for item in patch:
        if not isinstance(item, dict) or key not in item:
            raise ValueError(f"each entry of `{field}` needs its `{key}`")
        at = next((at for at, found in enumerate(result) if found.get(key) == item[key]), None)
        if item.get("$patch") == "delete":
            result = [found for found in result if found.get(key) != item[key]]
        elif at is None:
            result.append(merged({}, item, strategic=True))
        else:
            result[at] = merged(result[at], item, strategic=True)
    return result
