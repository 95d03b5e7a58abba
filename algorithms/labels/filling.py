"""A column with gaps goes in, and comes back filled, with a track record."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms import progress
from nodelens.algorithms.errors import counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.calibration import FEWEST_TO_CALIBRATE, chance_of_being_right
from nodelens.algorithms.labels.evaluate import TrackRecord, cross_validate
from nodelens.algorithms.labels.methods import Choice
from nodelens.algorithms.labels.propagate import Propagation, Solution
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.tables import column_of

GAP_MARKS = r"\?+|-+|–|—|\.|n/?a|#n/a|n\.a\.|nan|null|<na>|unknown|unlabell?ed|missing|tbd|\(blank\)"


def gap_marks(column: pd.Series) -> list[str]:
    """The values that people type for a gap, such as "?", or −1 beside classes that count up from 0 or 1."""
    values = pd.Series(column.dropna().unique())
    if column.dtype.kind in "if":
        others = values[values != -1]
        counts_up = len(values) > 2 and others.min() >= 0 and (others % 1 == 0).all() and not column.hasnans
        is_a_class = set(values) == {-1, 0, 1} and (column == -1).mean() < 0.5  # against, neutral and for
        return ["-1"] if counts_up and len(others) < len(values) and not is_a_class else []
    texts = values.astype(str).str.strip()
    return sorted(set(texts[texts.str.fullmatch(GAP_MARKS, case=False)]))


def plain_label(spelling: str) -> str:
    """What the spellings of one class share: no letter case, spare spaces or final point, and 1 for 1.0."""
    text = " ".join(unicodedata.normalize("NFKC", spelling).casefold().split()).removesuffix(".")
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)


def tidy_labels(column: pd.Series, missing: Iterable[str] | None = None) -> tuple[pd.Series, list[str]]:
    """The column with gaps for ``missing`` and one spelling of each class, and notes that say so."""
    marks = gap_marks(column) if missing is None else [str(mark).strip() for mark in missing]
    if column.dtype.kind in "iuf":
        texts, gaps = (
            None,
            column.isin(pd.to_numeric(pd.Series(marks, dtype=object), errors="coerce").dropna()),
        )
    else:
        texts = column.astype(str).str.strip()
        gaps = texts.isin(marks)
    notes = [f"Took {', '.join(map(quote, marks))} for a gap, in {counted(gaps.sum(), 'node')}."] * bool(
        gaps.any()
    )
    if texts is None or pd.api.types.infer_dtype(column.astype(object)) != "string":
        return (column.convert_dtypes() if column.dtype.kind in "iub" else column).mask(gaps), notes
    texts = texts.mask(gaps | (texts == ""))
    spellings = texts.value_counts().index.to_series()
    usual = spellings.groupby(spellings.map(plain_label)).transform("first")
    if len(odd := usual[usual != spellings]):
        others = f", and {counted(len(odd) - 1, 'more spelling')} likewise" * (len(odd) > 1)
        notes.append(f"Read {quote(odd.index[0])} as {quote(odd.iloc[0])}{others}.")
    return texts.map(usual).astype(str), notes


def holds_numbers(labels: pd.Series) -> bool:
    """Rather than classes: whole numbers are classes if they are few, or repeat a lot."""
    values = pd.to_numeric(labels.dropna().astype(object), errors="coerce")
    if labels.dtype.kind == "b" or labels.dtype == "category" or values.hasnans or values.empty:
        return False
    values = values.astype(float)
    if (values % 1 != 0).any():
        return True
    counts_up = values.min() in (0, 1) and values.nunique() > 0.8 * values.max()
    return bool(values.nunique() > (max(12, len(values) / 3) if counts_up else min(12, len(values) / 2)))


@dataclass(frozen=True)
class Filled:
    table: pd.DataFrame  # by id: the label, its confidence, and its origin: given, predicted or unreachable
    held_out: TrackRecord | None  # None with a single label
    propagation: Propagation
    calibrated: bool  # whether a confidence is the chance of being right, and not just a share of the scores
    notes: list[str]

    @property
    def unreachable(self) -> int:
        return int((self.table["origin"] == "unreachable").sum())


def with_labels(column: pd.Series, given: Mapping[str, Any]) -> pd.Series:
    """The column with other labels for some ids. A text stands for the column's value that is spelled so.

    >>> with_labels(pd.Series([True, None], ["a", "b"]), {"b": "True"}).tolist()
    [True, True]
    """
    labels = column.astype(object)
    spelled = {str(value): value for value in labels.dropna().unique()}
    for node, label in given.items():
        if node in labels.index:
            labels.loc[node] = spelled.get(label, label)
    return labels


def fill_labels(
    graph: Graph,
    column: Hashable | pd.Series,
    method: str = "auto",
    weighted: bool = True,
    *,
    numeric: bool | None = None,
    missing: Iterable[str] | None = None,
    **parameters: Any,
) -> Filled:
    """Predict the gaps of a node column, or of a Series by id. Given labels stay as they are.

    ``missing`` lists the values that stand for a gap; by default those such as "?" and "unknown". Classes
    that differ only in letter case or spaces are one. ``numeric=None`` tells numbers from classes by looking.
    ``.notes`` says what was assumed, and ``.held_out.score`` how the method did on hidden labels.

    >>> graph = Graph(pd.DataFrame({"party": ["Red", "?", None, "red"]}, list("abcd")), [0], [1])
    >>> fill_labels(graph, "party").table["origin"].tolist()
    ['given', 'predicted', 'unreachable', 'given']
    """
    if not isinstance(column, pd.Series):
        column = column_of(graph.nodes, column, "The nodes have no")
    labels, notes = tidy_labels(column, missing)
    if numeric is None:
        numeric = holds_numbers(labels)
        notes += ["Took the labels for amounts, and not for classes."] * numeric
    seeds, choice = Seeds.of(graph, labels, numeric), Choice.of(method, **parameters)
    with progress.stage(0, 0.4):
        result = Solution.of(graph, seeds, choice, weighted).result
    record, confidence, calibrated = None, result.confidence.to_numpy(), False
    if len(seeds.nodes) > 1:
        # Where that is quick, the method is chosen again in each fold, so as not to flatter its own test.
        is_cheap = len(seeds.nodes) < 1000 and graph.m * len(seeds.classes) < 1e6
        tried = choice if is_cheap else Choice(result.method, result.parameters)
        with progress.stage(0.4, 1):
            record, tested = cross_validate(graph, seeds, tried, weighted)
        calibrated = not numeric and int((tested > 0).sum()) >= FEWEST_TO_CALIBRATE
        if calibrated:
            confidence = chance_of_being_right(confidence, tested[tested > 0], record.right[tested > 0])

    filled, given = result.labels.copy(), np.isin(np.arange(graph.n), seeds.nodes)
    filled.iloc[seeds.nodes] = (
        pd.to_numeric(labels.dropna()).astype(float) if numeric else labels.dropna()
    ).to_numpy()
    origin = np.where(given, "given", np.where(filled.isna(), "unreachable", "predicted"))
    table = {
        "label": filled,
        "confidence": np.where(origin == "predicted", confidence, np.nan),
        "origin": origin,
    }
    return Filled(pd.DataFrame(table), record, result, calibrated, notes)
