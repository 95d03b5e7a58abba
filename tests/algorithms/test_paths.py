from collections import deque
from itertools import combinations, pairwise, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import nodelens as nl
from nodelens import algorithms as alg
from samples import GRAPHS, small_graphs


@given(small_graphs(least=1), st.booleans())
def test_routes_match_networkx(oracle, weighted):
    graph, weight = nl.Graph.from_networkx(oracle), "weight" if weighted else None
    table = dict(nx.shortest_path_length(oracle, weight=weight))
    assert alg.distances(graph, "0", weighted).to_dict() == {
        node: table["0"].get(node, np.inf) for node in oracle
    }
    for target in oracle:
        route = alg.shortest_path(graph, "0", target, weighted)
        assert route.length == table["0"].get(target, np.inf)
        if route.nodes:
            assert (route.nodes[0], route.nodes[-1]) == ("0", target)
            assert nx.is_path(oracle, route.nodes)
            assert route.length == (
                nx.path_weight(oracle, route.nodes, weight) if weighted else len(route.nodes) - 1
            )
    longest, main = (
        alg.diameter_path(graph, weighted),
        max(nx.connected_components(oracle.to_undirected()), key=len),
    )
    assert (
        longest.length
        == max(max(table[node].values()) for node in main)
        == table[longest.nodes[0]][longest.nodes[-1]]
    )
    strong = alg.components(graph, strong=True)
    expected = nx.strongly_connected_components(oracle.to_directed())
    assert set(map(frozenset, strong.groupby(strong).groups.values())) == set(map(frozenset, expected))


def test_sweeps_from_a_sample_find_a_trees_diameter():
    tree = alg.barabasi_albert(500, 1)
    found = alg.diameter_path(tree, samples=2)
    assert (found.length, found.exact) == (nx.diameter(tree.to_networkx(), usebounds=True), False)
    assert alg.diameter_path(tree).length == found.length


def textbook_states(oracle, kind):
    """The queue or stack after each step, as the pseudocode keeps it."""
    around = {
        int(node): {int(other): edge["weight"] for other, edge in oracle[node].items()} for node in oracle
    }
    waiting, known, settled = deque([0]), {0: 0}, set()
    while True:
        if kind == "dijkstra":
            waiting = deque(node for _, node in sorted((known[node], node) for node in set(known) - settled))
        yield [(node, known[node]) for node in waiting]
        if not waiting:
            return
        node = waiting[0]
        unseen = sorted(set(around[node]) - set(known))
        if kind == "dijkstra":
            settled.add(node)
            for other, length in around[node].items():
                known[other] = min(known.get(other, np.inf), known[node] + length)
        elif kind == "depth" and unseen:
            waiting.appendleft(unseen[0])
            known[unseen[0]] = known[node] + 1
        else:
            waiting.popleft()
            waiting.extend(unseen)
            known |= dict.fromkeys(unseen, known[node] + 1)


@given(small_graphs(least=1), st.sampled_from(["breadth", "depth", "dijkstra"]))
def test_searches_keep_the_textbooks_queue(oracle, kind):
    found = alg.search(nl.Graph.from_networkx(oracle), "0", kind, weighted=True)
    ours = [list(zip(*found.waiting(step), strict=True)) for step in range(found.steps + 1)]
    assert ours == list(textbook_states(oracle, kind))
    for node in found.order[1:]:
        edge = oracle[str(found.parent[node])][str(node)]
        assert found.distance[node] == found.distance[found.parent[node]] + (
            edge["weight"] if kind == "dijkstra" else 1
        )


@pytest.mark.parametrize("name", ["weighted", "directed, weighted"])
def test_a_small_tour_is_the_shortest(name):
    oracle, stops = nx.Graph(), list("0123456")
    oracle.add_weighted_edges_from(sorted(GRAPHS[name].edges(data="weight"), key=lambda edge: -edge[2]))
    table = dict(nx.shortest_path_length(oracle, weight="weight"))
    found = alg.tour(nl.Graph.from_networkx(GRAPHS[name]), stops, weighted=True)
    best = min(sum(table[a][b] for a, b in pairwise(["0", *trip, "0"])) for trip in permutations(stops[1:]))
    assert (found.length, found.optimal, sorted(found.nodes)) == (best, True, stops)
    assert nx.path_weight(oracle, found.walk, "weight") == best
    closure = nx.Graph((a, b, {"weight": table[a][b]}) for a, b in combinations(stops, 2))
    assert found.lower_bound == nx.minimum_spanning_tree(closure).size("weight")


@pytest.mark.parametrize("seed", range(3))
def test_a_large_tour_improves_until_no_move_helps(seed):
    points = pd.DataFrame(np.random.default_rng(seed).random((40, 2)))
    found = alg.tour(nl.Graph(range(40), [], []), range(40), coordinates=points)
    apart, trip = cdist(points, points), list(map(int, found.nodes))

    def length(trip):
        return apart[trip, np.roll(trip, 1)].sum()

    assert (found.steps["length"].diff()[1:] < 0).all()
    assert (sorted(trip), found.length) == (list(range(40)), pytest.approx(length(trip)))
    assert found.lower_bound < found.length < 1.5 * found.lower_bound
    for a, b in combinations(range(41), 2):
        assert length(trip[:a] + trip[a:b][::-1] + trip[b:]) > found.length - 1e-9
        assert length(trip[:a] + trip[a + 1 : b] + trip[a : a + 1] + trip[b:]) > found.length - 1e-9


def test_a_tour_names_what_stops_it():
    graph = nl.Graph("abcd", [0, 1], [1, 2])
    with pytest.raises(nl.InputError, match="No path joins 'a' and 'd'"):
        alg.tour(graph, "abd")
    with pytest.raises(nl.InputError, match="at least 3 stops"):
        alg.tour(graph, "aba")
    with pytest.raises(nl.InputError, match="'c' has no coordinates"):
        alg.tour(graph, "abc", coordinates=pd.DataFrame({"x": [0, 1]}, ["a", "b"]))


@pytest.mark.parametrize(
    ("column", "bad", "said"), [("km", np.nan, "is empty"), ("km", -2, "is -2"), ("weight", 0, "is 0")]
)
def test_a_length_that_cant_be_used_names_its_edge(column, bad, said):
    roads = alg.Graph("abc", [0, 1, 0], [1, 2, 2], pd.DataFrame({column: [4, bad, 9]}))
    with pytest.raises(alg.InputError, match=f"'{column}' {said} in the edge from 'b' to 'c'"):
        alg.closeness(roads, weighted=True, length=column)
