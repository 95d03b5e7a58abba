"""Layouts, backbones, names of groups, maps and bundles, against plain computations."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.layout.bundling import bundled
from nodelens.algorithms.layout.maps import great_circles, projected
from nodelens.algorithms.structure.backbone import backbone_order


def plain_recall(network, positions):
    distances = cdist(positions, positions) + np.diag(np.full(len(network), np.inf))
    shares = [
        len(set(np.argsort(distances[node])[: len(near)]) & set(near)) / len(near)
        for node, near in network.adjacency()
        if near
    ]
    return np.mean(shares)


@pytest.mark.parametrize("seed", range(3))
def test_neighbour_recall_is_that_of_its_definition(seed):
    network, positions = nx.gnm_random_graph(80, 200, seed), np.random.default_rng(seed).random((80, 2))
    assert alg.neighbour_recall(nl.Graph.from_networkx(network), positions) == pytest.approx(
        plain_recall(network, positions)
    )


@pytest.mark.parametrize(
    ("name", "tsne", "others"),
    [
        ("cora_edgelist.txt", 0.664, 0.352),
        ("email-Eu-core.txt", 0.467, 0.251),
        pytest.param("power-grid.gexf", 0.702, 0.447, marks=pytest.mark.slow),
        pytest.param("facebook_combined.txt", 0.596, 0.447, marks=pytest.mark.slow),
        pytest.param("ca-GrQc.txt", 0.707, 0.521, marks=pytest.mark.slow),
    ],
)
def test_the_styles_beat_their_peers_recall(data, name, tsne, others):
    """``others`` is the better of DrL and ForceAtlas2 alone."""
    read = nl.read(data / "networks" / name)
    network = nx.Graph(zip(read.sources.tolist(), read.targets.tolist(), strict=True))
    network.remove_edges_from(list(nx.selfloop_edges(network)))
    network = nx.convert_node_labels_to_integers(
        network.subgraph(max(nx.connected_components(network), key=len))
    )
    graph = nl.Graph.from_networkx(network)
    assert plain_recall(network, alg.force_layout(graph, style="neighbours")) > tsne
    assert plain_recall(network, alg.force_layout(graph)) > others


def test_lone_nodes_stand_in_rows_beneath_the_rest():
    network = nx.karate_club_graph()
    network.add_nodes_from(range(34, 54))
    places = alg.force_layout(nl.Graph.from_networkx(network)).to_numpy()
    assert places[34:, 1].min() > places[:34, 1].max()
    assert len(np.unique(places[34:], axis=0)) == 20


def test_layers_lead_every_arc_downward_and_a_cycle_is_refused():
    arcs = [(a, b) for a, b in nx.gnm_random_graph(40, 90, 1).edges]
    graph = nl.Graph.from_networkx(nx.DiGraph(arcs))
    heights = alg.layered_layout(graph)["y"].to_numpy()
    assert (heights[graph.sources] > heights[graph.targets]).all()
    with pytest.raises(nl.InputError, match="cycle"):
        alg.layered_layout(nl.Graph("abc", [0, 1, 2], [1, 2, 0], directed=True))


def test_two_modes_get_a_row_each():
    graph = nl.Graph.from_networkx(nx.davis_southern_women_graph())
    assert alg.two_row_layout(graph)["y"].groupby(graph.nodes["bipartite"]).nunique().tolist() == [1, 1]
    assert alg.two_row_layout(graph)["y"].nunique() == 2
    with pytest.raises(nl.InputError):
        alg.two_row_layout(alg.example("karate"))


def test_each_group_has_a_disc_of_its_own():
    graph = alg.erdos_renyi(120, 0.05)
    groups = graph.series(np.arange(120) % 4, "group")
    places = alg.group_layout(graph, groups)
    centres = places.groupby(groups).mean()
    assert (cdist(places, centres).argmin(axis=1) == groups).all()


@pytest.mark.parametrize("directed", [False, True])
def test_the_backbone_is_the_disparity_filter(directed):
    network, rng = nx.gnm_random_graph(60, 500, 2, directed), np.random.default_rng(0)
    nx.set_edge_attributes(network, {edge: rng.pareto(1.2) + 0.1 for edge in network.edges}, "weight")
    leaving, arriving = (network.out_degree, network.in_degree) if directed else (network.degree,) * 2

    def doubt(degree, node, weight):
        return (1 - weight / degree(node, "weight")) ** (degree(node) - 1)

    kept = {
        (str(a), str(b))
        for a, b, weight in network.edges(data="weight")
        if min(doubt(leaving, a, weight), doubt(arriving, b, weight)) < 0.05
    }
    found = alg.backbone(nl.Graph.from_networkx(network))
    assert 10 < len(kept) < 200
    assert set(zip(found.edges["source"], found.edges["target"], strict=True)) == kept
    assert found.n == 60


def test_without_weights_the_backbone_keeps_ties_inside_groups_and_the_picture_stays_connected():
    graph = alg.planted_partition(4, 40, 0.5, 0.05)
    thinned, groups = alg.backbone(graph, 0.1), graph.nodes["group"].to_numpy()
    assert thinned.adjacency().degrees().min() >= 1
    assert thinned.m < graph.m / 4
    assert (groups[thinned.sources] == groups[thinned.targets]).all()
    order, needed = backbone_order(graph)
    assert sorted(order) == list(range(graph.m))
    assert nx.is_connected(
        drawn := nx.Graph(zip(graph.sources[order[:needed]], graph.targets[order[:needed]], strict=True))
    )
    assert len(drawn) == graph.n


def test_groups_are_named_for_a_shared_value_or_else_their_leaders():
    karate = alg.example("karate")
    assert alg.name_groups(karate, karate.nodes["club"])["name"].tolist() == ["Mr. Hi", "Officer"]
    novel = nl.Graph.from_networkx(nx.les_miserables_graph())
    labels = alg.louvain(novel).labels
    assert alg.name_groups(novel, labels).loc[labels["Myriel"], "name"].startswith(("Myriel", "MmeMagloire"))
    noise = pd.DataFrame({"team": np.random.default_rng(0).choice(["red", "blue"], novel.n)}, novel.ids)
    assert not alg.name_groups(novel.with_nodes(noise), labels)["by_value"].any()


def test_equal_earth_keeps_areas_and_great_circles_are_shortest():
    def area(latitude):
        a, b, _, d = projected(
            np.array([[20, 0], [20.01, 0], [20.01, 0.01], [20, 0.01]]) + np.array([0, latitude]), True
        )
        return abs(np.linalg.det([b - a, d - a])) / np.cos(np.radians(latitude + 0.005))

    assert [area(latitude) for latitude in (0, 30, 70)] == pytest.approx(
        [np.radians(0.01) ** 2] * 3, rel=1e-3
    )
    [way] = great_circles(np.array([[-45.0, 45]]), np.array([[45.0, 45]]), 2)
    assert way[1] == pytest.approx([0, np.degrees(np.arctan(np.sqrt(2)))])  # tan φ = tan 45° / cos 45°


def test_bundling_draws_parallel_lines_together_and_leaves_their_ends():
    heights = np.r_[np.linspace(0, 4, 20), np.linspace(60, 64, 20)]
    lines = np.stack(np.broadcast_arrays(np.linspace(0, 100, 17), heights[:, None]), axis=-1)
    found = bundled(lines)
    assert np.array_equal(found[:, [0, -1]], lines[:, [0, -1]])
    assert np.ptp(found[:20, 8, 1]) < 1.5
    assert found[20:, 8, 1].min() > 58
