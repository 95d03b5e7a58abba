import networkx as nx
import numpy as np
import pytest
from scipy.spatial import KDTree, distance

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.layout.barnes_hut import build_tree, repel


def test_barnes_hut_is_close_to_the_sum_over_all_pairs():
    rng = np.random.default_rng(0)
    positions, mass, forces = rng.normal(size=(1500, 2)) * 50, rng.uniform(1, 5, 1500), np.empty((1500, 3))
    tree = build_tree(positions, mass)
    repel(*tree, 0, len(tree[2]), forces)
    apart = positions[:, None] - positions
    exact = (apart * (np.outer(mass, mass) / ((apart**2).sum(axis=2) + 1e-4))[..., None]).sum(axis=1)
    assert np.linalg.norm(forces[:, :2] - exact) < 0.02 * np.linalg.norm(exact)


@pytest.mark.parametrize("size", [40, 1500], ids=["one thread", "the pool"])
def test_communities_lie_apart(size):
    graph = alg.planted_partition(6, size, 12 / size, 0.1 / size)
    positions, group = alg.force_layout(graph).to_numpy(), graph.nodes["group"].to_numpy()
    nearest = KDTree(positions).query(positions, 2)[1][:, 1]
    assert (group[nearest] == group).mean() > 0.97


def test_a_grid_unfolds():
    oracle = nx.grid_2d_graph(15, 15)
    positions = alg.force_layout(nl.Graph.from_networkx(oracle))
    assert np.corrcoef(distance.pdist(positions), distance.pdist(list(oracle)))[0, 1] > 0.95


def test_components_do_not_overlap():
    graph = alg.erdos_renyi(800, 1.1 / 800)
    parts = [part.to_numpy() for _, part in alg.force_layout(graph).groupby(alg.components(graph))]
    centres = np.array([(part.min(axis=0) + part.max(axis=0)) / 2 for part in parts])
    radii = np.array(
        [np.hypot(*(part - centre).T).max() for part, centre in zip(parts, centres, strict=True)]
    )
    assert len(parts) > 300
    assert (distance.pdist(centres) > (radii[:, None] + radii)[np.triu_indices(len(parts), 1)]).all()


def test_the_seed_decides():
    graph = alg.example("les_miserables")
    assert alg.force_layout(graph, seed=1).equals(alg.force_layout(graph, seed=1))
    assert not alg.force_layout(graph, seed=1).equals(alg.force_layout(graph, seed=2))
