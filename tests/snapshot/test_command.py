"""`whyscale snapshot`, and how its file comes to be."""

import errno
import os
import stat
from pathlib import Path

import pytest

from tests.support.builders import group, node, workload
from tests.support.command import saved, whyscale
from tests.support.snapshots import verdicts
from whyscale.errors import UsageError
from whyscale.snapshot.atomic import write_all


@pytest.fixture
def source(tmp_path):
    return saved(tmp_path, node("n1"), node("n2"), workload("web", ["n1", "n2"]), nodeGroups=[group(low=2)])


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_same_settings_file_gives_the_same_verdicts(source, folder):
    assert whyscale("snapshot", folder / "c.json.gz", *source).status == 0
    copy = whyscale("-f", folder / "c.json.gz", *source[2:], "-o", "json").json
    assert verdicts(copy) == verdicts(whyscale(*source, "-o", "json").json)
    assert list(contents(folder)) == ["c.json.gz"]


def test_the_suggested_command_reads_an_anonymized_snapshot_with_its_settings(source, folder):
    mask = os.umask(0)
    try:
        result = whyscale("snapshot", folder / "c.json.gz", "--anonymize", *source)
    finally:
        os.umask(mask)
    report = whyscale(*result.out.partition("Next: whyscale ")[2].split(), "-o", "json").json
    assert [found["blockers"][0]["reason"] for found in report["nodes"]] == ["NodeGroupMinSizeReached"] * 2
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}
    assert modes == {"c.json.gz": 0o600, "c.settings.json": 0o600}


def test_an_anonymized_snapshot_brings_its_settings_and_refuses_the_originals(tmp_path, folder):
    source = saved(tmp_path, node("n1", pool="zzshop"), nodeGroups=[group("zzshop", low=1)])
    whyscale("snapshot", folder / "c.json.gz", "--anonymize", *source)
    whyscale("snapshot", folder / "again.json.gz", "-f", folder / "c.json.gz")
    for name in ("c.json.gz", "again.json.gz"):
        [found] = whyscale("-f", folder / name, "-o", "json").json["nodes"]
        assert found["blockers"][0]["reason"] == "NodeGroupMinSizeReached"
    refused = whyscale("-f", folder / "c.json.gz", *source[2:])
    assert (refused.status, "'zzshop' selects no node" in refused.err) == (2, True)


@pytest.mark.parametrize("taken", ["c.json.gz", "c.settings.json"])
def test_only_force_replaces_a_file(taken, source, folder):
    (folder / taken).write_text("mine")
    command = ("snapshot", folder / "c.json.gz", "--anonymize", *source)
    refused = whyscale(*command)
    assert (refused.status, contents(folder)) == (2, {taken: b"mine"})
    assert "--force" in refused.err
    assert whyscale(*command, "--force").status == 0
    assert contents(folder)[taken] != b"mine"
    assert stat.S_IMODE((folder / taken).stat().st_mode) == 0o600


BAD_PLACES = {
    "a folder": (".", "not a plain file"),
    "a link": ("link", "not a plain file"),
    "a missing folder": ("nowhere/c.json.gz", "no folder"),
    "standard output": ("-", "standard output"),
    "a name that is too long": ("c" * 300, "Cannot write"),
}


@pytest.mark.parametrize(("name", "cause"), BAD_PLACES.values(), ids=BAD_PLACES)
def test_a_bad_place_is_refused(name, cause, source, folder, monkeypatch):
    monkeypatch.chdir(folder)
    Path("link").symlink_to(source[1])
    result = whyscale("snapshot", name, "--force", *source)
    assert (result.status, cause in result.err, list(contents(folder))) == (2, True, ["link"])


FAULTS = {
    "Ctrl-C": (KeyboardInterrupt(), 130),
    "a full disk": (OSError(errno.ENOSPC, "No space left on device"), 2),
}


@pytest.mark.parametrize(("fault", "status"), FAULTS.values(), ids=FAULTS)
def test_a_fault_leaves_the_old_file_and_nothing_else(fault, status, source, folder, monkeypatch):
    def fail(_):
        raise fault

    (folder / "c.json.gz").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    assert whyscale("snapshot", folder / "c.json.gz", "--force", *source).status == status
    assert contents(folder) == {"c.json.gz": b"old"}


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_file_that_appears_meanwhile_is_left_alone(hard_links, folder, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not hard_links:
        monkeypatch.setattr(os, "link", refuse)
    ours = {folder / "first": lambda stream: stream.write(b"ours")}
    with pytest.raises(UsageError, match="already exists"):
        write_all(ours | {folder / "second": lambda _: (folder / "second").write_text("theirs")}, force=False)
    assert contents(folder) == {"second": b"theirs"}
    write_all(ours, force=False)
    assert contents(folder) == {"first": b"ours", "second": b"theirs"}
