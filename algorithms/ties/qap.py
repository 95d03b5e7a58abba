"""QAP: regression between kinds of tie, weights and columns, with p-values from permuting the nodes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, counted, quote, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_lazily, spans
from nodelens.algorithms.ties import failures, relabelling
from nodelens.algorithms.ties.logistic import Regression, Rows, inverse, redundant_terms, regress
from nodelens.algorithms.ties.qap_variables import is_symmetric, variables_of
from nodelens.algorithms.ties.statistics import PairTerms

_WORK_IN_A_CHUNK = 3_000_000
_ALMOST = 1 - 1e-9  # a permutation that equals the real order may differ from it by rounding


@dataclass(frozen=True, repr=False)
class Qap(Shown):
    table: pd.DataFrame  # the intercept and a row a predictor: estimate, p_value, correlation and its own p
    outcome: str
    labels: tuple[str, ...]  # of the outcome and of each row, in plain words
    r_squared: float  # McFadden's, if logistic
    logistic: bool
    nodes: int
    pairs: int
    permutations: int
    seed: int
    notes: tuple[str, ...]

    def _headline(self) -> str:
        return f"{self.outcome}, R² {self.r_squared:.3f}, {counted(self.permutations, 'permutation')}"

    def _table(self) -> pd.DataFrame:
        return self.table


def _orders(n: int, count: int, at_once: float, seed: int) -> Iterator[Array]:
    rng = np.random.default_rng(seed)
    for start, end in spans(count, int(at_once)):
        progress.report(start / count)
        yield rng.permuted(np.tile(np.arange(n), (end - start, 1)), axis=1)


def _p_values(observed: Array, drawn: Array) -> Array:
    """Return the share of orders that are as extreme either way, counting the real one among them."""
    return (1 + (abs(drawn) >= _ALMOST * abs(observed)).sum(axis=0)) / (1 + len(drawn))


def _partial_correlations(own: Array, moved: Array) -> Array:
    """Return, for each order and predictor, the outcome's partial correlation with its permuted residual.

    That is Dekker's double semi-partialling, and it ranks the orders as the t statistic does. ``own`` and
    ``moved`` are sums of products, with the outcome first.
    """
    found = []
    for place in range(1, len(own)):
        rest = [one for one in range(1, len(own)) if one != place]
        to_rest = inverse(own[np.ix_(rest, rest)])
        residual = np.zeros(len(own))
        residual[place] = 1
        residual[rest] = -to_rest @ own[rest, place]
        with_each = moved @ residual
        explained = with_each[:, rest] @ to_rest
        left = residual @ own @ residual - (explained * with_each[:, rest]).sum(axis=1)
        found.append(
            (with_each[:, 0] - explained @ own[rest, 0]) / np.sqrt(left.clip(1e-12 * own[place, place]))
        )
    return np.transpose(found)


def _correlations(own: Array, moved: Array) -> Array:
    """Return each variable's correlation with the outcome. The intercept, which is second, has none."""
    means = own[1] / own[1, 1]
    spreads = np.sqrt((np.diag(own) / own[1, 1] - means**2).clip(0))
    spreads[1] = np.nan
    return ((moved[:, 0] / own[1, 1] - means[0] * means) / (spreads[0] * spreads))[:, 1:]


def _logistic(
    terms: PairTerms, labels: list[str], permutations: int, seed: int
) -> tuple[Array, Array, float]:
    """Return the estimates, their p-values and McFadden's R².

    Each permuted residual gets a score test, which needs no new fit, in the place of a Wald test.
    """
    n = len(terms.first)
    limits.check("nodes for a logistic QAP", n, limits.LOGISTIC_QAP_NODES)
    tails, heads = np.nonzero(~np.eye(n, dtype=bool))
    is_tied, values = np.split(terms.values(tails, heads), [1], axis=1)
    is_tied = (is_tied[:, 0] > 0) + 0.0

    def fit(columns: Sequence[int]) -> Regression:
        rows = Rows(values[:, columns], np.ones(len(values)), is_tied)
        return regress([lambda: rows], [labels[one] for one in columns], np.zeros(len(columns)))

    every = range(values.shape[1])
    whole = fit(every)
    p_values = []
    for place in every:
        rest = [one for one in every if one != place]
        others = values[:, rest]
        without = fit(rest)
        chances = special.expit(others @ without.estimates)
        weights = chances * (1 - chances)
        to_rest = inverse(without.information)
        residuals = np.zeros((n, n))
        residuals[tails, heads] = values[:, place] - others @ np.linalg.lstsq(others, values[:, place])[0]
        against = np.c_[is_tied - chances, others * weights[:, None]]
        scores = []
        with progress.part(place, len(every)):
            for orders in chain([np.arange(n)[None]], _orders(n, permutations, 100_000 / n**2, seed)):
                moved = residuals.take(orders[:, :, None] * n + orders[:, None, :]).reshape(len(orders), -1)[
                    :, tails * n + heads
                ]
                sums = moved @ against
                variances = moved**2 @ weights - (sums[:, 1:] @ to_rest * sums[:, 1:]).sum(axis=1)
                scores.append(sums[:, 0] / np.sqrt(variances.clip(1e-12)))
        p_values.append(_p_values(scores[0], np.concatenate(scores[1:])))
    return whole.estimates, np.array(p_values), 1 - whole.log_likelihood / fit([0]).log_likelihood


def qap(
    graph: Graph,
    outcome: str,
    predictors: str | Sequence[str],
    seed: int = 0,
    permutations: int = 1000,
    logistic: bool = False,
    answered: str | None = None,
    networks: Mapping[str, Any] | None = None,
) -> Qap:
    """Return the regression of one relation on others, over all ordered pairs of nodes.

    A variable is a kind of tie (with its weights), "tie" for any, "weight", or a column of the edges. A
    column of the nodes gives whether a pair has the same category, or the difference of its numbers. A term
    such as 'nodeicov("age")' may stand too. Nodes with a gap, or that did not answer, are left out.

    Parameters
    ----------
    graph : Graph
        The network.
    outcome : str
        The variable to explain.
    predictors : list of str
        The variables that may explain it.
    seed : int, default 0
        The same seed gives the same result.
    permutations : int, default 1000
        Of the nodes. No p-value is below one in this many.
    logistic : bool, default False
        Whether to explain the log-odds of a tie, and not its value by least squares.
    answered : str, optional
        The column that says who answered, as for ``ergm``.
    networks : dict, optional
        Other graphs over the same ids, by name.

    Returns
    -------
    Qap
        Its ``table`` has each ``estimate`` and two-sided ``p_value`` given the other predictors, and each
        one's plain ``correlation`` with the outcome, with its ``correlation_p``.

    References
    ----------
    Dekker, Krackhardt and Snijders (2007). Sensitivity of MRQAP tests to collinearity and autocorrelation
    conditions.

    Examples
    --------
    >>> kinds = pd.DataFrame({"kind": ["help", "help", "liking", "liking"]})
    >>> qap(Graph("abcd", [0, 2, 0, 1], [1, 3, 1, 2], kinds), "help", ["liking"]).table["estimate"].round(2)
    term
    intercept    0.25
    liking       0.25
    Name: estimate, dtype: float64
    """
    seed = whole_number("seed", seed)
    permutations = whole_number("permutations", permutations, 10, 1_000_000)
    names = [str(one) for one in (outcome, *([predictors] if isinstance(predictors, str) else predictors))]
    if len(names) < 2 or len(set(names)) < len(names):
        raise InputError(
            "QAP needs at least one predictor, and each must differ from the outcome and the others."
        )
    n, statistics, notes = variables_of(graph, names, answered, networks or {})
    labels = [one.words.label for one in statistics]
    rules = [one.of_pairs for one in statistics if one.of_pairs]
    terms = PairTerms.of(rules, n)
    classes = relabelling.node_classes(terms)
    work = relabelling.work_of(terms, classes)
    limits.check("products in QAP (pairs × variables × permutations)", work * permutations, limits.QAP_WORK)
    own = relabelling.products(terms, classes, np.arange(n)[None])[0]
    if len(redundant_terms(own[:2, :2])):
        raise InputError(f"There is nothing to explain, as {quote(labels[0])} is the same for every pair.")
    if len(places := redundant_terms(own[1:, 1:])):
        raise failures.redundant([labels[place + 1] for place in places])
    orders = _orders(n, permutations, _WORK_IN_A_CHUNK / work, seed)
    moved = np.concatenate(list(map_lazily(lambda some: relabelling.products(terms, classes, some), orders)))
    if logistic:
        estimates, p_values, r_squared = _logistic(terms, labels[1:], permutations, seed)
    else:
        estimates = inverse(own[1:, 1:]) @ own[1:, 0]
        p_values = _p_values(_partial_correlations(own, own[None]), _partial_correlations(own, moved))
        r_squared = 1 - (own[0, 0] - estimates @ own[1:, 0]) / (own[0, 0] - own[0, 1] ** 2 / own[1, 1])
    correlations = _correlations(own, own[None])[0]
    columns = {
        "estimate": estimates,
        "p_value": p_values,
        "correlation": correlations,
        "correlation_p": np.r_[np.nan, _p_values(correlations, _correlations(own, moved))[1:]],
    }
    table = pd.DataFrame(columns, pd.Index([one.name for one in statistics[1:]], name="term"))
    pairs = n * (n - 1) // (2 if all(map(is_symmetric, rules)) else 1)
    return Qap(
        table, names[0], tuple(labels), float(r_squared), bool(logistic), n, pairs, permutations, seed, notes
    )
