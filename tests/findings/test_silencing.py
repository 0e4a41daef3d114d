"""An annotation or the settings file silences a finding, and nothing else."""

import pytest

from tests.findings.cases import SCRATCH, TWO, Scene, changed, web
from tests.support.builders import budget, group, node, workload
from tests.support.command import saved, whyscale
from tests.support.scalers import keda_hpa, scaled_object
from whyscale.kube.names import IGNORE


def annotated(objects, kind, codes):
    return changed(objects, kind, lambda found: found["metadata"].update(annotations={IGNORE: codes}))


WEB, CACHE = web(volumes=SCRATCH), workload("cache", ["a"], volumes=SCRATCH)
STILL_TOLD = {
    "nothing is silenced": ([WEB, CACHE], [], {"web", "cache"}),
    "an annotation, among other codes": (
        [annotated(WEB, "Deployment", "hpa-tolerance, local-storage"), CACHE],
        [],
        {"cache"},
    ),
    "an annotation with another code": ([annotated(WEB, "Deployment", "hpa-tolerance"), CACHE], [], {"web", "cache"}),
    "a code that only simulate reports": ([WEB, CACHE], [{"code": "node-flapping"}], {"web", "cache"}),
    "a code in the settings": ([WEB, CACHE], [{"code": "local-storage"}], set()),
    "a code for one subject": (
        [WEB, CACHE],
        [{"code": "local-storage", "subject": "Deployment/default/cache"}],
        {"web"},
    ),
}


@pytest.mark.parametrize(("objects", "ignore", "names"), STILL_TOLD.values(), ids=STILL_TOLD)
def test_what_is_still_told(objects, ignore, names):
    findings = Scene(TWO, objects, ignore=ignore).findings("local-storage")
    assert {finding.subjects[0].rpartition("/")[2] for finding in findings} == names


@pytest.mark.parametrize(("silenced", "told"), ["ab", "ba"])
def test_a_finding_about_several_objects_loses_only_the_silenced_one(silenced, told):
    budgets = [annotated(budget(silenced), "PodDisruptionBudget", "pdb-selects-nothing"), budget(told)]
    nodes = [node(silenced, annotations={IGNORE: "node-not-in-any-group"}), node(told)]
    findings = Scene(nodes, budgets, nodeGroups=[group("other")]).findings()
    assert sorted(finding.subjects for finding in findings) == [
        [f"Node/{told}"],
        [f"PodDisruptionBudget/default/{told}"],
    ]


@pytest.mark.parametrize(("annotations", "number"), [({}, 1), ({IGNORE: "hpa-at-minimum"}, 0)])
def test_a_scaled_object_speaks_for_its_hpa(annotations, number):
    scaled = scaled_object("web", True, minReplicaCount=2, annotations=annotations)
    assert len(Scene(TWO, web(), scaled, keda_hpa("web", 1, low=2)).findings("hpa-at-minimum")) == number


def test_silencing_changes_the_exit_status_but_no_verdict(tmp_path):
    assert whyscale(*saved(tmp_path, TWO, WEB), "--fail-on", "warning").status == 1
    result = whyscale(
        *saved(tmp_path, TWO, WEB, ignore=[{"code": "local-storage"}]), "--fail-on", "warning", "-o", "json"
    )
    assert result.status == 0
    assert [found["removable"] for found in result.json["nodes"]] == [False, False]


MISTAKES = {
    "a misspelt code": ({"code": "local-storge"}, "Did you mean local-storage"),
    "a code like no other": ({"code": "xyz"}, "listed in docs/findings.md"),
    "a subject in kubectl's form": ({"code": "local-storage", "subject": "deploy/web"}, "Deployment/NAMESPACE/NAME"),
}


@pytest.mark.parametrize(("ignore", "hint"), MISTAKES.values(), ids=MISTAKES)
def test_an_entry_that_can_match_nothing_is_an_error(tmp_path, ignore, hint):
    result = whyscale(*saved(tmp_path, TWO, WEB, ignore=[ignore]))
    assert (result.status, result.out) == (2, "")
    assert hint in result.err
