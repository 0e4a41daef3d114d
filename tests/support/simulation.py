"""Short ways to run a simulation and to read its result."""

from tests.support.builders import cluster_of, group, hpa, node, usage, workload
from whyscale.api import ClusterView
from whyscale.progress import silent


def view(*objects, **config):
    return ClusterView(cluster_of(*objects, **{"nodeGroups": [group(low=1)]} | config), silent)


def web(on, used="500m", name="web", scaler=None, **spec):
    """Pods of one core at exactly their target of 50%, and the four-core nodes that they are on."""
    objects = workload(name, on, **{"cpu": "1"} | spec)
    return [objects, usage(objects, cpu=used), hpa(name, **{"high": 40} | (scaler or {}))]


def nodes(*names):
    return [node(name) for name in names]


def csv_load(folder, rows, name="web", metric="cpu"):
    path = folder / f"{name}.csv"
    path.write_text(f"seconds,{metric}\n" + "".join(f"{at},{'' if value is None else value}\n" for at, value in rows))
    return f"deploy/{name}={path}"


def course(report, of="nodes"):
    """Each change of `nodes`, `pending_pods` or a workload's replicas, as (seconds, count)."""
    changes = []
    for step in report.steps:
        count = getattr(step, of) if hasattr(step, of) else step.replicas[f"default/{of}"]
        if not changes or changes[-1][1] != count:
            changes.append((step.seconds, count))
    return changes


def logged(report, action):
    return [entry for entry in report.log if entry.action == action]
