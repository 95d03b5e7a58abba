import networkx as nx
import pandas as pd
import pytest
from hypothesis import given

import nodelens as nl
from samples import edge_set, small_graphs


@given(small_graphs(least=1))
def test_conversions_keep_the_graph(oracle):
    graph = nl.Graph.from_networkx(oracle)
    assert nx.utils.graphs_equal(nx.relabel_nodes(graph.to_networkx(), str), type(oracle)(oracle, name=""))
    assert (graph.to_scipy().toarray() == nx.to_numpy_array(oracle)).all()
    assert edge_set(nl.Graph.from_scipy(graph.to_scipy(), graph.ids, directed=graph.directed)) == edge_set(
        graph
    )
    assert edge_set(nl.Graph.from_pandas(graph.edges, directed=graph.directed)) == edge_set(graph)


def test_repeats_add_their_weights_or_are_counted():
    rows = pd.DataFrame({"source": list("aba"), "target": list("bac"), "weight": [1, 2, 5]})
    assert edge_set(nl.Graph.from_pandas(rows)) == {("a", "b", 3), ("a", "c", 5)}
    counted = nl.Graph.from_pandas(rows.drop(columns="weight"))
    assert counted.edges[["weight", "count"]].to_numpy().tolist() == [[1, 2], [1, 1]]
    assert "Merged 1 repeated edge" in counted.notes[0]


def test_a_mirrored_list_is_not_doubled():
    rows = pd.DataFrame({"source": list("ab"), "target": list("ba"), "weight": [2, 2]})
    assert edge_set(nl.Graph.from_pandas(rows)) == {("a", "b", 2)}


def test_changing_a_table_leaves_the_graph():
    graph = nl.algorithms.example("karate")
    nodes, edges = graph.nodes, graph.edges
    nodes.loc["0", "club"], edges.loc[0, "weight"] = "none", 99
    assert (graph.nodes.loc["0", "club"], graph.weights[0]) == ("Mr. Hi", 4)


@pytest.mark.parametrize(
    ("arguments", "cause"), [(("aa", [], []), "Two nodes have the id 'a'"), (("ab", [0], [2]), "from 0 to 1")]
)
def test_bad_parts_are_named(arguments, cause):
    with pytest.raises(nl.InputError, match=cause):
        nl.Graph(*arguments)
