"""Files that are stacked may differ in whether a date's day or its month comes first."""

from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.errors import quote
from nodelens.algorithms.times.date_order import DAY_AND_MONTH, NoDate, day_comes_first
from nodelens.formats.options import AmbiguousInput

_SAMPLE = 100


def _starts_with_dates(cells: pa.Array) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells[:_SAMPLE], DAY_AND_MONTH)).as_py())


def _own_order(cells: pa.Array, column: str) -> bool | None:
    """Return True if the dates put the day first, False for the month, and None if they don't tell."""
    texts = pd.Series(pd.array(cells.unique(), dtype="str"))
    possible = []
    for dayfirst in (True, False):
        with suppress(NoDate):
            day_comes_first(texts, column, dayfirst)
            possible.append(dayfirst)
    return possible[0] if len(possible) == 1 else None


def in_one_order(
    column: str, by_file: list[pa.Array], files: list[str], dayfirst: bool | None
) -> list[pa.Array]:
    """Return each file's cells of the column, with day and month swapped where that file differs.

    ``dayfirst`` holds for the files whose own dates don't tell.
    """
    dated = [place for place, cells in enumerate(by_file) if _starts_with_dates(cells)]
    if len(dated) < 2:
        return by_file
    own = {place: _own_order(by_file[place], column) for place in dated}
    orders = {place: dayfirst if order is None else order for place, order in own.items()}
    if not {True, False} <= set(orders.values()):
        return by_file
    for place in (place for place, order in orders.items() if order is None):
        doubt = (
            f"In the column {quote(column)}, some files put the day first and others the month. "
            f"The dates of {quote(files[place])} could be either."
        )
        raise AmbiguousInput(doubt, "dayfirst", "True for the day, or False for the month")
    wanted = orders[dated[0]] if dayfirst is None else dayfirst
    in_order = []
    for place, cells in enumerate(by_file):
        if orders.get(place, wanted) != wanted:
            cells = pc.replace_substring_regex(cells, DAY_AND_MONTH, r"\3\2\1\2\4")
        in_order.append(cells)
    return in_order
