"""Which changes free nodes: each is tried on paper, and only what the engine confirms is offered."""
