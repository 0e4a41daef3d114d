"""Installed as a user would: into a fresh virtual environment, away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
AS_FOUND = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
"""Taken before the other tests' fixture drops the proxy, which pip may need."""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=AS_FOUND, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """What a commit of the working tree would hold, so that a file which git ignores is missed here too."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT).split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", *author, "commit", "--message", "Release", cwd=copy)
    return copy


def wheel(repository):
    run(sys.executable, "-m", "build", cwd=repository)  # By way of the source archive.
    [built] = repository.glob("dist/*.whl")
    return built


def git_url(repository):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_both_commands_run_the_demo(source, repository, tmp_path):
    commands = tmp_path / "environment" / "bin"
    run(sys.executable, "-m", "venv", commands.parent, cwd=tmp_path)
    run(commands / "pip", "install", "--no-compile", source(repository), cwd=tmp_path)
    shutil.rmtree(repository)
    for command in ("whyscale", "kubectl-whyscale"):
        prose = " ".join(run(commands / command, "demo", "host-port", cwd=tmp_path).split())
        assert "8 replicas need 8 nodes" in prose
