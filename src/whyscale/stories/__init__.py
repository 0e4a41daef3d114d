"""The worked examples. Each folder holds ordinary cluster files, which go through the ordinary path."""

from pathlib import Path
from typing import NamedTuple


class Story(NamedTuple):
    name: str
    question: str
    subject: str | None = None
    """What `explain` is asked about when no command is given."""
    load: str | None = None
    """What `simulate` runs when no load is given."""

    @property
    def folder(self) -> Path:
        return Path(__file__).parent / self.name


STORIES = {
    story.name: story
    for story in (
        Story("host-port", "Eight nodes have been nearly idle for a day. Why does none go?"),
        Story(
            "empty-dir",
            "Each peak leaves thinly used nodes behind. Why do they stay?",
            load="deploy/foo=spike:to=2,at=10m,for=40m",
        ),
        Story(
            "requests-not-usage",
            "kubectl top shows three nodes about a fifth full. Why is the third needed?",
            load="deploy/app2=wave:low=0.65,high=0.85,period=1h",
        ),
        Story("hpa-tolerance", "Memory is at 71% and the target is 70%. Why is there no second pod?", "hpa/api"),
        Story("hpa-dead-band", "CPU is at 101% of its target and nothing scales. Is the HPA broken?", "hpa/web"),
        Story(
            "keda",
            "cooldownPeriod is 30 minutes, yet KEDA's replicas fall after five. Why?",
            load="deploy/api=spike:to=3,at=15m,for=10m",
        ),
        Story(
            "karpenter",
            "Karpenter says only that it can't replace these nodes with a cheaper one. Why not?",
            load="deploy/checkout=wave:low=1,high=11,period=1h",
        ),
    )
}
