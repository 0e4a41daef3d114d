"""Finding, starting and ending the real programs."""

import os
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import urllib3

from tests.e2e.lab.api import ApiError
from tests.support.loopback_http import HOST


def binary(name):
    default = Path(__file__).parents[3] / ".cache" / "kubernetes" / "bin"
    path = Path(os.environ.get("WHYSCALE_E2E_BIN") or default).absolute() / name
    if not path.is_file():
        raise FileNotFoundError(f"{path} is missing. Run `make e2e`, or set WHYSCALE_E2E_BIN to a folder that has it.")
    return path


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


class Processes:
    """They inherit no environment, so none can find another kubeconfig, an in-cluster account or a proxy."""

    def __init__(self, folder):
        self.folder, self.running = folder, {}
        self.environment = {"HOME": str(folder), "PATH": os.defpath}

    def start(self, name, flags):
        self.stop(name)
        command = [binary(name), *(f"--{flag}={value}" for flag, value in flags.items())]
        with (self.folder / f"{name}.log").open("w") as log:
            self.running[name] = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )

    def stop(self, name):
        if process := self.running.pop(name, None):
            process.kill()
            process.wait()

    def stop_all(self):
        for name in reversed(list(self.running)):
            self.stop(name)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def wait(self, ready, what="the condition", timeout=90):
        """Polls until `ready()` returns something true, and returns that. A failed request counts as false."""
        deadline, last = time.monotonic() + timeout, None
        while time.monotonic() < deadline:
            for name, process in self.running.items():
                if process.poll() is not None:
                    raise RuntimeError(f"{name} exited with status {process.returncode}:\n{self.log(name)[-2000:]}")
            try:
                if last := ready():
                    return last
            except (ApiError, ConnectionError, urllib3.exceptions.HTTPError) as error:
                last = error
            time.sleep(0.1)
        raise TimeoutError(f"Waited {timeout} s for {what}; last result: {last!r}")
