"""The files of Kumu, VOSviewer, vis.js, OSMnx, Gephi and NetDraw."""

import json

import pytest

import nodelens as nl
from samples import assert_edges


def test_a_kumu_project(read):
    elements = [{"_id": name, "attributes": {"label": name.upper()}} for name in "abc"]
    connections = [
        {"_id": "1", "from": "a", "to": "b", "direction": "directed", "attributes": {"connection type": "+"}},
        {"_id": "2", "from": "b", "to": "c", "direction": "mutual", "attributes": {"connection type": "-"}},
    ]
    graph = read(json.dumps({"name": "x", "elements": elements, "connections": connections}))
    assert_edges(graph, "a>b b>c:-1 c>b:-1")
    assert graph.records["kind"].tolist() == ["+", "-", "-"]


def test_a_kumu_blueprint_names_elements_by_label(read):
    elements = [{"Label": "a"}, {"Label": "a"}, {"id": "b", "label": "Bee"}]
    connections = [{"From": "a", "To": "Bee"}]
    assert_edges(read(json.dumps({"elements": elements, "connections": connections})), "a>b")


def test_a_map_of_vosviewer(read):
    items = [{"id": number, "weights": {"Documents": 4}} for number in (1, 2, 3)]
    links = [{"source_id": 1, "target_id": 2, "strength": 5}]
    graph = read(json.dumps({"network": {"items": items, "links": links}}))
    assert_edges(graph, "1-2:5")
    assert graph.nodes["Documents"].tolist() == [4, 4, 4]


def test_the_data_sets_and_the_saved_positions_of_vis(read):
    nodes = {"_data": {name: {"id": name} for name in "ab"}}
    edges = {"_data": {"e": {"from": "a", "to": "b", "arrows": "to"}}}
    assert_edges(read(json.dumps({"nodes": nodes, "edges": edges})), "a>b")
    saved = [{"id": own, "x": 0, "y": 1, "connections": [other]} for own, other in ("ab", "ba")]
    assert_edges(read(json.dumps(saved)), "a-b")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["ab1", "bc1"], "a-b:1 b-c:1"),
        (["ab2", "ba2"], "a-b:2"),
        (["ab2", "ba3"], "a>b:2 b>a:3"),
        (["ab1", "ba1", "bc1", "cb1", "cd1"], "a>b b>a b>c c>b c>d"),
    ],
)
def test_two_directions_are_kept_where_the_file_states_none(read, rows, expected):
    edges = [{"from": tail, "to": head, "weight": int(weight)} for tail, head, weight in rows]
    assert_edges(read(json.dumps({"nodes": [], "edges": edges})), expected)
    lines = "\n".join(",".join(row) for row in rows)
    assert_edges(read(f"edgedef>node1,node2,weight\n{lines}"), expected)


@pytest.mark.parametrize(
    "text",
    [
        '{"data": [{"id": "1", "text": "hello"}], "meta": {}}',
        '{"data": [{"id": "1"}]}\n{"data": [{"id": "2"}]}\n',
        '{"data": [], "meta": {"result_count": 0}}',
        '{"data": [{"id": "1"}], "links": []}',
        '[{"id": 1, "user": {"id": 5}}, {"id": 2, "user": {"id": 6}}]',
        '{"elements": {"nodes": [{"data": {"id": "a"}}]}}',
        '{"network": {"items": [{"id": 1}]}}',
    ],
)
def test_json_without_edges_is_refused(read, text):
    with pytest.raises(nl.InputError, match="edges"):
        read(text)


def test_json_may_state_that_it_has_no_edges(read):
    assert read('{"nodes": [{"id": "a"}], "links": []}').n == 1


@pytest.mark.parametrize("count", [2, 3000])  # many edges are read in runs
def test_numbers_that_graphml_declares_as_strings(read, count):
    names = ("length", "osmid", "lanes", "oneway")
    keys = "".join(f'<key id="{name}" for="edge" attr.name="{name}" attr.type="string"/>' for name in names)
    edges = ""
    for number in range(count):
        values = (f"{number}.5", 70, "2;3" if number == count - 1 else 2, True)
        data = "".join(f'<data key="{name}">{one}</data>' for name, one in zip(names, values, strict=True))
        edges += f'<edge source="{number}" target="{number + 1}">{data}</edge>\n'
    graph = read(f'<graphml>{keys}<graph edgedefault="directed">{edges}</graph></graphml>')
    assert graph.records.loc[0, list(names)].tolist() == [0.5, "70", "2", True]


def test_gdf_as_gephi_writes_it(read):
    graph = read(
        "nodedef> name VARCHAR,label VARCHAR,Author's age INTEGER,Owner's fee DECIMAL(8,2)\n"
        'a,"The "Reed" or a pub",3,1.5\nb,"Two\nlines",4,2\n'
        "edgedef> node1,node2,weight REAL,directed BOOLEAN\na,b,0.5,false\n"
    )
    assert_edges(graph, "a-b:0.5")
    assert graph.nodes.to_dict("list") == {
        "label": ['The "Reed" or a pub', "Two\nlines"],
        "Author's age": [3, 4],
        "Owner's fee": [1.5, 2],
    }


def test_vna_as_gephi_writes_it(read):
    graph = read(
        '*Node data\nID tags age\n"Ivy, Ida" reed,rush 3\nb  4\n'
        "*Node properties\nID x y size color shortlabel\n"
        'Ivy, Ida 1.0 2.0 9.0 153 "I I"\nb 0.0 0.0 9.0 153 b\n'
        '*Tie data\nfrom to strength\n"Ivy, Ida" b 2.0\nb "Ivy, Ida" 2.0\n'
    )
    assert not graph.directed
    assert graph.weights.tolist() == [2]
    assert graph.nodes["age"].to_dict() == {"Ivy, Ida": 3, "b": 4}
    assert graph.nodes.loc["Ivy, Ida", ["tags", "y", "label"]].tolist() == ["reed,rush", 2, "I I"]


def test_each_column_of_ties_in_vna_is_a_kind(read):
    text = "*tie data\nfrom to likes helps\na b 2 1\nb c 0 3\nc d 0 0\n"
    graph = read(text)
    assert graph.n == 4
    assert graph.records[["kind", "weight"]].to_numpy().tolist() == [["likes", 2], ["helps", 1], ["helps", 3]]
    assert_edges(read(text, relation="likes"), "a>b:2")
    assert read(text, weight="").records["likes"].tolist() == [2, 0]


@pytest.mark.parametrize("text", ["nodedef>name\na\nb\n", "*node data\nID\na\nb\n"])
def test_a_file_without_its_section_of_edges_is_refused(read, text):
    with pytest.raises(nl.InputError, match="edges"):
        read(text)
