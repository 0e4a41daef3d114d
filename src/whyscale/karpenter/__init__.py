"""Karpenter: what it launches for pending pods, which nodes it removes or replaces, and why it keeps the rest."""
