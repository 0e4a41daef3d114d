"""Which command a line means, with and without `demo`, and what a wrong line is told."""

import pytest
from click.shell_completion import ShellComplete

from tests.support.command import whyscale
from whyscale import cli
from whyscale.cli.options import seconds

MISTAKES = {
    "a lone word is refused before any cluster is sought": ("backend", "No such command 'backend'. If it is a subject"),
    "a mistyped command in a demo": ("demo host-port fixx", "No such command 'fixx'. Did you mean fix?"),
    "a demo's usage can be typed": ("demo host-port fix -o wide", "Try 'whyscale demo host-port fix --help'"),
    "a list of names says that it is cut": ("demo host-port node/x", "-dthd and 3 more."),
    "a wrong flag need not be in a settings file": ("demo host-port what-if --set foo=1", "'foo'. Leave it out."),
}


@pytest.mark.parametrize(("line", "said"), MISTAKES.values(), ids=MISTAKES)
def test_mistakes(line, said):
    result = whyscale(*line.split())
    assert result.status == 2
    assert said in result.err


def test_flags_may_come_before_a_demos_command():
    assert whyscale("demo", "host-port", "-o", "json", "fix") == whyscale("demo", "host-port", "fix", "-o", "json")


def test_help_in_a_demo_is_the_commands():
    assert "Usage: whyscale demo host-port defrag [OPTIONS]" in whyscale("demo", "host-port", "defrag", "--help").out


COMPLETIONS = {
    "a command": ("", "de", ["defrag", "demo"]),
    "a flag of the default command": ("", "--con", ["--config", "--context"]),
    "the value of such a flag": ("-o", "j", ["json"]),
    "a flag of a command that follows flags": ("-n shop fix", "--hea", ["--headroom"]),
    "a demo's command": ("demo host-port", "d", ["defrag"]),
    "but only one": ("demo host-port fix", "d", []),
}


@pytest.mark.parametrize(("words", "typed", "offered"), COMPLETIONS.values(), ids=COMPLETIONS)
def test_completion(words, typed, offered):
    items = ShellComplete(cli.whyscale, {}, "whyscale", "").get_completions(words.split(), typed)
    assert [item.value for item in items] == offered


@pytest.mark.parametrize("command", ["fix", "defrag"])
def test_headroom_is_read_alike(command):
    results = [whyscale("demo", "hpa-tolerance", command, "--headroom", text) for text in ("10%", "10", "0.1", "1")]
    assert [result.status for result in results] == [0, 0, 0, 2]


def test_every_flags_duration_may_be_in_days():
    assert seconds("1d12h") == 36 * 3600


def test_a_history_without_a_prometheus_is_refused():
    result = whyscale("demo", "host-port", "fix", "--history", "3d")
    assert (result.status, "--prometheus" in result.err) == (2, True)
