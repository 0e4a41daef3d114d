"""As much of a kubelet as the controllers need."""

import threading
import time

from tests.e2e.lab.api import ApiError
from whyscale.kube.times import rfc3339

_AGE_SECONDS = 3600
"""Pods claim to have started long ago, so that the HPA trusts their first CPU sample."""


class Kubelet:
    """Marks bound pods Running and Ready, if `starts(pod)` agrees, and finishes terminating ones."""

    def __init__(self, api, starts):
        self.api, self.starts, self.stopped = api, starts, threading.Event()
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.thread.start()

    def stop(self):
        self.stopped.set()
        self.thread.join()

    def _run(self):
        while not self.stopped.wait(0.1):
            for pod in self.api.list("Pod", fieldSelector="spec.nodeName!="):
                try:
                    self._sync(pod)
                except ApiError as error:
                    if error.status not in (404, 409):  # Someone else got to the pod first.
                        raise

    def _sync(self, pod):
        metadata = pod["metadata"]
        path = self.api.path("Pod", metadata["name"], metadata["namespace"])
        if "deletionTimestamp" in metadata:
            self.api.call("DELETE", path, {"gracePeriodSeconds": 0, "preconditions": {"uid": metadata["uid"]}})
        elif pod["status"]["phase"] == "Pending" and self.starts(pod):
            since = rfc3339(time.time() - _AGE_SECONDS)
            conditions = [
                {"type": name, "status": "True", "lastTransitionTime": since}
                for name in ("PodScheduled", "Initialized", "ContainersReady", "Ready")
            ]
            status = {"phase": "Running", "startTime": since, "conditions": conditions}
            self.api.call("PATCH", f"{path}/status", {"status": status})
