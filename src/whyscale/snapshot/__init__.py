"""A redacted copy of a cluster that gives the same verdicts."""
