"""Fresh random clusters before the real scheduler. A case is one pending pod."""

import re
from collections import Counter

from tests.e2e.generators import Dice, batches, scheduling
from whyscale.explain.pending import judge_pending
from whyscale.scheduler.fit import failure_message
from whyscale.scheduler.placement import Placement

PODS_IN_A_CLUSTER = 25
NO_PREEMPTION = [{"schedulerName": "default-scheduler", "plugins": {"postFilter": {"disabled": [{"name": "*"}]}}}]


def reasons(message):
    """Without the count of the nodes that passed, which the lab's extender adds."""
    listed = message.removesuffix(".").partition(" nodes are available: ")[2]
    return [part for part in re.split(r", (?=\d)", listed) if not re.fullmatch(r"\d+ fits", part)]


def our_verdicts(lab):
    cluster = lab.read()
    return {
        pod.name: (
            sorted(verdict.fits),
            verdict.message or (reasons(failure_message(1, verdict.refusals)) if verdict.refusals else []),
        )
        for pod, verdict in judge_pending(Placement(cluster), cluster.pending).items()
    }


def real_verdicts(lab):
    """A scheduler that starts last has every object in its caches before it tries a pod."""

    def judged():
        pending = lab.list("Pod", fieldSelector="spec.nodeName=")
        return all(pod["status"].get("conditions") for pod in pending) and pending

    lab.start_filtering(profiles=NO_PREEMPTION)
    verdicts = {}
    for pod in lab.wait(judged, "the scheduler's verdicts"):
        fits, message = lab.passed.get(pod["metadata"]["uid"], []), pod["status"]["conditions"][0]["message"]
        verdicts[pod["metadata"]["name"]] = fits, reasons(message) if fits else message
    return verdicts


def compare(lab, seed):
    lab.create(scheduling.cluster(Dice(seed), PODS_IN_A_CLUSTER))
    ours, real = our_verdicts(lab), real_verdicts(lab)
    lab.wipe()
    assert len(real) == PODS_IN_A_CLUSTER
    return real, {name: f"\n  ours {ours[name]}\n  real {real[name]}" for name in real if ours[name] != real[name]}


def test_the_same_nodes_pass_and_the_others_fail_for_the_same_reasons(lab):
    differences, reached = [], Counter()
    for seed in batches(300, PODS_IN_A_CLUSTER):
        real, suspects = compare(lab, seed)
        if suspects:
            print(*(f"Asking again about {seed} {name}{both}" for name, both in suspects.items()), sep="\n")
            confirmed = compare(lab, seed)[1]
            differences += [f"{seed} {name}{confirmed[name]}" for name in confirmed if name in suspects]
        for fits, said in real.values():
            reached["some node fits" if fits else "no node fits"] += 1
            reached.update({re.sub(r'^\d+ |".*?"|\{.*\}', "", part) for part in (said if fits else reasons(said))})
    print(*(f"{count:6} {reason}" for reason, count in reached.most_common()), sep="\n")
    assert not differences, "\n".join(differences)
