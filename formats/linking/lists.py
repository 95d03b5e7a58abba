"""Cells that hold lists, such as "Alder A.; Birch B.", and what separates their values."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.co_occurrence import Memberships
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.errors import counted, quote
from nodelens.algorithms.messages import Message, how_to_change
from nodelens.formats.cautions import Caution
from nodelens.formats.options import Answer, Question
from nodelens.formats.source import Source
from nodelens.formats.tables import mail
from nodelens.formats.tables.rows import Cells, is_empty, matches

LIST_SEPARATORS = {
    ";": "semicolon",
    "|": "bar",
    "\n": "line break",
    ",": "comma",
    ".,": "comma after a point",
    " and ": "and",
    "/": "slash",
    " ": "space",
    "": "no lists",
}
_SELDOM_IN_NAMES = (";", "|", "\n")
_BETWEEN = "\x1f"


def _share_with(cells: Cells, mark: str) -> float:
    return pc.mean(pc.match_substring(cells, mark)).as_py() or 0.0


def _has_brackets(cells: Cells) -> bool:
    """Return True if most cells are lists as Python and JSON write them."""
    top = cells[:1000]
    return 2 * matches(top, r"""^\[['"].*['"]\]$""").sum() > (~matches(top, r"^(\[\])?$")).sum()


def split_cells(cells: Cells, separator: str) -> tuple[Array, Cells]:
    """Return the row of each value that the cells list, and those values. Empty ones are left out."""
    if separator == ".,":  # "Alder, A., Birch, B."
        cells = pc.replace_substring(cells, ".,", "." + _BETWEEN)
        separator = _BETWEEN
    elif separator == "," and _has_brackets(cells):
        cells = pc.replace_substring_regex(cells, r"""^\[['"]?|['"]?\]$""", "")
        cells = pc.replace_substring_regex(cells, r"""['"](,\s*|\s+)['"]""", ",")
    if separator:
        lists = pc.split_pattern(cells, separator)
        rows = pc.list_parent_indices(lists).to_numpy()
        values = pc.utf8_trim_whitespace(lists.flatten())
    else:
        rows = np.arange(len(cells))
        values = cells
    filled = ~is_empty(values)
    return (rows, values) if filled.all() else (rows[filled], values.filter(filled))


def _share_that_recur(cells: Cells, separator: str) -> float:
    """Return the share of the distinct cells with several values that have one in common with another."""
    rows, values = split_cells(cells.unique(), separator)
    codes = values.dictionary_encode().indices.to_numpy()
    recurs = np.bincount(rows, np.bincount(codes)[codes] > 1)
    sizes = np.bincount(rows)
    return float((recurs[sizes > 1] > 0).mean()) if (sizes > 1).any() else 0.0


def separator_of(cells: Cells, must_be_lists: bool = False) -> str:
    """Return what separates the values in the cells, or "" if they are no lists.

    Commas count only if they ``must_be_lists``, or if values recur.
    """
    cells = cells.filter(~is_empty(cells))
    best = max(_SELDOM_IN_NAMES, key=lambda mark: _share_with(cells, mark))
    share = _share_with(cells, best)
    commas = _share_with(cells, ",")
    if share >= 0.1 or (share and must_be_lists and not commas > 10 * share):
        return best
    if _has_brackets(cells):
        return ","
    has_initials = commas and matches(cells, r", ?\p{Lu}\.").mean() >= commas / 2
    if not must_be_lists:
        varies = commas >= 0.2 and len(pc.count_substring(cells, ",").unique()) > 2
        return "," if varies and not has_initials and _share_that_recur(cells, ",") >= 0.5 else ""
    if has_initials or _share_with(cells, " and ") > commas:
        for mark in (" and ", ".,"):
            if _share_with(cells, mark):
                return mark
        return best if share else ""
    if commas:
        return ","
    return "/" if _share_with(cells, "/") >= 0.1 else ""


def _lists_ends(ids: Cells, separator: str) -> bool:
    """Return True if the ids are lists of ends with this separator.

    A name may hold the mark too, as "fir; dwarf" does. So the values must also stand alone, or recur.
    """
    listing = ids.filter(pc.match_substring(ids, separator))
    rows, values = split_cells(listing, separator)
    if not len(rows):
        return False
    alone = pc.is_in(values, ids).to_numpy(zero_copy_only=False)
    if separator == ",":
        return len(listing) > 1 and bool(alone.mean() >= 0.8)
    if (np.bincount(rows, alone) > 0).mean() >= 0.5:
        return True
    return (
        separator == ";"
        and len(listing) > 1
        and 5 * len(listing) >= len(ids)
        and _share_that_recur(listing, ";") >= 0.5
    )


def _separator_in_ends(ids: Cells, source: Source) -> str:
    found = [mark for mark in ";|," if _share_with(ids, mark)]
    if source.options.split is not None:
        source.report.record("split", source.options.split, LIST_SEPARATORS)
        return source.options.split
    chosen = next((mark for mark in found if _lists_ends(ids, mark)), "")
    if found:
        source.report.record("split", chosen, LIST_SEPARATORS)
    if not chosen and len(listing := ids.filter(pc.match_substring(ids, ";"))) > max(1, len(ids) // 10):
        answers = [Answer("A list", {"split": ";"}), Answer("One name", {"split": ""})]
        doubt = f"Is {quote(listing[0].as_py())} a list, or one name?"
        source.report.ask(Question(doubt, "split", "';' for a list, or to '' for a name", answers))
    return chosen


def split_ends(ids: pd.Index, records: Records, source: Source) -> tuple[pd.DataFrame, Records, Array | None]:
    """Return the nodes, a record for each that an end lists, such as each recipient, and its row."""
    cells = pa.array(ids.array)
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    labels: dict[str, str] = {}
    if source.options.split is None and mail.holds_addresses(ids):
        source.report.record("split", None, LIST_SEPARATORS)
        owners, values, labels = mail.people_in(ids)
    elif source.options.split is None and _has_brackets(cells):
        inner = pc.replace_substring_regex(cells, r"""^\[['"]?|['"]?\]$|['"],\s*['"]""", ";")
        owners, values = split_cells(inner, ";")
    elif separator := _separator_in_ends(cells, source):
        owners, values = split_cells(cells, separator)
    else:
        return pd.DataFrame(index=ids), records, None
    codes, names = pd.factorize(pd.Index(pd.array(values, dtype="str")))
    nodes = pd.DataFrame(index=names)
    if labels:
        nodes["name"] = pd.Series(labels, dtype="str")
        source.notes.append(
            "Each person is their mail address, and the column 'name' has what they are called."
        )
    owners, codes = Memberships(owners, codes).once_each()
    sizes = np.bincount(owners, minlength=len(ids))
    starts = np.cumsum(sizes) - sizes
    per_row = sizes[records.sources] * sizes[records.targets]
    limits.check("edges", per_row.sum(), limits.EDGES)
    rows = np.repeat(np.arange(len(per_row)), per_row)
    tails, heads, data = records.take(rows)
    first, second = np.divmod(np.arange(len(rows)) - (np.cumsum(per_row) - per_row)[rows], sizes[heads])
    if lists := int((per_row > 1).sum()):
        source.notes.append(
            Message(
                f"Found lists of ends in {counted(lists, 'row')}, such as {quote(ids[sizes.argmax()])}, "
                "and made a record for each end. ",
                how_to_change("split"),
            )
        )
    if empty := int((per_row == 0).sum()):
        source.notes.append(Caution(f"Made no edge of {counted(empty, 'row')} in which an end lists nobody."))
    return nodes, Records(codes[starts[tails] + first], codes[starts[heads] + second], data), rows
