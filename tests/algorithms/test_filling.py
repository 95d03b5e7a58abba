import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.labels.tidying import holds_numbers

GRAPH = alg.planted_partition(3, 700, 0.008, 0.002)
TRUTH = GRAPH.nodes["group"].astype(int).map({0: "red", 1: "green", 2: "deep blue"}).astype(str)
KNOWN = TRUTH.where(np.random.default_rng(0).random(GRAPH.n) < 0.4)


def test_gaps_are_filled_with_an_honest_record():
    filled = alg.fill_labels(GRAPH, KNOWN)
    table, lone = filled.table, (alg.degree(GRAPH) == 0) & KNOWN.isna()
    assert table["label"][KNOWN.notna()].tolist() == KNOWN.dropna().tolist()
    assert filled.unreachable == lone.sum() == table["label"].isna().sum()
    predicted = table[table["origin"] == "predicted"]
    right = (predicted["label"] == TRUTH[predicted.index]).astype(bool)
    assert filled.held_out.score == pytest.approx(right.mean(), abs=0.05)
    for half in (predicted["confidence"] < 0.8, predicted["confidence"] >= 0.8):
        assert predicted["confidence"][half].mean() == pytest.approx(right[half].mean(), abs=0.06)
    record = filled.held_out
    expected = confusion_matrix(record.truth, record.predicted.fillna("unreached"))
    assert record.confusion().to_numpy().tolist() == expected[:3].tolist()


def test_labels_without_a_pattern_score_like_guessing():
    noise = pd.Series(np.random.default_rng(1).permutation(KNOWN.to_numpy(copy=True)), GRAPH.ids)
    found = alg.evaluate_labels(GRAPH, noise, ["harmonic", "poisson"])
    assert found["accuracy"].to_numpy() == pytest.approx(1 / 3, abs=0.06)


def test_a_column_as_people_type_it_fills_alike():
    typed = KNOWN.fillna(pd.Series(np.resize(["?", "N/A", " ", "Unknown"], GRAPH.n), GRAPH.ids))
    typed[::7] = typed[::7].str.upper().str.replace(" ", "  ") + " "
    filled = alg.fill_labels(GRAPH, typed, "poisson")
    assert filled.table.equals(alg.fill_labels(GRAPH, KNOWN, "poisson").table)
    assert "'?'" in filled.notes[0]
    assert "more spellings" in filled.notes[1]


def test_minus_one_is_a_gap_unless_it_is_a_class():
    path = nl.Graph("abcd", [0, 1, 2], [1, 2, 3])

    def fill(values, **options):
        return (
            alg.fill_labels(path, pd.Series(values, path.ids), "harmonic", numeric=False, **options)
            .table["label"]
            .tolist()
        )

    assert fill([0, -1, -1, 2]) == [0, 0, 2, 2]
    assert fill([1, None, None, -1]) == [1, 1, -1, -1]
    assert fill([0, -1, -1, 1]) == [0, 0, 1, 1]
    assert fill(["NA", None, None, "EU"], missing=[]) == ["NA", "NA", "EU", "EU"]
    assert fill([True, None, None, False]) == [True, True, False, False]


def test_amounts_are_told_from_classes():
    assert not holds_numbers(pd.Series(np.arange(1000) % 42))
    assert not holds_numbers(pd.Series([0, 1]))
    assert holds_numbers(pd.Series(18 + np.arange(1000) % 60))
    path = nl.Graph("abcd", [0, 1, 2], [1, 2, 3])
    filled = alg.fill_labels(path, pd.Series({"a": 0.5, "d": 3.5}))
    assert filled.table["label"].tolist() == pytest.approx([0.5, 1.5, 2.5, 3.5])


def test_suggested_labels_teach_more_than_random_ones():
    graph = alg.point_graph("digits", 1797, 10)
    truth = graph.nodes["class"]
    advised = alg.sample_labels(truth, 1)
    at_random = pd.concat([advised, truth.drop(advised.index).sample(15, random_state=0)])
    for _ in range(15):
        node = alg.next_to_label(graph, alg.propagate(graph, advised), advised.index).index[0]
        advised = pd.concat([advised, truth[[node]]])
    better, worse = ((alg.propagate(graph, one).labels == truth).mean() for one in (advised, at_random))
    assert better > worse


@pytest.mark.parametrize("noise", ["normal", "lognormal"])
def test_intervals_hold_nine_in_ten_of_numbers_that_they_never_saw(noise):
    covered, promised = [], []
    for seed in range(8):
        graph, rng = alg.watts_strogatz(1200, 8, 0.05, seed), np.random.default_rng(seed)
        truth = graph.series(5 * np.sin(np.arange(graph.n) / 60) + getattr(rng, noise)(size=graph.n), "x")
        filled = alg.fill_labels(graph, truth.where(rng.random(graph.n) < 0.3), "harmonic")
        gaps = filled.table[filled.table["origin"] == "predicted"]
        covered.append(truth[gaps.index].between(gaps["low"], gaps["high"]).mean())
        promised.append(filled.intervals.coverage)
        assert (gaps["high"] - gaps["low"]).max() < np.ptp(truth.quantile([0.05, 0.95])) * 0.7
    assert np.mean(covered) == pytest.approx(0.9, abs=0.025)
    assert np.mean(promised) == pytest.approx(np.mean(covered), abs=0.025)


def test_a_few_numbers_get_no_interval():
    filled = alg.fill_labels(alg.example("karate"), {"0": 1.5, "33": 7.0, "5": 2.25}, numeric=True)
    assert filled.intervals is None
    assert "low" not in filled.table
