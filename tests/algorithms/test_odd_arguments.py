"""Arguments that are allowed, and that few callers give."""

import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg


def test_the_names_of_groups_go_by_id_in_any_order():
    star = nl.Graph(list("abcd"), [0, 0, 0], [1, 2, 3])
    names = pd.Series({"d": "Di", "c": "Cy", "b": "Ben", "a": "Ada"})
    assert alg.name_groups(star, [0] * 4, names)["name"].tolist() == ["Ada, Ben"]


def test_an_end_is_not_ignored_in_a_run_along_the_records():
    with pytest.raises(nl.InputError, match="until can't be set") as refusal:
        alg.epidemic(alg.school_day(2, 20), timed=True, until=1e-6, runs=5)
    assert refusal.value.option == "until"


def test_a_seed_may_be_larger_than_scikit_learn_takes():
    assert len(alg.evaluate_forecast(alg.school_day(2, 20), seed=2**32))
