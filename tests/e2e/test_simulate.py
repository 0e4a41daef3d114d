"""The real HPA, Deployment controller and scheduler in a closed loop, and the simulation beside them."""

import json
import time
from contextlib import suppress

from tests.e2e.lab import free_ports
from tests.e2e.lab.processes import Processes
from tests.support.builders import cluster_of, hpa, node, usage, workload
from tests.support.loopback_http import Reply, Server
from whyscale.errors import ClusterError
from whyscale.hpa import judge_hpas
from whyscale.kube.objects.meta import Ref
from whyscale.progress import silent
from whyscale.simulate.demand import Given
from whyscale.simulate.run import run, scenario_of
from whyscale.simulate.series import Series
from whyscale.simulate.world import Delays
from whyscale.sources.load.history import cpu_history
from whyscale.sources.prometheus import Prometheus

PERIOD, WINDOW = 3, 5
"""The window spans one sync and not two, with seconds to spare on a busy machine."""
MILLICORES = [1000, 1800, 1800, 3900, 3900, 3900, 6000, 6000, 1500, 1500, 1500, 600, 600, 600]
"""The total demand at each sync. The two nodes have room for six pods."""
NODES = [node("n1", cpu="3"), node("n2", cpu="3")]
WEB = Ref("Deployment", "default", "web")


class SharedLoad:
    """Stands in for the list of samples. Each reading is one sync, which sees the load divided among ready pods."""

    def __init__(self, lab):
        self.lab, self.seen = lab, []

    def __iter__(self):
        while not (state := self.settled()):
            time.sleep(0.05)
        replicas, running = state
        demand = MILLICORES[min(len(self.seen), len(MILLICORES) - 1)]
        self.seen.append((replicas, replicas - len(running)))
        return iter(usage(running, cpu=f"{demand // len(running)}m"))

    def settled(self):
        replicas, pods = self.lab.get("Deployment", "web")["spec"]["replicas"], self.lab.list("Pod")
        running = [pod for pod in pods if pod["status"]["phase"] == "Running"]
        refused = [pod for pod in pods if "nodeName" not in pod["spec"] and pod["status"].get("conditions")]
        return len(pods) == len(running) + len(refused) == replicas and (replicas, running)


def simulated():
    flags = {"horizontal-pod-autoscaler-sync-period": f"{PERIOD}s"}
    flags["horizontal-pod-autoscaler-downscale-stabilization"] = f"{WINDOW}s"
    objects = NODES, workload("web", ["n1", "n2"], cpu="1"), hpa("web", high=20)
    cluster = cluster_of(*objects, kubernetesVersion="1.34", nodeGroups=[], controllerManager={"flags": flags})
    syncs = [PERIOD * sync for sync in range(len(MILLICORES))]
    load = {WEB: Given({"cpu": Series(syncs, MILLICORES)})}
    delays = Delays(pod_start=0, sample_window=0)
    record = run(scenario_of(cluster, judge_hpas(cluster), load, syncs[-1], delays)).record
    return [(record.workloads[WEB].replicas.at(sync), record.pending.at(sync)) for sync in syncs]


def test_replicas_and_pending_pods_agree_after_every_sync(lab):
    lab.create(NODES, workload("web", [None, None], cpu="1")[0])
    lab.start_controllers(
        "deployment",
        "replicaset",
        "horizontalpodautoscaling",
        horizontal_pod_autoscaler_sync_period=f"{PERIOD}s",
        horizontal_pod_autoscaler_downscale_stabilization=f"{WINDOW}s",
    )
    lab.start_scheduler()
    lab.start_kubelet()
    lab.wait(lambda: lab.get("Deployment", "web").get("status", {}).get("readyReplicas") == 2)
    load = lab.metrics.samples = SharedLoad(lab)
    lab.api.call("POST", lab.api.path("HorizontalPodAutoscaler", None, "default"), hpa("web", high=20))
    for sync in range(len(MILLICORES) + 1):
        lab.wait(lambda sync=sync: len(load.seen) > sync, f"sync {sync}")

    expected = simulated()
    assert load.seen[1 : len(expected) + 1] == expected
    assert max(pending for _, pending in expected) > 2


def test_a_real_prometheus_answers_the_replays_query(tmp_path):
    """Half a core in each of two generations of pods; a namesake, a pause container and a second scrape add none."""
    end = int(time.time()) // 60 * 60 - 60
    series = [
        ("web-5d9f8c7b6-x2k4p", "app", "a"),
        ("web-5d9f8c7b6-x2k4p", "app", "b"),
        ("web-5d9f8c7b6-x2k4p", "", "a"),
        ("web-7bc4d5f66-q8zwl", "app", "a"),
        ("web-admin-5d9f8c7b6-x2k4p", "app", "a"),
    ]
    lines = [
        f'container_cpu_usage_seconds_total{{namespace="default",pod="{pod}",container="{container}",job="{job}"}} '
        f"{seconds / 2} {end - 1800 + seconds}"
        for pod, container, job in series
        for seconds in range(0, 1801, 30)
    ]
    page = Reply("\n".join([*lines, "# EOF", ""]).encode(), headers={"Content-Type": "application/openmetrics-text"})
    (port,), processes = free_ports(1), Processes(tmp_path)

    def history():
        with suppress(ClusterError):  # It is still starting.
            return cpu_history(Prometheus(f"http://127.0.0.1:{port}"), [(WEB, "")], end - 900, end, silent)

    with Server(lambda _: page) as kubelet:
        job = {"job_name": "cadvisor", "scrape_interval": "1s", "honor_labels": True}
        job["static_configs"] = [{"targets": [kubelet.url.removeprefix("http://")]}]
        (tmp_path / "scrape.yml").write_text(json.dumps({"scrape_configs": [job]}))
        processes.start("prometheus", {"config.file": "scrape.yml", "web.listen-address": f"127.0.0.1:{port}"})
        try:
            assert processes.wait(history, timeout=30) == {(WEB, ""): Series([0], [1000])}
        finally:
            processes.stop_all()
