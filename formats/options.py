"""The user's choices about how to read a file, and the reader's report of the choices that it made."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from nodelens.algorithms.errors import InputError

if TYPE_CHECKING:
    from nodelens.formats.project import Project

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}


def _option(label: str, help: str) -> Any:
    return field(default=None, metadata={"label": label, "help": help})


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the file. The command line and the import preview derive from these fields."""

    directed: bool | None = _option("Direction", "Overrule the file.")
    sheet: str | None = _option("Edges from", "The sheet, or the file among several, that holds the edges.")
    relation: str | None = _option(
        "Relation", "Only one of a file's relations or matrices, by name or number."
    )
    format: str | None = _option("Read as", "Such as edgelist, adjlist, matrix, pajek or sif.")
    encoding: str | None = _option("Encoding", "Such as utf-8 or cp1250.")
    separator: str | None = _option("Separator", "One character, or tab or space.")
    decimal: str | None = _option("Decimal mark", "A point or a comma.")
    header: int | None = _option("Header", "The header's line, or 0 for none.")
    source: str | None = _option("Source", "A column, by name or number.")
    target: str | None = _option("Target", "A column, by name or number.")
    weight: str | None = _option("Weight", "A column, by name or number, or '' for none.")
    time: str | None = _option("Time", "A column, by name or number, or '' for none.")
    end: str | None = _option("End", "The column that says until when a record lives, or '' for none.")
    kind: str | None = _option("Kind", "The column that gives each record's kind of tie, or '' for none.")
    dayfirst: bool | None = _option("Dates", "Whether 03/04/2023 starts with the day or the month.")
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


class Answer(NamedTuple):
    label: str
    options: dict[str, Any]  # the reading options that give it


class Question(NamedTuple):
    """A doubt that didn't stop the reading. The reader took the likeliest answer, and the preview asks."""

    text: str
    settled_by: str  # such as "the option dayfirst"
    answers: list[Answer]


@dataclass
class ReadReport:
    """The choices that a reader made, for the import preview. After an error, those until then."""

    chosen: dict[str, Any] = field(default_factory=dict)  # by option, for those that apply to this file
    offered: dict[str, list[Any]] = field(default_factory=dict)  # where the values depend on the file
    reasons: dict[str, str] = field(default_factory=dict)  # by option
    questions: list[Question] = field(default_factory=list)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # the first few, each with its line
    margin: int = 0  # empty columns to the left of the table in those rows
    lists_nodes: bool = False  # whether it was refused as a table of nodes
    y_up: bool = False  # whether y grows upward in the file's positions
    project: "Project | None" = None  # what a .nodelens file holds besides its graph

    def record(self, option: str, chosen: Any, offered: Iterable[Any] | None = None) -> None:
        self.chosen[option] = chosen
        if offered is not None:
            self.offered[option] = list(offered)

    def take_dates_from(self, other: "ReadReport") -> None:
        """The option dayfirst holds for node tables too, so the preview must offer it for their dates."""
        if "dayfirst" in other.chosen:
            self.chosen.setdefault("dayfirst", other.chosen["dayfirst"])
        self.questions += [question for question in other.questions if question not in self.questions]
