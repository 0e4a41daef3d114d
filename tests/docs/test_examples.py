"""The docs' examples run, their output is real, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from tests.support.command import whyscale
from whyscale.cli import whyscale as root
from whyscale.sources.config import read_config
from whyscale.stories import STORIES

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
SAMPLE_LOG = PROJECT / "tests" / "samples" / "cluster-autoscaler" / "pending" / "autoscaler.log"


def blocks(page, *languages):
    return [
        body
        for language, body in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S)
        if language in languages
    ]


def commands():
    """The words after `whyscale` in each example, and the output shown under it."""
    for page in PAGES:
        for block in blocks(page, "console", "sh", ""):
            parts = re.split(r"^(?:\$ )?(?:[^\n|]*\| )?whyscale\b(.*)\n", block.replace("\\\n", ""), flags=re.M)
            for line, after in zip(parts[1::2], parts[2::2], strict=True):
                words = shlex.split(re.split(r" [|>] | &$", line)[0], comments=True)
                shown = after.split("\n$ ")[0] if block.startswith("$ ") and not after.startswith("$ ") else ""
                yield pytest.param(words, shown, id=f"{page.name}:{' '.join(words)}")


@pytest.mark.parametrize(("words", "shown"), list(commands()))
def test_a_command(words, shown, tmp_path, monkeypatch):
    """Demos are run. The others need a cluster or a file, or never end, so only their flags are read."""
    monkeypatch.chdir(tmp_path)
    if words[:1] == ["demo"] and "serve" not in words:
        result = whyscale(*words)
        assert result.status == 0, result.err
        pattern = ".*".join(map(re.escape, re.split(r"^\.\.\.\n", shown, flags=re.M)))
        assert not shown or re.fullmatch(pattern, result.out, re.S), result.out
    else:
        name, *rest = words if words and words[0] in root.commands else ("explain", *words)
        command = root.commands[name]
        _, left_over, _ = command.make_parser(click.Context(command)).parse_args(rest)
        assert left_over == []


def test_the_python_examples(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    story = STORIES["host-port"].folder
    shutil.copytree(story, "dump")
    shutil.copy(story / "settings.yaml", "settings.yaml")
    shutil.copy(story / "workloads.yaml", "app.yaml")
    shutil.copy(SAMPLE_LOG, "autoscaler.log")
    exec("\n".join(blocks(PROJECT / "docs" / "api.md", "python")), {})
    assert capsys.readouterr().out == "".join(blocks(PROJECT / "docs" / "api.md", "text"))


def test_the_example_settings_file(tmp_path):
    (tmp_path / "settings.yaml").write_text(blocks(PROJECT / "docs" / "settings.md", "yaml")[0])
    assert read_config(str(tmp_path / "settings.yaml")).node_groups


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("name", root.commands)
def test_each_command_has_help_with_examples_that_fits_a_terminal(name):
    text = whyscale(name, "--help").out
    assert "Examples:" in text
    assert [line for line in text.splitlines() if len(line) > 80] == []
