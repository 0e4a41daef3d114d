"""What a user sees of a live read."""

import signal
import subprocess
import sys
import threading

from tests.support.builders import hpa, node, usage, workload
from tests.support.command import whyscale
from tests.support.loopback_http import failure


def test_the_report_names_a_missing_permission(server, target):
    server.objects += [node("a"), workload("web", ["a"])]
    server.fault = lambda request: request.path.endswith("/poddisruptionbudgets") and failure(403)
    assert "list poddisruptionbudgets.policy --all-namespaces" in whyscale("--kubeconfig", target().kubeconfig).prose


def test_a_user_of_one_namespace_gets_hpa_answers_and_no_node_verdicts(server, target):
    cart = workload("cart", ["a", "a"], namespace="shop")
    server.objects += [node("a"), cart, hpa("cart", namespace="shop"), usage(cart, cpu="100m")]
    server.fault = lambda request: request.path == "/api/v1/pods" and failure(403)
    report = whyscale("--kubeconfig", target().kubeconfig, "-n", "shop", "-o", "json").json
    assert [found["desiredReplicas"] for found in report["hpas"]] == [4]
    assert [found["removable"] for found in report["nodes"]] == [None]


def test_a_namespace_that_is_not_utf_8_is_refused(target):
    result = whyscale("--kubeconfig", target().kubeconfig, "-n", "caf\udce9")
    assert (result.status, "check -n" in result.err) == (2, True)


def test_ctrl_c_does_not_wait_for_a_silent_server(server, target):
    asked, over = threading.Event(), threading.Event()

    def stall(request):
        if not request.path.endswith("/nodes"):
            return False
        asked.set()
        over.wait()
        return None

    server.fault = stall
    command = [sys.executable, "-m", "whyscale", "--kubeconfig", target().kubeconfig]
    # A suite started in the background ignores SIGINT, and its children would too.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        signal.signal(signal.SIGINT, inherited)
        try:
            assert asked.wait(60)
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=30)[0].strip(), process.returncode) == (b"", 130)
        finally:
            over.set()
