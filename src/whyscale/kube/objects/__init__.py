"""Wire types. They declare only the fields that the engine reads, so nothing else is ever decoded or kept."""
