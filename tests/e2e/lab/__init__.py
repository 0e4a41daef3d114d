"""A real Kubernetes control plane on loopback. Nodes are only objects, and no container runs.

def test_two_replicas_start(lab):
    lab.create(node("n1"), workload("web", [None, None])[0])
    lab.start_controllers("deployment", "replicaset")
    lab.start_scheduler()
    lab.start_kubelet()
    lab.wait(lambda: lab.get("Deployment", "web")["status"].get("readyReplicas") == 2)
"""

from tests.e2e.lab.api import ApiError
from tests.e2e.lab.control_plane import Lab
from tests.e2e.lab.processes import binary, free_ports

__all__ = ["ApiError", "Lab", "binary", "free_ports"]
