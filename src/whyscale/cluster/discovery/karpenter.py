"""Whether Karpenter manages any of the cluster, which release it is, and how it is set up."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from whyscale.cluster.config import Config, Flags, KarpenterConfig
from whyscale.cluster.discovery.stated import stated_version
from whyscale.cluster.settings import KarpenterSettings, Provenance
from whyscale.cluster.versions import Karpenter
from whyscale.errors import UsageError, did_you_mean
from whyscale.kube.inventory import Inventory
from whyscale.kube.names import KARPENTER_POOL, KARPENTER_PROVISIONER
from whyscale.kube.objects.evidence import Program
from whyscale.kube.objects.karpenter import NodeClaim, NodePool
from whyscale.kube.objects.meta import Ref
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.version import Version

_IMAGE = re.compile(
    r"(?:.*/)?(?:karpenter[^/:@]*/controller|karpenter(?:-controller|-provider-\w+)?)(?::([^@]+))?(?:@.*)?"
)
_GATES = (
    "SpotToSpotConsolidation",
    "NodeRepair",
    "ReservedCapacity",
    "NodeOverlay",
    "StaticCapacity",
    "CapacityBuffer",
)
_TRUTH = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}


def _truth(text: str) -> bool:
    if text.lower() not in _TRUTH:
        raise ValueError(f"{text!r} is neither true nor false")
    return _TRUTH[text.lower()]


def _spot_to_spot(text: str) -> bool:
    pairs = (pair.partition("=") for pair in text.split(",") if pair.strip())
    return {name.strip(): _truth(value.strip()) for name, _, value in pairs}.get(_GATES[0], False)


def _departs(default: str, other: str) -> Callable[[str], bool]:
    def parse(text: str) -> bool:
        if text not in (default, other):
            raise ValueError(f"{text!r} is neither {default} nor {other}")
        return text == other

    return parse


FLAGS: dict[str, tuple[str, Callable[[str], bool]]] = {
    "feature-gates": ("spot_to_spot", _spot_to_spot),
    "preference-policy": ("ignores_preferences", _departs("Respect", "Ignore")),
    "min-values-policy": ("relaxes_min_values", _departs("Strict", "BestEffort")),
    "ignore-dra-requests": ("refuses_device_claims", _truth),
}
"""Those that decide verdicts: the field that each sets, and how it is read."""


class _Controller(NamedTuple):
    ref: Ref
    program: Program
    tag: str


def discover_karpenter(
    inventory: Inventory, config: Config, nodes: Sequence[NodeObject]
) -> tuple[KarpenterSettings | None, dict[str, Provenance]]:
    """None for a cluster with no sign of it. Raises UsageError for a mistake in the settings file."""
    controller = _controller(inventory)
    sign = Provenance("config") if config.karpenter is not None else _sign(inventory, nodes)
    if sign is None:
        return None, {}
    stated = config.karpenter or KarpenterConfig()
    provenance = {"karpenter": sign}
    version, provenance["karpenter.version"] = _version(stated, controller)
    values: dict[str, Any] = {}
    stated_flags = _stated(stated.flags)
    for name, (field, parse) in FLAGS.items():
        source = Provenance("default")
        if name in stated_flags:
            values[field], source = stated_flags[name], Provenance("config")
        elif controller:
            try:
                if (text := _setting(controller.program, name)) is not None:
                    values[field] = parse(text)
                source = Provenance("cluster", str(controller.ref))
            except ValueError:
                source = Provenance("default", f"{controller.ref} sets it to a value that cannot be read")
        provenance[f"karpenter.{name}"] = source
    holder = inventory.get(controller.ref) if controller else None
    stopped = holder.ref if isinstance(holder, Workload) and not holder.replicas else None
    return KarpenterSettings(
        version=version, service=_service(nodes, controller), stopped=stopped, **values
    ), provenance


def _sign(inventory: Inventory, nodes: Sequence[NodeObject]) -> Provenance | None:
    for found in (*inventory.of(NodePool)[:1], *inventory.of(NodeClaim)[:1]):
        return Provenance("cluster", str(found.ref))
    for label in (KARPENTER_POOL, KARPENTER_PROVISIONER):
        if any(label in node.metadata.labels for node in nodes):
            return Provenance("cluster", f"label {label}")
    return None


def _controller(inventory: Inventory) -> _Controller | None:
    found = [
        _Controller(ref, program, image[1] or "")
        for ref in sorted(inventory.programs)
        if ref.kind in ("Deployment", "Pod") and inventory.get(ref)
        for program in inventory.programs[ref]
        if (image := _IMAGE.fullmatch(program.image))
    ]
    return found[0] if found else None


def _version(stated: KarpenterConfig, controller: _Controller | None) -> tuple[Version, Provenance]:
    if version := stated_version(stated.version, "karpenter.version"):
        return version, Provenance("config")
    with suppress(ValueError):
        if controller:
            return Version.parse(controller.tag), Provenance("cluster", str(controller.ref))
    return Karpenter.NEWEST, Provenance("default")


def _service(nodes: Sequence[NodeObject], controller: _Controller | None) -> str:
    if any(node.metadata.labels.get("eks.amazonaws.com/compute-type") == "auto" for node in nodes):
        return "EKS Auto Mode"
    on_azure = any(key.startswith("karpenter.azure.com/") for node in nodes for key in node.metadata.labels)
    return "AKS node auto-provisioning" if on_azure and not controller else ""


def _setting(program: Program, flag: str) -> str | None:
    """The command line wins over the environment. Raises ValueError for a value that is kept elsewhere."""
    if written := re.findall(
        rf"\s--?{flag}(?:[= ](?!-)(\S*))?(?=\s|$)", " ".join(("", *program.command, *program.args))
    ):
        return str(written[-1] or "true")
    for variable in reversed(program.env):
        if variable.name == flag.upper().replace("-", "_"):
            if variable.value is None:
                raise ValueError(flag)
            return variable.value
    return None


def _stated(flags: Flags) -> dict[str, bool]:
    """Each provider adds flags of its own, so only a near miss of ours is an error."""
    import difflib

    values = {}
    for written, value in flags.items():
        name = written.lstrip("-").replace("_", "-").lower()
        text = ",".join(value) if isinstance(value, list) else str(value)
        if name not in FLAGS:
            if close := difflib.get_close_matches(name, FLAGS, n=1, cutoff=0.85):
                raise UsageError(f"Karpenter has no flag {written!r}.{did_you_mean(name, close)}")
            continue
        for gate in re.findall(r"(\w+)\s*=", text) if name == "feature-gates" else ():
            if gate not in _GATES and (hint := did_you_mean(gate, _GATES)):
                raise UsageError(f"Karpenter has no feature gate {gate!r}.{hint}")
        try:
            values[name] = FLAGS[name][1](text)
        except ValueError as error:
            raise UsageError(f"Karpenter's flag {name}: {error}.") from error
    return values
