"""Karpenter in the report: who judges which node, what is assumed, and what is missing."""

import json

import pytest

from tests.karpenter.builders import machine, pool, report_on, settings
from tests.support.builders import ZONE, cluster_of, explained, group, metadata, node, pod, spread, workload
from tests.support.command import saved, whyscale
from whyscale.errors import InputError, UsageError

SCRATCH = {"volumes": [{"name": "scratch", "emptyDir": {}}]}
UNSTATED = {"karpenter": None, "instanceTypes": None, "completeInput": None}
BOTH = {"clusterAutoscaler": {"version": "1.34"}, "nodeGroups": [group()]}


def verdicts(report):
    return {found.name: found.blockers[0].reason if found.blockers else found.action for found in report.nodes}


def gaps(report):
    return {gap.kind: gap.cause for gap in report.gaps}


def controller(image, replicas=2, args=(), **env):
    container = {"name": "controller", "image": image, "args": list(args)}
    container["env"] = [{"name": name, "value": value} for name, value in env.items()]
    spec = {"replicas": replicas, "template": {"spec": {"containers": [container]}}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": metadata("karpenter", "kube-system"),
        "spec": spec,
    }


def test_each_node_is_judged_by_its_owner():
    report = report_on(pool(), machine("k"), node("c"), workload("app", ["k", "c"], **SCRATCH), **BOTH)
    assert verdicts(report) == {"c": "BlockedByPod", "k": "delete"}
    assert [found.autoscaler for found in report.nodes] == ["cluster-autoscaler", "karpenter"]
    assert report.cluster.autoscaler == "Karpenter 1.13 and Cluster Autoscaler 1.34"


def test_two_autoscalers_do_not_count_on_each_others_room():
    report = report_on(pool(), machine("k"), node("c"), workload("app", ["k", "c"]), **BOTH)
    assert verdicts(report) == {"c": "delete", "k": "delete"}
    assert report.forecast.nodes_after == 1


def test_a_pod_that_both_would_add_a_node_for_says_so():
    report = report_on(pool(), node("c"), workload("app", ["c"], cpu="3"), pod("new", cpu="3"), **BOTH)
    assert report.scale_up == {"default": 1, "general": 1}
    assert "two-autoscalers" in [caveat.code for caveat in report.pending_pods[0].caveats]


@pytest.mark.parametrize("stated", [{}, UNSTATED], ids=["stated", "discovered"])
def test_karpenter_alone_gets_nothing_of_cluster_autoscalers(tmp_path, stated):
    objects = [pool(), machine("k"), node("fixed"), workload("app", ["k", "fixed", None], cpu="1500m", **SCRATCH)]
    flags = saved(tmp_path, objects, **settings(**stated))
    for form in (["--all"], ["-o", "json"], ["pool/default"], ["node/fixed"], ["pod/app-2"]):
        result = whyscale("explain", *flags, *form)
        assert result.status == 0, result.err
        for words in ("Cluster Autoscaler", "clusterAutoscaler", "threshold", "safe-to-evict", "ConfigMap"):
            assert words not in result.prose


def test_a_cluster_without_karpenter_hears_nothing_of_it(tmp_path):
    flags = saved(tmp_path, node("a"), workload("app", ["a"]), completeInput=None)
    out = whyscale("explain", *flags, "-o", "json").out
    assert "arpenter" not in out and "NodePool" not in out and "NodeClaim" not in out


def test_no_cheaper_node_names_the_pod_and_the_rule():
    report = report_on(pool(), machine("a"), machine("b"), workload("app", ["a", "b"], host_port=80))
    (blocker,) = report.nodes[0].blockers
    assert (blocker.reason, blocker.pod) == ("NoCheaperReplacement", "default/app-0")
    assert "host port 80 taken (default/app-1)" in blocker.message


def test_a_pending_pod_gets_the_nearest_miss():
    tainted = pool("gpu", taints=[{"key": "gpu", "effect": "NoSchedule"}])
    (pending,) = report_on(pool(), tainted, pod("huge", cpu="9")).pending_pods
    assert (pending.triggers_scale_up, pending.closest_group) == (False, "default")
    assert "the closest type, large, has 8000m of the 9000m CPU" in pending.summary
    assert pending.groups["gpu"] == "it does not tolerate the taint gpu:NoSchedule"


def test_without_prices_a_replacement_is_unknown():
    report = report_on(pool(), machine("a", "large"), workload("app", ["a"]), instanceTypes=None)
    assert (report.nodes[0].removable, report.nodes[0].state) == (None, "unknown")
    assert gaps(report)["instanceTypes"] == "absent"
    assert "Without prices" in report.answer


def older(found):
    return json.loads(json.dumps(found).replace("karpenter.sh/v1", "karpenter.sh/v1beta1"))


MISSING = {
    "no custom resources": ([machine("a")[0]], "NodePoolUnknown", {"NodePool": "absent", "NodeClaim": "absent"}),
    "no NodeClaims": ([pool(), machine("a")[0]], "ReplacementUnknown", {"NodeClaim": "absent"}),
    "v1beta1": (
        older([pool(consolidationPolicy="WhenUnderutilized"), machine("a")]),
        "NodePoolUnknown",
        {"NodePool": "unsupported"},
    ),
    "a Provisioner's node": (
        [node("a", labels={"karpenter.sh/provisioner-name": "default", "karpenter.sh/initialized": "true"})],
        "NodePoolUnknown",
        {"NodePool": "unsupported"},
    ),
}


@pytest.mark.parametrize(("objects", "reason", "expected"), MISSING.values(), ids=MISSING)
def test_absent_or_older_resources_give_a_gap(objects, reason, expected):
    report = report_on(objects, workload("app", ["a"]), **UNSTATED)
    assert verdicts(report) == {"a": reason}
    assert report.nodes[0].removable is None
    assert gaps(report).items() >= expected.items()
    assert (report.forecast.nodes_after is None) == (reason == "NodePoolUnknown")


def test_the_controllers_deployment_gives_the_version_and_flags():
    deployment = controller(
        "registry.example/karpenter/controller:1.6.2@sha256:ab",
        args=["--min-values-policy=BestEffort"],
        FEATURE_GATES="NodeRepair=false,SpotToSpotConsolidation=true",
        PREFERENCE_POLICY="Ignore",
    )
    found = cluster_of(pool(), deployment, clusterAutoscaler=None).settings.karpenter
    assert (str(found.version), found.spot_to_spot, found.ignores_preferences, found.relaxes_min_values) == (
        "1.6.2",
        True,
        True,
        True,
    )
    assert not [
        a
        for a in explained(pool(), machine("a"), deployment, clusterAutoscaler=None).assumptions
        if "arpenter" in a.message
    ]


def test_a_controller_that_is_scaled_to_zero_is_said_to_be():
    report = report_on(pool(), machine("a"), controller("karpenter/controller:1.6.2", replicas=0))
    assert "scaled to 0" in report.answer


def test_a_hidden_flag_is_doubted_at_the_verdict_that_it_decides():
    objects = [pool(kinds=["spot"]), machine("a", "large", kind="spot"), workload("app", ["a"])]
    assert [caveat.code for caveat in report_on(objects).nodes[0].caveats] == ["other-flag"]
    assert report_on(objects, flags={"feature-gates": "SpotToSpotConsolidation=false"}).nodes[0].caveats == []


def test_a_label_that_the_catalogue_lacks_is_doubted_at_the_replacement():
    recent = [{"key": "karpenter.k8s.aws/instance-generation", "operator": "Gt", "values": ["5"]}]
    report = report_on(pool(requirements=recent), machine("a", "large"), workload("app", ["a"]))
    assert [caveat.code for caveat in report.nodes[0].caveats] == ["catalogue-lacks-label"]


@pytest.mark.parametrize(
    ("zones", "doubts"), [([], ["zones-unknown"]), ([{"key": ZONE, "operator": "In", "values": ["a"]}], [])]
)
def test_without_a_catalogue_a_zone_with_no_node_cannot_be_seen(zones, doubts):
    app = workload("app", ["a", "b"], topologySpreadConstraints=spread("app"))
    (first, _) = report_on(pool(requirements=zones), machine("a"), machine("b"), app, instanceTypes=None).nodes
    assert (first.action, [caveat.code for caveat in first.caveats]) == ("delete", doubts)


def test_a_quiet_log_is_no_error(tmp_path):
    (log := tmp_path / "karpenter.log").touch()
    assert whyscale("explain", *saved(tmp_path, pool(), machine("a"), **settings()), "--logs", log).status == 0


BAD_FLAGS = {
    "a mistyped flag": ({"preference-polcy": "Ignore"}, "Did you mean preference-policy"),
    "a mistyped gate": ({"feature-gates": "SpotToSpotConsolidaton=true"}, "Did you mean SpotToSpotConsolidation"),
    "a wrong value": ({"preference-policy": "ignore"}, "neither Respect nor Ignore"),
}


@pytest.mark.parametrize(("flags", "said"), BAD_FLAGS.values(), ids=BAD_FLAGS)
def test_a_mistake_in_the_flags_is_an_error(flags, said):
    with pytest.raises(UsageError, match=said):
        report_on(pool(), flags=flags)


@pytest.mark.parametrize("disruption", [{"consolidateAfter": "1d"}, {"budgets": [{"nodes": "ten"}]}], ids=str)
def test_a_pool_that_the_api_server_would_refuse_is_an_error(disruption):
    with pytest.raises(InputError, match="NodePool default"):
        report_on(pool(**disruption))


def test_the_demo():
    prose = whyscale("demo", "karpenter").prose
    for said in (
        "shop/checkout holds",
        "PREFERENCE_POLICY=Ignore",
        "finance/report",
        'safe-to-evict: "false" protects nothing',
    ):
        assert said in prose
