"""Tables that have a row for every pair, or for both orders of a pair. The network is in their values."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import counted, one_of
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.names import suggests_a_length, suggests_an_id
from nodelens.algorithms.meanings.rules import counts_the_rows
from nodelens.formats.options import Answer, Question
from nodelens.formats.roles.choosing import explain
from nodelens.formats.roles.direction import both_ways
from nodelens.formats.roles.evidence import Choice, Evidence, Sample
from nodelens.formats.source import Source
from nodelens.formats.tables.attributes import describing
from nodelens.formats.tables.rows import Rows
from nodelens.formats.tables.values import amounts, holds_answers

_NEARLY_ALL = 0.9
_OFTEN = 0.3
_FEWEST_ROWS = 6  # a triangle lists all its pairs by chance
_ROWS_TO_ASK = 10
_MOST_COLUMNS = 30


class Ties(NamedTuple):
    """The rows that are ties. Where several columns are kinds of tie, a row comes once for each."""

    rows: Array
    columns: pd.DataFrame | None = None  # each one's kind, and any weight


def _lists_all_pairs(ends: Array) -> bool:
    """Return True if each pair has as many rows as the others. In a log, some have far more."""
    sources, targets = (np.bincount(end, minlength=ends.max() + 1) > 0 for end in ends.T)
    nodes = np.count_nonzero(sources | targets)
    ordered = np.count_nonzero(sources) * np.count_nonzero(targets) - np.count_nonzero(sources & targets)
    unordered = nodes * (nodes - 1) // 2
    if min(sources.sum(), targets.sum()) < 2 or len(ends) < _NEARLY_ALL * min(ordered, unordered):
        return False
    links = ends[ends[:, 0] != ends[:, 1]].astype(np.int64)
    repeats = np.unique(links[:, 0] << 32 | links[:, 1], return_counts=True)[1]
    if not len(repeats) or np.bincount(repeats).max() < _NEARLY_ALL / 2 * len(repeats):
        return False
    pairs = len(np.unique(links.min(axis=1) << 32 | links.max(axis=1)))
    return bool(len(repeats) >= _NEARLY_ALL * ordered or pairs >= _NEARLY_ALL * unordered)


def _are_events(table: Evidence, ends: Array) -> bool:
    """Return True if the rows have too many different times to be the waves of a survey.

    In a league all pairs meet, each at its own time. A survey lists all pairs at each of its waves.
    """
    pairs = len(np.unique(ends, axis=0)) if "time" in table.taken else 0
    return bool(pairs) and len(table.taken["time"].distinct) > 2 * len(ends) / pairs


def _holds_values(column: Sample) -> bool:
    """Return True if a column holds answers, or mostly numbers.

    A stray word among the numbers must not hide them. It is refused when they are read.
    """
    return column.share_of_numbers >= 0.7 or holds_answers(column.filled)


def _numbers_the_rows(column: Sample) -> bool:
    if column.numbers is None:
        return False
    return counts_the_rows(column.numbers) or (
        len(column.numbers) > 2 and (column.numbers.diff()[1:] == 1).all()
    )


def _could_be_values(table: Evidence, source: Source) -> list[Sample]:
    """Return the free columns of numbers, or of yes and no, that are no ids or lengths."""
    found = []
    for column in table.free[:_MOST_COLUMNS]:
        is_other = suggests_an_id(column.name) or suggests_a_length(column.name)
        if is_other or source.options.meaning_of(column.name) not in (None, "quantity"):
            continue
        if _holds_values(column) and not _numbers_the_rows(column):
            found.append(column)
    return found


def _is_of_pairs(column: Sample, body: Rows, ends: Array) -> bool:
    cells = pd.Series(pd.array(body.column(column.place), dtype="str"))
    return all(describing(cells, end, int(end.max()) + 1) is None for end in ends.T)


def _values(column: Sample, body: Rows, source: Source) -> Array:
    """Return the column's numbers. A pair that has none has no tie either."""
    return np.nan_to_num(amounts(body.column(column.place), body.lines, source, body.separator))


def _take_as_weight(column: Sample, reason: str, table: Evidence, source: Source) -> None:
    table.taken["weight"] = column
    source.report.record("weight", column.name)
    explain(Choice(column, reason, is_noted=True), "weight", f"Took {column} as the weight.", source)


def _differs_by_order(column: Sample, body: Rows, ends: Array, source: Source) -> bool:
    if both_ways(*ends.T).share < _NEARLY_ALL or not _is_of_pairs(column, body, ends):
        return False
    values = pd.Series(_values(column, body, source)).groupby([ends.min(axis=1), ends.max(axis=1)])
    return bool(values.size().max() <= 2 and (values.nunique() > 1).any())


def _as_kinds(columns: list[Sample], table: Evidence, body: Rows, source: Source) -> Ties | None:
    """Return a tie for each cell above 0, or None if a column is no relation, as it is seldom 0."""
    values = np.column_stack([_values(column, body, source) for column in columns])
    are_flags = np.isin(values, (0, 1)).all()
    if "kind" in table.taken or not (are_flags or ((values == 0).mean(axis=0) >= _OFTEN).all()):
        return None
    names = [column.name for column in columns]
    table.taken |= {f"tie {column.place}": column for column in columns}
    source.notes.append(
        f"The table lists every pair. Read {column_names.listed(names)} as kinds of tie, where 0 is none."
    )
    rows, kinds = np.nonzero(values)
    added = pd.DataFrame({"kind": pd.array(names, "str").take(kinds)})
    if not are_flags:
        added["weight"] = values[rows, kinds]
    return Ties(rows, added)


def _without_zeros(weight: Sample, body: Rows, source: Source) -> Ties | None:
    meaning = source.options.meaning_of(weight.name)
    if meaning == "length" or (meaning is None and suggests_a_length(weight.name)):
        return None
    rows = np.flatnonzero(_values(weight, body, source))
    if len(rows) == len(body):
        return None
    source.report.record("zeros", "skip")
    if one_of("zeros", source.options.zeros or "skip", ("skip", "keep")) == "keep":
        return None
    source.notes.append(
        f"The table lists every pair, so a 0 or a gap in {weight} is no tie. "
        f"Skipped {counted(len(body) - len(rows), 'such row')}."
    )
    return Ties(rows)


def _ask_for_the_weight(columns: list[Sample], source: Source) -> None:
    answers = [Answer(column.name, {"weight": column.name}) for column in columns[:8]]
    doubt = "The table lists every pair. Which column says whether a pair is tied, and how strongly?"
    settings = (
        f"one of {column_names.listed([column.name for column in columns])}, or to '' to tie every pair"
    )
    source.report.ask(
        Question(doubt, "weight", settings, [*answers, Answer("None: tie all", {"weight": ""})])
    )


def ties_among(table: Evidence, body: Rows, ends: Array, source: Source) -> Ties | None:
    """Return the rows that are ties, or None if all are. This may find the weight, in ``table.taken``."""
    is_open = "weight" not in table.taken and source.options.weight is None
    columns = _could_be_values(table, source) if is_open else []
    if not len(ends) or not (columns or "weight" in table.taken):
        return None
    lists_all = len(ends) >= _FEWEST_ROWS and _lists_all_pairs(ends) and not _are_events(table, ends)
    if not lists_all:
        if len(columns) == 1 and _differs_by_order(columns[0], body, ends, source):
            _take_as_weight(columns[0], "The two orders of a pair differ only in it.", table, source)
        return None
    columns = [column for column in columns if _is_of_pairs(column, body, ends)]
    if len(columns) == 1:
        _take_as_weight(columns[0], "Without it, every pair would be tied alike.", table, source)
    elif columns and (ties := _as_kinds(columns, table, body, source)):
        return ties
    elif columns and len(ends) >= _ROWS_TO_ASK:
        _ask_for_the_weight(columns, source)
    weight = table.taken.get("weight")
    if weight is None or not _holds_values(weight):
        return None
    return _without_zeros(weight, body, source)
