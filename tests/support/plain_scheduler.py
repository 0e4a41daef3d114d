"""The filters written the slow and obvious way, over plain objects, to check the fast ones against.

It knows the rules that `random_clusters` uses.
"""

from whyscale.kube.quantity import milli

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def tolerated(pod, taint):
    return any(
        t.get("operator") == "Exists" or t.get("key") == taint["key"] for t in pod["spec"].get("tolerations", [])
    )


def suits_taints(pod, node):
    return all(tolerated(pod, taint) for taint in node["spec"].get("taints", []))


def suits_selector(pod, node):
    return pod["spec"].get("nodeSelector", {}).items() <= node["metadata"]["labels"].items()


def requested(pod, resource):
    return sum(milli(container["resources"]["requests"].get(resource, 0)) for container in pod["spec"]["containers"])


def ports(pod):
    return {port["hostPort"] for container in pod["spec"]["containers"] for port in container.get("ports", [])}


def picks(rule, pod):
    return rule["labelSelector"]["matchLabels"].items() <= pod["metadata"].get("labels", {}).items()


def terms(pod, kind):
    return pod["spec"].get("affinity", {}).get(kind, {}).get(REQUIRED, [])


def fits(pod, node, nodes, placed):
    """`placed` is a list of (pod, node)."""

    def domain(of, rule):
        return of["metadata"]["labels"][rule["topologyKey"]]

    def near(rule):
        return [other for other, at in placed if domain(at, rule) == domain(node, rule)]

    here = [other for other, at in placed if at is node]
    if node["spec"].get("unschedulable") and not tolerated(pod, {"key": "node.kubernetes.io/unschedulable"}):
        return False
    if not (suits_taints(pod, node) and suits_selector(pod, node)) or any(ports(pod) & ports(other) for other in here):
        return False
    for resource in ("cpu", "memory"):
        if sum(requested(found, resource) for found in [pod, *here]) > milli(node["status"]["allocatable"][resource]):
            return False
    for rule in pod["spec"].get("topologySpreadConstraints", []):
        counted = [
            n
            for n in nodes
            if suits_selector(pod, n) and (rule["nodeTaintsPolicy"] == "Ignore" or suits_taints(pod, n))
        ]
        counts = {domain(found, rule): 0 for found in counted}
        for other, at in placed:
            if picks(rule, other) and any(at is found for found in counted):
                counts[domain(at, rule)] += 1
        if counts[domain(node, rule)] + picks(rule, pod) - min(counts.values()) > rule["maxSkew"]:
            return False
    for rule in terms(pod, "podAffinity"):
        first = picks(rule, pod) and not any(picks(rule, other) for other, _ in placed)
        if not first and not any(picks(rule, other) for other in near(rule)):
            return False
    if any(picks(rule, other) for rule in terms(pod, "podAntiAffinity") for other in near(rule)):
        return False
    return not any(
        picks(rule, pod) and domain(at, rule) == domain(node, rule)
        for other, at in placed
        for rule in terms(other, "podAntiAffinity")
    )
