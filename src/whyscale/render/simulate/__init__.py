"""The result of `simulate`: its document, its sentences and its charts."""
