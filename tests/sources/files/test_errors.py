"""What cannot be used is refused with the file, the place and the cause."""

import gzip
import io
import json
import subprocess
import sys
import tarfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.builders import node, pod, workload
from whyscale.errors import InputError
from whyscale.kube.yaml import dump_yaml
from whyscale.sources.files import collector, opening, read_files

LIST = {"apiVersion": "v1", "items": [node("a"), pod("p", on="a")], "kind": "List"}
JSON, YAML = json.dumps(LIST, indent=4), dump_yaml(LIST)
SERVICE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n"
DEPLOYMENT = dump_yaml(workload("web", [])[0])


def archive():
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("bundle/nodes.json"))
    return content.getvalue()


ERRORS = {
    "an empty file": ("", "input: it holds no Kubernetes objects"),
    "a settings file": ("completeInput: true\n", "input: it holds no Kubernetes objects"),
    "a template action as a value": (SERVICE.replace("web", "{{ .Release.Name }}"), "input:4: .*Helm template"),
    "a template action within a name": (SERVICE.replace("web", "web-{{ .Values.x }}"), "input:1: .*Helm template"),
    "a template that opens with a condition": ("{{- if .Values.on }}\n" + SERVICE, "input:1: .*Helm template"),
    "a template that includes labels": (SERVICE + '  labels:\n    {{- include "x" . }}\n', "input:6: .*Helm template"),
    "a bad quantity in YAML": (
        SERVICE + "---\n" + dump_yaml(pod("p", memory="1GB")),
        "input:6: cannot use Pod default/p: '1GB' is not a quantity.*containers",
    ),
    "a bad quantity in JSON": (
        '{"kind": "List", "items": [\n\n' + json.dumps(pod("p", cpu="lots")) + "]}",
        "input:3: cannot use Pod default/p: 'lots' is not a quantity",
    ),
    "a label that kubectl would read as a boolean": (SERVICE + "  labels: {public: yes}\n", "input:1: .*got `bool`"),
    "a workload with no pod template": (DEPLOYMENT.replace("template:", "tmpl:"), "input:1: .*no pod template"),
    "an object with no kind": (SERVICE + "---\n" + SERVICE.replace("kind", "Kind"), "input:6: .*has no `kind`"),
    "an item with no kind": ("kind: List\nitems:\n- name: x\n", "input:3: .*has no `kind`"),
    "items that are no list": ("kind: List\nitems:\n  kind: Pod\n", "input:1: .*are not a list"),
    "a misplaced separator": (SERVICE + "---\nspec: {}\n", "input:6: this is only part of an object"),
    "a misspelt kind": (DEPLOYMENT.replace("Deployment", "Deploymnet"), "input:1: .*write .*`kind: Deployment`"),
    "a kind in the wrong group": (DEPLOYMENT.replace("apps/v1", "v1"), "input:1: .*write `apiVersion: apps/v1`"),
    "cut-off JSON": ("\n".join(JSON.splitlines()[:9]), "input:9: the JSON is cut off"),
    "cut-off YAML": ("\n".join(YAML.splitlines()[:9]) + "\n", "input:9: .*the file is cut off"),
    "cut-off gzip": (gzip.compress(JSON.encode())[:-20], "input: its gzip data is cut off"),
    "a dump cut off in a log": (JSON + "\n==== START logs for container c of pod n/p ====\nx", "cut off in a .* log"),
    "a missing comma": (JSON.replace('"Node",', '"Node"'), "input:7: it is not valid JSON .*near"),
    "a tab in YAML": (SERVICE + "\tlabels: {}\n", "input:5: it is not valid YAML"),
    "terminal colours": (SERVICE + "  x: \x1b[0m\n" + "# pad\n" * 9, "input:5: it holds a control character"),
    "Latin-1 in JSON": (JSON.replace('"p"', '"é"').encode("latin-1"), "input:40: this Pod .*save it as UTF-8"),
    "an alias with no anchor": (SERVICE + "  x: *.example.com\n", "input:5: "),
    "kubectl's error": (YAML + "Error from server (Forbidden): pods is forbidden\n", "an error from kubectl"),
    "the server's error": ({"kind": "Status", "message": "pods is forbidden"}, "input:1: .*pods is forbidden"),
    "a log": ("I0302 12:00:00.000000       1 main.go:1] Starting\n", "input:1: .*whyscale logs"),
    "an archive": (archive(), "input:1: this is an archive; unpack it"),
    "a picture": (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "input:1: it is not text"),
    "top without its header": ("web-1   3m   20Mi\n", "input:1: .*--no-headers"),
    "lists within lists without end": ('{"kind":"List","items":[' * 20 + "]}" * 20, "nested more than 10 deep"),
}


@pytest.mark.parametrize(("content", "message"), ERRORS.values(), ids=ERRORS)
def test_errors_name_the_place_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("describe-hpa.txt", "`kubectl describe`"), ("get-hpa.txt", "a table"), ("get-pods-wide.txt", "a table")],
)
def test_output_for_people_is_refused(recorded, name, cause):
    with pytest.raises(InputError, match=f"{name}:1: this is {cause}.*-o json"):
        read_files([str(recorded / "tolerance" / name)])


def test_a_missing_file_is_named(save):
    with pytest.raises(InputError, match=r"absent\.json: there is no such file"):
        read_files([save(JSON), "absent.json"])


def test_an_empty_file_is_refused_even_beside_others_but_comments_are_not(read):
    assert read(JSON, "# Disabled.\n---\n").count("Node") == 1
    with pytest.raises(InputError, match="input1: it holds no"):
        read(JSON, "")


@pytest.mark.parametrize("text", [JSON, YAML], ids=["JSON", "YAML"])
def test_a_list_cut_anywhere_is_refused(read, text):
    for length in range(0, text.index("List"), 11):
        with pytest.raises(InputError):
            read(text[:length])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.sampled_from([JSON, YAML]), st.integers(0, 1500), st.integers(0, 20), st.binary(max_size=4))
def test_damage_raises_nothing_but_input_errors(read, text, start, length, inserted):
    with suppress(InputError):
        assert read(text[:start].encode() + inserted + text[start + length :].encode()).count("Node") <= 1


def test_a_stream_past_the_size_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(opening, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="input: one file may take at most 1 MiB"):
        read(gzip.compress(JSON.encode() * 1000))


def test_only_so_many_items_wait_for_a_kind(read, monkeypatch):
    monkeypatch.setattr(collector, "MAX_WAITING_ITEMS", 3)
    with pytest.raises(InputError, match="over 3 items have no `kind`"):
        read({"items": [{}] * 4, "kind": "PodList"})


def laughs(width):
    levels = (f"l{i + 1}: &l{i + 1} [{', '.join([f'*l{i}'] * width)}]\n" for i in range(30))
    return "l0: &l0 ha\n" + "".join(levels)


PAST_LIMITS = {
    "aliases": (lambda: SERVICE + laughs(9), "aliases expand it by more than 8 MiB"),
    "deep-yaml": (lambda: "- " * 10**6, "nested more than 200 levels"),
    "deep-flow": (lambda: "a: " + "[" * 10**6, "nest"),  # Newer releases of libyaml refuse it themselves.
    "deep-json": (lambda: '{"a":' + "[" * 10**6, "nested far deeper"),
    "long-json": (lambda: '{"a":"' + "x" * 17 * 2**20, "one object may take at most 16 MiB"),
    "long-yaml": (lambda: "a: " + "x" * 17 * 2**20, "one object may take at most 16 MiB"),
    "wide-json": (lambda: "{" + '"a":1,' * 10**6, "one object may take at most 16 MiB"),
    "wide-yaml": (lambda: "a: [" + "b," * 10**6, "more than 500,000 values"),
    "gzip": (lambda: gzip.compress(b"[]" + b"\n" * 2**22) * 5000, "expands more than 250-fold"),
    "sparse": (lambda: "", "one file may take at most 16 GiB"),
}
CAPPED = """
import resource, sys
from whyscale.errors import InputError
from whyscale.sources.files import read_files
resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        read_files([path])
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(save, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    names = [save(make(), name) for name, (make, _) in PAST_LIMITS.items()]
    with Path("sparse").open("wb") as sparse:
        sparse.truncate(17 * 2**30)
    run = subprocess.run([sys.executable, "-c", CAPPED, *names], capture_output=True, text=True, check=True)
    for name, refusal in zip(names, run.stdout.splitlines(), strict=True):
        assert refusal.startswith(name) and PAST_LIMITS[name][1] in refusal
        Path(name).unlink()
