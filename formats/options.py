"""The user's choices about how to read a file, and the reader's account of the choices that it made."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from nodelens.algorithms.errors import InputError

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}


def _option(label: str, help: str) -> Any:
    return field(default=None, metadata={"label": label, "help": help})


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the file. The command line and the import preview derive from these fields."""

    directed: bool | None = _option("Direction", "Overrule the file.")
    sheet: str | None = _option("Edges from", "The sheet, or the file among several, that holds the edges.")
    relation: str | None = _option("Relation", "One of a file's relations or matrices, by name or number.")
    format: str | None = _option("Read as", "Such as edgelist, adjlist, matrix, pajek or sif.")
    encoding: str | None = _option("Encoding", "Such as utf-8 or cp1250.")
    separator: str | None = _option("Separator", "One character, or tab or space.")
    decimal: str | None = _option("Decimal mark", "A point or a comma.")
    header: int | None = _option("Header", "The header's line, or 0 for none.")
    source: str | None = _option("Source", "A column, by name or number.")
    target: str | None = _option("Target", "A column, by name or number.")
    weight: str | None = _option("Weight", "A column, by name or number, or '' for none.")
    repeats: str | None = _option("Repeated edges", "How their weights merge: sum, mean, max, min or first.")
    project: str | None = _option("Project onto", "One side of a two-mode graph.")


TEXT_OPTIONS = ("encoding", "separator", "decimal", "header")  # those that apply to any table in a text


class AmbiguousInput(InputError):
    """The file can be read in more than one way, and the named ``option`` settles it."""

    def __init__(self, doubt: str, option: str, settings: str, line: int | None = None) -> None:
        self.option, self._advice = option, f" Set the option {option} to {settings}."
        super().__init__(doubt + self._advice, line)

    @property
    def doubt(self) -> str:
        """The message without its advice, for where the options are menus."""
        return str(self).removesuffix(self._advice)


@dataclass
class Account:
    """It grows as reading goes, so after an error it shows how far that came."""

    chosen: dict[str, Any] = field(default_factory=dict)  # by option, for those that apply to this file
    offered: dict[str, list[Any]] = field(default_factory=dict)  # where the values depend on the file
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # the first few, each with its line
    margin: int = 0  # empty columns to the left of the table in those rows
    lists_nodes: bool = False  # whether it was refused as a table of nodes
    y_up: bool = False  # whether y grows upward in the file's positions
    project: Any = None  # what a .nodelens file holds besides its graph

    def record(self, option: str, chosen: Any, offered: Iterable[Any] | None = None) -> None:
        self.chosen[option] = chosen
        if offered is not None:
            self.offered[option] = list(offered)
