"""Long graph files: they read as NetworkX reads them, and a fault far down is named by its line."""

import json
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl

EDGES = 12_000  # many chunks of XML, and more than lie between two reports of progress


def write_json(graph, path):
    path.write_text(json.dumps(nx.node_link_data(graph, edges="links"), indent=1))


def read_json(path):
    return nx.node_link_graph(json.loads(path.read_text()), edges="links")


NETWORKX = {
    ".graphml": (nx.write_graphml, nx.read_graphml),
    ".gexf": (nx.write_gexf, nx.read_gexf),
    ".gml": (nx.write_gml, nx.read_gml),
    ".json": (write_json, read_json),
    ".net": (nx.write_pajek, nx.read_pajek),
}


def long_graph(directed=False):
    graph = nx.gnm_random_graph(1000, EDGES, seed=0, directed=directed)
    for number, (_, _, values) in enumerate(graph.edges(data=True)):
        values["weight"] = [1.0, 2.5, 1e-7, 1e22][number % 4]
    return nx.relabel_nodes(graph, {node: f"R&D é{node}" for node in graph})


def by_pair(edges, directed):
    pair = tuple if directed else frozenset
    return {pair((tail, head)): weight for tail, head, weight in edges}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("suffix", NETWORKX)
def test_a_long_file_reads_as_networkx_reads_it(suffix, directed, tmp_path):
    write, read = NETWORKX[suffix]
    path = tmp_path / f"graph{suffix}"
    write(long_graph(directed), path)
    graph = nl.read(path)
    expected = read(path)
    names = graph.nodes["label"] if suffix == ".gml" else graph.ids.to_series()
    edges = zip(
        names[graph.edges["source"]], names[graph.edges["target"]], graph.edges["weight"], strict=True
    )
    assert (names.tolist(), graph.directed, graph.m) == (list(expected), directed, EDGES)
    assert by_pair(edges, directed) == by_pair(expected.edges(data="weight"), directed)


@pytest.mark.parametrize(
    ("suffix", "fault", "message"),
    [
        (".graphml", "much", "declared as double"),
        (".graphml", "&x;", "undefined entity"),
        (".graphml", "INF", "not a number"),
        (".gexf", "much", "not a number"),
        (".gexf", "<", "The XML is broken"),
        (".gml", "] ] ] ]", "Expected a key"),
        (".json", "much", "The JSON is broken"),
        (".net", "much", "not a number"),
        (".net", "1e999", "not a number"),
    ],
)
def test_a_fault_far_down_is_named_by_its_line(suffix, fault, message, tmp_path):
    path = tmp_path / f"graph{suffix}"
    nl.write(nl.Graph.from_networkx(long_graph()), path)
    above, _, below = path.read_text("utf-8").rpartition("2.5")
    path.write_text(above + fault + below, "utf-8")
    with pytest.raises(nl.InputError, match=message) as raised:
        nl.read(path)
    assert raised.value.line == above.count("\n") + 1 > EDGES


def test_an_unknown_vertex_far_down_is_named_by_its_line(read):
    with pytest.raises(nl.InputError, match=f"Line {EDGES + 3}: There is no vertex '3'"):
        read("*Vertices 2\n*Edges\n" + "1 2\n" * EDGES + "1 3\n", "g.net")


@pytest.mark.parametrize("first_line", ["", "% The lines have no weights: each 1 only holds the place."])
@pytest.mark.parametrize("weights", [("", ""), (" 1", " 1.0"), (" 1", " -2e3"), ("", " 4")])
def test_a_pajek_section_of_numbers_reads_as_one_with_labels_does(first_line, weights, read):
    head = f'{first_line}\n*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs :1 "knows"\n'
    tail = f'2{weights[0]}\n3\t1{weights[1]}\n*Edges :2 "likes"\n2 3\n'
    by_number = read(f"{head}1 {tail}", "g.net")
    by_label = read(f"{head}a {tail}", "g.net")
    pd.testing.assert_frame_equal(by_number.records, by_label.records)
    assert by_number.notes == by_label.notes


def test_edges_in_a_comment_or_a_text_are_no_edges(read):
    edges = '<edge source="a" target="b"/>' * 9
    for body in (f"<!--{edges}-->", f'<node id="n"><data key="k"><![CDATA[{edges}]]></data></node>'):
        assert read(f'<graphml><graph>{body}<node id="a"/></graph></graphml>').m == 0


@pytest.mark.parametrize("suffix", [".gml", ".json"])
@pytest.mark.parametrize("count", ["NaN", "1e999"])
def test_a_gap_or_an_endless_number_among_whole_ones(suffix, count, tmp_path):
    path = tmp_path / f"graph{suffix}"
    nl.write(nl.Graph(list("abcd"), np.arange(3), np.arange(1, 4), pd.DataFrame({"age": [7, 7, 2]})), path)
    path.write_text(re.sub(r'(age"?:? )7', rf"\g<1>{count}", path.read_text("utf-8"), count=1), "utf-8")
    np.testing.assert_array_equal(nl.read(path).records["age"].astype(float), [float(count), 7, 2])


def test_a_file_that_is_cut_off_after_an_edge_names_its_last_line(read):
    with pytest.raises(nl.InputError, match="Line 38: The file ends inside"):
        read("graph [\n" + "edge [\nsource 1\ntarget 2\n]\n" * 9, "g.gml")


def test_an_unknown_entity_in_an_unread_value_is_refused(read):
    with pytest.raises(nl.InputError, match="entity"):
        read('<graphml><graph><edge id="&x;" source="a" target="b"/></graph></graphml>')
