"""The nodes that each row of an edge table joins. A row that lacks an end is no tie."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.formats.cautions import Caution
from nodelens.formats.options import Answer, Question
from nodelens.formats.roles.choosing import offer
from nodelens.formats.roles.pairs import MANY_ROWS
from nodelens.formats.source import Source
from nodelens.formats.tables.ids import number_ids
from nodelens.formats.tables.rows import Rows
from nodelens.formats.tables.values import NULL
from nodelens.formats.values import look_alikes

_ALSO_WORDS = ("nan", "null", "None", "-")
_NOBODY = ("NA", "N/A", "n/a", "#N/A", "NaN", "NULL", *_ALSO_WORDS)


class RowEnds(NamedTuple):
    ids: pd.Index
    ends: Array  # for each record, the places of its source and its target among the ids
    rows: Array | None = None  # the row of each record, unless each row is one
    columns: Array | None = None  # for each record, which of the target columns it comes from


def _numbered(body: Rows, places: list[int]) -> tuple[pd.Index, Array]:
    """Return the ids, and for each row the places of its cells among them."""
    cells = body.cells
    wanted = np.empty((len(body), len(places)), body.starts.dtype)
    for end, place in enumerate(places):
        wanted[:, end] = body.starts + place
    if (body.widths <= max(places)).any():
        wanted[body.widths[:, None] <= np.array(places)] = len(cells)
        cells = pa.concat_arrays([cells, pa.array([""], cells.type)])
    ids, codes = number_ids(cells, wanted.ravel())
    return ids, codes.reshape(wanted.shape)


def _marks_nobody(mark: str, others: pd.Index, codes: Array, ids: pd.Index, is_alone: bool) -> bool:
    """Return True if a mark such as NA stands for a missing end, and not for a node.

    NA is also Namibia, which stands among codes. null is also a word, which stands at both ends.
    """
    if others.str.fullmatch(r"\d+(\.0)?").all():
        return len(others) > 0
    if not is_alone or (mark == "NA" and others.str.fullmatch("[A-Z]{2,3}").mean() >= 0.5):
        return False
    return mark not in _ALSO_WORDS or not (codes == ids.get_loc(mark)).any(axis=0)[:2].all()


def _gaps(ids: pd.Index, codes: Array, source: Source) -> Array:
    """Return a flag for each id: whether it stands for no node."""
    marks = list(ids[ids.isin(_NOBODY)])
    if source.options.nobody is not None:
        chosen = [source.options.nobody]
    else:
        others = ids[~ids.isin(["", NULL, *marks])] if marks else ids
        chosen = [
            NULL,
            "[]",
            *(mark for mark in marks if _marks_nobody(mark, others, codes, ids, len(marks) == 1)),
        ]
    if marks:
        source.report.record("nobody", next((mark for mark in marks if mark in chosen), ""), ["", *marks])
    return ids.isin(["", *chosen])


def _as_whole_numbers(ids: pd.Index, codes: Array, is_gap: Array, source: Source) -> pd.Index:
    """Return 102 for 102.0, where the columns with the second form have gaps, or the first occurs too.

    pandas writes a column of whole numbers like that once it has a gap.
    """
    has_decimals = np.asarray(ids.str.endswith(".0"))
    if not has_decimals.any() or not ids[~is_gap].str.fullmatch(r"-?\d+(\.0)?").all():
        return ids
    forms = [set(has_decimals[column[~is_gap[column]]]) for column in codes.T]
    have_gaps = all(is_gap[column].any() for column in codes.T)
    has_twins = (
        ids[has_decimals].str.removesuffix(".0").isin(ids).any()
    )  # some files of a stack were so saved
    if not has_twins and ({True} not in forms or not ({False} in forms or have_gaps)):
        return ids
    example = ids[has_decimals][0]
    source.notes.append(f"Read {quote(example)} as the id {quote(example[:-2])}, and the others likewise.")
    return ids.str.removesuffix(".0")


def _check_separator(body: Rows, row: int, ids: pd.Index) -> None:
    """Raise InputError for a row that was typed with another separator.

    It is an edge, and would pass for a lone node.
    """
    cells = body.row(row)
    parts = [part.strip() for part in re.split(r"[,;|\s]+", cells[0])]
    if len(cells) == 1 and len(parts) > 1 and parts[0] in ids:
        raise InputError(
            f"{quote(cells[0])} is one cell. Does it have another separator than the rest?",
            int(body.lines[row]),
        )


def _check_quotes(body: Rows, ids: pd.Index, codes: Array) -> None:
    """Raise InputError if an id runs over several lines.

    Only a list of mail addresses may have a line for each.
    """
    if not body.separator or not (broken := ids.str.contains("\n", regex=False)).any():
        return
    broken &= ~ids.str.fullmatch(r"[^\n]*@[^\n]*(\n[^\n]*@[^\n]*)+")
    if broken.any():
        line = int(body.lines[broken[codes].any(axis=1).argmax()])
        raise InputError("An id runs over several lines. Is there a stray quote?", line)


def _filled_down(body: Rows, ids: pd.Index, codes: Array, source: Source) -> Array:
    """Return the codes with each blank source taken from the row above, if the rows come in blocks.

    A pivot table, or merged cells saved as CSV, names each source once, in the first row of its block.
    """
    if source.options.nobody == "" or len(codes) < MANY_ROWS or "" not in ids:
        return codes
    is_blank = codes[:, :2] == ids.get_loc("")
    heads = np.flatnonzero(~is_blank[:, 0])
    are_blocks = 2 <= len(heads) <= len(codes) / 2 and heads[0] == 0 and not is_blank.all(axis=1).any()
    if not are_blocks or len(np.unique(codes[heads, 0])) < len(heads):
        return codes
    if len(np.unique(codes[:, 1])) == len(codes):
        return codes  # a row for each node, of which some have no parent or referrer
    text = f"Line {body.lines[is_blank[:, 0].argmax()]:,} has no source. Is it that of the row above?"
    answers = [Answer("No, such rows are no ties", {"nobody": ""})]
    note = f"Took it so for {counted(len(codes) - len(heads), 'row')}."
    offer(Question(text, "nobody", "''", answers), note, source)
    return np.c_[codes[heads[np.cumsum(~is_blank[:, 0]) - 1], 0], codes[:, 1:]]


def _without_gaps(body: Rows, ids: pd.Index, codes: Array, is_gap: Array, source: Source) -> RowEnds:
    is_tie = ~is_gap[codes[:, :1]] & ~is_gap[codes[:, 1:]]
    rows, columns = np.nonzero(is_tie)
    if len(skipped := np.flatnonzero(~is_tie.any(axis=1))):
        if not len(rows):
            raise InputError("An edge needs a source and a target, and no row has both.", int(body.lines[0]))
        for row in skipped[:100].tolist():
            _check_separator(body, row, ids)
        marks = "".join(f" or {quote(mark)}" for mark in ids[is_gap] if mark)
        source.notes.append(
            Caution(
                f"Made no edge of {counted(len(skipped), 'row')} in which an end is empty{marks}, such as "
                f"line {body.lines[skipped[0]]:,}. Any other end is still a node."
            )
        )
    renumbered = np.cumsum(~is_gap, dtype=np.int32) - 1
    return RowEnds(ids[~is_gap], renumbered[np.c_[codes[rows, 0], codes[rows, 1 + columns]]], rows, columns)


def ends_of_rows(body: Rows, places: list[int], source: Source) -> RowEnds:
    """Return the records' ends. ``places`` has the source's column, and then each column of targets."""
    ids, codes = _numbered(body, places)
    if places[0] < places[1]:
        codes = _filled_down(body, ids, codes, source)
    is_gap = _gaps(ids, codes, source)
    _check_quotes(body, ids, codes)
    whole = _as_whole_numbers(ids, codes, is_gap, source)
    same = look_alikes.composed(whole)
    if not same.equals(ids):
        if not same.is_unique:
            source.notes += look_alikes.notes_on_joining(whole, same)
        merged, joined = pd.factorize(same)
        is_first = ~same.duplicated()
        ids = joined.where(same.value_counts()[joined] > 1, whole[is_first])
        codes = merged[codes]
        is_gap = is_gap[is_first]
    if len(places) == 2 and not is_gap.any():
        return RowEnds(ids, codes)
    return _without_gaps(body, ids, codes, is_gap, source)
