"""A record has no id, so a step knows it by its ends and some of its values. Its position may change."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import column_of
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.times.dates import in_utc


class RecordKey(NamedTuple):
    source: str
    target: str
    known_by: dict[str, str]
    nth: int  # among the records that have all that in common


def _texts(graph: Graph, name: str, rows: Array) -> pd.Series:
    """Return a column's values in a spelling that doesn't depend on what its other rows hold."""
    values = column_of(graph.record_arrays.data, name, "The records have no").iloc[rows]
    values = in_utc(values) if values.dtype.kind == "M" else values
    texts = values.astype(str).fillna("")
    return texts.str.removesuffix(".0") if values.dtype.kind == "f" else texts


def records_like(graph: Graph, source: str, target: str, known_by: Mapping[str, str]) -> Array:
    """Return the positions of the records that have these ends and values."""
    one, other = graph.positions([source, target])
    sources, targets, _ = graph.record_arrays
    rows = np.flatnonzero((sources == one) & (targets == other))
    for name, text in known_by.items():
        rows = rows[_texts(graph, name, rows) == text]
    return rows


def find_record(graph: Graph, source: str, target: str, known_by: Mapping[str, str], nth: int) -> int:
    rows = records_like(graph, source, target, known_by)
    if nth >= len(rows):
        raise InputError(f"This record from {quote(source)} to {quote(target)} has changed, or is gone.")
    return int(rows[nth])


def key_of(graph: Graph, record: int, edited: str) -> RecordKey:
    """Return a key with the record's time and kind, the cell to be edited, and what else tells it apart."""
    sources, targets, data = graph.record_arrays
    source = graph.ids[sources[record]]
    target = graph.ids[targets[record]]
    rows = records_like(graph, source, target, {})
    always = [name for name in (*graph.roles.columns().values(), edited) if name in data]
    known_by = {}
    for name in dict.fromkeys([*always, *data.columns]):
        if len(rows) == 1 and name not in always:
            break
        own = _texts(graph, name, np.array([record])).iloc[0]
        is_alike = (_texts(graph, name, rows) == own).to_numpy()
        if name in always or not is_alike.all():
            known_by[name] = own
            rows = rows[is_alike]
    return RecordKey(source, target, known_by, int(np.searchsorted(rows, record)))
