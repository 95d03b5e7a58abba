"""The fast way to cut a long text into cells: one pass over its bytes.

Arrow's string functions copy the whole text at each step, which for ten million rows takes most of the time
and the memory, and its CSV reader refuses ragged rows and loses count of the lines. A text is *plain* unless
it has comments, cells of several lines, or stray control characters. Any other is left to delimited.py.
"""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.runtime.pool import THREADS, side_by_side
from nodelens.formats.tables.rows import Rows
from nodelens.formats.tables.spreadsheet_text import unguard

_TAB = ord("\t")
_LINE_FEED = ord("\n")
_RETURN = ord("\r")
_SPACE = ord(" ")
_QUOTE = ord('"')
_COMMENT_MARKS = (ord("#"), ord("%"))
_LONGEST = 2**31 - 1  # bytes: Arrow's strings have 32-bit offsets


@kernel
def _cut(text: Array, separator: int, letters: Array, offsets: Array, starts: Array) -> tuple[int, int]:
    """Fill in the cells' letters, where each cell begins, and each line's first cell.

    Return how many lines and cells there are, or -1 twice for a text that is not plain.
    """
    one = np.uint64(1)
    end = np.uint64(len(text))
    at = written = cells = lines = np.uint64(0)
    while at < end:
        if cells == np.uint64(starts[lines]):  # a line begins
            ahead = at
            while ahead < end and (text[ahead] == _SPACE or text[ahead] == _TAB):
                ahead += one
            if ahead < end and text[ahead] in _COMMENT_MARKS:
                return -1, -1
        while at < end and (text[at] == _SPACE or (text[at] == _TAB and separator == _SPACE)):
            at += one
        begun = written
        is_quoted = at < end and text[at] == _QUOTE
        at += np.uint64(is_quoted)
        while at < end:
            letter = text[at]
            if letter == separator and not is_quoted:
                break
            if letter <= _QUOTE:
                if letter == _QUOTE and is_quoted:
                    if at + one == end or text[at + one] != _QUOTE:
                        break
                    at += one  # two quotes stand for one
                elif letter == _SPACE or letter == _TAB:  # noqa: SIM109
                    if separator == _SPACE:
                        break
                    if written == begun:
                        at += one
                        continue
                elif letter < _SPACE:
                    break
            letters[written] = letter
            at += one
            written += one
        if is_quoted:
            if at == end or text[at] != _QUOTE:
                return -1, -1
            at += one
        while written > begun and (letters[written - one] == _SPACE or letters[written - one] == _TAB):
            written -= one
        cells += one
        offsets[cells] = written
        if at + one < end and text[at] == _RETURN and text[at + one] == _LINE_FEED:
            at += one
        letter = text[at] if at < end else _LINE_FEED
        at += one
        is_separator = letter == separator or (letter == _TAB and separator == _SPACE)
        if letter == _LINE_FEED or (at >= end and is_separator):
            lines += one
            starts[lines] = cells
        elif not is_separator:
            return -1, -1
    return np.int64(lines), np.int64(cells)  # type: ignore[return-value]


@kernel
def _count(text: Array, separator: int) -> tuple[int, int]:
    """Return at least as many lines and cells as ``_cut`` can find, since that checks no bounds."""
    lines = ends = 0
    for letter in text:
        lines += letter == np.uint8(_LINE_FEED)
        ends += (letter == np.uint8(separator)) | (letter == np.uint8(_TAB))
    return lines + 1, lines + ends + 1


def _cut_in_parts(data: bytes, start: int, separator: int) -> pa.ListArray | None:
    """Return the cells of each line from the byte ``start`` on, or None if the text is not plain.

    Each thread fills its own stretch of the arrays from a part of the text, and then the gaps are closed.
    """
    cuts = [data.find(b"\n", start + part * (len(data) - start) // THREADS) + 1 for part in range(1, THREADS)]
    bounds = sorted({start, *filter(None, cuts), len(data)})
    texts = [np.frombuffer(data, np.uint8, last - first, first) for first, last in pairwise(bounds)]
    if not texts:
        return None
    most = side_by_side([partial(_count, text, separator) for text in texts])
    sizes = [(len(text), cells + 1, lines + 1) for text, (lines, cells) in zip(texts, most, strict=True)]
    room = np.cumsum([(0, 0, 0), *sizes], axis=0)
    arrays = [
        np.zeros(size, kind) for size, kind in zip(room[-1], (np.uint8, np.int32, np.int32), strict=True)
    ]
    stretches = [[array[at:] for array, at in zip(arrays, places, strict=True)] for places in room[:-1]]
    found = side_by_side(
        [partial(_cut, text, separator, *own) for text, own in zip(texts, stretches, strict=True)]
    )
    if min(found) < (0, 0):
        return None
    letters, offsets, starts = arrays
    lines, cells = found[0]
    for (more_lines, more_cells), (own_letters, own_offsets, own_starts) in zip(
        found[1:], stretches[1:], strict=True
    ):
        written = offsets[cells]
        more_letters = own_offsets[more_cells]
        letters.data[written : written + more_letters] = own_letters.data[:more_letters]
        offsets[cells : cells + more_cells + 1] = own_offsets[: more_cells + 1] + written
        starts[lines : lines + more_lines + 1] = own_starts[: more_lines + 1] + cells
        lines = lines + more_lines
        cells = cells + more_cells
    strings = pa.StringArray.from_buffers(cells, pa.py_buffer(offsets), pa.py_buffer(letters))
    return pa.ListArray.from_arrays(starts[: lines + 1], strings)


def cut_plain_rows(data: bytes, separator: str, first_line: int, is_ascii: bool) -> Rows | None:
    """Return the rows of UTF-8 text from ``first_line`` on, or None if it is not plain there."""
    start = 3 if data.startswith("\ufeff".encode()) else 0
    for _ in range(first_line - 1):
        start = data.find(b"\n", start) + 1
    if len(data) > _LONGEST or not separator.isascii() or (separator == " " and not is_ascii):
        return None
    if data.count(b"\r", 0, start) != data.count(b"\r\n", 0, start):
        return None
    if (lines := _cut_in_parts(data, start, ord(separator))) is None:
        return None
    numbers = np.arange(first_line, first_line + len(lines), dtype=np.int32)
    rows = Rows.from_arrow(lines, numbers, is_trimmed=is_ascii)
    cells = unguard(rows.cells) if b"'" in data else rows.cells
    return replace(rows, cells=cells, separator=separator)
