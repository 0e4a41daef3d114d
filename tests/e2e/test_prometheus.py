"""Right-sizing on history from a real Prometheus, which is filled through remote write."""

import struct
import subprocess
import time

import pytest
import urllib3

from tests.e2e.lab.processes import Processes, binary, free_ports
from tests.support.builders import group, usage, workload
from tests.support.command import saved, whyscale
from tests.support.cures import THREE, on_three
from tests.support.loopback_http import HOST
from whyscale.kube.objects.meta import Ref
from whyscale.kube.times import rfc3339
from whyscale.sources.prometheus import Prometheus
from whyscale.sources.prometheus.history import PrometheusHistory

GIB, HOUR, DAY = 2**30, 3600, 86400
NOW = int(time.time()) // HOUR * HOUR
TIMES = range(NOW - 2 * DAY, NOW + 1, 60)
MEMORY, CPU = "container_memory_working_set_bytes", "container_cpu_usage_seconds_total"
OLD_POD = "web-5d4f8b7c9-x7k2p"


def series(metric, pod, container="app"):
    return ("__name__", metric), ("container", container), ("namespace", "default"), ("pod", pod)


def samples_at(now):
    """`web` uses 1 GiB and 100m, but for a minute's peak in a pod that is gone and an hour at 2 cores."""
    busy = min(max(now - (NOW - DAY), 0), HOUR)
    yield series(MEMORY, "web-0"), GIB
    yield series(MEMORY, "web-0", container=""), 15 * GIB
    yield series(MEMORY, "web-admin-x7k2p"), 15 * GIB
    yield series(CPU, "web-0"), (now - TIMES[0] - busy) * 0.1 + busy * 2
    if now < NOW - DAY:
        yield series(MEMORY, OLD_POD), (3 if now == NOW - DAY - 420 else 1) * GIB
    if now > NOW - HOUR:
        yield series(MEMORY, "young-0"), GIB
        yield series(MEMORY, "hungry-0"), 4 * GIB


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, content):
    return varint(number << 3 | 2) + varint(len(content)) + content


def write_request(times):
    """A protobuf WriteRequest, in a Snappy block that is one literal."""
    body = b"".join(
        field(
            1,
            b"".join(field(1, field(1, name.encode()) + field(2, text.encode())) for name, text in labels if text)
            + field(2, b"\x09" + struct.pack("<d", value) + b"\x10" + varint(now * 1000)),
        )
        for now in times
        for labels, value in samples_at(now)
    )
    return varint(len(body)) + b"\xfc" + struct.pack("<I", len(body) - 1) + body


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder, [port] = tmp_path_factory.mktemp("prometheus"), free_ports(1)
    (folder / "prometheus.yml").write_text("scrape_configs: []\n")
    processes, address = Processes(folder), f"http://{HOST}:{port}"
    try:
        # Its switches take no value, so `start` cannot write them.
        command = binary("prometheus"), f"--web.listen-address={HOST}:{port}", "--web.enable-remote-write-receiver"
        with (folder / "prometheus.log").open("w") as log:
            processes.running["prometheus"] = subprocess.Popen(
                command, env=processes.environment, cwd=folder, stderr=log
            )
        processes.wait(lambda: urllib3.request("GET", f"{address}/-/ready", retries=False).status == 200)
        headers = {"Content-Type": "application/x-protobuf", "Content-Encoding": "snappy"}
        for first in range(0, len(TIMES), 30):
            body = write_request(TIMES[first : first + 30])
            assert urllib3.request("POST", f"{address}/api/v1/write", body=body, headers=headers).status == 204
        yield address
    finally:
        processes.stop_all()


def fix(url, folder, name, *arguments, sampled=True, now=NOW):
    objects = workload(name, THREE, memory="9Gi")
    cluster = saved(
        folder, on_three(objects, usage(objects) if sampled else []), nodeGroups=[group(low=1)], now=rfc3339(now)
    )
    return whyscale("fix", "--prometheus", url, "-o", "json", *arguments, *cluster)


def requested(found):
    memory = found["patches"][0]["patch"]["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"][
        "memory"
    ]
    return int(memory.removesuffix("Mi")) * 2**20


def test_history_is_the_peak_of_memory_and_a_high_percentile_of_cpu(url):
    history, web = PrometheusHistory(Prometheus(url), NOW, 7 * DAY), Ref("Deployment", "default", "web")
    memory, cpu = (history(web, ["web-0", 'odd"\\.*'], resource) for resource in ("memory", "cpu"))
    assert ({name: use.amount for name, use in memory.items()}, cpu["app"].amount) == ({"app": 3 * GIB}, 100)
    assert memory["app"].seconds == pytest.approx(2 * DAY, abs=600)


@pytest.mark.parametrize("sampled", [True, False], ids=["beside a sample", "with no metrics-server"])
def test_a_cut_stays_above_the_peak_of_a_pod_that_is_gone(url, tmp_path, sampled):
    [found] = fix(url, tmp_path, "web", sampled=sampled).json["fixes"]
    assert requested(found) >= 3 * GIB * 1.3
    assert found["riskLevel"] == "low"
    assert "peak over 2 days: 3Gi" in found["changes"][0]["summary"]


@pytest.mark.parametrize(("name", "use", "risk"), [("young", GIB, "medium"), ("hungry", 4 * GIB, "high")])
def test_an_hour_of_history_is_still_weak_evidence(url, tmp_path, name, use, risk):
    [found] = fix(url, tmp_path, name).json["fixes"]
    assert (found["riskLevel"], requested(found) >= 3 * use) == (risk, risk == "medium")
    assert "less than a day is weak evidence" in found["risk"]


def test_a_server_with_nothing_from_that_time_is_an_error(url, tmp_path):
    result = fix(url, tmp_path, "web", now=NOW - 30 * DAY)
    assert result.status == 2
    assert "scrapes this cluster's kubelets" in result.err


def test_a_range_longer_than_one_query_may_be_comes_back_whole(url):
    [found] = Prometheus(url).query_range(f'{MEMORY}{{pod="web-0",container="app"}}', NOW - DAY, NOW, 5)
    assert [when for when, _ in found.points] == list(range(NOW - DAY, NOW + 1, 5))
