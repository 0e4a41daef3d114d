"""The command line against the real API server."""

import json
import subprocess
import sys

from tests.support.builders import hpa, node, usage, workload


def explain(lab, *arguments):
    command = [sys.executable, "-m", "whyscale", "explain", "-o", "json", "--kubeconfig", lab.kubeconfig, *arguments]
    return json.loads(subprocess.check_output(command))


def test_a_user_of_one_namespace_gets_hpa_answers_and_no_node_verdicts(lab):
    cart = workload("cart", ["n1", "n1"], namespace="shop")
    lab.create(node("n1"), node("n2"), workload("web", ["n2"]), cart, hpa("cart", namespace="shop"))
    lab.create(usage(cart, cpu="100m"))
    lab.kubectl("create", "clusterrole", "nodes", "--verb=list", "--resource=nodes")
    lab.kubectl("create", "clusterrolebinding", "nodes", "--clusterrole=nodes", "--user=ann")
    lab.kubectl("create", "role", "all", "-n", "shop", "--verb=get,list", "--resource=*.*")
    lab.kubectl("create", "rolebinding", "all", "-n", "shop", "--role=all", "--user=ann")
    lab.wait(lambda: "*.*" in lab.kubectl("auth", "can-i", "--list", "--as=ann", "-n", "shop"))

    report = explain(lab, "--as", "ann", "-n", "shop")
    assert [(found["name"], found["desiredReplicas"]) for found in report["hpas"]] == [("cart", 4)]
    assert [(found["removable"], found["utilization"]) for found in report["nodes"]] == [(None, None)] * 2
    assert report["gaps"]
    assert None not in [found["utilization"] for found in explain(lab)["nodes"]]
