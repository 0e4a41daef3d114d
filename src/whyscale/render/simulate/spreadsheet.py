"""The steps as CSV."""

import csv
import io

from whyscale.render.screen import printable
from whyscale.render.simulate.document import RunReport, Simulation


def as_csv(report: Simulation) -> str:
    """With a comparison, a last column tells the two runs apart."""
    runs: dict[str, RunReport] = {"before": report} | ({"after": report.comparison.run} if report.comparison else {})
    workloads = sorted({name for run in runs.values() for name in run.steps[0].replicas})
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    # The prefix also keeps a name from being taken for a formula.
    names = [f"replicas:{printable(name)}" for name in workloads]
    writer.writerow(["seconds", "nodes", "pendingPods", *names, *["scenario"] * (len(runs) > 1)])
    for scenario, run in runs.items():
        for step in run.steps:
            replicas = [step.replicas.get(name, "") for name in workloads]
            writer.writerow([step.seconds, step.nodes, step.pending_pods, *replicas, *[scenario] * (len(runs) > 1)])
    return text.getvalue()
