"""Carries a plan out, one eviction at a time, and backs out at the first thing that is not as planned."""

import itertools
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from whyscale.cluster.cluster import Cluster
from whyscale.cluster.pod import Pod
from whyscale.defrag.steps import Event, Eviction, Happening, Outcome
from whyscale.defrag.tracker import DriftError, Tracker, check_node, require_planned, same_controller
from whyscale.errors import ClusterError, WhyscaleError
from whyscale.eviction import cordons
from whyscale.eviction.client import Client
from whyscale.kube.names import SAFE_TO_EVICT
from whyscale.kube.objects.nodes import NodeObject
from whyscale.kube.objects.pods import PodObject
from whyscale.kube.objects.workloads import Workload
from whyscale.kube.selectors import equal_to, selector_text
from whyscale.sources.live.connection import RequestError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.03, 2.0
_REREAD_SECONDS = 300
_INTERRUPTS_IGNORED = 2
"""While backing out: a closed terminal sends two signals, and people press Ctrl-C twice."""
_SCHEDULER_BACKOFF_SECONDS = 10
"""The longest that the scheduler waits to retry a pod, as it must if the evicted pod was still in the way."""


class Run:
    def __init__(
        self,
        client: Client,
        read: Callable[[], Cluster],
        drain: Sequence[str],
        timeout: float,
        tell: Callable[[Event], None],
    ) -> None:
        """`timeout` is for each wait: for a budget, for a replacement, and for a node's last pod to end."""
        self._client = client
        self._read = read
        self._drain = drain
        self._timeout = timeout
        self._tell = tell
        self._id = secrets.token_hex(8)
        self._cordoned: list[str] = []
        self._evicted = 0
        self._unsettled: str | None = None
        """The node whose last pod is not yet replaced, and may need to return to it."""
        self._tracker: Tracker | None = None

    def carry_out(self, evictions: Sequence[Eviction]) -> Outcome:
        try:
            self._carry_out(evictions)
        except KeyboardInterrupt:
            return self._back_out("Interrupted.", interrupted=True)
        except RequestError as error:
            return self._back_out(f"The API server failed a request ({error}).")
        except WhyscaleError as error:
            return self._back_out(str(error))
        except BaseException:
            self._back_out("")
            raise
        return Outcome(list(self._drain), [], self._evicted, None, False, [])

    def _carry_out(self, evictions: Sequence[Eviction]) -> None:
        waiting_before = {pod.metadata.uid for pod in self._client.pods_on("")}
        planned = {step.uid for step in evictions}
        tracker, due = self._reread(evictions), time.monotonic() + _REREAD_SECONDS
        self._spare_jobs(tracker.planned(evictions))
        for name in self._drain:
            self._cordoned.append(name)  # First, since an interrupted request may yet succeed.
            cordons.cordon(self._client, name, self._id)
            self._tell(Event(Happening.CORDONED, name))
        self._refuse_to_overlap(tracker)
        for name in self._drain:
            require_planned(tracker.occupants(self._client.pods_on(name)), planned)
        for position, step in enumerate(evictions):
            if time.monotonic() > due:
                tracker, due = self._reread(evictions[position:]), time.monotonic() + _REREAD_SECONDS
            self._move(tracker, step, waiting_before)
        for name in self._drain:
            self._await_empty(tracker, name, planned)

    def _refuse_to_overlap(self, tracker: Tracker) -> None:
        """Two runs would count on the same room."""
        for node in self._client.nodes():
            name, by_another = node.object.metadata.name, cordons.cordoned_by(node) not in (None, self._id)
            if by_another and any(tracker.occupants(self._client.pods_on(name))):
                raise ClusterError(f"Another run is emptying {name}, or was killed; if so, run `defrag --undo` first.")

    def _spare_jobs(self, pods: Iterable[Pod]) -> None:
        """A Job that runs out of retries fails for good, and ends its other pods."""
        owners = ((pod.namespace, pod.shape.controller) for pod in pods)
        jobs = Counter((namespace, owner.name) for namespace, owner in owners if owner and owner.kind == "Job")
        for (namespace, name), evictions in jobs.items():
            if (job := self._client.job(namespace, name)) and not job.survives_evictions(evictions):
                raise ClusterError(
                    f"Job {namespace}/{name} has too few retries left, and would fail for good; let it finish, "
                    f"or annotate its pods {SAFE_TO_EVICT}=false to plan around them."
                )

    def _reread(self, remaining: Sequence[Eviction]) -> Tracker:
        self._tracker = Tracker(self._read(), self._drain)
        self._refuse_to_overlap(self._tracker)
        self._tracker.check_plan(remaining)
        return self._tracker

    def _move(self, tracker: Tracker, step: Eviction, waiting_before: set[str]) -> None:
        namespace, _, name = step.pod.partition("/")
        for attempt in self._polls(f"The disruption budget of pod {step.pod} allowed no eviction"):
            found = self._client.pods(namespace, fields=f"metadata.name={name}")
            pod = next((tracker.pod(source) for source in found if source.metadata.uid == step.uid), None)
            if pod is None or pod.finished or pod.shape.terminating:
                self._tell(Event(Happening.ALREADY_GONE, step.node, step.pod))
                return
            siblings = self._siblings(tracker, pod, tracker.siblings(pod))
            self._check_surroundings(tracker, step.node, waiting_before)
            self._spare_jobs([pod])
            tracker.check_eviction(tracker.pod(pod.source), self._look_at)
            self._unsettled = step.node
            if self._client.evict(pod.source):
                self._evicted += 1
                self._tell(Event(Happening.EVICTED, step.node, step.pod))
                if pod.shape.controller:
                    self._await_replacement(tracker, pod, siblings)
                self._unsettled = None
                return
            if not attempt:
                self._tell(Event(Happening.WAITING_FOR_BUDGET, step.node, step.pod))

    def _check_surroundings(self, tracker: Tracker, name: str, waiting_before: set[str]) -> None:
        node = self._client.node(name)
        if node is None or cordons.cordoned_by(node) != self._id:
            raise DriftError(f"Someone else has {'uncordoned' if node else 'removed'} node {name}.")
        check_node(node.object)
        for pod in map(tracker.pod, self._client.pods_on("")):
            if pod.marked_unschedulable and pod.source.metadata.uid not in waiting_before and not pod.is_daemon:
                raise DriftError(f"Pod {pod.key} is new and fits nowhere, perhaps because of these cordons.")

    def _look_at(self, name: str) -> tuple[NodeObject | None, list[PodObject]]:
        node = self._client.node(name)
        return node.object if node else None, self._client.pods_on(name)

    def _await_replacement(self, tracker: Tracker, evicted: Pod, siblings: list[Pod]) -> None:
        """A pod that was not ready is only expected to be scheduled."""
        earlier, stuck_since = {pod.source.metadata.uid for pod in siblings}, None
        for _ in self._polls(f"The replacement of pod {evicted.key} did not become ready"):
            siblings = self._siblings(tracker, evicted, siblings)
            new = [pod for pod in siblings if pod.source.metadata.uid not in earlier and not pod.shape.terminating]
            if returned := [pod for pod in new if pod.node in self._drain]:
                raise DriftError(
                    f"The replacement of pod {evicted.key} came to {returned[0].node}, which is to be emptied."
                )
            if new and all(pod.phase == "Succeeded" or (pod.node and pod.ready >= evicted.ready) for pod in new):
                self._tell(Event(Happening.REPLACED, new[0].node or "", new[0].key))
                return
            if not new and self._has_enough(tracker, evicted, siblings):
                return
            in_the_way = any(pod.source.metadata.uid == evicted.source.metadata.uid for pod in siblings)
            pending = [pod for pod in new if pod.node is None and pod.marked_unschedulable and not in_the_way]
            stuck_since = (stuck_since or time.monotonic()) if pending else None
            if stuck_since and time.monotonic() - stuck_since > _SCHEDULER_BACKOFF_SECONDS:
                raise DriftError(f"Pod {pending[0].key}, the replacement of {evicted.key}, cannot be scheduled.")

    def _has_enough(self, tracker: Tracker, evicted: Pod, siblings: list[Pod]) -> bool:
        """A controller that has been scaled in meanwhile makes no replacement."""
        controller = _controller(tracker, evicted)
        wanted = self._client.wanted_replicas(controller) if controller else None
        staying = [pod for pod in siblings if not (pod.shape.terminating or pod.finished)]
        return wanted is not None and len(staying) >= wanted

    def _siblings(self, tracker: Tracker, pod: Pod, before: list[Pod]) -> list[Pod]:
        """The pods of its controller, itself among them."""
        if pod.shape.controller is None:
            return []
        controller = _controller(tracker, pod)
        labels = controller.spec.selector.match_labels if controller and controller.spec.selector else {}
        listed = self._client.pods(pod.namespace, labels=selector_text(equal_to(labels)))
        return [other for other in tracker.update(before, listed) if same_controller(pod, other)]

    def _await_empty(self, tracker: Tracker, name: str, evicted: set[str]) -> None:
        for _ in self._polls(f"The pods evicted from {name} did not end"):
            pods = self._client.pods_on(name)
            require_planned(tracker.occupants(pods), evicted)
            if not any(pod.metadata.uid in evicted and not tracker.pod(pod).finished for pod in pods):
                return

    def _polls(self, failure: str) -> Iterator[int]:
        """Counts attempts, with a growing pause between them, until the timeout."""
        deadline, pause = time.monotonic() + self._timeout, _FIRST_PAUSE
        for attempt in itertools.count():
            yield attempt
            if time.monotonic() > deadline:
                raise ClusterError(f"{failure} within {self._timeout:g}s (see --timeout).")
            time.sleep(pause)
            pause = min(pause * 1.3, _LONGEST_PAUSE)

    def _back_out(self, cause: str, *, interrupted: bool = False) -> Outcome:
        """One node's failure does not keep the others cordoned, and nothing is told until all have been tried."""
        emptied, events, stuck = [], [], []
        left, interrupts = self._cordoned[::-1], 0
        while left and interrupts <= _INTERRUPTS_IGNORED:
            try:
                if self._is_emptied(left[-1]):
                    emptied.append(left[-1])
                elif event := cordons.release(self._client, left[-1], self._id):
                    events.append(event)
            except ClusterError:
                stuck.append(left[-1])
            except KeyboardInterrupt:
                interrupts += 1
                continue
            left.pop()
        for event in events:
            self._tell(event)
        uncordoned = [event.node for event in events if event.happening is Happening.UNCORDONED]
        return Outcome(emptied, uncordoned, self._evicted, cause, interrupted, stuck + left[::-1])

    def _is_emptied(self, name: str) -> bool:
        if self._tracker is None or name == self._unsettled or cordons.cordoned_by(self._client.node(name)) != self._id:
            return False
        return not any(self._tracker.occupants(self._client.pods_on(name)))


def _controller(tracker: Tracker, pod: Pod) -> Workload | None:
    owner = pod.shape.controller
    return tracker.cluster.workloads.of_owner(owner, pod.namespace) if owner else None
