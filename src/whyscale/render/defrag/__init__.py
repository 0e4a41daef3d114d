"""The document that `defrag` answers with, and its text."""
