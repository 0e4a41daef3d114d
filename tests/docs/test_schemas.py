import jsonschema
import pytest

from tests.docs.schemas import DOCUMENTS, published
from tests.docs.test_examples import SAMPLE_LOG
from tests.support.command import whyscale
from whyscale.render.data import schema_of
from whyscale.stories import STORIES

RUNS = {
    "explain": ["demo", "requests-not-usage"],
    "fix": ["demo", "host-port", "fix"],
    "what-if": ["demo", "host-port", "what-if", "--scale", "deploy/backend=9"],
    "check": ["check", STORIES["host-port"].folder / "workloads.yaml"],
    "defrag": ["demo", "empty-dir", "defrag", "--with-fixes"],
    "simulate": ["demo", "requests-not-usage", "simulate"],
    "logs": ["logs", SAMPLE_LOG],
}


@pytest.mark.parametrize("command", DOCUMENTS)
def test_the_published_schema_is_current(command):
    assert published(command) == schema_of(DOCUMENTS[command]), "run `make schemas`"


@pytest.mark.parametrize("command", RUNS)
def test_the_output_follows_it(command):
    jsonschema.validate(whyscale(*RUNS[command], "-o", "json").json, published(command))
