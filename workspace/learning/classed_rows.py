"""The open graph's rows as points with classes, for the learners that need no edges."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.attributes.features import encode_features, row_counters
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning import labelling, point_sets


class ClassedRows(NamedTuple):
    points: Array
    classes: Array  # places in ``names``, and −1 where a row has none
    names: list[str]
    ids: pd.Index
    notes: list[str]

    @classmethod
    def drawn(cls, points: Array, classes: Array) -> "ClassedRows":
        return cls(
            points, classes, list(map(str, range(classes.max() + 1))), pd.RangeIndex(1, len(points) + 1), []
        )

    def shuffled(self, seed: int) -> "ClassedRows":
        order = np.random.default_rng(seed).permutation(len(self.points))
        return self._replace(points=self.points[order], classes=self.classes[order], ids=self.ids[order])


def class_choices(opened: OpenGraph) -> list[str]:
    """Return the columns that could be the classes of rows that other columns describe."""
    features = set(point_sets.usual_columns(opened.graph.nodes))
    return [
        name for name in labelling.class_columns(opened) if name in opened.graph.nodes and features - {name}
    ][:200]


def rows_of(opened: OpenGraph, column: str) -> ClassedRows:
    nodes = opened.graph.nodes
    features = [name for name in point_sets.usual_columns(nodes) if name != column]
    truth, sizes = labelling.classes_in(opened, column)
    if len(sizes) < 2:
        raise InputError(f"The column {quote(column)} holds fewer than two classes.")
    gaps = int(nodes[features].isna().sum().sum())
    if len(features) <= 4:
        said = ", ".join(features)
    else:
        said = f"{len(features):,} columns"
    notes = [
        f"Learning from {said}." + f" {gaps:,} missing values count as their column's mean." * bool(gaps)
    ]
    notes += [
        f"Left out {quote(name)}, which only counts the rows."
        for name in row_counters(nodes)
        if name not in features
    ]
    if opened.whole:
        notes.append(f"These are the {len(nodes):,} of {opened.whole.graph.n:,} rows that the filters leave.")
    points = encode_features(nodes, features, point_sets.usual_scale(nodes)).values
    return ClassedRows(
        np.ascontiguousarray(points),
        sizes.index.get_indexer(truth),
        list(sizes.index),
        opened.graph.ids,
        notes,
    )
