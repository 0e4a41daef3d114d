"""The only code that reads the outside: files, the API server, Prometheus and logs."""
