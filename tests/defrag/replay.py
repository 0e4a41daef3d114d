"""Checks a plan's document against plain objects, sharing no logic with the planner."""

from collections import Counter
from itertools import combinations

from tests.support.builders import POOL
from tests.support.plain_scheduler import fits, picks, requested

SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict"


class Replay:
    def __init__(self, objects, settings):
        self.nodes = {found["metadata"]["name"]: found for found in objects if found["kind"] == "Node"}
        self.pods = {f"default/{found['metadata']['name']}": found for found in objects if found["kind"] == "Pod"}
        self.budgets = [found for found in objects if found["kind"] == "PodDisruptionBudget"]
        self.minimums = {group["name"]: group["min"] for group in settings["nodeGroups"]}

    def movers(self, drain):
        return [key for key, pod in self.pods.items() if pod["spec"].get("nodeName") in drain and not _is_daemon(pod)]

    def may_drain(self, drain):
        pools = Counter(node["metadata"]["labels"][POOL] for node in self.nodes.values())
        losses = Counter(self.nodes[name]["metadata"]["labels"][POOL] for name in drain)
        return (
            all(pools[pool] - lost >= self.minimums[pool] for pool, lost in losses.items())
            and not any(self.nodes[name]["spec"].get("unschedulable") for name in drain)
            and all(self._may_evict(self.pods[key]) for key in self.movers(drain))
        )

    def check(self, plan):
        assert self.may_drain(plan.drain)
        assert sorted(move.pod for move in plan.moves) == sorted(self.movers(plan.drain)), "each moves exactly once"
        nodes, where = self._cordoned(plan.drain), self._where()
        for move in plan.moves:
            assert where.pop(move.pod) == move.source
            assert move.to not in plan.drain
            assert self._fits(move.pod, move.to, nodes, where), move
            where[move.pod] = move.to

    def most_nodes(self):
        """By trying every set of nodes, and every place for every pod, largest first."""
        for size in range(len(self.nodes), 0, -1):
            for drain in combinations(self.nodes, size):
                order = sorted(self.movers(drain), key=lambda key: -requested(self.pods[key], "cpu"))
                if self.may_drain(drain) and self._placeable(order, drain, self._cordoned(drain), self._where()):
                    return size
        return 0

    def _placeable(self, order, drain, nodes, where):
        if not order:
            return True
        rest = {key: name for key, name in where.items() if key != order[0]}
        return any(
            self._fits(order[0], name, nodes, rest)
            and self._placeable(order[1:], drain, nodes, rest | {order[0]: name})
            for name in nodes
            if name not in drain
        )

    def _where(self):
        return {key: pod["spec"]["nodeName"] for key, pod in self.pods.items() if "nodeName" in pod["spec"]}

    def _fits(self, key, name, nodes, where):
        placed = [(self.pods[other], nodes[at]) for other, at in where.items()]
        return fits(self.pods[key], nodes[name], list(nodes.values()), placed)

    def _cordoned(self, drain):
        taint = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
        cordon = lambda spec: {"unschedulable": True, "taints": [*spec.get("taints", []), taint]}  # noqa: E731
        return {
            name: node | {"spec": cordon(node["spec"])} if name in drain else node for name, node in self.nodes.items()
        }

    def _may_evict(self, pod):
        spec, metadata = pod["spec"], pod["metadata"]
        if metadata.get("annotations", {}).get(SAFE_TO_EVICT) == "false" or "ownerReferences" not in metadata:
            return False
        if any("emptyDir" in volume for volume in spec.get("volumes", [])):
            return False
        if {"operator": "Exists"} in spec.get("tolerations", []):
            return False
        for budget in self.budgets:
            selects = lambda other, budget=budget: picks({"labelSelector": budget["spec"]["selector"]}, other)  # noqa: E731
            down = sum("nodeName" not in other["spec"] for other in self.pods.values() if selects(other))
            if selects(pod) and down >= budget["spec"]["maxUnavailable"]:
                return False
        return True


def _is_daemon(pod):
    return any(owner["kind"] == "DaemonSet" for owner in pod["metadata"].get("ownerReferences", []))
