import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import nodelens as nl
from nodelens import algorithms as alg
from samples import GRAPHS, small_graphs, without_loops

each_graph = pytest.mark.parametrize("oracle", GRAPHS.values(), ids=GRAPHS)


def check_against_networkx(oracle):
    graph, oracle = nl.Graph.from_networkx(oracle), without_loops(oracle)
    pairs = [
        (alg.degree(graph), dict(oracle.degree)),
        (alg.degree(graph, weighted=True), dict(oracle.degree(weight="weight"))),
        (alg.pagerank(graph), nx.pagerank(oracle, tol=1e-13, max_iter=1000)),
        (alg.pagerank(graph, 0.5, weighted=False), nx.pagerank(oracle, 0.5, weight=None, tol=1e-13)),
        (alg.closeness(graph), nx.closeness_centrality(oracle)),
        (alg.closeness(graph, weighted=True), nx.closeness_centrality(oracle, distance="weight")),
        (alg.betweenness(graph), nx.betweenness_centrality(oracle)),
        (alg.betweenness(graph, normalized=False), nx.betweenness_centrality(oracle, normalized=False)),
        (alg.betweenness(graph, weighted=True), nx.betweenness_centrality(oracle, weight="weight")),
        (alg.harmonic_closeness(graph, normalized=False), nx.harmonic_centrality(oracle)),
        (alg.harmonic_closeness(graph, True, False), nx.harmonic_centrality(oracle, distance="weight")),
        (alg.core_number(graph), nx.core_number(oracle)),
    ]
    if graph.directed:
        back = oracle.reverse()
        pairs += [(alg.closeness(graph, direction="out"), nx.closeness_centrality(back))]
        pairs += [
            (alg.closeness(graph, True, direction="out"), nx.closeness_centrality(back, distance="weight"))
        ]
        pairs += [(alg.degree(graph, mode="in"), dict(oracle.in_degree))]
        pairs += [(alg.degree(graph, mode="out"), dict(oracle.out_degree))]
    for ours, theirs in pairs:
        assert ours.to_dict() == pytest.approx(theirs, abs=1e-8), ours.name


@each_graph
def test_matches_networkx(oracle):
    check_against_networkx(oracle)


@given(small_graphs())
def test_matches_networkx_on_any_small_graph(oracle):
    check_against_networkx(oracle)


@each_graph
def test_eigenvector_matches_networkx(oracle):
    expected = nx.eigenvector_centrality(oracle, max_iter=50_000, tol=1e-12, weight="weight")
    assert alg.eigenvector_centrality(nl.Graph.from_networkx(oracle)).to_dict() == pytest.approx(
        expected, abs=1e-6
    )


def test_eigenvector_shares_between_equal_components():
    two_triangles = nl.Graph("abcdef", [0, 1, 2, 3, 4, 5], [1, 2, 0, 4, 5, 3])
    assert alg.eigenvector_centrality(two_triangles).tolist() == pytest.approx([6**-0.5] * 6)


def test_eigenvector_refuses_a_graph_without_cycles():
    with pytest.raises(nl.InputError, match="needs a cycle"):
        alg.eigenvector_centrality(nl.Graph("abc", [0, 1], [1, 2], directed=True))


def test_length_can_be_the_inverse_of_weight():
    oracle = GRAPHS["weighted"].copy()
    graph = nl.Graph.from_networkx(oracle)
    nx.set_edge_attributes(
        oracle, {(u, v): 1 / weight for u, v, weight in oracle.edges(data="weight")}, "length"
    )
    ours = alg.betweenness(graph, weighted=True, length="inverse")
    assert ours.to_dict() == pytest.approx(nx.betweenness_centrality(oracle, weight="length"))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(
    "measure", [alg.pagerank, alg.eigenvector_centrality, alg.closeness, alg.betweenness, alg.louvain]
)
def test_a_signed_graph_is_measured_on_its_positive_edges(measure, directed):
    signed = nx.gnm_random_graph(30, 200, seed=1, directed=directed)
    nx.set_edge_attributes(signed, dict(zip(signed.edges, [3, -10, 1, 2] * 50, strict=True)), "weight")
    positive = signed.copy()
    positive.remove_edges_from([(u, v) for u, v, weight in signed.edges(data="weight") if weight < 0])
    found, wanted = (measure(nl.Graph.from_networkx(one), weighted=True) for one in (signed, positive))
    assert getattr(found, "labels", found).to_dict() == pytest.approx(
        getattr(wanted, "labels", wanted).to_dict()
    )


@pytest.mark.parametrize("measure", [alg.closeness, alg.betweenness])
def test_an_estimate_is_as_far_off_as_it_says(measure):
    graph = alg.barabasi_albert(1500, 3)
    exact = measure(graph)
    top = exact.nlargest(10).index
    estimates = [measure(graph, samples=256, seed=seed) for seed in range(8)]
    actual = np.sqrt(np.mean([(estimate[top] / exact[top] - 1) ** 2 for estimate in estimates]))
    claimed = np.mean([estimate.attrs["relative_error"] for estimate in estimates])
    assert exact.attrs["exact"]
    assert not estimates[0].attrs["exact"]
    assert 0.6 < claimed / actual < 1.6


@pytest.mark.parametrize("name", ["plain", "weighted", "directed", "directed, weighted", "disconnected"])
def test_hits_matches_networkx(name):
    ours, (hubs, authorities) = (
        alg.hits(nl.Graph.from_networkx(GRAPHS[name])),
        nx.hits(GRAPHS[name], tol=1e-12),
    )
    assert ours["hub"].to_dict() == pytest.approx(hubs, abs=1e-8)
    assert ours["authority"].to_dict() == pytest.approx(authorities, abs=1e-8)


@given(small_graphs(least=1))
def test_hits_is_a_leading_singular_pair(oracle):
    scores = alg.hits(nl.Graph.from_networkx(oracle))
    arcs = nx.to_numpy_array(without_loops(oracle))
    hub, authority = (scores / np.linalg.norm(scores, axis=0)).to_numpy().T
    assert hub @ arcs @ authority == pytest.approx(np.linalg.norm(arcs, 2))
    assert scores.sum().tolist() == pytest.approx([1, 1])


@given(small_graphs(), st.sampled_from(["total", "in", "out"]), st.booleans())
def test_cores_follow_their_definition(oracle, mode, weighted):
    ours = alg.core_number(nl.Graph.from_networkx(oracle), weighted, mode)
    left, counted = (
        without_loops(oracle),
        f"{mode}_degree" if oracle.is_directed() and mode != "total" else "degree",
    )
    expected = {}
    for level in np.arange(0, 150, 0.5):
        while weak := [
            v for v, k in getattr(left, counted)(weight="weight" if weighted else None) if k < level
        ]:
            left.remove_nodes_from(weak)
        expected |= dict.fromkeys(left, level)
    assert ours.to_dict() == expected


def test_sampled_harmonic_closeness_is_within_its_error():
    graph = alg.barabasi_albert(3000, 2)
    exact, sampled = alg.harmonic_closeness(graph), alg.harmonic_closeness(graph, samples=256)
    missed = (sampled / exact - 1)[exact.nlargest(10).index].abs().mean()
    assert 0 < missed < 3 * sampled.attrs["relative_error"] < 0.15


def test_rank_agreement_is_spearmans():
    graph = alg.example("les_miserables")
    degrees, ranks = alg.degree(graph), alg.betweenness(graph)
    found = alg.rank_agreement(degrees, ranks)
    assert found.spearman == pytest.approx(stats.spearmanr(degrees, ranks.round(12)).statistic)
    assert alg.rank_agreement(ranks, -ranks, top=3)[::2] == (pytest.approx(-1), 0)
    assert alg.rank_agreement(degrees, degrees * 0).spearman is None
    assert alg.rank_agreement(degrees, ranks.where(degrees > 1)).nodes == (degrees > 1).sum()


@pytest.mark.parametrize("edges", [60, 150, 190, 400])
def test_hanging_trees_and_gathered_sources_change_no_answer(edges):
    oracle = nx.gnm_random_graph(200, edges, seed=edges)
    graph = nl.Graph.from_networkx(oracle)
    assert alg.betweenness(graph).tolist() == pytest.approx(list(nx.betweenness_centrality(oracle).values()))
    assert alg.closeness(graph).tolist() == pytest.approx(list(nx.closeness_centrality(oracle).values()))


@pytest.mark.parametrize("damping", [0.5, 0.85, 0.999])
@pytest.mark.parametrize(
    "oracle", [nx.star_graph(50), nx.path_graph(300), nx.barbell_graph(20, 30), nx.grid_2d_graph(12, 9)]
)
def test_over_relaxed_pagerank_is_the_dense_solution(oracle, damping):
    steps = nx.to_numpy_array(oracle)
    exact = np.linalg.solve(np.eye(len(steps)) - damping * steps / steps.sum(axis=0), np.ones(len(steps)))
    assert alg.pagerank(nl.Graph.from_networkx(oracle), damping).to_numpy() == pytest.approx(
        exact / exact.sum(), rel=1e-5
    )


@pytest.mark.parametrize("n", [2, 3, 150, 1500])
def test_eigenvector_of_a_path_is_a_sine(n):
    sine = np.sin(np.pi * np.arange(1, n + 1) / (n + 1))
    found = alg.eigenvector_centrality(nl.Graph.from_networkx(nx.path_graph(n)))
    assert found.to_numpy() == pytest.approx(sine / np.linalg.norm(sine), abs=1e-7)


def test_a_graph_large_enough_for_threads_agrees_with_scipy():
    graph = alg.barabasi_albert(20_000, 11)
    matrix, vector = graph.to_scipy(), alg.eigenvector_centrality(graph).to_numpy()
    assert matrix @ vector == pytest.approx(vector * (vector @ matrix @ vector), abs=1e-8)
    some, degrees = matrix[::50], matrix[::50].sum(axis=1)
    closed = (some @ matrix).multiply(some).sum(axis=1)
    assert alg.local_clustering(graph)[::50].to_numpy() == pytest.approx(closed / degrees / (degrees - 1))
