"""Folders, bundles and snapshots, and what each proves about the kinds that it lacks."""

import gzip
import json

import pytest

from tests.support.builders import budget, node, pod, workload
from whyscale.errors import InputError
from whyscale.kube.inventory import Unread
from whyscale.kube.yaml import dump_yaml
from whyscale.sources.files import read_files
from whyscale.sources.files import snapshot_format as snapshot

BUILT_IN = ["default", "kube-node-lease", "kube-public", "kube-system"]


def typed(kind, *items, api_version="v1", **metadata):
    return {"kind": f"{kind}List", "apiVersion": api_version, "metadata": metadata, "items": items}


def mixed(*items, **metadata):
    return typed("", *items, **metadata)


def namespaces(*names):
    return typed("Namespace", *({"metadata": {"name": name}} for name in names))


REAL_NODE = node("a")
REAL_NODE["status"]["images"] = [{"names": ["pause:3"], "sizeBytes": 1}]
OURS, SYSTEM = pod("p", on="a"), pod("p", on="a", namespace="kube-system")

KNOWN = {
    "an empty typed list proves its kind": ([typed("Pod")], True, None),
    "so does one whose items are null": ([typed("Pod") | {"items": None}], True, None),
    "an empty mixed list proves nothing": ([mixed()], False, None),
    "nor does another project's list of that name": ([typed("Pod", api_version="example.com/v1")], False, None),
    "a page with more to come is a part": ([typed("Pod", OURS, **{"continue": "x"})], False, None),
    "the last page completes it": ([typed("Pod", OURS, **{"continue": "x"}), typed("Pod", SYSTEM)], True, None),
    "real nodes with no system pods mean a forgotten -A": ([mixed(REAL_NODE, OURS)], False, {"default"}),
    "real nodes with system pods are whole": ([mixed(REAL_NODE, OURS, SYSTEM)], True, None),
    "made-up nodes need no system pods": ([mixed(node("a"), OURS)], True, None),
}


@pytest.mark.parametrize(("files", "knows_pods", "only"), KNOWN.values(), ids=KNOWN)
def test_what_lists_prove(read, files, knows_pods, only):
    inventory = read(*files)
    assert (inventory.knows("Pod"), inventory.only_namespaces) == (knows_pods, only)


def test_a_dump_of_the_default_namespaces_is_a_part(recorded):
    inventory = read_files([str(recorded / "tolerance" / "cluster-info-dump.txt")])
    assert (inventory.only_namespaces, inventory.listed) == ({"default", "kube-system"}, {"Node"})
    assert all("--all-namespaces" in gap.detail for gap in inventory.unread)


@pytest.mark.parametrize("name", ["cluster-info-dump", "cluster-info-dump-yaml.txt"])
def test_a_dump_of_all_namespaces_is_whole_for_its_kinds_alone(recorded, name):
    inventory = read_files([str(recorded / "host-port-pending" / name)])
    assert (inventory.only_namespaces, inventory.unread) == (None, [])
    assert inventory.knows("ReplicationController") and not inventory.knows("StatefulSet")


def test_some_folders_of_a_dump_are_a_part(recorded):
    dump = recorded / "host-port-pending" / "cluster-info-dump"
    assert read_files([str(dump / "nodes.json"), str(dump / "default")]).only_namespaces == {"default"}


def test_a_list_of_all_namespaces_completes_a_dump_beside_it(recorded):
    inventory = read_files([str(recorded / "tolerance")])
    assert (inventory.name, inventory.only_namespaces, inventory.count("Pod")) == ("tolerance", None, 4)
    assert inventory.knows("Deployment") and not inventory.knows("Service")


def test_a_folders_unrelated_files_are_passed_over(save):
    bad = dump_yaml(pod("bad", cpu="lots"))
    unrelated = {
        "README.md": bad,
        "notes.txt": "Apply this:\n\n" + bad,
        "pod.yaml.bak": bad,
        ".git/pod.yaml": bad,
        "Chart.yaml": "apiVersion: v2\nname: web\n",
        "values.yaml": "service:\n  kind: ClusterIP\n",
        "settings.json": {"nodeGroups": [{"name": "a", "template": node("template")}]},
        "tsconfig.json": '{"strict": true, // a comment\n}',
        "program": b"\xff\xfe\x00\xd8\x00",
        "empty.yaml": "",
    }
    for name, content in unrelated.items():
        save(content, f"folder/{name}")
    with pytest.raises(InputError, match="folder: it holds no Kubernetes objects"):
        read_files(["folder"])
    save(gzip.compress(dump_yaml(node("a")).encode()), "folder/deep/NODES.YML.gz")
    inventory = read_files(["folder"])
    assert (inventory.count("Node"), inventory.count("Pod")) == (1, 0)


@pytest.mark.parametrize("bad", [dump_yaml(pod("p", cpu="lots")), json.dumps(pod("p"))[:-5], "metadata: {}\nspec: {}"])
def test_a_bad_object_in_a_folder_is_not_passed_over(save, bad):
    save(node("a"), "folder/a.json"), save(bad, "folder/b.yaml")
    with pytest.raises(InputError, match=r"folder/b\.yaml:1: "):
        read_files(["folder"])


def test_a_repository_with_a_folder_named_as_a_bundles_is_read_in_full(save):
    save(node("a"), "repository/cluster-resources/a.json"), save(node("b"), "repository/other/b.json")
    assert read_files(["repository"]).count("Node") == 2


@pytest.fixture
def bundle(save):
    save({"info": {"gitVersion": "v1.30.2"}, "string": "v1.30.2"}, "bundle/cluster-info/cluster_version.json")
    save('{"kind": "Pod", broken', "bundle/host-collectors/app.json")
    save(namespaces(*BUILT_IN), "bundle/cluster-resources/namespaces.json")
    for name in BUILT_IN:
        save(typed("Pod", pod("p", namespace=name)), f"bundle/cluster-resources/pods/{name}.json")
    return lambda name, content: save(content, f"bundle/cluster-resources/{name}") and read_files(["bundle"])


def test_a_whole_bundle_lists_its_kinds(bundle):
    inventory = bundle("pods-errors.json", "")
    assert (inventory.listed, inventory.unread, inventory.server_version) == ({"Namespace", "Pod"}, [], "v1.30.2")


def test_a_bundle_that_skipped_a_namespace_is_a_part(bundle):
    assert bundle("namespaces.json", namespaces(*BUILT_IN, "shop")).only_namespaces == set(BUILT_IN)


def test_an_error_that_a_bundle_records_is_a_gap(bundle):
    (gap,) = bundle("pod-disruption-budgets-errors.json", {"default": "is forbidden"}).unread
    assert gap.kind == "PodDisruptionBudget" and "is forbidden" in gap.detail


def test_an_old_bundles_arrays_get_their_kind_from_the_path(bundle):
    kindless = {key: value for key, value in budget("web").items() if key in ("metadata", "spec")}
    assert bundle("pod-disruption-budgets/default.json", [kindless]).count("PodDisruptionBudget") == 1


def test_must_gather_is_a_part(save):
    home, ours = "gather/image/namespaces/openshift-dns", pod("p", on="a", namespace="openshift-dns")
    deployments = typed("Deployment", workload("dns", [], namespace="openshift-dns")[0], api_version="apps/v1")
    save(dump_yaml(node("a")), "gather/image/cluster-scoped-resources/core/nodes/a.yaml")
    save(dump_yaml(typed("Pod", ours)), f"{home}/core/pods.yaml")
    save(dump_yaml(ours), f"{home}/pods/p/p.yaml")
    save(dump_yaml(deployments), f"{home}/apps/deployments.yaml")
    inventory = read_files(["gather"])
    assert (inventory.count("Node"), inventory.count("Pod"), inventory.only_namespaces) == (1, 1, {"openshift-dns"})
    assert not inventory.knows("Deployment")


@pytest.mark.parametrize("form", [json.dumps, dump_yaml])
def test_kubectl_version_gives_the_servers(read, form):
    stated = {"clientVersion": {"gitVersion": "v1.34.3"}, "serverVersion": {"gitVersion": "v1.33.1-gke.1"}}
    assert read(node("a"), form(stated)).server_version == "v1.33.1-gke.1"


@pytest.mark.parametrize(("path", "name"), [("dumps/prod.json.gz", "prod"), ("staging/cluster.yaml", "staging")])
def test_the_name_comes_from_the_path(save, path, name):
    assert read_files([save(node("a"), path)]).name == name


def test_a_snapshot_restores_what_it_recorded(read):
    annotations = {
        snapshot.FORMAT: "1",
        snapshot.CAPTURED_AT: "1970-01-02T00:00:00Z",
        snapshot.NAME: "prod",
        snapshot.SERVER_VERSION: "v1.34.1",
        snapshot.LISTED: "Pod,StatefulSet",
        snapshot.ONLY_NAMESPACES: "default",
        snapshot.UNREAD: '[["Node", "forbidden", "list nodes"]]',
    }
    found = read(gzip.compress(json.dumps(mixed(OURS, annotations=annotations)).encode()))
    assert (found.name, found.server_version, found.captured_at) == ("prod", "v1.34.1", 86400)
    assert (found.listed, found.only_namespaces) == ({"Pod", "StatefulSet"}, {"default"})
    assert found.unread == [Unread("Node", "forbidden", "list nodes")]


BAD_SNAPSHOTS = {
    "a newer format": ({snapshot.FORMAT: "2"}, "format '2'.*upgrade whyscale"),
    "a damaged annotation": ({snapshot.FORMAT: "1", snapshot.UNREAD: "[1]"}, "annotations are damaged"),
}


@pytest.mark.parametrize(("annotations", "message"), BAD_SNAPSHOTS.values(), ids=BAD_SNAPSHOTS)
def test_an_unusable_snapshot_is_refused_before_its_items(read, annotations, message):
    with pytest.raises(InputError, match=message):
        read(mixed(pod("p", cpu="of the future"), annotations=annotations))


PUBLIC = {
    "dumps/aks-nodes-only.json": (1, 0, None),
    "dumps/eks-cluster-info-dump.txt": (2, 6, {"default", "kube-system"}),
    "dumps/gke-1.18-list.json": (2, 81, None),
    "dumps/troubleshoot-bundle": (3, 58, None),
}


@pytest.mark.parametrize(("path", "expected"), PUBLIC.items(), ids=PUBLIC)
def test_other_peoples_dumps(public_samples, path, expected):
    inventory = read_files([str(public_samples / path)])
    assert (inventory.count("Node"), inventory.count("Pod"), inventory.only_namespaces) == expected


def test_other_peoples_manifests(public_samples):
    assert read_files([str(public_samples / "manifests")]).count("Deployment") == 24
