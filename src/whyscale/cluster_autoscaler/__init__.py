"""Cluster Autoscaler. It looks only at requests, runs the scheduler's filters, and does no scoring."""
