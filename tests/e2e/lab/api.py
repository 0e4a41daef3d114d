"""The administrator's client. It shares no code with the client under test."""

import json
from contextlib import suppress
from urllib.parse import urlencode

import urllib3

_NOT_STORED = ("metrics.k8s.io", "events.k8s.io")


class ApiError(Exception):
    def __init__(self, status, message):
        super().__init__(f"{status}: {message}")
        self.status = status


class Api:
    def __init__(self, url, authority, token):
        self.url, self.token, self.resources = url, token, {}
        self.pool = urllib3.PoolManager(ca_certs=str(authority), maxsize=16, retries=False, timeout=90)

    def call(self, method, path, body=None, **query):
        form = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": form, "Accept": "application/json"}
        url = f"{self.url}{path}?{urlencode(query)}"
        reply = self.pool.request(method, url, body=body and json.dumps(body), headers=headers)
        if reply.status >= 300:
            raise ApiError(reply.status, f"{method} {path}: {reply.data.decode()}")
        return reply.json() if "json" in reply.headers.get("Content-Type", "") else reply.data.decode()

    def discover(self):
        """Learns, for each kind, its preferred version and its entry in that version's list of resources."""
        groups = [group for group in self.call("GET", "/apis")["groups"] if not group["name"].endswith(_NOT_STORED)]
        found = {}
        for version in ["v1", *(group["preferredVersion"]["groupVersion"] for group in groups)]:
            with suppress(ApiError):  # A group may be just arriving or leaving.
                for resource in self.call("GET", _root(version))["resources"]:
                    if "/" not in resource["name"]:
                        found[resource["kind"]] = resource | {"apiVersion": version}
        self.resources = found

    def resource(self, kind):
        if kind not in self.resources:
            self.discover()
        if kind not in self.resources:
            raise ApiError(404, f"the server has no kind {kind}")
        return self.resources[kind]

    def path(self, kind, name=None, namespace=None, api_version=None):
        resource = self.resource(kind)
        scope = f"/namespaces/{namespace}" if namespace and resource["namespaced"] else ""
        return f"{_root(api_version or resource['apiVersion'])}{scope}/{resource['name']}{f'/{name}' if name else ''}"

    def list(self, kind, namespace=None, **query):
        header = {"apiVersion": self.resource(kind)["apiVersion"], "kind": kind}
        return [header | item for item in self.call("GET", self.path(kind, None, namespace), **query)["items"]]

    def everything(self):
        """The kind, name and namespace of every object that can be deleted."""
        self.discover()
        kinds = [kind for kind, found in self.resources.items() if {"list", "delete"} <= set(found["verbs"])]
        objects = [found for kind in kinds for found in self.list(kind)]
        return {(found["kind"], found["metadata"]["name"], found["metadata"].get("namespace")) for found in objects}

    def destroy(self, kind, name, namespace):
        """Removes an object now, doing the work of whichever controller would finalize it."""
        try:
            path = self.path(kind, name, namespace)
            left = self.call("DELETE", path, gracePeriodSeconds=0, propagationPolicy="Background")
            if left["kind"] == "Namespace":
                self.call("PUT", f"{path}/finalize", left | {"spec": {}})
            elif left["metadata"].get("finalizers") and kind != "CustomResourceDefinition":
                self.call("PATCH", path, {"metadata": {"finalizers": None}})
        except ApiError as error:
            if error.status != 404:
                raise


def _root(api_version):
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"
