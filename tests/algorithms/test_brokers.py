"""Brokers, bridges, triads, cliques and cuts, against NetworkX on seeded random graphs."""

import networkx as nx
import numpy as np
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.structure import ties


@pytest.fixture(params=[(seed, directed) for seed in range(5) for directed in (False, True)], ids=str)
def twins(request):
    """From a few pieces to a dense graph. Ours has a self-loop too."""
    seed, directed = request.param
    network, rng = nx.gnm_random_graph(24, 20 + 10 * seed**2, seed, directed), np.random.default_rng(seed)
    network = nx.relabel_nodes(network, str)
    nx.set_edge_attributes(network, {edge: int(rng.integers(1, 4)) for edge in network.edges}, "weight")
    looped = network.copy()
    looped.add_edge("0", "0", weight=5)
    return nl.Graph.from_networkx(looped), network


def by_edge(graph, values):
    pairs = zip(graph.edges["source"], graph.edges["target"], values, strict=True)
    return {(source, target): value for source, target, value in pairs if source != target}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("normalized", [False, True])
def test_edge_betweenness(twins, weighted, normalized):
    graph, network = twins
    theirs = nx.edge_betweenness_centrality(
        network, normalized=normalized, weight="weight" if weighted else None
    )
    assert by_edge(graph, alg.edge_betweenness(graph, weighted, normalized)) == pytest.approx(theirs)


def test_bridges_and_cut_nodes(twins):
    graph, network = twins[0], twins[1].to_undirected()
    bridges = set(map(frozenset, nx.bridges(network)))
    for edge, count in by_edge(graph, alg.bridges(graph)).items():
        rest = nx.restricted_view(network, [], [edge])
        sides = [len(nx.node_connected_component(rest, end)) for end in edge]
        assert count == (min(sides) if frozenset(edge) in bridges else 0)
    cut_off = alg.cut_nodes(graph)
    assert set(cut_off.index[cut_off > 0]) == set(nx.articulation_points(network))
    for node, count in cut_off.items():
        rest = network.subgraph(nx.node_connected_component(network, node) - {node})
        assert count == len(rest) - max(map(len, nx.connected_components(rest)), default=0)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", ["constraint", "effective_size"])
def test_structural_holes(twins, name, weighted):
    """NetworkX has no value for a node whose arcs all come in."""
    graph, network = twins
    nodes = [node for node in network if len(network[node])]
    theirs = getattr(nx, name)(network, nodes, weight="weight" if weighted else None)
    ours = getattr(alg, name)(graph, weighted)
    assert ours[nodes].to_dict() == pytest.approx(theirs)
    assert set(ours.index[ours.isna()]) == set(nx.isolates(network))


def test_participation(twins):
    graph, network = twins[0], twins[1].to_undirected()
    for node, value in alg.participation(
        graph, [int(node) % 3 for node in graph.ids], weighted=False
    ).items():
        counts = np.bincount([int(other) % 3 for other in network[node]], minlength=1)
        assert value == pytest.approx(1 - ((counts / counts.sum()) ** 2).sum() if counts.sum() else 0)


def test_triad_census(twins, monkeypatch):
    monkeypatch.setattr(ties, "_TRIANGLES_A_CHUNK", 1)
    graph, network = twins
    ours = alg.triad_census(graph)
    assert {name: ours.get(name, 0) for name in nx.algorithms.triads.TRIAD_NAMES} == nx.triadic_census(
        network.to_directed()
    )


def test_each_clique_is_a_largest_of_the_rest(twins):
    graph, rest = twins[0], twins[1].to_undirected()
    found = alg.cliques(graph, top=20)
    for _, members in found.groupby(found):
        assert nx.density(rest.subgraph(members.index)) == 1
        assert len(members) == max(map(len, nx.find_cliques(rest)))
        rest.remove_nodes_from(members.index)
    assert not sum(nx.triangles(rest).values())
    assert found.attrs["exact"]


@pytest.mark.parametrize("scale", [None, 1, 0.37, 1e15])
def test_minimum_cut(twins, scale):
    graph, network = twins
    graph = nl.Graph(
        graph.ids, graph.sources, graph.targets, graph.edge_data * (scale or 1), directed=graph.directed
    )
    for *_, about in network.edges(data=True):
        about["capacity"] = about["weight"] if scale else 1
    for target in ("1", "2", "3"):
        cut = alg.minimum_cut(graph, "0", target, weighted=bool(scale))
        assert cut.value == pytest.approx(nx.minimum_cut_value(network, "0", target) * (scale or 1))
        pairs = list(zip(cut.edges["source"], cut.edges["target"], strict=True))
        assert not nx.has_path(nx.restricted_view(network, [], pairs), "0", target)


def test_a_long_path_and_a_giant_hub_need_no_recursion_and_no_pairs():
    nodes = np.arange(200_000)
    path, star = (nl.Graph(range(200_001), tails, nodes + 1) for tails in (nodes, 0 * nodes))
    assert alg.bridges(path).max() == 100_000
    assert alg.triad_census(star)["201"] == 200_000 * 199_999 // 2
    assert alg.effective_size(star).max() == 200_000


def test_facebook_has_a_clique_of_69(data):
    found = alg.cliques(nl.read(data / "networks/facebook_combined.txt"), top=1)
    assert (found.count(), found.attrs["exact"]) == (69, True)
