"""Notes that need a look. They come before those that only say what was done."""

from collections.abc import Iterable


class Caution(str):
    """A note about something that was left out, or that only the user can vouch for."""


def cautions_first(notes: Iterable[str]) -> list[str]:
    """Return each note once, as plain text."""
    ordered = sorted(dict.fromkeys(notes), key=lambda note: not isinstance(note, Caution))
    return list(map(str, ordered))
