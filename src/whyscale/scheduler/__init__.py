"""kube-scheduler: where a pod may run, asked of all nodes at once, on a placement with cheap undo."""
