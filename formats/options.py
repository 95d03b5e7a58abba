"""The user's choices about how to read a file, and the reader's report of the choices that it made."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.meanings.column_names import plain
from nodelens.algorithms.messages import Message, option

# The command line reads the options before it serves the first page, so pandas is imported only on use.
if TYPE_CHECKING:
    import pandas as pd

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}


def _option(label: str, help: str) -> Any:
    return field(default=None, metadata={"label": label, "help": help})


def _pairs_of(given: object, example: str) -> tuple[tuple[str, str], ...]:
    """Return the pairs in a dict, in a list of pairs, or in texts such as "dept=category"."""
    entries = given.items() if isinstance(given, Mapping) else given
    if isinstance(entries, str) or not isinstance(entries, Iterable):
        entries = [entries]
    pairs = {}
    for entry in entries:
        pair = entry.rsplit("=", 1) if isinstance(entry, str) else entry
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise InputError(f"{example}, and {quote(entry)} doesn't.")
        pairs[str(pair[0])] = str(pair[1] or "")
    return tuple(pairs.items())


def _meanings_of(given: object) -> tuple[tuple[str, str], ...]:
    from nodelens.algorithms.meanings.rules import MEANINGS

    pairs = _pairs_of(given, "A meaning names its column, as dept=category does")
    return tuple(
        (name, one_of(f"The meaning of {quote(name)}", meaning, MEANINGS)) for name, meaning in pairs
    )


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
    yearfirst: bool | None = _option("Short years", "Whether 23-03-14 starts with the year.")
    zone: str | None = _option("Time zone", "That of the log's clock, such as Europe/Berlin or +02:00.")
    time_unit: str | None = _option(
        "The times count", "What times that are numbers count, such as seconds; or numbers, for no dates."
    )
    nobody: str | None = _option("Nobody", "What stands for no node in an end, or '' for only an empty cell.")
    within: str | None = _option(
        "Ids count within", "A column for each of whose values the ids start again, or '' for none."
    )
    zeros: str | None = _option("Pairs with 0", "In a table of all pairs: skip or keep.")
    meanings: tuple[tuple[str, str], ...] | None = _option(
        "Meanings", "What a column means, such as dept=category or km=length. It may repeat."
    )
    repeats: str | None = _option("Repeated edges", "How their weights merge: sum, mean, max, min or first.")
    project: str | None = _option("Project onto", "One side of a two-mode graph.")
    network: str | None = _option("Network", "What to link, such as values, survey, coauthors or keywords.")
    link: tuple[str, ...] | None = _option(
        "Link the values of", "A column whose values become nodes. It may repeat."
    )
    by: str | None = _option("If they share", "The column whose values link them, or '' for the row.")
    split: str | None = _option("Lists in cells", "What stands between a cell's values, or '' for no lists.")
    counting: str | None = _option("Counting", "full or fractional.")
    normalise: str | None = _option("Normalise", "association, cosine or jaccard.")
    least: int | None = _option("Least count", "Leave out the nodes that occur less often.")
    least_shared: int | None = _option("Least in common", "Leave out the pairs that share less.")
    most: int | None = _option("Cap on a row", "How many of a row's values are linked: 500 unless you say.")
    threshold: float | None = _option(
        "Threshold", "Of a matrix: the weakest cell, or the longest distance, to keep."
    )
    ends: str | None = _option("Links name nodes by", "In D3's JSON: ids or positions.")
    key: str | None = _option("Node table's column", "The one that is matched with the nodes.")
    on: str | None = _option("Matched with", "A column of the nodes, or id.")
    unmatched: str | None = _option(
        "Its other rows", "Those of a node table that match no node: add or skip."
    )
    tables: tuple[tuple[str, str], ...] | None = _option(
        "Tables", "What a linked table holds: Name=things, Name=ties, or Name=out for nothing. It may repeat."
    )
    refers: tuple[tuple[str, str], ...] | None = _option(
        "References",
        "Table.column=Other for the table that it refers to, =new Type to make it a type, =its name to name "
        "the nodes by it, or = for none. It may repeat.",
    )
    both_ways: tuple[str, ...] | None = _option(
        "Without direction", "A kind of tie among linked tables that has no direction. It may repeat."
    )
    step: str | None = _option(
        "Sum the rows by", "In a log: hour, day, week, month, year, a number, or all for no time."
    )
    where: tuple[str, ...] | None = _option(
        "Only rows where",
        "In a log, a test of the rows such as 'amount>=100' or 'kind=call,text'. It may repeat.",
    )
    thesaurus: tuple[tuple[str, str], ...] | None = _option(
        "Thesaurus", "A table of names, and of those that replace them."
    )

    def __post_init__(self) -> None:
        """Turn the lists that callers may give into tuples, since options must be able to serve as a key."""
        for name in ("link", "both_ways", "where"):
            if (given := getattr(self, name)) is not None:
                listed = given if isinstance(given, list | tuple) else [given]
                object.__setattr__(self, name, tuple(map(str, listed)) or None)
        for name, example in (("tables", "Album=things"), ("refers", "Album.ArtistId=Artist")):
            if (given := getattr(self, name)) is not None:
                pairs = _pairs_of(given, f"An entry of {name} has two sides, as {example} does")
                object.__setattr__(self, name, pairs or None)
        if self.step is not None:
            object.__setattr__(self, "step", str(self.step))
        if self.thesaurus is not None:
            from nodelens.algorithms.cleaning.thesaurus import entries_of

            object.__setattr__(self, "thesaurus", entries_of(self.thesaurus))
        if self.meanings is not None:
            object.__setattr__(self, "meanings", _meanings_of(self.meanings) or None)

    def meaning_of(self, column: str) -> str | None:
        """Return what the user says that a column means. Its name may be in another letter case."""
        given = self.meanings or ()
        exact = [meaning for name, meaning in given if name == column]
        alike = [meaning for name, meaning in given if plain(name) == plain(column)]
        return next(iter(exact or alike), None)


# What the option network can ask for, with a title for each.
TABLE_NETWORKS = {
    "edges": "Each row is a link",
    "values": "Values that share a row",
    "rows": "Rows that share a value",
    "two_mode": "Two kinds of node",
    "survey": "Who names whom",
}
MATRIX_NETWORKS = {"matrix": "Each cell is a link", "correlation": "Correlations", "distance": "Distances"}
PAPER_NETWORKS = {
    "coauthors": "Co-authors",
    "keywords": "Keywords",
    "countries": "Countries",
    "cocitation": "Co-citation",
    "coupling": "Coupling",
}
LINKED = "linked"
NETWORKS = TABLE_NETWORKS | MATRIX_NETWORKS | PAPER_NETWORKS | {LINKED: "Linked tables"}
LISTS = ("link", "meanings", "tables", "refers", "both_ways", "where")  # the options that take several values


TEXT_OPTIONS = ("encoding", "separator", "decimal", "header")  # those that apply to any table in a text


class AmbiguousInput(InputError):
    """The file can be read in more than one way, and one option settles it."""

    def __init__(self, doubt: str, name: str, settings: str, line: int | None = None) -> None:
        if settings.startswith(("True", "'.'")):  # Python's spelling of a menu's choices
            self._advice = Message(" Set ", option(name, settings), ".")
        else:
            self._advice = Message(" Set ", option(name), " to ", settings, ".")
        self._name = name
        super().__init__(Message(doubt, self._advice), line)

    @property
    def option(self) -> str:
        return self._name

    @property
    def without_advice(self) -> Message:
        return Message(*self.message.parts[: -len(self._advice.parts)])


class Answer(NamedTuple):
    label: str
    options: dict[str, Any]  # the reading options that give it


class Question(NamedTuple):
    """A doubt, which the preview asks with a button for each answer."""

    text: str
    option: str  # the one that settles it
    settings: str  # what to set that to, for a message
    answers: list[Answer]


class TableSummary(NamedTuple):
    """What the import preview shows of one of several linked tables."""

    name: str
    rows: int
    role: str
    key: str | None
    refers: dict[str, str]  # for each column, the type that it refers to, "its name" or ""


@dataclass
class ReadReport:
    """The choices that a reader made, for the import preview. After an error, those until then."""

    chosen: dict[str, Any] = field(default_factory=dict)  # by option, for those that apply to this file
    offered: dict[str, list[Any]] = field(default_factory=dict)  # where the values depend on the file
    reasons: dict[str, str] = field(default_factory=dict)  # by option
    questions: list[Question] = field(default_factory=list)
    networks: dict[str, str] = field(
        default_factory=dict
    )  # those that the file could give, each in a sentence
    counts: str | None = (
        None  # where nodes are linked by what they share, the column that counts how often each occurs
    )
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # the first few, each with its line
    margin: int = 0  # empty columns to the left of the table in those rows
    file_column: str | None = None  # of stacked files, the column that tells their rows apart
    end_columns: dict[str, str] = field(default_factory=dict)  # each that describes an end, with its role
    node_files: list[str] = field(default_factory=list)  # of the files that came together, those joined
    skipped_files: list[str] = field(default_factory=list)  # and those with another network
    lists_nodes: bool = False  # whether it was refused as a table of nodes
    declared_direction: bool | None = None  # what the file itself says
    y_up: bool = False  # whether y grows upward in the file's positions
    has_numbered_rows: bool = False  # it is a matrix without names, so its nodes go by their order
    tables: list[TableSummary] = field(default_factory=list)  # of linked tables
    schema: "pd.DataFrame | None" = None  # of their graph
    type_counts: dict[str, int] = field(default_factory=dict)

    def record(self, option: str, chosen: object, offered: Iterable[object] | None = None) -> None:
        self.chosen[option] = chosen
        if offered is not None:
            self.offered[option] = list(offered)

    def ask(self, question: Question) -> NoReturn:
        """Stop the reading, since any answer that it took might be wrong."""
        self.questions.append(question)
        raise AmbiguousInput(question.text, question.option, question.settings)

    def take_from_table(self, other: "ReadReport") -> None:
        """Copy the choices and questions of a node table's report.

        Some options hold for node tables too, so the preview must offer them.
        """
        for name in ("key", "on", "unmatched"):
            if name in other.chosen:
                self.record(name, other.chosen[name], other.offered[name])
        for name in ("dayfirst", "yearfirst"):
            if name in other.chosen:
                self.chosen.setdefault(name, other.chosen[name])
        self.questions += [question for question in other.questions if question not in self.questions]


def options_as_dict(options: ReadOptions) -> dict[str, Any]:
    """Return the options that are set."""
    return {name: value for name, value in vars(options).items() if value is not None}


def options_from(given: Any) -> ReadOptions:
    """Return the options in a dict from a file, which may hold anything."""
    declared = {option.name: option.type for option in fields(ReadOptions)}
    for name, value in dict(given).items():
        is_a_list = one_of("A reading option", name, declared) in (*LISTS, "thesaurus")
        allowed = list | tuple if is_a_list else declared[name] | int
        if not isinstance(value, allowed):
            raise InputError(f"The option {name} can't be {quote(value)}.")
    return ReadOptions(**given)
