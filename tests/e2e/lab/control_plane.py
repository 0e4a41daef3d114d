"""The control plane, and everything that a test does to it."""

import json
import secrets
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.e2e.lab import metrics
from tests.e2e.lab.api import Api
from tests.e2e.lab.kubelet import Kubelet
from tests.e2e.lab.loading import create_all
from tests.e2e.lab.processes import Processes, binary, free_ports
from tests.support.builders import flatten
from tests.support.loopback_http import HOST, Server, make_certificate
from whyscale.api.opening import settings_from
from whyscale.cluster.cluster import Cluster
from whyscale.cluster.discovery import discover
from whyscale.sources.live import Target, read_cluster

USERS = {"admin": "system:masters", "reader": "readers"}
"""And their groups. The reader has no permission until a test grants one."""
_GATES = {"feature-gates": "HPAConfigurableTolerance=true"}
_RAM_DISK = Path("/dev/shm")


class Lab:
    def __enter__(self):
        with ExitStack() as self._lifetime:
            folder = tempfile.TemporaryDirectory(prefix="whyscale-", dir=_RAM_DISK if _RAM_DISK.is_dir() else None)
            self.folder = Path(self._lifetime.enter_context(folder))
            self.processes, self._per_test = Processes(self.folder), ExitStack()
            self._lifetime.callback(self.processes.stop_all)
            self.wait = self.processes.wait
            self.certificate = make_certificate(self.folder)
            self.tokens = {user: secrets.token_hex(16) for user in USERS}
            self._start_api_server(self._start_etcd())
            self.kubeconfig = self.kubeconfig_for("admin")
            self._start_metrics()
            self._baseline = self.api.everything()
            self._lifetime = self._lifetime.pop_all()
        return self

    def __exit__(self, *_):
        with self._lifetime:
            self._per_test.close()

    def wipe(self):
        """Stops the controllers, and removes all that was made since the start."""
        self._per_test.close()
        self.metrics.samples, self.metrics.requests = [], []
        for found in sorted(self.api.everything() - self._baseline, key=lambda found: found[0] == "Namespace"):
            self.api.destroy(*found)

    def create(self, *objects):
        """Takes what the builders return. Makes namespaces, links owners, writes statuses and serves metrics."""
        objects = list(flatten(objects))
        self.metrics.add([found for found in objects if found["kind"] in metrics.KINDS])
        return create_all(self.api, [found for found in objects if found["kind"] not in metrics.KINDS])

    def get(self, kind, name, namespace="default"):
        return self.api.call("GET", self.api.path(kind, name, namespace))

    def list(self, kind, namespace=None, **query):
        return self.api.list(kind, namespace, **query)

    def patch(self, kind, name, change, namespace="default"):
        """A merge patch. For a subresource, write the name as `web/status`."""
        return self.api.call("PATCH", self.api.path(kind, name, namespace), change)

    def delete(self, kind, name, namespace="default"):
        self.api.destroy(kind, name, namespace)

    def kubectl(self, *arguments, stdin=None, stdout=subprocess.PIPE):
        """Runs the real kubectl as the administrator, and returns what it printed."""
        command = [binary("kubectl"), "--kubeconfig", self.kubeconfig, *arguments]
        environment = self.processes.environment
        done = subprocess.run(command, input=stdin, stdout=stdout, stderr=subprocess.PIPE, text=True, env=environment)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def kubeconfig_for(self, user, server=None):
        """A kubeconfig whose one context is called `lab`."""
        cluster = {"server": server or self.api.url, "certificate-authority": str(self.certificate[0])}
        config = {
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": self.tokens[user]}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": user}}],
        }
        return self._write(f"kubeconfig-{secrets.token_hex(4)}", "v1", "Config", config)

    def read(self, **config):
        """The cluster as whyscale's own live reader sees it."""
        inventory = read_cluster(Target(kubeconfig=str(self.kubeconfig)))
        return Cluster(inventory, discover(inventory, settings_from(config)))

    def audit(self):
        """Every request so far that the reader made, oldest first."""
        return [json.loads(line) for line in (self.folder / "audit.log").read_text().split("\n")[:-1]]

    def start_controllers(self, *names, **flags):
        """Such as `"horizontalpodautoscaling", horizontal_pod_autoscaler_sync_period="1s"`. Replaces a running one."""
        usual = {"kubeconfig": self.kubeconfig, "controllers": ",".join(names), "leader-elect": "false"}
        speed = {"kube-api-qps": 500, "kube-api-burst": 1000}
        stated = {name.replace("_", "-"): value for name, value in flags.items()}
        self._start_component("kube-controller-manager", usual | speed | _GATES | stated, "Caches are synced")

    def start_scheduler(self, **configuration):
        """Keywords are fields of the KubeSchedulerConfiguration. Replaces a running one."""
        connection = {"kubeconfig": str(self.kubeconfig), "qps": 500, "burst": 1000}
        usual = {"leaderElection": {"leaderElect": False}, "clientConnection": connection}
        kind = "kubescheduler.config.k8s.io/v1", "KubeSchedulerConfiguration"
        flags = {"config": self._write("scheduler.json", *kind, usual | configuration), "kubeconfig": self.kubeconfig}
        self._start_component("kube-scheduler", flags, "Starting Kubernetes Scheduler")

    def start_filtering(self, **configuration):
        """Starts a scheduler that binds nothing, for `fits`: its extender notes the nodes left, and refuses them."""
        self.passed = {}

        def refuse(request):
            asked = json.loads(request.body)
            self.passed[asked["Pod"]["metadata"]["uid"]] = sorted(asked["NodeNames"])
            return {"NodeNames": [], "FailedAndUnresolvableNodes": dict.fromkeys(asked["NodeNames"], "fits")}

        url = self._per_test.enter_context(Server(refuse)).url
        extender = {"urlPrefix": url, "filterVerb": "filter", "nodeCacheCapable": True, "httpTimeout": "30s"}
        self.start_scheduler(extenders=[extender], percentageOfNodesToScore=100, **configuration)

    def fits(self, pod):
        """The nodes that pass the real filters for a pod that is not in the cluster, and the scheduler's message.

        The scheduler's caches fill in the background, so this asks until two answers agree.
        """
        previous, answer = None, self._filter(pod)
        while answer != previous:
            previous, answer = answer, self._filter(pod)
        return answer

    def start_kubelet(self, starts=lambda pod: True):
        kubelet = Kubelet(self.api, starts)
        self._per_test.callback(kubelet.stop)
        return kubelet

    def _filter(self, pod):
        metadata = self.create(pod | {"status": None})[0]["metadata"]
        key = "Pod", metadata["name"], metadata["namespace"]
        [refusal] = self.wait(lambda: self.get(*key)["status"].get("conditions"), "the scheduler's verdict")
        self.delete(*key)
        return self.passed.get(metadata["uid"], []), refusal["message"]

    def _write(self, name, api_version, kind, fields):
        path = self.folder / name
        path.write_text(json.dumps({"apiVersion": api_version, "kind": kind} | fields))
        return path

    def _start_component(self, name, flags, sign_of_life):
        self._per_test.callback(self.processes.stop, name)
        self.processes.start(name, flags | {"bind-address": HOST, "secure-port": 0})
        self.wait(lambda: sign_of_life in self.processes.log(name), name)

    def _start_etcd(self):
        ports = free_ports(2)
        client, peer = (f"http://{HOST}:{port}" for port in ports)
        clients = {"listen-client-urls": client, "advertise-client-urls": client}
        peers = {"listen-peer-urls": peer, "initial-advertise-peer-urls": peer, "initial-cluster": f"default={peer}"}
        self.processes.start("etcd", {"data-dir": "etcd"} | clients | peers)
        self.wait(lambda: socket.create_connection((HOST, ports[0])).close() is None, "etcd")
        return client

    def _start_api_server(self, etcd):
        [port], (certificate, key) = free_ports(1), self.certificate
        accounts = [f"{self.tokens[user]},{user},{user},{group}\n" for user, group in USERS.items()]
        (self.folder / "tokens.csv").write_text("".join(accounts))
        policy = {"omitStages": ["RequestReceived"], "rules": [{"level": "Metadata", "users": ["reader"]}]}
        flags = {
            "etcd-servers": etcd,
            "bind-address": HOST,
            "advertise-address": HOST,
            "secure-port": port,
            "endpoint-reconciler-type": "none",
            "tls-cert-file": certificate,
            "tls-private-key-file": key,
            "token-auth-file": "tokens.csv",
            "authorization-mode": "RBAC",
            "service-cluster-ip-range": "10.0.0.0/16",
            "service-account-issuer": "https://localhost",
            "service-account-key-file": certificate,
            "service-account-signing-key-file": key,
            "allow-privileged": "true",
            # Each of these waits for a controller that is not running.
            "disable-admission-plugins": "ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection",
            "audit-policy-file": self._write("audit.json", "audit.k8s.io/v1", "Policy", policy),
            "audit-log-path": "audit.log",
        }
        self.processes.start("kube-apiserver", flags | _GATES)
        self.api = Api(f"https://{HOST}:{port}", certificate, self.tokens["admin"])
        self.wait(lambda: self.api.call("GET", "/readyz") and self.get("Namespace", "default"), "the API server", 300)

    def _start_metrics(self):
        self.metrics = self._lifetime.enter_context(metrics.Metrics(self.api, self.certificate))
        self.create(*self.metrics.registration())
        for version in (metrics.RESOURCE, metrics.CUSTOM, metrics.EXTERNAL):
            self.wait(lambda version=version: self.api.call("GET", f"/apis/{version}"), version)
