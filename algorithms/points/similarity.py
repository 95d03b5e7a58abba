"""A table of features as a graph, in which similar rows are linked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.attributes.features import (
    describing_columns,
    encode_features,
    is_number_column,
    row_counters,
    unit_rows,
)
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, counted, one_of, quote, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.points.neighbours import Neighbours

KINDS = {
    "knn": "Nearest neighbours",
    "mutual": "Mutual neighbours",
    "epsilon": "Within ε",
    "gaussian": "Gaussian",
}
METRICS = {"euclidean": "Euclidean", "cosine": "Cosine", "correlation": "Correlation"}
MISSING = {"mean": "Fill with the mean", "drop": "Leave the row out", "refuse": "Refuse"}
FAINTEST = 1e-4  # a Gaussian weight below this is no edge
_LABEL_NAMES = ("class", "label", "target", "category", "group", "cluster", "species", "outcome", "along")
_USUAL_K = 10


def is_named_like_a_label(name: str) -> bool:
    return name.strip().lower() in _LABEL_NAMES


def default_columns(table: pd.DataFrame) -> list[str]:
    """Return the columns of numbers that vary, without row numbers and without labels.

    The graph would only echo a label.
    """
    numeric = [name for name in describing_columns(table) if is_number_column(table[name])]
    return [name for name in numeric if not is_named_like_a_label(name)]


def _as_table(rows: Any) -> pd.DataFrame:
    if isinstance(rows, pd.DataFrame):
        table = rows.rename(columns=str).infer_objects()
        if not table.columns.is_unique:
            raise InputError(f"Two columns are named {quote(table.columns[table.columns.duplicated()][0])}.")
        return table
    if sparse.issparse(rows):
        limits.check("features (rows × columns)", np.prod(rows.shape, dtype=float), limits.FEATURE_CELLS)
        rows = rows.toarray()
    try:
        values = np.asarray(rows, np.float64)
        return pd.DataFrame(values).rename(columns=lambda place: f"feature {place + 1}")
    except (TypeError, ValueError) as error:
        raise InputError(
            "The features must be a table, or an array with a row of numbers a point."
        ) from error


class Points:
    """A table's rows as points to compare. Searches are kept, so that another graph comes quickly."""

    def __init__(
        self,
        rows: pd.DataFrame | ArrayLike,
        columns: Sequence[str] | None = None,
        scale: str = "none",
        metric: str = "euclidean",
        missing: str = "mean",
    ) -> None:
        table = _as_table(rows)
        self._metric = one_of("metric", metric, METRICS)
        if columns is None:
            columns = default_columns(table) if isinstance(rows, pd.DataFrame) else list(table)
        self.columns = [columns] if isinstance(columns, str) else list(map(str, columns))
        self.notes = [
            f"Left out {quote(name)}, which only counts the rows."
            for name in row_counters(table)
            if name not in self.columns
        ]
        self.table = self._without_gaps(table, one_of("missing", missing, MISSING))
        if len(self.table) < 2:
            raise InputError(
                f"A graph needs at least two rows, and there is {counted(len(self.table), 'row')}."
            )
        values = encode_features(self.table, self.columns, scale).values
        if metric == "correlation":
            values = values - values.mean(axis=1, keepdims=True)
        if metric != "euclidean" and (flat := int((abs(values).max(axis=1) < 1e-150).sum())):
            raise InputError(
                f"The {metric} is undefined for {counted(flat, 'flat row')}. Use Euclidean distance."
            )
        if abs(values).max() > 1e150:
            raise InputError("Some values are too large to square. Scale the columns.")
        self.values = values if metric == "euclidean" else unit_rows(values)
        self._neighbours = Neighbours(self.values)

    def _without_gaps(self, table: pd.DataFrame, missing: str) -> pd.DataFrame:
        gaps = table.filter(self.columns).replace([np.inf, -np.inf], np.nan).isna()
        if not gaps.any(axis=None):
            return table
        counts = gaps.sum()[gaps.any()].sort_values(ascending=False)
        listed = ", ".join(f"{count:,} in {quote(name)}" for name, count in counts[:5].items())
        said = f"Missing values: {listed}"
        if len(counts) > 5:
            said += f", and more in {counted(len(counts) - 5, 'column')}"
        if missing == "refuse":
            raise InputError(f"{said}.")
        dropped = gaps.any(axis=1) if missing == "drop" else gaps.all(axis=1)
        if missing == "drop":
            self.notes.append(f"{said}. Left out {counted(dropped.sum(), 'row')}.")
        else:
            note = f"{said}. Each counts as its column's mean."
            if dropped.any():
                note += f" Left out {counted(dropped.sum(), 'row')} without any value."
            self.notes.append(note)
        return table[~dropped.to_numpy()]

    def _distance(self, straight: Array) -> Array:
        """Return the distances by the chosen metric, for these straight distances.

        Between unit rows, 1 − cosine is half the squared straight distance.
        """
        return straight if self._metric == "euclidean" else straight**2 / 2

    def usual_distance(self, k: int = _USUAL_K) -> float:
        """Return the median distance to the kth neighbour."""
        distances = self._distance(self._neighbours.nearest(min(k, len(self.values) - 1))[0][:, -1])
        return float(np.median(distances[distances > 0])) if distances.any() else 1.0

    def usual_gamma(self) -> float:
        """Return the γ with which the tenth neighbour usually weighs 1/e²."""
        return 2 / self.usual_distance() ** 2

    def _nearest_pairs(self, k: int, mutual: bool) -> tuple[Array, Array]:
        n = len(self.values)
        others = self._neighbours.nearest(k)[1]
        own = np.arange(n)[:, None]
        keys = pd.Series((np.minimum(own, others) * n + np.maximum(own, others)).ravel())
        return np.divmod(keys[keys.duplicated() == mutual].to_numpy(), n)

    def graph(
        self,
        kind: str = "knn",
        k: int | None = None,
        epsilon: float | None = None,
        gamma: float | None = None,
        name: str = "",
    ) -> Graph:
        n = len(self.values)
        data = None
        if one_of("kind", kind, KINDS) in ("knn", "mutual"):
            k = min(_USUAL_K, n - 1) if k is None else whole_number("k", k, 1, n - 1)
            sources, targets = self._nearest_pairs(k, kind == "mutual")
            rule = f"mutual k={k}" if kind == "mutual" else f"k={k}"
        else:
            if kind == "epsilon":
                reach = self.usual_distance() if epsilon is None else real_number("epsilon", epsilon)
                rule = f"ε={reach:.3g}"
            else:
                gamma = self.usual_gamma() if gamma is None else real_number("gamma", gamma, 1e-300)
                reach = np.sqrt(-np.log(FAINTEST) / gamma)
                rule = f"γ={gamma:.3g}"
            radius = reach if self._metric == "euclidean" else np.sqrt(2 * reach)
            sources, targets, straight = self._neighbours.within(radius)
            if kind == "gaussian" and gamma:
                data = pd.DataFrame({"weight": np.exp(-gamma * self._distance(straight) ** 2)})
        used = ", ".join(map(quote, self.columns[:6]))
        if len(self.columns) > 6:
            used += f" and {len(self.columns) - 6:,} more"
        notes = [f"Rows are linked by {METRICS[self._metric]} distance ({rule}) in {used}.", *self.notes]
        return Graph(
            self.table, sources, targets, data, name=f"{name or 'Similar rows'} ({rule})", notes=notes
        )


def similarity_graph(
    X: pd.DataFrame | ArrayLike,
    kind: str = "knn",
    k: int | None = None,
    *,
    epsilon: float | None = None,
    gamma: float | None = None,
    metric: str = "euclidean",
    columns: Sequence[str] | None = None,
    scale: str = "none",
    missing: str = "mean",
) -> Graph:
    """Return a graph of similar rows of ``X``, whose columns and index become the nodes' columns and ids.

    - "knn" links two rows if either is among the other's ``k`` nearest (10), and "mutual" if both are.
    - "epsilon" links those at most ``epsilon`` apart: by default the median distance to a tenth neighbour.
    - "gaussian" weighs each pair exp(−``gamma`` · distance²), and leaves out weights below 0.0001.

    ``metric`` is "euclidean", "cosine" or "correlation". ``columns`` default to the numeric ones that aren't
    named like an id or a label. ``scale`` is "none", "standard", "range" or "auto". A ``missing`` value takes
    the "mean" of its column; or "drop" its row, or "refuse". The graph's notes report them.

    Parameters
    ----------
    X : DataFrame or array
        A table or a matrix, with a row a point.
    kind : str, default "knn"
        One of those above.
    k : int, optional
        Each row's neighbours.
    epsilon : float, optional
        The longest distance that is linked.
    gamma : float, optional
        How fast a weight falls with distance.
    metric : str, default "euclidean"
        How distance is measured.
    columns : Sequence[str], optional
        Those to compare.
    scale : str, default "none"
        How they are scaled first.
    missing : str, default "mean"
        What to do with a gap.

    Returns
    -------
    Graph
        The graph.

    Examples
    --------
    >>> similarity_graph([[0], [1], [5], [7]], k=1).edges[["source", "target"]].values.tolist()
    [['0', '1'], ['2', '3']]
    """
    return Points(X, columns, scale, metric, missing).graph(kind, k, epsilon, gamma)
