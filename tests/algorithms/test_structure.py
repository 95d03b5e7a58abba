from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy import stats

import nodelens as nl
from nodelens import algorithms as alg
from samples import GRAPHS, small_graphs, without_loops


@given(small_graphs(least=1))
def test_clustering_and_components_match_networkx(oracle):
    graph, simple = nl.Graph.from_networkx(oracle), nx.Graph(without_loops(oracle))
    figures = alg.summary(graph)
    assert alg.local_clustering(graph).to_dict() == pytest.approx(nx.clustering(simple))
    assert figures["triangles"] == sum(nx.triangles(simple).values()) // 3
    assert figures["mean_clustering"] == pytest.approx(nx.average_clustering(simple))
    assert figures["transitivity"] == pytest.approx(nx.transitivity(simple))
    assert figures["components"] == nx.number_connected_components(simple)
    assert figures["density"] == pytest.approx(nx.density(without_loops(oracle)))


@pytest.mark.parametrize("oracle", GRAPHS.values(), ids=GRAPHS)
def test_paths_and_assortativity_match_networkx(oracle):
    giant = oracle.subgraph(max(nx.connected_components(oracle.to_undirected()), key=len))
    lengths = [hops for _, row in nx.all_pairs_shortest_path_length(giant) for hops in row.values() if hops]
    graph = nl.Graph.from_networkx(oracle)
    paths = alg.path_lengths(graph)
    assert (paths.counts * (1 if graph.directed else 2)).to_dict() == Counter(lengths)
    assert (paths.mean, paths.diameter, paths.exact) == (pytest.approx(np.mean(lengths)), max(lengths), True)
    assert alg.assortativity(graph) == pytest.approx(nx.degree_assortativity_coefficient(nx.Graph(oracle)))


def test_sampled_paths_lie_within_their_error():
    graph = alg.watts_strogatz(2000, 6, 0.02)
    estimate = alg.path_lengths(graph, samples=128)
    assert not estimate.exact
    assert abs(estimate.mean - alg.path_lengths(graph).mean) < 4 * estimate.error < 0.1 * estimate.mean


def test_degree_distribution_stands_beside_the_binomial():
    oracle = GRAPHS["plain"]
    graph = nl.Graph.from_networkx(oracle)
    linear, ccdf, log = (alg.degree_distribution(graph, view) for view in ("linear", "ccdf", "log"))
    counts = nx.degree_histogram(oracle)
    assert (linear["share"][: len(counts)] * graph.n).tolist() == pytest.approx(counts)
    assert linear["binomial"].tolist() == pytest.approx(
        stats.binom.pmf(linear["degree"], 69, nx.density(oracle))
    )
    assert ccdf["share"].tolist() == pytest.approx(linear["share"][::-1].cumsum()[::-1].tolist())
    assert log["share"][0] == pytest.approx(counts[1] / graph.n)


@pytest.mark.parametrize("n", [0, 1, 3])
def test_graphs_without_edges_give_no_nan(n):
    graph = nl.Graph(range(n), [], [])
    assert all(value is None or np.isfinite(value) for value in alg.summary(graph).values())
    for measure in (
        alg.pagerank,
        alg.eigenvector_centrality,
        alg.closeness,
        alg.betweenness,
        alg.force_layout,
    ):
        assert np.isfinite(measure(graph).to_numpy()).sum() >= n == len(measure(graph))
    assert alg.louvain(graph).labels.nunique() == n
    assert alg.predict_links(graph).empty
