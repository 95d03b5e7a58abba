"""What is written reads back the same, here and in other programs."""

import json
import string

import networkx as nx
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from nodelens.formats.writing import WRITERS
from samples import edge_set

TRICKY = [
    "007", "7", "1e5", "NA", "null", "True", "=1+1", "-x", "'=a", "@b", "#c", "# d", "% e", "a,b", "a;b",
    "a\tb", 'say "hi"', "back\\", "<&amp;>", "&#34;", "Zoë", "日本", "source", "target", "total", "*Edges",
    "a b", "{'a': 1}",
]  # fmt: skip
PRINTABLE = st.characters(exclude_categories=("C", "Zl", "Zp"))
NAMES = st.sampled_from(TRICKY) | st.text(PRINTABLE, min_size=1, max_size=6).map(str.strip).filter(bool)
FRACTIONS = st.floats(-1e6, 1e6).map(lambda value: float(f"{value:.12g}")).filter(lambda value: value % 1)
VALUES = {
    "text": NAMES.map(lambda name: f"{name}."),  # a table has no way to mark "7" as text
    "whole": st.integers(-(10**12), 10**12),
    "fraction": FRACTIONS,
    "flag": st.booleans(),
}
KINDS = {"text": "str", "whole": "Int64", "fraction": "float64", "flag": "boolean"}


@st.composite
def tables(draw, length):
    columns = {}
    for name in draw(st.lists(st.sampled_from(list(VALUES)), unique=True)) if length else []:
        values = [draw(VALUES[name]), *(draw(st.none() | VALUES[name]) for _ in range(length - 1))]
        columns[name] = pd.array([f"t {one}" if isinstance(one, str) else one for one in values], KINDS[name])
    return pd.DataFrame(columns, index=range(length))


@st.composite
def graphs(draw):
    ids, directed = draw(st.lists(NAMES, min_size=1, max_size=6, unique=True)), draw(st.booleans())
    node = st.integers(0, len(ids) - 1)
    pairs = draw(st.lists(st.tuples(node, node), max_size=8, unique_by=tuple if directed else frozenset))
    edges = draw(tables(len(pairs)))
    edges["weight"] = [draw(st.sampled_from([1.0, 0.0, 1.234, 1e-30, -2.0]) | FRACTIONS) for _ in pairs]
    nodes = draw(tables(len(ids))).set_axis(ids)
    return nl.Graph(
        nodes, [u for u, _ in pairs], [v for _, v in pairs], edges, directed=directed and bool(pairs)
    )


def contents(graph, booleans=True):
    """With each value's type, as 1, 1.0 and True are equal in Python."""

    def typed(values):
        plain = {
            name: one if booleans or not isinstance(one, bool) else int(one) for name, one in values.items()
        }
        return {name: (one, type(one)) for name, one in plain.items()}

    other = graph.to_networkx()
    edges = {
        ((u, v) if graph.directed else frozenset((u, v))): typed(data)
        for u, v, data in other.edges(data=True)
    }
    return graph.directed, {node: typed(data) for node, data in other.nodes(data=True)}, edges


@pytest.mark.parametrize("suffix", WRITERS)
@given(graph=graphs())
def test_round_trip(suffix, graph, tmp_path):
    again = nl.read(nl.write(graph, tmp_path / f"graph{suffix}"))
    assert contents(again) == contents(graph, booleans=suffix != ".gml")


PEERS = {
    ".gexf": nx.read_gexf,
    ".graphml": nx.read_graphml,
    ".gml": nx.read_gml,
    ".json": lambda path: nx.node_link_graph(json.loads(path.read_text("utf-8")), edges="edges"),
    ".net": nx.read_pajek,
}


@pytest.mark.parametrize("suffix", PEERS)
@given(graph=graphs())
def test_networkx_reads_it(suffix, graph, tmp_path):
    if suffix == ".net":  # NetworkX leaves Pajek's escapes as they are
        nodes = graph.nodes.set_axis([f"{letter} é" for letter in string.ascii_letters[: graph.n]])
        graph = nl.Graph(
            nodes, graph.sources, graph.targets, graph.edges.iloc[:, 2:], directed=graph.directed
        )
    theirs = PEERS[suffix](nl.write(graph, tmp_path / f"graph{suffix}")[0])
    assert (set(theirs), theirs.is_directed()) == (set(graph.ids), graph.directed)
    assert edge_set(nl.Graph.from_networkx(theirs)) == edge_set(graph)
    if "whole" in graph.nodes:
        whole = {node: int(value) for node, value in theirs.nodes(data="whole") if value is not None}
        assert whole == graph.nodes["whole"].dropna().to_dict()


DRAWN = pd.DataFrame(
    {"x": [0.25, 0.75], "y": [0.5, 0.125], "color": ["#ff8000", "#0000ff"], "size": [4.0, 9.5]}, ["a", "b"]
)


@pytest.mark.parametrize("suffix", WRITERS)
def test_looks_and_computed_columns_survive(suffix, tmp_path):
    graph = nl.Graph(DRAWN, [0], [1])
    again = nl.read(nl.write(graph, tmp_path / f"g{suffix}", nl.algorithms.degree(graph)))
    assert again.nodes.to_dict() == DRAWN.assign(degree=1).to_dict()


def test_looks_stand_where_other_programs_expect_them(tmp_path):
    graph = nl.Graph(DRAWN, [0], [1])
    viz = nx.read_gexf(nl.write(graph, tmp_path / "g.gexf")[0]).nodes["a"]["viz"]
    assert (viz["position"]["x"], viz["size"], viz["color"]["g"]) == (0.25, 4, 128)
    graphics = nx.read_gml(nl.write(graph, tmp_path / "g.gml")[0]).nodes["a"]["graphics"]
    assert graphics == {"x": 0.25, "y": 0.5, "fill": "#ff8000", "w": 4, "h": 4}
    far = graph.with_nodes(DRAWN.assign(x=[-300, 100], y=[0, 200]))
    vertices = nx.read_pajek(nl.write(far, tmp_path / "g.net")[0]).nodes
    assert [vertices[node][axis] for node in "ab" for axis in "xy"] == pytest.approx(
        [0.05, 0.275, 0.95, 0.725]
    )


def test_a_formula_stays_text_in_spreadsheets(tmp_path):
    graph = nl.Graph(pd.DataFrame({"=A1": ["@SUM(1)", "http://x.example"]}, ["=1+1", "007"]), [0], [1])
    book = openpyxl.load_workbook(nl.write(graph, tmp_path / "g.xlsx")[0])
    cells = [cell for row in book["nodes"] for cell in row]
    assert [cell.value for cell in cells] == ["id", "=A1", "=1+1", "@SUM(1)", "007", "http://x.example"]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    edges, nodes = nl.write(graph, tmp_path / "g.csv")
    assert pd.read_csv(nodes).iloc[0].to_dict() == {"id": "'=1+1", "'=A1": "'@SUM(1)"}
    assert nl.read([edges, nodes]).nodes.equals(graph.nodes)


@pytest.mark.parametrize(
    ("ids", "suffix", "cause"),
    [
        (["a", "a "], ".csv", "spaces"),
        (["a\nb", "c"], ".xlsx", "line break"),
        (["a\1", "b"], ".gexf", "control"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_and_the_old_file_stays(ids, suffix, cause, tmp_path):
    path = tmp_path / f"g{suffix}"
    path.write_text("old")
    with pytest.raises(nl.InputError, match=cause):
        nl.write(nl.Graph(ids, [0], [1]), path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_new_column_does_not_overwrite_the_files_own(tmp_path):
    graph = nl.Graph(pd.DataFrame({"degree": ["BSc", "PhD"]}, ["a", "b"]), [0], [1])
    again = nl.read(nl.write(graph, tmp_path / "g.json", nl.algorithms.degree(graph)))
    assert again.nodes.loc["b"].to_dict() == {"original degree": "PhD", "degree": 1}
