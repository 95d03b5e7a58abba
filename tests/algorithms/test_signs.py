"""Balance, camps, fairness, and the prediction of signs."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.signs import prediction


def two_camps(noise, directed=False, seed=0):
    ends, rng = np.array(nx.gnm_random_graph(80, 700, seed, directed).edges), np.random.default_rng(seed)
    signs = np.where((ends[:, 0] % 2 == ends[:, 1] % 2) != (rng.random(700) < noise), 1, -1)
    return nl.Graph(
        range(80), *ends.T, pd.DataFrame({"weight": signs * rng.integers(1, 4, 700)}), directed=directed
    )


def test_balance_counts_the_triangles_by_their_signs():
    graph = two_camps(0.1)
    network, found = graph.to_networkx(), alg.balance(graph)
    triangles = [one for one in nx.enumerate_all_cliques(network) if len(one) == 3]
    negative = [
        sum(weight < 0 for *_, weight in network.subgraph(one).edges(data="weight")) for one in triangles
    ]
    assert found.triangles["observed"].tolist() == np.bincount(negative).tolist()
    assert found.chance.is_above
    assert found.chance.expected == pytest.approx(0.5, abs=0.02)
    assert sum(alg.balance(two_camps(0.5, seed=seed)).chance.is_clear for seed in range(30)) <= 1


@pytest.mark.parametrize("directed", [False, True])
def test_camps_are_found_and_scored(directed):
    graph = two_camps(0.05, directed)
    found, sides = alg.camps(graph), np.arange(80) % 2
    assert alg.compare_partitions(found.labels.to_numpy(), sides).ari == 1
    assert found.frustration == ((sides[graph.sources] == sides[graph.targets]) != (graph.weights > 0)).sum()
    parts = []
    for sign in (1, -1):
        network = nx.MultiGraph()
        network.add_nodes_from(range(80))
        network.add_weighted_edges_from(
            zip(graph.sources, graph.targets, np.maximum(sign * graph.weights, 0), strict=True)
        )
        parts.append(
            network.size("weight") * nx.community.modularity(network, [range(0, 80, 2), range(1, 80, 2)])
        )
    assert found.modularity == pytest.approx((parts[0] - parts[1]) / abs(graph.weights).sum())


def test_fairness_and_goodness_satisfy_their_equations():
    graph = two_camps(0.2, True)
    found, edges = alg.fairness_goodness(graph), graph.edges.assign(weight=graph.weights / 3)
    good = (edges["source"].map(found["fairness"]) * edges["weight"]).groupby(edges["target"]).mean()
    fair = (
        1
        - (abs(edges["weight"] - edges["target"].map(found["goodness"])) / 2).groupby(edges["source"]).mean()
    )
    assert found["goodness"].dropna().to_dict() == pytest.approx(good.to_dict(), abs=1e-8)
    assert found["fairness"].dropna().to_dict() == pytest.approx(fair.to_dict(), abs=1e-8)


@pytest.mark.parametrize("directed", [False, True])
def test_random_signs_can_not_be_predicted_and_camps_can(directed):
    assert alg.evaluate_signs(two_camps(0.5, directed)).loc["learned", "auc"] == pytest.approx(0.5, abs=0.15)
    assert alg.evaluate_signs(two_camps(0, directed)).loc["learned", "auc"] > 0.95


def test_no_hidden_edge_is_trained_on(monkeypatch):
    seen, scores = [], prediction.SignPredictor.scores

    def noting(predictor, pairs):
        seen.extend([predictor._graph.edges, pairs])
        return scores(predictor, pairs)

    monkeypatch.setattr(prediction.SignPredictor, "scores", noting)
    alg.evaluate_signs(two_camps(0.1, True))
    assert seen[0].merge(seen[1]).empty
    assert len(seen[0]) + len(seen[1]) == 700


def test_bitcoin_reaches_96(data):
    graph = nl.read(data / "records/soc-sign-bitcoinotc.csv")
    is_hidden = np.random.default_rng(0).random(graph.m) < 0.2
    hidden = graph.edges[is_hidden]
    chances = alg.predict_signs(graph.subgraph(edges=~is_hidden), hidden[["source", "target"]])
    ranks, is_positive = chances.rank(), hidden["weight"] > 0
    assert (ranks[is_positive].mean() - (is_positive.sum() + 1) / 2) / (~is_positive).sum() > 0.96


def test_refusals():
    with pytest.raises(nl.InputError, match="10 negative edges"):
        alg.predict_signs(alg.example("karate"), [("0", "9")])
    with pytest.raises(nl.InputError, match="no node 'x'"):
        alg.predict_signs(two_camps(0), [("0", "x")])
