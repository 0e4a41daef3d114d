"""Times a live `whyscale explain` against `kubectl get` writing the same objects as JSON, on a real API server.

Run it from the checkout as `python -m benchmarks.live`. It needs the programs that `make e2e` installs.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.make_cluster import Generator
from tests.e2e.lab import Lab
from whyscale.kube.kinds import KINDS


class Timing(NamedTuple):
    """Median wall seconds."""

    whyscale: float
    kubectl: float

    @property
    def ratio(self) -> float:
        return self.whyscale / self.kubectl


def live_ratio(nodes: int = 300, seed: int = 1) -> float:
    return measure(nodes, seed).ratio


def measure(nodes: int = 300, seed: int = 1, runs: int = 3) -> Timing:
    with Lab() as lab:
        resources = load(lab, nodes, seed)
        command = [Path(sys.executable).with_name("whyscale"), "explain", "-o", "json", "--kubeconfig", lab.kubeconfig]
        report, dump = lab.folder / "report.json", lab.folder / "dump.json"

        def explain() -> None:
            with report.open("w") as out:
                subprocess.run([*command, "--config", lab.folder / "config.json"], stdout=out, check=True)

        def get() -> None:
            with dump.open("w") as out:
                lab.kubectl("get", resources, "--all-namespaces", "-o", "json", stdout=out)

        # In turns, so that a busy spell slows both. The first pair only fills caches.
        pairs = [(_seconds(explain), _seconds(get)) for _ in range(runs + 1)][1:]
        if len(json.loads(report.read_text())["nodes"]) != nodes:
            raise RuntimeError("whyscale did not report on every node")
        return Timing(*map(statistics.median, zip(*pairs, strict=True)))


def load(lab: Lab, nodes: int, seed: int) -> str:
    """Puts a generated cluster on the server, and returns its resources as kubectl names them."""
    generator = Generator(nodes, seed)
    objects = list(generator.objects())
    (lab.folder / "config.json").write_text(json.dumps(generator.config()))
    lab.create(_priority_classes(objects), objects)
    return ",".join(sorted({KINDS[found["kind"]].plural for found in objects}))


def _priority_classes(objects: list[dict]) -> list[dict]:
    """Admission refuses a pod whose class does not exist."""
    specs = [found["spec"] for found in objects if found["kind"] == "Pod"]
    values = {spec["priorityClassName"]: spec["priority"] for spec in specs if "priorityClassName" in spec}
    return [
        {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": name}, "value": value}
        for name, value in values.items()
        if not name.startswith("system-")
    ]


def _seconds(work: Callable[[], None]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    timing = measure(**vars(parser.parse_args()))
    print(f"whyscale {timing.whyscale:.2f} s, kubectl {timing.kubectl:.2f} s, ratio {timing.ratio:.2f}")
