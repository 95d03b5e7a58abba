"""Every function that takes values by id matches them alike."""

import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.formats.writing import with_columns

GRAPH = alg.watts_strogatz(12, 4, 0.3)
VALUES = pd.Series(np.random.default_rng(0).integers(1, 4, 12), GRAPH.ids)
USES = {
    "circle": lambda values: alg.circular_layout(GRAPH, values)["x"].tolist(),
    "modularity": lambda values: alg.modularity(GRAPH, values),
    "partitions": lambda values: alg.compare_partitions(VALUES, values).ari,
    "partitions, first": lambda values: alg.compare_partitions(values, VALUES).ari,
    "smoothness": lambda values: alg.smoothness(GRAPH, values).value,
    "tour": lambda values: alg.tour(GRAPH, GRAPH.ids[:5], coordinates=values.to_frame("x")).length,
    "links": lambda values: alg.predict_links(GRAPH, "mixed", features=values.to_frame()).to_numpy().tolist(),
    "writing": lambda values: with_columns(GRAPH, values.to_frame("x")).nodes["x"].tolist(),
}


@pytest.mark.parametrize("use", USES)
def test_ids_may_be_numbers_and_in_any_order(use):
    assert USES[use](VALUES.rename(int)[::-1]) == USES[use](VALUES)


@pytest.mark.parametrize("use", USES)
def test_an_id_given_twice_is_named(use):
    with pytest.raises(nl.InputError, match="'3' is given twice"):
        USES[use](pd.concat([VALUES, pd.Series({3: 1})]))


@pytest.mark.parametrize("function", [alg.circular_layout, alg.smoothness, alg.fill_labels])
def test_a_missing_column_is_named(function):
    with pytest.raises(nl.InputError, match="no column 'party'"):
        function(GRAPH, "party")
