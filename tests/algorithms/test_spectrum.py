import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg
from sklearn.cluster import SpectralClustering

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.spectrum import head_start
from nodelens.algorithms.spectrum.clustering import spectral_basis
from nodelens.algorithms.spectrum.embedding import eigenmap_layout, is_crowded
from nodelens.algorithms.spectrum.products import times
from nodelens.algorithms.spectrum.solver import null_space
from samples import GRAPHS, small_graphs, without_loops


def with_wild_weights(graph):
    weights = 10 ** np.random.default_rng(0).uniform(-3, 3, graph.size())
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    return graph


HARD = {
    "ring": nx.cycle_graph(700),
    "star": nx.star_graph(500),
    "complete": nx.complete_graph(90),
    "grid": nx.grid_2d_graph(25, 25),
    "hubs": nx.barabasi_albert_graph(700, 2, seed=0),
    "tree": nx.balanced_tree(3, 5),
    "lollipop": nx.lollipop_graph(40, 400),
    "crumbs": nx.gnm_random_graph(900, 400, seed=0),
    "pairs": nx.Graph((2 * pair, 2 * pair + 1) for pair in range(400)),
    "wild weights": with_wild_weights(nx.gnm_random_graph(500, 1000, seed=0)),
}


def check_against_a_dense_solve(oracle, normalized):
    graph, oracle = nl.Graph.from_networkx(oracle), without_loops(oracle)
    dense = (nx.normalized_laplacian_matrix if normalized else nx.laplacian_matrix)(oracle).toarray()
    found, expected = alg.laplacian_spectrum(graph, 8, normalized), linalg.eigvalsh(dense)
    values, vectors = found.values.to_numpy(), found.vectors.to_numpy()
    assert np.allclose(alg.laplacian(graph, normalized).toarray(), dense)
    assert found.zeros == nx.number_connected_components(oracle) == (expected < 1e-9).sum()
    assert len(values) == min(found.zeros, 8) + min(8, len(oracle) - found.zeros)
    assert values == pytest.approx(expected[found.values.index - 1], rel=1e-7, abs=1e-11)
    assert np.allclose(dense @ vectors, vectors * values, atol=1e-7)
    assert np.allclose(vectors.T @ vectors, np.eye(len(values)), atol=1e-8)
    assert found.error <= 1e-8


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("name", HARD)
def test_the_sparse_solver_matches_a_dense_one(name, normalized):
    check_against_a_dense_solve(HARD[name], normalized)


@pytest.mark.parametrize("name", HARD)
def test_a_head_start_changes_no_result(name, monkeypatch):
    monkeypatch.setattr(head_start, "LEAST_EDGES", 0)
    check_against_a_dense_solve(HARD[name], True)


def test_the_head_start_finds_every_copy_of_an_eigenvalue(monkeypatch):
    monkeypatch.setattr(head_start, "LEAST_EDGES", 0)
    oracle = nx.gnm_random_graph(600, 4000, seed=0)
    for first in range(600, 635, 5):  # seven like cliques on one node make six copies
        oracle.add_edges_from([(0, first), *nx.complete_graph(range(first, first + 5)).edges])
    adjacency, dense = nl.Graph.from_networkx(oracle).adjacency(), nx.normalized_laplacian_matrix(oracle)
    vectors = head_start.lowest_by_lanczos(adjacency, null_space(adjacency, True), 8, 2e-3)
    values = np.sort((vectors * (dense @ vectors)).sum(axis=0))
    assert values == pytest.approx(linalg.eigvalsh(dense.toarray())[1:9], rel=2e-3)


@given(small_graphs(directed=False, least=1), st.booleans())
def test_any_small_graph_matches_a_dense_solve(oracle, normalized):
    check_against_a_dense_solve(oracle, normalized)


def test_a_long_ring_has_its_closed_form():
    found = alg.laplacian_spectrum(alg.watts_strogatz(20_000, 2, 0), 4, tolerance=1e-4)
    assert found.values.tolist() == pytest.approx(
        4 * np.sin(np.pi * np.array([0, 1, 1, 2, 2]) / 20_000) ** 2, rel=1e-6, abs=0
    )


def test_smoothness_is_the_sum_over_edges_and_its_shuffles_have_the_known_mean():
    oracle = GRAPHS["weighted"]
    graph, values = (
        nl.Graph.from_networkx(oracle),
        pd.Series(np.random.default_rng(0).random(70), list(oracle)),
    )
    found = alg.smoothness(graph, values + 1e6, shuffles=1000)
    assert found.value == pytest.approx(
        sum(w * (values[a] - values[b]) ** 2 for a, b, w in oracle.edges(data="weight"))
    )
    assert found.shuffles.mean() == pytest.approx(2 * values.var() * oracle.size("weight"), rel=0.01)
    assert abs(found.z) < 3
    rest = oracle.subgraph(values.index[10:])
    assert alg.smoothness(graph, values[10:]).value == pytest.approx(
        alg.smoothness(nl.Graph.from_networkx(rest), values).value
    )
    smooth = alg.smoothness(alg.lattice(10, 10), "x")
    assert (smooth.value, smooth.p_value) == (90, 1 / 201)
    assert alg.smoothness(graph, values * 0).z == 0


def test_eigenmaps_solve_the_generalised_problem():
    oracle = GRAPHS["weighted"].copy()
    weights = nx.to_numpy_array(oracle)
    degrees = np.diag(weights.sum(axis=1))
    expected = linalg.eigh(degrees - weights, degrees)[1][:, 1:4]
    oracle.add_edge("far", "away")
    graph = nl.Graph.from_networkx(oracle)
    ours = alg.eigenmaps(graph, 3)
    assert np.allclose(ours[:70].abs(), abs(expected), atol=1e-6)
    assert ours[70:].isna().all().all()
    assert len(np.unique(eigenmap_layout(graph, ours.iloc[:, :2]), axis=0)) == 72


def test_spectral_clustering_finds_planted_groups_and_their_number():
    graph = alg.planted_partition(5, 60, 0.25, 0.015)
    found = alg.spectral_clustering(graph)
    theirs = SpectralClustering(5, affinity="precomputed", random_state=0).fit_predict(graph.to_scipy())
    assert found.k == 5
    assert (
        alg.compare_partitions(found.labels, theirs).ari
        == alg.compare_partitions(found.labels, graph.nodes["group"]).ari
        == 1
    )


def test_small_components_are_clusters_beyond_the_k():
    graph = nl.Graph.from_networkx(
        nx.disjoint_union_all([nx.barbell_graph(20, 0), nx.complete_graph(15), nx.empty_graph(2)])
    )
    found = alg.spectral_clustering(graph)
    assert (found.k, found.labels.value_counts().tolist()) == (3, [20, 20, 15, 1, 1])


def test_unit_rows_keep_a_tail_from_taking_a_cluster():
    oracle = nx.planted_partition_graph(2, 60, 0.3, 0.03, seed=1)
    nx.add_path(oracle, [0, *range(120, 128)])
    graph = nl.Graph.from_networkx(oracle)
    points = spectral_basis(graph).points[:, :3]
    directions = points / np.linalg.norm(points, axis=1, keepdims=True)
    found = alg.spectral_clustering(graph, 3, unit_rows=True).labels.to_numpy()
    centres = np.array([directions[found == cluster].mean(axis=0) for cluster in range(3)])
    assert (np.linalg.norm(directions[:, None] - centres, axis=2).argmin(axis=1) == found).all()
    assert len(set(found[120:])) == 1


def test_a_clear_gap_and_a_crowded_picture_are_told():
    assert spectral_basis(alg.planted_partition(5, 60, 0.25, 0.015)).gap_is_clear
    assert not spectral_basis(alg.lattice(20, 20)).gap_is_clear
    assert is_crowded(alg.eigenmaps(nl.Graph.from_networkx(nx.lollipop_graph(80, 6))))
    assert not is_crowded(alg.eigenmaps(alg.lattice(12, 10)))


def test_a_ripple_among_many_like_groups_is_no_clear_gap():
    for seed in range(5):
        assert not alg.spectral_basis(alg.planted_partition(40, 30, 0.6, 0.01, seed), 8).gap_is_clear
    assert alg.spectral_basis(alg.planted_partition(4, 30, 0.6, 0.01), 8).gap_is_clear


def test_the_product_on_lanes_is_scipys():
    matrix = alg.laplacian(alg.barabasi_albert(12_000, 10))
    block = np.random.default_rng(0).normal(size=(12_000, 19))
    assert np.allclose(times(matrix, block), matrix @ block)
