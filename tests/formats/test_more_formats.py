"""GDF, VNA, DIMACS, METIS, XGMML, CX2, Turtle and Neo4j, and the refusal of formats that aren't read."""

import json
from collections import Counter

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from samples import assert_edges

GDF = """nodedef>name VARCHAR,label VARCHAR,color VARCHAR,age INT default 7,x DOUBLE
007,'O'Neil, Jo','255,128,0',30,1.5
b,"Say ""hi"" twice",,,
edgedef>node1 VARCHAR,node2 VARCHAR,weight DOUBLE,directed BOOLEAN
007,b,2,true
b,c,3,false
"""
VNA = """*Node data
ID age
"Jo Oak" 30
b 40
*Node properties
ID x y color
"Jo Oak" 10 20 255
*Tie data
FROM TO friends strength
"Jo Oak" b 1 2.5
b "Jo Oak" 0 0
"""
FLOW = "c a flow\np max 4 2\nn 1 s\nn 3 t\na 1 2 5\na 2 3 4\n"
METIS = "% a comment\n4 2 011\n7 2 5\n8 1 5 3 6\n9 2 6\n1\n"
XGMML = """<?xml version="1.0"?>
<graph xmlns="http://www.cs.rpi.edu/XGMML" xmlns:cy="http://www.cytoscape.org" directed="1"> <node id="1"
label="TP53"><att name="score" value="0.5" type="real"/><graphics x="3" y="4" fill="#FF0000"/> <att
name="alias" type="list"><att value="a" type="string"/><att value="b" type="string"/></att></node> <node
id="2" label="MDM2"/> <edge source="1" target="2" cy:directed="1"><att name="interaction" value="pp"
type="string"/></edge></graph>"""
CX2 = json.dumps(
    [
        {"CXVersion": "2.0", "hasFragments": True},
        {
            "attributeDeclarations": [
                {
                    "nodes": {"name": {"a": "n", "d": "string"}, "seen": {"v": False}},
                    "edges": {"interaction": {"a": "i"}},
                }
            ]
        },
        {"nodes": [{"id": 0, "x": 1.0, "y": 2.0, "v": {"n": "TP53", "seen": True}}]},
        {"nodes": [{"id": 5, "v": {"n": "MDM2"}}]},
        {"edges": [{"id": 0, "s": 5, "t": 0, "v": {"i": "binds"}}]},
        {"status": [{"error": "", "success": True}]},
    ]
)
TURTLE = """# people
@prefix : <http://x.org/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
:ada a foaf:Person ; foaf:name "Ada"@en ; :age 36 ; foaf:knows :ben, [ foaf:name "?" ] .
"""
NEO4J = {
    "apoc csv": '"_id","_labels","name","_start","_end","_type","since"\n'
    '"0",":Person","Ada",,,,\n"1",":Person:Poet","Ben",,,,\n,,,"1","0","KNOWS","1993"\n',
    "apoc json": '{"type":"node","id":"0","labels":["Person"],"properties":{"name":"Ada"}}\n'
    '{"type":"node","id":"1","labels":["Person","Poet"],"properties":{"name":"Ben"}}\n'
    '{"id":"0","type":"relationship","label":"KNOWS","properties":{"since":1993},"start":{"id":"1","labels":["Person","Poet"]},"end":{"id":"0","labels":["Person"]}}',
    "browser": json.dumps(
        2
        * [
            {
                "n": {"identity": 0, "labels": ["Person"], "properties": {"name": "Ada"}},
                "r": {"identity": 0, "start": 1, "end": 0, "type": "KNOWS", "properties": {"since": 1993}},
                "m": {"identity": 1, "labels": ["Person", "Poet"], "properties": {"name": "Ben"}},
            }
        ]
    ),
}


def test_gdf_has_types_defaults_both_quotes_and_arcs_among_edges(read):
    graph = read(GDF)
    assert_edges(graph, "007>b:2 b>c:3 c>b:3")
    assert graph.nodes.loc["007"].tolist() == ["O'Neil, Jo", "#ff8000", 30, 1.5]
    assert graph.nodes.loc["b", ["label", "age"]].tolist() == ['Say "hi" twice', 7]


def test_vna_has_looks_and_ties_that_are_absent(read):
    graph = read(VNA)
    assert graph.edges[["source", "target", "weight", "friends"]].to_numpy().tolist() == [
        ["Jo Oak", "b", 2.5, 1]
    ]
    assert graph.nodes.loc["Jo Oak"].tolist() == [30, 10, 20, "#ff0000"]


def test_dimacs_flows_and_colourings(read):
    assert_edges(flow := read(FLOW), "1>2:5 2>3:4")
    assert (flow.n, flow.nodes["role"].dropna().to_dict()) == (4, {"1": "source", "3": "sink"})
    assert_edges(read("p edge 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n"), "1-2 2-3")
    assert read("p min 2 1\nn 1 4\na 1 2 0 9 3\n").edges[["capacity", "cost"]].to_numpy().tolist() == [[9, 3]]


def test_metis_with_weights_on_nodes_and_edges(read):
    assert_edges(graph := read(METIS), "1-2:5 2-3:6")
    assert graph.nodes["weight 1"].tolist() == [7, 8, 9, 1]


@given(seed=st.integers(0, 999), n=st.integers(4, 12))
def test_metis_is_known_by_its_counts(read, seed, n):
    other = nx.gnm_random_graph(n, n - 1, seed)
    lines = [" ".join(str(one + 1) for one in other[node]) for node in other]
    graph = read("\n".join([f"{n} {n - 1}", *lines, ""]))
    assert (graph.n, {frozenset(pair) for pair in zip(graph.sources, graph.targets, strict=True)}) == (
        n,
        set(map(frozenset, other.edges)),
    )


def test_cytoscapes_formats(read):
    assert_edges(graph := read(XGMML), "1>2")
    assert graph.nodes.loc["1"].to_dict() == {
        "label": "TP53",
        "score": 0.5,
        "alias": "a; b",
        "x": 3,
        "y": 4,
        "color": "#ff0000",
    }
    assert graph.kinds == ["pp"]
    assert_edges(graph := read(CX2), "5>0")
    assert graph.nodes[["name", "seen"]].to_numpy().tolist() == [["TP53", True], ["MDM2", False]]
    assert graph.kinds == ["binds"]


def test_triples_are_arcs_or_values(read):
    graph = read(TURTLE)
    assert set(graph.nodes["label"]) == {"Ada", "Person", "?", "ben"}
    assert (graph.directed, Counter(graph.records["kind"])) == (True, {"type": 1, "knows": 2})
    assert graph.nodes.loc["http://x.org/ada", "age"] == 36
    assert_edges(read('<a> <http://x.org/p> <b> .\n<b> <http://x.org/q> "1, 2" .\n'), "a>b")


@pytest.mark.parametrize("export", NEO4J)
def test_neo4j_keeps_direction_types_and_labels(read, export):
    assert_edges(graph := read(NEO4J[export]), "1>0")
    assert (graph.kinds, graph.records["time"].tolist()) == (["KNOWS"], [1993])
    assert graph.nodes.loc[["0", "1"], ["labels", "name"]].to_numpy().tolist() == [
        ["Person", "Ada"],
        ["Person:Poet", "Ben"],
    ]


def test_neo4js_files_for_import_and_its_graphml(read, tmp_path):
    files = {
        "people.csv": "id:ID(Person),born:int,:LABEL\n1,1964,Actor\n",
        "films.csv": "id:ID(Film),title\n1,Moss\n",
        "roles.csv": ":START_ID(Person),role,:END_ID(Film),:TYPE\n1,Neo,1,ACTED_IN\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    graph = nl.read([tmp_path / name for name in files])
    assert graph.records[["source", "target", "kind", "role"]].to_numpy().tolist() == [
        ["Person:1", "Film:1", "ACTED_IN", "Neo"]
    ]
    assert graph.nodes.loc["Person:1", "born"] == 1964
    nodes = '<node id="n0" labels=":A"/><node id="n1" labels=":B"/>'
    edge = '<edge source="n0" target="n1" label="KNOWS"><data key="label">KNOWS</data></edge>'
    assert read(f'<graphml><graph edgedefault="directed">{nodes}{edge}</graph></graphml>').kinds == ["KNOWS"]


@pytest.mark.parametrize(
    ("text", "name", "said"),
    [
        (FLOW[:-8], "a.txt", "declares 2 edges, and has 1"),
        (FLOW.replace("a 2 3", "a 2 9"), "a.txt", "Line 6: There is no node 9"),
        (METIS.replace("9 2 6\n1\n", ""), "a.metis", "cut short"),
        (GDF.replace("30", "old"), "a.txt", "Line 2: 'age' is declared as int"),
        (VNA + "b\n", "a.txt", "Line 12"),
        (TURTLE[:-9], "a.txt", "Turtle is broken"),
        (CX2.replace("true}]}]", "false}]}]"), "a.txt", "export failed"),
    ],
)
def test_faults_are_named(read, text, name, said):
    with pytest.raises(nl.InputError, match=said):
        read(text, name)


@given(
    text=st.sampled_from([GDF, VNA, FLOW, METIS, XGMML, CX2, TURTLE, *NEO4J.values()]),
    at=st.floats(0, 1),
    length=st.integers(0, 9),
    put=st.sampled_from(["", "\n", '"', "-1", "[]", "null", " ", ",", "9" * 30]),
)
def test_damage_gives_a_graph_or_a_clear_error(read, text, at, length, put):
    start = int(at * len(text))
    try:
        graph = read(text[:start] + put + text[start + length :])
    except nl.InputError as error:
        assert len(str(error)) > 15  # noqa: PT017
    else:
        assert len(graph.records) >= graph.m


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ('(tlp "2.3"\n(nodes 0 1)\n(edge 0 0 1)\n)', "Tulip"),
        ("LEDA.GRAPH\nstring\nint\n-2\n2\n|{a}|\n|{b}|\n1\n1 2 0 |{1}|\n", "LEDA"),
        (nx.to_graph6_bytes(nx.path_graph(4)), "graph6"),
        ("1 First node\n2 Second node\n#\n1 2 An edge\n", "Trivial Graph Format"),
        ("# a\nb\nc\n# b\nc\n", "LGL"),
        ("DGS004\nnull 0 0\nan a\nan b\nae e a b\n", "DGS"),
        ("c sat\np cnf 2 1\n1 -2 0\n", "CNF"),
        ("graph TD\n A --> B\n", "Mermaid"),
        ("((a:1,b:2):1,c:3);\n", "Newick"),
        ("CREATE (a:P)-[:R]->(b:P)\n", "Cypher"),
        ("<a> <b> <c> <g> .\n", "N-Quads"),
        ('{"@context": {}, "@id": "a"}', "JSON-LD"),
        ('[{"numberVerification": [{"longNumber": 1}]}, {"nodes": []}]', "CX, version 1"),
        ("%0 Journal Article\n%A Oak, J\n", "EndNote"),
        ('<?xml version="1.0"?>\n<rdf:RDF xmlns:rdf="r"></rdf:RDF>', "RDF/XML"),
        ("<gxl><graph id='g'/></gxl>", "GXL"),
        (b"\x80\x04\x95\x00\x00", "pickle"),
    ],
)
def test_a_format_that_is_not_read_is_named(read, content, title):
    with pytest.raises(nl.InputError, match=f"can't read this file: it is .*{title}"):
        read(content)
