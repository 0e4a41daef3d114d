"""Kubernetes objects from files, in the forms that people save them."""

from whyscale.sources.files.reader import read_files

__all__ = ["read_files"]
