import json
from pathlib import Path

import pytest

from whyscale.sources.files import read_files


@pytest.fixture
def recorded():
    """What kubectl 1.34.3 printed for two small clusters."""
    return Path(__file__).parents[2] / "samples" / "kubectl"


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Writes bytes, text or data (as JSON) under a name relative to the working folder, and returns the name."""
    monkeypatch.chdir(tmp_path)

    def write(content, name="input"):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def read(save):
    return lambda *contents, **options: read_files(
        [save(content, f"input{i or ''}") for i, content in enumerate(contents)], **options
    )
