"""A large CSV file as ranges of bytes. Its start says how all of it is to be read."""

import re
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.messages import Message, option
from nodelens.algorithms.runtime import progress
from nodelens.formats.large.chunks import Chunk
from nodelens.formats.options import AmbiguousInput, ReadOptions, ReadReport
from nodelens.formats.source import Source
from nodelens.formats.tables.delimited import cut_rows, split_rows
from nodelens.formats.tables.feature_table import ALSO_MISSING, holds_amounts, table_in
from nodelens.formats.tables.headers import Table
from nodelens.formats.tables.plain_rows import cut_plain_rows
from nodelens.formats.tables.rows import Cells, Rows, is_empty, matches
from nodelens.formats.tables.values import is_number, numbers

PIECE_BYTES = 8_000_000
_HEAD_BYTES = 1_000_000
_LINE_END = re.compile(rb"\r*\n|\r")


@dataclass(frozen=True)
class Dialect:
    file: str
    names: list[str]
    separator: str
    decimal: str
    margin: int  # empty columns on the left
    amounts: list[str]  # the columns of numbers


@dataclass(frozen=True)
class TextPiece:
    path: Path
    dialect: Dialect
    start: int
    end: int
    first_line: int
    rows: int
    is_last: bool
    places: Sequence[int]  # of the columns that its chunks have

    @property
    def last_line(self) -> int:
        return self.first_line + self.rows - 1

    def only(self, places: Sequence[int]) -> Self:
        return replace(self, places=places)

    def loaders(self, order: int) -> Iterator[Callable[[], Chunk]]:
        yield lambda: self._chunk(order)

    def _rows(self, data: bytes) -> Rows:
        """Return the rows of the piece, whose lines count from 1."""
        text = data.decode()
        separator = self.dialect.separator
        has_fence = self.is_last and text.rstrip().endswith("```")  # pasted from Markdown
        if not has_fence and (rows := cut_plain_rows(data, separator, 1, text.isascii())) is not None:
            return rows
        if b"\r" in data:
            text = _LINE_END.sub(b"\n", data).decode()
        text = text.removesuffix("\x1a")
        if self.is_last:
            text = text.rstrip().removesuffix("```")
        return cut_rows(text, separator)[0]

    def _table(self, data: bytes) -> tuple[pa.Table, Array]:
        """Return the piece's columns, and the line of each row in the file."""
        dialect = self.dialect
        try:
            rows = self._rows(data)
            Table([""] * dialect.margin + dialect.names, rows, 0).check_widths()
        except UnicodeDecodeError as error:
            line = self.first_line + len(_LINE_END.findall(data, 0, error.start))
            raise InputError(
                Message("The file starts as UTF-8, but this line isn't. Set ", option("encoding"), "."), line
            ) from error
        except InputError as error:
            raise InputError(error.cause, self.first_line + (error.line or 1) - 1) from error
        if self.is_last and len(rows) and _ends_in_a_total(rows.column(dialect.margin)):
            rows = rows.take(slice(-1))
        columns = [_with_nulls(rows.column(dialect.margin + place)) for place in self.places]
        table = pa.table(columns, [dialect.names[place] for place in self.places])
        return table, rows.lines.astype(np.int64) + self.first_line - 1

    def _chunk(self, order: int) -> Chunk:
        with self.path.open("rb") as file:
            file.seek(self.start)
            data = file.read(self.end - self.start)
        try:
            table, lines = self._table(data)
        except InputError as error:
            raise error.detached(f"{self.dialect.file}: ") from error
        return Chunk(table, self.dialect.file, lines, order, self.dialect.decimal)


def _with_nulls(cells: Cells) -> Cells:
    """Return the cells, with null for each empty one."""
    empty = is_empty(cells)
    return pc.if_else(empty, None, cells) if empty.any() else cells


def _ends_in_a_total(first_column: Cells) -> bool:
    last = first_column[-1].as_py()
    is_named_so = column_names.plain(last or "") in set(column_names.TOTALS) - {"all"}
    return is_named_so and pc.sum(pc.equal(first_column, last)).as_py() == 1


def _whole_lines(data: bytes) -> bytes:
    """Return the data up to its last row's end, so that no letter or quoted cell is cut in two.

    UTF-16 is returned whole, since a line end has zeros around it there.
    """
    return data if b"\0" in data else data[: _last_row_end(data, b"\n" if b"\n" in data else b"\r")]


def _dialect(source: Source, is_whole: bool) -> tuple[Dialect, int]:
    """Return how the file is to be read, and the line on which its rows start."""
    source.text = text = source.text if is_whole else source.text.rpartition("\n")[0]
    if not is_whole and text.count('"') % 2:
        source.text = text = text[: text.rindex('"')].rpartition("\n")[0]
    rows = split_rows(source)
    if len(rows) < 2:
        raise InputError("The table needs at least two rows.")
    table = table_in(rows, source)
    if not len(table.body):
        raise InputError("The table has no rows below its header.")
    table.note_skipped(source)
    table.check_widths()
    names = table.names()
    body = table.body
    amounts = []
    marks = set()
    if is_whole and _ends_in_a_total(body.column(0)):
        source.notes.append(f"Skipped the row {quote(body.row(len(body) - 1)[0])} at the end of the table.")
        body = body.take(slice(-1))
    for place, name in enumerate(names):
        cells = pc.if_else(matches(body.column(place), ALSO_MISSING), "", body.column(place))
        if holds_amounts(cells, name):
            amounts.append(name)
            marks.add(_decimal_mark(cells, body.lines, name, source, rows.separator))
    settled = {mark for mark in marks if isinstance(mark, str)}
    if not settled and isinstance(doubt := next(filter(None, marks), None), InputError):
        raise doubt
    if len(settled) > 1:
        raise InputError(
            Message(
                "Some columns have decimal points and others decimal commas. Set ", option("decimal"), "."
            )
        )
    first = int(body.lines[0])
    margin = int(cut_rows(text.split("\n", first - 1)[-1], rows.separator)[0].widths[0] - body.widths[0])
    usual_mark = "," if rows.separator == ";" and not marks - {None} else "."
    decimal = source.options.decimal or next(iter(settled), usual_mark)
    return Dialect(source.name, names, rows.separator, decimal, margin, amounts), first


def _decimal_mark(
    cells: pa.Array, lines: Array, name: str, source: Source, separator: str
) -> "str | InputError | None":
    """Return a column's decimal mark, None if it has none, or the error that says why it can't tell.

    A stray word is reported when its column is read.
    """
    marked = is_number(cells) & matches(cells, "[.,]")
    if not marked.any():
        return None
    trial = replace(source, report=ReadReport())
    try:
        numbers(cells.filter(marked), lines[marked], f"value in the column {quote(name)},", trial, separator)
    except AmbiguousInput as doubt:
        return doubt
    return trial.report.chosen["decimal"]


def _last_row_end(block: bytes, ending: bytes) -> int:
    """Return the place after the last line end outside quotes.

    Where a stray quote leaves none, it is the place after the last of all.
    """
    last = end = block.rfind(ending)
    quotes = block.count(b'"', 0, end) if b'"' in block else 0
    while quotes % 2 and end > 0:
        before = block.rfind(ending, 0, end)
        quotes = quotes - block.count(b'"', max(before, 0), end)
        end = before
    return end + 1 if 2 * end > last else last + 1


def _ranges(path: Path, dialect: Dialect, line: int) -> Iterator[TextPiece]:
    with path.open("rb") as file:
        head = file.read(2 * _HEAD_BYTES)
        size = path.stat().st_size
        starts = [
            3 * head.startswith(b"\xef\xbb\xbf"),
            *(end.end() for end in islice(_LINE_END.finditer(head), line)),
        ]
        start = starts[line - 1]
        ending = b"\n" if b"\n" in head else b"\r"
        while start < size:
            progress.report()
            file.seek(start)
            block = file.read(PIECE_BYTES)
            is_last = start + len(block) >= size
            length = len(block) if is_last else _last_row_end(block, ending)
            if not length:
                raise InputError(f"This line is longer than the limit of {PIECE_BYTES:,} bytes.", line)
            lines = int(np.count_nonzero(np.frombuffer(block, np.uint8, length - 1) == ord(ending))) + 1
            yield TextPiece(
                path, dialect, start, start + length, line, lines, is_last, range(len(dialect.names))
            )
            start = start + length
            line = line + lines


def head_of(path: Path) -> tuple[bytes, bool, bool]:
    """Return a text's first lines, whether they are all of it, and whether the file is packed."""
    with pa.input_stream(path) as stream:
        head = stream.read(_HEAD_BYTES)
        is_packed = isinstance(stream, pa.CompressedInputStream)
    is_whole = len(head) < _HEAD_BYTES
    return head if is_whole else _whole_lines(head), is_whole, is_packed


def text_pieces(
    path: Path, name: str, options: ReadOptions, scratch: Path
) -> tuple[list[TextPiece], list[str]]:
    """Return the pieces, and notes.

    A packed file, or one that isn't UTF-8, is first copied to ``scratch``.
    """
    head, is_whole, is_packed = head_of(path)
    source = Source(name, head, options)
    dialect, line = _dialect(source, is_whole)
    encoding = source.report.chosen["encoding"]
    if is_packed or encoding != "utf-8":
        copy = scratch / secrets.token_hex(6)
        with pa.input_stream(path) as stream, copy.open("wb") as target:
            shutil.copyfileobj(pa.transcoding_input_stream(stream, encoding, "utf-8"), target)
        path = copy
    return list(_ranges(path.resolve(), dialect, line)), source.notes
