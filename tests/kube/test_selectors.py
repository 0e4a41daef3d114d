import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyscale.kube.label_index import LabelIndex, SelectorIndex
from whyscale.kube.objects.meta import LabelSelector
from whyscale.kube.selectors import Requirement, compile_selector, matches, selector_text

ADMITS = {
    "In needs the label": ("In", ("a",), None, False),
    "In takes any listed value": ("In", ("a", "b"), "b", True),
    "NotIn passes an absent label": ("NotIn", ("a",), None, True),
    "NotIn refuses a listed value": ("NotIn", ("a",), "a", False),
    "an empty value exists": ("Exists", (), "", True),
    "DoesNotExist refuses an empty value": ("DoesNotExist", (), "", False),
    "Gt compares numbers, not text": ("Gt", ("9",), "10", True),
    "Lt is strict": ("Lt", ("9",), "9", False),
    "Gt refuses what is no integer": ("Gt", ("1",), "2.5", False),
    "an unknown operator matches nothing": ("Like", ("1",), "1", False),
}


@pytest.mark.parametrize(("operator", "values", "label", "admitted"), ADMITS.values(), ids=ADMITS)
def test_operators(operator, values, label, admitted):
    assert Requirement("key", operator, values).admits(label) is admitted


def test_an_empty_selector_takes_all_and_a_null_one_none():
    assert matches(compile_selector(LabelSelector()), {"app": "web"})
    assert not matches(compile_selector(None), {})


def test_text_is_what_kubectl_takes():
    expressions = [{"key": "tier", "operator": "NotIn", "values": ["b", "a"]}, {"key": "x", "operator": "DoesNotExist"}]
    selector = msgspec.convert({"matchLabels": {"app": "web"}, "matchExpressions": expressions}, LabelSelector)
    assert selector_text(compile_selector(selector)) == "app=web,tier notin (a,b),!x"


KEYS, VALUES, NAMESPACES = st.sampled_from("kl"), st.sampled_from("ab"), st.sampled_from("xy")
OPERATORS = st.sampled_from(["In", "In", "NotIn", "Exists", "DoesNotExist"])
SELECTORS = st.lists(st.builds(Requirement, KEYS, OPERATORS, st.lists(VALUES, max_size=3).map(tuple)), max_size=2)
THINGS = st.tuples(NAMESPACES, st.dictionaries(KEYS, VALUES))
RULES = st.tuples(st.none() | st.frozensets(NAMESPACES), SELECTORS.map(tuple))
PAIRS = st.lists(st.tuples(THINGS, RULES), min_size=3, max_size=10)


def selects(rule, thing):
    return (rule[0] is None or thing[0] in rule[0]) and matches(rule[1], thing[1])


@given(PAIRS)
def test_both_indexes_agree_with_a_scan_while_they_grow(pairs):
    things, rules = LabelIndex(), SelectorIndex()
    for last, (thing, rule) in enumerate(pairs):
        things.add(*thing, last)
        rules.add(*rule, last)
        assert sorted(things.select(*rule)) == [i for i in range(last + 1) if selects(rule, pairs[i][0])]
        assert rules.selecting(*thing) == [i for i in range(last + 1) if selects(pairs[i][1], thing)]
