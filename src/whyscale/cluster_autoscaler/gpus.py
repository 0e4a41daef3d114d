"""Which nodes the autoscaler treats as GPU nodes. Upstream: utils/gpu."""

from functools import cache

from whyscale.cluster.flags import AutoscalerFlags
from whyscale.cluster.node import Node
from whyscale.cluster.versions import GPU_LABELS, ClusterAutoscaler
from whyscale.kube.version import Version

NVIDIA = "nvidia.com/gpu"


@cache
def gpu_resources(version: Version) -> tuple[str, ...]:
    known = [NVIDIA, "microsoft.com/directx"]
    if version in ClusterAutoscaler.AMD_AND_GAUDI_GPUS:
        known += "amd.com/gpu", "habana.ai/gaudi"
    if version in ClusterAutoscaler.INTEL_GPUS:
        known.append("gpu.intel.com/xe")
    return tuple(known)


def gpu_of(node: Node, flags: AutoscalerFlags, version: Version) -> str | None:
    """The resource by which this node is judged instead of CPU and memory."""
    for resource in gpu_resources(version):
        if node.allocatable.get(resource):
            return resource
    return NVIDIA if GPU_LABELS.get(flags.cloud_provider) in node.labels else None
