"""The only code that writes to a cluster. It patches the cordon of a node, and posts evictions, and nothing else."""
