"""Which nodes can be emptied, and in which order their pods must be evicted for the scheduler to place them all."""
