"""Excel and OpenDocument workbooks, read by calamine and written by XlsxWriter."""

import datetime
import io
import math
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
    XmlError,
    ZipError,
)

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans
from nodelens.formats.source import Source
from nodelens.formats.storage.failures import unreadable
from nodelens.formats.tables import nodexl, ods_merges, saving
from nodelens.formats.tables.rows import Cells, Rows, matches

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_MOST_ROWS = 1_048_575
_MOST_CHARACTERS = 32_767
_DECIMAL_COMMA = r"^[\s\pZ]*-?[\d. ]*\d,(\d{1,2}|\d{4,})[\s\pZ]*$"
_MIXED_ROWS = 100  # with a title and a header


def is_in(archive: zipfile.ZipFile) -> bool:
    names = set(archive.namelist())
    if names & {"xl/workbook.xml", "xl/workbook.bin"}:
        _check_extent(archive)
        return True
    if "mimetype" in names and b"spreadsheet" in archive.read("mimetype"):
        return True
    if names & {"[Content_Types].xml", "mimetype"}:
        raise InputError("This is an office document, but not a workbook.")
    return False


def _check_extent(archive: zipfile.ZipFile) -> None:
    """Raise InputError if a sheet reaches over too many cells.

    calamine holds every cell up to the furthest, so one stray entry could fill the memory.
    """
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', sheet.read(4000))
            if corner:
                width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                what = f"cells in a sheet that reaches to {(corner[1] + corner[2]).decode()}"
                limits.check(what, width * int(corner[2]), limits.CELLS)


def _text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 1e18:
            return str(int(value))
        return repr(value).replace(".", decimal)
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def _decimal_mark(texts: Cells) -> str:
    """Return the decimal mark of the numbers that were typed as text.

    The other numbers take it too, so that one mark holds for a column.
    """
    return "," if matches(texts.filter(pc.match_substring(texts, ",")), _DECIMAL_COMMA).any() else "."


def _as_texts(values: list[Any]) -> Cells:
    """Return a column's values as text.

    Below its first rows it seldom mixes types, and is then converted whole.
    """
    head = values[:_MIXED_ROWS]
    body = values[_MIXED_ROWS:]
    kinds = set(map(type, body))
    if kinds not in ({str}, {float}):
        head = values
        body = []
        kinds = {str}
    typed = pa.array([one for one in head if isinstance(one, str)], pa.string())
    if kinds == {str}:
        rest = pa.array(body, pa.string())
        mark = _decimal_mark(pa.concat_arrays([typed, rest]))
    else:
        rest = pa.array(body, pa.float64())
        mark = _decimal_mark(typed)
        numbers = rest.to_numpy()
        if (abs(numbers) < 1e18).all() and (numbers % 1 == 0).all():
            rest = pa.array(numbers.astype(np.int64)).cast(pa.string())
        else:
            coded = rest.dictionary_encode()
            rest = pa.array([_text(one, mark) for one in coded.dictionary.to_pylist()]).take(coded.indices)
    return pa.concat_arrays([pa.array([_text(one, mark) for one in head], pa.string()), rest])


def _cells(sheet: CalamineSheet, merged: list[ods_merges.Range]) -> pa.ListArray:
    """Return a list of texts for each row."""
    # A row at a time: a million lists that are all kept would keep the garbage collector busy.
    values = list(chain.from_iterable(sheet.iter_rows())) if sheet.start else []
    width = sheet.width
    left_margin = sheet.start[1] if sheet.start else 0
    height = len(values) // max(width, 1)
    columns: list[list[Any]] = [[""] * height for _ in range(left_margin)] + [
        values[place::width] for place in range(width)
    ]
    for (top, left), (bottom, right) in merged:
        if left == right and top < height and left < len(columns):
            for row in range(top + 1, min(bottom + 1, height)):  # a cell merged downward holds for each row
                columns[left][row] = columns[left][top]
    by_column = pa.concat_arrays([pa.array([], pa.string()), *map(_as_texts, columns)])
    by_row = by_column.take(np.arange(len(by_column)).reshape(len(columns), height).T.ravel())
    return pa.ListArray.from_arrays(len(columns) * np.arange(height + 1, dtype=np.int32), by_row)


def _part(name: str, cells: pa.ListArray, book: Source) -> Source | None:
    rows = Rows.from_arrow(cells, np.arange(1, len(cells) + 1)).without_margin()
    container = book.container
    if not len(rows):
        return None
    if rows.width == 1 and all(re.search("[,;\t]", row[0]) for row in rows.take(slice(-20, None)).head(20)):
        text = "\n".join(
            "".join(row) for row in cells.to_pylist()
        )  # a CSV that Excel opened with the wrong separator
        return Source(name, text.encode(), container=container or book.name)
    return Source(name, rows=rows, container=container or book.name)


def _merges_in_open_document(data: bytes) -> dict[str, list[ods_merges.Range]] | None:
    """Return None for Excel's formats, whose merged cells calamine reads itself."""
    if data.startswith(OLD_EXCEL):
        return None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return ods_merges.merged_ranges(archive) if "content.xml" in archive.namelist() else None


def sheets(source: Source) -> list[Source]:
    """Return the sheets that hold anything, and hidden ones only if no other does.

    A lone sheet gets the file's name.
    """
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        limits.check("sheets", len(listed), limits.PARTS)
        merges = _merges_in_open_document(source.data)
        found = {}
        for name in (sheet.name for sheet in listed):
            loaded = book.get_sheet_by_name(name, load_merged_cells=merges is None)
            merged = loaded.merged_cell_ranges if merges is None else merges[name]
            found[name] = _part(name, _cells(loaded, merged), source)
    except PasswordError as error:
        raise InputError("The workbook needs a password. Save a copy without one.") from error
    except (InputError, KeyboardInterrupt, progress.Cancelled):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        raise unreadable("The workbook", error, XmlError, ZipError) from error
    parts = {name: part for name, part in found.items() if part}
    if not parts:
        raise InputError("The workbook is empty.")
    if of_the_graph := nodexl.sheets_of_the_graph(parts):
        return of_the_graph
    shown = {sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible}
    kept = [part for name, part in parts.items() if name in shown] or list(parts.values())
    if len(kept) > 1:
        return kept
    return [replace(kept[0], name=source.name, sheet=kept[0].name, container=source.container)]


def _rows(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    for start, end in spans(len(table), 10_000):
        yield from zip(*(column.tolist() for _, column in table.iloc[start:end].items()), strict=True)


def _fits_a_cell(moment: pd.Timestamp) -> bool:
    """Return True if a cell can hold the moment as a date.

    Excel's dates start in 1900, count milliseconds, and have no zone.
    """
    is_exact = not (moment.microsecond % 1000 or moment.nanosecond)
    return moment.year > 1900 and is_exact and str(moment.tz or "UTC") == "UTC"


def _fill(sheet: Any, table: pd.DataFrame, heading: Any, date_format: Any) -> None:
    """Write a table into a sheet.

    Each value is written by its type, so text never becomes a formula, a link or a number.
    """
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(table.columns) - 1, 19)
    for place, name in enumerate(table.columns):
        sheet.write_string(0, place, name, heading)
    present = table.notna().to_numpy()
    for row, values in enumerate(_rows(table)):
        if row % 10_000 == 0:
            progress.report(row / len(table))
        for place, value in enumerate(values):
            if not present[row, place]:
                continue
            if isinstance(value, bool):
                sheet.write_boolean(row + 1, place, value)
            elif isinstance(value, int | float) and math.isfinite(value) and float(value) == value:
                sheet.write_number(row + 1, place, value)
            elif isinstance(value, pd.Timestamp) and _fits_a_cell(value):
                moment = value.tz_convert(None) if value.tz else value
                sheet.write_datetime(row + 1, place, moment, date_format)
            elif len(text := str(value)) <= _MOST_CHARACTERS:
                sheet.write_string(row + 1, place, text)
            else:
                raise InputError(
                    f"{quote(text)} is longer than the {_MOST_CHARACTERS:,} characters of a cell."
                )


def write(graph: Graph, file: BinaryIO) -> None:
    import xlsxwriter  # slow to import

    limits.check("rows for an Excel sheet", max(graph.n, len(edges := saving.edge_table(graph))), _MOST_ROWS)
    saving.check_ids_survive(graph)
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        heading = book.add_format({"bold": True})
        date_format = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        _fill(book.add_worksheet("edges"), edges, heading, date_format)
        with progress.aside():
            _fill(book.add_worksheet("nodes"), saving.node_table(graph), heading, date_format)
