"""A cluster in which every name holds a private word, and everything that must never be saved holds SECRET."""

import re

from tests.support.builders import NOW, apart, budget, flatten, hpa, metadata, node, pod, usage, workload
from tests.support.evidence import config_map, event, status, status_of

SECRET = "hunter2"
PRIVATE = re.compile(r"zz[a-z]+|123456789012|10[-.]20[-.]30|e3b0c442", re.IGNORECASE)

GROUP = "https://www.googleapis.com/compute/v1/projects/zzproject/zones/us-east1-b/instanceGroups/gke-zzprod-{}-grp"
WEB, GPU = GROUP.format("zzweb-1a2b"), GROUP.format("zzgpu-9f9f")
NODES = [f"gke-zzprod-zzweb-1a2b-zz{suffix}" for suffix in ("x", "xa", "b")]
SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict"
LEAKY = {
    "kubectl.kubernetes.io/last-applied-configuration": SECRET,
    "cluster-autoscaler.kubernetes.io/note": SECRET,
    "whyscale.io/note": SECRET,
    "whyscale.io/ignore": f"host-port-floor, {SECRET}",
    "meta.helm.sh/release-name": "zzrelease",
}


def plain(kind, name, api_version="v1", namespace="zzshop", **fields):
    stated = metadata(name, namespace, annotations=LEAKY, uid="e3b0c442-98fc-1c14-9afb-f4c8996fb924")
    return {"apiVersion": api_version, "kind": kind, "metadata": stated} | fields


def container(name, image, **fields):
    env = [{"name": "PASSWORD", "value": SECRET}, *fields.pop("env", [])]
    return {"name": name, "image": image, "env": env, "resources": {"requests": {"cpu": "200m"}}} | fields


def nodes():
    for rank, name in enumerate(NODES):
        labels = {
            "cloud.google.com/gke-nodepool": "zzweb",
            "node.kubernetes.io/instance-type": "e2-standard-4",
            "node-role.kubernetes.io/zzteam": "",
            "zzcorp.com/zzrank": str(8 + rank),
            "zzcorp.com/zzaccount": "123456789012",
            "zzcorp.com/zzcase": ("zzred", "ZZred", "Zzred")[rank],
        }
        found = node(name, pool="zzweb", zone="us-east1-b", labels=labels, extra={"zzcorp.com/zzdongle": "2"})
        found["spec"] |= {"providerID": f"gce://zzproject/us-east1-b/{name}"}
        found["spec"]["taints"] = [{"key": "zzonly", "value": "zzus", "effect": "PreferNoSchedule"}]
        found["status"]["conditions"].append({"type": "ZzagentReady", "status": "True", "message": SECRET})
        found["status"]["nodeInfo"] = {"kubeletVersion": "v1.33.2+zzbuild", "machineID": SECRET}
        found["status"]["images"] = [{"names": ["zzcorp.com/zzcart:zzbuild"], "sizeBytes": 10**9}]
        yield found


def autoscalers():
    script = (
        f"./cluster-autoscaler --cloud-config={SECRET} --scale-down-utilization-threshold=$LEVEL --expander priority "
        f"--max-nodes-total=$HIDDEN --min-replica-count={SECRET} --status-taint=zzonly --nodes=0:7:{GPU}"
    )
    env = [{"name": "LEVEL", "value": "0.6"}, {"name": "HIDDEN", "valueFrom": {"secretKeyRef": {"name": SECRET}}}]
    image = "123456789012.zzregistry.com/zzscaler:v1.33.1-zzbuild"
    containers = [container("zzautoscaler", image, command=["sh", "-c", script], env=env)]
    containers.append(container("zzproxy", "zzproxy", args=[f"--nodes=1:2:{SECRET}"]))
    yield workload("zzscaler", [NODES[0]], namespace="kube-system", containers=containers)
    failing = status_of(GPU, 0, low=0, scale_up="Backoff", errorCode="QUOTA_EXCEEDED", errorMessage=f"key {SECRET}")
    yield status(status_of(WEB, 3, changed=4000), failing)
    yield config_map("cluster-autoscaler-priority-expander", priorities=f"# {SECRET}\n10: ['.*zzw.b.*']\n", x=SECRET)
    yield event("Pod", "zzbig", "TriggeredScaleUp", f"pod triggered scale-up: [{{{WEB} 2->3 (max: 9)}}]", ago=4000)
    yield event("ConfigMap", "zzstatus", "FailedToScaleUpGroup", f"Scale-up failed for group {GPU}: key {SECRET}")
    yield event("Pod", "zzbig", "Unhealthy", f"probe said {SECRET}", component="kubelet")
    yield event("Pod", "zzbig", "FailedCreate", f"Error creating: webhook said {SECRET}", component="zzoperator")


def applications():
    containers = [container("zzapp", "zzcorp.com/zzcart:zzbuild", command=[SECRET], args=[SECRET])]
    volumes = [{"name": "zztmp", "emptyDir": {}}, {"name": "zzkey", "secret": {"secretName": SECRET}}]
    annotations = LEAKY | {f"{SAFE_TO_EVICT}-local-volumes": "zzother,zztmp"}
    rules = {"containers": containers, "volumes": volumes, "annotations": annotations, "affinity": apart("zzcart")}
    cart = workload("zzcart", NODES[:2], namespace="zzshop", **rules)
    owned = {"f:spec": {"f:replicas": {}, f"f:{SECRET}": {}}}
    cart[0]["metadata"]["managedFields"] = [
        {"manager": "zzdeployer", "operation": "Apply", "fieldsV1": owned},
        {"manager": SECRET, "operation": "Update", "fieldsV1": {"f:status": {}}},
    ]
    asked = {"name": "zzQueue", "selector": {"matchLabels": {"Zzz": "zzorders", "zza": "zzb"}}}
    external = {"metric": asked, "target": {"type": "AverageValue", "averageValue": "10"}}
    scaler = hpa("zzcart", namespace="zzshop", metrics=[{"type": "External", "external": external}])
    said = f"the HPA was unable to compute the replica count: dial amqp://ann:{SECRET}@10.20.30.40"
    failed = {"type": "ScalingActive", "status": "False", "reason": "FailedGetExternalMetric", "message": said}
    scaler["status"] = {"currentReplicas": 2, "desiredReplicas": 2, "conditions": [failed]}
    series = {"metricName": "zzqueue", "asked": "Zzz=zzorders,zza=zzb", "value": "55", "timestamp": NOW}
    yield plain("ExternalMetricValue", "zzseries", "external.metrics.k8s.io/v1beta1", **series)
    yield [cart, scaler, usage(cart), budget("zzcart", namespace="zzshop", maxUnavailable=1)]
    settings = {"bootstrapServers": SECRET, "value": SECRET, "activationLagThreshold": "5"}
    spec = {"scaleTargetRef": {"name": "zzworker"}, "triggers": [{"type": "kafka", "metadata": settings}]}
    yield plain("ScaledObject", "zzworker", "keda.sh/v1alpha1", spec=spec)
    yield plain("Secret", "zzsecret", stringData={"password": SECRET})
    yield plain("ConfigMap", "zzsettings", data={"status": SECRET})


def pending():
    rank = {"key": "zzcorp.com/zzrank", "operator": "Gt", "values": ["8"]}
    required = {"nodeSelectorTerms": [{"matchExpressions": [rank]}]}
    yield pod("zzranked", affinity={"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}})
    yield pod("zzcased", nodeSelector={"zzcorp.com/zzcase": "ZZred"})
    yield pod("zzbig", cpu="3950m")
    yield pod("zzscratch", namespace="zzshop", volumes=[{"name": "zzdisk", "ephemeral": {}}])
    claim = plain("PersistentVolumeClaim", "zzscratch-zzdisk", spec={"volumeName": "zzvolume"})
    yield claim | {"status": {"phase": "Bound"}}
    here = {"key": "kubernetes.io/hostname", "operator": "In", "values": [NODES[1]]}
    csi = {"driver": "zzdriver", "volumeHandle": "zzhandle", "volumeAttributes": {"key": SECRET}}
    affinity = {"required": {"nodeSelectorTerms": [{"matchExpressions": [here]}]}}
    yield plain("PersistentVolume", "zzvolume", spec={"csi": csi, "nodeAffinity": affinity})


def private_cluster():
    return list(flatten([*nodes(), *autoscalers(), *applications(), *pending()]))
