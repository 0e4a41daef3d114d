"""Runs `whyscale serve` as its own process, on a free port of loopback."""

import re
import subprocess
import sys
import time

import urllib3


class Monitor:
    def __init__(self, *arguments, port=0, program=(sys.executable, "-m", "whyscale")):
        command = [*program, *map(str, arguments), f"--port={port}"]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        first_line = self.process.stderr.readline()
        if not (found := re.search(r"Serving on (http://(127\.0\.0\.1:\d+))/", first_line)):
            self.process.kill()
            raise AssertionError(first_line + self.process.communicate()[1])
        self.url, self.address = found.groups()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.log = self.process.communicate(timeout=30)[1]

    def get(self, path, method="GET", **headers):
        return urllib3.request(method, self.url + path, headers=headers, retries=False, timeout=30)

    def metric(self, series):
        found = re.search(rf"^{re.escape(series)} (\S+)$", self.get("/metrics").data.decode(), re.MULTILINE)
        return found and float(found[1])

    def until(self, status):
        return until(lambda: (health := self.get("/healthz").json())["status"] == status and health)


def until(ready, timeout=120, pause=0.02):
    deadline = time.monotonic() + timeout
    while not (result := ready()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result
