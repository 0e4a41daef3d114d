"""Everything whyscale raises on purpose. "Does not fit" and "cannot tell" are results, never exceptions."""

from collections.abc import Iterable

_NAMES_SHOWN = 5


class WhyscaleError(Exception):
    """The question could not be answered. The message is one sentence with the cause and the next step."""


class InputError(WhyscaleError):
    """A file or an object is unusable."""


class UsageError(WhyscaleError):
    """An argument or a setting is wrong."""


class ClusterError(WhyscaleError):
    """A server could not be chosen, reached or read."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing when no name is close."""
    import difflib

    close = difflib.get_close_matches(word, sorted(known), n=3)
    return f" Did you mean {' or '.join(close)}?" if close else ""


def there_are(known: Iterable[str]) -> str:
    """A sentence to append to an error: the first few names, and how many it leaves out."""
    names = sorted(set(known))
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return f" There {'is' if len(names) == 1 else 'are'}: {', '.join(names[:_NAMES_SHOWN]) or 'none'}{more}."
