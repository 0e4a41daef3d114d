"""Reports as one HTML file that needs no network. Each command's page is in the module of its name."""
