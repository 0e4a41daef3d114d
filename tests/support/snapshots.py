"""Takes snapshots, and reduces a report to the verdicts that the JSON contract fixes."""

import gzip
import json
from pathlib import Path
from unittest import mock

import msgspec
import pytest

import whyscale
from tests.support.recorded import cases
from whyscale.api.explain import explain
from whyscale.kube.kinds import KINDS
from whyscale.snapshot import saving


def recorded_cases(step=1):
    families = ("scheduling", "scale-down", "scale-up", "hpa", "karpenter")
    chosen = [case for family in families for case in cases(family)[::step]]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["name"])


def fields(entry, names):
    return {name: entry[name] for name in names.split()}


def verdicts(report, name=str):
    """With every name passed through `name`. Nothing is sorted again, so the order is compared too."""
    report = report if isinstance(report, dict) else msgspec.to_builtins(report)

    def named(text):
        return text and name(text)

    def subject(text):
        kind, _, rest = text.partition("/")
        return f"{kind if kind in (*KINDS, 'NodeGroup') else name(kind)}/{name(rest)}"

    return {
        "nodes": [
            fields(node, "utilization removable action")
            | {
                "name": name(node["name"]),
                "group": named(node["group"]),
                "replacementTypes": [name(found) for found in node["replacementTypes"]],
                "blockers": [fields(one, "reason podReason") | {"pod": named(one["pod"])} for one in node["blockers"]],
            }
            for node in report["nodes"]
        ],
        "hpas": [
            fields(hpa, "currentReplicas desiredReplicas conditions")
            | {
                "key": name(f"{hpa['namespace']}/{hpa['name']}"),
                "metrics": [
                    fields(metric, "utilization scalesUpAt scalesDownAt") | {"name": name(metric["name"])}
                    for metric in hpa["metrics"]
                ],
            }
            for hpa in report["hpas"]
        ],
        "pendingPods": [
            {
                "key": name(f"{pod['namespace']}/{pod['name']}"),
                "fits": [name(node) for node in pod["fits"]],
                "triggersScaleUp": pod["triggersScaleUp"],
                "groups": {name(group): reason == "Fits" for group, reason in pod["groups"].items()},
            }
            for pod in report["pendingPods"]
        ],
        "scaleUp": {name(group): added for group, added in report["scaleUp"].items()},
        "forecast": fields(report["forecast"], "nodesNow nodesAfter"),
        "findings": [
            fields(finding, "code severity")
            | {"subjects": list(map(subject, finding["subjects"])), "nodes": list(map(name, finding["nodes"]))}
            for finding in report["findings"]
        ],
        "gaps": [fields(gap, "kind cause") for gap in report["gaps"]],
    }


class Snapshot:
    """One that has been saved and read back. `name` renames as it did."""

    def __init__(self, cluster, folder, anonymize=False):
        self.path, self.name = Path(folder) / f"{'anonymous' if anonymize else 'plain'}.json.gz", str
        make = saving.pseudonyms

        def watched(*arguments):
            names = make(*arguments)
            self.name = names.name
            return names

        with mock.patch.object(saving, "pseudonyms", watched):
            saved = saving.save(cluster, self.path, anonymize=anonymize, force=True)
        self.text = gzip.decompress(self.path.read_bytes()).decode()
        self.settings_text = saved.settings.read_text() if saved.settings else ""
        same_settings = msgspec.to_builtins(cluster.settings.config)
        self.cluster = whyscale.load(self.path, config=saved.settings or same_settings)._cluster

    def items(self, kind):
        return [item for item in json.loads(self.text)["items"] if item["kind"] == kind]


def without_spelling(found):
    """An unused budget ranks higher when its selector looks like a typo, which renaming cannot preserve."""
    unused = [one for one in found["findings"] if one["code"] == "pdb-selects-nothing"]
    others = [one for one in found["findings"] if one not in unused]
    return found | {"findings": others, "unused": sorted(one["subjects"] for one in unused)}


def assert_same_verdicts(cluster, folder):
    source = explain(cluster)
    plain, anonymous = Snapshot(cluster, folder), Snapshot(cluster, folder, anonymize=True)
    copy = explain(plain.cluster)
    assert verdicts(copy) == verdicts(source)
    assert [(pod.message, pod.groups) for pod in copy.pending_pods] == [
        (pod.message, pod.groups) for pod in source.pending_pods
    ]
    renamed, expected = verdicts(explain(anonymous.cluster)), verdicts(source, anonymous.name)
    assert without_spelling(renamed) == without_spelling(expected)
    return plain, anonymous
