"""For each code: a cluster that shows it, what must be said, and clusters that nearly show it."""

from copy import deepcopy
from typing import NamedTuple

from tests.support.builders import (
    HOSTNAME,
    ZONE,
    apart,
    budget,
    cluster_of,
    flatten,
    group,
    hpa,
    node,
    pod,
    spread,
    usage,
    workload,
)
from tests.support.evidence import AT, autoscaler, event, status, status_of
from tests.support.scalers import CPU, KAFKA, external, keda_hpa, scaled_object, series, vpa
from whyscale.api.explain import explain
from whyscale.kube.names import (
    DELETION_CANDIDATE_TAINT,
    SAFE_TO_EVICT,
    SAFE_TO_EVICT_LOCAL_VOLUMES,
    SCALE_DOWN_DISABLED,
)
from whyscale.kube.times import rfc3339


class Scene:
    def __init__(self, *objects, **config):
        self.objects, self.config = objects, config

    def findings(self, code=None):
        found = explain(cluster_of(*self.objects, **self.config)).findings
        return [finding for finding in found if code in (None, finding.code)]


class Case(NamedTuple):
    severity: str
    says: str
    shows: Scene
    near_misses: dict[str, Scene]


TWO = [node("a"), node("b")]
SCRATCH = [{"name": "scratch", "emptyDir": {}}]
GPU_TAINT = [{"key": "gpu", "effect": "NoSchedule"}]
PINNED = {SAFE_TO_EVICT: "false"}
CPU_AND_MEMORY = [*hpa("web")["spec"]["metrics"], *hpa("web", resource="memory")["spec"]["metrics"]]


def flags(version="1.34", **values):
    return {"version": version, "flags": {name.replace("_", "-"): value for name, value in values.items()}}


def web(on=("a", "b"), used="50m", held="10Mi", **spec):
    """A Deployment with its samples. It requests 100m and 128Mi unless `spec` says otherwise."""
    objects = workload("web", list(on), **spec)
    return [objects, usage(objects, cpu=used, memory=held)]


def changed(objects, kind, change):
    found = deepcopy(list(flatten([objects])))
    change(next(one for one in found if one["kind"] == kind))
    return found


def aimed_at(**reference):
    return hpa("web", scaleTargetRef={"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"} | reference)


def limited(cpu):
    return [{"name": "app", "resources": {"requests": {"cpu": "100m"}, "limits": {"cpu": cpu}}}]


def with_sidecar(**requests):
    sidecar = {"name": "proxy", "resources": {"requests": requests}}
    return changed(web(), "Pod", lambda first: first["spec"]["containers"].append(sidecar))


def metrics_api(available):
    conditions = [{"type": "Available", "status": available, "reason": "MissingEndpoints"}]
    header = {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService"}
    return header | {"metadata": {"name": "v1beta1.metrics.k8s.io"}, "status": {"conditions": conditions}}


def replicas_owned_by(manager, on=("a", "b"), **entry):
    owned = [{"manager": manager, "fieldsV1": {"f:spec": {"f:replicas": {}}}} | entry]
    return changed(web(on), "Deployment", lambda found: found["metadata"].update(managedFields=owned))


def canary(app):
    return pod("canary", "a", labels={"app": app})


def starting(age):
    """Two settled pods on target, and a hot one of this age."""
    objects = workload("web", ["a", "a", "b"])
    objects[-1]["status"]["startTime"] = rfc3339(AT - age)
    return [objects, usage(objects[:-1], cpu="40m"), usage(objects[-1:], cpu="200m")]


def rolling(pods):
    surged = changed(web(["a"] * 4), "Deployment", lambda found: found["status"].update(replicas=pods))
    return [surged, hpa("web", metrics=[external("queue", 10)]), series("queue", pods * 10)]


def backed_off(error, scale_up="Backoff"):
    general = status_of("general", 1, scale_up=scale_up, errorCode=error)
    return Scene(node("a"), status(general), workload("web", ["a", None], cpu="3"))


def waiting(*more, groups=None, **spec):
    """A pending pod beside a full node."""
    objects = node("a"), workload("filler", ["a"], cpu="3950m"), workload("web", [None], **spec)
    return Scene(*objects, *more, nodeGroups=groups or [group()])


def full_node(**daemon):
    objects = workload("agent", [None], kind="DaemonSet", **daemon)
    return Scene(node("a"), workload("filler", ["a"], cpu="3950m"), objects)


def unneeded(seconds, scaled_up):
    taint = {"key": DELETION_CANDIDATE_TAINT, "value": str(int(AT - seconds)), "effect": "PreferNoSchedule"}
    grown = event("Pod", "gone", "TriggeredScaleUp", "pod triggered scale-up: [{other 1->2 (max: 5)}]", ago=scaled_up)
    return Scene(node("a", taints=[taint]), node("b"), grown)


def evicted(strategy, times):
    note = "pod eviction from a node by sigs.k8s.io/descheduler"
    return [event("Pod", f"web-1-x{i}", strategy, note, component="sigs.k8s.io.descheduler") for i in range(times)]


def system_pod(*more, **config):
    return Scene(TWO, workload("dns", ["a"], namespace="kube-system"), *more, clusterAutoscaler=flags("1.32"), **config)


def beside_a_big_node(**big):
    stray = workload("web", ["big"], annotations=PINNED, tolerations=[{"operator": "Exists"}])
    return Scene(TWO, node("big", cpu="32", memory="128Gi", pool="burst", **big), stray)


def keda(*more, replicas=2, **scaled):
    return Scene(TWO, web(["a"] * replicas), scaled_object("web", **scaled), *more)


def kafka(lag, high=100, scaled_ago=0, **settings):
    trigger = KAFKA | {"metadata": KAFKA["metadata"] | settings}
    made = keda_hpa("web", lag, high=high, currentReplicas=11, lastScaleTime=rfc3339(AT - scaled_ago))
    return keda(made, replicas=11, active=True, last_active=5, triggers=[trigger], maxReplicaCount=high)


def cron(end):
    return [{"type": "cron", "metadata": {"start": "0 8 * * *", "end": end, "desiredReplicas": "3"}}]


HPAS = {
    "hpa-bad-target": Case(
        "error",
        "Deployment default/wbe does not exist",
        Scene(TWO, web(), aimed_at(name="wbe")),
        {
            "a right target": Scene(TWO, web(), aimed_at()),
            "no Deployment was captured": Scene(TWO, aimed_at(), completeInput=False),
            "a custom kind that is not read": Scene(TWO, aimed_at(apiVersion="argoproj.io/v1", kind="Rollout")),
        },
    ),
    "two-hpas-one-target": Case(
        "error",
        "HPAs second and web have the same target",
        Scene(TWO, web(), hpa("web"), hpa("second", of="web")),
        {"one each": Scene(TWO, web(), hpa("web"), workload("api", ["a"]), hpa("api"))},
    ),
    "hpa-missing-request": Case(
        "error",
        "container proxy has no CPU request. That container is injected",
        Scene(TWO, with_sidecar(memory="10Mi"), hpa("web")),
        {
            "the sidecar has one": Scene(TWO, with_sidecar(cpu="10m"), hpa("web")),
            "it lacks another resource": Scene(TWO, with_sidecar(memory="10Mi"), hpa("web", resource="memory")),
        },
    ),
    "metrics-api-unavailable": Case(
        "error",
        "is not available (MissingEndpoints), so 1 HPA cannot",
        Scene(TWO, workload("web", ["a"]), hpa("web"), metrics_api("False")),
        {
            "it is available": Scene(TWO, workload("web", ["a"]), hpa("web"), metrics_api("True")),
            "no HPA needs it": Scene(TWO, workload("web", ["a"]), metrics_api("False")),
            "nothing of it was captured": Scene(TWO, workload("web", ["a"]), hpa("web"), completeInput=False),
        },
    ),
    "hpa-metric-failing": Case(
        "warning",
        "no value for queue",
        Scene(TWO, web(), hpa("web", metrics=[external("queue", 10)])),
        {
            "it has a value": Scene(TWO, web(), hpa("web", metrics=[external("queue", 10)]), series("queue", 20)),
            "it was not captured": Scene(TWO, web(), hpa("web", metrics=[external("queue", 1)]), completeInput=False),
            "the whole API is down": Scene(TWO, workload("web", ["a"]), hpa("web"), metrics_api("False")),
        },
    ),
    "hpa-target-unreachable": Case(
        "error",
        "the limits cap it at 100%, and a target of 91% acts only above 100%",
        Scene(TWO, web(containers=limited("100m")), hpa("web", target=91)),
        {
            "the limit is just past the band": Scene(TWO, web(containers=limited("100m")), hpa("web", target=90)),
            "no limit": Scene(TWO, web(), hpa("web", target=200)),
        },
    ),
    "hpa-stalled-by-pending-pods": Case(
        "error",
        "CPU is 80% against a target of 50%: 1 pending pod counts as idle",
        Scene(TWO, web(["a", "b", None], "2400m", cpu="3"), hpa("web"), nodeGroups=[group(high=2)]),
        {"the load carries it on": Scene(TWO, web(["a", "b", None], "3", cpu="3"), hpa("web"))},
    ),
    "hpa-selector-overlap": Case(
        "warning",
        "also matches the pods of Pod default/canary",
        Scene(TWO, web(), hpa("web"), canary("web")),
        {
            "another label": Scene(TWO, web(), hpa("web"), canary("canary")),
            "no metric reads pods": Scene(TWO, web(), hpa("web", metrics=[external("queue", 10)]), canary("web")),
        },
    ),
    "hpa-vpa-conflict": Case(
        "warning",
        "VPA default/web resizes its pods by CPU",
        Scene(TWO, web(), hpa("web"), vpa("web")),
        {
            "it only recommends": Scene(TWO, web(), hpa("web"), vpa("web", "Off")),
            "another resource": Scene(TWO, web(), hpa("web"), vpa("web", "Auto", {"controlledResources": ["memory"]})),
            "the one container is exempt": Scene(
                TWO, web(), hpa("web"), vpa("web", "Auto", {"containerName": "app", "mode": "Off"})
            ),
        },
    ),
    "gitops-resets-replicas": Case(
        "warning",
        "(applied by kustomize-controller) sets spec.replicas",
        Scene(TWO, replicas_owned_by("kustomize-controller", operation="Apply"), hpa("web")),
        {
            "the HPA owns it": Scene(
                TWO, replicas_owned_by("kube-controller-manager", subresource="scale"), hpa("web")
            ),
            "a default that Helm never wrote": Scene(
                TWO, replicas_owned_by("helm", "a", operation="Update"), hpa("web")
            ),
            "no HPA": Scene(TWO, replicas_owned_by("kustomize-controller", operation="Apply")),
        },
    ),
    "memory-baseline-pins-hpa": Case(
        "warning",
        "Memory keeps its HPA at 2 replicas while CPU is idle",
        Scene(TWO, web(used="2m", held="60Mi"), hpa("web", metrics=CPU_AND_MEMORY)),
        {
            "CPU is at work": Scene(TWO, web(used="25m", held="60Mi"), hpa("web", metrics=CPU_AND_MEMORY)),
            "the minimum holds it anyway": Scene(TWO, web(used="2m", held="60Mi"), hpa("web", 2, resource="memory")),
            "memory lets it shrink": Scene(TWO, web(used="2m", held="20Mi"), hpa("web", resource="memory")),
        },
    ),
    "hpa-request-too-small": Case(
        "warning",
        "maximum of 2 for only 50m of CPU",
        Scene(TWO, web(used="25m", cpu="10m"), hpa("web", high=2)),
        {"real load": Scene(TWO, web(used="2500m", cpu="1"), hpa("web", high=2))},
    ),
    "startup-cpu-spike": Case(
        "warning",
        "new pods use 200m of CPU each and the settled ones 40m",
        Scene(TWO, starting(120), hpa("web")),
        {
            "the hot pod is old": Scene(TWO, starting(7200), hpa("web")),
            "a window": Scene(
                TWO, starting(120), hpa("web", behavior={"scaleUp": {"stabilizationWindowSeconds": 180}})
            ),
        },
    ),
    "rollout-surge-feedback": Case(
        "warning", "goes from 4 to 6 replicas", Scene(TWO, rolling(6)), {"no surge": Scene(TWO, rolling(4))}
    ),
    "hpa-max-does-not-fit": Case(
        "warning",
        "may ask for 5 replicas, but general can hold at most 4",
        Scene(TWO, web(used="1", cpu="2"), hpa("web", high=5), nodeGroups=[group(high=2)]),
        {
            "an exact fit": Scene(TWO, web(used="1", cpu="2"), hpa("web", high=4), nodeGroups=[group(high=2)]),
            "the maximum is unknown": Scene(TWO, web(used="1", cpu="2"), hpa("web", high=500)),
            "an empty group could hold anything": Scene(
                TWO, web(used="1", cpu="2"), hpa("web", high=5), nodeGroups=[group(high=2), group("spare")]
            ),
        },
    ),
    "hpa-at-minimum": Case(
        "info",
        "but minReplicas is 2",
        Scene(TWO, web(used="5m"), hpa("web", low=2)),
        {"a minimum of one": Scene(TWO, web("a", used="0"), hpa("web"))},
    ),
    "hpa-tolerance": Case(
        "info",
        "It adds a replica at 56%",
        Scene(TWO, web(used="55m"), hpa("web")),
        {"just outside": Scene(TWO, web(used="56m"), hpa("web"))},
    ),
    "scale-in-leaves-pods-spread": Case(
        "info",
        "thins nodes out",
        Scene(TWO, web(volumes=SCRATCH), hpa("web")),
        {"its pods may be gathered": Scene(TWO, web(), hpa("web"))},
    ),
}

KEDA = {
    "keda-not-ready": Case(
        "error",
        "KEDA cannot use ScaledObject default/web: ScaledObjectCheckFailed",
        keda(active=False, ready="ScaledObjectCheckFailed"),
        {"ready": keda(active=False), "a trigger's error": keda(active=False, ready="TriggerError")},
    ),
    "keda-trigger-failing": Case(
        "error",
        "there is no fallback",
        keda(active=False, ready="TriggerError"),
        {
            "merely inactive": keda(active=False),
            "paused since": keda(
                active=False, ready="TriggerError", annotations={"autoscaling.keda.sh/paused": "true"}
            ),
        },
    ),
    "keda-cron-window": Case(
        "error",
        "starts and ends at '0 8 * * *'",
        keda(triggers=cron("0 8 * * *")),
        {"a window": keda(triggers=cron("0 9 * * *"))},
    ),
    "keda-paused": Case(
        "warning",
        "does not scale in",
        keda(annotations={"autoscaling.keda.sh/paused-scale-in": "true"}),
        {"unpaused": keda(annotations={"autoscaling.keda.sh/paused": "false"})},
    ),
    "keda-never-zero": Case(
        "warning",
        "only CPU or memory triggers",
        keda(triggers=[CPU]),
        {"an event trigger too": keda(triggers=[CPU, KAFKA]), "a minimum": keda(triggers=[CPU], minReplicaCount=1)},
    ),
    "keda-cooldown-only-to-zero": Case(
        "warning",
        "(30 minutes) does nothing",
        keda(minReplicaCount=1, cooldownPeriod=1800),
        {
            "it goes to zero": keda(cooldownPeriod=1800),
            "it goes idle": keda(minReplicaCount=2, idleReplicaCount=0, cooldownPeriod=1800),
            "it has a window too": keda(
                minReplicaCount=1,
                cooldownPeriod=1800,
                advanced={"horizontalPodAutoscalerConfig": {"behavior": {"scaleDown": {"selectPolicy": "Min"}}}},
            ),
        },
    ),
    "keda-immediate-zero": Case(
        "info",
        "removes every replica at once",
        keda(active=False),
        {
            "it has been active": keda(active=False, last_active=60),
            "an initial cooldown": keda(active=False, initialCooldownPeriod=600),
        },
    ),
    "keda-stuck-lag": Case(
        "info",
        "at its maximum for 3 hours",
        kafka(905, high=11, scaled_ago=10800),
        {
            "it has just got there": kafka(905, high=11, scaled_ago=60),
            "such lag is excluded": kafka(905, high=11, scaled_ago=10800, excludePersistentLag="true"),
        },
    ),
    "keda-partition-cap": Case(
        "info",
        "If the topic has 11 partitions",
        kafka(110),
        {"any other lag": kafka(113), "no cap": kafka(110, allowIdleConsumers="true")},
    ),
}

PENDING = {
    "group-at-maximum": Case(
        "error",
        "Only group general would suit, and is at its maximum of 1",
        waiting(groups=[group(high=1)]),
        {
            "room for one more": waiting(groups=[group(high=2)]),
            "the full group would not suit": waiting(groups=[group(high=1)], nodeSelector={"disk": "ssd"}),
        },
    ),
    "cloud-quota-backoff": Case(
        "error",
        "group general failed to grow: QUOTA_EXCEEDED",
        backed_off("QUOTA_EXCEEDED"),
        {"the backoff is over": backed_off("QUOTA_EXCEEDED", "NoActivity")},
    ),
    "zone-stock-out": Case(
        "error",
        "no such machines",
        backed_off("ZONE_RESOURCE_POOL_EXHAUSTED"),
        {"a quota": backed_off("QUOTA_EXCEEDED")},
    ),
    "address-exhaustion": Case(
        "error", "lack of IP addresses", backed_off("IP_SPACE_EXHAUSTED"), {"a quota": backed_off("QUOTA_EXCEEDED")}
    ),
    "scale-from-zero-template": Case(
        "warning",
        "knows the empty group ssd only by tags",
        waiting(groups=[group(), group("ssd")], nodeSelector={"disk": "ssd"}),
        {
            "a group with nodes suits": waiting(groups=[group(), group("ssd")]),
            "the autoscaler has found a group": waiting(
                event("Pod", "web-0", "TriggeredScaleUp", "pod triggered scale-up: [{ssd 0->1 (max: 5)}]"),
                groups=[group(), group("ssd")],
                nodeSelector={"disk": "ssd"},
            ),
        },
    ),
    "multi-zone-group": Case(
        "error",
        f"tied to {ZONE}=b, but group general is in a",
        waiting(nodeSelector={ZONE: "b"}),
        {"its own zone": waiting(nodeSelector={ZONE: "a"}), "another label": waiting(nodeSelector={"disk": "ssd"})},
    ),
    "pod-larger-than-node": Case(
        "error",
        "a request for 4000m of CPU. A new node of group general comes closest, with 3950m",
        waiting(workload("agent", ["a"], kind="DaemonSet", cpu="50m"), cpu="4"),
        {"an exact fit": waiting(workload("agent", ["a"], kind="DaemonSet", cpu="50m"), cpu="3950m")},
    ),
    "no-pool-matches-pod": Case(
        "error",
        "The closest is general: a new node does not match disk=ssd",
        waiting(nodeSelector={"disk": "ssd"}),
        {"a new node would do": waiting()},
    ),
    "daemonset-pod-pending": Case(
        "error",
        "a lacks CPU; it is 50m short",
        full_node(),
        {"it fits": full_node(cpu="50m"), "it can preempt": full_node(priority=1000)},
    ),
}

PLACEMENT = {
    "host-port-floor": Case(
        "warning",
        "2 replicas need 2 nodes",
        Scene(TWO, web(host_port=80)),
        {"a spare node": Scene(TWO, node("c"), web(host_port=80))},
    ),
    "anti-affinity-floor": Case(
        "warning",
        "2 replicas must stay apart",
        Scene(TWO, web(affinity=apart("web"))),
        {"apart from another workload": Scene(TWO, web("a", affinity=apart("db")), workload("db", ["b"]))},
    ),
    "topology-spread-floor": Case(
        "warning",
        "maxSkew 1",
        Scene(TWO, web(topologySpreadConstraints=spread("web", HOSTNAME, minDomains=2))),
        {"a looser skew": Scene(TWO, web(topologySpreadConstraints=spread("web", HOSTNAME, 2, minDomains=2)))},
    ),
    "no-place-to-move": Case(
        "warning",
        "100m short",
        Scene(TWO, workload("web", ["a"], cpu="1100m"), workload("db", ["b"], cpu="3")),
        {
            "an exact fit": Scene(TWO, workload("web", ["a"], cpu="1"), workload("db", ["b"], cpu="3")),
            "the only node": Scene(node("a"), web("a")),
        },
    ),
    "max-pods-per-node": Case(
        "warning",
        "2 nodes are at the limit of 2 pods",
        Scene([node(name, extra={"pods": "2"}) for name in "ab"], web("aabb")),
        {"full in CPU too": Scene([node(name, extra={"pods": "2"}) for name in "ab"], web("aabb", cpu="1900m"))},
    ),
}

DRAINS = {
    "pdb-allows-zero": Case(
        "error",
        "it needs 2 healthy of 2 pods, because percentages round up",
        Scene(TWO, web(), budget("web", minAvailable="80%")),
        {
            "half": Scene(TWO, web(), budget("web", minAvailable="50%")),
            "a DaemonSet, which is never drained": Scene(TWO, web(kind="DaemonSet"), budget("web", maxUnavailable=0)),
            "room at the HPA's minimum": Scene(TWO, web(), hpa("web", low=2), budget("web", minAvailable=1)),
        },
    ),
    "pod-under-two-pdbs": Case(
        "error",
        "PDBs extra and web select the same pods",
        Scene(TWO, web(), budget("web", maxUnavailable=1), budget("extra", "web", maxUnavailable=1)),
        {"one is for other pods": Scene(TWO, web(), budget("web", maxUnavailable=1), budget("db", maxUnavailable=1))},
    ),
    "pdb-selects-nothing": Case(
        "warning",
        "it selects app=frontent, and pods have app=frontend",
        Scene(TWO, workload("frontend", ["a"]), budget("frontent", maxUnavailable=1)),
        {
            "scaled to zero": Scene(TWO, web([]), workload("db", ["a"]), budget("web", maxUnavailable=1)),
            "no pod was captured": Scene(TWO, budget("web", maxUnavailable=1), completeInput=False),
        },
    ),
    "local-storage": Case(
        "warning",
        'emptyDir "scratch" blocks',
        Scene(TWO, web(volumes=SCRATCH)),
        {
            "exempt": Scene(TWO, web(volumes=SCRATCH, annotations={SAFE_TO_EVICT_LOCAL_VOLUMES: "scratch"})),
            "in memory": Scene(TWO, web(volumes=[{"name": "scratch", "emptyDir": {"medium": "Memory"}}])),
            "on GKE": Scene(TWO, web(volumes=SCRATCH), clusterAutoscaler={"profile": "gke"}),
        },
    ),
    "system-pod-without-pdb": Case(
        "warning",
        "no PDB selects it",
        system_pod(),
        {
            "it has one": system_pod(budget("dns", namespace="kube-system", maxUnavailable=1)),
            "no PDB was captured": system_pod(completeInput=False),
            "old enough for this release": Scene(TWO, workload("dns", ["a"], namespace="kube-system")),
        },
    ),
    "safe-to-evict-false": Case(
        "warning",
        "Its 2 pods are annotated",
        Scene(TWO, web(annotations=PINNED)),
        {"another spelling": Scene(TWO, web(annotations={SAFE_TO_EVICT: "False"}))},
    ),
    "waits-for-completion": Case(
        "warning",
        "until its pods finish",
        Scene(TWO, web(annotations={SAFE_TO_EVICT: "on-completion"}), clusterAutoscaler=flags("1.36")),
        {"an older release": Scene(TWO, web(annotations={SAFE_TO_EVICT: "on-completion"}))},
    ),
    "pod-without-controller": Case(
        "warning",
        "It has no controller",
        Scene(TWO, pod("debug", "a")),
        {"annotated": Scene(TWO, pod("debug", "a", annotations={SAFE_TO_EVICT: "true"}))},
    ),
    "min-replica-count": Case(
        "warning",
        "fewer than 3 replicas",
        Scene(TWO, web(), clusterAutoscaler=flags(min_replica_count=3)),
        {"just enough": Scene(TWO, web(), clusterAutoscaler=flags(min_replica_count=2))},
    ),
    "stray-pod-on-burst-node": Case(
        "info", "strayed onto big", beside_a_big_node(), {"the pool is tainted": beside_a_big_node(taints=GPU_TAINT)}
    ),
}

NODES = {
    "requests-not-usage": Case(
        "warning",
        "75% of their CPU is requested",
        Scene(TWO, web(cpu="3")),
        {
            "it is used": Scene(TWO, web(used="2500m", cpu="3")),
            "no samples": Scene(TWO, workload("web", "ab", cpu="3")),
        },
    ),
    "daemonsets-fill-threshold": Case(
        "warning",
        "DaemonSets alone request 45%",
        Scene(TWO, workload("agent", "ab", kind="DaemonSet", cpu="1800m"), web(cpu="400m")),
        {
            "the flag is on": Scene(
                TWO,
                workload("agent", "ab", kind="DaemonSet", cpu="1800m"),
                web(cpu="400m"),
                clusterAutoscaler=flags(ignore_daemonsets_utilization=True),
            ),
            "busy without them": Scene(TWO, workload("agent", "ab", kind="DaemonSet", cpu="1800m"), web(cpu="2")),
        },
    ),
    "fragmented-above-threshold": Case(
        "info",
        "3 nodes are only 60% full",
        Scene(TWO, node("c"), workload("web", "abc" * 6, cpu="400m")),
        {"well packed": Scene(TWO, node("c"), workload("web", "abc" * 9, cpu="400m"))},
    ),
    "threshold-zero": Case(
        "error",
        "not even an empty node goes",
        Scene(TWO, clusterAutoscaler=flags("1.34.2", scale_down_utilization_threshold=0)),
        {"the next patch": Scene(TWO, clusterAutoscaler=flags("1.34.3", scale_down_utilization_threshold=0))},
    ),
    "scale-up-blocks-scale-down": Case(
        "warning",
        "for another 9 minutes",
        unneeded(900, scaled_up=60),
        {"not unneeded for long": unneeded(300, scaled_up=60), "the delay is over": unneeded(900, scaled_up=700)},
    ),
    "autoscaler-version-skew": Case(
        "warning",
        "version 1.31.2 on Kubernetes 1.34.1",
        Scene(TWO, autoscaler(), clusterAutoscaler=None),
        {
            "another patch": Scene(TWO, autoscaler(image="cluster-autoscaler:v1.34.0"), clusterAutoscaler=None),
            "only the kubelets lag": Scene(TWO, autoscaler(image="cluster-autoscaler:v1.35.0"), clusterAutoscaler=None),
        },
    ),
    "descheduler-loop": Case(
        "warning",
        "evicted its pods 3 times: HighNodeUtilization packs",
        Scene(TWO, web(), evicted("HighNodeUtilization", 3)),
        {
            "each replica once": Scene(TWO, web("aab"), evicted("HighNodeUtilization", 3)),
            "the scheduler packs too": Scene(
                TWO, web(), evicted("HighNodeUtilization", 3), clusterAutoscaler={"profile": "gke-optimize-utilization"}
            ),
        },
    ),
    "group-at-minimum": Case(
        "info",
        "minimum of 2",
        Scene(TWO, web(), nodeGroups=[group(low=2)]),
        {"its nodes are busy": Scene(TWO, web(cpu="3"), nodeGroups=[group(low=2)])},
    ),
    "node-not-in-any-group": Case(
        "info",
        "c is lightly used",
        Scene(TWO, node("c", pool="static"), web(), nodeGroups=[group()]),
        {
            "the control plane": Scene(
                node("c", pool="static", labels={"node-role.kubernetes.io/control-plane": ""}), nodeGroups=[group()]
            )
        },
    ),
    "scale-down-disabled": Case(
        "info",
        "c is annotated",
        Scene(TWO, node("c", annotations={SCALE_DOWN_DISABLED: "true"})),
        {"a label does nothing": Scene(TWO, node("c", labels={SCALE_DOWN_DISABLED: "true"}))},
    ),
}

CASES = HPAS | KEDA | PENDING | PLACEMENT | DRAINS | NODES
