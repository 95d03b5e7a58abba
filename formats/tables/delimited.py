"""Cutting text into rows and cells: the separator, quotes and comments.

``cut_rows`` is the careful way, which reads any text. A long one is first tried in the fast way of
plain_rows.py, which gives the same rows or none.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.meanings.column_names import IDS, find, find_ends
from nodelens.formats.options import SEPARATORS
from nodelens.formats.source import Source
from nodelens.formats.tables.plain_rows import cut_plain_rows
from nodelens.formats.tables.rows import Rows, matches
from nodelens.formats.tables.spreadsheet_text import unguard
from nodelens.formats.tables.values import is_number

_SAMPLE = 200_000
_TOP = 20_000
_LONG = 3_000_000  # characters: for fewer, loading a kernel costs more than it saves
_LONGEST_CELL = 10_000_000  # characters: a paper's list of authors or references outgrows csv's own limit
_END = "\0"  # never in the text, so a quote left open shows by swallowing it


def _cut(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = line.replace("\t", " ").strip()
    cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells if cell.strip()]


def _is_header(row: list[str]) -> bool:
    return bool(find_ends(row)) or (len(row) > 1 and row[0].lower() == "id")


def guess_separator(text: str, suffix: str) -> str:
    lines = [line for line in text[:_SAMPLE].split("\n") if line.strip(" \t,;|")][:1000]
    lines = ([line for line in lines if not line.lstrip().startswith(("#", "%"))] or lines)[:200]
    if lines and lines[0].strip('" ').lower() == "id":  # a node table without attributes
        return "\t" if suffix == ".tsv" else ","
    cut = {separator: [_cut(line, separator) for line in lines] for separator in SEPARATORS}
    split = {separator: sum(len(row) > 1 for row in rows) for separator, rows in cut.items()}
    for separator, rows in cut.items():
        if any(map(_is_header, rows[:30])) and (separator != " " or not any(list(split.values())[:-1])):
            return separator
    best = max(list(SEPARATORS)[:-1], key=lambda separator: split[separator])
    first_split = next((index for index, row in enumerate(cut[best]) if len(row) > 1), 0)
    unsplit = [row[0] for row in cut[best][first_split:] if len(row) == 1]
    if best == "\t" and unsplit and len({len(row) for row in cut[" "][first_split:]}) == 1:
        return " "  # tabs on some lines and spaces on others
    are_numbers = all(re.fullmatch(r"\s*(\d+\t)?\d+ +\d+[-+.\d\s]*", line) for line in lines[1:] or lines)
    if best == "\t" and are_numbers and len({len(row) for row in cut[" "]}) == 1:
        return " "  # tabs and spaces within each line
    if not set(unsplit).isdisjoint(cell for row in cut[best] if len(row) > 1 for cell in row):
        return best  # lone nodes, which other rows name
    if best == "," and all(
        re.search(r"\S\s+[^\s,]+\s+-?\d+(,\d+)?\s*$", line) and line.count(",") < 2
        for line in lines[1:] or lines
    ):
        return " "  # the commas are decimal ones
    common = 2 * split[best] >= len(lines) or len(cut[best][-1]) > 1 or split[best] >= split[" "]
    return best if split[best] and common else " "


def _has_double_colons(text: str) -> bool:
    """Return True for rows such as MovieLens' "1::Toy Story (1995)", which no one character separates.

    Names such as std::vector and 2001::1 have them too, but there another character makes even columns.
    """
    lines = [line for line in text[:_SAMPLE].split("\n")[:200] if line.strip()]
    counts = {line.count("::") for line in lines}
    if len(counts) != 1 or 0 in counts:
        return False
    widths = [{len(_cut(line, separator)) for line in lines} for separator in SEPARATORS]
    if all(one == {1} for one in widths):
        return True
    are_numbered = all(re.match(r"\d+::", line) for line in lines)
    return are_numbered and not any(len(one) == 1 and one != {1} for one in widths)


def _is_a_marked_header(line: str, rows: list[list[str]], separator: str) -> bool:
    """Return True if the comment right above the rows has a name for each of their columns."""
    names = _cut(line.lstrip("#% "), separator)
    if separator == " " or len(names) != max(map(len, rows)) or is_number(names).any():
        return False
    has_its_own = _is_header(rows[0]) or (is_number(rows[-1]).any() and not is_number(rows[0]).any())
    return not has_its_own and not find_ends(names) and (len(names) > 3 or find(names[:1], IDS) == 0)


def _comment_lines(lines: pa.Array, separator: str) -> Array:
    """Return a mask of the lines that start with # or %, except rows about names such as #python."""
    marked = matches(lines, r"^\s*[#%]")
    if not marked.any():
        return marked
    others = [row for line in lines.filter(~marked)[:200].to_pylist() if (row := _cut(line, separator))]
    widths = Counter(map(len, others)).most_common(1)
    numbered = bool(others) and all(row[0].isdigit() for row in others[1:] or others)
    tight = np.flatnonzero(matches(lines, r"^\s*[#%][^\s#%/!=-]"))
    for index, line in zip(tight, lines.take(tight).to_pylist(), strict=True):
        row = _cut(line, separator)
        fits = len(row) > 1 and (separator != " " or not widths or len(row) == widths[0][0])
        marked[index] = not (fits and (not numbered or find_ends(row)))
    last = int(marked.argmin()) - 1
    if last >= 0 and widths and _is_a_marked_header(lines[last].as_py(), others, separator):
        marked[last] = False
    return marked


def _quoted_rows(lines: list[str], comments: Array, separator: str) -> tuple[list[list[str]], list[int]]:
    """Return the rows as Python's csv module reads them, and the line on which each starts."""
    rows: list[list[str]] = []
    numbers: list[int] = []
    next_line = 0

    def feed() -> Iterator[str]:
        for index, line in enumerate(lines):
            if index == next_line and comments[index]:  # inside a quoted cell, a # is text
                line = ""
            if separator == " ":
                line = line.replace("\t", " ")
            yield line + "\n"
        yield _END

    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            rows.append(row)
            numbers.append(next_line + 1)
            next_line = reader.line_num
    except csv.Error as error:
        raise InputError("A quote opens here and is never closed.", next_line + 1) from error
    if rows.pop() != [_END]:
        raise InputError("A quote opens here and is never closed. Is the file cut short?", numbers[-1])
    return rows, numbers[:-1]


def _split(lines: pa.Array, separator: str) -> pa.ListArray:
    if separator == " ":
        return pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
    return pc.split_pattern(lines, separator)


def _rows(lines: pa.Array, comments: Array, separator: str, has_quotes: bool) -> Rows:
    """Return the rows in the lines that are no comments.

    Python's csv module is slow, so it gets only the lines whose quotes matter.
    """
    kept = lines.filter(~comments) if comments.any() else lines
    numbers = np.flatnonzero(~comments) + 1
    if not has_quotes:
        return Rows.from_arrow(_split(kept, separator), numbers)
    mark = r"\s" if separator == " " else rf"\x{{{ord(separator):x}}}"
    repeat = "+" if separator == " " else "*"
    cell = rf'("[^"{mark}]{repeat}"|[^"{mark}]*)'
    hard = ~matches(kept, f"^{cell}({mark}{cell})*$")
    hard_lines = kept.filter(hard).to_pylist()
    if not any(line.count('"') % 2 for line in hard_lines):
        with suppress(InputError):
            parsed, _ = _quoted_rows(hard_lines, np.zeros(len(hard_lines), bool), separator)
            if len(parsed) == len(hard_lines):  # no cell runs over a line's end
                easy = _split(pc.replace_substring(kept.filter(~hard), '"', ""), separator)
                both = pa.concat_arrays([easy, pa.array(parsed, easy.type)])
                order = np.where(hard, len(easy) + np.cumsum(hard), np.cumsum(~hard)) - 1
                return Rows.from_arrow(both.take(order), numbers)
    return Rows.from_lists(*_quoted_rows(lines.to_pylist(), comments, separator))


def cut_rows(text: str, separator: str) -> tuple[Rows, pa.Array]:
    """Return the rows of a text whose separator is known, and its comment lines."""
    lines = pc.split_pattern(pa.array([text]), "\n").flatten()
    lines = lines[:-1] if text.endswith("\n") else lines
    comments = _comment_lines(lines, separator) if "#" in text or "%" in text else np.zeros(len(lines), bool)
    rows = _rows(lines, comments, separator, has_quotes='"' in text)
    cells = unguard(rows.cells) if "'" in text else rows.cells
    return replace(rows, cells=cells, separator=separator), lines.filter(comments)


def _cut_long(source: Source, separator: str) -> tuple[Rows, pa.Array] | None:
    """Return what ``cut_rows`` would, or None unless the text is plain below the comments at its top."""
    if source.report.chosen.get("encoding") != "utf-8" or b"```" in source.data[:_SAMPLE]:
        return None
    try:
        top, comments = cut_rows(source.text[:_TOP].rpartition("\n")[0], separator)
    except InputError:  # the top ends inside a cell of several lines
        return None
    if not len(top):
        return None
    rows = cut_plain_rows(source.data, separator, int(top.lines[0]), source.text.isascii())
    return None if rows is None else (rows, comments)


def split_rows(source: Source, sample: bool = False) -> Rows:
    """Return the rows of a source's text, or with ``sample`` only those at the start of a long one."""
    text = source.text
    separator = source.options.separator
    if sample and len(text) > _SAMPLE:
        text = text[:_SAMPLE].rpartition("\n")[0]
    if not separator and _has_double_colons(text):
        if not sample:
            source.notes.append("Took '::' as the separator.")
        lines = pc.split_pattern(pa.array([text]), "\n").flatten()
        rows = Rows.from_arrow(pc.split_pattern(lines, "::"), np.arange(len(lines)) + 1)
        return replace(rows, separator="\t")
    excel_hint = re.match(r'"?sep=(.)"?[,;\t]*(?=\n)', text, re.IGNORECASE)
    if excel_hint:
        text = text[excel_hint.end() :]
        separator = separator or excel_hint[1]
    by_name = {name: character for character, name in SEPARATORS.items()} | {"\\t": "\t"}
    separator = by_name.get(separator, separator) if separator else guess_separator(text, source.suffix)
    source.report.record("separator", separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError("The separator must be one character, and not a quote or a line end.")

    if "---" in text[:_SAMPLE]:  # the rules of a table in Markdown or from a database's shell
        text = re.sub(r"(?m)^[ |+:]*---[-|+: ]*$", "", text)
    cut = None
    if len(text) > _LONG and text is source.text:
        cut = _cut_long(source, separator)
    rows, comments = cut or cut_rows(text, separator)
    rows = replace(
        rows,
        stops_in_a_row=not text.endswith(("\n", separator)),
        starts_with_a_quote=text[:_SAMPLE].lstrip().startswith('"'),
    )
    if len(comments):
        source.notes.append(f"Skipped {counted(len(comments), 'comment line')}.")
    return replace(rows, comments=tuple(comments[:50].to_pylist())).without_margin()
