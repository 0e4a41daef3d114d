"""Karpenter's verdicts, in words."""
