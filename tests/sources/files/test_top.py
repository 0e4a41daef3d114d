import json

import pytest

from tests.support.builders import pod, usage
from whyscale.errors import InputError
from whyscale.kube.objects.metrics import NodeMetrics, PodMetrics
from whyscale.kube.quantity import resources
from whyscale.sources.files import read_files

PODS = [pod("web", on="a"), pod("web", on="a", namespace="shop"), pod("db", on="a", namespace="shop")]
HEADER = "NAME   CPU(cores)   MEMORY(bytes)\n"
TOTALS = "NAMESPACE   " + HEADER + "shop   web   3m   4Mi\n"
CONTAINERS = "NAMESPACE   POD   " + HEADER + "shop   web   app   1m   2Mi\nshop   web   proxy   2m   2Mi\n"


def cpu_used(inventory):
    return {
        (sample.ref.key, container.name): resources(container.usage)["cpu"]
        for sample in inventory.of(PodMetrics)
        for container in sample.containers
    }


BY_CONTAINER = {("shop/web", "app"): 1, ("shop/web", "proxy"): 2}
TABLES = {
    "a pod's total has no container name": ([TOTALS], {("shop/web", ""): 3}),
    "containers are grouped by pod": ([CONTAINERS], BY_CONTAINER),
    "containers win over totals": ([CONTAINERS + TOTALS], BY_CONTAINER),
    "each appended table has a BOM": ([f"\ufeff{TOTALS}\ufeff{CONTAINERS}"], BY_CONTAINER),
    "the later of two tables wins": ([TOTALS, TOTALS.replace("3m", "5m")], {("shop/web", ""): 5}),
    "the API's own reply wins over a table": ([usage(PODS[1:2]), CONTAINERS], {("shop/web", "app"): 10}),
    "the totals of --sum are no pod": ([TOTALS + "     ________   ________\n     3m   4Mi\n"], {("shop/web", ""): 3}),
    "PowerShell's encoding": ([TOTALS.replace("\n", "\r\n").encode("utf-16")], {("shop/web", ""): 3}),
    "a table between two dumps": ([json.dumps(PODS) + "\n" + TOTALS + json.dumps(PODS)], {("shop/web", ""): 3}),
    "one namespace is told by its pods": (
        [HEADER + "web   1m   1Mi\ndb   2m   1Mi\n", PODS],
        {("shop/web", ""): 1, ("shop/db", ""): 2},
    ),
}


@pytest.mark.parametrize(("files", "expected"), TABLES.values(), ids=TABLES)
def test_tables_become_usage(read, files, expected):
    assert cpu_used(read(*files)) == expected


REFUSED = {
    "pods of two namespaces fit": (HEADER + "web   1m   1Mi\n", "input:1: .*both default and shop.*--all-namespaces"),
    "no pod fits": (HEADER + "other   1m   1Mi\n", "input:1: .*none of its pods"),
    "there is only a header": (HEADER, "input:1: .*no line after its header"),
    "a row is short": (TOTALS + "shop   db   1m", "input:3: .*3 columns"),
    "a unit is cut off": (TOTALS + "shop   db   1m   12", "input:3: '12' lacks the unit"),
    "a cell is no quantity": (TOTALS + "shop   db   lots   1Mi", "input:3: 'lots' is not a quantity"),
}


@pytest.mark.parametrize(("table", "message"), REFUSED.values(), ids=REFUSED)
def test_doubtful_tables_are_refused(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table, PODS)


def test_a_node_without_a_sample_has_no_usage(read):
    table = "NAME  CPU(cores)  CPU%  MEMORY(bytes)  MEMORY%\na  9m  1%  5Mi  1%\nb" + "  <unknown>" * 4
    assert [(one.metadata.name, one.usage) for one in read(table).of(NodeMetrics)] == [
        ("a", {"cpu": "9m", "memory": "5Mi"})
    ]


def test_kubectls_tables_agree_with_the_api(recorded):
    table, reply = (
        read_files([str(recorded / "tolerance" / name) for name in names])
        for names in (("top-pods-containers.txt", "top-nodes.txt"), ("pod-metrics.json", "node-metrics.json"))
    )
    assert cpu_used(table) == cpu_used(reply) != {}
    assert [one.usage for one in table.of(NodeMetrics)] == [one.usage for one in reply.of(NodeMetrics)]
