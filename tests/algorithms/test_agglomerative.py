from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.sparse import csgraph
from scipy.spatial.distance import squareform

import nodelens as nl
from nodelens import algorithms as alg
from samples import small_graphs, without_loops


def medoid(apart, members):
    members = sorted(members)
    return members[apart[np.ix_(members, members)].sum(axis=1).round(9).argmin()]


DEFINITIONS = {
    "minimum": lambda apart, a, b: apart[np.ix_(a, b)].min(),
    "maximum": lambda apart, a, b: apart[np.ix_(a, b)].max(),
    "average": lambda apart, a, b: apart[np.ix_(a, b)].mean(),
    "centroid": lambda apart, a, b: apart[medoid(apart, a), medoid(apart, b)],
}


@pytest.mark.parametrize(
    ("linkage", "method"), [("minimum", "single"), ("maximum", "complete"), ("average", "average")]
)
@pytest.mark.parametrize("weight", [None, "weight"])
def test_the_standard_linkages_match_scipy(linkage, method, weight):
    oracle = nx.les_miserables_graph()
    expected = hierarchy.linkage(squareform(nx.floyd_warshall_numpy(oracle, weight=weight)), method)
    assert alg.agglomerate(nl.Graph.from_networkx(oracle), linkage, bool(weight)).merges == pytest.approx(
        expected
    )


@given(small_graphs(directed=False, least=1), st.sampled_from(list(DEFINITIONS)))
def test_each_merge_joins_the_closest_clusters(oracle, linkage):
    tree, oracle = alg.agglomerate(nl.Graph.from_networkx(oracle), linkage, True), without_loops(oracle)
    main = tree.leaves.index[tree.leaves <= len(tree.merges)].tolist()
    assert len(main) == max(map(len, nx.connected_components(oracle)))
    apart, between = nx.floyd_warshall_numpy(oracle.subgraph(main), main), DEFINITIONS[linkage]
    clusters = {leaf: [leaf] for leaf in range(len(main))}
    for step, (one, other, height, size) in enumerate(tree.merges):
        assert height == pytest.approx(
            min(between(apart, *pair) for pair in combinations(clusters.values(), 2))
        )
        assert height == pytest.approx(between(apart, clusters[one], clusters[other]))
        clusters[len(main) + step] = clusters.pop(one) + clusters.pop(other)
        assert size == len(clusters[len(main) + step])
        cut = tree.cut(len(clusters))
        parts = [set(members) for members in cut.groupby(cut).groups.values()]
        assert all({main[leaf] for leaf in members} in parts for members in clusters.values())
        assert tree.modularity[len(clusters)] == pytest.approx(
            nx.community.modularity(oracle, parts), abs=1e-12
        )


def test_a_large_graph_starts_from_communities():
    halves = [alg.planted_partition(3, 400, 0.03, 0.001, seed).to_networkx() for seed in (0, 1)]
    oracle = nx.disjoint_union_all(halves)
    oracle.add_edges_from((node, 1200 + node) for node in range(0, 1200, 100))
    tree = alg.agglomerate(nl.Graph.from_networkx(oracle))
    assert (tree.from_communities, tree.best) == (True, 6)
    assert alg.compare_partitions(tree.cut(2), np.arange(2400) // 1200).nmi == pytest.approx(1)
    across = csgraph.shortest_path(nx.to_scipy_sparse_array(oracle), indices=range(1200))[:, 1200:]
    assert tree.merges[-1, 2] == pytest.approx(across.mean(), rel=0.02)
