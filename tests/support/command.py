"""Runs the command line in this process, through the entry point that users run."""

import contextlib
import gc
import io
import json
import sys
from typing import NamedTuple
from unittest import mock

from whyscale.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)

    @property
    def prose(self):
        """The text with its line wrapping undone."""
        return " ".join(self.out.split())


def whyscale(*arguments):
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["whyscale", *map(str, arguments)]),
        mock.patch.dict("os.environ", COLUMNS="80"),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
        finally:
            gc.unfreeze()
            gc.enable()
    out.flush()
    return Result(status, out.buffer.getvalue().decode(), err.getvalue())


def saved(folder, *objects, **config):
    """Writes a cluster and its settings, and returns the flags that read them."""
    from tests.support.builders import flatten, settings_file

    (folder / "cluster.json").write_text(
        json.dumps({"apiVersion": "v1", "kind": "List", "items": list(flatten(objects))})
    )
    (folder / "settings.json").write_text(json.dumps(settings_file(**config)))
    return ["-f", folder / "cluster.json", "--config", folder / "settings.json"]
