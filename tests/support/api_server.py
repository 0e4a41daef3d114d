"""A stand-in API server, for faults and old versions that the real one will not show on demand."""

import json
import re

from tests.support.builders import flatten
from tests.support.loopback_http import Reply, Server, failure
from whyscale.kube.kinds import KINDS

DATE = "Mon, 02 Mar 2026 12:00:00 GMT"
_PATH = re.compile(r"/(?:api|apis/([^/]+))/([^/]+)(?:/namespaces/([^/]+)(?=/))?/?([^/]*)/?(.*)")


class ApiServer(Server):
    """Serves `objects` in `versions`. `fault(request)` returns a reply to send instead, None to hang up, or False."""

    def __init__(self, certificate=None, client_authority=None):
        super().__init__(self._answer, certificate, client_authority)
        self.objects, self.fault = [], lambda request: False
        self.versions = {kind.api_versions[0] for kind in KINDS.values()}

    def asked(self, ending):
        return [request for request in self.requests if request.path.endswith(ending)]

    def _answer(self, request):
        if (instead := self.fault(request)) is not False:
            return instead
        if request.path == "/version":
            return Reply({"gitVersion": "v1.34.3"}, headers={"Date": DATE})
        if request.path == "/apis":
            return {"groups": [{"versions": [{"groupVersion": name}]} for name in sorted(self.versions - {"v1"})]}
        group, version, namespace, plural, name = _PATH.fullmatch(request.path).groups()
        kinds = {kind.plural: kind.name for kind in KINDS.values() if kind.group == (group or "")}
        if f"{group or ''}/{version}".lstrip("/") not in self.versions or (plural and plural not in kinds):
            return failure(404)
        if not plural:
            return {"resources": [{"name": plural, "kind": kind} for plural, kind in kinds.items()]}
        found = [
            one
            for one in flatten(self.objects)
            if one["kind"] == kinds[plural] and namespace in (None, one["metadata"].get("namespace"))
        ]
        if name:
            return next((one for one in found if one["metadata"]["name"] == name), failure(404))
        start = int(request.query.get("continue", 0))
        end = start + int(request.query["limit"])
        items = [{key: one[key] for key in one.keys() - {"kind", "apiVersion"}} for one in found[start:end]]
        return {"metadata": {"continue": str(end) if end < len(found) else ""}, "items": items}


def write_kubeconfig(path, name="test", cluster=None, user=None, current=True, **context):
    """One context, cluster and user, all of one name."""
    config = {
        "current-context": name if current else "",
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": name, "user": user}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name} | context}],
    }
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(config, indent=1, default=str))
    return str(path)
