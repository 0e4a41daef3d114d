import random
from unittest import mock

import pytest


def seeded():
    """Under a truly random key, a pseudonym now and then looks like one of the names that the tests search for."""
    with mock.patch("secrets.token_bytes", random.Random(1).randbytes):
        yield


keys_of_module_fixtures = pytest.fixture(seeded, scope="module", autouse=True, name="keys_of_module_fixtures")
keys_of_each_test = pytest.fixture(seeded, autouse=True, name="keys_of_each_test")
