"""Free text. Controllers append whatever a cloud, a webhook or a metrics adapter told them, credentials included.

So a message is kept only as far as it consists of phrases known to be the controller's own.
"""

import re
from functools import cache

from whyscale.kube.kinds import KINDS
from whyscale.snapshot.names import Names

REMOVED = "[removed]"

# NAME is a name, RESOURCE an API resource and # a number. Where one phrase begins another, the longer is tried first.
_CLUSTER_AUTOSCALER = """
    pod triggered scale-up | {NAME #-># (max: #)} | pod didn't trigger scale-up
    (it wouldn't fit if a new node is added) | max node group size reached | in backoff after failed scale-up
    not ready for scale-up | max cluster NAME limit reached | max total nodes in cluster reached
    Max total nodes in cluster reached | Cluster is unhealthy | Cluster has no ready nodes
    Scale-up: setting group NAME size to # | Scale-up: group NAME size set to # | instead of # (max: #)
    Scale-up failed for group NAME | Scale-up timed out for group NAME | Failed adding # nodes to group NAME
    Nodes added to group NAME failed to register | Failed to decrease NAME size | Failed to revert scale-up
    Scale-down: removing empty node NAME | Scale-down: removing node NAME | Scale-down: empty node NAME removed
    Scale-down: node NAME removed | with drain | node removed by cluster autoscaler
    marked the node as toBeDeleted/unschedulable | deleting pod for node scale down
    failed to mark the node as toBeDeleted/unschedulable | failed to mark | failed to drain the node
    aborting ScaleDown | failed to delete empty node | failed to delete node | failed to delete pod for ScaleDown
"""
_SCHEDULER = """
    Insufficient NAME | Too many pods | node(s) had untolerated taint(s) | node(s) had untolerated taint {NAME: NAME}
    node(s) had untolerated taint {NAME: } | node(s) didn't match Pod's node affinity/selector
    node(s) didn't have free ports for the requested pod ports | node(s) didn't match pod affinity rules
    node(s) didn't match pod anti-affinity rules | node(s) didn't satisfy existing pods anti-affinity rules
    node(s) didn't match pod topology spread constraints | (missing required label) | node(s) were unschedulable
    node(s) had volume node affinity conflict | node(s) didn't match PersistentVolume's node affinity
    node(s) had no available volume zone | node(s) exceed max volume count
    node(s) didn't find available persistent volumes to bind | pod has unbound immediate PersistentVolumeClaims
"""
_HPA = """
    the HPA was unable to compute the replica count | the HPA controller was unable to get the target's current scale
    the HPA controller was unable to update the target scale | the HPA target's scale is missing a selector
    scaling is disabled since the replica count of the target is zero | failed to get NAME utilization
    failed to get NAME usage | missing request for NAME | in container NAME of Pod NAME
    unable to get metrics for resource NAME | unable to get metric NAME | unable to get external metric NAME
    no metrics returned from NAME metrics API | unable to fetch metrics from NAME metrics API
    the server is currently unable to handle the request | the server could not find the requested resource
    did not receive metrics for any ready pods | did not receive metrics for targeted pods (pods might be unready)
    no pods returned by selector while calculating replica count | invalid metrics (# invalid out of #), first error is
    New size: #
"""
_CONTROLLERS = """
    Error creating | pods NAME is forbidden | exceeded quota: NAME | failed quota: NAME
"""
_GAPS = """
    list RESOURCE | get RESOURCE | /NAME | -n NAME | --all-namespaces | cluster-info dump covers only
    the support bundle covers only | must-gather covers only | namespace NAME | # namespaces | all pods are of
    run it with --all-namespaces | list them with --all-namespaces | the support bundle records an error
"""
_NAME = r""""?([^\s,;"{}]*[^\s,;"{}:])"?"""
_RESOURCE = "(?:{})".format(
    "|".join(re.escape(f"{kind.plural}.{kind.group}".rstrip(".")) + r"(?![\w.])" for kind in KINDS.values())
)
_FILLER = re.compile(r"(?:[\s,;:.\[\]]|\d{1,6} (?!namespaces))*")


def own_words(message: str, names: Names) -> str:
    parts, position = [], 0
    while True:
        filler = _FILLER.match(message, position)
        assert filler is not None
        if filler.end() == len(message):
            return "".join(parts) + filler[0]
        phrase = _phrases().match(message, filler.end())
        if phrase is None:
            return f"{''.join(parts)}: {REMOVED}" if parts else REMOVED
        for group, name in enumerate(phrase.groups(), 1):
            if name:
                parts += message[position : phrase.start(group)], names.name(name)
                position = phrase.end(group)
        parts.append(message[position : phrase.end()])
        position = phrase.end()


@cache
def _phrases() -> re.Pattern[str]:
    listed = re.split(r"[|\n]", _CLUSTER_AUTOSCALER + _SCHEDULER + _HPA + _CONTROLLERS + _GAPS)
    phrases = sorted(filter(None, map(str.strip, listed)), key=len, reverse=True)
    pattern = "|".join(map(re.escape, phrases))
    return re.compile(pattern.replace("NAME", _NAME).replace("RESOURCE", _RESOURCE).replace(r"\#", r"\d{1,9}"))
