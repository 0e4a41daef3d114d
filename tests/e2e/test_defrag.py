"""`defrag --apply` under its own role, against the real scheduler, ReplicaSet and disruption controllers."""

import json
import random
import signal
import subprocess
import sys
import threading
from collections import defaultdict
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.e2e.lab import ApiError
from tests.e2e.lab.kubelet import Kubelet
from tests.karpenter.builders import PROTECTED, machine, pool
from tests.support.builders import HOSTNAME, POOL, apart, budget, group, node, spread, workload

ROLES = Path(__file__).parents[2] / "deploy" / "rbac-defrag"
MARK = "whyscale.io/cordoned-by-defrag"


class Defrag:
    """Runs the command as a user who has the two shipped roles and nothing else."""

    def __init__(self, lab, folder):
        self.lab, self.started = lab, []
        lab.kubectl("apply", "-k", ROLES)
        for role in ("whyscale", "whyscale-defrag"):
            lab.kubectl("create", "clusterrolebinding", role, f"--clusterrole={role}", "--user=reader")
        lab.wait(lambda: "pods/eviction" in lab.kubectl("auth", "can-i", "--list", "--as=reader"))
        (folder / "settings.json").write_text(json.dumps({"nodeGroups": [group("general", 1), group("large", 1)]}))
        self.flags = ["--kubeconfig", lab.kubeconfig_for("reader"), "--config", folder / "settings.json"]

    def start(self, *arguments):
        command = [sys.executable, "-m", "whyscale", "defrag", *self.flags, *arguments]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        # A suite started in the background ignores SIGINT, and its children would too.
        hear = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
        self.started.append(subprocess.Popen(command, text=True, preexec_fn=hear, **pipes))
        return self.started[-1]

    def run(self, *arguments, answer=""):
        return finish(self.start(*arguments), answer)


def finish(process, answer=""):
    out, err = process.communicate(answer, timeout=900)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def until_said(process, text):
    said = ""
    while text not in said:
        letter = process.stderr.read(1)
        assert letter, f"it ended without saying {text!r}: {said}"
        said += letter


@pytest.fixture
def defrag(lab, tmp_path):
    runner = Defrag(lab, tmp_path)
    yield runner
    for process in runner.started:
        process.kill()
        process.wait()


def start_control_loops(lab, *objects):
    lab.create(*objects)
    lab.start_controllers("replicaset", "statefulset", "disruption")
    lab.start_scheduler()
    lab.wait(lambda: all(found["status"].get("expectedPods") for found in lab.list("PodDisruptionBudget")))


def start(lab, *objects, starts=lambda pod: True):
    start_control_loops(lab, *objects)
    lab.start_kubelet(starts)


def small(lab, *more, **options):
    """Six nodes with two pods each. Two nodes could hold them all."""
    names = [f"n{i}" for i in range(6)]
    start(lab, [node(name) for name in names], workload("web", names * 2, cpu="600m"), *more, **options)


def cordoned(lab):
    return {found["metadata"]["name"] for found in lab.list("Node") if found["spec"].get("unschedulable")}


def marked(lab):
    return {found["metadata"]["name"] for found in lab.list("Node") if MARK in found["metadata"].get("annotations", {})}


def is_ready(pod):
    return pod["status"]["phase"] == "Running" and "deletionTimestamp" not in pod["metadata"]


def occupied(lab):
    movable = [pod for pod in lab.list("Pod") if pod["metadata"]["labels"]["app"] != "agent" and is_ready(pod)]
    return {pod["spec"]["nodeName"] for pod in movable}


def await_ready(lab, replicas, app="web"):
    lab.wait(lambda: sum(map(is_ready, lab.list("Pod", labelSelector=f"app={app}"))) == replicas, "all replicas")


def fifty_nodes():
    """Half full, with every kind of rule. Returns the objects, and each workload's replicas."""
    chance = random.Random(7)
    pools = {f"n{i:02}": "large" if i % 5 == 0 else "general" for i in range(50)}
    sizes = {"large": ("8", "32Gi"), "general": ("4", "16Gi")}
    objects = [node(name, *sizes[pool], pool, "abc"[i % 3]) for i, (name, pool) in enumerate(pools.items())]
    objects += workload("agent", list(pools), "DaemonSet", tolerations=[{"operator": "Exists"}])
    room, replicas = dict.fromkeys(pools, 3400), {}
    for index in range(56):
        app, cpu, count = f"app-{index}", chance.choice([100, 250, 500, 900]), chance.choice([3, 3, 6, 9])
        rules = [
            {"affinity": apart(app, HOSTNAME)},
            {"topologySpreadConstraints": spread(app)},
            {"host_port": 8000 + index},
            {"nodeSelector": {POOL: "large"}},
            *[{}] * 4,
        ][index % 8]
        suitable = [
            name for name in pools if room[name] >= cpu and ("nodeSelector" not in rules or pools[name] == "large")
        ]
        on = [
            name
            for zone in range(3)
            for inside in [[name for name in suitable if int(name[1:]) % 3 == zone]]
            for name in chance.sample(inside, min(count // 3, len(inside)))
        ]
        for name in on:
            room[name] -= cpu
        if on:
            kind = "StatefulSet" if index % 14 == 13 else "Deployment"
            objects += workload(app, on, kind, cpu=f"{cpu}m", memory=f"{cpu * chance.choice([1, 3, 5])}Mi", **rules)
            objects += [budget(app, maxUnavailable=1)] * (index % 3 == 0 and len(on) > 1)
            replicas[app] = len(on)
    for found in objects:
        if found["kind"] == "StatefulSet":  # Its pods bear no revision, so a rolling update would race with the plan.
            found["spec"]["updateStrategy"] = {"type": "OnDelete"}
    return objects, replicas


class WatchingKubelet(Kubelet):
    """Hears of every change to a pod, so it answers at once and misses no dip in a workload's ready pods."""

    def __init__(self, api):
        listing = api.call("GET", "/api/v1/pods")
        self.version, self.ready, self.fewest = listing["metadata"]["resourceVersion"], defaultdict(set), {}
        for pod in filter(is_ready, listing["items"]):
            self.ready[pod["metadata"]["labels"]["app"]].add(pod["metadata"]["uid"])
        super().__init__(api, lambda pod: True)

    close = Kubelet.stop

    def _run(self):
        headers = {"Authorization": f"Bearer {self.api.token}"}
        while not self.stopped.is_set():
            url = f"{self.api.url}/api/v1/pods?watch=1&timeoutSeconds=1&resourceVersion={self.version}"
            unfinished = b""
            for chunk in self.api.pool.request("GET", url, headers=headers, preload_content=False).stream():
                *lines, unfinished = (unfinished + chunk).split(b"\n")
                for event in map(json.loads, lines):
                    self._hear(event["object"], gone=event["type"] == "DELETED")

    def _hear(self, pod, *, gone):
        app, uid = pod["metadata"]["labels"]["app"], pod["metadata"]["uid"]
        self.version, ready = pod["metadata"]["resourceVersion"], self.ready[app]
        (ready.add if is_ready(pod) and not gone else ready.discard)(uid)
        self.fewest[app] = min(len(ready), self.fewest.get(app, len(ready)))
        if pod["spec"].get("nodeName") and not gone:
            with suppress(ApiError):  # The event may be about a pod that has gone since.
                self._sync(pod)


def test_a_plan_for_fifty_nodes_is_carried_out(lab, defrag):
    objects, replicas = fifty_nodes()
    start_control_loops(lab, objects)
    requests_before = len(lab.audit())
    with closing(WatchingKubelet(lab.api)) as kubelet:
        done = defrag.run("--apply", "--yes", "-o", "json")
    assert done.returncode == 0, done.stderr
    plan = json.loads(done.stdout)

    assert len(plan["drain"]) >= 25
    assert cordoned(lab) == marked(lab) == set(plan["drain"])
    assert not occupied(lab) & set(plan["drain"])
    assert len(lab.list("Node")) == 50
    assert sum(map(is_ready, lab.list("Pod"))) == len(lab.list("Pod")) == 50 + sum(replicas.values())
    assert {replicas[app] - fewest for app, fewest in kubelet.fewest.items()} == {1}

    writes = [found for found in lab.audit()[requests_before:] if found["verb"] not in ("get", "list")]
    assert {
        (found["verb"], found["objectRef"]["resource"], found["objectRef"].get("subresource")) for found in writes
    } == {
        ("patch", "nodes", None),
        ("create", "pods", "eviction"),
    }
    evicted = [
        found["objectRef"] for found in writes if found["verb"] == "create" and found["responseStatus"]["code"] < 300
    ]
    assert [f"default/{found['name']}" for found in evicted] == [move["pod"] for move in plan["moves"]]


def test_it_names_the_cluster_and_changes_nothing_without_a_yes(lab, defrag):
    small(lab)
    before = lab.list("Node")
    declined = defrag.run("--apply", answer="n\n")
    assert f"Cordon 4 nodes and evict 8 pods in lab ({lab.api.url})?" in declined.stderr
    assert "4 of 6 nodes can be emptied" in declined.stdout
    assert defrag.run("--apply").returncode != 0
    assert lab.list("Node") == before
    assert defrag.run("--apply", answer="y\n").returncode == 0
    assert len(occupied(lab)) == 2


def test_it_waits_for_a_budget_and_stops_at_the_timeout(lab, defrag):
    small(lab, budget("web", maxUnavailable=1))
    process = defrag.start("--apply", "--timeout", "2s")
    until_said(process, "[y/N]")
    lab.patch("PodDisruptionBudget", "web", {"spec": {"maxUnavailable": 0}})
    done = finish(process, "y\n")
    assert done.returncode == 2
    assert "waiting for the PDB" in done.stderr
    assert "allowed no eviction within 2s" in done.stderr
    assert len(occupied(lab)) == 6
    assert cordoned(lab) == marked(lab) == set()


def test_a_replacement_that_never_starts_stops_it_after_one_eviction(lab, defrag):
    small(lab, starts=lambda pod: False)
    done = defrag.run("--apply", "--yes", "--timeout", "2s")
    assert (done.returncode, done.stderr.count("evicted default/")) == (2, 1)
    assert "did not become ready" in done.stderr
    assert cordoned(lab) == set()


def test_a_pending_replacement_stops_it_and_gets_its_node_back(lab, defrag):
    names = ["n0", "n1", "n2"]
    start(lab, [node(name) for name in names], workload("web", names))
    # New pods need more than the running ones show, as when a webhook or a VPA has changed its mind.
    template = lab.get("ReplicaSet", "web-1")["spec"]["template"]
    template["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "3950m"
    lab.patch("ReplicaSet", "web-1", {"spec": {"template": template}})
    done = defrag.run("--apply", "--yes")
    assert done.returncode == 2
    assert "cannot be scheduled" in done.stderr
    assert cordoned(lab) == set()
    await_ready(lab, 3)


class Gate:
    """Lets this many replacements start, then holds the rest, so that a test can act at a known point."""

    def __init__(self, passes):
        self.passes, self.reached, self.is_open = passes, threading.Event(), False

    def __call__(self, pod):
        self.passes -= 1
        if self.passes < 0:
            self.reached.set()
        return self.is_open or self.passes >= 0


def midway(lab, defrag, *more):
    """A run that has emptied one node, and waits for the replacement of the next one's first pod."""
    gate = Gate(2)
    small(lab, *more, starts=gate)
    process = defrag.start("--apply", "--yes")
    assert gate.reached.wait(120)
    return process, gate


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_uncordons_what_is_not_empty(lab, defrag, how):
    process, gate = midway(lab, defrag)
    process.send_signal(how)
    assert finish(process).returncode == 130
    gate.is_open = True
    await_ready(lab, 12)
    assert len(cordoned(lab)) == 1
    assert cordoned(lab) == marked(lab)
    assert not cordoned(lab) & occupied(lab)


def test_a_killed_run_is_undone_and_other_cordons_are_left_alone(lab, defrag):
    process, gate = midway(lab, defrag, node("theirs", unschedulable=True))
    process.kill()
    process.wait()
    gate.is_open = True
    await_ready(lab, 12)
    ours = marked(lab)
    assert len(ours) == 4
    taken_over = max(ours)
    lab.kubectl("uncordon", taken_over)
    lab.kubectl("cordon", taken_over)

    undone = defrag.run("--undo")
    assert "Uncordoned 3 nodes in lab" in undone.stdout
    assert (cordoned(lab), marked(lab)) == ({"theirs", taken_over}, set())
    assert "No node is cordoned by whyscale" in defrag.run("--undo").stdout


def test_a_second_run_does_not_join_the_first(lab, defrag):
    midway(lab, defrag)
    first = cordoned(lab)
    lab.create(node("spare"))
    second = defrag.run("--apply", "--yes")
    assert second.returncode == 2
    assert "Another run is emptying" in second.stderr
    assert cordoned(lab) == first


def test_a_new_deployment_that_takes_the_room_stops_it_before_a_pod_is_stranded(lab, defrag):
    process, gate = midway(lab, defrag)
    lab.create(workload("rival", [None] * 3, cpu="1")[:2])
    lab.wait(lambda: sum("nodeName" in pod["spec"] for pod in lab.list("Pod", labelSelector="app=rival")) == 3)
    gate.is_open = True
    done = finish(process)
    assert done.returncode == 2
    assert "no node has room" in done.stderr
    assert all(pod["spec"].get("nodeName") for pod in lab.list("Pod"))
    await_ready(lab, 12)
    assert not cordoned(lab) & occupied(lab)
    assert defrag.run("--undo").returncode == 0
    assert cordoned(lab) == set()


def test_a_new_deployment_that_the_cordons_starve_stops_it(lab, defrag):
    process, gate = midway(lab, defrag)
    lab.create(workload("rival", [None], cpu="2700m")[:2])
    lab.wait(lambda: any(pod["status"].get("conditions") for pod in lab.list("Pod", labelSelector="app=rival")))
    gate.is_open = True
    assert "is new and fits nowhere" in finish(process).stderr
    await_ready(lab, 1, "rival")


def test_it_leaves_a_node_to_an_autoscaler_that_has_begun_to_delete_it(lab, defrag):
    process, gate = midway(lab, defrag)
    for name in cordoned(lab) & occupied(lab):
        lab.patch("Node", name, {"spec": {"taints": [{"key": "karpenter.sh/disrupted", "effect": "NoSchedule"}]}})
    gate.is_open = True
    said = finish(process).stderr
    assert "has begun to delete node" in said
    assert "Evicted 3 pods" in said


def karpenter_kind(kind):
    plural, anything = f"{kind.lower()}s", {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version = {"name": "v1", "served": True, "storage": True, "subresources": {"status": {}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.karpenter.sh"},
        "spec": {
            "group": "karpenter.sh",
            "scope": "Cluster",
            "names": {"kind": kind, "plural": plural},
            "versions": [version | {"schema": {"openAPIV3Schema": anything}}],
        },
    }


def test_karpenters_nodes_are_emptied(lab, defrag):
    for kind in ("NodePool", "NodeClaim"):
        lab.create(karpenter_kind(kind))
        lab.wait(lambda kind=kind: lab.list(kind) == [], kind)
    names = ["n0", "n1", "n2"]
    start(lab, pool(), machine("n0"), machine("n1", annotations=PROTECTED), machine("n2"), workload("web", names))
    done = defrag.run("--pool", "default", "--apply", "--yes")
    assert done.returncode == 0, done.stderr
    assert (cordoned(lab), occupied(lab)) == ({"n0", "n2"}, {"n1"})


RETRIES = {
    "with none, the plan spares it": (0, 0, "an eviction would fail a Job for good"),
    "with too few, the plan is refused": (1, 2, "Job default/batch has too few retries left"),
}


@pytest.mark.parametrize(("retries", "status", "said"), RETRIES.values(), ids=RETRIES)
def test_a_job_is_not_evicted_past_its_retries(lab, defrag, retries, status, said):
    names = ["n0", "n1", "n2"]
    job = workload("batch", names, "Job", restartPolicy="Never")
    job[0]["spec"] |= {"backoffLimit": retries, "manualSelector": True}
    lab.create([node(name) for name in names], job)
    done = defrag.run("--apply", "--yes")
    assert done.returncode == status
    assert said in " ".join((done.stdout + done.stderr).split())
    assert (occupied(lab), marked(lab)) == (set(names), set())


DRIFTS = {
    "a pod starts on a node of the plan": (
        lambda lab: lab.create(workload("late", [f"n{i}" for i in range(6)])),
        "since the plan was made",
    ),
    "the pods are annotated to stay": (
        lambda lab: lab.kubectl("annotate", "pods", "--all", "cluster-autoscaler.kubernetes.io/safe-to-evict=false"),
        "must now stay",
    ),
}


@pytest.mark.parametrize(("drift", "said"), DRIFTS.values(), ids=DRIFTS)
def test_drift_while_it_asks_stops_it_before_any_eviction(lab, defrag, drift, said):
    small(lab)
    process = defrag.start("--apply")
    until_said(process, "[y/N]")
    drift(lab)
    done = finish(process, "y\n")
    assert done.returncode == 2
    assert said in done.stderr
    assert "Evicted 0 pods" in done.stderr
    assert cordoned(lab) == marked(lab) == set()
