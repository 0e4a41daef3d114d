"""Tells apart the things that people save: by how they begin, since names and extensions say little."""

import re
from codecs import BOM_UTF8

HEAD_BYTES = 4096

JSON = re.compile(rb'\{\s*(?:["}]|\Z)|\[\s*(?:\{\s*["}]|[\]"]|\Z)')
TOP_HEADER = re.compile(rb"(?:NAMESPACE[ \t]+)?(?:POD[ \t]+)?NAME[ \t]+CPU\(cores\)[ \t]")
LOG_START = re.compile(rb"==== START (logs for container \S+ of pod \S+ ====)")
"""`kubectl cluster-info dump` prints every container's log between its lists."""
AUTOSCALER_STATUS = re.compile(
    rb"Name:[ \t]+cluster-autoscaler-status\s|Cluster-autoscaler status at "
    rb"|(?:(?:time|message): .*\n)*autoscalerStatus: "
)
"""The status ConfigMap as `kubectl describe` prints it, or its text alone. That loses nothing."""
CHATTER = re.compile(rb"Warning: |No resources found|Cluster info dumped to |I\d{4} \S+ +\d+ request\.go:\d+\] ")
"""What kubectl says on stderr when all is well, which `2>&1` saves too."""
_FAILURE = rb"Error from server|error: |The connection to the server |Unable to connect to the server"
_DUMP = rb'\{\s*"(?:apiVersion|kind|clientVersion)"'
AFTER_YAML = re.compile(rb"\n(?:%b)" % b"|".join([_DUMP, TOP_HEADER.pattern, LOG_START.pattern, _FAILURE, BOM_UTF8]))

TEMPLATE_ACTION = re.compile(rb"\{\{-?\s*(?:[.$(]|/\*|[a-z]\w*[\s}])")
UNRENDERED = "this is an unrendered Helm template; render it first: helm template CHART | whyscale check -"

_CAPTURE = "save the objects with `kubectl get ... -o json` instead."
_REFUSALS = (
    (rb"Name:[ \t]+\S+\s*\n(?:Namespace|Roles|Labels|Priority):", f"this is `kubectl describe` output; {_CAPTURE}"),
    (rb"(?:NAMESPACE|NAME|LAST SEEN)(?:  |\t)\s*[A-Z]", f"this is a table, which lacks most fields; {_CAPTURE}"),
    (
        rb"(?:[\w.-]+ +){1,3}\d+m +(?:\d+% +)?\d+Mi",
        "this looks like `kubectl top --no-headers`; save it with its header.",
    ),
    (_FAILURE, "this is an error from kubectl, saved in place of its output; capture it again."),
    (rb"(?:\S+Z )?[IWEF]\d{4} \d\d:\d\d:\d\d", "this is a log; read an autoscaler's log with `whyscale logs`."),
    (rb"(?s:.{257})ustar|PK\x03\x04", "this is an archive; unpack it and name the folder."),
    (rb"\x28\xb5\x2f\xfd|\xfd7zXZ|BZh\d1AY", "it is compressed, but not with gzip; decompress it first."),
    (rb"(?i:<!doctype html|<html)", "this is a web page; download the raw file instead."),
    (rb"[^\x00]*\x00", "it is not text; name a JSON or YAML file."),
)

_NAMES_A_KIND = re.compile(rb"""(?<![\w-])(?:apiVersion|kind|items|metadata|gitVersion)["']?[ \t]*:""")
_BEGINS_AS_DUMP = re.compile(rb"(?:\s|#.*\n|---)*+(?:%b|apiVersion:|kind:|%b)" % (_DUMP, TOP_HEADER.pattern))


def refusal(head: bytes) -> str | None:
    """Why text that begins like this cannot be used, and what to do."""
    return next((advice for pattern, advice in _REFUSALS if re.match(pattern, head)), None)


def may_hold_objects(head: bytes, named_as_data: bool) -> bool:
    """For a file that was only found in a folder. Prose may quote a manifest, so plain text must begin as one."""
    return bool(_BEGINS_AS_DUMP.match(head) or (named_as_data and _NAMES_A_KIND.search(head)))
