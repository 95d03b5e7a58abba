"""Homophily, profiles and formulas."""

from contextlib import suppress

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import nodelens as nl
from nodelens import algorithms as alg


def with_columns(seed, directed=False):
    graph, rng = (
        nl.Graph.from_networkx(nx.gnm_random_graph(90, 300, seed, directed)),
        np.random.default_rng(seed),
    )
    return graph.with_nodes(
        graph.nodes.assign(team=rng.choice(list("abc"), 90, p=[0.6, 0.3, 0.1]), age=rng.lognormal(size=90))
    )


@pytest.mark.parametrize("directed", [False, True])
def test_homophily_agrees_with_networkx(directed):
    graph = with_columns(0, directed)
    network, found = graph.to_networkx(), alg.homophily(graph, "team")
    assert found.assortativity == pytest.approx(nx.attribute_assortativity_coefficient(network, "team"))
    np.testing.assert_allclose(
        found.mixing, nx.attribute_mixing_matrix(network, "team", mapping={"a": 0, "b": 1, "c": 2})
    )
    across = sum(network.nodes[one]["team"] != network.nodes[other]["team"] for one, other in network.edges)
    assert found.ei_index == pytest.approx((2 * across - 300) / 300)
    assert alg.homophily(graph, "age").assortativity == pytest.approx(
        nx.numeric_assortativity_coefficient(network, "age")
    )


def test_nodes_without_a_value_are_left_out():
    graph = with_columns(1)
    known = graph.nodes["age"] < 2
    assert alg.homophily(graph, graph.nodes["team"][known]).assortativity == pytest.approx(
        alg.homophily(graph.subgraph(known), "team").assortativity
    )


def test_chance_gives_even_p_values_no_silos_and_no_traits():
    graphs = [with_columns(seed) for seed in range(60)]
    found = [alg.homophily(graph, name) for graph in graphs for name in ("team", "age")]
    assert np.mean([one.p_value < 0.05 for one in found]) < 0.1
    excess = pd.concat([one.groups["inside"] - one.groups["expected"] for one in found[::2]], axis=1)
    assert abs(excess.mean(axis=1)).max() < 0.02  # for the large team as for the small one
    assert sum(len(alg.group_profiles(graph, np.arange(90) % 4)) > 0 for graph in graphs) <= 2


def test_a_profile_names_what_sets_a_group_apart():
    graph = with_columns(0)
    is_first = np.arange(90) < 30
    graph = graph.with_nodes(
        graph.nodes.assign(
            team=graph.nodes["team"].mask(is_first, "c"), age=graph.nodes["age"] + 9 * is_first
        )
    )
    traits = alg.group_profiles(graph, np.where(is_first, "first", "rest")).set_index(["group", "column"])
    team, age, others = (
        traits.loc["first", "team"],
        traits.loc["first", "age"],
        (graph.nodes["team"][30:] == "c").sum(),
    )
    assert (team["value"], team["inside"], age["value"]) == ("c", 1, "higher")
    assert age["inside"] == pytest.approx(graph.nodes["age"][:30].mean())
    fisher = stats.fisher_exact([[30, 0], [others, 60 - others]], "greater").pvalue
    assert team["p_value"] / fisher == pytest.approx(2 * (3 + 1))


NODES = {
    "age": [10, 20, None],
    "class": ["x", "Y", "x"],
    "net worth": [1, 0, 4],
    "born": pd.to_datetime(["2001-01-01", "1999-05-01", None], utc=True),
}
PEOPLE = nl.Graph(pd.DataFrame(NODES, list("abc")), [0, 1], [1, 2])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("age / degree", [10, 10, None]),
        ("Age / `net worth`", [10, None, None]),
        ("-2^2 + 1e1", [6, 6, 6]),
        ("class = 'x' AND degree < 2", [True, False, True]),
        ("not (age > 15)", [True, False, None]),
        ("5 < age <= 10 or missing(age)", [True, False, True]),
        ("'old' if age >= 20 else class", ["x", "old", None]),
        ("contains(class, 'y')", [False, True, False]),
        ("born < '2000-01-01'", [False, True, None]),
        ("round(age - mean(age), 1) + max(degree, 2) + rank(degree)", [-1, 8, None]),
        ("id != 'b'", [True, False, True]),
        ("9^9^9^9", [None, None, None]),
    ],
)
def test_formulas(text, values):
    assert [None if pd.isna(value) else value for value in alg.formula(PEOPLE, text)] == values


def test_a_formula_can_use_any_measure():
    graph = alg.example("karate")
    np.testing.assert_allclose(
        alg.formula(graph, "pagerank / degree"), alg.pagerank(graph) / alg.degree(graph)
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("agee + 1", "Did you mean `age`"),
        ("class * 3", "needs numbers"),
        ("class > 3", "holds numbers"),
        ("age > 1 & degree > 1", "the words and"),
        ("age and degree", "comparison is needed"),
        ("open('f')", "no function 'open'"),
        ("age.age", "can't be computed"),
        ("age[0]", "can't be computed"),
        ("[age, age]", "can't be computed"),
        ("age; age", "can't be read"),
        ("", "can't be read"),
        ("-" * 999 + "1", "can't be"),
        ("1+" * 600 + "1", "Too many characters"),
    ],
)
def test_a_formula_that_is_none_is_refused_with_its_cause(text, cause):
    with pytest.raises(nl.InputError, match=cause):
        alg.formula(PEOPLE, text)


WORDS = [
    "age",
    "class",
    "born",
    "`net worth`",
    "1",
    "1j",
    "'x'",
    "log(",
    "max(",
    "round(",
    "contains(",
    "missing(",
    "if",
    "else",
    "not",
    "and",
    "true",
    "...",
    *"()+-*/^<=,.:[]{}'`~@%",
]


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), min_size=30, max_size=30))
def test_any_text_gives_a_column_or_a_reason(texts):
    for text in texts:
        with suppress(nl.InputError):
            assert alg.formula(PEOPLE, text).index.equals(PEOPLE.ids)
