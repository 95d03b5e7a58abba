"""The rules that work out what a column means, from its values and its name."""

from typing import Literal

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.meanings import names
from nodelens.algorithms.meanings.column_names import plain, words
from nodelens.algorithms.times.dates import holds_dates, is_named_like_a_date, times_of_numbers

Meaning = Literal["id", "name", "category", "quantity", "length", "sign", "date", "text"]
MEANINGS: dict[Meaning, str] = {
    "category": "Puts rows in groups, such as a department.",
    "quantity": "A number on a scale, such as an age.",
    "length": "A distance or a cost. A path takes the shortest.",
    "sign": "Whether a tie is friendly or hostile.",
    "date": "A moment, or a year.",
    "name": "What something is called.",
    "id": "A code that tells rows apart, and says nothing else.",
    "text": "Free text, such as a remark.",
}
ON_A_SCALE = ("quantity", "length", "date")
SIGNS = {"+": 1, "positive": 1, "pos": 1, "-": -1, "−": -1, "negative": -1, "neg": -1}
Ends = tuple[Array, Array]  # of the edges, as positions in the column

_FEW_VALUES = 12  # so many values can be told apart by colour
_FEWEST_COUNTED = 10
_FEWEST_PAIRS = 5
_LONGEST_NAME = 60  # characters, on average
_SAMPLE = 100_000
_MEASURED = ("age", "year", "x", "y", "z")  # these can be evenly spaced, and still mean something


def counts_the_rows(column: pd.Series) -> bool:
    """Return True for row numbers. In a table that is sorted by class, they would give the class away."""
    if column.dtype.kind not in "iuf" or len(column) < _FEWEST_COUNTED or not column.is_unique:
        return False
    values = column.to_numpy(np.float64, na_value=np.nan)
    if not np.isfinite(values).all() or plain(str(column.name)) in _MEASURED:
        return False
    steps = np.diff(np.sort(values))
    is_in_order = column.is_monotonic_increasing or column.is_monotonic_decreasing
    least_share = 0.5 if is_in_order else 0.9  # some rows may have gone
    is_even = np.mean(steps == np.median(steps)) >= least_share
    is_named = is_in_order and names.suggests_a_counter(column.name)
    return bool((steps % 1 == 0).all() and (is_even or is_named))


def _neighbours_match_like_classes(numbers: Array, ends: Ends) -> bool:
    """Return True if neighbours often have the very same number, and otherwise any.

    That is how classes behave. The amounts of neighbours would be merely close.
    """
    sources, targets = ends
    apart = np.abs(numbers[sources] - numbers[targets])[sources != targets]
    apart = apart[np.isfinite(apart)]
    known = numbers[np.isfinite(numbers)]
    by_chance = np.abs(np.subtract(*np.random.default_rng(0).choice(known, (2, 5000))))
    if (apart == 0).sum() < _FEWEST_PAIRS or (apart == 0).mean() < max(0.15, 3 * (by_chance == 0).mean()):
        return False
    return not apart.any() or bool(np.median(apart[apart > 0]) > 0.4 * np.median(by_chance[by_chance > 0]))


def _has_a_smooth_histogram(counts: Array) -> bool:
    """Return True if neighbouring values have similar counts.

    Of ages, about as many are 31 as are 32. The size of class 31 says nothing of that of class 32.
    """
    away = counts - counts.mean()
    return bool(counts.var() > counts.mean() and away[1:] @ away[:-1] > 0.5 * (away @ away))


def _are_codes_of_classes(numbers: Array, ends: Ends | None) -> bool:
    """Return True if whole numbers, with NaN for a gap, are few or count up and repeat."""
    known = numbers[np.isfinite(numbers)]
    values, counts = np.unique(known, return_counts=True)
    counts_up = values[0] in (-1, 0, 1) and len(values) > 0.8 * values[-1]
    if len(values) <= _FEW_VALUES:
        has_few_known = len(known) < len(numbers) and counts_up
        are_flags = np.isin(values, (0, 1)).all()
        return bool(2 * len(values) <= len(known) or has_few_known or are_flags)
    if len(values) > limits.CLASSES:
        return False
    if counts_up and 3 * len(values) <= len(known) and not _has_a_smooth_histogram(counts):
        return True
    return ends is not None and _neighbours_match_like_classes(numbers, ends)


def _are_moments(column: pd.Series) -> bool:
    """Return True for "time" or "start year", and False for a duration such as "air time"."""
    name = str(column.name)
    if not is_named_like_a_date(name):
        return False
    are_years = column.dropna().between(1000, 2200).all()
    return bool(len(words(name)) == 1 or are_years or times_of_numbers(column, name).how)


def _meaning_of_numbers(column: pd.Series, ends: Ends | None, of_records: bool) -> Meaning:
    numbers = column.to_numpy(np.float64, na_value=np.nan)
    known = numbers[np.isfinite(numbers)]
    if of_records and names.suggests_a_length(column.name) and not (known < 0).any():
        return "length"
    if of_records and _are_moments(column):
        return "date"
    if not len(known) or (known % 1).any():
        return "quantity"
    distinct = len(pd.unique(known))
    if names.suggests_an_id(column.name):
        return "category" if 2 * distinct <= len(known) and distinct <= limits.CLASSES else "id"
    if of_records and plain(str(column.name)) == "sign" and np.isin(known, (-1, 0, 1)).all():
        return "sign"
    if names.suggests_a_quantity(column.name):
        return "quantity"
    if names.suggests_a_category(column.name) and distinct <= max(_FEW_VALUES, len(known) - 1):
        return "category"
    if counts_the_rows(column):
        return "id"
    return "category" if _are_codes_of_classes(numbers, ends) else "quantity"


def holds_signs(column: pd.Series) -> bool:
    """Return True for text such as + and −. A dash alone is a gap, and a gene's strand is no sign."""
    if column.dtype != "str" or plain(str(column.name)).endswith("strand"):
        return False
    for cells in (column[:_FEW_VALUES], column):  # the first few settle most columns
        signs = pd.Series(cells.dropna().unique(), dtype="str").str.lower().map(SIGNS)
        if signs.hasnans:
            return False
    return bool((signs > 0).any())


def _meaning_of_texts(column: pd.Series, of_records: bool) -> Meaning:
    texts = column.dropna().astype(str)
    values = pd.Series(texts.unique())
    if values.empty:
        return "category"
    if of_records and holds_signs(column):
        return "sign"
    if holds_dates(texts, str(column.name)):
        return "date"
    if (
        values.str.len().mean() > _LONGEST_NAME
        and not names.suggests_a_name(column.name)
        and len(values) > _FEW_VALUES
    ):
        return "text"
    has_few_known = (
        len(values) <= _FEW_VALUES and len(texts) < len(column) and not names.suggests_a_name(column.name)
    )
    is_named_so = names.suggests_a_category(column.name) and len(values) < len(texts)
    if 2 * len(values) <= len(texts) or has_few_known or is_named_so:
        return "category"
    return "id" if names.suggests_an_id(column.name) else "name"


def work_out(column: pd.Series, ends: Ends | None = None, of_records: bool = False) -> Meaning:
    """Return what a column means. For one of the nodes, the edges' ``ends`` are further evidence."""
    if of_records:
        column = column.iloc[:: 1 + len(column) // _SAMPLE]
    if column.dtype.kind == "M":
        return "date"
    if column.dtype.kind == "b" or column.dtype == "category":
        return "category"
    if column.dtype.kind in "iuf":
        return _meaning_of_numbers(column, ends, of_records)
    return _meaning_of_texts(column, of_records)


def is_on_a_scale(column: pd.Series, meaning: Meaning) -> bool:
    """Return True if the values can be added or ranked. Dates that are still text can't."""
    return meaning in ON_A_SCALE and column.dtype.kind in "iufM"
