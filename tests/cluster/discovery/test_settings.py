import math
import subprocess
import sys

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.builders import NOW, inventory_of, node, pod, workload
from tests.support.evidence import AT, autoscaler, config_map, event, settings, status
from whyscale.cluster.config import Config
from whyscale.cluster.discovery import command_line_flags, discover
from whyscale.cluster.discovery.flag_values import autoscaler_flags, hpa_flags
from whyscale.errors import UsageError
from whyscale.kube.inventory import Unread
from whyscale.kube.objects.evidence import Program, Variable


def stating(flags):
    return {"clusterAutoscaler": {"flags": flags}}


def on(provider_id, label, name="n"):
    found = node(name, providerID=provider_id)
    found["metadata"]["labels"] = {label: "pool"}
    return found


EKS = on("aws:///eu-west-1a/i-1", "eks.amazonaws.com/nodegroup")
AKS = on("azure:///subscriptions/1", "kubernetes.azure.com/agentpool")

STATED = {
    "a number may be bare": ({"scale-down-utilization-threshold": 0.7}, "scale_down_utilization_threshold", 0.7),
    "a switch may be bare": ({"skip-nodes-with-system-pods": False}, "skip_nodes_with_system_pods", False),
    "dashes may be copied too": ({"--scan-interval": "1m30s"}, "scan_interval", 90),
    "expanders may be joined": ({"expander": "priority,random"}, "expander", ("priority", "random")),
    "expanders may be listed": ({"expander": ["priority", "random"]}, "expander", ("priority", "random")),
    "a range": ({"cores-total": "2:8"}, "cores_total", (2, 8)),
    "a flag that is not modelled is accepted": ({"v": 4, "max-graceful-termination-sec": 60}, "scan_interval", 10),
}


@pytest.mark.parametrize(("flags", "field", "value"), STATED.values(), ids=STATED)
def test_stated_flags(flags, field, value):
    assert getattr(settings(**stating(flags)).autoscaler.flags, field) == value


MISTAKES = {
    "a misspelling": (stating({"scale-down-utilisation-threshold": 1}), r"mean scale-down-utilization-threshold\?"),
    "upstream's own misspelling": (stating({"blocking-system-pod-disruption-timeout": "1h"}), "distruption"),
    "a duration without a unit": (stating({"scan-interval": 10}), "scan-interval: '10' is not a duration"),
    "a percentage for a fraction": (stating({"scale-down-utilization-threshold": 50}), "write 50% as 0.5"),
    "an unknown expander": (stating({"expander": "cheap"}), "expander: 'cheap'"),
    "a group without sizes": (stating({"nodes": "web"}), "MIN:MAX:GROUP"),
    "an HPA flag without its prefix": ({"controllerManager": {"flags": {"tolerance": 0}}}, "autoscaler-tolerance"),
    "a bad version": ({"kubernetesVersion": "latest"}, "kubernetesVersion"),
    "two groups of one name": ({"nodeGroups": [{"name": "a", "selector": {}}] * 2}, "called 'a'"),
    "min above max": ({"nodeGroups": [{"name": "a", "selector": {}, "min": 2, "max": 1}]}, "min 2 above max 1"),
}


@pytest.mark.parametrize(("config", "message"), MISTAKES.values(), ids=MISTAKES)
def test_mistakes_in_the_settings_file(config, message):
    with pytest.raises(UsageError, match=message):
        settings(**config)


def test_the_controller_managers_other_flags_are_accepted():
    flags = {"horizontal-pod-autoscaler-tolerance": "0.2", "node-monitor-period": "5s", "feature-gates": "A=true,B=0"}
    hpa = settings(controllerManager={"flags": flags}).hpa
    assert (hpa.tolerance, hpa.feature_gates) == (0.2, {"A": True, "B": False})


COMMAND_LINES = {
    "either form of a value": (
        ["ca", "--expander=a", "--scan-interval", "5s"],
        {"expander": ["a"], "scan-interval": ["5s"]},
    ),
    "a bare switch takes no value": (["ca", "--force-ds", "false"], {"force-ds": ["true"]}),
    "other flags are left out": (["ca", "--cloud-config=/secret", "--v", "4"], {}),
    "variables are resolved": (["ca", "--nodes=1:$(MAX):$(OTHER)"], {"nodes": ["1:9:$(OTHER)"]}),
    "a shell script is split": (
        ["/bin/sh", "-c", 'exec ca \\\n --nodes="1:${MAX}:a" # --force-ds'],
        {"nodes": ["1:9:a"]},
    ),
}


@pytest.mark.parametrize(("command", "flags"), COMMAND_LINES.values(), ids=COMMAND_LINES)
def test_command_lines(command, flags):
    assert command_line_flags(Program(command=tuple(command), env=(Variable("MAX", "9"), Variable("OTHER")))) == flags


def test_the_file_wins_over_the_cluster_which_wins_over_the_provider():
    running = autoscaler("--scan-interval=1s", "--scan-interval=2s", "--max-nodes-total=5", "--force-ds=maybe", "--new")
    found = settings(AKS, running, **stating({"max-nodes-total": 7}))
    flags, source = found.autoscaler.flags, {name: said.source for name, said in found.provenance.items()}
    assert (flags.max_nodes_total, source["max-nodes-total"]) == (7, "config")
    assert (flags.scan_interval, source["scan-interval"]) == (2, "cluster")
    assert (flags.skip_nodes_with_local_storage, source["skip-nodes-with-local-storage"]) == (True, "cluster")
    assert (flags.force_ds, source["force-ds"]) == (False, "default")
    assert (str(found.autoscaler.version), flags.expander) == ("1.31.2", ("random",))
    assert source.keys() >= autoscaler_flags().keys() | hpa_flags().keys()


def test_a_flag_on_which_two_autoscalers_differ_is_an_assumption():
    found = settings(autoscaler("--force-ds", name="a"), autoscaler(name="b")).provenance
    assert found["force-ds"].assumed
    assert not found["scan-interval"].assumed


IMAGES = {
    "registry.k8s.io/autoscaling/cluster-autoscaler:v1.30.1": "1.30.1",
    "mirror:5000/k8s/mirrored-cluster-autoscaler:1.29.0-r3@sha256:ab": "1.29.0",
    "registry.k8s.io/autoscaling/cluster-autoscaler@sha256:ab": "1.34",
    "openshift4/ose-cluster-autoscaler:v4.14": "1.34",
    "registry.k8s.io/cpa/cluster-proportional-autoscaler:v1.8.9": None,
    "registry.k8s.io/autoscaling/vpa-recommender:1.2.0": None,
    "openshift4/ose-cluster-autoscaler-operator:v4.14": None,
    "knative.dev/serving/cmd/autoscaler:v1.15.0": None,
    "kedacore/keda:2.15.0": None,
}


@pytest.mark.parametrize(("image", "version"), IMAGES.items(), ids=IMAGES)
def test_images(image, version):
    found = settings(EKS, autoscaler(image=image), completeInput=True).autoscaler
    assert (str(found.version) if found.presence == "found" else None) == version


PROFILES = {
    "GKE": ([node("gke-a")], {}, ("gke", "gke", "gce")),
    "Autopilot": ([node("gk3-a")], {}, ("gke", "gke-autopilot", "gce")),
    "GKE's scheduler reveals its profile": (
        [node("a"), pod("p", schedulerName="gke.io/optimize-utilization-scheduler")],
        {},
        ("gke", "gke-optimize-utilization", "gce"),
    ),
    "a stated version is upstream's": (
        [node("a")],
        {"clusterAutoscaler": {"version": "1.30"}},
        ("gke", "upstream", "gce"),
    ),
    "EKS": ([EKS], {}, ("eks", "upstream", "aws")),
    "AKS": ([AKS], {}, ("aks", "aks", "azure")),
    "GKE's label on another's node": ([node("a", providerID="kwok:a")], {}, ("kwok", "upstream", "gce")),
}


@pytest.mark.parametrize(("objects", "config", "expected"), PROFILES.values(), ids=PROFILES)
def test_profiles(objects, config, expected):
    found = settings(objects, **config)
    assert (found.provider, found.autoscaler.profile, found.autoscaler.flags.cloud_provider) == expected


@pytest.mark.parametrize(("version", "timeout"), [("1.32.3-gke.1", math.inf), ("1.32.4-gke.1236000", 3600)])
def test_gkes_defaults_follow_the_patch_of_its_control_plane(version, timeout):
    flags = settings(node("a"), kubernetesVersion=version).autoscaler.flags
    assert flags.blocking_system_pod_distruption_timeout == timeout


def test_the_kubernetes_version_comes_from_the_best_source():
    inventory = inventory_of(node("a"), autoscaler())
    assert str(discover(inventory, Config()).kubernetes) == "1.34.1"
    inventory.server_version = "v1.35.2-eks-abc"
    assert str(discover(inventory, Config()).kubernetes) == "1.35.2"
    assert str(settings(autoscaler()).kubernetes) == "1.31"


def test_now_is_the_capture_or_the_latest_timestamp_that_is_not_a_deadline():
    leaving = pod("p", "a")
    leaving["metadata"]["deletionTimestamp"] = "2030-01-01T00:00:00Z"
    inventory = inventory_of(node("a"), leaving, event("Pod", "p", "Pulled", "", ago=60, component="kubelet"))
    assert discover(inventory, Config()).now == AT - 60
    inventory.captured_at = AT + 5
    assert discover(inventory, Config()).now == AT + 5
    assert discover(inventory, msgspec.convert({"now": NOW}, Config)).now == AT


EVERY_NAMESPACE = [pod("dns", namespace="kube-system"), pod("web")]
TAINT = {"key": "DeletionCandidateOfClusterAutoscaler", "value": "1", "effect": "PreferNoSchedule"}
PRESENCE = {
    "stated groups": ([EKS], {"nodeGroups": []}, "found"),
    "a status": ([node("a"), status()], {}, "found"),
    "an Event": ([event("Pod", "p", "NotTriggerScaleUp", "")], {}, "found"),
    "a taint": ([node("a", taints=[TAINT])], {}, "found"),
    "nodes alone show nothing": ([EKS], {}, "unknown"),
    "one namespace's pods show nothing": ([EKS, workload("web", ["n"])], {}, "unknown"),
    "on EKS it would be a pod": ([EKS, EVERY_NAMESPACE], {}, "absent"),
    "on GKE it would not": ([node("a"), EVERY_NAMESPACE], {}, "unknown"),
    "a complete input without one": ([node("a")], {"completeInput": True}, "absent"),
    "scaled to 0, with the status that it left": ([EKS, autoscaler(replicas=0), status(ago=9000)], {}, "absent"),
}


@pytest.mark.parametrize(("objects", "config", "presence"), PRESENCE.values(), ids=PRESENCE)
def test_presence(objects, config, presence):
    assert settings(objects, **config).autoscaler.presence == presence


def test_a_forbidden_status_is_not_an_absent_one():
    inventory = inventory_of(node("a"))
    inventory.listed.add("ConfigMap")
    assert discover(inventory, Config()).autoscaler.presence == "absent"
    inventory.unread.append(Unread("ConfigMap", "forbidden", ""))
    assert discover(inventory, Config()).autoscaler.presence == "unknown"


@pytest.mark.parametrize(
    ("text", "table"),
    [("10: [.*spot.*]\n50:\n- a\n", {10: (".*spot.*",), 50: ("a",)}), ("high: [a]", {}), ("1: [", {})],
)
def test_priorities(text, table):
    assert settings(config_map("cluster-autoscaler-priority-expander", priorities=text)).autoscaler.priorities == table


def test_yaml_is_not_imported_without_a_config_map():
    script = (
        "import sys; from whyscale.cluster.discovery import Config, Inventory, discover;"
        "discover(Inventory(), Config()); sys.exit('yaml' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@given(st.lists(st.tuples(st.sampled_from(sorted(autoscaler_flags())), st.text("01:.-ehmt$(),", max_size=6))))
def test_no_command_line_stops_the_report(flags):
    found = settings(node("a"), autoscaler(*(f"--{name}={value}" for name, value in flags)))
    assert [group.nodes for group in found.autoscaler.groups] == [("a",)]
