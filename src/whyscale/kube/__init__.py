"""Kubernetes as it is on the wire: objects, quantities, selectors, durations and versions."""
