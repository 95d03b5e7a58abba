"""Samples of Gephi, igraph, NetworKit and SocNetV, and the networks whose nodes come in a second file."""

import networkx as nx
import pytest
import scipy.io

import nodelens as nl

# Nodes, edges with self-loops, and direction: as each file declares them, or as counted in it.
SIZES = {
    "Campnet.paj": (18, 63, True),
    "Padgett_Florentine_Families.paj": (16, 27, False),
    "Ragusa16.mtx": (24, 81, True),
    "Sampson_Monks_N18.net": (18, 57, True),
    "Stokman_Ziegler_Corporate_Interlocks_Netherlands.dl": (16, 60, False),
    "Zachary_Karate_Club.dl": (34, 78, False),
    "cdata.graphml": (2, 1, True),
    "chesapeake.mtx": (39, 170, False),
    "data.gexf": (1, 1, True),
    "edgelist3.dl": (5, 5, True),
    "foodweb-baydry.konect": (128, 2137, True),
    "labels.dot": (3, 2, True),
    "matrix.csv": (5, 6, True),
    "matrix.xlsx": (5, 6, True),
    "nodelist2.dl": (5, 5, True),
    "pajek_arcslist.net": (18, 55, True),
    "pajek_bip.net": (15, 25, False),
    "pajek_signed.net": (10, 45, True),
    "subgraph.dot": (2, 1, True),
    "utf8_with_bom.net": (10, 6, False),
}


@pytest.mark.parametrize("name", SIZES)
def test_a_sample_opens_without_its_name(name, data, read):
    graph = read((data / "formats" / name).read_bytes())
    assert (graph.n, len(graph.edges), graph.directed) == SIZES[name]


def test_relations_match_networkx(data):
    marriages = nl.read(data / "formats/Padgett_Florentine_Families.paj").only("Marital").to_networkx()
    assert set(map(frozenset, marriages.edges)) == set(map(frozenset, nx.florentine_families_graph().edges))
    strengths = nl.read(data / "formats/Zachary_Karate_Club.dl", relation="ZACHC").to_scipy()
    assert (strengths[0] != nx.to_scipy_sparse_array(nx.karate_club_graph())[0]).nnz == 0


@pytest.mark.parametrize("name", ["NS", "PB", "Power", "USAir", "Yeast", "cora"])
def test_matlab_files(name, data):
    path = data / "links" / f"{name}.mat"
    assert (nl.read(path).to_scipy() != scipy.io.loadmat(path, spmatrix=False)["net"]).nnz == 0


@pytest.mark.parametrize(
    ("nodes", "edges", "n", "classes"),
    [
        ("cora_labels.txt", "cora_edgelist.txt", 2708, 7),
        ("email-Eu-core-department-labels.txt", "email-Eu-core.txt", 1005, 42),
        ("got-nodes.csv", "got-edges.csv", 107, 107),
        ("marvel-bimodal-nodes.csv", "marvel-bimodal-edges.csv", 19_091, 2),
    ],
)
def test_node_tables_join_and_are_never_taken_for_edges(nodes, edges, n, classes, data):
    graph = nl.read([data / "networks" / nodes, data / "networks" / edges])
    assert (graph.n, graph.nodes.iloc[:, -1].nunique()) == (n, classes)
    with pytest.raises(nl.InputError, match="table of nodes"):
        nl.read(data / "networks" / nodes)
