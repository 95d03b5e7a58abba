"""Gaps that are unlike the given labels: at nodes without edges, without values, or in a column of dates."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.labels.filling import with_labels

LINKED, LONE, BARE = 600, 400, 20


def newcomers(between, seed=0):
    """Three linked groups. Then come nodes with columns alone, and some with nothing."""
    rng, linked = np.random.default_rng(seed), alg.planted_partition(3, LINKED // 3, 0.05, between, seed)
    truth = np.r_[linked.nodes["group"].astype(int), rng.integers(3, size=LONE + BARE)]
    nodes = pd.DataFrame(np.eye(3)[truth] + rng.normal(size=(len(truth), 3)), columns=list("abc"))
    nodes.iloc[-BARE:] = np.nan
    graph = nl.Graph(nodes.set_axis(nodes.index.astype(str)), linked.sources, linked.targets)
    return graph, graph.series(np.array(list("xyz"))[truth], "truth")


@pytest.mark.parametrize(("between", "method"), [(0.002, "features"), (0.02, "harmonic")])
def test_a_node_without_edges_is_predicted_from_its_own_columns_and_promised_no_more(between, method):
    graph, truth = newcomers(between)
    known = truth[:LINKED:2]
    filled = alg.fill_labels(graph, known, "harmonic", features=list("abc"))
    assert filled.propagation.method == method
    lone = filled.table.iloc[LINKED:-BARE]
    right = (lone["label"] == truth[lone.index]).mean()
    plain = LogisticRegression().fit(graph.nodes.loc[known.index], known)
    assert right == pytest.approx(plain.score(graph.nodes.loc[lone.index], truth[lone.index]), abs=0.02)
    assert lone["confidence"].mean() == pytest.approx(right, abs=0.07)
    assert "For 400 gaps that this can't reach" in " ".join(filled.notes)

    bare = filled.table.iloc[-BARE:]
    assert set(bare["origin"]) == {"unreachable"}
    assert bare[["label", "confidence"]].isna().all(axis=None)


def test_a_lone_nodes_interval_is_as_wide_as_its_columns_need():
    graph, truth = newcomers(0.002)
    amounts = truth.map({"x": 0.0, "y": 10.5, "z": 20.0}) + np.random.default_rng(1).normal(size=graph.n)
    lone = alg.fill_labels(graph, amounts[:LINKED:2], features=list("abc")).table.iloc[LINKED:-BARE]
    assert amounts[lone.index].between(lone["low"], lone["high"]).mean() == pytest.approx(0.9, abs=0.06)


def test_on_cora_papers_that_lost_their_citations_are_calibrated(data):
    graph = nl.read([data / "tables/cora-citations.csv", data / "tables/cora-papers.csv"])
    topic, lone = graph.nodes["topic"], (graph.nodes["split"] == "test").to_numpy(bool, na_value=False)
    graph = graph.subgraph(edges=~(lone[graph.sources] | lone[graph.targets]))
    table = alg.fill_labels(graph, topic[~lone & (topic >= 0)], features=["words"], numeric=False).table
    right = (table["label"] == topic)[lone].mean()
    assert right > 0.6
    assert table["confidence"][lone].mean() == pytest.approx(right, abs=0.05)


@pytest.mark.parametrize("zone", [None, "UTC"])
def test_dates_are_amounts_and_come_back_as_dates(zone):
    path = nl.Graph("abcde", [0, 1, 2], [1, 2, 3])
    joined = pd.Series(pd.to_datetime(["2020-01-01", None, None, "2020-01-31", None]), path.ids)
    joined = joined.dt.tz_localize(zone)

    def days(column):
        return alg.fill_labels(path, column, "harmonic").table["label"].dt.day.fillna(0).tolist()

    assert days(joined) == [1, 11, 21, 31, 0]
    assert days(with_labels(joined, {"c": "2020-01-05"})) == [1, 3, 5, 31, 0]
