"""Corners of the formats' specifications, and damage to binary files."""

import contextlib
import io
import re
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

import nodelens as nl
from samples import assert_edges


def test_graphml_data_may_hold_any_xml_and_nodes_a_graph(read):
    graph = read("""<graphml><key id="k" for="node"><default><shape/></default></key>
        <graph edgedefault="undirected">
          <node id="a"><data key="k"><x><node id="x"/><edge source="x" target="x"/></x></data></node>
          <node id="b"><graph edgedefault="undirected"><node id="c"/></graph></node>
          <node id="d"><graph><locator href="more.graphml"/></graph></node><edge source="a" target="c"/>
        </graph></graphml>""")
    assert graph.nodes.fillna("").to_dict() == {"parent": {"a": "", "c": "b", "b": "", "d": ""}}
    assert (len(graph.edges), "another file" in graph.notes[0]) == (1, True)


def test_gexf_keeps_spells_timestamps_and_hierarchies(read):
    graph = read("""<gexf><graph><nodes><node id="a"><nodes><node id="b"/></nodes></node>
        <node id="c"><parents><parent for="a"/><parent for="b"/></parents></node></nodes><edges>
        <edge source="a" target="b"><spells><spell start="1" end="2"/><spell start="5" end="7"/></spells>
        </edge><edge source="b" target="c" timestamp="9"/></edges></graph></gexf>""")
    assert graph.nodes["pid"].dropna().to_dict() == {"b": "a", "c": "a, b"}
    assert graph.records[["time", "end"]].to_numpy().tolist() == [[1, 2], [5, 7], [9, 9]]
    assert graph.edges[["start", "end"]].to_numpy().tolist() == [[1, 7], [9, 9]]


def test_gml_repeats_keys_for_lists_and_its_ids_are_integers(read):
    oracle = nx.Graph([(0, 1)])
    nx.set_node_attributes(oracle, {0: ["x", "y"], 1: ["z"]}, "tags")
    assert read("\n".join(nx.generate_gml(oracle))).nodes["tags"].tolist() == ["x, y", "z"]

    graph = read('graph [ node [ id 007 ] node [ id 8 ] node [ label "alone" ] edge [ source 7 target +8 ] ]')
    assert (graph.n, graph.edges.iloc[0, :2].tolist()) == (3, ["007", "8"])
    with pytest.raises(nl.InputError, match="its target twice"):
        read("graph [ edge [ source 1 target 2 target 3 ] ]")


def test_matrix_market_takes_fortran_numbers_and_one_half_of_a_symmetric_matrix(read):
    banner = "%%MatrixMarket matrix coordinate real symmetric\n"
    assert_edges(read(banner + "3 3 2\n2 1 1.5D+00\n3 2 2.d-1\n"), "1-2:1.5 2-3:.2", False)
    with pytest.raises(nl.InputError, match="only one half"):
        read(banner + "3 3 2\n2 1 1\n1 2 1\n")


def changed(content, rng):
    content = bytearray(content)
    for place in rng.integers(len(content), size=rng.integers(1, 4)):
        content[place] = rng.choice([0, 1, 127, 255, rng.integers(256)])
    return bytes(content)


def damaged(content, rng):
    """Inside a zip's member, since its checksums would catch anything else."""
    if not content.startswith(b"PK") or rng.random() < 0.3:
        return changed(content, rng)
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        chosen = rng.choice(old.namelist())
        for name in old.namelist():
            new.writestr(name, changed(old.read(name), rng) if name == chosen else old.read(name))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "suffix", [".nodelens", ".parquet", ".xlsx", ".npz", ".npy", ".csv", ".graphml", ".net"]
)
def test_damaged_bytes_give_a_sound_graph_or_a_message(suffix, read, tmp_path, request):
    graph = nl.Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3], pd.DataFrame({"weight": [1, 2, 3, 0.5]}))
    path, rng = tmp_path / f"whole{suffix}", np.random.default_rng(0)
    if suffix == ".npz":
        sparse.save_npz(path, graph.to_scipy())
    elif suffix == ".npy":
        np.save(path, graph.to_scipy().toarray())
    else:
        nl.write(graph, path)
    for _ in range(2000 if request.config.getoption("slow") else 100):
        with contextlib.suppress(nl.InputError):
            found = read(damaged(path.read_bytes(), rng), f"damaged{suffix}")
            found.adjacency().matrix().check_format()
            assert np.isfinite(found.weights).all()


def test_graphml_keeps_descriptions_and_ports_and_a_nested_graph_its_direction(read):
    graph = read("""<graphml><graph edgedefault="directed">
        <node id="a"><desc> First </desc><port name="north"><data key="k">1</data></port></node>
        <node id="b"><graph><node id="c"/><node id="d"/><edge source="c" target="d"/></graph></node>
        <node id="e"><locator href="more.graphml"/></node>
        <edge source="a" target="b" sourceport="north"/></graph></graphml>""")
    assert_edges(graph, "c-d a-b", True)
    assert graph.nodes["desc"].dropna().to_dict() == {"a": "First"}
    assert graph.edges["sourceport"].dropna().tolist() == ["north"]
    assert graph.notes == ["The node on line 4 is in another file, which wasn't read."]


def test_gexf_orders_values_and_spells_by_time_and_a_default_hides_no_weight(read):
    graph = read("""<gexf><graph><attributes class="node"><attribute id="0" title="label" type="string"/>
        </attributes><attributes class="edge" mode="dynamic">
        <attribute id="weight" title="Weight" type="double"><default>7</default></attribute></attributes>
        <nodes><node id="a" label="Ada"><attvalues><attvalue for="0" value="poet"/></attvalues></node>
        <node id="b" startopen="2001-01-01"/><node id="c"/></nodes>
        <edges><edge source="a" target="b" weight="2"/><edge source="a" target="c"/>
        <edge source="b" target="c" weight="1"><attvalues><attvalue for="weight" value="4" start="10"/>
        <attvalue for="weight" value="3" start="9" end="10"/>
        <attvalue for="weight" value="5" end="9"/></attvalues>
        <spells><spell start="10" endopen="12"/><spell startopen="2" end="3"/></spells></edge>
        </edges></graph></gexf>""")
    assert_edges(graph, "a-b:2 a-c:7 b-c:4.5", False)
    assert graph.records.iloc[2:, 2:].to_numpy().tolist() == [[4, 10, 12], [5, 2, 3]]
    assert graph.nodes.stack().dropna().to_dict() == {
        ("a", "label"): "poet",
        ("a", "original label"): "Ada",
        ("b", "start"): pd.Timestamp("2001-01-01", tz="UTC"),
    }


@pytest.mark.parametrize("suffix", [".gexf", ".graphml"])
def test_infinity_is_written_as_xml_schema_spells_it(suffix, tmp_path):
    nodes = pd.DataFrame({"far": [np.inf, -np.inf]}, ["a", "b"])
    (path,) = nl.write(nl.Graph(nodes, [0], [1]), tmp_path / f"far{suffix}")
    assert re.findall(r'(?i)[">](-?inf)["<]', path.read_text("utf-8")) == ["INF", "-INF"]
    assert nl.read(path).nodes["far"].tolist() == [np.inf, -np.inf]


def test_gml_has_every_named_character_and_gephis_mixed_graphs(read):
    graph = read("""graph [ Creator "Gephi" directed 1 node [ id 1 label "a&NewLine;&eacute;&nosuch;" ]
        edge [ source 1 target 2 directed 0 ] edge [ source 2 target 3 directed 1 ] ]""")
    assert_edges(graph, "1-2 2-3 2-1", True)
    assert graph.nodes["label"].iloc[0] == "a\né&nosuch;"


def test_pajek_takes_shapes_hooks_colours_in_three_numbers_and_signed_lists(read):
    graph = read("""*Vertices 4
        1 "&#20013;" 0.1 0.2 0.3 star ic Red
        2 "b" ic 1 0.5 0 bc 0 0 0
        3 "c" 0.4 0.5 box HOOKS CART 1 0 POLAR 1 90 fos 12
        4 "d" 0.6 0.7 star
        *Arcslist
        1 -2 3
        *Arcs
        3 4 2 c 0 0 1""")
    assert_edges(graph, "中-b 中-c c-d:2", True)
    assert graph.nodes[["x", "shape", "color", "fos"]].astype(object).fillna("").to_numpy().tolist() == [
        [0.1, "star", "Red", ""],
        ["", "", "#ff8000", ""],
        [0.4, "box", "", 12],
        [0.6, "star", "", ""],
    ]
    assert graph.edges["color"].dropna().tolist() == ["#0000ff"]


@pytest.mark.parametrize("dtype", [np.uint32, np.int64, np.float64])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
@pytest.mark.parametrize("layout", [np.array, sparse.coo_array])
def test_matrix_market_reads_every_kind_that_scipy_writes(dtype, symmetry, layout, read):
    lower = np.array([[0, 0, 0], [2, 0, 0], [3, 4, 0]])
    matrix = lower + {"general": 0, "symmetric": 1, "skew-symmetric": -1}[symmetry] * lower.T
    dtype = np.int64 if matrix.min() < 0 and dtype is np.uint32 else dtype
    scipy.io.mmwrite(buffer := io.BytesIO(), layout(matrix.astype(dtype)), symmetry=symmetry)
    text = buffer.getvalue().decode()
    assert read(text).to_scipy().toarray().tolist() == matrix.tolist()
    for wrong in (text[: text.rindex("\n", 0, -1)], text + text.splitlines()[-1]):
        with pytest.raises(nl.InputError):
            read(wrong)
