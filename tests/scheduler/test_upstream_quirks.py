"""Corners in which a real scheduler was seen to do something other than the obvious."""

import pytest

from tests.support.builders import HOSTNAME, explained, metadata, node, pod

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
NOT_DEFAULT = {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["default"]}]}
TERM = {"labelSelector": {"matchLabels": {"app": "web"}}, "namespaceSelector": NOT_DEFAULT, "topologyKey": HOSTNAME}
APART, TOGETHER = {"podAntiAffinity": {REQUIRED: [TERM]}}, {"podAffinity": {REQUIRED: [TERM]}}
NAMESPACE_CASES = {
    "before 1.34 the excluded namespace repels nothing": ("1.33.4", {}, APART, ["a", "b"]),
    "from 1.34 it does": ("1.34.3", {}, APART, ["b"]),
    "before 1.34 it attracts nothing": ("1.33.4", {}, TOGETHER, []),
    "from 1.34 it attracts too": ("1.34.3", {}, TOGETHER, ["a"]),
    "the term of a pod that is already placed is read rightly": ("1.34.3", APART, {}, ["a", "b"]),
}


@pytest.mark.parametrize(("version", "old", "new", "fits"), NAMESPACE_CASES.values(), ids=NAMESPACE_CASES)
def test_a_namespace_selector_that_only_excludes(version, old, new, fits):
    pods = pod("old", "a", labels={"app": "web"}, affinity=old), pod("new", labels={"app": "web"}, affinity=new)
    [pending] = explained(node("a"), node("b"), *pods, kubernetesVersion=version).pending_pods
    assert pending.fits == fits


def storage(kind, name, **fields):
    return {"apiVersion": "storage.k8s.io/v1", "kind": kind, "metadata": metadata(name)} | fields


def claim(name, size):
    spec = {"storageClassName": name, "resources": {"requests": {"storage": size}}}
    return {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata(name, "default"), "spec": spec}


@pytest.mark.parametrize(("size", "reason"), [("1Gi", "enough free storage"), ("9Gi", "persistent volumes to bind")])
def test_the_smallest_claim_that_cannot_be_provisioned_gives_the_reason(size, reason):
    late = {"volumeBindingMode": "WaitForFirstConsumer"}
    volumes = [{"name": name, "persistentVolumeClaim": {"claimName": name}} for name in ("local", "full")]
    [pending] = explained(
        node("a"),
        storage("StorageClass", "local", provisioner="kubernetes.io/no-provisioner", **late),
        storage("StorageClass", "full", provisioner="lvm", **late),
        storage("CSIDriver", "lvm", spec={"storageCapacity": True}),
        claim("local", "5Gi"),
        claim("full", size),
        pod("new", volumes=volumes),
    ).pending_pods
    assert pending.message.endswith(f"{reason}.")
