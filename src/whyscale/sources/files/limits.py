"""How much input is too much. The limits on YAML's nesting and aliases are in `kube.yaml`."""

from whyscale.errors import InputError

MAX_FILE_BYTES = 16 * 2**30
"""After decompression. 5,000 nodes and 150,000 pods take 2 GB as kubectl indents them."""
MAX_OBJECT_BYTES = 16 * 2**20
"""etcd stores no object above 1.5 MiB by default."""
MAX_WAITING_ITEMS = 500_000
"""Items without a kind of their own, in a list that states its kind after them."""
MAX_COMPRESSION_RATIO = 250
"""Applies to what expands beyond MAX_OBJECT_BYTES."""


def past_limit(place: str, what: str, limit: int) -> InputError:
    size = f"{limit >> 30} GiB" if limit >= 2**30 else f"{limit >> 20} MiB"
    return InputError(f"{place}: {what} may take at most {size}; check that this is the file you meant.")
