"""Reading the real API server."""

import gzip
import json
from collections import Counter
from pathlib import Path

import pytest
import urllib3

from tests.e2e.lab import ApiError
from tests.support.builders import NOW, budget, hpa, inventory_of, node, usage, workload
from tests.support.loopback_http import Reply, Server, failure
from whyscale.errors import ClusterError
from whyscale.kube.inventory import Unread
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.evidence import ConfigMap, Event
from whyscale.kube.objects.metrics import ExternalMetricValue, MetricValue
from whyscale.sources.live import Target, connect, listing, read_cluster

RBAC = Path(__file__).parents[2] / "deploy" / "rbac"
STORED = ("Node", "Pod", "Deployment", "ReplicaSet", "HorizontalPodAutoscaler", "PodDisruptionBudget")
AVERAGE = {"type": "AverageValue", "averageValue": "10"}


def plain(kind, name, namespace="default", api_version="v1", **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}} | fields


def event(name, **fields):
    return plain("Event", name, involvedObject={"kind": "Pod", "name": "web-0", "namespace": "default"}, **fields)


def metric(kind, name, labels=None, about=None):
    source = {"metric": {"name": name} | ({"selector": {"matchLabels": labels}} if labels else {}), "target": AVERAGE}
    if about:
        source["describedObject"] = dict(zip(("apiVersion", "kind", "name"), about, strict=True))
    return {"type": kind, kind.lower(): source}


def value(name, kind, about):
    described = {"kind": kind, "name": about, "namespace": "default"}
    return {"kind": "MetricValue", "describedObject": described, "metric": {"name": name}, "value": "10"}


def series(name, **labels):
    return {"kind": "ExternalMetricValue", "metricName": name, "metricLabels": labels, "timestamp": NOW, "value": "10"}


@pytest.fixture
def busy(lab):
    """A cluster that exercises every kind of request."""
    web, cart = workload("web", ["n1", "n2"]), workload("cart", ["n1"], namespace="shop")
    metrics = [
        metric("Pods", "requests", {"verb": "GET"}),
        metric("Object", "hits", about=("networking.k8s.io/v1", "Ingress", "front")),
        metric("Object", "backlog", about=("v1", "Namespace", "elsewhere")),
        metric("External", "Queue", {"queue": "orders"}),
    ]
    lab.create(node("n1"), node("n2"), web, cart, budget("web"), usage(web + cart))
    lab.create(hpa("web", metrics=metrics), hpa("cart", namespace="shop"))
    lab.create(
        [value("requests", "Pod", name) for name in ("web-0", "web-1")],
        value("hits", "Ingress", "front"),
        value("backlog", "Namespace", "default"),
        [series("Queue", queue=queue) for queue in ("orders", "orders", "mail")],
        plain("Secret", "password", stringData={"password": "hunter2"}),
        plain("ConfigMap", "settings", data={"status": "private"}),
        plain("ConfigMap", "cluster-autoscaler-status", "kube-system", data={"status": "Initializing"}),
        event("old-style", source={"component": "cluster-autoscaler"}),
        event("new-style", reportingComponent="sigs.k8s.io.descheduler"),
        event("quota", reason="FailedCreate"),
        event("noise", source={"component": "kubelet"}, reason="Pulled"),
    )
    return lab


def read(lab, user="admin", server=None, **flags):
    return read_cluster(Target(kubeconfig=str(lab.kubeconfig_for(user, server)), **flags))


def grant(lab, *binding):
    """Binds the shipped role, and waits until the authorizer has heard of it."""
    lab.kubectl("apply", "-k", RBAC)
    lab.kubectl("create", *binding, "--clusterrole=whyscale", "--user=reader")
    lab.wait(lambda: "metrics.k8s.io" in lab.kubectl("auth", "can-i", "--list", "--as=reader", "-n", "shop"))


def contents(inventory, kinds=KINDS):
    return [
        found for wire_type in dict.fromkeys(KINDS[kind].type for kind in kinds) for found in inventory.of(wire_type)
    ]


def test_a_paged_read_equals_what_kubectl_gets(busy, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    resources = ",".join(KINDS[kind].plural for kind in STORED)
    dump = json.loads(busy.kubectl("get", resources, "-A", "-o", "json", "--show-managed-fields"))["items"]
    live = read(busy)
    assert contents(live, STORED) == contents(inventory_of(dump), STORED)
    assert (live.count("Pod"), live.count("PodMetrics")) == (3, 3)
    assert (live.name, live.server) == ("lab", busy.api.url)
    assert live.server_version == busy.api.call("GET", "/version")["gitVersion"]


def test_the_shipped_role_is_enough_and_only_reads(busy):
    grant(busy, "clusterrolebinding", "reader")
    earlier = len(busy.audit())
    inventory = read(busy, "reader")
    assert (inventory.unread, inventory.listed, inventory.only_namespaces) == ([], set(KINDS), None)
    assert contents(inventory) == contents(read(busy))
    assert [found.metadata.name for found in inventory.of(Event)] == ["new-style", "old-style", "quota"]
    assert [found.data.status for found in inventory.of(ConfigMap)] == ["Initializing"]

    requests = busy.audit()[earlier:]
    touched = [request["objectRef"] for request in requests if "objectRef" in request]
    assert {request["verb"] for request in requests} == {"get", "list"}
    assert {request["responseStatus"]["code"] for request in requests} == {200, 404}
    assert "secrets" not in {ref["resource"] for ref in touched}
    assert {ref.get("name") for ref in touched if ref["resource"] == "configmaps"} == {
        "cluster-autoscaler-status",
        "cluster-autoscaler-priority-expander",
    }


def test_metrics_are_asked_for_as_the_real_controller_asks(busy):
    def questions():
        asked = [request for request in busy.metrics.requests if "/namespaces/default/" in request.path]
        return {(request.path, frozenset(request.query.items())) for request in asked}

    inventory = read(busy)
    ours, busy.metrics.requests = questions(), []
    busy.start_controllers("horizontalpodautoscaling", horizontal_pod_autoscaler_sync_period="1s")
    busy.wait(lambda: busy.get("HorizontalPodAutoscaler", "web")["status"].get("conditions"))
    assert ours == questions()
    assert Counter(found.metric.name for found in inventory.of(MetricValue)) == {"requests": 2, "hits": 1, "backlog": 1}
    noted = [(found.metadata.namespace, found.asked, found.position) for found in inventory.of(ExternalMetricValue)]
    assert noted == [("default", "queue=orders", 0), ("default", "queue=orders", 1)]


def test_a_user_of_one_namespace_gets_that_namespace_and_named_gaps(busy):
    grant(busy, "rolebinding", "reader", "-n", "shop")
    inventory = read(busy, "reader", namespace="shop")
    assert inventory.only_namespaces == {"shop"}
    assert [inventory.count(kind) for kind in ("HorizontalPodAutoscaler", "Pod", "PodMetrics", "Node")] == [1, 1, 1, 0]
    assert Unread("Node", "forbidden", "list nodes") in inventory.unread
    assert Unread("Pod", "forbidden", "list pods --all-namespaces") in inventory.unread
    assert inventory.knows("Deployment")
    with pytest.raises(ClusterError, match=r"may not list nodes, pods or HPAs.*pass -n"):
        read(busy, "reader")


def test_impersonation_reaches_the_server(lab):
    with connect(Target(kubeconfig=str(lab.kubeconfig), as_user="zoë", as_groups=("one", "two"))) as connection:
        review = {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"}
        who = connection.send("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", body=review).json()
    assert who["status"]["userInfo"] == {"username": "zoë", "groups": ["one", "two", "system:authenticated"]}


def test_a_wrong_token_is_named_but_not_shown(lab):
    with pytest.raises(ClusterError, match=r"401.*log in again") as raised:
        read(lab, token="not-the-token")
    assert "not-the-token" not in str(raised.value)


def test_an_api_that_is_not_installed_is_no_missing_permission(busy, monkeypatch):
    absent = KINDS["Namespace"]._replace(name="Gadget", api_versions=("example.com/v1",), plural="gadgets")
    monkeypatch.setitem(KINDS, "Gadget", absent)
    monkeypatch.setitem(KINDS, "Gizmo", absent._replace(name="Gizmo", api_versions=("apps/v1",), plural="gizmos"))
    grant(busy, "clusterrolebinding", "reader")
    inventory = read(busy, "reader")
    assert inventory.unread == []
    assert {"Gadget", "Gizmo"} <= inventory.listed


def test_a_sick_metrics_api_is_a_gap(busy):
    def point_at(port):
        busy.patch("APIService", "v1beta1.metrics.k8s.io", {"spec": {"service": {"port": port}}})

    def answers():
        try:
            return bool(busy.api.call("GET", "/apis/metrics.k8s.io/v1beta1"))
        except ApiError:
            return False

    with Server(lambda request: failure(503), busy.certificate) as sick:
        point_at(sick.server_port)
        try:
            busy.wait(lambda: not answers())
            inventory = read(busy)
        finally:
            point_at(busy.metrics.server_port)
            busy.wait(answers)
    assert [gap[:2] for gap in inventory.unread] == [("NodeMetrics", "unavailable"), ("PodMetrics", "unavailable")]
    assert inventory.count("Pod") == 3


def test_faults_on_the_way_change_nothing(busy, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    faults = {
        "/api/v1/nodes": [failure(429, **{"Retry-After": "1"}), failure(500)],
        "/apis/apps/v1/deployments": [None, Reply(b" " * 100, cut=True)],
        "continue": [failure(410, "The provided continue parameter is too old")],
    }
    upstream = urllib3.PoolManager(ca_certs=str(busy.certificate[0]), maxsize=8)

    def relay(request):
        if waiting := faults.get("continue" if "continue" in request.query else request.path):
            return waiting.pop()
        headers = {"Authorization": request.headers["Authorization"]}
        reply = upstream.request("GET", busy.api.url + request.target, headers=headers)
        return Reply(gzip.compress(reply.data), reply.status, {"Content-Encoding": "gzip"})

    with Server(relay, busy.certificate) as proxy:
        inventory = read(busy, server=proxy.url)
    assert not any(faults.values())
    assert inventory.unread == []
    assert contents(inventory) == contents(read(busy))
