"""Matrices of correlations or of distances, in which every pair has a value and only some are ties."""

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, counted, one_of, real_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.messages import Message, how_to_change
from nodelens.formats.options import MATRIX_NETWORKS, Question
from nodelens.formats.roles.choosing import offer
from nodelens.formats.source import Source

_IN_WORDS = {
    "matrix": "Every cell that isn't 0 is a tie, with its value as the weight.",
    "correlation": "Pairs above a threshold are linked, and keep their sign.",
    "distance": "Pairs that are nearer than a threshold are linked.",
}
_MEAN_DEGREES = (1, 2, 3, 4, 6, 8, 12, 20)  # of the thresholds that are offered
_USUAL_DEGREE = 4


def choose_meaning(matrix: sparse.coo_array, has_one_mode: bool, source: Source) -> str:
    """Return what a matrix's cells are: "matrix" for ties, "correlation" or "distance".

    They are ties unless the user says otherwise. A matrix that looks like correlations leaves a question.
    """
    n = matrix.shape[0]
    options = source.options
    is_correlation = (
        has_one_mode
        and n > 1
        and bool((matrix.diagonal() == 1).all() and (abs(matrix.data) <= 1).all() and (matrix.data % 1).any())
    )
    could_be_other = has_one_mode and (is_correlation or options.network or n * n < 3 * matrix.nnz)
    source.report.networks = _IN_WORDS if could_be_other else {}
    usual = "correlation" if is_correlation and options.threshold is not None else "matrix"
    network = one_of("The network of a matrix", options.network or usual, MATRIX_NETWORKS)
    source.report.record("network", network)
    if network != "matrix" and not has_one_mode:
        raise InputError("A matrix of correlations or distances has the same names on both sides.")
    if is_correlation and not options.network and options.threshold is None:
        question = Question("Are the cells correlations?", "threshold", "the weakest that is a tie", [])
        offer(question, "Took each as a tie, however weak.", source)
    return network


def strong_cells(matrix: sparse.coo_array, source: Source) -> sparse.coo_array:
    if source.options.threshold is None:
        return matrix
    threshold = real_number("threshold", source.options.threshold)
    source.report.record("threshold", threshold, [threshold])
    kept = abs(matrix.data) >= threshold
    source.notes.append(
        f"Left out {counted(int(np.count_nonzero(matrix.data[~kept])), 'cell')} below {threshold:g}."
    )
    return sparse.coo_array((matrix.data[kept], (matrix.row[kept], matrix.col[kept])), matrix.shape)


def _pairs(matrix: sparse.coo_array) -> tuple[pd.DataFrame, bool]:
    """Return the cells off the diagonal, and whether the halves differ. If not, each pair is there once."""
    cells = pd.DataFrame({"row": matrix.row, "column": matrix.col, "value": matrix.data.astype(float)})
    cells = cells[cells["row"] != cells["column"]]
    pairs = cells.assign(
        row=np.minimum(cells["row"], cells["column"]), column=np.maximum(cells["row"], cells["column"])
    )
    values = pairs.groupby(["row", "column"])["value"]
    directed = not np.allclose(values.min(), values.max(), 1e-6, 1e-9)
    if directed:
        return cells, True
    return pairs.drop_duplicates(["row", "column"]), False


def _threshold(best_first: Array, n: int, source: Source) -> float:
    def for_degree(degree: int) -> float:
        if not len(best_first):
            return 0.0
        return float(f"{best_first[min(max(degree * n // 2, 1), len(best_first)) - 1]:.2g}")

    asked = source.options.threshold
    threshold = for_degree(_USUAL_DEGREE) if asked is None else real_number("threshold", asked)
    tenths = [tenth / 10 for tenth in range(1, 10)] if len(best_first) and best_first.max() <= 1 else []
    source.report.record("threshold", threshold, sorted({*map(for_degree, _MEAN_DEGREES), *tenths}))
    source.report.reasons["threshold"] = f"It gives a node about {_USUAL_DEGREE} ties."
    return threshold


def thresholded_graph(matrix: sparse.coo_array, ids: pd.Index, network: str, source: Source) -> Graph:
    """Return the graph of the pairs whose correlation or distance passes the threshold.

    A correlation is the weight. A distance is no strength, so it is a column of its own.
    """
    cells, directed = _pairs(matrix)
    if network == "distance":
        if (cells["value"] < 0).any():
            raise InputError(f"A distance can't be negative, as {cells['value'].min():g} is.")
        threshold = _threshold(np.sort(cells["value"]), len(ids), source)
        kept = cells[cells["value"] <= threshold]
        name = "distance"
        rule = f"are at most {threshold:g} apart"
    else:
        cells = cells[cells["value"] != 0]
        threshold = _threshold(np.sort(cells["value"].abs())[::-1], len(ids), source)
        kept = cells[cells["value"].abs() >= threshold]
        name = "weight"
        rule = f"have a correlation of at least {threshold:g}, of either sign"
    advice = Message(" ", how_to_change("threshold")) if source.options.threshold is None else ""
    source.notes.append(
        Message(f"Linked the {counted(len(kept), 'pair')} of {len(cells):,} that {rule}.", advice)
    )
    return source.graph(
        ids,
        kept["row"].to_numpy(),
        kept["column"].to_numpy(),
        kept[["value"]].rename(columns={"value": name}),
        directed,
    )
