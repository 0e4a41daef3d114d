"""Who owns whom."""

from collections.abc import Iterable, Iterator

from whyscale.kube.kinds import KINDS
from whyscale.kube.names import MIRROR, POD_TEMPLATE_HASH
from whyscale.kube.objects.meta import Metadata, OwnerReference, Ref
from whyscale.kube.objects.workloads import Workload


class Workloads:
    def __init__(self, workloads: Iterable[Workload]) -> None:
        self._by_ref = {workload.ref: workload for workload in workloads}

    def __iter__(self) -> Iterator[Workload]:
        return iter(self._by_ref.values())

    def get(self, ref: Ref) -> Workload | None:
        return self._by_ref.get(ref)

    def of_owner(self, owner: OwnerReference, namespace: str) -> Workload | None:
        """None too for another project's kind that shares a built-in name."""
        workload = self._by_ref.get(Ref(owner.kind, namespace, owner.name))
        return workload if workload and KINDS[owner.kind].serves(owner.api_version) else None

    def top_owner(self, pod: Metadata) -> Ref | None:
        """Looks through ReplicaSets and Jobs, which other controllers stamp out."""
        owner = pod.controller
        if owner is None or MIRROR in pod.annotations:
            return None
        if owner.kind in ("ReplicaSet", "Job"):
            if middle := self.of_owner(owner, pod.namespace):
                owner = middle.metadata.controller or owner
            elif owner.name.endswith(suffix := f"-{pod.labels.get(POD_TEMPLATE_HASH)}"):
                return Ref("Deployment", pod.namespace, owner.name.removesuffix(suffix))
        return Ref(owner.kind, pod.namespace, owner.name)
