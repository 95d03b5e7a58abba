"""The nodes' other columns as one matrix: numbers, categories and words on a common scale."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.attributes.features import feature_table
from nodelens.algorithms.attributes.kinds import as_numbers
from nodelens.algorithms.core.arrays import Array, ratio
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph

Features: TypeAlias = str | Sequence[str] | pd.DataFrame | Array | sparse.sparray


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


def _weighed(matrix: sparse.csr_array, stresses_rare: bool) -> sparse.csr_array:
    """Return the features on a common scale.

    Counts that are mostly 0 become rows of length 1, by TF-IDF if rare ones are stressed. Other numbers
    become standard scores.
    """
    if _are_counts(matrix):
        if stresses_rare:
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


def feature_matrix(
    graph: Graph, features: Features, stresses_rare: bool = True
) -> tuple[sparse.csr_array, Array]:
    """Return the features as numbers, with a row for each node, and whether each row rests on any value.

    The numbers together weigh as much as one other column.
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
    if (
        not parts
        or not (matrix := sparse.hstack([_weighed(part, stresses_rare) for part in parts], "csr")).nnz
    ):
        raise InputError("These features don't tell the nodes apart: no number varies, and no value repeats.")
    return matrix, informed
