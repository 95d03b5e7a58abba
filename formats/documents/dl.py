"""UCINET's DL: a header of keywords, and then matrices or lists."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.core.merging import is_mirrored
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents import words
from nodelens.formats.documents.dl_header import MATRICES, Header, Row, parse_header
from nodelens.formats.numeric.matrices import Relation, graph_of_relations, matrix_relation, two_mode_nodes
from nodelens.formats.source import Source


def recognises(head: str) -> bool:
    return bool(
        re.match(r"dl[\s,]+(n[rcm]?\s*[=\s]\s*\d|format\b|(row |col\w* )?labels)", head, re.IGNORECASE)
    )


class _Side:
    """The rows or the columns. UCINET matches labels in any letter case."""

    def __init__(self, header: Header, side: str) -> None:
        self.size = header.size(side)
        self.embedded = side in header.embedded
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
        else:
            unseen = len(self._names)
            place = self._places.get(word, self._places.get(word.casefold(), unseen))
            if place == unseen:
                self._places[word.casefold()] = place
                self._names.append(str(word))
        if not 0 <= place < self.size:
            raise InputError(
                f"{quote(word)} is not among the {self.size:,} nodes that the header declares.", line
            )
        return place

    def ids(self) -> pd.Index:
        """Return the id of each row or column. A node that has no label goes by its number."""
        rest = (str(place + 1) for place in range(len(self._names), self.size))
        return pd.Index(
            [*self._names, *(f"node {one}" if one in self._places else one for one in rest)], dtype=str
        )


def _matrices(header: Header, data: list[Row], rows: _Side, columns: _Side) -> Iterator[sparse.coo_array]:
    stream = ((word, line) for line, row in data for word in row)

    def take() -> tuple[str, int]:
        if (found := next(stream, None)) is None:
            last_line = data[-1][0] if data else 1
            raise InputError("The data end before the matrix does. Is the file cut short?", last_line)
        return found

    for _ in range(header.sizes.get("nm", 1)):
        order = [columns.place(*take()) if columns.embedded else place for place in range(columns.size)]
        cells: list[tuple[int, int, float]] = []
        for index in range(rows.size):
            row = rows.place(*take()) if rows.embedded else index
            first = index if header.layout == "upperhalf" else 0
            stop = index + 1 if header.layout == "lowerhalf" else columns.size
            for column in range(first, stop):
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


def _lists(header: Header, data: list[Row], rows: _Side, columns: _Side) -> Iterator[Records]:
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
                head = columns.place(rest[0], line)
                weight = words.number(rest[1], "weight", line) if len(rest) == 2 else 1.0
                ties.append((tail, head, weight))
            else:
                raise InputError("Expected two nodes and perhaps a weight.", line)
        tails, heads, weights = np.array([tie for tie in ties if tie[2]]).reshape(-1, 3).T
        weight_column = {"weight": weights} if (weights != 1).any() else {}
        values = pd.DataFrame(weight_column, range(len(weights)))
        yield Records(tails.astype(int), heads.astype(int), values)


def read(source: Source) -> Graph:
    header, data = parse_header(source.text)
    rows = _Side(header, "row")
    columns = _Side(header, "column")
    limits.check("relations", count := header.sizes.get("nm", 1), limits.PARTS)
    names = header.labels.get("matrix", [])
    if not count or (
        header.layout != "fullmatrix" and rows.size != columns.size and header.layout[-1] != "2"
    ):
        raise InputError(f"The header's sizes don't fit the format {header.layout}.", 1)
    if len(names) != count:
        names = [str(number) for number in range(1, count + 1)]
    kinds = source.choose_kinds(names)
    if header.layout in MATRICES:
        matrices = list(_matrices(header, data, rows, columns))
        named = [side for side in (rows, columns) if side.is_named] or [rows]
        sides = (named[0], named[-1]) if not header.two_mode else (rows, columns)
        relations = {
            kind: matrix_relation(matrices[place], sides[0].ids(), sides[1].ids(), source)
            for place, kind in kinds.items()
        }
        return graph_of_relations(relations, source)
    heads = columns if header.two_mode else rows
    lists = list(_lists(header, data, rows, heads))
    relations = {kind: _list_relation(lists[place], header, rows, columns) for place, kind in kinds.items()}
    return graph_of_relations(relations, source)


def _list_relation(records: Records, header: Header, rows: _Side, columns: _Side) -> Relation:
    if header.two_mode:
        nodes = two_mode_nodes(rows.ids(), columns.ids())
        return Relation(nodes, records._replace(targets=records.targets + rows.size), False, False)
    return Relation(rows.ids(), records, not is_mirrored(records), True)
