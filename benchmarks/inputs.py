"""Writes generated clusters in the forms that kubectl saves, and keeps them between runs."""

import json
import textwrap
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.make_cluster import Generator
from whyscale.kube.yaml import dump_yaml

CACHE = Path(__file__).parents[1] / ".cache" / "bench"

_JSON_END = '\n],"kind":"List"}\n'
# Each form: what comes before the items, one item, what separates two, and what comes after.
FORMS = {
    "compact.json": (
        '{"apiVersion":"v1","items":[\n',
        lambda item: json.dumps(item, separators=(",", ":")),
        ",\n",
        _JSON_END,
    ),
    "indented.json": (
        '{\n    "apiVersion": "v1",\n    "items": [\n',
        lambda item: textwrap.indent(json.dumps(item, indent=4), " " * 8),
        ",\n",
        _JSON_END,
    ),
    "list.yaml": ("apiVersion: v1\nitems:\n", lambda item: dump_yaml([item]), "", "kind: List\n"),
}


def cluster(nodes, seed, form="compact.json", generator=Generator):
    """The cluster's file and its settings file."""
    folder = CACHE / f"{generator.__name__}-{nodes}-{seed}"
    objects, settings = folder / form, folder / "config.json"
    if not objects.exists():
        # In a process of its own, since a command's peak memory starts from that of the process that runs it.
        with ProcessPoolExecutor(1) as worker:
            worker.submit(_write, generator, nodes, seed, objects, settings).result()
    return objects, settings


def _write(generator, nodes, seed, objects, settings):
    made, (start, one, between, end) = generator(nodes, seed), FORMS[objects.name]
    objects.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(json.dumps(made.config()))
    with (unfinished := objects.with_suffix(".unfinished")).open("w") as out:
        out.write(start)
        for position, item in enumerate(made.objects()):
            out.write((between if position else "") + one(item))
        out.write(end)
    unfinished.rename(objects)


def manifests(nodes, seed):
    """The workloads, budgets and HPAs of a generated cluster, as a chart would render them."""
    path = CACHE / f"manifests-{nodes}-{seed}.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as out:
        for item in Generator(nodes, seed).objects():
            if item["kind"] in ("Deployment", "StatefulSet", "PodDisruptionBudget", "HorizontalPodAutoscaler"):
                out.write("---\n" + dump_yaml({key: value for key, value in item.items() if key != "status"}))
    return path


def log(nodes, seed):
    """An hour of an autoscaler's log, with a verdict on every node in each loop."""
    path = CACHE / f"autoscaler-{nodes}-{seed}.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    made = Generator(nodes, seed)
    with path.open("w") as out:
        for second in range(0, 3600, 10):
            head = f"I0302 12:{second // 60:02}:{second % 60:02}.000000       1 static_autoscaler.go:1] "
            out.write(f"{head}Starting main loop\n")
            for node in made.nodes:
                share = f"cpu requested ({100 * node.utilization():.4f}% of allocatable)"
                out.write(
                    f"{head}Node {node.name} unremovable: {share} is above the scale-down utilization threshold\n"
                )
    return path
