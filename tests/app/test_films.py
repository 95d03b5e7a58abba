import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nodelens import algorithms as alg
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views import appearance
from nodelens.workspace.views.film import moments
from nodelens.workspace.views.scatter import Scatter


@given(st.integers(0, 30), st.integers(0, 10**6), st.integers(8, 400))
def test_a_film_keeps_its_first_and_last_step_and_its_length(first, steps, most):
    kept = moments(first, first + steps, most)
    assert (kept[0], kept[-1]) == (first, first + steps)
    assert len(kept) <= most
    assert (np.diff(kept) > 0).all()
    assert (np.diff(kept)[: most // 3 - 1] == 1).all()


@pytest.mark.parametrize("m", [1, 3])
def test_growth_passes_through_the_subgraphs_of_the_first_nodes(m):
    grown, whole = alg.growth(60, m, 0.3, seed=4), alg.barabasi_albert(60, m, 0.3, seed=4).to_networkx()
    for size in range(m + 1, 61):
        part = whole.subgraph(map(str, range(size)))
        assert grown.edges_at(size) == nx.number_of_edges(part)
        assert grown.degrees_at(size).tolist() == [part.degree[str(node)] for node in range(size)]


def test_a_thinned_scatter_keeps_its_outlier_and_a_box_finds_every_node():
    x, y = pd.DataFrame(np.random.default_rng(0).normal(size=(2, 50_000))).to_numpy().copy()
    x[7], y[9] = 40, np.nan
    scatter = Scatter.of(pd.Series(x), pd.Series(y), "linear")
    drawn = scatter.thinned(scatter.nodes)
    assert 7 in drawn
    assert len(drawn) < 2000
    assert scatter.within([1, 0], [-9, 0]).tolist() == np.flatnonzero((x >= 0) & (x <= 1) & (y <= 0)).tolist()
    assert len(Scatter.of(pd.Series(x), pd.Series(y), "log").nodes) == np.sum((x > 0) & (y > 0))


def test_signed_colours_meet_at_zero_whatever_the_outliers():
    codes, legend = appearance.by_sign(pd.Series([0, -1, 1, np.nan, 1000, *[0.5] * 30]))
    assert codes[3] == appearance.MISSING
    assert codes[1] < 100 < codes[0] == 126 < codes[5] < codes[4]
    assert legend["scale"] == "clipped"


def test_only_the_last_two_stand_ins_are_kept():
    graphs = [alg.complete_graph(n) for n in (3, 4, 5)]
    opened = OpenGraph(graphs[0])
    shown = [opened.stand_in(graph) for graph in graphs]
    assert opened.stand_in(graphs[1]) is shown[1]
    assert set(opened.stand_ins) == {shown[1].key, shown[2].key}
