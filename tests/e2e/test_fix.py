"""Each kind of patch, through real kubectl to the real API server, with the real controllers acting on it."""

import json
import subprocess
import time

import pytest

from tests.e2e.lab import binary
from tests.support.builders import flatten, node, usage
from tests.support.command import saved, whyscale
from tests.support.cures import CASES, THREE
from tests.support.custom_cures import CUSTOM_CASES

CONTROLLERS = ("deployment", "replicaset", "statefulset", "disruption")
MADE_BY_CONTROLLERS = ("Pod", "ReplicaSet", "PodMetrics")


def rolled_out(lab):
    def is_done(found):
        status, replicas = found.get("status", {}), found["spec"]["replicas"]
        on_delete = found["spec"].get("updateStrategy", {}).get("type") == "OnDelete"
        counts = {status.get(key) for key in ("replicas", "readyReplicas", *([] if on_delete else ["updatedReplicas"]))}
        return status.get("observedGeneration") == found["metadata"]["generation"] and counts == {replicas}

    workloads, budgets = lab.list("Deployment") + lab.list("StatefulSet"), lab.list("PodDisruptionBudget")
    return (
        all(map(is_done, workloads))
        and len(lab.list("Pod")) == sum(found["spec"]["replicas"] for found in workloads)
        and all(found["status"].get("observedGeneration") == found["metadata"]["generation"] for found in budgets)
        and all(found["status"]["currentHealthy"] == len(lab.list("Pod")) for found in budgets)
    )


def share_load(lab, samples):
    """Serves the case's total load, spread over the pods that there are now."""
    pods = [found for found in lab.list("Pod") if "nodeName" in found["spec"]]
    used = samples[0]["containers"][0]["usage"]
    cpu, memory = (int(used[name].rstrip("Mim")) * len(samples) // len(pods) for name in ("cpu", "memory"))
    lab.metrics.samples = []
    lab.create(usage(pods, f"{cpu}m", f"{memory}Mi"))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_printed_commands_give_the_promised_cluster(lab, tmp_path, case):
    objects = list(flatten(case.objects))
    samples = [found for found in objects if found["kind"] == "PodMetrics"]
    lab.create(
        [
            found | {"status": None} if "replicas" in found["spec"] else found
            for found in objects
            if found["kind"] not in MADE_BY_CONTROLLERS
        ]
    )
    lab.start_controllers(*CONTROLLERS)
    lab.start_scheduler()
    lab.start_kubelet()
    lab.wait(lambda: rolled_out(lab))
    if samples:
        share_load(lab, samples)
    (tmp_path / "settings.json").write_text(json.dumps(case.settings))
    cluster = "--kubeconfig", lab.kubeconfig, "--config", tmp_path / "settings.json"

    plan = whyscale("fix", "-o", "json", *cluster)
    assert [code for fix in plan.json["fixes"] for code in fix["codes"]] == case.codes
    (tmp_path / "plan.json").write_text(plan.out)
    promised = whyscale("what-if", "--apply", tmp_path / "plan.json", "-o", "json", *cluster).json["after"]
    printed = whyscale("fix", *cluster).out.partition("Or instead")[0]
    commands = [line for line in printed.splitlines() if line.startswith(("   kubectl ", "   printf "))]
    assert len(commands) == sum(len(fix["patches"]) for fix in plan.json["fixes"])
    environment = lab.processes.environment | {"PATH": str(binary("kubectl").parent)}
    subprocess.run(["/bin/sh", "-e"], input="\n".join(commands), text=True, env=environment, check=True)
    if any("waits until a node is added" in note for fix in plan.json["fixes"] for note in fix["notes"]):
        lab.wait(lambda: "Unschedulable" in json.dumps(lab.list("Pod")))
        lab.create(node("surge"))
        # Left alone, the scheduler is slow to retry a pod that other pods' anti-affinity refused.
        for _ in range(len(THREE)):
            lab.start_scheduler()
            time.sleep(2)
    lab.wait(lambda: rolled_out(lab))

    for scaler in promised["hpas"]:
        share_load(lab, samples)
        fast = {
            "horizontal_pod_autoscaler_sync_period": "1s",
            "horizontal_pod_autoscaler_downscale_stabilization": "0s",
        }
        lab.start_controllers(*CONTROLLERS, "horizontalpodautoscaling", **fast)
        wanted = scaler["currentReplicas"]
        lab.wait(lambda: lab.get("HorizontalPodAutoscaler", "web")["status"].get("desiredReplicas") == wanted)  # noqa: B023
        lab.wait(lambda: rolled_out(lab) and len(lab.list("Pod")) == wanted)  # noqa: B023
    report = whyscale("explain", "-o", "json", *cluster).json
    assert report["forecast"]["nodesAfter"] == plan.json["forecast"]["nodesAfter"] == case.nodes_after


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_kustomize_makes_the_same_objects_as_the_patches(lab, tmp_path, case):
    kinds = ("Deployment", "StatefulSet", "HorizontalPodAutoscaler", "PodDisruptionBudget")
    cluster = saved(tmp_path, case.objects, **case.settings)
    (tmp_path / "app").mkdir()
    plan = whyscale("fix", "-o", "json", "--out", tmp_path / "app" / "fixes", *cluster).json
    base = [found for found in flatten(case.objects) if found["kind"] in kinds]
    (tmp_path / "app" / "base.yaml").write_text("\n---\n".join(map(json.dumps, base)))
    (tmp_path / "app" / "kustomization.yaml").write_text("resources: [base.yaml]\ncomponents: [fixes]\n")
    (tmp_path / "built.yaml").write_text(lab.kubectl("kustomize", tmp_path / "app"))
    lab.kubectl("create", "--dry-run=server", "-f", tmp_path / "built.yaml")

    # Pods are no part of a kustomization.
    on_pods = [patch for fix in plan["fixes"] for patch in fix["patches"] if patch["kind"] == "Pod"]
    (tmp_path / "pods.json").write_text(json.dumps({"patches": on_pods}))
    changes = "--apply", tmp_path / "built.yaml", "--apply", tmp_path / "pods.json"
    report = whyscale("what-if", *changes, "-o", "json", *cluster).json
    assert report["after"]["forecast"]["nodesAfter"] == case.nodes_after
    assert set(case.codes) <= {finding["code"] for finding in report["resolvedFindings"]} or report["replicas"]


def test_the_tolerance_field_is_offered_in_a_form_that_the_server_accepts(lab):
    [patch] = whyscale("demo", "hpa-tolerance", "fix", "-o", "json").json["alternatives"][0]["patches"]
    lab.create(CASES["a hold within tolerance"].objects)
    said = lab.kubectl("patch", "hpa/web", "--type", patch["type"], "-p", json.dumps(patch["patch"]), "-o", "json")
    assert json.loads(said)["spec"]["behavior"]["scaleUp"]["policies"]


def definition(kind, group, version, scope):
    """With no schema, so it shows which forms of patch a custom resource takes, and not which fields."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.{group}"},
        "spec": {
            "group": group,
            "scope": scope,
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.mark.parametrize("case", CUSTOM_CASES.values(), ids=CUSTOM_CASES)
def test_kubectl_and_kustomize_take_the_patches_for_karpenter_and_keda(lab, tmp_path, case):
    def write(name, objects):
        (tmp_path / name).write_text("\n---\n".join(map(json.dumps, objects)))
        return tmp_path / name

    kinds = ("NodePool", "karpenter.sh", "v1", "Cluster"), ("ScaledObject", "keda.sh", "v1alpha1", "Namespaced")
    definitions = write("definitions.yaml", [definition(*kind) for kind in kinds])
    lab.kubectl("apply", "-f", definitions)
    lab.kubectl("wait", "--for=condition=Established", "-f", definitions)
    patched = ("Deployment", "PodDisruptionBudget", "NodePool", "ScaledObject")
    base = write("base.yaml", [found for found in flatten(case.objects) if found["kind"] in patched])
    lab.kubectl("create", "-f", base)

    (tmp_path / "dump").mkdir()
    cluster = saved(tmp_path / "dump", case.objects, **case.settings)
    printed = whyscale("fix", "--out", tmp_path / "fixes", *cluster).out.partition("Or instead")[0]
    commands = [line for line in printed.splitlines() if line.startswith("   kubectl ")]
    environment = lab.processes.environment | {"PATH": str(binary("kubectl").parent), "KUBECONFIG": str(lab.kubeconfig)}
    subprocess.run(["/bin/sh", "-e"], input="\n".join(commands), text=True, env=environment, check=True)
    (tmp_path / "stored.json").write_text(lab.kubectl("get", "-f", base, "-o", "json"))
    lab.kubectl("delete", "-f", base)
    (tmp_path / "kustomization.yaml").write_text("resources: [base.yaml]\ncomponents: [fixes]\n")
    (tmp_path / "built.yaml").write_text(lab.kubectl("kustomize", tmp_path))

    promised = whyscale("fix", "-o", "json", *cluster).json
    (tmp_path / "plan.json").write_text(json.dumps(promised))
    reports = [
        whyscale("what-if", "--apply", tmp_path / form, "-o", "json", *cluster).json
        for form in ("plan.json", "stored.json", "built.yaml")
    ]
    assert [report["after"]["forecast"]["nodesAfter"] for report in reports] == [case.nodes_after] * 3
    assert all(report["resolvedFindings"] == reports[0]["resolvedFindings"] for report in reports)
    assert all(report["hourlyCost"] == reports[0]["hourlyCost"] for report in reports)
