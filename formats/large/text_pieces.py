"""A large CSV file as ranges of bytes. Its start says how all of it is to be read."""

import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.messages import Message, option
from nodelens.algorithms.runtime import progress
from nodelens.formats.large.chunks import Chunk, one_array
from nodelens.formats.options import AmbiguousInput, ReadOptions, ReadReport
from nodelens.formats.source import Source
from nodelens.formats.tables.delimited import cut_rows, split_rows
from nodelens.formats.tables.feature_table import ALSO_MISSING, holds_amounts, table_in
from nodelens.formats.tables.headers import Table
from nodelens.formats.tables.rows import is_empty, matches
from nodelens.formats.tables.spreadsheet_text import unguard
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

    def loaders(self, order: int) -> Iterator[Callable[[], Chunk]]:
        yield lambda: self._chunk(order)

    def _by_arrow(self, data: bytes) -> tuple[pa.Table, Array] | None:
        """None where the piece isn't plain: ragged rows, comments, or cells of several lines."""
        dialect = self.dialect
        if dialect.separator == " " or dialect.margin or not dialect.separator.isascii():
            return None
        try:
            table = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=dialect.names),
                csv.ParseOptions(delimiter=dialect.separator, ignore_empty_lines=False),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(dialect.names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                ),
            )
        except pa.ArrowInvalid:
            return None
        is_loose = b" " in data and (
            b' "' in data or data.count(dialect.separator.encode() + b" ") >= len(table)
        )
        if len(table) != self.rows or is_loose or (b'"' in data and data.count(b'"') % 2):
            return None
        if pc.any(pc.match_substring_regex(table[0], r"^\s*[#%]")).as_py():
            return None
        if b"'" in data:
            table = pa.table([unguard(column) for column in table.columns], dialect.names)
        lines = self.first_line + np.arange(len(table))
        if all(column.null_count for column in table.columns):
            filled = np.any([column.is_valid().to_numpy() for column in table.columns], axis=0)
            return table.filter(filled), lines[filled]
        return table, lines

    def _by_rules(self, data: bytes) -> tuple[pa.Table, Array]:
        dialect = self.dialect
        data = _LINE_END.sub(b"\n", data) if b"\r" in data else data
        try:
            text = data.decode().removesuffix("\x1a")
            rows = cut_rows(text.rstrip().removesuffix("```") if self.is_last else text, dialect.separator)[0]
            Table([""] * dialect.margin + dialect.names, rows, 0).check_widths()
        except UnicodeDecodeError as error:
            line = self.first_line + data.count(b"\n", 0, error.start)
            raise InputError(
                Message("The file starts as UTF-8, but this line isn't. Set ", option("encoding"), "."), line
            ) from error
        except InputError as error:
            raise InputError(error.cause, self.first_line + (error.line or 1) - 1) from error
        columns = (rows.column(dialect.margin + place) for place in range(len(dialect.names)))
        table = pa.table([pc.if_else(is_empty(cells), None, cells) for cells in columns], dialect.names)
        return table, rows.lines + self.first_line - 1

    def _chunk(self, order: int) -> Chunk:
        with self.path.open("rb") as file:
            file.seek(self.start)
            data = file.read(self.end - self.start)
        try:
            table, lines = self._by_arrow(data) or self._by_rules(data)
        except InputError as error:
            raise error.detached(f"{self.dialect.file}: ") from error
        if self.is_last and len(table) and _is_a_total(one_array(table[0])[-1].as_py(), table[0]):
            table = table.slice(0, len(table) - 1)
            lines = lines[:-1]
        return Chunk(table, self.dialect.file, lines, order, self.dialect.decimal)


def _is_a_total(last: str | None, first_column: pa.ChunkedArray) -> bool:
    is_named_so = column_names.plain(last or "") in set(column_names.TOTALS) - {"all"}
    return is_named_so and pc.sum(pc.equal(first_column, last)).as_py() == 1


def _whole_lines(data: bytes) -> bytes:
    """So that no letter is cut in two. In UTF-16, a line end has zeros around it."""
    return data if b"\0" in data else data[: max(data.rfind(b"\n"), data.rfind(b"\r")) + 1]


def _dialect(source: Source, is_whole: bool) -> tuple[Dialect, int]:
    """Also the line on which the rows start."""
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
    if is_whole and _is_a_total(last := body.row(len(body) - 1)[0], pa.chunked_array([body.column(0)])):
        source.notes.append(f"Skipped the row {quote(last)} at the end of the table.")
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
    decimal = source.options.decimal or next(
        iter(settled), "," if rows.separator == ";" and not marks - {None} else "."
    )
    return Dialect(source.name, names, rows.separator, decimal, margin, amounts), first


def _decimal_mark(
    cells: pa.Array, lines: Array, name: str, source: Source, separator: str
) -> "str | InputError | None":
    """The column's, or the reason why it can't tell. A stray word is reported when its column is read."""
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
    """After the last line end outside quotes. Where a stray quote leaves none, after the last of all."""
    last = end = block.rfind(ending)
    quotes = block.count(b'"', 0, end) if b'"' in block else 0
    while quotes % 2 and end > 0:
        before = block.rfind(ending, 0, end)
        quotes = quotes - block.count(b'"', max(before, 0), end)
        end = before
    return (end if 2 * end > last else last) + 1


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
            if not (length := len(block) if is_last else _last_row_end(block, ending)):
                raise InputError(f"This line is longer than the limit of {PIECE_BYTES:,} bytes.", line)
            lines = int(np.count_nonzero(np.frombuffer(block, np.uint8, length - 1) == ord(ending))) + 1
            yield TextPiece(path, dialect, start, start + length, line, lines, is_last)
            start = start + length
            line = line + lines


def text_pieces(
    path: Path, name: str, options: ReadOptions, scratch: Path
) -> tuple[list[TextPiece], list[str]]:
    """The pieces, and notes. A packed file, or one that isn't UTF-8, is first copied to ``scratch``."""
    with pa.input_stream(path) as stream:
        head = stream.read(_HEAD_BYTES)
        is_packed = isinstance(stream, pa.CompressedInputStream)
    is_whole = len(head) < _HEAD_BYTES
    source = Source(name, head if is_whole else _whole_lines(head), options)
    dialect, line = _dialect(source, is_whole)
    encoding = source.report.chosen["encoding"]
    if is_packed or encoding != "utf-8":
        copy = scratch / secrets.token_hex(6)
        with pa.input_stream(path) as stream, copy.open("wb") as target:
            shutil.copyfileobj(pa.transcoding_input_stream(stream, encoding, "utf-8"), target)
        path = copy
    return list(_ranges(path.resolve(), dialect, line)), source.notes
