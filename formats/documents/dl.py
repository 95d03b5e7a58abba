"""UCINET's DL: a header of keywords, and then matrices or lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.merging import Edges, is_mirrored
from nodelens.formats.documents import words
from nodelens.formats.matrices import matrix_graph, two_mode_nodes
from nodelens.formats.source import Source

_MATRICES = ("fullmatrix", "upperhalf", "lowerhalf")
_LISTS = ("edgelist1", "edgelist2", "nodelist1", "nodelist2", "nodelist1b")
_SHORT = {
    "fm": "fullmatrix",
    "uh": "upperhalf",
    "lh": "lowerhalf",
    "edgelist": "edgelist1",
    "nodelist": "nodelist1",
}
_SIDES = {"row": "row", "col": "column", "column": "column", "level": "matrix", "matrix": "matrix"}
_KEYWORD = re.compile(
    r"""\b(?P<size>n|nr|nc|nm)\b[\s=,]*(?P<count>\d+)
    | \bformat[\s=]*(?P<layout>\w+)
    | \bdiagonal[\s=]*(?P<diagonal>present|absent)
    | \b(?:(?P<side>row|col|column|level|matrix)\s+)?labels\s*(?:(?P<embedded>embedded)\s*:?|:)
    | \b(?P<data>data)\s*:""",
    re.IGNORECASE | re.VERBOSE,
)
_LABELS_END = re.compile(
    r'"[^"\n]*"|(\b(?:(?:row|col|column|level|matrix)\s+)?labels\s*(?:embedded|:)|\bdata\s*:|\b(?:format|diagonal|nm)\s*=)',
    re.IGNORECASE,
)

Row = tuple[int, list[str]]  # a line's number and its words


def recognises(head: str) -> bool:
    return bool(
        re.match(r"dl[\s,]+(n[rcm]?\s*[=\s]\s*\d|format\b|(row |col\w* )?labels)", head, re.IGNORECASE)
    )


def _rows(text: str, first_line: int) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), first_line):
        spaced = re.sub(r'("[^"]*")|,', lambda match: match[1] or " ", line) if "," in line else line
        if found := words.split_words(spaced, number):
            yield number, found


@dataclass
class _Header:
    sizes: dict[str, int] = field(default_factory=dict)
    layout: str = "fullmatrix"
    diagonal: bool = True
    labels: dict[str, list[str]] = field(default_factory=dict)  # of "row", "column" and "matrix"
    embedded: set[str] = field(default_factory=set)

    @property
    def two_mode(self) -> bool:
        if self.layout in _LISTS:
            return self.layout.endswith("2")
        rows, columns = (self.labels.get(side) for side in ("row", "column"))
        return self.size("row") != self.size("column") or bool(rows and columns and set(rows) != set(columns))

    def size(self, side: str) -> int:
        size = self.sizes.get("nr" if side == "row" else "nc", self.sizes.get("n"))
        if size is None:
            raise InputError("The DL header must give the size, as N or as NR and NC.", 1)
        limits.check("nodes", size, limits.NODES)
        return size


def _parse_header(text: str) -> tuple[_Header, list[Row]]:
    header, at = _Header(), len(re.findall(r"^\s*(?:dl\b)?", text, re.IGNORECASE)[0])
    while True:
        match = _KEYWORD.search(text, at)
        if not match:
            raise InputError("The DL file has no DATA: line. Is it cut short?", text.count("\n") + 1)
        line = text.count("\n", 0, match.end()) + 1
        if unknown := text[at : match.start()].strip(" \t\n,"):
            raise InputError(f"{quote(unknown)} is no DL keyword that nodelens knows.", line)
        at = match.end()
        if match["data"]:
            return header, list(_rows(text[at:], line))
        if match["size"]:
            header.sizes[match["size"].lower()] = words.count(match["count"], "a size", line)
        elif match["layout"]:
            name = re.sub(
                r"^([en])l(?=\d)",
                lambda short: {"e": "edgelist", "n": "nodelist"}[short[1]],
                match["layout"].lower(),
            )
            header.layout = _SHORT.get(name, name)
            if header.layout not in (*_MATRICES, *_LISTS):
                raise InputError(
                    f"The format {quote(name)} is none of {', '.join(_MATRICES + _LISTS)}.", line
                )
        elif match["diagonal"]:
            header.diagonal = match["diagonal"].lower() == "present"
        else:
            sides = [_SIDES[match["side"].lower()]] if match["side"] else ["row", "column"]
            if match["embedded"]:
                header.embedded.update(sides)
                continue
            end = next((found.start() for found in _LABELS_END.finditer(text, at) if found[1]), len(text))
            names = [str(word) for _, row in _rows(text[at:end], line) for word in row]
            header.labels |= dict.fromkeys(sides, names)
            at = end


class _Side:
    """The rows or the columns. UCINET matches labels in any letter case."""

    def __init__(self, header: _Header, side: str) -> None:
        self.size, self.embedded = header.size(side), side in header.embedded
        self._names = list(header.labels.get(side, []))
        self._places = {name.casefold(): place for place, name in enumerate(self._names)}
        self._places |= {name: place for place, name in enumerate(self._names)}
        if self._names and len(self._names) != self.size:
            raise InputError(f"The header has {len(self._names):,} labels for {self.size:,} {side}s.")

    @property
    def is_named(self) -> bool:
        return bool(self._names)

    def place(self, word: str, line: int) -> int:
        if not self.embedded:
            place = words.count(word, "a node's number, as the labels are not embedded", line) - 1
        elif (place := self._places.get(word, self._places.get(word.casefold(), len(self._names)))) == len(
            self._names
        ):
            self._places[word.casefold()] = place
            self._names.append(str(word))
        if not 0 <= place < self.size:
            raise InputError(
                f"{quote(word)} is not among the {self.size:,} nodes that the header declares.", line
            )
        return place

    def ids(self) -> pd.Index:
        """A node that has no label goes by its number."""
        rest = (str(place + 1) for place in range(len(self._names), self.size))
        return pd.Index(
            [*self._names, *(f"node {one}" if one in self._places else one for one in rest)], dtype=str
        )


def _matrices(header: _Header, data: list[Row], rows: _Side, columns: _Side) -> Iterator[sparse.coo_array]:
    stream = ((word, line) for line, row in data for word in row)

    def take() -> tuple[str, int]:
        if (found := next(stream, None)) is None:
            raise InputError(
                "The data end before the matrix does. Is the file cut short?", data[-1][0] if data else 1
            )
        return found

    for _ in range(header.sizes.get("nm", 1)):
        order = [columns.place(*take()) if columns.embedded else place for place in range(columns.size)]
        cells: list[tuple[int, int, float]] = []
        for index in range(rows.size):
            row = rows.place(*take()) if rows.embedded else index
            first = index if header.layout == "upperhalf" else 0
            for column in range(first, index + 1 if header.layout == "lowerhalf" else columns.size):
                if column == index and not header.diagonal:
                    continue
                word, line = take()
                if word not in ("0", ".") and word.lower() != "na":
                    cells.append((row, order[column], words.number(word, "cell", line)))
        if header.layout != "fullmatrix":
            cells += [(head, tail, value) for tail, head, value in cells if tail != head]
        tails, heads, values = np.array(cells).reshape(-1, 3).T
        yield sparse.coo_array((values, (tails.astype(int), heads.astype(int))), (rows.size, columns.size))
    if extra := next(stream, None):
        raise InputError(
            f"The data go on past the size that the header gives, with {quote(extra[0])}.", extra[1]
        )


def _lists(header: _Header, data: list[Row], rows: _Side, columns: _Side) -> Iterator[Edges]:
    groups: list[list[Row]] = [[]]
    for line, row in data:
        if row in (["!"], ["|"]):
            groups.append([])
        else:
            groups[-1].append((line, row))
    expected = header.sizes.get("nm", 1)
    if len(groups) < expected or any(groups[expected:]):
        raise InputError(f"The header declares {expected} relations, and the data have {len(groups)}.")
    for group in groups[:expected]:
        ties: list[tuple[int, int, float]] = []
        for index, (line, (first, *rest)) in enumerate(group):
            if header.layout == "nodelist1b":
                if words.count(first, "a count", line) != len(rest) or index >= rows.size:
                    raise InputError(
                        "This row doesn't have as many nodes as it says, or is one too many.", line
                    )
                tail = index
            else:
                tail = rows.place(first, line)
            if header.layout.startswith("node"):
                ties += [(tail, columns.place(word, line), 1) for word in rest]
            elif len(rest) in (1, 2):
                ties.append(
                    (tail, columns.place(rest[0], line), words.number([*rest, "1"][1], "weight", line))
                )
            else:
                raise InputError("Expected two nodes and perhaps a weight.", line)
        tails, heads, weights = np.array([tie for tie in ties if tie[2]]).reshape(-1, 3).T
        values = pd.DataFrame({"weight": weights} if (weights != 1).any() else {}, range(len(weights)))
        yield Edges(tails.astype(int), heads.astype(int), values)


def read(source: Source) -> Graph:
    header, data = _parse_header(source.text)
    rows, columns = _Side(header, "row"), _Side(header, "column")
    limits.check("relations", count := header.sizes.get("nm", 1), limits.PARTS)
    names = header.labels.get("matrix", [])
    if not count or (
        header.layout != "fullmatrix" and rows.size != columns.size and header.layout[-1] != "2"
    ):
        raise InputError(f"The header's sizes don't fit the format {header.layout}.", 1)
    chosen = source.choose_relation(names if len(names) == count else [str(n + 1) for n in range(count)])
    if header.layout in _MATRICES:
        matrix = list(_matrices(header, data, rows, columns))[chosen]
        named = [side for side in (rows, columns) if side.is_named] or [rows]
        sides = (named[0], named[-1]) if not header.two_mode else (rows, columns)
        return matrix_graph(matrix, sides[0].ids(), sides[1].ids(), source)
    edges = list(_lists(header, data, rows, columns if header.two_mode else rows))[chosen]
    if header.two_mode:
        nodes = two_mode_nodes(rows.ids(), columns.ids())
        return source.graph(nodes, edges.sources, edges.targets + rows.size, edges.data, False)
    return source.graph(rows.ids(), *edges, not is_mirrored(edges))
