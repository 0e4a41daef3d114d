"""`serve`: asks `explain` again on an interval, and serves its last answer over HTTP."""
