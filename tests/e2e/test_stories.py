"""Two of the stories, acted out by the real controllers and read by the real command."""

import json
import subprocess
import sys
import time
from datetime import datetime
from importlib.resources import files

import pytest
import yaml

from tests.support.builders import POOL, hpa, node, usage

HPA = "HorizontalPodAutoscaler"
CONTROLLERS = ("deployment", "replicaset", "daemonset", "horizontalpodautoscaling")
STORY_FILES = ("nodes.yaml", "workloads.yaml")
DUMPED = "nodes,pods,namespaces,deployments,replicasets,daemonsets,statefulsets,jobs,hpa,pdb,podmetrics"


@pytest.fixture
def stage(lab, tmp_path):
    return Stage(lab, tmp_path)


class Stage:
    def __init__(self, lab, folder):
        self.lab, self.dump, self.settings = lab, folder / "dump.yaml", folder / "settings.json"

    def set_up(self, story, *more):
        """Takes the story's nodes and workloads, and leaves it to the controllers to make and place the pods."""
        folder = files("whyscale.stories") / story
        nodes, workloads = (yaml.safe_load((folder / name).read_text())["items"] for name in STORY_FILES)
        for found in nodes:  # A dump tells the version only through its nodes.
            found["status"]["nodeInfo"]["kubeletVersion"] = self.lab.api.call("GET", "/version")["gitVersion"]
        owners = [found | {"status": None} for found in workloads if found["kind"] in ("Deployment", "DaemonSet")]
        self.lab.create(nodes, owners, *more)
        stated = yaml.safe_load((folder / "settings.yaml").read_text())
        gate = {"flags": {"feature-gates": "HPAConfigurableTolerance=true"}}
        settings = {"clusterAutoscaler": {"version": "1.34"}, "nodeGroups": stated["nodeGroups"]}
        self.settings.write_text(json.dumps(settings | {"controllerManager": gate}))
        self.lab.start_controllers(
            *CONTROLLERS,
            horizontal_pod_autoscaler_sync_period="1s",
            horizontal_pod_autoscaler_downscale_stabilization="0s",
        )
        self.lab.start_scheduler()
        self.lab.start_kubelet()

    def running(self, name, count):
        self.lab.wait(lambda: self.lab.get("Deployment", name)["status"].get("readyReplicas") == count, f"{count} pods")
        self.lab.wait(lambda: all(_is_rolled_out(found["status"]) for found in self.lab.list("DaemonSet")), "daemons")
        return self.lab.list("Pod", "default", fieldSelector="status.phase=Running")

    def hpa_status(self, name, utilization):
        def shown():
            status = self.lab.get(HPA, name)["status"]
            current = [metric.get("resource", {}).get("current", {}) for metric in status.get("currentMetrics") or []]
            return [found.get("averageUtilization") for found in current] == [utilization] and status

        return self.lab.wait(shown, f"the HPA to show {utilization}%")

    def retarget(self, name, target):
        metric = {"name": "memory", "target": {"type": "Utilization", "averageUtilization": target}}
        self.lab.patch(HPA, name, {"spec": {"metrics": [{"type": "Resource", "resource": metric}]}})

    def explain(self):
        """The live report, once a dump has given the same verdicts."""
        live = self._run("--kubeconfig", self.lab.kubeconfig)
        self.dump.write_text(self.lab.kubectl("get", DUMPED, "--all-namespaces", "-o", "yaml"))
        dumped = _verdicts(self._run("-f", self.dump))
        for part, verdicts in _verdicts(live).items():
            assert dumped[part] == verdicts
        return live

    def _run(self, *source):
        command = [sys.executable, "-m", "whyscale", "explain", "-o", "json", "--config", self.settings, *source]
        return json.loads(subprocess.check_output(command))


def _is_rolled_out(status):
    return status["numberReady"] == status["desiredNumberScheduled"] > 0


def _verdicts(report):
    """A dump holds no Events, so what the controllers said in them is left out."""
    lists = {key: [entry | {"ownWord": None} for entry in report[key]] for key in ("nodes", "hpas", "pendingPods")}
    return lists | {key: report[key] for key in ("findings", "forecast", "scaleUp")}


def assert_agrees(ours, status):
    assert (ours["currentReplicas"], ours["desiredReplicas"]) == (status["currentReplicas"], status["desiredReplicas"])
    assert ours["conditions"] == {found["type"]: found["reason"] for found in status["conditions"]}


def test_min_replicas_and_a_host_port_hold_eight_nodes_and_a_ninth_replica_waits(stage, lab):
    stage.set_up("host-port", hpa("backend", low=8, high=12, target=50))
    pods = stage.running("backend", 8)
    assert len({found["spec"]["nodeName"] for found in pods}) == 8
    lab.create(usage(pods, cpu="4m"))
    status = stage.hpa_status("backend", 11)

    report = stage.explain()
    [ours] = report["hpas"]
    assert_agrees(ours, status)
    assert (ours["why"], ours["metrics"][0]["proposal"]) == ("MinReplicas", 2)
    assert {"hpa-at-minimum", "host-port-floor", "local-storage"} <= {found["code"] for found in report["findings"]}
    blockers = [[found["podReason"] or found["reason"] for found in entry["blockers"]] for entry in report["nodes"]]
    assert blockers == [["LocalStorageRequested", "NoPlaceToMovePods"]] * 8

    lab.patch(HPA, "backend", {"spec": {"minReplicas": 9}})
    [waiting] = lab.wait(lambda: [found for found in _unbound(lab) if found["status"].get("conditions")], "a refusal")
    lab.wait(lambda: lab.get(HPA, "backend")["status"]["currentReplicas"] == 9, "the HPA to see nine replicas")
    created = datetime.fromisoformat(waiting["metadata"]["creationTimestamp"]).timestamp()
    lab.wait(lambda: time.time() > created + 4, "the pod to be old enough for Cluster Autoscaler to count it")
    [pending] = stage.explain()["pendingPods"]
    assert (pending["name"], pending["fits"], pending["triggersScaleUp"]) == (waiting["metadata"]["name"], [], True)
    assert "8 node(s) didn't have free ports" in pending["message"]
    assert waiting["status"]["conditions"][0]["message"].startswith(pending["message"] + " ")

    taints = lab.list("Node")[0]["spec"]["taints"]
    lab.create(node("ninth", labels={POOL: "app-dev"}, taints=taints))
    stage.running("backend", 9)


def _unbound(lab):
    return lab.list("Pod", "default", fieldSelector="spec.nodeName=")


def test_the_hpa_holds_within_its_tolerance_and_acts_at_the_target_that_we_name(stage, lab):
    at_once = {"stabilizationWindowSeconds": 0, "policies": [{"type": "Percent", "value": 100, "periodSeconds": 15}]}
    stage.set_up("hpa-tolerance", hpa("api", high=4, target=70, resource="memory", behavior={"scaleUp": at_once}))
    pods = stage.running("api", 1)

    def holds():
        """The status changes only with the usage, so a passing dip shows that the controller has seen this target."""
        for amount in (70, 71):
            lab.create(usage(pods, memory=f"{amount}0Mi"))
            status = stage.hpa_status("api", amount)
        [ours] = stage.explain()["hpas"]
        assert_agrees(ours, status)
        assert (ours["why"], ours["desiredReplicas"]) == ("WithinTolerance", 1)
        assert ours["conditions"]["ScalingLimited"] == "DesiredWithinRange"
        return int(ours["metrics"][0]["actingTarget"].removesuffix("%"))

    acting = holds()
    stage.retarget("api", acting + 1)
    assert holds() == acting == 64
    assert lab.get("Deployment", "api")["spec"]["replicas"] == 1

    stage.retarget("api", acting)
    stage.running("api", 2)
