"""Messages that know which options they mention, so that a page can name its controls in their place."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self


class Mention(NamedTuple):
    """A part of a message that is about one option or parameter."""

    name: str
    words: str  # what someone who writes Python, or types a command, reads
    is_for_reading: bool = False  # it is one of the options for reading a file


def option(name: str, setting: str = "") -> Mention:
    """Return the mention of a reading option. A ``setting`` is one that a menu would show by itself."""
    words = f"the option {name} to {setting}" if setting else f"the option {name}"
    return Mention(name, words, True)


def parameter(name: str) -> Mention | str:
    """Return the mention of a function's parameter, or the name itself if that is a phrase already."""
    return Mention(name, name) if name.isidentifier() and name.islower() else name


class Message(str):
    """A text that keeps its parts. Join it to others with ``Message(...)``, as an f-string loses them."""

    parts: tuple[str | Mention, ...]

    def __new__(cls, *given: str | Mention) -> Self:
        parts: list[str | Mention] = []
        for part in given:
            parts += part.parts if isinstance(part, Message) else [part]
        words = (one if isinstance(one, str) else one.words for one in parts)
        message = super().__new__(cls, "".join(words))
        message.parts = tuple(parts)
        return message

    @property
    def mentions(self) -> list[Mention]:
        return [part for part in self.parts if isinstance(part, Mention)]

    def worded(self, name_of: Callable[[Mention], str]) -> str:
        """Return the text, with other words for each option that it mentions."""
        words = (part if isinstance(part, str) else name_of(part) for part in self.parts)
        return "".join(words)


def how_to_change(name: str) -> Message:
    """Return the sentence with which a note points to the reading option that would change what was done."""
    return Message("To change that, set ", option(name), ".")


def as_plain_data(text: str) -> str | list[str | Mention]:
    """Return what JSON can hold of a message: its text, or its parts if it mentions an option."""
    message = Message(text)
    return list(message.parts) if message.mentions else str(message)


def from_plain_data(given: str | Iterable[Any]) -> str:
    if not isinstance(given, list):
        return str(given)
    parts: list[str | Mention] = []
    for part in given:
        if isinstance(part, str):
            parts.append(part)
        else:
            parts.append(Mention(str(part[0]), str(part[1]), bool(part[2])))
    return Message(*parts)
