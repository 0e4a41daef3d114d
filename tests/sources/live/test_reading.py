"""Faults are survived within bounds, or named."""

import gzip
import socket
import threading
from pathlib import Path

import pytest
import yaml

from tests.support.builders import NOW, budget, hpa, node, pod, workload
from tests.support.loopback_http import HOST, Reply, failure
from whyscale.errors import ClusterError
from whyscale.kube.inventory import Unread
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.autoscaling import Hpa
from whyscale.kube.objects.metrics import MetricValue
from whyscale.kube.times import rfc3339
from whyscale.sources.live import hpa_metrics, listing, read_cluster

BUDGETS = "/apis/policy/v1/poddisruptionbudgets"
PODS = "/api/v1/pods"
CUSTOM, EXTERNAL = "/apis/custom.metrics.k8s.io/v1beta2", "/apis/external.metrics.k8s.io/v1beta1"


@pytest.fixture(autouse=True)
def small_cluster(server, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    server.objects = [node("n1"), workload("web", ["n1"] * 5), budget("web"), budget("cart", namespace="shop")]


def answering(replies):
    return lambda request: replies.get(request.path, False)


def scaled_on(kind, name, of="web", **identifier):
    source = {"metric": {"name": name} | identifier, "target": {"type": "AverageValue", "averageValue": "1"}}
    return hpa(name, of=of, metrics=[{"type": kind, kind.lower(): source}])


def test_a_healthy_cluster(server, target):
    steps = []
    inventory = read_cluster(target(), progress=lambda stage, done, total=None: steps.append(done))
    assert (inventory.name, inventory.server, inventory.server_version) == ("test", server.url, "v1.34.3")
    assert rfc3339(inventory.captured_at) == NOW
    assert (inventory.count("Pod"), inventory.unread, inventory.listed) == (5, [], set(KINDS))
    assert max(steps) == 10
    assert {(request.method, request.headers["Accept-Encoding"]) for request in server.requests} == {("GET", "gzip")}


GZIP = {"Content-Encoding": "gzip"}
LASTING_FAULTS = {
    "a refusal": (failure(403), "forbidden", "list poddisruptionbudgets.policy --all-namespaces", 1),
    "a server error": (failure(500, "etcd is down"), "unavailable", "500: etcd is down", 4),
    "a gateway's page": (Reply(b"<html>", 502), "unavailable", "502: Bad Gateway", 4),
    "endless throttling": (failure(429, **{"Retry-After": "1"}), "unavailable", "429", 11),
    "a wait of an hour": (failure(429, **{"Retry-After": "3600"}), "unavailable", "429", 1),
    "a dropped connection": (None, "unavailable", "closed connection", 4),
    "a cut-off body": (Reply({"items": []}, cut=True), "unavailable", "IncompleteRead", 4),
    "broken compression": (Reply(b"{}", 200, GZIP), "unavailable", "decompressing", 4),
    "a login page": (Reply(b"<html>"), "unavailable", "not the JSON", 1),
    "JSON that is no list": ({"status": "ok"}, "unavailable", "not the JSON", 1),
    "a list that never ends": ({"items": [], "metadata": {"continue": "x"}}, "unavailable", "same page", 2),
    "tokens that always expire": (failure(410, "too old"), "unavailable", "410: too old", 3),
    "a 404 for what is served": (failure(404), "unavailable", "404", 1),
    "a bad object": ({"items": [budget("odd", minAvailable="x")]}, "partial", "PodDisruptionBudget default/odd", 1),
}


@pytest.mark.parametrize(("reply", "cause", "detail", "tries"), LASTING_FAULTS.values(), ids=LASTING_FAULTS)
def test_a_lasting_fault_is_a_named_gap(server, target, reply, cause, detail, tries):
    server.fault = answering({BUDGETS: reply})
    inventory = read_cluster(target())
    [gap] = inventory.unread
    assert (gap.kind, gap.cause, len(server.asked(BUDGETS))) == ("PodDisruptionBudget", cause, tries)
    assert detail in gap.detail
    assert not inventory.knows("PodDisruptionBudget")


PASSING_FAULTS = {
    "throttling is waited out as asked": (failure(429, **{"Retry-After": "7"}), [7]),
    "a server error": (failure(503), [0.2]),
    "a dropped connection": (None, [0.2]),
    "an expired token starts the list again": (failure(410), []),
}


@pytest.mark.parametrize(("reply", "waits"), PASSING_FAULTS.values(), ids=PASSING_FAULTS)
def test_a_passing_fault_loses_nothing(server, target, pauses, reply, waits):
    left = [reply]
    server.fault = lambda request: left.pop() if left and request.query.get("continue") == "4" else False
    inventory = read_cluster(target())
    assert (inventory.count("Pod"), inventory.unread, pauses, left) == (5, [], waits, [])


def test_pods_deleted_before_a_list_starts_again_are_forgotten(server, target):
    def expire(request):
        if request.query.get("continue") != "4":
            return False
        server.objects = [node("n1"), pod("survivor", "n1")]
        return failure(410)

    server.fault = expire
    assert read_cluster(target()).count("Pod") == 1


def test_a_server_that_is_down_is_reported_at_once(target, pauses):
    with socket.socket() as held:
        held.bind((HOST, 0))
        with pytest.raises(ClusterError, match=r"Cannot read the cluster .*refused.*another --context"):
            read_cluster(target(server=f"https://{HOST}:{held.getsockname()[1]}"))
    assert pauses == []


@pytest.mark.parametrize("status", [403, 500])
def test_part_of_the_pods_is_no_answer(server, target, status):
    server.fault = lambda request: "continue" in request.query and failure(status)
    with pytest.raises(ClusterError, match="Could not list all pods of the cluster 'test'"):
        read_cluster(target())


def test_a_silent_server_is_given_up_on(server, target):
    released = threading.Event()
    server.fault = lambda request: released.wait() and None
    with pytest.raises(ClusterError, match="no answer in time"):
        read_cluster(target(request_timeout="50ms"))
    released.set()


def test_compressed_and_null_lists(server, target):
    server.fault = answering({BUDGETS: Reply(gzip.compress(b'{"items": null}'), 200, GZIP)})
    inventory = read_cluster(target())
    assert (inventory.count("PodDisruptionBudget"), inventory.unread) == (0, [])


def test_a_forbidden_kind_is_still_read_in_the_users_namespace(server, target):
    server.fault = answering({BUDGETS: failure(403)})
    inventory = read_cluster(target(namespace="shop"))
    assert (inventory.count("PodDisruptionBudget"), inventory.knows("PodDisruptionBudget")) == (1, False)
    assert (inventory.count("Pod"), inventory.only_namespaces) == (5, None)


def test_with_pods_of_one_namespace_other_namespaces_are_left_out(server, target):
    server.objects += [hpa("web"), hpa("cart", namespace="shop"), pod("cart", "n1", "shop")]
    server.fault = answering({PODS: failure(403)})
    inventory = read_cluster(target(namespace="shop"))
    assert [found.ref.key for found in inventory.of(Hpa)] == ["shop/cart"]
    assert (inventory.count("Pod"), inventory.only_namespaces, inventory.knows("Pod")) == (1, {"shop"}, False)


def test_an_old_server_is_read_in_its_own_versions(server, target):
    server.versions = server.versions - {"autoscaling/v2", "policy/v1"} | {"autoscaling/v1", "policy/v1beta1"}
    old = hpa("web", targetCPUUtilizationPercentage=70)
    del old["spec"]["metrics"]
    server.objects.append(old)
    inventory = read_cluster(target())
    assert inventory.of(Hpa)[0].spec.metrics[0].source.target.average_utilization == 70
    assert (inventory.count("PodDisruptionBudget"), inventory.unread) == (2, [])


def test_an_absent_api_is_empty_but_an_unknown_version_is_a_gap(server, target):
    server.versions = {name for name in server.versions if "metrics" not in name} - {"policy/v1"} | {"policy/v9"}
    server.objects += [scaled_on("External", "queue")]
    detail = "the cluster serves it as policy/v9, which whyscale does not read"
    assert read_cluster(target()).unread == [Unread("PodDisruptionBudget", "unavailable", detail)]


AUTOSCALERS = {
    "by default": ([], "kube-system", "cluster-autoscaler-status"),
    "as its flags say": (["--namespace", "ops", "--status-config-map-name=ca"], "ops", "ca"),
    "in its own namespace, for a variable": (["--namespace=$(POD_NAMESPACE)"], "infra", "cluster-autoscaler-status"),
    "as a variable says": (["--namespace=$(PLACE)", "--status_config_map_name=ca"], "ops", "ca"),
    "on OpenShift": (None, "openshift-machine-api", "cluster-autoscaler-status"),
}


@pytest.mark.parametrize(("arguments", "namespace", "name"), AUTOSCALERS.values(), ids=AUTOSCALERS)
def test_where_the_autoscalers_config_maps_are_sought(server, target, arguments, namespace, name):
    if arguments is None:
        server.versions.add("machine.openshift.io/v1beta1")
    else:
        program = {"name": "ca", "image": "autoscaling/cluster-autoscaler:v1.34.1", "args": arguments}
        program["env"] = [{"name": "PLACE", "value": "ops"}]
        server.objects.append(pod("ca", "n1", "infra", containers=[program]))
    assert read_cluster(target()).knows("ConfigMap")
    assert {request.path for request in server.requests if "configmaps" in request.path} == {
        f"/api/v1/namespaces/{namespace}/configmaps/{one}" for one in (name, "cluster-autoscaler-priority-expander")
    }


METRIC_FAULTS = {
    "no such metric is an answer": (failure(404), []),
    "a refusal": (failure(403), [("forbidden", "list *.external.metrics.k8s.io -n default")]),
    "a broken source": (failure(500, "no broker"), [("partial", "queue in default: 500: no broker")]),
}


@pytest.mark.parametrize(("reply", "gaps"), METRIC_FAULTS.values(), ids=METRIC_FAULTS)
def test_metric_faults(server, target, reply, gaps):
    server.objects.append(scaled_on("External", "queue"))
    server.fault = answering({f"{EXTERNAL}/namespaces/default/queue": reply})
    assert [gap[1:] for gap in read_cluster(target()).unread] == gaps


def test_a_sick_adapter_is_not_asked_for_every_hpa(server, target):
    server.objects += [scaled_on("External", f"queue-{number}") for number in range(40)]
    server.fault = lambda request: request.path.startswith(EXTERNAL) and failure(503)
    assert [gap[:2] for gap in read_cluster(target()).unread] == [("ExternalMetricValue", "unavailable")]
    assert len(server.asked(EXTERNAL)) < 40


def test_patience_with_an_adapter_runs_out(server, target, monkeypatch):
    monkeypatch.setattr(hpa_metrics, "PATIENCE_SECONDS", -1)
    server.objects.append(scaled_on("External", "queue"))
    [gap] = read_cluster(target()).unread
    assert "gave no value" in gap.detail
    assert server.asked("/queue") == []


def test_a_metrics_name_cannot_steer_the_request(server, target):
    server.objects += [scaled_on("External", name) for name in ("../../secrets", "..", "a?b#c|d")]
    read_cluster(target())
    asked = [request.target for request in server.requests if request.path.startswith(f"{EXTERNAL}/")]
    assert asked == [f"{EXTERNAL}/namespaces/default/a%3Fb%23c%7Cd"]


def test_a_custom_targets_pods_come_from_its_scale_and_values_note_the_selector(server, target):
    scaled = scaled_on("Pods", "requests", selector={"matchLabels": {"verb": "GET"}})
    scaled["spec"]["scaleTargetRef"] = {"apiVersion": "example.com/v1", "kind": "Rollout", "name": "web"}
    server.objects.append(scaled)
    server.versions.add("example.com/v1")
    value = {"describedObject": {"kind": "Pod", "name": "web-0"}, "metric": {"name": "requests"}, "value": "3"}
    server.fault = answering(
        {
            "/apis/example.com/v1": {"resources": [{"name": "rollouts", "kind": "Rollout"}]},
            "/apis/example.com/v1/namespaces/default/rollouts/web/scale": {"status": {"selector": "app=web"}},
            f"{CUSTOM}/namespaces/default/pods/*/requests": {"items": [value]},
        }
    )
    [found] = read_cluster(target()).of(MetricValue)
    assert found.metric.selector.match_labels == {"verb": "GET"}
    assert server.asked("/requests")[0].query == {"labelSelector": "app=web", "metricLabelSelector": "verb=GET"}


def test_the_shipped_role_lists_exactly_the_kinds_that_are_read():
    role = yaml.safe_load((Path(__file__).parents[3] / "deploy" / "rbac" / "cluster-role.yaml").read_text())
    listing_rules = [rule for rule in role["rules"] if rule["verbs"] != ["get"]]
    granted = {(*rule["apiGroups"], name, *rule["verbs"]) for rule in listing_rules for name in rule["resources"]}
    listed = [kind for kind in KINDS.values() if kind.name not in ("ConfigMap", "MetricValue")]
    assert granted == {(kind.group, kind.plural, "list") for kind in listed}
