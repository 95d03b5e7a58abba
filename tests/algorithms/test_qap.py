"""QAP against dense regressions on permuted matrices, and against published correlations."""

import numpy as np
import pandas as pd
import pytest
import social
from scipy import stats
from sklearn.linear_model import LogisticRegression

import nodelens as nl
from nodelens import algorithms as alg


def test_published_correlations(data):
    networks = social.networks(data)
    found = alg.qap(networks["firm"], "advice", ["friendship"])
    assert found.table.index.tolist() == ["intercept", "friendship"]
    assert found.table.loc["friendship", "correlation"] == pytest.approx(0.4177, abs=5e-5)
    assert found.table.loc["friendship", "p_value"] == 1 / 1001
    business = {"business": nl.read(data / "social/florentine-business-edges.csv")}
    found = alg.qap(networks["florentine-marriage"], "tie", "business", networks=business)
    assert found.table.loc["business", "correlation"] == pytest.approx(0.3719, abs=5e-5)
    assert found.pairs == 120


@pytest.mark.parametrize("seed", range(4))
def test_estimates_and_p_values_equal_those_of_dense_matrices(seed):
    rng = np.random.default_rng(seed)
    n = 14
    off = ~np.eye(n, dtype=bool)
    help, liking = (rng.random((2, n, n)) < 0.3) * rng.integers(1, 5, (2, n, n)) * off
    team = rng.choice(list("abc"), n)
    age = rng.normal(40, 9, n)
    graph = social.of_matrices({"help": help, "liking": liking}, pd.DataFrame({"team": team, "age": age}))
    predictors = ["liking", "team", "age", 'nodeicov("age")']
    found = alg.qap(graph, "help", predictors, seed, 60)
    matrices = np.array([off, liking, team[:, None] == team, abs(age[:, None] - age), np.tile(age, (n, 1))])
    values = matrices[:, off].T

    def last_t(columns):
        estimates, left = np.linalg.lstsq(columns, help[off])[:2]
        return estimates[-1] / np.sqrt(left[0] * np.linalg.inv(columns.T @ columns)[-1, -1])

    orders = np.random.default_rng(seed).permuted(np.tile(np.arange(n), (60, 1)), axis=1)
    expected = []
    for place in range(5):
        rest = np.delete(values, place, axis=1)
        residuals = np.zeros((n, n))
        residuals[off] = values[:, place] - rest @ np.linalg.lstsq(rest, values[:, place])[0]
        drawn = [last_t(np.c_[rest, residuals[order][:, order][off]]) for order in orders]
        expected.append((1 + (np.abs(drawn) >= abs(last_t(np.c_[rest, values[:, place]]))).sum()) / 61)
    assert found.table["estimate"].tolist() == pytest.approx(np.linalg.lstsq(values, help[off])[0])
    assert found.table["p_value"].tolist() == pytest.approx(expected)
    dense = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10).fit(values[:, 1:], help[off] > 0)
    logistic = alg.qap(graph, "help", predictors, seed, 60, logistic=True).table
    assert logistic["estimate"][1:].tolist() == pytest.approx(dense.coef_[0], abs=1e-6)


def test_p_values_are_uniform_on_unrelated_networks_with_hubs():
    p_values = social.p_values_without_a_relation(300)
    assert stats.kstest(p_values, "uniform").pvalue > 0.01
    assert (p_values <= 0.05).mean() < 0.085


def test_logistic_p_values_tell_a_real_link_from_none(data):
    firm = social.networks(data)["firm"]
    noise = firm.with_nodes(firm.nodes.assign(luck=np.random.default_rng(0).random(firm.n)))
    table = alg.qap(noise, "advice", ["friendship", "luck"], permutations=99, logistic=True).table
    assert table.loc["friendship", "p_value"] == 0.01
    assert table.loc["luck", "p_value"] > 0.05


@pytest.mark.parametrize(
    ("predictors", "said"),
    [
        (["advice"], "must differ"),
        (["lunch"], "no kind of tie or column"),
        (["mutual()"], "depend on other ties"),
        (["office", 'nodematch("office")'], "told apart"),
    ],
)
def test_bad_predictors_are_named(data, predictors, said):
    with pytest.raises(nl.InputError, match=said):
        alg.qap(social.networks(data)["firm"], "advice", predictors)
