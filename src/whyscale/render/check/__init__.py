"""What `check` answers: the document, and its forms for a terminal, SARIF and GitHub."""
