"""Upstream: ImageLocality. Images are as the nodes reported them: a pod placed on paper pulls none."""

import numpy as np

from whyscale.cluster.shape import Shape
from whyscale.scheduler.placement import Placement, remembered
from whyscale.scheduler.scoring.scorer import MAX_SCORE, Scorer

_LEAST_BYTES, _MOST_BYTES_PER_CONTAINER = 23 * 2**20, 1000 * 2**20


def scorer(placement: Placement, shape: Shape) -> Scorer | None:
    containers = shape.spec.init_containers + shape.spec.containers
    known = _images(placement)
    images = tuple([name for container in containers if (name := _tagged(container.image)) in known])
    return _scorer(placement, images, len(containers)) if images else None


@remembered
def _scorer(placement: Placement, images: tuple[str, ...], containers: int) -> Scorer:
    present = np.zeros(len(placement.table), np.int64)
    for name in images:
        size, holders = _images(placement)[name]
        present[holders] += int(size * (len(holders) / len(placement.cluster.nodes)))
    most = _MOST_BYTES_PER_CONTAINER * containers
    scaled = MAX_SCORE * (present.clip(_LEAST_BYTES, most) - _LEAST_BYTES) // (most - _LEAST_BYTES)
    compact = scaled.astype(np.int8)  # There may be one of these for each of thousands of workloads.
    return lambda nodes: compact.take(nodes).astype(np.int64)


@remembered
def _images(placement: Placement) -> dict[str, tuple[int, list[int]]]:
    """By name: the size, and the nodes that have it."""
    images: dict[str, tuple[int, list[int]]] = {}
    for position, node in enumerate(placement.cluster.nodes):
        sizes = {name: image.size_bytes for image in node.source.status.images for name in image.names}
        for name, size in sizes.items():
            images.setdefault(name, (size, []))[1].append(position)
    return images


def _tagged(image: str) -> str:
    return image if image.rfind(":") > image.rfind("/") else f"{image}:latest"
