"""What `what-if` says."""
