"""How many nodes `defrag` frees on generated clusters, at what cost, and how well its plans hold.

python -m benchmarks.packing --nodes 50 200 --seeds 1 2 3 [--with-fixes]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import whyscale
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.discovery import discover
from whyscale.scheduler.filters.node_unschedulable import CORDON
from whyscale.scheduler.placement import Placement
from whyscale.scheduler.scoring import choose_node
from whyscale.sources.config import read_config
from whyscale.sources.files import read_files

COLUMNS = ("Nodes, seed", "Freed", "Bound", "Evictions", "CPU seconds", "Replays that strand a pod")


def strands_a_pod(placement, plan, rng):
    with placement.trial():
        for name in plan.drain:
            placement.taint(placement.table.index[name], CORDON)
        for move in plan.moves:
            pod = placement.cluster.pod_keyed[move.pod]
            placement.remove(pod)
            if (at := choose_node(placement, pod.shape, rng=rng)) is None:
                return True
            placement.add(pod, at)
    return False


def measure(folder, replays, with_fixes):
    objects, settings = str(folder / "cluster.json"), str(folder / "config.json")
    started = time.process_time()
    plan = whyscale.load(objects, config=settings).defrag(with_fixes=with_fixes)
    seconds, stranding = time.process_time() - started, 0
    if replays:
        inventory = read_files([objects])
        placement = Placement(Cluster(inventory, discover(inventory, read_config(settings))))
        stranding = sum(strands_a_pod(placement, plan, Random(f"unseen {i}")) for i in range(replays))
    return len(plan.drain), plan.nodes_now - plan.lower_bound, len(plan.moves), round(seconds, 1), stranding


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[50, 200])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--replays", type=int, default=20, help="under tie-breaks that the planner did not see")
    parser.add_argument("--with-fixes", action="store_true", help="such plans are not replayed")
    args = parser.parse_args()
    print(*COLUMNS, sep=" | ")
    rows = []
    for nodes in args.nodes:
        for seed in args.seeds:
            with tempfile.TemporaryDirectory() as folder:
                generator = Path(__file__).with_name("make_cluster.py")
                flags = [f"--nodes={nodes}", f"--seed={seed}", f"--out={folder}"]
                subprocess.run([sys.executable, generator, *flags], check=True)
                rows.append(measure(Path(folder), 0 if args.with_fixes else args.replays, args.with_fixes))
            print(f"{nodes}, {seed}", *rows[-1], sep=" | ", flush=True)
    print("All", *(round(sum(column), 1) for column in zip(*rows, strict=True)), sep=" | ")


if __name__ == "__main__":
    main()
