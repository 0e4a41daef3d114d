"""Prints the tables of docs/performance.md, measured on this machine with clusters from a fresh seed.

python -m benchmarks [--seed N] [SECTION ...]
"""

import argparse
import random
import shutil
import tempfile
from functools import cache
from pathlib import Path

from benchmarks import inputs, simulation
from benchmarks.karpenter import UnderKarpenter
from benchmarks.make_cluster import Generator
from benchmarks.measure import WHYSCALE, cost, python
from benchmarks.shapes import SHAPES

LARGE, MEDIUM, SMALL = 5000, 1000, 50
JSON_LOAD = "import json, sys; json.load(open(sys.argv[1]))"
API = "import sys, whyscale; whyscale.load(sys.argv[1], config=sys.argv[2])."


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def table(*header):
    print()
    row(*header)
    row(*["---"] * len(header))


@cache
def whyscale(seed, nodes, *words, form="compact.json", generator=Generator):
    objects, settings = inputs.cluster(nodes, seed, form, generator)
    return cost(WHYSCALE, *words, "-f", objects, "--config", settings, runs=3 if nodes < MEDIUM else 1)


@cache
def json_load(seed, nodes):
    return python(JSON_LOAD, inputs.cluster(nodes, seed)[0]).seconds


def explain(seed, nodes=LARGE, **how):
    return whyscale(seed, nodes, "explain", "-o", "json", **how)


def verdict(*within):
    return "met" if all(within) else "**missed**"


def targets(seed):
    table("Work", "Target", "Measured", "")
    for work, nodes, form, limit in (
        ("`explain`, 5,000 nodes", LARGE, "compact.json", 0.5),
        ("`explain`, 1,000 nodes", MEDIUM, "compact.json", 0.6),
        ("5,000 nodes as kubectl indents them", LARGE, "indented.json", 1),
    ):
        seconds, megabytes = explain(seed, nodes) if form == "compact.json" else explain(seed, nodes, form=form)
        ratio = seconds / json_load(seed, nodes)
        measured = f"{ratio:.2f}× ({seconds:.1f} s), {megabytes:.0f} MB"
        row(work, f"{limit}× `json.load`, 1 GB", measured, verdict(ratio <= limit, megabytes < 1000))
    for work, words, limit in (("`explain` on a story", ("demo", "host-port"), 0.3), ("`--help`", ("--help",), 0.1)):
        seconds = cost(WHYSCALE, *words, runs=9).seconds
        row(work, f"{limit} s", f"{seconds:.2f} s", verdict(seconds <= limit))
    for words, limit in (
        (("fix",), 4),
        (("what-if", "--set", "scale-down-utilization-threshold=0.6"), 2),
        (("what-if", "--remove-zone", "us-central1-a"), 2),
    ):
        seconds, megabytes = whyscale(seed, LARGE, *words, "-o", "json")
        ratio = seconds / explain(seed).seconds
        measured = f"{ratio:.1f}×, {megabytes:.0f} MB"
        row(f"`{' '.join(words[:2])}`, 5,000 nodes", f"{limit}× `explain`", measured, verdict(ratio <= limit))
    growth = [large / small for large, small in zip(explain(seed), explain(seed, LARGE // 10), strict=True)]
    row("500 to 5,000 nodes", "12× time and memory", "{:.1f}× and {:.1f}×".format(*growth), verdict(max(growth) <= 12))
    ratio = explain(seed, MEDIUM, generator=UnderKarpenter).seconds / explain(seed, MEDIUM).seconds
    row("1,000 Karpenter nodes, 800 types", "2× Cluster Autoscaler's", f"{ratio:.1f}×", verdict(ratio <= 2))


def yaml(seed):
    table("YAML, 5,000 nodes", "Time over that of 500 nodes", "Memory")
    large, small = (explain(seed, nodes, form="list.yaml") for nodes in (LARGE, LARGE // 10))
    ratio = large.seconds / json_load(seed, LARGE)
    row(f"{ratio:.1f}× `json.load`", f"{large.seconds / small.seconds:.1f}×", f"{large.megabytes:.0f} MB")


def shapes(seed):
    table("Shape, 5,000 nodes", "Over the plain cluster", "Memory")
    for name, generator in SHAPES.items():
        seconds, megabytes = explain(seed, generator=generator)
        row(name, f"{seconds / explain(seed).seconds:.1f}×", f"{megabytes:.0f} MB")
        shutil.rmtree(inputs.cluster(LARGE, seed, generator=generator)[0].parent)


def commands(seed):
    table("Command", "50 nodes", "50, Python API", "1,000 nodes", "1,000, Python API")
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "snapshot.json.gz"
        for label, words, call in (
            ("explain", ("explain",), "explain()"),
            ("explain -o html", ("explain", "-o", "html"), None),
            ("fix", ("fix",), "fix()"),
            ("what-if", ("what-if", "--remove-zone", "us-central1-a"), "what_if(remove_zones=['us-central1-a'])"),
            ("defrag", ("defrag",), "defrag()"),
            ("simulate, 2 hours", ("simulate", "--duration", "2h"), "simulate(duration='2h')"),
            ("snapshot", ("snapshot", saved, "--force"), f"snapshot({str(saved)!r}, force=True)"),
        ):
            cells = []
            for nodes in (SMALL, MEDIUM):
                cells.append(f"{whyscale(seed, nodes, *words).seconds:.1f} s")
                cells.append(f"{python(API + call, *inputs.cluster(nodes, seed)).seconds:.1f} s" if call else "")
            row(f"`{label}`", *cells)
    for command, function, file_of in (
        ("check", "check_manifests", inputs.manifests),
        ("logs", "read_logs", inputs.log),
    ):
        cells = []
        for path in (file_of(nodes, seed) for nodes in (SMALL, MEDIUM)):
            script = f"import sys, whyscale; whyscale.{function}(sys.argv[1])"
            cells += f"{cost(WHYSCALE, command, path).seconds:.1f} s", f"{python(script, path).seconds:.1f} s"
        row(f"`{command}`", *cells)


def defrag(seed):
    table("`defrag`", "Target", "Measured", "")
    for nodes, limit in ((200, 10), (MEDIUM, 60), (LARGE, 300)):
        seconds, megabytes = whyscale(seed, nodes, "defrag")
        measured = f"{seconds:.1f} s, {megabytes:.0f} MB"
        row(f"{nodes:,} nodes", f"{limit} s, 2 GB", measured, verdict(seconds <= limit, megabytes < 2000))


def simulate(seed):
    table("`simulate`", "Target", "Measured", "")
    for work, seconds, limit in (
        ("A day of 100 nodes under a daily load", simulation.daily_seconds(seed=seed), 10),
        ("The same under Karpenter, with 800 types", simulation.daily_seconds(seed=seed, kind=UnderKarpenter), 10),
        ("Two weeks of bursts on one HPA", simulation.trace_seconds(), 3),
        ("`--tune` on a day", simulation.tune_seconds(seed=seed), 20),
    ):
        row(work, f"{limit} s", f"{seconds:.1f} s", verdict(seconds <= limit))
    growth = simulation.growth_with_duration()
    row("Four days, over four times one day", "1.2×", f"{growth:.2f}×", verdict(growth <= 1.2))


def live(seed):
    from benchmarks.live import live_ratio

    table("Work", "Target", "Measured", "")
    ratio = live_ratio(seed=seed)
    row("Live `explain`, 300 nodes", "0.5× `kubectl get -o json`", f"{ratio:.2f}×", verdict(ratio <= 0.5))


SECTIONS = {section.__name__: section for section in (targets, yaml, shapes, commands, defrag, simulate, live)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--seed", type=int, default=random.randrange(100, 10_000))
    parser.add_argument("--keep", action="store_true", help="keep the generated files, which take several GB")
    args = parser.parse_args()
    if unknown := set(args.sections) - SECTIONS.keys():
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    print(f"Seed {args.seed}")
    try:
        for name in args.sections or SECTIONS:
            SECTIONS[name](args.seed)
    finally:
        if not args.keep:
            shutil.rmtree(inputs.CACHE, ignore_errors=True)


if __name__ == "__main__":
    main()
