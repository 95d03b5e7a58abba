"""A file, or a sheet of one, on its way to becoming a graph."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath

import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Roles
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.names import suggests_a_length
from nodelens.algorithms.messages import Message, option
from nodelens.algorithms.runtime import progress
from nodelens.formats.cautions import Caution
from nodelens.formats.linked.keys import DeclaredKeys
from nodelens.formats.options import ReadOptions, ReadReport
from nodelens.formats.storage.decoding import decode
from nodelens.formats.tables.rows import Rows
from nodelens.formats.values import look_alikes, looks

_BINARY = Message(
    "This is a binary file of a kind that nodelens can't read. If it is text, set ",
    option("encoding"),
    ", such as cp932 or utf_16_le.",
)


def _looks_binary(text: str) -> bool:
    return 30 * len(re.findall("[\x02-\x08\x0e-\x19]", text)) > len(text)


def _note_on_encoding(text: str, encoding: str) -> Caution:
    word = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)
    example = f", which gives {quote(word[0])}" if word else ""
    return Caution(
        f"The text is not UTF-8, and was read as {encoding}{example}. If letters look wrong, set ",
        option("encoding"),
        ", such as cp1251 for Cyrillic.",
    )


@dataclass
class Source:
    name: str
    data: bytes = b""
    options: ReadOptions = field(default_factory=ReadOptions)
    rows: Rows | None = None  # in place of data, where the file came in cells
    container: str | None = None  # the name of the archive or the workbook that held it
    sheet: str | None = None  # its own name, where it is a workbook's only sheet and goes by the file's
    members: list["Source"] = field(default_factory=list)  # the files that were stacked into it
    has_made_up_header: bool = False  # those files have none
    file: str = ""  # the name of the file that was given, in which this was found
    is_newer: bool = False  # as a node table, its values replace those that the nodes have
    declared_direction: bool | None = None  # whether its workbook says that it is directed
    follows_the_order: bool = False  # as a node table, it is for the rows of a matrix without names
    declared_keys: DeclaredKeys | None = None  # if it is a table of a database
    is_whole: bool = True  # and not only the start of a long log
    notes: list[str] = field(default_factory=list)
    report: ReadReport = field(default_factory=ReadReport)

    @classmethod
    def load(cls, path: Path, name: str | None = None) -> "Source":
        try:
            limits.check("bytes in the file", path.stat().st_size, limits.FILE_BYTES)
            return cls(name or path.name, path.read_bytes())
        except OSError as error:
            raise InputError(f"Can't open {quote(name or path)}: {error.strerror}.") from error

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def title(self) -> str:
        """Return the name of its graph."""
        return self.container or self.name

    @cached_property
    def text(self) -> str:
        """Return the content, with every line ending in a line feed."""
        asked = self.options.encoding
        self.report.record("encoding", None)
        try:
            text, encoding = decode(self.data, asked)
        except (LookupError, ValueError) as error:
            if not asked:
                raise InputError(_BINARY) from error
            raise InputError(f"The file can't be read in the encoding {quote(asked)}.") from error
        self.report.record("encoding", encoding)
        if "\0" in text or _looks_binary(text[:4000]):
            raise InputError(_BINARY)
        if not asked and not encoding.startswith("utf"):
            self.notes.append(_note_on_encoding(text, encoding))
        if "\r" in text:
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if fenced := re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL):  # pasted from Markdown
            return fenced[1] + fenced[2]
        return text.removesuffix("\x1a")  # the end-of-file mark of DOS

    def let_go_of_text(self) -> None:
        """Drop the bytes and the text, once they are cut into cells.

        A long file would otherwise be in memory three times.
        """
        self.data = b""
        vars(self).pop("text", None)

    def choose_relation(self, names: Sequence[str], kind: str = "relation") -> int:
        """Return the place of the relation to read: the user's, or else the first.

        A note names the others.
        """
        names = column_names.distinct(list(names), 0)
        wanted = self.options.relation
        if len(names) > 1 or wanted:
            self.report.record("relation", names[0], names)
        chosen = column_names.choose(names, wanted, kind) if wanted else 0
        if len(names) > 1:
            self.report.record("relation", names[chosen])
            others = column_names.listed([*names[:chosen], *names[chosen + 1 :]])
            self.notes.append(f"Read the {kind} {quote(names[chosen])}. The file also holds {others}.")
        return chosen

    def choose_kinds(self, names: Sequence[str]) -> dict[int, str]:
        """Return the relations to read, by place: the user's one, or else all of them as kinds of tie."""
        if len(names) < 2 or self.options.relation:
            chosen = self.choose_relation(names)
            return {chosen: names[chosen]}
        names = column_names.distinct(list(names), 0)
        self.report.record("relation", "", ["", *names])
        self.notes.append(f"Read the relations {column_names.listed(names)} together, as kinds of tie.")
        return dict(enumerate(names))

    def graph(
        self,
        nodes: pd.DataFrame | pd.Index,
        sources: Array,
        targets: Array,
        edge_data: pd.DataFrame,
        directed: bool,
        roles: Roles | None = None,
        repeats: str = "sum",
    ) -> Graph:
        """Return the graph that a reader found. The user may overrule ``directed`` and ``repeats``."""
        progress.report()
        if roles is None and (asked := self.options.time or self.options.end or self.options.kind):
            raise InputError(f"There is no column {quote(asked)}: this file gives its edges no attributes.")
        self.report.record("directed", directed)
        if self.options.directed is not None and self.options.directed != directed:
            directed = self.options.directed
            direction = "directed" if directed else "undirected"
            self.notes.append(f"Read as {direction}, as asked.")
        ids = nodes.index if isinstance(nodes, pd.DataFrame) else nodes
        self.notes += look_alikes.warnings_for(ids.astype(str))
        if isinstance(nodes, pd.DataFrame):
            self.notes += looks.notes_on_colours(nodes, "nodes")
        self.notes += looks.notes_on_colours(edge_data, "edges")
        weight = self.report.chosen.get("weight") or ""
        meaning = self.options.meaning_of(weight)
        if not meaning and suggests_a_length(weight):
            meaning = "length"
        if roles and "weight" in edge_data and meaning and weight != "weight":
            roles = replace(roles, weight=weight)
        if meaning == "length":  # two roads between two towns are not one of twice the length
            repeats = "min"
        graph = Graph(
            nodes,
            sources,
            targets,
            edge_data,
            directed=directed,
            name=self.title,
            notes=self.notes,
            repeats=self.options.repeats or repeats,
            roles=roles,
        )
        if "weight" in edge_data and graph.repeated:
            self.report.record("repeats", repeats)
        return graph
