"""The monitor and its manifests, with the real API server, Prometheus and promtool."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import urllib3

from tests.e2e.lab import free_ports
from tests.support.api_server import ApiServer, write_kubeconfig
from tests.support.builders import hpa, node, usage, workload
from tests.support.command import saved
from tests.support.hostile import hostile_cluster
from tests.support.loopback_http import HOST
from tests.support.monitor import Monitor, until

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy" / "monitor"
SCRATCH = [{"name": "scratch", "emptyDir": {}}]
PINNED = {"cluster-autoscaler.kubernetes.io/safe-to-evict": "false"}
ACCOUNT = "system:serviceaccount:whyscale:whyscale"


def promtool(*arguments, stdin=None):
    assert shutil.which("promtool"), "These tests need promtool on PATH."
    done = subprocess.run(["promtool", *arguments], input=stdin, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def test_the_alert_rules():
    promtool("check", "rules", DEPLOY / "alerts.yaml")
    promtool("test", "rules", Path(__file__).with_name("alerts_test.yaml"))


def test_metrics_of_a_hostile_cluster_are_well_formed(tmp_path):
    objects, settings = hostile_cluster()
    with Monitor("serve", *saved(tmp_path, *objects, **settings)) as monitor:
        monitor.until("ok")
        metrics = monitor.get("/metrics").data
        assert b"onerror" in metrics
        promtool("check", "metrics", stdin=metrics)


@pytest.fixture
def installed(lab):
    """The pod's spec, once the manifests are applied."""
    lab.kubectl("apply", "--warnings-as-errors", "--validate=strict", "-k", DEPLOY)
    lab.wait(lambda: "poddisruptionbudgets" in lab.kubectl("auth", "can-i", "--list", f"--as={ACCOUNT}"))
    return lab.get("Deployment", "whyscale", "whyscale")["spec"]["template"]["spec"]


def test_the_pod_meets_the_restricted_standard_and_may_only_read(lab, installed):
    def admit(spec):
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial", "namespace": "whyscale"}, "spec": spec}
        lab.kubectl("create", "--dry-run=server", "-f", "-", stdin=json.dumps(pod))

    admit(installed)
    with pytest.raises(AssertionError, match="violates PodSecurity"):
        admit(installed | {"securityContext": {}})
    role = lab.get("ClusterRole", lab.get("ClusterRoleBinding", "whyscale-monitor")["roleRef"]["name"])
    assert {verb for rule in role["rules"] for verb in rule["verbs"]} == {"get", "list"}
    with pytest.raises(AssertionError, match="Forbidden"):
        lab.kubectl("get", "secrets", "-A", f"--as={ACCOUNT}")


def test_prometheus_scrapes_the_deployment_s_command_and_alerts(lab, installed, tmp_path):
    held, hot = workload("cache", ["n1", "n2", "n3"], annotations=PINNED), workload("web", ["n1"])
    lab.create(node("n1"), node("n2"), node("n3"), held, hot, hpa("web", high=1), usage(hot, cpu="100m"))
    lab.create(workload("huge", [None], cpu="64"), hpa("orphan"))
    cluster = {"server": lab.api.url, "certificate-authority": lab.certificate[0]}
    token = lab.kubectl("create", "token", "whyscale", "-n", "whyscale").strip()
    kubeconfig = write_kubeconfig(tmp_path / "config", cluster=cluster, user={"token": token})
    arguments = installed["containers"][0]["args"]
    with Monitor(*arguments, f"--address={HOST}", "--interval=1s", "--kubeconfig", kubeconfig) as monitor:
        monitor.until("ok")
        assert monitor.get("/report.json", Host="whyscale.whyscale.svc:8642").json()["gaps"] == []
        query = start_prometheus(lab, monitor.address)
        try:
            waiting = {"WhyscaleNodesHeld", "WhyscaleHpaAtMaximum", "WhyscaleHpaFailing", "WhyscalePodsGetNoNode"}
            lab.wait(lambda: query("ALERTS", "alertname").keys() == waiting, "the alerts")
            assert query('whyscale_nodes_held{cause="safe-to-evict-false"}', "workload") == {
                "Deployment/default/cache": 3
            }
            assert query("whyscale_data_age_seconds < 60", "job")

            lab.delete("ServiceAccount", "whyscale", "whyscale")
            lab.wait(lambda: query("ALERTS", "alertname").keys() == {"WhyscaleStale"}, "the stale alert")
            assert query("whyscale_nodes_blocked", "reason") == {"NotSafeToEvictAnnotation": 3}
        finally:
            lab.processes.stop("prometheus")


def start_prometheus(lab, target):
    """Returns a function from an expression and a label to the values by that label."""
    scrape = {"job_name": "whyscale", "static_configs": [{"targets": [target]}]}
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(DEPLOY / "alerts.yaml")],
        "scrape_configs": [scrape],
    }
    (lab.folder / "prometheus.json").write_text(json.dumps(config))
    address = f"{HOST}:{free_ports(1)[0]}"
    flags = {"config.file": "prometheus.json", "storage.tsdb.path": "monitor-data", "web.listen-address": address}
    lab.processes.start("prometheus", flags)

    def query(expression, label):
        reply = urllib3.request("GET", f"http://{address}/api/v1/query", fields={"query": expression}, retries=False)
        series = reply.json()["data"]["result"] if reply.status == 200 else []
        return {found["metric"][label]: float(found["value"][1]) for found in series}

    return query


@pytest.mark.skipif(sys.platform != "linux", reason="resident memory is read from /proc")
def test_memory_stays_flat_over_200_refreshes_of_a_changing_cluster(tmp_path):
    def renamed(request):
        if request.path == "/version":
            names = [f"n{len(server.requests)}-{number}" for number in range(30)]
            apps = [workload(f"app-{name}", [name] * 5, volumes=SCRATCH) for name in names]
            server.objects = [list(map(node, names)), apps, [hpa(f"app-{name}") for name in names], usage(apps)]
        return False

    def megabytes_after(refreshes):
        until(lambda: monitor.metric('whyscale_refreshes_total{result="success"}') >= refreshes, 600, pause=0.5)
        assert monitor.get("/").status == 200
        return monitor.metric("process_resident_memory_bytes") / 1e6

    with ApiServer() as server:
        server.fault = renamed
        kubeconfig = write_kubeconfig(tmp_path / "config", cluster={"server": server.url})
        with Monitor("serve", "--kubeconfig", kubeconfig, "--interval=1ms") as monitor:
            warm, later = megabytes_after(30), megabytes_after(230)
    print(f"{warm:.1f} MB, then {later:.1f} MB")
    assert later - warm < 5


def test_the_files_that_the_dockerfile_copies_make_a_package_that_serves(tmp_path):
    """No engine is needed: this builds the wheel from those files alone, and runs the image's command from it."""
    steps = [line.split(maxsplit=1) for line in (ROOT / "Dockerfile").read_text().splitlines() if line[:1].isupper()]
    copied = [name for verb, rest in steps if verb == "COPY" and "--from" not in rest for name in rest.split()[:-1]]
    assert {f"!{name}" for name in copied} <= set((ROOT / ".dockerignore").read_text().split())
    for name in copied:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    subprocess.run([sys.executable, "-m", "build", "--wheel", tmp_path], check=True, capture_output=True)
    zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))).extractall(tmp_path / "site")

    command = json.loads(dict(steps)["CMD"])
    program = "env", f"PYTHONPATH={tmp_path / 'site'}", sys.executable, "-m", "whyscale"
    with Monitor("demo", "host-port", *command, f"--address={HOST}", program=program) as monitor:
        monitor.until("ok")
        assert b"holds all 8 nodes" in monitor.get("/").data
