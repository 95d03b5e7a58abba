"""Notes that need a look. They come before those that only say what was done."""

from collections.abc import Iterable

from nodelens.algorithms.messages import Message


class Caution(Message):
    """A note about something that was left out, or that only the user can vouch for."""


def cautions_first(notes: Iterable[str]) -> list[str]:
    """Return each note once, and none as a caution any more."""
    ordered = sorted(dict.fromkeys(notes), key=lambda note: not isinstance(note, Caution))
    return list(map(Message, ordered))
