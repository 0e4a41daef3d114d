"""`check`: what manifests alone show, where, and how severe."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml

import whyscale as api
from tests.karpenter.builders import pool
from tests.support.builders import apart, budget, flatten, hpa, pod, pod_spec, workload
from tests.support.command import whyscale
from tests.support.scalers import CPU, KAFKA, scaled_object, vpa
from whyscale.kube.names import DO_NOT_DISRUPT, IGNORE, SAFE_TO_EVICT

SCRATCH = [{"name": "scratch", "emptyDir": {}}]
CHART_TEST = pod("web-test-connection", labels={"app": "web"}, cpu=None, restartPolicy="Never")
LIMIT_RANGE = {"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "defaults"}}


def deployment(name="web", replicas=None, **spec):
    manifest = workload(name, [], **spec)[0]
    del manifest["status"]
    manifest["spec"]["replicas"] = replicas
    return manifest


def cron_job(app, **spec):
    template = {"metadata": {"labels": {"app": app}}, "spec": pod_spec(restartPolicy="Never", **spec)}
    header = {"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": "report"}}
    return header | {"spec": {"jobTemplate": {"spec": {"template": template}}}}


def limit_range(**default_request):
    return LIMIT_RANGE | {"spec": {"limits": [{"type": "Container", "defaultRequest": default_request}]}}


def app(**resources):
    return [{"name": "app", "resources": resources, "ports": [{"containerPort": 80}]}]


def written(path, *objects):
    path.write_text(yaml.safe_dump_all(json.loads(json.dumps(list(flatten(objects))))))
    return path


def found_in(path, **options):
    return sorted(f"{found.severity} {found.code}" for found in api.check_manifests(path, **options).findings)


CASES = {
    "a sound workload": ([deployment(), hpa("web", low=2), budget("web", minAvailable=1)], []),
    "a host port": ([deployment(replicas=2, host_port=80)], ["warning host-port-floor"]),
    "a host port on one replica": ([deployment(host_port=80)], []),
    "a host port under an HPA": ([deployment(host_port=80), hpa("web")], ["warning host-port-floor"]),
    "host networking makes every port a host port": (
        [deployment(replicas=2, hostNetwork=True, containers=app())],
        ["warning host-port-floor"],
    ),
    "a DaemonSet may use its node": ([deployment(kind="DaemonSet", host_port=80, volumes=SCRATCH)], []),
    "a few replicas kept apart": ([deployment(replicas=3, affinity=apart("web"))], ["info anti-affinity-floor"]),
    "many kept apart": ([deployment(replicas=9, affinity=apart("web"))], ["warning anti-affinity-floor"]),
    "kept apart from others": ([deployment(replicas=9, affinity=apart("db"))], []),
    "an emptyDir": ([deployment(volumes=SCRATCH)], ["warning local-storage"]),
    "an emptyDir that may go": ([deployment(volumes=SCRATCH, annotations={SAFE_TO_EVICT: "true"})], []),
    "an emptyDir in work that ends": ([cron_job("report", volumes=SCRATCH)], []),
    "a bare pod": ([pod("debug")], ["warning pod-without-controller"]),
    "a chart's test": ([pod("test", restartPolicy="Never")], []),
    "a chart's test has the labels of the HPA's target": ([deployment(), hpa("web"), CHART_TEST], []),
    "and does not keep a budget open": (
        [deployment(), budget("web", minAvailable=1), CHART_TEST],
        ["error pdb-allows-zero"],
    ),
    "a migration closes a budget only while its pods exist": (
        [deployment(replicas=2), cron_job("web"), budget("web", maxUnavailable=1)],
        ["warning pdb-allows-zero"],
    ),
    "80% of four": ([deployment(replicas=4), budget("web", minAvailable="80%")], ["error pdb-allows-zero"]),
    "80% of five": ([deployment(replicas=5), budget("web", minAvailable="80%")], []),
    "a budget that closes at the HPA's minimum": (
        [deployment(), hpa("web"), budget("web", minAvailable=1)],
        ["error pdb-allows-zero"],
    ),
    "a Job's pods do not keep a budget open": (
        [deployment(), cron_job("web"), budget("web", minAvailable=1)],
        ["error pdb-allows-zero"],
    ),
    "a million replicas": ([deployment(replicas=10**6), budget("web", minAvailable=10**6 - 1)], []),
    "two budgets": (
        [deployment(), budget("web", maxUnavailable=1), budget("extra", "web", maxUnavailable=1)],
        ["error pod-under-two-pdbs"],
    ),
    "budgets whose pods may come from elsewhere": (
        [budget("db", minAvailable=1), budget("queue", minAvailable=1)],
        ["info pdb-selects-nothing"] * 2,
    ),
    "a request that the cluster may default": ([deployment(cpu=None), hpa("web")], ["warning hpa-missing-request"]),
    "one that its LimitRange does not": (
        [deployment(cpu=None), hpa("web"), limit_range(memory="1Gi")],
        ["error hpa-missing-request"],
    ),
    "one that its LimitRange does": ([deployment(cpu=None), hpa("web"), limit_range(cpu="1")], []),
    "a limit stands in for a request": ([deployment(containers=app(limits={"cpu": "1"})), hpa("web")], []),
    "and then caps the utilization": (
        [deployment(containers=app(limits={"cpu": "1"})), hpa("web", target=95)],
        ["error hpa-target-unreachable"],
    ),
    "an HPA alone": ([hpa("web")], []),
    "a target that may be elsewhere": ([deployment("api"), hpa("web")], ["warning hpa-bad-target"]),
    "a kind that is nowhere": (
        [hpa("web", scaleTargetRef={"apiVersion": "apps/v1", "kind": "deployment", "name": "web"})],
        ["error hpa-bad-target"],
    ),
    "replicas under an HPA": ([deployment(replicas=3), hpa("web")], ["warning gitops-resets-replicas"]),
    "a Job under the HPA's selector": ([deployment(), hpa("web"), cron_job("web")], ["warning hpa-selector-overlap"]),
    "a VPA beside an HPA": ([deployment(), hpa("web"), vpa("web")], ["warning hpa-vpa-conflict"]),
    "a ScaledObject": ([deployment(), scaled_object("web", minReplicaCount=1)], []),
    "a ScaledObject beside an HPA": (
        [deployment(), scaled_object("web", minReplicaCount=1), hpa("web")],
        ["error two-hpas-one-target"],
    ),
    "a ScaledObject that adopts the HPA": (
        [
            deployment(),
            scaled_object("web", minReplicaCount=1, advanced={"horizontalPodAutoscalerConfig": {"name": "web"}}),
            hpa("web"),
        ],
        [],
    ),
    "a ScaledObject's CPU trigger needs a request": (
        [deployment(cpu=None), scaled_object("web", minReplicaCount=1, triggers=[KAFKA, CPU])],
        ["warning hpa-missing-request"],
    ),
    "a budget at a ScaledObject's minimum": (
        [deployment(), scaled_object("web", initialCooldownPeriod=60), budget("web", minAvailable=1)],
        ["error pdb-allows-zero"],
    ),
    "an export from a cluster": (workload("web", ["a", "b"], volumes=SCRATCH), ["warning local-storage"]),
}


@pytest.mark.parametrize(("objects", "expected"), CASES.values(), ids=CASES)
def test_what_manifests_show(tmp_path, objects, expected):
    assert found_in(written(tmp_path / "app.yaml", objects)) == expected


SETTINGS = {
    "GKE drains local storage": ({"clusterAutoscaler": {"profile": "gke"}}, []),
    "but not before 1.22": (
        {"clusterAutoscaler": {"profile": "gke"}, "kubernetesVersion": "1.21"},
        ["warning local-storage"],
    ),
    "a flag": ({"clusterAutoscaler": {"flags": {"skip-nodes-with-local-storage": False}}}, []),
    "Karpenter": ({"karpenter": {}}, []),
    "silenced": ({"ignore": [{"code": "local-storage"}]}, []),
}


@pytest.mark.parametrize(("config", "expected"), SETTINGS.values(), ids=SETTINGS)
def test_the_settings_choose_the_rules(tmp_path, config, expected):
    assert found_in(written(tmp_path / "app.yaml", deployment(volumes=SCRATCH)), config=config) == expected


UNDER_KARPENTER = {
    "its annotation": ([deployment(annotations={DO_NOT_DISRUPT: "true"})], ["warning karpenter-do-not-disrupt"]),
    "its annotation on work that ends": ([deployment(kind="Job", annotations={DO_NOT_DISRUPT: "true"})], []),
    "the other autoscaler's": ([deployment(annotations={SAFE_TO_EVICT: "false"})], ["warning annotation-ignored"]),
    "a DaemonSet has many pods": ([deployment(kind="DaemonSet"), budget("web", minAvailable=2)], []),
    "a NodePool that never consolidates": ([pool(budgets=[{"nodes": "0"}])], ["warning karpenter-budget-exhausted"]),
    "a schedule that does not parse": (
        [pool(budgets=[{"nodes": "1", "schedule": "0 9 * * 7", "duration": "1h"}])],
        ["warning karpenter-budget-exhausted"],
    ),
    "a NodePool that rests by day": (
        [pool(budgets=[{"nodes": "10%"}, {"nodes": "0", "schedule": "0 0 * * *", "duration": "23h"}])],
        [],
    ),
    "a closed budget": ([deployment(), budget("web", minAvailable=1)], ["error pdb-allows-zero"]),
}


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize(("objects", "expected"), UNDER_KARPENTER.values(), ids=UNDER_KARPENTER)
def test_under_karpenter(tmp_path, objects, expected, complete):
    config = {"karpenter": {}, "completeInput": complete}
    assert found_in(written(tmp_path / "app.yaml", objects), config=config) == expected


def test_a_node_pool_among_the_manifests_chooses_karpenter(tmp_path):
    result = api.check_manifests(written(tmp_path / "app.yaml", pool(), deployment(volumes=SCRATCH)))
    assert (result.autoscaler.split()[0], result.findings) == ("Karpenter", [])


@pytest.mark.parametrize(("bound", "said"), [({"minAvailable": 1}, True), ({"maxUnavailable": 0}, False)])
def test_a_budget_that_opens_above_the_hpas_minimum_says_so(tmp_path, bound, said):
    path = written(tmp_path / "app.yaml", deployment(), hpa("web"), budget("web", **bound))
    (finding,) = api.check_manifests(path).findings
    assert ("at the HPA's minimum" in finding.message) == said


def test_a_budget_that_may_also_cover_a_rollout_is_no_error(tmp_path):
    rollout = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "metadata": {"name": "canary"}}
    closed = deployment(replicas=1), budget("web", minAvailable=1)
    for objects, status in ((closed, 1), ((*closed, rollout), 0)):
        written(tmp_path / "app.yaml", *objects)
        result = whyscale("check", tmp_path / "app.yaml")
        assert (result.status, "pdb-allows-zero" in result.out) == (status, True)


def test_complete_input_proves_what_is_absent(tmp_path):
    path = written(tmp_path / "app.yaml", deployment(cpu=None), hpa("web"), hpa("api"))
    assert found_in(path, config={"completeInput": True}) == ["error hpa-bad-target", "error hpa-missing-request"]


def test_the_namespace_goes_only_to_manifests_that_state_none(tmp_path):
    unplaced = budget("web", namespace=None, minAvailable=1)
    shop = written(tmp_path / "shop.yaml", deployment(namespace="shop"), unplaced)
    default = written(tmp_path / "default.yaml", deployment(namespace="default"), unplaced)
    assert found_in(shop) == found_in(default, namespace="shop") == ["info pdb-selects-nothing"]
    assert found_in(shop, namespace="shop") == found_in(default) == ["error pdb-allows-zero"]


@pytest.fixture
def chart(tmp_path, monkeypatch):
    """An error in the second document of one file, and a warning in another."""
    monkeypatch.chdir(tmp_path)
    Path("deploy").mkdir()
    written(Path("deploy/web.yaml"), deployment(volumes=[{"name": "{a}\n::error::100%", "emptyDir": {}}]))
    path = written(Path("deploy/50%, a:b.yaml"), hpa("web"), budget("web", minAvailable=1))
    return path, path.read_text().splitlines().index("---") + 2


def test_each_finding_has_its_file_and_line(chart):
    path, line = chart
    result = whyscale("check", "deploy", "-o", "json")
    places = [(found["code"], found["file"], found["line"], found["nodes"]) for found in result.json["findings"]]
    assert places == [("pdb-allows-zero", str(path), line, []), ("local-storage", "deploy/web.yaml", 1, [])]
    assert yaml.safe_load(whyscale("check", "deploy", "-o", "yaml").out) == result.json
    assert f"{path}:{line}: error: pdb-allows-zero" in whyscale("check", "deploy").out


def test_the_exit_status(chart):
    assert whyscale("check", "deploy").status == 1
    assert whyscale("check", "deploy/web.yaml").status == 0
    assert whyscale("check", "deploy/web.yaml", "--fail-on", "warning").status == 1
    assert whyscale("check", "absent.yaml").status == whyscale("check").status == 2


def test_sarif(chart):
    path, line = chart
    log = whyscale("check", "deploy", "-o", "sarif").json
    (run,) = log["runs"]
    error, warning = run["results"]
    assert (log["version"], error["level"], warning["level"]) == ("2.1.0", "error", "warning")
    assert run["tool"]["driver"]["rules"][error["ruleIndex"]]["id"] == error["ruleId"] == "pdb-allows-zero"
    place = error["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "deploy/50%25%2C%20a%3Ab.yaml"
    assert (unquote(place["artifactLocation"]["uri"]), place["region"]["startLine"]) == (str(path), line)
    assert "{{a}}" in warning["message"]["text"]


def test_github_annotations_keep_names_as_text(chart):
    error, warning = whyscale("check", "deploy", "-o", "github").out.splitlines()
    assert error.startswith(
        f"::error file=deploy/50%25%2C a%3Ab.yaml,line={chart[1]},title=whyscale%3A pdb-allows-zero::"
    )
    assert '"{a}%0A::error::100%25"' in warning


def test_a_manifest_that_another_overwrites_is_reported(tmp_path):
    written(tmp_path / "prod.yaml", deployment(volumes=SCRATCH))
    written(tmp_path / "staging.yaml", deployment())
    (skipped,) = api.check_manifests(tmp_path).skipped
    assert (skipped.subject, Path(skipped.file).name) == ("Deployment/default/web", "prod.yaml")
    assert "was not checked" in whyscale("check", tmp_path).prose


def test_an_annotation_silences_a_manifest(tmp_path):
    closed = budget("web", minAvailable=1)
    closed["metadata"]["annotations"] = {IGNORE: "pdb-allows-zero"}
    assert found_in(written(tmp_path / "app.yaml", deployment(), closed)) == []


def test_a_finding_about_kedas_hpa_points_at_the_scaled_object(tmp_path):
    written(tmp_path / "web.yaml", deployment(containers=app(limits={"cpu": "1"})))
    scaled = written(
        tmp_path / "keda.yaml", scaled_object("web", minReplicaCount=1, triggers=[CPU | {"metadata": {"value": 99}}])
    )
    (finding,) = api.check_manifests(tmp_path).findings
    assert (finding.code, finding.file) == ("hpa-target-unreachable", str(scaled))
    assert finding.advice.startswith("In ScaledObject default/web")


def test_a_scaled_object_that_keda_would_refuse_is_named_with_its_place(tmp_path):
    path = written(tmp_path / "app.yaml", scaled_object("web", minReplicaCount=5, maxReplicaCount=2))
    result = whyscale("check", path)
    assert result.status == 2
    assert f"{path}:1: KEDA can make no HPA for default/web" in result.err


def test_the_pre_commit_hook_runs_as_it_is_declared(chart):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    result = whyscale(*hook["entry"].split()[1:], *hook["args"])
    assert (result.status, hook["pass_filenames"]) == (1, False)
    assert "pdb-allows-zero" in result.out


PUBLIC = {
    "knative-serving": ["error pdb-allows-zero"] * 2,
    "online-boutique": ["warning local-storage"],
    "kube-prometheus": ["info pdb-selects-nothing"] * 2 + ["warning local-storage"] * 2,
    "istio": ["warning local-storage"],
    "ingress-nginx-kind": [],
}


@pytest.mark.parametrize(("name", "expected"), PUBLIC.items(), ids=PUBLIC)
def test_public_manifests(public_samples, name, expected):
    assert found_in(public_samples / "manifests" / f"{name}.yaml") == expected
