"""A file on its way to becoming a graph, with the user's choices about how to read it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import Any

from charset_normalizer import from_bytes

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph

# A short file fits dozens of code pages equally well, so only the common ones compete.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932"]


class AmbiguousInput(InputError):
    """The file can be read in more than one way. The message names the option that settles it."""


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the file."""

    directed: bool | None = None
    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None  # the header's line, or 0 for none
    source: str | None = None
    target: str | None = None
    weight: str | None = None  # a column, or "" for none
    repeats: str = "sum"


@dataclass
class Source:
    name: str
    data: bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    notes: list[str] = field(default_factory=list)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def text(self) -> str:
        """The content, with every line ending in a line feed."""
        encodings = [self.options.encoding] if self.options.encoding else _ENCODINGS
        match = from_bytes(self.data, cp_isolation=encodings, threshold=1.0).best()
        if match is None and self.options.encoding:
            raise InputError(f"The file can't be read in the encoding {quote(self.options.encoding)}.")
        text = str(match).removeprefix("\ufeff")
        if match is None or "\0" in text:
            raise InputError("This is a binary file of a kind that nodelens can't read.")
        if not match.encoding.startswith(("utf", "ascii")):
            self.notes.append(f"The text is not UTF-8, and was read as {match.encoding}. Check the accents.")
        if "\r" in text:
            text = re.sub(r"\r(?:\r?\n)?", "\n", text)
        return text

    def graph(self, nodes: Any, sources: Any, targets: Any, edge_data: Any, directed: bool) -> Graph:
        """The graph that a reader found. ``directed`` is what the file says, which the user may overrule."""
        if self.options.directed is not None and self.options.directed != directed:
            directed = self.options.directed
            self.notes.append(f"Read as {'directed' if directed else 'undirected'}, as asked.")
        return Graph(
            nodes,
            sources,
            targets,
            edge_data,
            directed=directed,
            name=self.name,
            notes=self.notes,
            repeats=self.options.repeats,
        )
