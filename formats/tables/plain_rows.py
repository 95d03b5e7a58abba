"""Cutting a long, plain text into cells in one pass over its bytes.

Arrow's string functions copy the whole text at each step, which for ten million rows takes most of the time
and the memory. This gives up on anything unusual, and delimited.py then does the work.
"""

from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.runtime.pool import THREADS, side_by_side
from nodelens.formats.tables.rows import Rows

_TAB, _LINE_FEED, _RETURN, _SPACE, _QUOTE, _HASH, _PERCENT, _APOSTROPHE = b"\t\n\r \"#%'"
_LONGEST = 2**31 - 1  # bytes: Arrow's strings have 32-bit offsets


@kernel
def _cut(text: Array, separator: int, letters: Array, offsets: Array, starts: Array) -> tuple[int, int]:
    """Fills in the cells' letters, where each cell begins, and each line's first cell.

    Returns how many lines and cells there are, or -1 twice for a text that is not plain.
    """
    one = np.uint64(1)
    end = np.uint64(len(text))
    at = written = cells = lines = np.uint64(0)
    while at < end:
        is_first = cells == np.uint64(starts[lines])
        while at < end and (text[at] == _SPACE or (text[at] == _TAB and separator == _SPACE)):
            at += one
        begun = written
        first = text[at] if at < end else _LINE_FEED
        if first == _APOSTROPHE or (is_first and (first == _HASH or first == _PERCENT)):  # noqa: SIM109
            return -1, -1
        is_quoted = first == _QUOTE
        at += np.uint64(is_quoted)
        while at < end:
            letter = text[at]
            if letter <= _QUOTE and (letter != _SPACE or separator == _SPACE) and letter != _QUOTE - 1:
                break
            if letter == separator and not is_quoted:
                break
            letters[written] = letter
            at = at + one
            written = written + one
        if is_quoted:
            if (
                at == end
                or text[at] != _QUOTE
                or (written > begun and letters[begun] in (_SPACE, _APOSTROPHE))
            ):
                return -1, -1
            at += one
        while written > begun and letters[written - one] == _SPACE:
            written -= one
        cells += one
        offsets[cells] = written
        if at + one < end and text[at] == _RETURN and text[at + one] == _LINE_FEED:
            at += one
        letter = text[at] if at < end else _LINE_FEED
        at += one
        if letter == _LINE_FEED or (at >= end and letter == separator):
            lines += one
            starts[lines] = cells
        elif letter != separator and not (letter == _TAB and separator == _SPACE):
            return -1, -1
    return np.int64(lines), np.int64(cells)  # type: ignore[return-value]


@kernel
def _count(text: Array, separator: int) -> tuple[int, int]:
    """At least as many lines and cells as ``_cut`` can find, since it checks no bounds."""
    lines = ends = 0
    for letter in text:
        lines += letter == np.uint8(_LINE_FEED)
        ends += (letter == np.uint8(separator)) | (letter == np.uint8(_TAB))
    return lines + 1, lines + ends + 1


def _cut_in_parts(data: bytes, start: int, separator: int) -> pa.ListArray | None:
    """A part for each thread. Each fills its own stretch of the arrays, and then the gaps are closed."""
    cuts = [data.find(b"\n", start + part * (len(data) - start) // THREADS) + 1 for part in range(1, THREADS)]
    bounds = sorted({start, *filter(None, cuts), len(data)})
    texts = [np.frombuffer(data, np.uint8, last - first, first) for first, last in pairwise(bounds)]
    if not texts:
        return None
    most = side_by_side([partial(_count, text, separator) for text in texts])
    room = np.cumsum(
        [
            (0, 0, 0),
            *((len(text), cells + 1, lines + 1) for text, (lines, cells) in zip(texts, most, strict=True)),
        ],
        axis=0,
    )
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
    """The rows of UTF-8 text from ``first_line`` on, unless it has comments there, or quotes that matter."""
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
    return Rows.from_arrow(lines, numbers, is_trimmed=is_ascii)
