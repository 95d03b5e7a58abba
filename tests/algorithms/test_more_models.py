from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy import stats
from scipy.spatial.distance import cdist

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.models.points import SHAPES
from samples import edge_set, small_graphs


def test_holme_kim_is_like_networkxs():
    for triads in (0, 0.5, 1):
        ours = [alg.holme_kim(1500, 2, triads, seed) for seed in range(4)]
        theirs = [nx.powerlaw_cluster_graph(1500, 2, triads, seed) for seed in range(4)]
        assert {(graph.m, graph.self_loops) for graph in ours} == {(2 * 1498, 0)}
        assert np.mean([alg.clustering(graph).mean for graph in ours]) == pytest.approx(
            np.mean([nx.average_clustering(graph) for graph in theirs]), abs=0.02
        )
    assert alg.holme_kim(12, 11, 1).m == 11
    assert alg.holme_kim(40, 20, 1).m == 400


def test_only_models_with_hierarchy_have_falling_clustering():
    assert alg.clustering(alg.holme_kim(20_000, 3, 0.9)).slope() == pytest.approx(-1, abs=0.15)
    assert alg.clustering(alg.hierarchical(6)).slope() == pytest.approx(-1, abs=0.2)
    assert abs(alg.clustering(alg.barabasi_albert(20_000, 8)).slope()) < 0.3


def test_the_hierarchical_model_has_the_papers_shape():
    graph = alg.hierarchical(3)
    assert (graph.n, alg.degree(graph)["0"], graph.m) == (125, 4 + 16 + 64, 5 * (5 * 10 + 16) + 64)
    # Node 124 is outermost at every level: its clique of four has 6 links, and each of two hubs adds 3.
    assert alg.local_clustering(graph)["124"] == (6 + 2 * 3) / 15


@pytest.mark.parametrize(
    ("cells", "degree", "girth"), [("square", 4, 4), ("triangular", 6, 3), ("hexagonal", 3, 6)]
)
def test_a_lattice_links_exactly_the_points_a_unit_apart(cells, degree, girth):
    graph = alg.lattice(6, 7, cells)
    assert np.array_equal(graph.to_scipy().toarray(), np.isclose(cdist(graph.nodes, graph.nodes), 1))
    assert (alg.degree(graph).max(), nx.girth(graph.to_networkx())) == (degree, girth)


def test_complete_graph():
    assert edge_set(alg.complete_graph(7)) == edge_set(nl.Graph.from_networkx(nx.complete_graph(7)))


@pytest.mark.parametrize("shape", SHAPES)
def test_points_are_linked_to_their_nearest(shape):
    graph = alg.point_graph(shape, 150, k=5)
    apart = cdist(*[graph.nodes.iloc[:, 1:]] * 2) + np.diag(np.full(150, np.inf))
    fifth, linked = np.sort(apart)[:, 4:5], graph.to_scipy().toarray() > 0
    assert linked[apart < fifth].all()
    assert ((apart <= fifth) | (apart <= fifth.T))[linked].all()
    assert (alg.degree(graph).min(), graph.self_loops, graph.weighted) == (5, 0, False)


@pytest.mark.parametrize(
    "make",
    [lambda: alg.complete_graph(10**6), lambda: alg.hierarchical(20, 9), lambda: alg.lattice(10**5, 10**5)],
)
def test_huge_models_are_refused(make):
    with pytest.raises(nl.InputError, match="Too many"):
        make()


@given(small_graphs())
def test_rewiring_keeps_degrees_and_weights(oracle):
    graph = nl.Graph.from_networkx(oracle)
    other = alg.rewired(graph, seed=3)
    assert (other.m, other.self_loops, other.notes) == (graph.m, 0, [])
    assert sorted(other.weights) == sorted(graph.weights[graph.sources != graph.targets])
    for mode in ("in", "out"):
        assert alg.degree(other, mode=mode).equals(alg.degree(graph, mode=mode))


def test_rewiring_reaches_every_graph_equally_often():
    """There are 70 labelled graphs on six nodes of degree 2: 60 rings, and 10 pairs of triangles."""
    ring = nl.Graph.from_networkx(nx.cycle_graph(6))
    seen = Counter(alg.rewired(ring, seed).adjacency().neighbours.tobytes() for seed in range(700))
    assert len(seen) == 70
    assert stats.chisquare(list(seen.values())).pvalue > 0.01


def test_the_giant_component_is_born_as_theory_says():
    sweep = alg.giant_sweep(20_000, steps=8)
    curve = sweep.curve
    assert curve["theory"].to_numpy() == pytest.approx(1 - np.exp(-curve.index * curve["theory"]))
    assert curve["theory"][2.0] == pytest.approx(0.7968, abs=1e-4)
    assert (curve["largest"] - curve["theory"]).drop(1.0).abs().max() < 0.02
    early = nx.Graph(zip(sweep.graph.sources[: curve["edges"][1.5]], sweep.graph.targets, strict=False))
    assert set(np.flatnonzero(sweep.ranks[3] == 0)) == max(nx.connected_components(early), key=len)


@pytest.mark.parametrize("uniform", [0, 0.5, 1])
def test_scaling_follows_theory(uniform):
    last = alg.scaling(3, uniform, n=10_000, repeats=6).iloc[-1]
    for name in ("ba_degree", "er_degree", "er_clustering", *["ba_clustering"] * (uniform == 0)):
        assert last[name] == pytest.approx(last[f"{name}_theory"], rel=0.35), name
