"""The ways that measures take on graphs which link most of their pairs."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.brokers import dense_holes
from nodelens.algorithms.links.traits import path_traits

NODES = 66


def dense_graph(directed, share=0.3, unit=1.0):
    """Return a graph with random weights, loops, and a last node without ties."""
    rng = np.random.default_rng(0)
    linked = rng.random((NODES - 1, NODES - 1)) < share
    sources, targets = np.nonzero(linked if directed else np.triu(linked))
    weights = pd.DataFrame({"weight": unit * rng.uniform(0.1, 5, len(sources))})
    return nl.Graph(range(NODES), sources, targets, weights, directed=directed)


def without_loops_in_networkx(graph):
    peer = nx.DiGraph() if graph.directed else nx.Graph()
    peer.add_nodes_from(range(graph.n))
    edges = zip(graph.sources.tolist(), graph.targets.tolist(), graph.weights, strict=True)
    peer.add_weighted_edges_from(edge for edge in edges if edge[0] != edge[1])
    return peer


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("name", ["constraint", "effective_size"])
def test_structural_holes_match_networkx(name, weight, directed, monkeypatch):
    monkeypatch.setattr(dense_holes, "_ROWS_IN_A_BLOCK", 25)
    graph = dense_graph(directed)
    some = [0, 24, 25, 64, 65]
    expected = getattr(nx, name)(without_loops_in_networkx(graph), some, weight)
    found = getattr(alg, name)(graph, weighted=bool(weight))
    np.testing.assert_allclose(found.iloc[some], [expected[node] for node in some])


@pytest.mark.parametrize("unit", [1e-200, 1e200])
@pytest.mark.parametrize("measure", [alg.constraint, alg.effective_size])
def test_structural_holes_ignore_the_unit_of_the_weights(measure, unit):
    np.testing.assert_allclose(measure(dense_graph(True, unit=unit)), measure(dense_graph(True)))


@pytest.mark.parametrize("measure", [alg.constraint, alg.effective_size])
def test_nodes_without_ties_change_nothing_though_they_make_the_graph_sparse(measure):
    graph = dense_graph(True)
    weights = pd.DataFrame({"weight": graph.weights - 1})  # some are negative
    dense = nl.Graph(range(NODES), graph.sources, graph.targets, weights, directed=True)
    sparse = nl.Graph(range(10 * NODES), graph.sources, graph.targets, weights, directed=True)
    np.testing.assert_allclose(measure(dense), measure(sparse)[:NODES])


def test_the_triad_census_matches_networkx():
    graph = dense_graph(True, share=0.6).subgraph(np.arange(NODES) < 30)
    assert alg.triad_census(graph).to_dict() == nx.triadic_census(without_loops_in_networkx(graph))


def test_the_balanced_share_follows_from_the_cube_of_the_signs():
    signs = np.triu(np.random.default_rng(0).choice([-1, 0, 1, 1], (NODES, NODES)), 1)
    sources, targets = np.nonzero(signs)
    graph = nl.Graph(range(NODES), sources, targets, pd.DataFrame({"weight": signs[sources, targets]}))
    signs = signs + signs.T
    signed, unsigned = (np.trace(np.linalg.matrix_power(one, 3)) for one in (signs, abs(signs)))
    found = alg.balance(graph)
    assert found.share == pytest.approx((1 + signed / unsigned) / 2)
    np.testing.assert_allclose(found.triangles.sum(), unsigned / 6)


def test_a_pair_has_the_same_paths_alone_as_among_others():
    arrays = dense_graph(False).adjacency()[:2]
    lesser = np.tile(np.arange(10, 20), 3)
    greater = np.repeat([0, 1, 0], 10)
    alone = [path_traits(*arrays, lesser[[pair]], greater[[pair]])[0] for pair in range(len(lesser))]
    np.testing.assert_array_equal(path_traits(*arrays, lesser, greater), alone)
