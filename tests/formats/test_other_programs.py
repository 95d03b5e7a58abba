"""What other programs write must open here, and what is written here must open there."""

import json

import networkx as nx
import pandas as pd
import pytest

import nodelens as nl
from nodelens.formats.values import looks
from samples import assert_edges


def ends(*pairs, **more):
    return [{"source": tail, "target": head, **more} for tail, head in pairs]


def test_json_graph_format_is_directed_unless_it_says_otherwise(read):
    graph = {"nodes": {"a": {}, "b": {}, "c": {}}, "edges": ends("ab")}
    assert_edges(read(json.dumps({"graph": graph})), "a>b")
    assert_edges(read(json.dumps({"graphs": [graph | {"directed": False}]})), "a-b")
    assert_edges(
        read(json.dumps({"graph": graph | {"edges": ends("ab") + ends("bc", directed=False)}})), "a>b b>c c>b"
    )


def test_a_hyperedge_becomes_a_node(read):
    nodes = {"a": {}, "b": {}, "c": {}}
    plain = read(
        json.dumps({"graph": {"directed": False, "nodes": nodes, "hyperedges": [{"nodes": list("abc")}]}})
    )
    assert (plain.directed, nl.algorithms.degree(plain)["hyperedge 1"]) == (False, 3)
    assert "1 hyperedge" in " ".join(plain.notes)
    arcs = read(
        json.dumps({"graph": {"nodes": nodes, "hyperedges": [{"source": ["a", "b"], "target": ["c"]}]}})
    )
    assert sorted(arcs.edges["target"]) == ["c", "hyperedge 1", "hyperedge 1"]


def test_d3_links_may_count_by_position_among_numbered_nodes(read):
    def d3(ids, *pairs, **more):
        return json.dumps({"nodes": [{"id": node} for node in ids], "links": ends(*pairs), **more})

    assert_edges(read(d3([1, 2, 3], (0, 1), (1, 2))), "1-2 2-3")
    assert_edges(read(d3([1, 2, 3], (1, 3))), "1-3")
    assert_edges(either := read(d3([2, 0, 1], (0, 1))), "0-1")
    assert "option ends" in " ".join(either.notes)
    assert_edges(read(d3([2, 0, 1], (0, 1)), ends="positions"), "2-0")
    assert read(d3([2, 0, 1], (0, 1), multigraph=False)).notes == []  # NetworkX's, which go by id


@pytest.mark.parametrize(
    ("arrows", "expected"),
    [
        ("to", "1>2"),
        ("from", "2>1"),
        ("to, from", "1-2"),
        ({"to": {"enabled": True}}, "1>2"),
        ({"to": False}, "1-2"),
    ],
)
def test_the_arrows_of_vis(read, arrows, expected):
    nodes, edge = [{"id": 1}, {"id": 2}], {"from": 1, "to": 2}
    assert_edges(read(json.dumps({"nodes": nodes, "edges": [edge | {"arrows": arrows}]})), expected)
    assert_edges(
        read(json.dumps({"nodes": nodes, "edges": [edge], "options": {"edges": {"arrows": arrows}}})),
        expected,
    )


def test_a_nodes_own_fields_are_not_taken_for_the_formats(read):
    nodes = [{"key": key, "attributes": {"id": f"own {key}"}} for key in "ab"]
    graph = read(json.dumps({"options": {"type": "directed"}, "nodes": nodes, "edges": ends("ab")}))
    assert graph.nodes.to_dict() == {"original id": {"a": "own a", "b": "own b"}}
    elements = [{"data": {"id": "a", "source": "PubMed"}}, {"data": {"id": "b"}}, {"data": ends("ab")[0]}]
    assert_edges(graph := read(json.dumps(elements)), "a-b")
    assert graph.nodes.loc["a", "source"] == "PubMed"


def test_gephis_gml(read):
    node = '  node\n  [\n    id {0}\n    label "{0}"\n    age "{1}"\n  ]\n'
    edge = "  edge\n  [\n    id 0\n    source Jon Snow\n    target Arya\n    value 2.0\n  ]\n"
    graph = read(
        "graph\n[\n  Creator Gephi\n  directed "
        f"0\n{node.format('Jon Snow', 17)}{node.format('Arya', 11)}{edge}]\n"
    )
    assert (graph.nodes["age"].to_dict(), graph.weights.tolist()) == ({"Jon Snow": 17, "Arya": 11}, [2])


def test_gexf_gaps_and_mutual_edges(read):
    values = (
        '<node id="{}"><attvalues><attvalue for="0" value="{}"/><attvalue for="1" '
        'value="{}"/></attvalues></node>'
    )
    text = (
        '<gexf><meta><creator>Gephi 0.10</creator></meta><graph defaultedgetype="{}"><attributes '
        'class="node">'
        '<attribute id="0" title="age" type="integer"/><attribute id="1" title="town" '
        'type="string"/></attributes>'
        f"<nodes>{values.format('a', 3, 'Oslo')}{values.format('b', 'null', 'null')}</nodes>"
        '<edges><edge source="a" target="b" {}/></edges></graph></gexf>'
    )
    for graph in (read(text.format("mutual", "")), read(text.format("directed", 'type="mutual"'))):
        assert_edges(graph, "a>b b>a")
        assert (graph.nodes.loc["a"].tolist(), graph.nodes.loc["b"].isna().all()) == ([3, "Oslo"], True)
    assert_edges(read(text.format("mutual", ""), directed=False), "a-b")


def test_one_unknown_colour_leaves_the_others(read):
    graph = read(
        "graph { a [color=lightblue2]; b [color=Dandelion]; c [color=gray40]; d [color=blurple]; a -- b }"
    )
    assert looks.standard_looks(graph.nodes)["color"].dropna().to_dict() == {
        "a": "#b2dfee",
        "b": "#ffb529",
        "c": "#666666",
    }
    assert "'blurple'" in " ".join(graph.notes)


@pytest.mark.parametrize("suffix", [".gexf", ".gml", ".net"])
def test_an_unknown_colour_is_saved_too(suffix, tmp_path):
    graph = nl.Graph(pd.DataFrame({"color": ["red", "blurple"]}, ["a", "b"]), [0], [1])
    assert "blurple" in nl.read(nl.write(graph, tmp_path / f"g{suffix}")).nodes.loc["b"].tolist()


def test_attributes_called_r_g_and_b_stay(tmp_path):
    graph = nl.Graph(pd.DataFrame({"r": [1, 2], "g": [3, 4], "b": [5, 6]}, ["x", "y"]), [0], [1])
    for named in (False, True):
        nx.write_graphml(graph.to_networkx(), tmp_path / "g.graphml", named_key_ids=named)
        assert nl.read(tmp_path / "g.graphml").nodes.to_dict() == graph.nodes.to_dict()


def test_yeds_labels(read):
    look = (
        '<y:GroupNode><y:Geometry x="{}" y="0" width="2" '
        'height="2"/><y:NodeLabel>{}</y:NodeLabel></y:GroupNode>'
    )
    group = f'<y:Realizers active="1">{look.format(0, "Open")}{look.format(10, "Closed")}</y:Realizers>'
    live = '<data key="l"><x:List><y:Label><y:Label.Text>Live</y:Label.Text></y:Label></x:List></data>'
    box = '<data key="g"><y:RectD X="4" Y="6" Width="2" Height="2"/></data>'
    nodes = f'<node id="a"><data key="d">{group}</data></node><node id="b">{live}{box}</node>'
    nodes += '<node id="c"><data key="l"><y:Label Text="Short"/></data></node>'
    graph = read(f'<graphml xmlns:y="y" xmlns:x="x"><graph>{nodes}</graph></graphml>')
    assert graph.nodes["label"].tolist() == ["Closed", "Live", "Short"]
    assert (graph.nodes.loc["a", "other label"], graph.nodes["x"].dropna().tolist()) == ("Open", [11, 5])


def test_dot_labels_are_what_graphviz_draws(read):
    graph = read(r"""digraph G {
        a [label="two\nlines\l"]; b [label="\N of \G"]; c [label=<<b>R</b>&amp;D<br/>lab>];
        d [label="x &amp; y \\n <b>"]; a -> b [label="\T to \H"] }""")
    assert graph.nodes["label"].tolist() == ["two lines", "b of G", "R&D lab", r"x & y \n <b>"]
    assert graph.edges["label"].tolist() == ["a to b"]


def test_a_reopened_subgraph_keeps_its_nodes_and_defaults(read):
    graph = read("digraph { subgraph s { node [shape=box]; a } x -> subgraph s { b } }")
    assert_edges(graph, "x>a x>b")
    assert graph.nodes["shape"].dropna().to_dict() == {"a": "box", "b": "box"}


def test_dl_and_matrix_market(read):
    assert_edges(read("dl n=3\nlabels:\na=b=c\ndiagonal absent\ndata:\n1 0\n1=2\n0 2\n"), "a-b:1 b-c:2")
    assert_edges(read("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 +1.5e+0\n"), "1>2:1.5")


def test_networkx_opens_repeated_labels_and_a_column_called_key(tmp_path):
    nodes = pd.DataFrame({"label": ["same", "same", "c"], "size": [-1.0, 2, 3]}, list("abc"))
    graph = nl.Graph(nodes, [0, 0, 1], [1, 1, 2], pd.DataFrame({"key": ["k", "k", "m"]}))
    peers = {
        ".gml": nx.read_gml,
        ".gexf": nx.read_gexf,
        ".graphml": nx.read_graphml,
        ".json": lambda path: nx.node_link_graph(json.loads(path.read_text()), edges="edges"),
    }
    for suffix, peer in peers.items():
        (path,) = nl.write(graph, tmp_path / f"g{suffix}")
        assert (set(theirs := peer(path)), theirs.number_of_edges()) == (set("abc"), 3)
        assert nl.read(path).nodes[["label", "size"]].to_dict() == nodes.to_dict()
    assert nl.read(tmp_path / "g.gexf").records["key"].tolist() == ["k", "k", "m"]
    assert "viz:size" not in (tmp_path / "g.gexf").read_text()


def test_a_numeric_label_survives_gexf(tmp_path):
    (path,) = nl.write(nl.Graph(pd.DataFrame({"label": [3, 4]}, ["a", "b"]), [0], [1]), tmp_path / "g.gexf")
    assert dict(nx.read_gexf(path).nodes(data="label")) == {"a": "3", "b": "4"}
    assert nl.read(path).nodes.to_dict() == {"label": {"a": 3, "b": 4}}


def test_gephi_finds_the_positions_in_pajek(tmp_path):
    """Its reader cuts a vertex's line at the quotes, and looks for numbers only if that gives three parts."""
    values = {"x": [0.25, 0.5], "y": [0.75, 1], "home town": ["St. John's", "12"], "box": ["true", "[a]"]}
    (path,) = nl.write(graph := nl.Graph(pd.DataFrame(values, ['Jo "J"', "b"]), [0], [1]), tmp_path / "g.net")
    parts = [line.split('"') for line in path.read_text().splitlines()[1:3]]
    assert [(len(one), *map(float, one[2].split()[:2])) for one in parts] == [(3, 0.25, 0.75), (3, 0.5, 1)]
    assert nl.read(path).nodes.to_dict() == graph.nodes.to_dict()
    assert len(nx.read_pajek(path)) == 2
