"""Labels from the nodes' other columns, which are first spread over the graph as labels would be."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from nodelens.algorithms import limits
from nodelens.algorithms.attributes.features import feature_table
from nodelens.algorithms.attributes.kinds import as_numbers
from nodelens.algorithms.core.arrays import Array, ratio
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.seeds import Seeds
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.components import component_numbers

Features: TypeAlias = str | Sequence[str] | pd.DataFrame | Array | sparse.sparray
_STEPS = 30  # of spreading. With α = 0.9, under 5% lies beyond them
_LEAST_COLUMNS = 8


class FeatureRows(NamedTuple):
    values: Array  # a row a node
    informed: Array  # for each node, whether its row rests on any value, and not only on stand-ins for gaps


def _tokens(column: pd.Series) -> pd.Series:
    """Return, by row number, a cell's category, the items of its list, or the words of its text."""
    cells = column.reset_index(drop=True).dropna()
    if cells.map(lambda cell: isinstance(cell, list | tuple | set | np.ndarray)).any():
        return cells.explode().dropna().astype(str)
    texts = cells.astype(str).str.casefold()
    if texts.str.contains("[;|]").any():
        texts = texts.str.split("[;|]", regex=True).explode()
    elif 2 * texts.nunique() > len(texts):
        texts = texts.str.findall(r"\w+").explode().dropna()
    return texts.astype(str).str.strip()[lambda tokens: tokens != ""]


def _column_as_matrix(column: pd.Series) -> sparse.csr_array:
    if column.dtype.kind in "biufM":
        return sparse.csr_array(
            np.nan_to_num(values := as_numbers(column), nan=pd.Series(values).mean())[:, None]
        )
    tokens = _tokens(column)
    codes, found = pd.factorize(tokens)
    counts = sparse.csr_array(
        (np.ones(len(codes)), (tokens.index.to_numpy(int), codes)), (len(column), len(found))
    )
    return counts[:, (counts > 0).sum(axis=0) > 1]  # what only one node has can't tell of another


def _are_counts(matrix: sparse.csr_array) -> bool:
    """Return True if it counts words or flags categories, so that a 0 says nothing."""
    return matrix.shape[1] > 1 and matrix.data.min(initial=0) >= 0 and 2 * matrix.nnz <= np.prod(matrix.shape)


def _weighed(matrix: sparse.csr_array) -> sparse.csr_array:
    """Return the features on a common scale.

    Counts that are mostly 0 become TF-IDF rows of length 1, and other numbers standard scores.
    """
    if _are_counts(matrix):
        matrix = matrix @ sparse.diags_array(
            1 + np.log((1 + matrix.shape[0]) / (1 + (matrix > 0).sum(axis=0)))
        )
        return sparse.csr_array(
            sparse.diags_array(ratio(1.0, np.sqrt((matrix * matrix).sum(axis=1)))) @ matrix
        )
    limits.check("features (rows × columns)", matrix.shape[0] * matrix.shape[1], limits.FEATURE_CELLS)
    values = matrix.toarray()
    return sparse.csr_array(
        ratio(values - values.mean(axis=0), values.std(axis=0)) / np.sqrt(max(values.shape[1], 1))
    )


def feature_rows(graph: Graph, features: Features) -> FeatureRows:
    """Return the features as numbers, with a row for each node.

    The numbers together weigh as much as one other column. A very wide table is narrowed.
    """
    if isinstance(features, str) or (
        isinstance(features, Sequence) and all(isinstance(one, str) for one in features)
    ):
        names = [features] if isinstance(features, str) else features
        features = feature_table(graph, names)
    if isinstance(features, pd.DataFrame):
        is_in_order = (
            isinstance(features.index, pd.RangeIndex)
            and len(features) == graph.n
            and not features.index.astype(str).isin(graph.ids).all()
        )
        table = features if is_in_order else by_id(features, graph.ids)
        numbers = []
        parts = []
        informed = np.zeros(graph.n, bool)
        for _, column in table.dropna(axis=1, how="all").items():
            block = _column_as_matrix(column)
            if column.dtype.kind in "biufM":
                numbers.append(block)
                informed |= np.isfinite(as_numbers(column))
            else:
                parts.append(block)
                informed |= block.sum(axis=1) > 0
        if numbers:
            parts.append(sparse.hstack(numbers, "csr"))
    else:
        try:
            given = features if sparse.issparse(features) else np.c_[features]
            parts = [sparse.csr_array(given, dtype=float)]
        except (TypeError, ValueError):
            raise InputError(
                "Features are names of columns, a table by id, or a matrix of numbers."
            ) from None
        if parts[0].shape[0] != graph.n or not np.isfinite(parts[0].data).all():
            raise InputError(
                f"A matrix of features needs a row for each of the {graph.n:,} nodes, without gaps."
            )
        informed = parts[0].sum(axis=1) > 0 if _are_counts(parts[0]) else np.ones(graph.n, bool)
    if not parts or not (matrix := sparse.hstack(list(map(_weighed, parts)), "csr")).nnz:
        raise InputError("These features don't tell the nodes apart: no number varies, and no value repeats.")
    room = max(limits.FEATURE_CELLS // 5 // graph.n, _LEAST_COLUMNS)
    if matrix.shape[1] <= room:
        return FeatureRows(matrix.astype(np.float32).toarray(), informed)
    from sklearn.decomposition import TruncatedSVD  # slow to import

    narrowed = TruncatedSVD(min(room, 256), random_state=0).fit_transform(matrix)
    return FeatureRows(narrowed.astype(np.float32), informed)


def spread_rows(graph: Graph, features: FeatureRows, alpha: float, weighted: bool) -> FeatureRows:
    """Return about (1 − α)(I − αS)⁻¹X, centred. The rows get the length 1, unless the columns are few.

    A node without edges keeps only 1 − α of its row, which is then unlike any other, so it counts as
    uninformed. So does a node in a component where none has a value.
    """
    adjacency = graph.strength_adjacency(weighted, "Labelling")
    rows, informed = features
    if alpha:
        component = component_numbers(adjacency)
        informed = (np.bincount(component, informed)[component] > 0) & (adjacency.degrees() > 0)
    if not informed.any():
        return FeatureRows(rows, informed)
    scale = sparse.diags_array(ratio(1.0, np.sqrt(adjacency.strengths())))
    step = (alpha * scale @ adjacency.matrix() @ scale).astype(np.float32)
    spread = rows
    steps = _STEPS if alpha else 0
    for _ in range(steps):
        progress.report()
        spread = step @ spread + np.float32(1 - alpha) * rows
    spread = spread - spread[informed].mean(axis=0)
    lengths = np.linalg.norm(spread, axis=1, keepdims=True)
    unit = lengths if rows.shape[1] >= _LEAST_COLUMNS else lengths[informed].mean()
    return FeatureRows(ratio(spread, unit), informed)


class FromFeatures:
    """A logistic regression on the informed rows, or for numbers a ridge regression."""

    def __init__(self, rows: FeatureRows, seeds: Seeds) -> None:
        self._rows, self._informed = rows
        self._seeds = seeds.take(rows.informed[seeds.nodes])

    def iterates(self) -> Iterator[Array]:
        return iter(())

    def limit(self, tolerance: float = 0) -> Array:
        if not len(self._seeds.nodes):
            return np.zeros((len(self._rows), len(self._seeds.classes)))
        return self._scores() * self._informed[:, None]

    def _scores(self) -> Array:
        from sklearn.linear_model import LogisticRegression, Ridge  # slow to import

        seeds = self._seeds
        known = self._rows[self._seeds.nodes]
        if seeds.blend is not None:
            blend = np.clip(Ridge().fit(known, seeds.blend).predict(self._rows), 0, 1)
            return np.c_[1 - blend, blend]
        scores = np.zeros((len(self._rows), len(seeds.classes)))
        present = np.unique(seeds.codes)
        if len(present) == 1:
            scores[:, present] = 1
            return scores
        machine = LogisticRegression(max_iter=300)
        with threadpool_limits(1):  # on so few rows, more threads only wait for each other
            scores[:, present] = machine.fit(known, seeds.codes).predict_proba(self._rows)
        return scores

    def shares(self, scores: Array, settled: bool = True) -> Array:
        return scores
