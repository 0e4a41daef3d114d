import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from whyscale.kube.yaml import YamlError, dump_yaml, load_yaml

# Each was put to kubectl 1.34.3.
READINGS = {
    "booleans": {"y": True, "n": False, "on": True, "OFF": False, "yEs": "yEs"},
    "nulls": {"~": None, "Null": None, "nULL": "nULL"},
    "integers": {"0644": 420, "0o644": 420, "0x1F": 31, "-0b11": -3, "1_000": 1000, "+1": 1, "0x": "0x", "_1": "_1"},
    "whole floats": {"1e3": 1000, "089": 89, "1.0": 1, "5.": 5},
    "fractions": {"1.30": 1.3, ".5": 0.5, ".5_0": 0.5, "1e-3": 0.001, "._5": "._5"},
    "text that others misread": {text: text for text in ("12e345", "1:30", "=", "<<", "2026-03-02", "1.2.3", "100m")},
    "quotes and tags": {"'1'": "1", "!!str 1": "1", "!!int '3'": 3, "!foo 12": "12"},
    "keys": {"{1: a, y: b, 0x10: c}": {"1": "a", "true": "b", "16": "c"}, "{a: 1, a: 2}": {"a": 2}},
    "merges": {
        "{a: 1, <<: {a: 2}}": {"a": 2},
        "{<<: [{a: 1}, {a: 2, b: 3}], c: 4}": {"a": 1, "b": 3, "c": 4},
        "{'<<': 1}": {"<<": 1},
    },
}


@pytest.mark.parametrize("readings", READINGS.values(), ids=READINGS)
def test_scalars_mean_what_they_mean_to_kubectl(readings):
    for text, meant in readings.items():
        (found,) = load_yaml(f"- {text}")
        assert (found, type(found)) == (meant, type(meant)), text


ERRORS = {
    "broken syntax": ("a: 1\n b: 2\n", "line 2: it is not valid YAML"),
    "two documents": ("a: 1\n---\nb: 2\n", "line 3: a second document"),
    "an alias of its own holder": ("&a [*a]", r"line 1: \*a refers to no anchor"),
    "a merge of a scalar": ("<<: 1", "merge only mappings"),
    "a mapping as a key": ("{{a}: 1}", "a key must be"),
    "a control character": ("a: 1\nb: \x00", "line 2: it holds a control character"),
}


@pytest.mark.parametrize(("text", "message"), ERRORS.values(), ids=ERRORS)
def test_errors_give_the_line(text, message):
    with pytest.raises(YamlError, match=message):
        load_yaml(text)


def test_output_is_laid_out_as_kubectls_is():
    value = {"spec": {"items": [{"cpu": "100m", "on": "y"}, ["1e3"], {}], "none": None}}
    assert dump_yaml(value) == 'spec:\n  items:\n  - cpu: 100m\n    "on": "y"\n  - - "1e3"\n  - {}\n  none: null\n'


TEXTS = st.text() | st.text("ynNeE015:.-_ #<=mMi/") | st.sampled_from([*READINGS["booleans"], "<<", "k" * 2000])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=12,
)


@given(VALUES)
def test_what_is_written_reads_back_the_same_here_and_in_pyyaml(value):
    text = dump_yaml(value)
    assert load_yaml(text) == yaml.safe_load(text) == value
