"""What `fix` says."""
