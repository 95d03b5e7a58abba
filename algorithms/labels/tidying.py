"""What a column of labels means: which values are gaps, which are one class, and whether they are amounts."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

from nodelens.algorithms.attributes.kinds import meaning_of
from nodelens.algorithms.core.given_labels import Labels, labels_by_id
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.days import as_dates

GAP_MARKS = r"\?+|-+|–|—|\.|n/?a|#n/a|n\.a\.|nan|null|<na>|unknown|unlabell?ed|missing|tbd|\(blank\)"
_NAMED_FOR_PLACES = re.compile(r"region|continent|countr|territor|market|zone|iso", re.IGNORECASE)


def _minus_one_is_a_gap(column: pd.Series) -> bool:
    """Return True if −1 marks a gap: beside classes that count up from 0 or 1, but not in labels of ±1."""
    values = pd.Series(column.dropna().unique())
    others = values[values != -1]
    counts_up = len(values) > 2 and others.min() >= 0 and (others % 1 == 0).all() and not column.hasnans
    is_a_class = set(values) == {-1, 0, 1} and (column == -1).mean() < 0.5  # against, neutral and for
    return bool(counts_up and len(others) < len(values) and not is_a_class)


def _na_is_a_code(texts: pd.Series, name: object) -> bool:
    """Return True if "NA" is a code, such as North America beside EU and APAC, or Namibia."""
    others = texts[~texts.str.fullmatch(GAP_MARKS, case=False) & (texts != "")]
    are_codes = len(others) > 0 and others.str.fullmatch("[A-Z]{2,5}").mean() >= 0.5
    return bool(are_codes or _NAMED_FOR_PLACES.search(str(name)))


def gap_marks(column: pd.Series) -> list[str]:
    """Return the column's values that people type for a gap, such as "?" or −1."""
    if column.dtype.kind in "if":
        return ["-1"] if _minus_one_is_a_gap(column) else []
    texts = pd.Series(column.dropna().unique()).astype(str).str.strip()
    marks = set(texts[texts.str.fullmatch(GAP_MARKS, case=False)])
    if "NA" in marks and _na_is_a_code(texts, column.name):
        marks.remove("NA")
    return sorted(marks)


def plain_label(spelling: str) -> str:
    """Return what the spellings of one class share.

    That has no letter case, spare spaces or final point, and has 1 for 1.0.
    """
    text = " ".join(unicodedata.normalize("NFKC", spelling).casefold().split()).removesuffix(".")
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)


def usual_spellings(counts: pd.Series, merges: bool | None = None) -> pd.Series:
    """Return, for each spelling, the commonest spelling of its class. ``counts`` has the commonest first.

    Unless ``merges`` is True, short codes such as A and a stay apart where both are common.
    """
    spellings = counts.index.to_series()
    if merges is False:
        return spellings
    usual = spellings.groupby(spellings.map(plain_label)).transform("first")
    is_common = (counts >= 2) & (3 * counts >= counts[usual].to_numpy())
    is_own_code = is_common & spellings.str.fullmatch("[A-Za-z]{1,2}") & (usual.str.len() <= 2)
    return usual if merges else usual.mask(is_own_code, spellings)


def tidy_labels(
    column: pd.Series, missing: Iterable[str] | None = None, merge_spellings: bool | None = None
) -> tuple[pd.Series, list[str]]:
    """Return a column with one spelling of each class, and with gaps for the values that stand for none.

    Parameters
    ----------
    column : Series
        The labels.
    missing : Iterable[str], optional
        The values that are gaps. By default "?", "unknown" and the like are; with [], only empty cells are.
    merge_spellings : bool, optional
        Whether classes that differ only in letter case or spaces are one. By default they are, but for
        common short codes.

    Returns
    -------
    tuple[Series, list[str]]
        The column, and notes on what was changed.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.tidy_labels(pd.Series(["Red", "red", "?"]))[0].dropna().tolist()
    ['Red', 'Red']
    """
    marks = gap_marks(column) if missing is None else [str(mark).strip() for mark in missing]
    is_numeric = column.dtype.kind in "iuf"
    notes = []
    if is_numeric:
        gaps = column.isin(pd.to_numeric(pd.Series(marks, dtype=object), errors="coerce").dropna())
    else:
        texts = column.astype(str).str.strip()
        gaps = texts.isin(marks)
    if gaps.any():
        notes.append(f"Took {', '.join(map(quote, marks))} for a gap, in {counted(gaps.sum(), 'node')}.")
    if is_numeric or pd.api.types.infer_dtype(column.astype(object)) != "string":
        if column.dtype.kind in "iub":
            column = column.convert_dtypes()
        return column.mask(gaps), notes
    texts = texts.mask(gaps | (texts == ""))
    if missing is None and (texts == "NA").any():
        notes.append("Took 'NA' for a class, such as a region's code, and not for a gap.")
    usual = usual_spellings(texts.value_counts(), merge_spellings)
    if len(odd := usual[usual != usual.index]):
        others = f", and {counted(len(odd) - 1, 'more spelling')} likewise" if len(odd) > 1 else ""
        notes.append(f"Read {quote(odd.index[0])} as {quote(odd.iloc[0])}{others}.")
    return texts.map(usual).astype(str), notes


def holds_numbers(labels: pd.Series, graph: Graph | None = None) -> bool:
    """Return True if the labels mean amounts, and not classes. Text counts if all of it is numbers."""
    if as_dates(labels) is not None:
        return True
    values = pd.to_numeric(labels.astype(object), errors="coerce")
    if labels.dtype.kind == "b" or labels.dtype == "category" or not 0 < values.count() == labels.count():
        return False
    if graph is not None:
        values = by_id(values, graph.ids)
    return meaning_of(values, graph) not in ("category", "sign")


def known_labels(graph: Graph, labels: Labels, numeric: bool) -> tuple[pd.Series, list[str]]:
    """Return the labels by id, and notes on what was assumed.

    Where every node has a value, −1 may mark those without a label, as in scikit-learn.
    """
    column = labels_by_id(graph, labels)
    if len(column) < graph.n or column.dtype.kind not in "if" or not _minus_one_is_a_gap(column):
        return column, []
    if numeric and (column == -1).mean() < 0.5:
        return column, []
    return tidy_labels(column, ["-1"])
