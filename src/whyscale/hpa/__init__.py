"""The HorizontalPodAutoscaler controller.

A decision needs no cluster: `plan_of` an HPA once, then at each sync `propose` for each metric and `reconcile`.
"""

from whyscale.hpa.judge import HpaJudge, judge_hpas
from whyscale.hpa.verdict import HpaVerdict

__all__ = ["HpaJudge", "HpaVerdict", "judge_hpas"]
