from contextlib import suppress

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.builders import group, node, settings_file
from tests.support.command import saved, whyscale
from whyscale.cluster.config import Config
from whyscale.errors import WhyscaleError
from whyscale.kube.yaml import dump_yaml
from whyscale.sources.config import read_config

FULL = settings_file(
    nodeGroups=[group(template=node("t") | {"spec": {"podCIDR": "10.0.0.0/24"}})],
    instanceTypes=[{"name": "m", "capacity": {"cpu": 2, "memory": "8Gi"}, "offerings": [{"price": 0.096}]}],
    controllerManager={"flags": {"a": 0.1, "b": "0.1", "c": True, "d": ["x"]}},
)
NOON = {"now": "2026-03-02T12:00:00Z"}

MEANINGS = {
    "JSON": (FULL, FULL),
    "YAML": (dump_yaml(FULL), FULL),
    "YAML from PowerShell": (dump_yaml(FULL).replace("\n", "\r\n").encode("utf-16"), FULL),
    "an empty file": ("", {}),
    "only comments": ("# Nothing yet.\n---\n", {}),
    "null sections": ("controllerManager:\ninstanceTypes: ~\nkarpenter:\n  flags:\n", {"karpenter": {}}),
    "a bare version keeps its zero": ("kubernetesVersion: 1.30", {"kubernetesVersion": "1.30"}),
    "also in JSON": ('{"clusterAutoscaler": {"version": 1.30}}', {"clusterAutoscaler": {"version": "1.30"}}),
    "a bare timestamp": ("now: 2026-03-02T13:00:00+01:00", NOON),
    "a timestamp without a zone is UTC": ("now: 2026-03-02 12:00:00", NOON),
    "a number may be quoted": (
        'nodeGroups: [{name: a, selector: {}, max: "3"}]',
        {"nodeGroups": [{"name": "a", "selector": {}, "max": 3}]},
    ),
    "yes is true": ("completeInput: yes", {"completeInput": True}),
    "a label is the text as typed": (
        "nodeGroups: [{name: 010, selector: {spot: true}}]",
        {"nodeGroups": [{"name": "010", "selector": {"spot": "true"}}]},
    ),
    "groups may share settings through an anchor": (
        "nodeGroups: [&a {name: a, selector: {}, max: 3}, {<<: *a, name: b}]",
        {"nodeGroups": [{"name": name, "selector": {}, "max": 3} for name in "ab"]},
    ),
}


@pytest.mark.parametrize(("content", "meant"), MEANINGS.values(), ids=MEANINGS)
def test_settings_mean_what_was_typed(save, content, meant):
    assert read_config(save(content)) == msgspec.convert(meant, Config)


ERRORS = {
    "an unknown key": ("nodegroups: []", "'nodegroups' at the top level. Did you mean nodeGroups"),
    "an unknown key with no value": ("karpentr:", "Did you mean karpenter"),
    "an unknown key deep down": (
        "instanceTypes: [{name: m, offerings: [{prize: 1}]}]",
        r"'prize' in `instanceTypes\[0\].offerings\[0\]`. Did you mean price",
    ),
    "a key like no other": ("karpenter: {zzz: 1}", "The keys there are version, flags"),
    "a slip in a node template": (
        "nodeGroups: [{name: a, selector: {}, template: {status: {allocateable: {}}}}]",
        "Did you mean allocatable",
    ),
    "a section given twice": ("karpenter: {}\nkarpenter: {}\n", "line 2: 'karpenter' is given twice"),
    "and in JSON": ('{"karpenter": {}, "karpenter": {}}', "'karpenter' is given twice"),
    "a wrong type": ("nodeGroups: [{name: a, selector: {}, max: lots}]", r"`nodeGroups\[0\].max`"),
    "a missing key": ("nodeGroups: [{name: a}]", "`selector`"),
    "a bad time": ("now: yesterday", "`now` is 'yesterday', which is not a time"),
    "a time off the calendar": ("now: 0001-01-01T00:00:00+05:00", "no time at which a cluster ran"),
    "broken YAML": ("karpenter: {\n", "line 2: it is not valid YAML"),
    "a list": ("- a", "settings are a mapping"),
    "a dump": (node("a"), "pass it with -f"),
    "Latin-1": ("now: é".encode("latin-1"), "save it as UTF-8"),
}


@pytest.mark.parametrize(("content", "message"), ERRORS.values(), ids=ERRORS)
def test_bad_settings_are_explained(save, content, message):
    with pytest.raises(WhyscaleError, match=f"^input: .*{message}"):
        read_config(save(content))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([dump_yaml(FULL), msgspec.json.encode(FULL).decode()]),
    st.floats(0, 1),
    st.text('09.e"{]:&*!~\n -', max_size=6),
)
def test_damaged_settings_are_read_or_refused(save, text, where, junk):
    at = int(len(text) * where)
    with suppress(WhyscaleError):
        config = read_config(save(text[:at] + junk + text[at + 3 :]))
        assert read_config(save(msgspec.json.encode(config))) == config


UNMATCHED = {
    "a mistyped selector": ([group(), group("typo")], True),
    "no group fits, whatever its template": ([group("typo", template=node("t"))], True),
    "a group that is meant to be empty": ([group(), group("typo", template=node("t"))], False),
}


@pytest.mark.parametrize(("groups", "said"), UNMATCHED.values(), ids=UNMATCHED)
def test_a_group_that_selects_no_node_is_named(tmp_path, groups, said):
    assert ("group typo matches no node" in whyscale(*saved(tmp_path, node("a"), nodeGroups=groups)).prose) == said
