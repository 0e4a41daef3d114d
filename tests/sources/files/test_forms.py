"""However the objects were saved, the inventory is the same."""

import gzip
import io
import json
import os
import subprocess
import sys
import threading

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.builders import budget, hpa, inventory_of, node, pod, workload
from whyscale.errors import InputError
from whyscale.kube.inventory import Origin
from whyscale.kube.kinds import KINDS
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.metrics import ExternalMetricValue
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.quantity import milli
from whyscale.kube.yaml import dump_yaml
from whyscale.sources.files import read_files, reader
from whyscale.sources.files.opening import open_text

AWKWARD = {"note": 'é 😀 "},{"apiVersion": [\\', "y": "1e3"}
OBJECTS = [node("a"), node("b"), *workload("web", ["a", None]), pod("odd", labels=AWKWARD), hpa("web"), budget("web")]
FOREIGN = [
    {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}},
    {"apiVersion": "serving.knative.dev/v1", "kind": "Service", "metadata": {"name": "s"}},
    {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "s"}},
]


def contents(inventory):
    return [found for wire_type in dict.fromkeys(k.type for k in KINDS.values()) for found in inventory.of(wire_type)]


def listed(items):
    return {"apiVersion": "v1", "items": items, "kind": "List", "metadata": {"resourceVersion": ""}}


def typed(found):
    item = {key: value for key, value in found.items() if key not in ("kind", "apiVersion")}
    return {"kind": found["kind"] + "List", "apiVersion": found["apiVersion"], "items": [item]}


def as_json(value, **options):
    return json.dumps(value, ensure_ascii=False, indent=4, **options) + "\n"


JSON, YAML = as_json(listed(OBJECTS)), dump_yaml(listed(OBJECTS))
LOG = '==== START logs for container c of pod n/p ====\n{"kind": 1}\n---==== END logs for container c of pod n/p ====\n'

FORMS = {
    "a List as kubectl indents it": JSON,
    "a List on one line": json.dumps(listed(OBJECTS), separators=(",", ":")),
    "a List in YAML": YAML,
    "YAML with anchors, as PyYAML writes shared parts": yaml.dump(listed(OBJECTS)).replace("y: 1e3", "'y': '1e3'"),
    "YAML indented as a whole": "".join(f"  {line}\n" for line in YAML.splitlines()),
    "YAML in flow style": "---\n" + JSON.replace('"apiVersion"', "apiVersion"),
    "a bare array from jq": as_json(OBJECTS),
    "a bare sequence from yq": dump_yaml(OBJECTS),
    "an object on each line": "\n".join(map(json.dumps, OBJECTS)),
    "objects with nothing between them": "".join(map(json.dumps, OBJECTS)),
    "typed lists whose items have no kind": "".join(as_json(typed(found)) for found in OBJECTS),
    "typed lists that state their kind last": "".join(as_json(typed(found), sort_keys=True) for found in OBJECTS),
    "lists within a list": as_json(listed([listed(OBJECTS[:2]), *map(typed, OBJECTS[2:])])),
    "YAML lists appended without a separator": dump_yaml(listed(OBJECTS[:3])) + dump_yaml(listed(OBJECTS[3:])),
    "YAML objects appended without a separator": "".join(map(dump_yaml, OBJECTS)),
    "JSON and YAML appended in turn": as_json(OBJECTS[0]) + dump_yaml(OBJECTS[1]) + as_json(listed(OBJECTS[2:])),
    "documents, empty ones and comments": "# top\n---\n" + "---\n# none\n---\n".join(map(dump_yaml, OBJECTS)) + "...\n",
    "logs between the lists": dump_yaml(listed(OBJECTS[:3])) + LOG + LOG + as_json(listed(OBJECTS[3:])) + LOG,
    "kubectl's warnings saved with it": "Warning: v1 Endpoints is deprecated\nNo resources found\n" + JSON,
    "gzip": gzip.compress(JSON.encode()),
    "two gzip files joined": gzip.compress(as_json(OBJECTS[:3]).encode())
    + gzip.compress(as_json(OBJECTS[3:]).encode()),
    "CRLF in JSON": JSON.replace("\n", "\r\n"),
    "CRLF in YAML": YAML.replace("\n", "\r\n"),
    "a BOM": JSON.encode("utf-8-sig"),
    "a BOM on each appended output": b"".join(as_json(found).encode("utf-8-sig") for found in OBJECTS),
    "a BOM on each appended manifest": b"".join(("---\n" + dump_yaml(one)).encode("utf-8-sig") for one in OBJECTS),
    "UTF-16 from PowerShell": YAML.replace("\n", "\r\n").encode("utf-16"),
    "gzipped UTF-16": gzip.compress(JSON.encode("utf-16")),
    "the same objects twice": JSON + JSON,
    "kinds that the engine does not read": as_json(listed(FOREIGN + OBJECTS)),
    "unknown fields and nulls": as_json(listed([None] + [{"extra": [1], "status": None} | one for one in OBJECTS])),
}


@pytest.mark.parametrize("chunk_bytes", [7, reader.CHUNK_BYTES])
@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_objects(read, monkeypatch, content, chunk_bytes):
    monkeypatch.setattr(reader, "CHUNK_BYTES", chunk_bytes)
    assert contents(read(content)) == contents(inventory_of(OBJECTS))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.dictionaries(st.text(max_size=9), st.text(), max_size=4), st.integers(1, 60), st.booleans())
def test_no_text_is_harmed_where_a_chunk_ends(read, monkeypatch, labels, chunk_bytes, ensure_ascii):
    monkeypatch.setattr(reader, "CHUNK_BYTES", chunk_bytes)
    pods = [pod("first", labels={"pad": "x" * 4100}), pod("second", labels=labels, priority=-12345)]
    assert contents(read(json.dumps(listed(pods), ensure_ascii=ensure_ascii))) == contents(inventory_of(pods))


def test_kubectls_json_and_yaml_agree(recorded):
    as_saved = [contents(read_files([str(recorded / "tolerance" / name)])) for name in ("get.json", "get.yaml")]
    assert as_saved[0] == as_saved[1] != []


def test_a_dump_reads_the_same_as_a_stream_and_as_a_folder(recorded):
    stream, folder = (
        read_files([str(recorded / "host-port-pending" / name)])
        for name in ("cluster-info-dump-yaml.txt", "cluster-info-dump")
    )
    assert contents(stream) == contents(folder)
    assert (stream.count("Node"), stream.count("Pod")) == (3, 7)


def test_a_quantity_may_be_a_number(read):
    text = dump_yaml(pod("p")).replace("100m", "1.5").replace("128Mi", "1e9")
    requests = read(text).of(PodObject)[0].spec.containers[0].resources.requests
    assert (milli(requests["cpu"]), milli(requests["memory"])) == (1500, 10**12)


def test_an_old_api_version_is_read(read):
    old = workload("web", [])[0] | {"apiVersion": "extensions/v1beta1"}
    assert read(old).count("Deployment") == 1


def test_external_series_with_equal_labels_stay_apart(read):
    series = [{"metricName": "queue", "value": value} for value in ("1", "2")]
    reply = {"kind": "ExternalMetricValueList", "apiVersion": "external.metrics.k8s.io/v1beta1", "items": series}
    for content in (reply, as_json(reply, sort_keys=True)):
        assert [(one.position, one.value) for one in read(content).of(ExternalMetricValue)] == [(0, "1"), (1, "2")]


LINES = {
    "documents": ("# comment\n\n{a}\n---\n# comment\n{b}\n", 3, 6),
    "items in YAML": ("kind: List\nitems:\n- {a}\n\n- {b}\n", 3, 5),
    "items in JSON": ('\n{{"kind": "List", "items": [\n{a},\n\n\n{b}]}}', 3, 6),
    "YAML after JSON": ("{a}\n\n---\n# comment\n{b}\n", 1, 5),
}


@pytest.mark.parametrize(("layout", "first", "second"), LINES.values(), ids=LINES)
def test_origins_say_where_objects_start(read, layout, first, second):
    inventory = read(layout.format(a=json.dumps(node("a")), b=json.dumps(node("b"))), lines=True)
    assert inventory.origins == {
        Ref("Node", "", "a"): Origin("input", first),
        Ref("Node", "", "b"): Origin("input", second),
    }


def test_stdin_is_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(JSON.encode()))))
    inventory = read_files(["-"])
    assert (inventory.name, inventory.count("Node"), sys.stdin.closed) == ("stdin", 2, False)


def test_a_pipe_is_read_even_if_it_trickles():
    reading, writing = os.pipe()

    def trickle():
        with os.fdopen(writing, "wb", buffering=0) as pipe:
            for byte in gzip.compress(JSON.encode()):
                pipe.write(bytes([byte]))

    threading.Thread(target=trickle).start()
    with os.fdopen(reading):
        assert read_files([f"/dev/fd/{reading}"]).count("Node") == 2


def test_progress_counts_the_bytes_as_stored(read):
    packed, calls = gzip.compress(YAML.encode()), []
    read(JSON, packed, progress=lambda stage, done, total=None: calls.append((done, total)))
    size = len(JSON.encode())
    assert calls == [(size, size + len(packed)), (size + len(packed), size + len(packed))]


def test_json_needs_no_yaml_library(save):
    script = (
        "import sys; from whyscale.sources.files import read_files; from whyscale.sources.config import read_config;"
        "read_files(['input']); read_config('settings'); sys.exit('yaml' in sys.modules)"
    )
    save(JSON), save({"kubernetesVersion": 1.3, "controllerManager": {"flags": {"x": 0.1}}}, "settings")
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_open_text_gives_plain_lines(save, encoding):
    with open_text(save(gzip.compress("é,1\r\nb,2\r\n".encode(encoding)))) as stream:
        assert list(stream) == ["é,1\n", "b,2\n"]


def test_open_text_explains_a_folder(tmp_path):
    with pytest.raises(InputError, match="it is a folder"), open_text(str(tmp_path)):
        pass
