import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.filters.record_columns import date_columns, record_times
from nodelens.algorithms.links import evaluate


def test_the_figures_match_scikit_learn():
    """With so few absent pairs, all of them are used."""
    oracle = nx.relabel_nodes(nx.karate_club_graph(), str)
    trial = alg.link_trial(nl.Graph.from_networkx(oracle), ["adamic_adar"], 0.25, 1, k=7)
    hidden = {frozenset(pair) for pair in trial.hidden[["source", "target"]].to_numpy()}
    oracle.remove_edges_from(map(tuple, hidden))
    truth, scores = np.array(
        [(frozenset((u, v)) in hidden, round(s, 9)) for u, v, s in nx.adamic_adar_index(oracle)]
    ).T
    balance = np.where(truth, 1 / truth.sum(), 1 / (1 - truth).sum())
    row = trial.table.loc["adamic_adar"]
    assert len(hidden) == 20
    assert row["auc"] == pytest.approx(roc_auc_score(truth, scores))
    assert row["average_precision"] == pytest.approx(
        average_precision_score(truth, scores, sample_weight=balance)
    )
    assert row["precision"] == truth[np.argsort(-scores)[:7]].mean() == trial.hidden["adamic_adar"].sum() / 7
    assert row["chance_precision"] == pytest.approx(truth.mean())
    assert np.trapezoid(trial.roc["adamic_adar"], trial.roc.index) == pytest.approx(row["auc"], abs=0.01)
    assert trial.precision_recall["adamic_adar"].mean() == pytest.approx(row["average_precision"], abs=0.01)


def test_no_score_can_see_a_hidden_edge(monkeypatch):
    """Two graphs share their old edges and differ in the hidden ones, so every score must be the same."""
    base = alg.planted_partition(4, 25, 0.3, 0.02)
    absent = np.array(list(nx.non_edges(nx.convert_node_labels_to_integers(base.to_networkx()))))
    seen, make = [], evaluate.scorer_for

    def watched(known, name, *rest):
        scorer = make(known, name, *rest)
        seen.append((name, scorer.pairs(*absent.T).tolist()))
        return scorer

    monkeypatch.setattr(evaluate, "scorer_for", watched)
    for seed in (1, 2):
        late = np.random.default_rng(seed).permutation(absent)[:40]
        years = pd.DataFrame({"year": [2020] * base.m + [2021] * 40})
        graph = nl.Graph(base.nodes, np.r_[base.sources, late[:, 0]], np.r_[base.targets, late[:, 1]], years)
        trial = alg.link_trial(graph, latest_by="year")
        assert {frozenset(map(int, pair)) for pair in trial.hidden.iloc[:, :2].to_numpy()} == set(
            map(frozenset, late)
        )
    assert len(seen) == 20
    assert seen[:10] == seen[10:]


def test_nothing_beats_chance_on_a_random_graph():
    trial = alg.link_trial(alg.erdos_renyi(1000, 0.01), repeats=3)
    assert "learned" in trial.table.index
    assert trial.table["auc"].to_numpy() == pytest.approx(0.5, abs=0.03)
    assert trial.recommended is None


def test_published_figures_are_met_on_usair(data):
    """Zhang and Chen (2018), Table 1."""
    graph = nl.read(data / "links/USAir.mat")
    published = {
        "common_neighbours": 93.80,
        "jaccard": 89.79,
        "preferential_attachment": 88.84,
        "adamic_adar": 95.06,
    }
    assert (100 * alg.evaluate_links(graph, list(published))["auc"]).to_dict() == pytest.approx(
        published, abs=2
    )
    assert alg.evaluate_links(graph, ["learned"], repeats=3)["auc"].item() > 0.9662


def test_a_matrix_of_features_joins_the_nodes(data):
    assert nl.read(data / "links/cora.mat").nodes.shape == (2708, 1433)


def dated(*dates):
    return nl.Graph(
        range(len(dates) + 1), [0] * len(dates), range(1, len(dates) + 1), pd.DataFrame({"date": dates})
    )


@pytest.mark.parametrize(
    "dates",
    [
        ("2021-02-03", "2021-01-15", "2020-12-01"),
        ("03/02/2021", "15/01/2021", "01/12/2020"),
        ("2/3/21", "1/15/21", "12/1/20"),
        ("03.02.2021", " 15.01.2021", "1.12.2020 00:00"),
        ("3 Feb 2021", "January 15, 2021", "2020-12-01T01:00:00+01:00"),
        ("2021/02/03", "15-01-2021", "01-DEC-2020"),
    ],
)
def test_dates_read_alike_however_they_are_spelled(dates):
    graph = dated(*dates, "n/a")
    assert date_columns(graph) == ["date"]
    found = record_times(graph, "date")
    assert found[:3].dt.strftime("%F %H").tolist() == ["2021-02-03 00", "2021-01-15 00", "2020-12-01 00"]
    trial = alg.link_trial(graph, ["jaccard"], 0.3, latest_by="date")
    assert trial.hidden["target"].tolist() == ["1"]


@pytest.mark.parametrize(
    ("dates", "cause"),
    [
        (("01/02/2021", "03/01/2021"), "could put the day or the month first"),
        (("13/02/2021", "02/13/2021"), "puts the day first"),
        (("2021-01-01", "soon"), "'soon' is not a full date"),
        (("2021-01-01", "3 March"), "'3 March' is not a full date"),
        (("2021-01-01", "2021-01-01"), "two different dates"),
    ],
)
def test_doubtful_dates_are_named(dates, cause):
    with pytest.raises(nl.InputError, match=cause):
        alg.evaluate_links(dated(*dates), latest_by="date")
