"""One small file in each syntax, with the edges that it holds. A leading > marks a directed graph."""

TEXTS = {
    "csv": ('Source,Target,Weight,kind\na,b,2,"x, y"\nb,c,0.5,z\n', "a-b:2 b-c:.5"),
    "snap": ("# Directed graph: g\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n", "> 1-2 2-3"),
    "konect": ("% sym posweighted\n% 2 3 3\n1 2 4 1200000000\n2 3 1 1300000000\n", "1-2:4 2-3"),
    "networkx": ("a b {'weight': 2}\nb c {}\n", "a-b:2 b-c"),
    "adjacency list": ("1 2 3 4\n2 3\n3\n4\n", "1-2 1-3 1-4 2-3"),
    "blackboard": ("1: 2 -> 3\n2: 1\n3: 1\n", "1-2 1-3"),
    "matrix": (",a,b,c\na,0,2,0\nb,0,0,1\nc,1,0,0\n", "> a-b:2 b-c c-a"),
    "bare matrix": ("0 1 0 0\n1 0 3 0\n0 3 0 0\n0 0 0 0\n", "0-1 1-2:3"),
    "matrix market": (
        "%%MatrixMarket matrix coordinate real symmetric\n% c\n3 3 2\n2 1 1.5\n3 2 1\n",
        "1-2:1.5 2-3",
    ),
    "gml": (
        'graph [ directed 1 node [ id 1 label "A" graphics [ x 1 y 2 fill "#FF0000" ] ] node [ id 2 ]\n'
        "edge [ source 1 target 2 value 3 ] ]",
        "> 1-2:3",
    ),
    "graphml": (
        '<?xml version="1.0"?>\n<graphml><key id="w" for="edge" attr.name="weight" attr.type="double">'
        '<default>2</default></key>\n<graph edgedefault="undirected"><node id="a"/>'
        '<node id="b"/><node id="c"/>\n'
        '<edge source="a" target="b"/><edge source="b" target="c" directed="true">'
        '<data key="w">5</data></edge>'
        "</graph></graphml>",
        "> a-b:2 b-a:2 b-c:5",
    ),
    "gexf": (
        '<gexf xmlns="http://www.gexf.net/1.1draft" xmlns:viz="v"><graph><nodes><node id="a" label="A">\n'
        '<viz:color r="1" g="2" b="3"/><viz:position x="1" y="2"/></node><node id="b"/></nodes>\n'
        '<edges><edge source="a" target="b" weight="2"/></edges></graph></gexf>',
        "a-b:2",
    ),
    "pajek": (
        '*Vertices 3\n1 "a" 0.1 0.2 0.5 box ic Red\n2 "b"\n3 "c"\n*Arcs\n1 2 2 c Blue\n*Edgeslist\n3 1 2\n',
        "> a-b:2 c-a a-c c-b b-c",
    ),
    "pajek project": (
        '*Network n\n*Vertices 3 1\n*Matrix :1 "x"\n1 2\n*Edges :2 "y"\n1 2\n'
        "*Partition p\n*Vertices 3\n1\n1\n2\n",
        "1-2:2 1-3:2",
    ),
    "dl matrix": ('DL N=3 FORMAT=LOWERHALF DIAGONAL=ABSENT\nLABELS:\na,b,"c"\nDATA:\n2\n0 1\n', "a-b:2 b-c"),
    "dl list": (
        "dl n=3 nm=2 format=edgelist1\nlabels embedded\ndata:\na b 2\nB c\n!\na c\n",
        "> a-b:2 b-c a-c",
    ),
    "dot": (
        '/* c */ strict digraph "g" { rankdir=LR; edge [weight=2]\n a:n -> {b "c"} -> d; a -> b [weight=3]\n'
        "subgraph cluster_x { edge [weight=5]; d -> e [label=<<b>x</b>>] } e -> a }",
        "> a-b:3 a-c:2 b-d:2 c-d:2 d-e:5 e-a:2",
    ),
    "sif": ("a pp b c\nb pd a\nd\n", "a-b a-c"),
    "node-link": (
        '{"directed": true, "nodes": [{"id": 1, "k": [1]}, {"id": "b"}],\n'
        '"links": [{"source": 1, "target": "b", "weight": 2}]}',
        "> 1-b:2",
    ),
    "d3": (
        '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0, "value": 4}]}',
        "a-b:4",
    ),
    "cytoscape": (
        '{"elements": {"nodes": [{"data": {"id": "a"}, "position": {"x": 1, "y": 2}}, '
        '{"data": {"id": "b"}}],\n'
        '"edges": [{"data": {"id": "e", "source": "a", "target": "b", "weight": 2}}]}}',
        "a-b:2",
    ),
    "cytoscape list": (
        '[{"data": {"id": "a"}}, {"data": {"id": "b"}}, {"data": {"source": "a", "target": "b"}}]',
        "a-b",
    ),
    "graphology": (
        '{"options": {"type": "mixed"}, "nodes": [{"key": "a", "attributes": {"x": 1}}, {"key": "b"}],\n'
        '"edges": [{"source": "a", "target": "b", "attributes": {"weight": 2}}, '
        '{"source": "b", "target": "c", "undirected": true}]}',
        "> a-b:2 b-c c-b",
    ),
    "json graph": (
        '{"graph": {"directed": false, "nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", '
        '"target": "b"}]}}',
        "a-b",
    ),
    "json rows": ('[{"from": 1, "to": 2, "weight": 2.5}, {"from": 2, "to": 3}]', "1-2:2.5 2-3"),
    "json lines": ('{"from": "a", "to": "b"}\n{"from": "b", "to": "c"}\n', "a-b b-c"),
    "json lists": ('{"a": ["b", "c"], "b": ["a"], "c": ["a"]}', "a-b a-c"),
}
