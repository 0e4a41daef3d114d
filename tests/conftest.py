import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_ambient_cluster(monkeypatch, tmp_path):
    """No test may find the developer's kubeconfig, an in-cluster account or a proxy."""
    for name in list(os.environ):
        if name.startswith("KUBERNETES_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "no-kubeconfig"))


@pytest.fixture
def public_samples():
    """Other people's files, which are not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "samples" / "public"
    if not folder.is_dir():
        pytest.skip("the public samples are not beside this checkout")
    return folder
