"""One cluster, immutable and indexed: nodes, pod shapes, workloads, budgets, node groups and settings."""
