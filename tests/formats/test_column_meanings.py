"""A column's meaning is worked out once, holds everywhere, and is the user's to change."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.attributes.kinds import telling_columns
from samples import assert_edges


@pytest.fixture
def staff():
    rng, n = np.random.default_rng(0), 400
    columns = {
        "dept": rng.integers(0, 42, n),
        "unit": rng.choice(30, n, p=rng.dirichlet(np.ones(30))),
        "salary": rng.choice(90_000, n, replace=False) + 20_000,
        "posts": rng.poisson(9, n),
        "staff no": np.arange(n) + 1000,
        "surname": [f"Name{number}" for number in range(n)],
        "remark": [
            f"{number} is a remark that runs on and on, for far longer than any name does"
            for number in range(n)
        ],
        "hired": pd.date_range("2001-01-01", periods=n),
    }
    return nl.Graph(pd.DataFrame(columns), *np.array(nx.gnm_random_graph(n, 1200, 0).edges).T)


def test_the_meanings_of_a_table_of_staff(staff):
    expected = "category category quantity quantity id name text date"
    assert list(staff.node_meanings.values()) == expected.split()
    assert telling_columns(staff) == ["dept", "unit", "salary", "posts", "hired"]


def test_mixing_follows_the_meaning_under_a_filter_and_after_saving(staff, tmp_path):
    few = staff.subgraph(np.arange(staff.n) < 60)
    assert alg.homophily(few, "unit").assortativity == pytest.approx(
        nx.attribute_assortativity_coefficient(few.to_networkx(), "unit")
    )
    saved = nl.write(staff, tmp_path / "staff.nodelens")
    overruled = nl.write(nl.read(saved, meanings={"Dept": "quantity"}), tmp_path / "again.nodelens")
    assert alg.homophily(nl.read(overruled), "dept").assortativity == pytest.approx(
        nx.numeric_assortativity_coefficient(staff.to_networkx(), "dept")
    )


def test_two_roads_merge_to_the_shorter(read):
    text = "from,to,miles,d\na,b,44,9\na,b,40,7\nb,c,5,1\n"
    assert read(text).edges["miles"].tolist() == [40, 5]
    assert_edges(read(text, weight="miles"), "a-b:40 b-c:5")
    assert_edges(read(text, weight="d", meanings={"d": "length"}), "a-b:7 b-c:1")
    assert_edges(read(text, weight="miles", meanings=["miles=quantity"]), "a-b:84 b-c:5")
    assert_edges(read(text, weight="miles", repeats="sum"), "a-b:84 b-c:5")


def test_plus_and_minus_are_signs(read):
    assert_edges(read("from,to,sign\na,b,+\nb,c,-\n"), "a-b:1 b-c:-1")
    assert_edges(
        read("from,to,weight,effect\na,b,2,Positive\nb,a,3,negative\nb,c,1,positive\n"), "a>b:2 b>a:-3 b>c"
    )
    assert_edges(read("from,to,remark\na,b,-\nb,c,-\n"), "a-b b-c")
    assert_edges(read("from,to,sign\na,b,+\nb,c,-\n", meanings={"sign": "category"}), "a-b b-c")


def test_a_meaning_decides_a_columns_role_and_its_type(read):
    text = "from,to,year,value,seen,code\na,b,2001,7,1600000000,1.10\nb,c,2002,8,1600000060,1.1\n"
    graph = read(text, meanings={"year": "category", "value": "id", "seen": "date", "code": "id"})
    assert (graph.roles.time, graph.weighted) == ("seen", False)
    assert graph.records["code"].tolist() == ["1.10", "1.1"]


@pytest.mark.parametrize(
    ("meanings", "said"),
    [
        ({"note": "quantity"}, "'note' can't be read as numbers.*'lots'"),
        ({"note": "sign"}, "is no sign"),
        ({"note": "colour"}, "must be one of"),
        ({"nope": "text"}, "no column 'nope'"),
        ("note", "names its column"),
    ],
)
def test_a_meaning_that_does_not_fit_is_refused(meanings, said, read):
    with pytest.raises(nl.InputError, match=said):
        read("from,to,note\na,b,3\nb,c,lots\n", meanings=meanings)


def test_a_duration_is_no_date_and_a_delay_below_0_no_length(read):
    graph = read("from,to,air_time,delay,distance\na,b,186,-9,700\nb,c,50,12,200\n")
    assert dict(graph.record_meanings) == {"air_time": "quantity", "delay": "quantity", "distance": "length"}
