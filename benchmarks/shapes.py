"""Generated clusters that break shortcuts: little to share, rules on most pods, or no room."""

import copy
import itertools

from benchmarks.make_cluster import POOLS, Generator, Workload


class EveryPodDistinct(Generator):
    def pod(self, w, name, template, node, owner, claim=None):
        pod = copy.deepcopy(super().pod(w, name, template, node, owner, claim))
        pod["metadata"]["labels"]["instance"] = name
        requests = pod["spec"]["containers"][0]["resources"]["requests"]
        requests["memory"] = str(w.memory * 2**20 - self.rng.randrange(2**20))
        return pod


class MostPodsApart(Generator):
    def draw_workload(self, index, scale):
        w, replicas = super().draw_workload(index, scale)
        w.anti_affinity = "required"
        return w, replicas


class MostPodsSpread(Generator):
    def draw_workload(self, index, scale):
        w, replicas = super().draw_workload(index, scale)
        w.spread = "DoNotSchedule"
        return w, replicas


class ManyPending(Generator):
    """Two pending pods for each node, in workloads of twenty, too large for most of the room that is left."""

    def objects(self):
        yield from super().objects()
        for index in range(self.size // 10):
            cpu, memory = self.rng.choice([6000, 9000, 12000, 40000]), self.rng.choice([4096, 16384, 32768])
            w = Workload(f"waiting-{index}", self.namespaces[0], "Deployment", cpu, memory, nodes=self.nodes[:1] * 20)
            for found in self.workload_objects(w):
                if found["kind"] == "Pod":
                    del found["spec"]["nodeName"]
                    unschedulable = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
                    found["status"] = {"phase": "Pending", "conditions": [unschedulable]}
                yield found


class NearlyFull(Generator):
    def make_workloads(self):
        super().make_workloads()
        for index, node in enumerate(self.nodes):
            cpu, memory = int(node.pool.cpu * 0.99) - node.cpu, int(node.pool.memory * 0.99) - node.memory
            filler = Workload(
                f"filler-{index}", self.namespaces[0], "StatefulSet", max(cpu, 1), max(memory, 1), node.pool
            )
            self.bind(filler, node)
            self.workloads.append(filler)


class BudgetsAndHpasEverywhere(Generator):
    def draw_workload(self, index, scale):
        w, replicas = super().draw_workload(index, scale)
        if w.kind in ("Deployment", "StatefulSet"):
            w.budget, w.hpa = w.budget or {"maxUnavailable": 1}, w.kind == "Deployment"
        return w, replicas


class OneHugeWorkload(Generator):
    """As many replicas as there are nodes, spread over zones, with a budget and an HPA."""

    def make_workloads(self):
        huge = Workload("huge", self.namespaces[0], "Deployment", 100, 128, spread="DoNotSchedule", hpa=True)
        huge.budget = {"maxUnavailable": "25%"}
        general = [node for node in self.nodes if node.pool is not POOLS[-1]]
        for node in itertools.islice(itertools.cycle(general), self.size):
            self.bind(huge, node)
        self.workloads.append(huge)
        super().make_workloads()


SHAPES = {
    "every pod distinct": EveryPodDistinct,
    "anti-affinity on most pods": MostPodsApart,
    "spread on most pods": MostPodsSpread,
    "two pending pods a node": ManyPending,
    "nearly full": NearlyFull,
    "a PDB and an HPA on every workload": BudgetsAndHpasEverywhere,
    "one workload with a replica for each node": OneHugeWorkload,
}
