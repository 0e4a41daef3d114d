import json

import pytest

from tests.support.builders import hpa, inventory_of
from whyscale.errors import InputError
from whyscale.kube.decode import as_manifest
from whyscale.kube.objects.autoscaling import Hpa


def read(version, spec=None, status=None, annotations=None):
    """As a manifest, which must come through a second reading unchanged."""
    source = hpa("web") | {"apiVersion": f"autoscaling/{version}", "status": status}
    del source["spec"]["metrics"]
    source["spec"] |= spec or {}
    source["metadata"]["annotations"] = {
        f"autoscaling.alpha.kubernetes.io/{name}": value if isinstance(value, str) else json.dumps(value)
        for name, value in (annotations or {}).items()
    }
    manifest = as_manifest(*inventory_of(source).of(Hpa))
    assert as_manifest(*inventory_of(manifest).of(Hpa)) == manifest
    return manifest


def cpu(percent):
    return hpa("web", target=percent)["spec"]["metrics"][0]


SELECTOR, SERVICE = {"matchLabels": {"q": "a"}}, {"kind": "Service", "name": "web"}
FLAT = {
    "a container's utilization": (
        "containerResource",
        {"name": "cpu", "container": "app", "targetAverageUtilization": 60},
        {"name": "cpu", "container": "app", "target": {"type": "Utilization", "averageUtilization": 60}},
    ),
    "a resource's average": (
        "resource",
        {"name": "memory", "targetAverageValue": "1Gi"},
        {"name": "memory", "target": {"type": "AverageValue", "averageValue": "1Gi"}},
    ),
    "pods": (
        "pods",
        {"metricName": "rps", "selector": SELECTOR, "targetAverageValue": "10"},
        {"metric": {"name": "rps", "selector": SELECTOR}, "target": {"type": "AverageValue", "averageValue": "10"}},
    ),
    "an object's average wins over its required value": (
        "object",
        {"metricName": "hits", "target": SERVICE, "targetValue": "0", "averageValue": "5"},
        {
            "metric": {"name": "hits"},
            "describedObject": SERVICE,
            "target": {"type": "AverageValue", "value": "0", "averageValue": "5"},
        },
    ),
    "an external value": (
        "external",
        {"metricName": "queue", "metricSelector": SELECTOR, "targetValue": "30"},
        {"metric": {"name": "queue", "selector": SELECTOR}, "target": {"type": "Value", "value": "30"}},
    ),
}


@pytest.mark.parametrize(("section", "flat", "nested"), FLAT.values(), ids=FLAT)
def test_flat_metrics(section, flat, nested):
    kind = {"type": section[0].upper() + section[1:]}
    old, new = kind | {section: flat}, kind | {section: nested}
    assert read("v2beta1", {"metrics": [old]})["spec"]["metrics"] == [new]
    assert read("v1", annotations={"metrics": [old]})["spec"]["metrics"] == [new]
    both = read("v1", {"targetCPUUtilizationPercentage": 50}, annotations={"metrics": [old]})
    assert (both["apiVersion"], both["spec"]["metrics"]) == ("autoscaling/v2", [new, cpu(50)])


@pytest.mark.parametrize("version", ["v1", "v2beta1", "v2beta2", "v2"])
def test_no_metrics_means_80_percent_of_cpu(version):
    assert read(version)["spec"]["metrics"] == [cpu(80)]


def test_the_status_annotations_replace_the_field():
    memory = {"type": "Resource", "resource": {"name": "memory", "currentAverageUtilization": 71}}
    conditions = [{"type": "AbleToScale", "reason": "ReadyForNewScale"}]
    field = {"currentCPUUtilizationPercentage": 10}
    assert read("v1", status=field)["status"]["currentMetrics"][0]["resource"]["current"] == {"averageUtilization": 10}
    annotations = {"current-metrics": [{"type": ""}, memory], "conditions": conditions}
    assert read("v1", status=field, annotations=annotations)["status"] == {
        "currentMetrics": [
            {},
            {"type": "Resource", "resource": {"name": "memory", "current": {"averageUtilization": 71}}},
        ],
        "conditions": conditions,
    }


def test_the_behavior_annotation_is_capitalised_and_has_nulls():
    rules = {"StabilizationWindowSeconds": None, "Policies": [{"Type": "Pods", "Value": 4, "PeriodSeconds": 15}]}
    behavior = read("v1", annotations={"behavior": {"ScaleUp": rules, "ScaleDown": None}})["spec"]["behavior"]
    assert behavior == {"scaleUp": {"policies": [{"type": "Pods", "value": 4, "periodSeconds": 15}]}}


@pytest.mark.parametrize("text", ["{", "", "{}", "null", "[1]", '{"ScaleUp": 3}'])
def test_a_broken_or_empty_annotation_is_ignored(text):
    assert read("v1", annotations=dict.fromkeys(("metrics", "behavior", "conditions"), text)) == read("v1")


REFUSED = {
    "metrics that are no list": ("v2beta1", {"metrics": {"type": "Resource"}}, "wrong form"),
    "crossed bounds": ("v2", {"minReplicas": 11}, "above maxReplicas"),
    "a misspelt selectPolicy": ("v2", {"behavior": {"scaleUp": {"selectPolicy": "disabled"}}}, "selectPolicy"),
    "an empty tolerance": ("v2", {"behavior": {"scaleUp": {"tolerance": ""}}}, "not a quantity"),
    "a target past int32": ("v1", {"targetCPUUtilizationPercentage": 10**400}, "averageUtilization"),
}


@pytest.mark.parametrize(("version", "spec", "cause"), REFUSED.values(), ids=REFUSED)
def test_what_the_api_server_refuses_is_refused(version, spec, cause):
    with pytest.raises(InputError, match=f"default/web.*{cause}"):
        read(version, spec)
