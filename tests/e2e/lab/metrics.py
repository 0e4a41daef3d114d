"""The resource, custom and external metrics APIs, served behind the real aggregator."""

import re

from tests.support.loopback_http import Server, failure

RESOURCE, CUSTOM = "metrics.k8s.io/v1beta1", "custom.metrics.k8s.io/v1beta2"
EXTERNAL = "external.metrics.k8s.io/v1beta1"
_RESOURCES = {
    RESOURCE: [("nodes", "NodeMetrics"), ("pods", "PodMetrics")],
    CUSTOM: [("pods/any", "MetricValueList")],
    EXTERNAL: [("any", "ExternalMetricValueList")],
}
KINDS = ("NodeMetrics", "PodMetrics", "MetricValue", "ExternalMetricValue")


class Metrics(Server):
    """Serves `samples`, a list that tests may replace. An external series with no namespace is in all of them."""

    def __init__(self, api, certificate):
        super().__init__(self._answer, certificate)
        self.api, self.samples = api, []

    def add(self, samples):
        """A newer sample of a pod or a node replaces the older."""
        renewed = {_subject(sample) for sample in samples} - {None}
        self.samples = [sample for sample in self.samples if _subject(sample) not in renewed] + samples

    def registration(self):
        service = {"namespace": "kube-system", "name": "metrics-server"}
        alias = {"type": "ExternalName", "externalName": "localhost"}
        yield {"apiVersion": "v1", "kind": "Service", "metadata": service, "spec": alias}
        for group, version in (name.split("/") for name in _RESOURCES):
            yield {
                "apiVersion": "apiregistration.k8s.io/v1",
                "kind": "APIService",
                "metadata": {"name": f"{version}.{group}"},
                "spec": {"group": group, "version": version, "service": service | {"port": self.server_port}}
                | {"insecureSkipTLSVerify": True, "groupPriorityMinimum": 100, "versionPriority": 100},
            }

    def _answer(self, request):
        asked = re.fullmatch(r"/apis/([^/]+/[^/]+)(?:/namespaces/([^/]+))?/?(.*)", request.path)
        if not asked or asked[1] not in _RESOURCES:
            return failure(404)
        version, namespace, rest = asked.groups()
        if not rest:
            resources = [
                {
                    "name": name,
                    "singularName": "",
                    "kind": kind,
                    "namespaced": name != "nodes",
                    "verbs": ["get", "list"],
                }
                for name, kind in _RESOURCES[version]
            ]
            return {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": version, "resources": resources}
        find = {RESOURCE: self._usage, CUSTOM: self._custom, EXTERNAL: self._external}[version]
        kind, items = find(namespace, rest, request.query.get("labelSelector", ""))
        if not items and version != RESOURCE:
            return failure(404, f"the server could not find the metric {rest}")
        items = [{key: value for key, value in item.items() if key not in ("kind", "apiVersion")} for item in items]
        return {"kind": f"{kind}List", "apiVersion": version, "metadata": {}, "items": items}

    def _of(self, kind):
        return [sample for sample in self.samples if sample["kind"] == kind]

    def _pods(self, namespace, selector):
        return {pod["metadata"]["name"] for pod in self.api.list("Pod", namespace, labelSelector=selector)}

    def _usage(self, namespace, resource, selector):
        kind = "NodeMetrics" if resource == "nodes" else "PodMetrics"
        if not namespace:
            return kind, self._of(kind)
        wanted = {(kind, namespace, name) for name in self._pods(namespace, selector)}
        return kind, [sample for sample in self.samples if _subject(sample) in wanted]

    def _custom(self, namespace, rest, selector):
        resource, *name, metric = rest.split("/")
        names = self._pods(namespace, selector) if name == ["*"] else set(name or [namespace])
        return "MetricValue", [
            sample
            for sample in self._of("MetricValue")
            if sample["metric"]["name"] == metric
            and (described := sample["describedObject"])["name"] in names
            and described.get("namespace", namespace) == namespace
            and (resource if name else "namespaces").startswith(described["kind"].lower()[:-1])
        ]

    def _external(self, namespace, metric, selector):
        return "ExternalMetricValue", [
            sample
            for sample in self._of("ExternalMetricValue")
            if sample["metricName"].lower() == metric
            and sample.get("metadata", {}).get("namespace", namespace) == namespace
            and _selects(selector, sample.get("metricLabels") or {})
        ]


def _subject(sample):
    if sample["kind"] not in ("PodMetrics", "NodeMetrics"):
        return None
    return sample["kind"], sample["metadata"].get("namespace"), sample["metadata"]["name"]


def _selects(selector, labels):
    def holds(absent, key, operator, values):
        if not operator:
            return (key in labels) != bool(absent)
        return (labels.get(key) in values.strip("()").split(",")) == (operator in ("=", " in "))

    return all(holds(*term) for term in re.findall(r"(!?)([\w./-]+)(?:(!=|=| in | notin )(\(.*?\)|[^,]*))?", selector))
