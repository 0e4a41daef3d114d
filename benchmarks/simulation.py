"""Times `simulate`, from reading the input to the finished document. Every figure is CPU seconds.

Run it from the checkout as `python -m benchmarks.simulation [TRACE.csv]`.
"""

import argparse
import csv
import json
import random
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import whyscale
from benchmarks.karpenter import UnderKarpenter
from benchmarks.make_cluster import Generator
from tests.support.builders import flatten, group, hpa, node, settings_file, usage, workload

_REQUESTS = {
    "type": "External",
    "external": {"metric": {"name": "requests"}, "target": {"type": "AverageValue", "averageValue": "10"}},
}


def daily_seconds(nodes: int = 100, days: int = 1, seed: int = 1, kind: type[Generator] = Generator) -> float:
    """A generated cluster, with all its HPAs under the daily load."""
    generator = kind(nodes, seed)
    return _timed(generator.objects(), generator.config(), ["daily"], duration=f"{days}d")


def tune_seconds(nodes: int = 100, seed: int = 1) -> float:
    """The HPA with the most replicas, on a day of the same cluster and load."""
    generator = Generator(nodes, seed)
    objects = list(generator.objects())
    hpas = [found for found in objects if found["kind"] == "HorizontalPodAutoscaler"]
    free = max(hpas, key=lambda found: found["status"]["currentReplicas"] - found["spec"]["minReplicas"])["metadata"]
    return _timed(objects, generator.config(), ["daily"], tune=f"hpa/{free['namespace']}/{free['name']}")


def trace_seconds(trace: Path | None = None) -> float:
    """One HPA at ten requests a pod, with its nodes, under a CSV of requests: by default two weeks of bursts."""
    web = workload("web", ["n1", "n1", "n2"], cpu="500m")
    objects = flatten([node("n1"), node("n2"), web, usage(web), hpa("web", high=100, metrics=[_REQUESTS])])
    with tempfile.TemporaryDirectory() as folder:
        trace = trace or _bursts(Path(folder) / "bursts.csv")
        return _timed(objects, settings_file(nodeGroups=[group(low=1)]), [f"deploy/web:requests={trace}"])


def growth_with_duration(days: int = 4) -> float:
    """The time for `days` over `days` times the time for one. Linear growth gives 1 or less."""
    return daily_seconds(days=days) / (days * daily_seconds())


def _bursts(path: Path) -> Path:
    chance = random.Random(1)
    with path.open("w", newline="") as file:
        rows = ((row * 300, round(chance.expovariate(1 / 60)) + 1) for row in range(14 * 288))
        csv.writer(file).writerows([("seconds", "requests"), *rows])
    return path


def _timed(objects: Iterable[dict[str, Any]], config: dict[str, Any], loads: list[str], **options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cluster.json"
        path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": list(objects)}))
        start = time.process_time()
        report = whyscale.load(path, config=config).simulate(loads, **options)
        seconds = time.process_time() - start
    if not report.results.rescales:
        raise RuntimeError("Nothing scaled, so the time says nothing.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", nargs="?", type=Path, help="a CSV of time and requests")
    trace = parser.parse_args().trace
    print(f"a day of 100 nodes      {daily_seconds():5.2f} s")
    print(f"the same, Karpenter     {daily_seconds(kind=UnderKarpenter):5.2f} s")
    print(f"a trace on one HPA      {trace_seconds(trace):5.2f} s")
    print(f"tuning on a day         {tune_seconds():5.2f} s")
    print(f"4 days over 4 × 1 day   {growth_with_duration():5.2f}")


if __name__ == "__main__":
    main()
