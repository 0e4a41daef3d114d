"""What a snapshot leaves out, what it renames, and what it must keep."""

import ast
import json
import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whyscale
from tests.snapshot.private_cluster import NODES, PRIVATE, SECRET, WEB, container, private_cluster
from tests.support.builders import cluster_of, node, workload
from tests.support.evidence import status, status_of
from tests.support.snapshots import Snapshot, assert_same_verdicts
from whyscale.api.explain import explain
from whyscale.cluster.config import Config
from whyscale.cluster.discovery import testimony_of as said_in
from whyscale.kube.inventory import Unread
from whyscale.kube.kinds import KINDS
from whyscale.kube.names import ANNOTATIONS_READ
from whyscale.kube.objects.meta import Object, Wire
from whyscale.snapshot.messages import own_words
from whyscale.snapshot.names import Names, Survey
from whyscale.snapshot.redaction import Redactor, undecided
from whyscale.snapshot.rules import ANNOTATIONS

DISCOVERED = {"clusterAutoscaler": None, "completeInput": None}


def pseudonyms(*texts):
    survey = Survey()
    for text in texts:
        survey.name(text)
    return survey.pseudonyms()


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    cluster = cluster_of(private_cluster(), **DISCOVERED)
    cluster.inventory.name, cluster.inventory.server = "zzcontext", f"https://ann:{SECRET}@zzserver"
    cluster.inventory.unread += [
        Unread("NodeMetrics", "unavailable", f"503 from https://{SECRET}"),
        Unread("Job", "forbidden", "list jobs.batch -n zzshop"),
    ]
    return cluster, *assert_same_verdicts(cluster, tmp_path_factory.mktemp("private"))


def test_no_secret_is_saved(private):
    _, plain, anonymous = private
    assert SECRET not in plain.text + anonymous.text
    assert [word for word in ('"env"', "zzserver", "zzsecret", "zzsettings", 'kubelet"') if word in plain.text] == []


def test_no_name_survives_anonymizing(private):
    _, plain, anonymous = private
    assert len(set(PRIVATE.findall(plain.text))) > 40
    assert PRIVATE.findall(anonymous.text + anonymous.settings_text) == []


def test_well_known_values_survive(private):
    labels = private[2].items("Node")[0]["metadata"]["labels"]
    assert labels["topology.kubernetes.io/zone"] == "us-east1-b"
    assert labels["node.kubernetes.io/instance-type"] == "e2-standard-4"
    assert private[2].items("PersistentVolume")[0]["metadata"]["annotations"]["whyscale.io/ignore"] == "host-port-floor"


def test_the_private_cluster_exercises_what_renaming_could_break(private):
    report = explain(private[0])
    fits = {pod.name: pod.fits for pod in report.pending_pods}
    assert fits == {"zzranked": sorted(NODES[1:]), "zzcased": [NODES[1]], "zzbig": [NODES[2]], "zzscratch": [NODES[1]]}
    assert (report.hpas[0].desired_replicas, report.hpas[0].metrics[0].basis) == (4, "samples")


def test_only_modelled_flags_are_kept(private):
    (scaler,) = [found for found in private[1].items("Deployment") if found["metadata"]["name"] == "zzscaler"]
    main, sidecar = scaler["spec"]["template"]["spec"]["containers"]
    assert main["args"][:5] == [
        "--scale-down-utilization-threshold=0.6",
        "--expander=priority",
        "--max-nodes-total=$(UNREADABLE)",
        "--min-replica-count=$(UNREADABLE)",
        "--status-taint=zzonly",
    ]
    assert "args" not in sidecar


def test_discovery_finds_the_same_autoscaler(private):
    source, plain, anonymous = private
    expected = source.settings.autoscaler
    groups = tuple(
        msgspec.structs.replace(one, backoff=one.backoff and "QUOTA_EXCEEDED: [removed]") for one in expected.groups
    )
    assert plain.cluster.settings.autoscaler == msgspec.structs.replace(expected, groups=groups)
    assert plain.cluster.settings.provenance == source.settings.provenance
    renamed = anonymous.cluster.settings.autoscaler
    assert (renamed.version, renamed.activity) == (expected.version, expected.activity)
    assert [group.id for group in renamed.groups if re.search(renamed.priorities[10][0], group.id)] == [
        anonymous.name(WEB)
    ]
    (said,) = said_in(anonymous.cluster.inventory).pods.values()
    assert [increase.group for increase in said.scale_up] == [anonymous.name(WEB)]


def test_what_is_unknown_stays_unknown(private):
    source, plain, anonymous = private
    for copy in (plain.cluster, anonymous.cluster):
        assert list(filter(copy.knows, KINDS)) == list(filter(source.knows, KINDS))
    assert [gap.detail for gap in plain.cluster.inventory.unread] == ["[removed]", "list jobs.batch -n zzshop"]


@pytest.mark.parametrize("only", [{"default"}, set()], ids=["one namespace", "none"])
def test_a_part_of_the_pods_gives_no_node_verdicts(only, tmp_path):
    cluster = cluster_of(node("n1"), workload("web", ["n1"]), **DISCOVERED)
    cluster.inventory.only_namespaces = frozenset(only)
    for copy in assert_same_verdicts(cluster, tmp_path):
        assert copy.cluster.inventory.only_namespaces == only
        assert explain(copy.cluster).nodes[0].removable is None


def test_karpenters_settings_are_kept_without_its_environment(tmp_path):
    env = [{"name": "FEATURE_GATES", "value": "SpotToSpotConsolidation=true"}, {"name": "MIN_VALUES_POLICY"}]
    controller = container("controller", "zzcorp.com/karpenter/controller:1.7.2@sha256:e3b0c442", env=env)
    pooled = node("n1", labels={"karpenter.sh/nodepool": "zzpool"})
    cluster = cluster_of(pooled, workload("karpenter", ["n1"], containers=[controller]))
    assert cluster.settings.karpenter.spot_to_spot
    for copy in assert_same_verdicts(cluster, tmp_path):
        assert copy.cluster.settings.karpenter == cluster.settings.karpenter
        assert copy.cluster.settings.provenance == cluster.settings.provenance
        assert SECRET not in copy.text


UUID = "e3b0c442-98fc-1c14-9afb-f4c8996fb924"
GROUP_FORMS = {
    "EKS": ("eks-zz{}-" + UUID, "ip-10-20-30-{1}.ec2.internal", "eks.amazonaws.com/nodegroup"),
    "eksctl": ("eksctl-zzc-nodegroup-zz{}-NodeGroup-ZZ1AB", "ip-10-20-30-{1}", "alpha.eksctl.io/nodegroup-name"),
    "AKS": ("aks-zz{}-31415926-vmss", "aks-zz{0}-31415926-vmss00000{1}", "kubernetes.azure.com/agentpool"),
    "Hetzner": ("zz{}", "zz{0}-7f3a{1}", "hcloud/node-group"),
}


@pytest.mark.parametrize(("group", "name", "label"), GROUP_FORMS.values(), ids=GROUP_FORMS)
def test_nodes_are_still_matched_to_their_groups(group, name, label, tmp_path):
    pools = ("web", "web", "db")
    nodes = [node(name.format(pool, at), pool="", labels={label: f"zz{pool}"}) for at, pool in enumerate(pools)]
    sizes = [status_of(group.format(pool), pools.count(pool)) for pool in ("web", "db", "idle")]
    cluster = cluster_of(nodes, status(*sizes), workload("web", [None]), **DISCOVERED)
    _, anonymous = assert_same_verdicts(cluster, tmp_path)
    assert [(one.name, len(one.nodes), one.max) for one in anonymous.cluster.settings.autoscaler.groups] == [
        (anonymous.name(pool), size, 9) for pool, size in (("zzdb", 1), ("zzidle", 0), ("zzweb", 2))
    ]
    assert PRIVATE.findall(anonymous.text) == []


def test_settings_are_renamed_with_the_cluster(tmp_path):
    stated = {
        "nodeGroups": [{"name": "zzall", "selector": {"zzcorp.com/zzcase": "zzred"}, "template": node("zztemplate")}],
        "instanceTypes": [{"name": "zzbox", "offerings": [{"zone": "zzcellar", "price": 1}]}],
        "ignore": [{"code": "host-port-floor", "subject": "Pod/default/zzbig"}],
        "clusterAutoscaler": {"flags": {"cloud-config": SECRET, "--ignore_taint": "zzonly", "force-ds": True}},
        "controllerManager": {"flags": {"token": SECRET, "horizontal-pod-autoscaler-tolerance": 0.2}},
    }
    cluster = cluster_of(private_cluster(), **stated)
    _, anonymous = assert_same_verdicts(cluster, tmp_path)
    assert SECRET not in anonymous.settings_text
    assert PRIVATE.findall(anonymous.settings_text) == []
    renamed = anonymous.cluster.settings
    assert (renamed.hpa.tolerance, renamed.autoscaler.flags.force_ds) == (0.2, True)
    assert renamed.autoscaler.flags.ignore_taint == (anonymous.name("zzonly"),)


CLOUD_ERRORS = {
    "zone-stock-out": "InsufficientInstanceCapacity",
    "address-exhaustion": "SubnetIsFull",
    "cloud-quota-backoff": "too many",
}


@pytest.mark.parametrize(("code", "error"), CLOUD_ERRORS.items(), ids=CLOUD_ERRORS)
def test_a_clouds_error_is_still_told_apart(code, error, tmp_path):
    failing = status_of("general", 1, scale_up="Backoff", errorMessage=f"role {SECRET} failed: {error}")
    full = workload("web", ["n1", None], cpu="3")
    cluster = cluster_of(node("n1"), full, status(failing), **DISCOVERED)
    for copy in assert_same_verdicts(cluster, tmp_path):
        assert code in [finding.code for finding in explain(copy.cluster).findings]
        assert SECRET not in copy.text


def test_each_snapshot_has_its_own_secret():
    words = " ".join(f"team{number}" for number in range(10))
    assert pseudonyms(words).name(words) != pseudonyms(words).name(words)


def test_a_plain_snapshot_of_a_snapshot_is_the_same_file(private, tmp_path):
    assert Snapshot(private[1].cluster, tmp_path).text == private[1].text


WORDS = st.one_of(st.text("019abz", min_size=1, max_size=3), st.sampled_from(["kube", "kubernetes", "kube0", "zones"]))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=3).map("-".join), unique=True))
def test_new_names_are_distinct_and_sort_as_the_old(names):
    renamed = list(map(pseudonyms(*names).name, sorted(names)))
    assert renamed == sorted(set(renamed))


MESSAGES = {
    "the scheduler's reasons": (
        "pod didn't trigger scale-up: 1 node(s) had untolerated taint {a: b}, 2 Insufficient cpu",
        None,
    ),
    "a missing request": (
        "the HPA was unable to compute the replica count: failed to get cpu utilization: "
        "missing request for cpu in container app of Pod web-1",
        None,
    ),
    "Karpenter's blocker": ('Pod has "karpenter.sh/do-not-disrupt" annotation (Pod=shop/web-0)', None),
    "a descheduler's eviction": ("pod evicted from n1 node by sigs.k8s.io/descheduler", None),
    "a rescale": ("New size: 3; reason: Current number of replicas below Spec.MinReplicas", None),
    "a cloud's error": ("Scale-up failed for group a: arn:aws:iam::1:role/x", "Scale-up failed for group a: [removed]"),
    "the API that failed": (
        'unable to fetch metrics from resource metrics API: an error ("x") has prevented it (get pods.metrics.k8s.io)',
        "unable to fetch metrics from resource metrics API: [removed] (pods.metrics.k8s.io)",
    ),
    "a path": ("/home/ann/pods.json holds a page of a longer list", "[removed]"),
}


@pytest.mark.parametrize(("message", "kept"), MESSAGES.values(), ids=MESSAGES)
def test_a_message_ends_where_foreign_text_begins(message, kept):
    assert own_words(message, Names()) == (kept or message)


@pytest.mark.parametrize("wire_type", [Config, *dict.fromkeys(kind.type for kind in KINDS.values())])
def test_every_field_that_holds_text_has_a_decision(wire_type):
    """Add the field to snapshot/fields.py: kept, renamed, or with a rule of its own."""
    assert list(undecided(wire_type)) == []


def test_a_new_field_is_noticed_and_does_not_leak():
    class Part(Wire):
        owner: str = ""
        size: int = 0

    class New(Object):
        parts: tuple[Part, ...] = ()

    assert list(undecided(New)) == ["Part.owner"]
    assert b"zzann" not in msgspec.json.encode(Redactor(pseudonyms("zzann")).redacted(New(parts=(Part("zzann"),))))


def test_every_key_that_the_engine_names_survives():
    """Add a label's words to snapshot/vocabulary.py, and an annotation to snapshot/rules.py."""
    package = Path(whyscale.__file__).parent
    keys = {
        found.value
        for path in package.rglob("*.py")
        if path.relative_to(package).parts[0] not in ("snapshot", "sources", "render", "eviction", "cli")
        for found in ast.walk(ast.parse(path.read_text()))
        if isinstance(found, ast.Constant) and re.fullmatch(r"[\w.-]+\.[a-z]{2,3}/[\w.-]*", str(found.value))
    }
    annotations = {key for key in keys if key.startswith(ANNOTATIONS_READ)}
    assert [key for key in annotations if not any(kept.startswith(key) for kept in ANNOTATIONS)] == []
    names = pseudonyms(*keys)
    assert len(keys) > 50
    assert sorted(key for key in keys - annotations if names.name(key) != key) == []


def test_it_is_a_list_of_whole_objects(private):
    document = json.loads(private[1].text)
    assert (document["apiVersion"], document["kind"]) == ("v1", "List")
    assert document["metadata"]["annotations"]["whyscale.io/format"] == "1"
    assert all(KINDS[item["kind"]].serves(item["apiVersion"]) for item in document["items"])
