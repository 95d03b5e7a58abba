import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.layout.maps import on_a_map
from nodelens.algorithms.layout.overlap import without_overlap


def by_networkx(graph, step):
    if step["kind"] == "edge_range":
        return nx.subgraph_view(
            graph, filter_edge=lambda *ends: graph.edges[ends]["weight"] >= step["low"]
        ).copy()
    keeps = {
        "range": lambda: [
            node for node, age in graph.nodes("age") if age is not None and age <= step["high"]
        ],
        "categories": lambda: [node for node, team in graph.nodes("team", "") if team in step["values"]],
        "k_core": lambda: nx.k_core(graph, step["k"]),
        "linked": lambda: set(graph) - set(nx.isolates(graph)),
        "selection": lambda: set(graph) - set(step["nodes"]),
    }
    return graph.subgraph(keeps[step["kind"]]()).copy()


STEPS = [
    {"kind": "edge_range", "low": 2},
    {"kind": "range", "column": "age", "high": 7},
    {"kind": "categories", "column": "team", "values": ["a", ""]},
    {"kind": "k_core", "k": 3},
    {"kind": "linked"},
    {"kind": "selection", "nodes": ["1", "2", "gone"], "invert": True},
]


@given(st.integers(0, 999), st.booleans(), st.lists(st.sampled_from(STEPS), max_size=4))
def test_stacked_filters_match_networkx(seed, directed, steps):
    random, edges = (
        np.random.default_rng(seed),
        nx.to_pandas_edgelist(nx.gnm_random_graph(30, 80, seed, directed)),
    )
    nodes = pd.DataFrame(
        {"age": random.choice([*range(9), np.nan], 30), "team": random.choice(["a", "b", None], 30)}
    )
    graph = nl.Graph(
        nodes,
        edges["source"],
        edges["target"],
        pd.DataFrame({"weight": random.integers(1, 5, 80)}),
        directed=directed,
    )
    wanted = graph.to_networkx()
    for step in steps:
        wanted = by_networkx(wanted, step)
    assert nx.utils.graphs_equal(alg.filter_graph(graph, steps).to_networkx(), wanted)


def test_an_ego_network_and_the_largest_component():
    graph, known = alg.example("les_miserables"), nx.les_miserables_graph()
    assert set(alg.filter_graph(graph, [{"kind": "ego", "node": "Napoleon", "hops": 2}]).ids) == set(
        nx.ego_graph(known, "Napoleon", 2)
    )
    known.remove_node("Valjean")
    steps = [{"kind": "selection", "nodes": ["Valjean"], "invert": True}, {"kind": "largest_component"}]
    assert set(alg.filter_graph(graph, steps).ids) == max(nx.connected_components(known), key=len)
    with pytest.raises(nl.InputError, match="isn't there at this step"):
        alg.filter_graph(graph, [*steps, {"kind": "ego", "node": "Valjean"}])


@pytest.mark.parametrize(
    ("ends", "kept"),
    [
        ({"high": "2020-03-14"}, [0, 1]),
        ({"low": "2020-03-14", "high": "2020-03"}, [1, 2]),
        ({}, [0, 1, 2, 3]),
    ],
)
def test_a_date_range_includes_its_last_day(ends, kept):
    dates = pd.DataFrame({"when": ["1.3.2020", "14.3.2020 18:30", "2020-03-31", None]})
    graph = nl.Graph(range(5), range(4), range(1, 5), dates)
    assert alg.filter_graph(graph, [{"kind": "dates", "column": "when", **ends}]).sources.tolist() == kept


@pytest.mark.parametrize(
    "step",
    [
        {"kind": "nope"},
        {"kind": "k_core", "k": -1},
        {"kind": "range", "column": "club", "low": 1},
        {"kind": "dates", "low": "soon"},
        {"kind": "linked", "k": 1},
        7,
    ],
)
def test_a_bad_filter_is_refused(step):
    with pytest.raises(nl.InputError):
        alg.filter_graph(alg.example("karate"), [step])


def test_radial_rings_are_distances_and_groups_have_arcs():
    graph = alg.example("karate")
    rings = np.hypot(*alg.radial_layout(graph, "5").to_numpy().T)
    assert dict(zip(graph.ids, rings, strict=True)) == pytest.approx(
        nx.shortest_path_length(graph.to_networkx(), "5")
    )
    around = np.argsort(np.arctan2(*alg.circular_layout(graph, "club").to_numpy().T) % (2 * np.pi))
    assert graph.nodes["club"].iloc[around].tolist() == sorted(graph.nodes["club"])


def test_nodes_on_one_spot_are_moved_apart():
    points = without_overlap(np.repeat([[0.0, 0], [1, 1]], 60, axis=0), np.full(120, 0.01))
    assert pdist(points).min() >= 0.02 * np.ptp(points, axis=0).max()


def test_mercator():
    assert on_a_map(np.array([[180.0, 45]]))[0] == pytest.approx([np.pi, np.log(np.tan(3 * np.pi / 8))])
    with pytest.raises(nl.InputError, match="swapped"):
        on_a_map(np.array([[45.0, 120]]))


@pytest.mark.parametrize("end", ["2023-03-15 12:30", "202303151230", "20230315123000"])
def test_a_span_ends_at_its_time_of_day_however_that_is_spelled(end):
    times = pd.to_datetime(["2023-03-15 12:30", "2023-03-15 13:00"])
    graph = nl.Graph.from_pandas(pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "time": times}))
    assert alg.filter_graph(graph, [{"kind": "time", "high": end}]).ids.tolist() == ["a", "b"]
