"""The fixture itself does what the other tests rely on."""

from tests.support.builders import budget, hpa, node, pod, usage, workload


def test_the_real_controllers_start_and_scale_a_deployment(lab):
    lab.create(node("n1"), workload("web", [None, None])[0], hpa("web", high=4))
    lab.start_controllers(
        "deployment", "replicaset", "horizontalpodautoscaling", horizontal_pod_autoscaler_sync_period="1s"
    )
    lab.start_scheduler()
    lab.start_kubelet()
    lab.wait(lambda: lab.get("Deployment", "web")["status"].get("readyReplicas") == 2)
    lab.create(usage(lab.list("Pod"), cpu="100m"))
    lab.wait(lambda: lab.get("Deployment", "web")["status"].get("readyReplicas") == 4)
    assert len(lab.kubectl("get", "pods", "-o", "name").split()) == 4


def test_the_real_scheduler_names_the_nodes_that_fit(lab):
    lab.create(node("small", cpu="1"), node("large"))
    lab.start_filtering()
    assert lab.fits(pod("two", cpu="2"))[0] == ["large"]
    nodes, message = lab.fits(pod("nine", cpu="9"))
    assert nodes == []
    assert "2 Insufficient cpu" in message


def test_wiping_removes_everything_made(lab):
    kinds = ("Deployment", "StatefulSet", "DaemonSet", "Job")
    lab.create(node("n1"), budget("web"), [workload(kind.lower(), ["n1"], kind, "shop") for kind in kinds])
    assert [found["status"]["phase"] for found in lab.list("Pod")] == ["Running"] * 4
    lab.wipe()
    assert [found for kind in (*kinds, "Node", "Pod", "PodDisruptionBudget") for found in lab.list(kind)] == []
    assert "shop" not in lab.kubectl("get", "namespaces")
