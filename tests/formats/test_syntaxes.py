"""Each format is recognised by its content and read rightly. Damage gives a message, never a traceback."""

import bz2
import contextlib
import gzip
import io
import json
import re
import zipfile

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from examples import TEXTS
from samples import assert_edges, edge_set, small_graphs


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("folder/data", data)
        archive.writestr("__MACOSX/folder/._data", b"\0\5")
        archive.writestr("README.txt", "About the data")
    return buffer.getvalue()


SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "zip": lambda text: zipped(text.encode()),
}


@pytest.mark.parametrize("name", TEXTS)
def test_example_however_it_is_saved(name, read):
    text, edges = TEXTS[name]
    for save in SAVED.values():
        assert_edges(read(save(text)), edges.lstrip(">"), edges.startswith(">"))


@pytest.mark.parametrize("name", TEXTS)
@given(data=st.data())
def test_fuzzed_text_gives_a_graph_or_a_message(name, data, read):
    pieces = re.findall(r"\w+|.", TEXTS[name][0], re.DOTALL)
    odd = [
        "",
        "\n",
        '"',
        "-1",
        "0",
        "99",
        "1e999",
        "nan",
        "²",
        "[",
        "{",
        "}",
        "null",
        "[]",
        "{}",
        ",",
        "9" * 5000,
    ]
    for _ in range(data.draw(st.integers(1, 3))):
        at, length = (
            data.draw(st.integers(0, len(pieces))),
            data.draw(st.sampled_from([0, 1, 1, 2, 3, 6, 999])),
        )
        pieces[at : at + length] = [data.draw(st.sampled_from(odd + pieces))]
    with contextlib.suppress(nl.InputError):
        graph = read("".join(pieces))
        assert set(graph.edges["source"]) | set(graph.edges["target"]) <= set(graph.ids)


@pytest.mark.parametrize("name", ["gml", "graphml", "gexf", "dot", "node-link", "cytoscape", "graphology"])
def test_no_cut_leaves_a_partial_graph(name, read):
    text = TEXTS[name][0]
    for length in range(30, len(text)):
        with pytest.raises(nl.InputError, match=r"Line \d"):
            read(text[:length])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("\ufeff \n\n", "empty"),
        ("source,target\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("<!DOCTYPE html>\n<html><body>Not found, sorry</body></html>", "web page"),
        ('<?xml version="1.0"?>\n<svg width="1"/>', "neither GraphML nor GEXF"),
        ('{"name": "package", "version": 1}', "no network"),
        (gzip.compress(b"a b\n" * 999)[:-12], "cut short"),
        (zipped(b"a b")[:-30], "cut short"),
        ("# Nodes: 9 Edges: 5\n1 2\n2 3\n", "Line 3.*2 of its 5 edges"),
        ("from,to,weight\na,b,1\nb,c,2\nc,d", "Line 4.*middle of a row"),
        (",a,b,c\na,0,1,0\nb,1,0,1\n", "'c' on one side only"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1\n", "Truncated"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 1\n1 2 1,5\n", "Line 3.*1,5"),
        ("%%MatrixMarket matrix coordinate real general\n%\n3 3 1\n1 4 1\n", "Line 4.*out of bounds"),
        ("%%MatrixMarket matrix coordinate pattern general\n900000000 900000000 0\n", "limit"),
        ('*Vertices 3\n1 "a"\n2 "b"\n', "Line 3.*2 of 3 vertices"),
        ("*Vertices 2\n*Edges\n1 3\n", "Line 3.*no vertex '3'"),
        ("*Vertices 2\n*Edges\n1 2 1,5\n", "Line 3.*decimal mark"),
        ("*Vertices 2\n*Matrix\n0 1\n1\n", "Line 2.*3 cells"),
        ("*Vertices 900000000\n*Edges\n", "limit"),
        ("DL n=2\ndata:\n0 1\n1", "Line 4.*cut short"),
        ("graph {\na -> b }", "Line 2.*'--'"),
        ('\n\n<graphml><graph>\n<edge source="a"/></graph></graphml>', "Line 4.*target"),
        ('<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>', "entities"),
        ('{"nodes": [], "links": [{"source": 1, "source": 2, "target": 3}]}', "'source' twice"),
    ],
)
def test_bad_input_names_its_cause(content, message, read):
    with pytest.raises(nl.InputError, match=message):
        read(content)


def test_a_dtd_is_never_loaded(read, tmp_path):
    (tmp_path / "g.dtd").write_text('<!ATTLIST graph edgedefault CDATA "directed">')
    start = f'<!DOCTYPE graphml SYSTEM "{(tmp_path / "g.dtd").as_uri()}">'
    assert_edges(read(f'{start}<graphml><graph><edge source="a" target="b"/></graph></graphml>'), "a-b")


def as_json(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph)))


@pytest.mark.parametrize(
    "write",
    [
        nx.write_graphml,
        nx.write_gexf,
        nx.write_pajek,
        *map(as_json, (nx.node_link_data, nx.adjacency_data, nx.cytoscape_data)),
    ],
)
@given(graph=small_graphs(least=1))
def test_what_networkx_writes_is_read(write, graph, tmp_path):
    write(graph, tmp_path / "graph")
    ours = nl.read(tmp_path / "graph")
    assert (set(ours.ids), ours.directed) == (set(graph), graph.is_directed())
    assert edge_set(ours) == edge_set(nl.Graph.from_networkx(graph))


@pytest.mark.parametrize(
    ("text", "look"),
    [
        (TEXTS["gml"][0], {"label": "A", "x": 1, "y": 2, "color": "#ff0000"}),
        (TEXTS["gexf"][0], {"label": "A", "x": 1, "y": 2, "color": "#010203"}),
        (TEXTS["pajek"][0], {"x": 0.1, "y": 0.2, "z": 0.5, "shape": "box", "color": "Red"}),
        (TEXTS["cytoscape"][0], {"x": 1, "y": 2}),
        (
            'graph { a [pos="1,2.5!" fillcolor=red n=7 code="007"] }',
            {"x": 1, "y": 2.5, "color": "red", "n": 7, "code": "007"},
        ),
        (
            '<graphml xmlns:y="y"><key id="d" for="node" yfiles.type="nodegraphics"/><graph><node id="n0">'
            '<data key="d"><y:ShapeNode><y:Geometry x="0" y="10" width="30" height="20"/>'
            '<y:Fill color="#FFCC00"/>'
            "<y:NodeLabel>Ada<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node></graph></graphml>",
            {"label": "Ada", "x": 15, "y": 20, "size": 20, "color": "#ffcc00"},
        ),
    ],
)
def test_looks_become_columns(text, look, read):
    assert read(text).nodes.iloc[0].to_dict() == look


def test_one_of_several_relations_can_be_chosen_and_the_rest_are_named(read):
    project = TEXTS["pajek project"][0]
    assert "Read the relation 'x'. The file also holds 'y'." in read(project, relation="x").notes
    second = read(project, relation="y")
    assert_edges(second, "1-2")
    assert second.nodes.to_dict("list") == {"p": [1, 1, 2], "mode": ["row", "column", "column"]}
    assert_edges(read(TEXTS["dl list"][0], relation=2), "a-c", directed=True)
    assert_edges(read("graph one { a -- b } graph two { c -- d }", relation="TWO"), "c-d")
    with pytest.raises(nl.InputError, match="no relation 'z', only 'x', 'y'"):
        read(project, relation="z")


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("dl nr=2 nc=3\nrow labels: a b\ncolumn labels: x y z\ndata:\n1 0 2\n0 1 0", "a-x a-z:2 b-y"),
        ("dl nr=2 nc=2 format=nl2 labels embedded data:\na x y\nb y", "a-x a-y b-y"),
        ("dl n=2 labels embedded data:\n  a b\nb 3 0\na 0 3", "a-b:3"),
        ("dl n=3 format=upperhalf data:\n0 1 0 0 2 0", "1-2 2-3:2"),
        ("dl n=3 format=nodelist1b data:\n2 2 3\n1 1\n1 1", "1-2 1-3"),
    ],
)
def test_layouts_of_dl(text, edges, read):
    assert_edges(read(text), edges)
