"""Pod specs in which each scheduling rule, and each default of admission, has a fair chance of mattering."""

from tests.e2e.generators import thing
from tests.support.builders import HOSTNAME, POOL, ZONE

NAMESPACES = {"shop": {"team": "web", "stage": "live"}, "mail": {"team": "web"}, "data": {"team": "data"}}
APPS, POOLS = ("api", "db", "queue"), ("general", "batch")
ZONES = ("us-central1-a", "us-central1-b", "us-central1-c")
"""Well formed, or the scheduler leaves a regional GCE disk out of the attach limit."""
GPU, RACK = "example.com/gpu", "example.com/rack"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
TAINTS = (
    {"key": "dedicated", "value": "batch", "effect": "NoSchedule"},
    {"key": "dedicated", "value": "gpu", "effect": "NoExecute"},
    {"key": "spot", "effect": "PreferNoSchedule"},
    {"key": "node.kubernetes.io/not-ready", "effect": "NoExecute"},
    {"key": "node.kubernetes.io/memory-pressure", "effect": "NoSchedule"},
)


def policies(dice):
    """What admission reads: namespaces, priority classes, a runtime class and a LimitRange."""
    amounts = {"max": ("8", "16Gi"), "default": ("4", "8Gi"), "defaultRequest": ("250m", "300Mi"), "min": ("0", "0")}
    limit = {
        field: dict(dice.some([("cpu", cpu), ("memory", memory)]))
        for field, (cpu, memory) in amounts.items()
        if dice.odds(0.5)
    }
    runtime = dice.fields(
        0.6,
        overhead=lambda: {"podFixed": {"cpu": "250m", "memory": "120Mi"}},
        scheduling=lambda: {"nodeSelector": {"sandbox": "yes"}, "tolerations": [TAINTS[0]]},
    )
    return [
        *(thing("v1", "Namespace", name, metadata={"labels": labels}) for name, labels in NAMESPACES.items()),
        thing("scheduling.k8s.io/v1", "PriorityClass", "low", value=-5),
        thing("scheduling.k8s.io/v1", "PriorityClass", "high", value=100, globalDefault=dice.odds(0.3)),
        thing("node.k8s.io/v1", "RuntimeClass", "sandbox", handler="sandbox", **runtime),
        thing("v1", "LimitRange", "defaults", "data", spec={"limits": [{"type": "Container"} | limit]}),
    ]


def labels(dice):
    return {"app": dice.choice(APPS)} | dice.fields(0.7, release=lambda: dice.one("1", "2"))


def spec(dice, namespace, nodes, rules=0.2, large=0.15):
    """`rules` is the chance of each kind of rule, and `large` that of a container which fills much of a node."""
    ports = iter(dice.sample(_PORTS, len(_PORTS)))
    made = {"containers": [_container(dice, f"main-{i}", ports, large) for i in range(dice.one(1, 1, 2))]}
    if dice.odds(0.25):
        made["initContainers"] = [
            _container(dice, f"init-{i}", ports, large) | dice.fields(0.5, restartPolicy=lambda: "Always")
            for i in range(dice.randint(1, 3))
        ]
    everything = made["containers"] + made.get("initContainers", [])
    if namespace != "data" and dice.odds(0.15):
        made["resources"] = _pod_level(dice, everything)
    if dice.odds(0.08):
        made["hostNetwork"] = True
        for position, container in enumerate(everything):
            container["ports"] = [{"containerPort": 80 + position}]
    made |= dice.fields(
        rules,
        tolerations=lambda: [_toleration(dice) for _ in range(dice.randint(1, 3))],
        priorityClassName=lambda: dice.one("low", "high", "system-node-critical"),
        topologySpreadConstraints=lambda: [_spread(dice, key) for key in dice.some([ZONE, HOSTNAME, RACK])],
    )
    made |= dice.fields(
        rules / 2,
        nodeSelector=lambda: dice.one({POOL: dice.choice(POOLS)}, {ZONE: dice.choice(ZONES)}),
        runtimeClassName=lambda: "sandbox",
    )
    made["affinity"] = dice.fields(
        rules,
        nodeAffinity=lambda: {REQUIRED: {"nodeSelectorTerms": _several(dice, _node_term, nodes)}},
        podAffinity=lambda: {REQUIRED: _several(dice, _pod_term)},
        podAntiAffinity=lambda: {REQUIRED: _several(dice, _pod_term)},
    )
    return made


_PORTS = [
    {"containerPort": number, "hostPort": number} | address | protocol
    for number in (80, 81)
    for address in ({}, {"hostIP": "10.0.0.1"}, {"hostIP": "10.0.0.2"})
    for protocol in ({}, {"protocol": "UDP"})
]


def _several(dice, make, *arguments):
    return [make(dice, *arguments) for _ in range(dice.one(1, 1, 2))]


def _container(dice, name, ports, large):
    big = dice.odds(large)
    amounts = dice.fields(
        0.8,
        cpu=lambda: dice.one("1", "1500m", "2", "3.5") if big else dice.one("0", "0.0001", "100m", "250m", "0.5"),
        memory=lambda: dice.one("2Gi", "3.5G", "4Gi", "6e9") if big else dice.one("0", "200M", "256Mi", "0.5Gi"),
    )
    amounts |= {"ephemeral-storage": dice.one("4Gi", "10Gi")} if dice.odds(0.08) else {}
    resources = {field: dict(amounts) for field in dice.one(["requests"], ["requests"], ["limits"])}
    if dice.odds(0.05):
        resources.setdefault("limits", {})[GPU] = dice.one("1", "2")
    container = {"name": name, "image": "app:1", "resources": resources}
    return container | dice.fields(0.12, ports=lambda: [next(ports)])


def _pod_level(dice, containers):
    """The API server wants no less than the containers ask for together."""
    for container in containers:
        container["resources"] = {"requests": dict(dice.some([("cpu", "100m"), ("memory", "100Mi")], 0, 2))}
    amounts = dict(dice.some([("cpu", dice.one("500m", "2")), ("memory", dice.one("1Gi", "4Gi"))]))
    return {dice.one("requests", "limits"): amounts}


def _toleration(dice):
    taint = dice.choice(TAINTS)
    return dice.one(
        taint,
        {"operator": "Exists"},
        {"operator": "Exists", "effect": taint["effect"]},
        {"operator": "Exists", "key": taint["key"]},
        {"key": taint["key"], "value": dice.one("batch", "other")},
        {"operator": "Exists", "key": "node.kubernetes.io/unschedulable"},
    )


def _expression(dice, key, values):
    operator = dice.one("In", "In", "NotIn", "Exists", "DoesNotExist")
    return {"key": key, "operator": operator} | ({"values": dice.some(values)} if "In" in operator else {})


def _node_term(dice, nodes):
    def by_label(dice):
        ordered = {"key": RACK, "operator": dice.one("Gt", "Lt"), "values": [dice.one("1", "2")]}
        return dice.one(_expression(dice, ZONE, ZONES), _expression(dice, RACK, ("1", "2")), ordered)

    def by_name(dice):
        return {"key": "metadata.name", "operator": dice.one("In", "In", "NotIn"), "values": [dice.choice(nodes)]}

    expressions, fields = {"matchExpressions": _several(dice, by_label)}, {"matchFields": _several(dice, by_name)}
    return dice.one(*[expressions] * 5, fields, fields, expressions | fields, {})


def _selector(dice):
    by_app = {"labelSelector": {"matchLabels": {"app": dice.choice(APPS)}}}
    by_expression = {"labelSelector": {"matchExpressions": [_expression(dice, "app", APPS)]}}
    return dice.one(*[by_app] * 5, by_expression, by_expression, {"labelSelector": {}}, {})


def _pod_term(dice):
    term = _selector(dice)
    if term and dice.odds(0.3):
        term[dice.one("matchLabelKeys", "mismatchLabelKeys")] = ["release"]
    term["topologyKey"] = dice.one(HOSTNAME, HOSTNAME, ZONE, RACK)
    return term | dice.fields(
        0.3,
        namespaces=lambda: dice.some(NAMESPACES),
        namespaceSelector=lambda: dice.one(
            {},
            {"matchLabels": {"team": "web"}},
            {"matchLabels": {"kubernetes.io/metadata.name": "data"}},
            {"matchExpressions": [_expression(dice, "stage", ("live",))]},
        ),
    )


def _spread(dice, key):
    constraint, hard = _selector(dice), dice.odds(0.9)
    if constraint and dice.odds(0.3):
        constraint["matchLabelKeys"] = ["release"]
    if hard and dice.odds(0.25):
        constraint["minDomains"] = dice.randint(2, 5)
    when = "DoNotSchedule" if hard else "ScheduleAnyway"
    policy = lambda: dice.one("Honor", "Ignore")  # noqa: E731
    constraint |= {"topologyKey": key, "maxSkew": dice.one(1, 1, 1, 2), "whenUnsatisfiable": when}
    return constraint | dice.fields(0.4, nodeAffinityPolicy=policy, nodeTaintsPolicy=policy)
