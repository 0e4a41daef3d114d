"""Runs a command to its last byte, and says what it cost."""

import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

WHYSCALE = str(Path(sys.executable).with_name("whyscale"))


class Cost(NamedTuple):
    seconds: float
    """CPU time, user and system. The commands use one core, so on an idle machine this is their wall time."""
    megabytes: float
    """Peak resident."""


def cost(*command, runs=1):
    costs = [_once(list(map(str, command))) for _ in range(runs)]
    return Cost(statistics.median(found.seconds for found in costs), max(found.megabytes for found in costs))


def python(script, *arguments, runs=1):
    return cost(sys.executable, "-c", script, *arguments, runs=runs)


def _once(command):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command)} ended with {process.returncode}")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(usage.ru_utime + usage.ru_stime, kilobytes / 1024)
