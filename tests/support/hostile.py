"""A cluster in which every name tries to be markup."""

from tests.support.builders import group, hpa, node, usage, workload

HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;`|[a](javascript:b) @all www.example.test *x* \x1b[31m\u202e\n#"


def hostile_cluster():
    """Its objects and its settings."""
    name, volumes = f"n{HOSTILE}", [{"name": HOSTILE, "emptyDir": {}}]
    held = workload(f"w{HOSTILE}", [name], volumes=volumes)
    waiting = workload(f"p{HOSTILE}", [None], cpu="64")
    nodes = node(name, pool=HOSTILE), node("plain", pool=HOSTILE), node("spare", pool=HOSTILE)
    objects = *nodes, held, waiting, workload("web", ["plain"]), hpa(f"w{HOSTILE}"), usage(held, cpu="50m")
    return objects, {"nodeGroups": [group(HOSTILE)]}
