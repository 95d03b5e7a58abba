import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.structure.blocks import adjacency_blocks
from samples import GRAPHS, small_graphs, without_loops


def test_ensembles_match_those_made_with_networkx():
    club = nx.karate_club_graph()
    table = alg.against_null_models(nl.Graph.from_networkx(club), repeats=60).loc["transitivity"]
    theirs = {
        "random": [nx.gnm_random_graph(34, 78, seed) for seed in range(60)],
        "rewired": [nx.double_edge_swap(club.copy(), 300, 30_000, seed) for seed in range(60)],
    }
    for model, graphs in theirs.items():
        row, values = table.loc[model], [nx.transitivity(graph) for graph in graphs]
        assert row["observed"] == pytest.approx(nx.transitivity(club))
        assert row["mean"] == pytest.approx(np.mean(values), abs=0.6 * np.std(values))
        assert row["sd"] == pytest.approx(np.std(values), rel=0.35)
        assert row["z"] == pytest.approx((row["observed"] - row["mean"]) / row["sd"])
        assert row["high"] - row["low"] == pytest.approx(3.9 * row["sd"], rel=0.25)


def test_a_random_graph_is_unremarkable():
    table = alg.against_null_models(alg.erdos_renyi(300, 0.02), repeats=30)
    assert table["z"].abs().max() < 3
    assert table.loc["max_degree", "rewired"]["sd"] == 0


@pytest.mark.parametrize(("p", "clustered", "short"), [(0, True, False), (0.1, True, True), (1, False, True)])
def test_only_the_middle_of_watts_and_strogatzs_range_is_a_small_world(p, clustered, short):
    verdict = alg.small_world(alg.against_null_models(alg.watts_strogatz(400, 8, p), repeats=8))
    assert (verdict.clustered, verdict.short, verdict.holds) == (clustered, short, clustered and short)


@given(small_graphs())
def test_any_graph_gets_defined_figures(oracle):
    graph = nl.Graph.from_networkx(oracle)
    table = alg.against_null_models(graph, repeats=3)
    assert table.notna().all().all()
    assert not np.isnan(alg.small_world(table)).any()
    expected = nx.reciprocity(without_loops(oracle)) if graph.directed and graph.m else None
    assert alg.reciprocity(graph) == pytest.approx(expected)


def test_blocks_of_single_nodes_are_the_ordered_matrix():
    oracle = GRAPHS["directed"]
    group = np.arange(70) % 3
    order = sorted(oracle, key=lambda node: (int(node) % 3, -oracle.to_undirected().degree(node)))
    matrix = nx.to_numpy_array(oracle, order)
    assert np.array_equal(adjacency_blocks(nl.Graph.from_networkx(oracle), group).density, matrix)
    coarse = adjacency_blocks(nl.Graph.from_networkx(oracle), group, 7)
    assert coarse.density == pytest.approx(matrix.reshape(7, 10, 7, 10).mean(axis=(1, 3)))
