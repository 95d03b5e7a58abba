"""Networks from tables that list no edges, against counts made with sets and with NetworkX."""

import csv
import io
import math
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nodelens as nl
from nodelens.algorithms import limits
from nodelens.formats.options import ReadOptions
from nodelens.formats.source import Source
from nodelens.formats.tables import delimited
from samples import assert_edges

PAPERS = 'Title,Authors,Year\nMoss,"A; B; C",2019\nFerns,"A; B",2021\nLichen,D,2021\n'
BASKETS = st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=6), min_size=1, max_size=12)


def weights(graph):
    return {frozenset((u, v)): w for u, v, w in graph.edges.iloc[:, :3].to_numpy()}


@given(
    rows=BASKETS,
    counting=st.sampled_from(["full", "fractional"]),
    normalise=st.sampled_from(["none", "association", "cosine", "jaccard"]),
    least=st.integers(1, 2),
    least_shared=st.integers(1, 2),
)
def test_counting_and_normalising_follow_their_definitions(
    read, rows, counting, normalise, least, least_shared
):
    rows = [*rows, ["a", "b"], ["a", "b"]]
    text = "Title,Tags\n" + "".join(f"row {n},{'; '.join(row)}\n" for n, row in enumerate(rows))
    graph = read(
        text,
        link="Tags",
        separator=",",
        counting=counting,
        normalise=normalise,
        least=least,
        least_shared=least_shared,
    )
    sets = list(map(set, rows))
    counts, expected = Counter(value for row in sets for value in row), {}
    kept = {value: count for value, count in counts.items() if count >= least}
    for u, v in combinations(kept, 2):
        shared = [row for row in sets if {u, v} <= row]
        c = sum(1 / (len(row) - 1) if counting == "fractional" else 1 for row in shared)
        if len(shared) >= least_shared:
            i, j = counts[u], counts[v]
            divisors = {"association": i * j / len(rows), "cosine": math.sqrt(i * j), "jaccard": i + j - c}
            expected[frozenset((u, v))] = c / divisors.get(normalise, 1)
    assert weights(graph) == pytest.approx(expected)
    assert graph.nodes["rows"].to_dict() == kept


@given(rows=BASKETS)
def test_a_long_table_gives_both_projections(read, rows):
    both = nx.Graph((f"basket {n}", item) for n, row in enumerate(rows) for item in row)
    text = "basket,item\n" + "".join(f"basket {n},{item}\n" for n, row in enumerate(rows) for item in row)
    for link, by in (("item", "basket"), ("basket", "item")):
        graph = read(text, link=link, by=by)
        projected = nx.bipartite.weighted_projected_graph(
            both, [one for one in both if (len(one) == 1) == (link == "item")]
        )
        assert set(graph.ids) == set(projected)
        assert weights(graph) == {frozenset((u, v)): w for u, v, w in projected.edges(data="weight")}


@pytest.mark.parametrize(
    "cells",
    [
        ("A; B; C", "A;B"),
        ("A|B|C", "A | B"),
        ("A, B, C", "A,B"),
        ("A\nB\nC", "A\nB"),
        ("A and B and C", "A and B"),
        ("A/B/C", "A/B"),
        ("['A', 'B', 'C']", '["A", "B"]'),
        ("A; B; C; A;", "A; ; B"),
    ],
)
def test_the_separator_of_a_list_is_found(read, cells):
    table = pd.DataFrame({"Title": ["Moss", "Ferns", "Lichen"], "Authors": [*cells, "D"]})
    graph = read(table.to_csv(index=False), link="authors")
    assert_edges(graph, "A-B:2 A-C:1 B-C:1")
    assert "D" in graph.ids


@pytest.mark.parametrize("between", [" and ", ", ", "; "])
def test_a_comma_before_initials_parts_no_names(read, between):
    graph = read(f'Title,Authors\nMoss,"Alder, A.{between}Birch, B."\nFerns,"Alder, A."\n', link="Authors")
    assert list(graph.ids) == ["Alder, A.", "Birch, B."]


def test_values_may_stand_in_several_columns_or_in_rows_of_their_own(read):
    wide = "Paper,Author 1,Author 2,Author 3\nMoss,A,B,C\nFerns,A,B,NA\n"
    for options in ({"link": "Author"}, {"link": ["Author 1", 3, "author 3"]}, {"network": "values"}):
        assert_edges(read(wide, **options), "A-B:2 A-C:1 B-C:1")
    assert_edges(read("A,B,C\nA,B\nD\n", network="values"), "A-B:2 A-C:1 B-C:1")
    assert_edges(read("Authors\nA; B; C\nA; B\n", link="Authors"), "A-B:2 A-C:1 B-C:1")


def test_records_keep_their_row_so_a_span_of_time_counts_again(read):
    graph = read(PAPERS, link="Authors")
    assert graph.records["Title"].tolist() == ["Moss"] * 3 + ["Ferns"]
    assert_edges(graph.between(2020, None), "A-B:1")


def test_rows_that_share_a_value_keep_their_columns(read):
    graph = read(PAPERS, by="Authors")
    assert_edges(graph, "Moss-Ferns:2")
    assert graph.nodes["Year"].to_dict() == {"Moss": 2019, "Ferns": 2021, "Lichen": 2021}
    assert graph.records["Authors"].tolist() == ["A", "B"]


def test_each_other_column_goes_to_what_it_describes(read):
    text = "paper,author,year,born,role\np,A,2019,1970,x\np,B,2019,1980,y\nq,A,2021,1970,y\nq,B,2021,1980,y\n"
    graph = read(text, link="author", by="paper")
    assert graph.nodes["born"].to_dict() == {"A": 1970, "B": 1980}
    assert graph.records[["time", "paper"]].to_numpy().tolist() == [[2019, "p"], [2021, "q"]]
    assert "Left out 'role'" in " ".join(graph.notes)


def test_two_modes_stay_apart_where_their_ids_overlap(read):
    graph = read("user,film,rating\n1,1,5\n1,2,3\n2,1,4\n3,,\n", network="two_mode")
    assert graph.nodes["mode"].value_counts().to_dict() == {"user": 3, "film": 2}
    assert weights(graph)[frozenset(("user 1", "film 2"))] == 3
    assert_edges(read(PAPERS, network="two_mode", project="Authors"), "A-B:2 A-C:1 B-C:1")


def test_a_survey_has_kinds_choices_and_people_who_gave_no_answer(read):
    graph = read(
        "Pupil,Friend 1,Friend 2,Advice 1,Advice 2,Age\nAl,Bo,Cy,Bo,,9\nBo,Al,none,Di,,10\nCy,,,,,9\n"
    )
    assert graph.records[["source", "target", "kind", "choice"]].to_numpy().tolist() == [
        ["Al", "Bo", "Friend", 1],
        ["Al", "Cy", "Friend", 2],
        ["Al", "Bo", "Advice", 1],
        ["Bo", "Al", "Friend", 1],
        ["Bo", "Di", "Advice", 1],
    ]
    assert graph.nodes["Age"].dropna().to_dict() == {"Al": 9, "Bo": 10, "Cy": 9}
    assert_edges(read('Name,Likes\nAl,"Bo; Cy"\nBo,Al\n', network="survey"), "Al>Bo Al>Cy Bo>Al")


def test_numbered_ends_and_answers_on_a_scale_are_no_survey(read):
    assert_edges(read("id,node1,node2\n1,2,3\n2,3,1\n3,1,4\n4,4,2\n"), "2-3 3-1 1-4 4-2")
    scale = "id,Q1,Q2,Q3\n" + "".join(f"{n},{1 + n % 3},{1 + n % 2},2\n" for n in range(1, 9))
    assert "survey" not in " ".join(read(scale, format="edgelist").notes)


def test_a_row_with_thousands_of_values_is_capped(read):
    crowd = "; ".join(f"Author number {n} of a very large experiment" for n in range(5000))
    graph = read(f'Title,Authors\nBoson,"{crowd}"\nMoss,"A; B"\n', link="Authors")
    assert (graph.n, graph.m) == (5002, 500 * 499 // 2 + 1)
    assert "Capped 1 row with up to 5,000 values" in " ".join(graph.notes)


def test_too_many_pairs_are_refused_before_they_are_made(read, monkeypatch):
    monkeypatch.setattr(limits, "EDGES", 3)
    with pytest.raises(limits.OverLimit, match="Too many pairs: 4"):
        read(PAPERS, link="Authors")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"link": "Title"}, "No cell of 'Title' lists several"),
        ({"link": "Author s", "least": 9}, "No value has 9 rows"),
        ({"link": "Authors", "directed": True}, "no direction"),
        ({"link": "Writers"}, "no column 'Writers'"),
        ({"counting": "fractional", "network": "edges"}, "no use for the option counting"),
        ({}, "What should be linked.*option link"),
        ({"network": "keywords"}, "no export of papers"),
        ({"network": "web"}, "must be one of"),
    ],
)
def test_choices_that_do_not_fit_are_refused(read, options, said):
    with pytest.raises(nl.InputError, match=said):
        read(PAPERS, **options)


def test_lists_of_ends_are_split_only_on_evidence(read):
    assert_edges(read('from,to\na,"b; c"\n"b|x",a\nc,a\n', directed=True), "a>b a>c b|x>a c>a")
    assert read('from,to\na@x.org,"b@x.org, c@x.org"\n').n == 3
    assert read('from,to\n"Paris, France",France\n"Rome, Italy",Italy\n').n == 4
    assert read("from,to\nsp|P1|A,sp|P2|B\nsp|P2|B,sp|P3|C\n").n == 3
    assert read('from,to\na,"b; c"\nc,a\n', split="").n == 3
    with pytest.raises(nl.InputError, match=r"a list, or one name.*option split"):
        read('from,to\na,"b; c"\nd,"e; f"\n')


def test_columns_about_an_end_go_to_the_nodes(read):
    graph = read(
        "sender,recipient,sender_office,recipient_office,size\na,b,Oslo,Riga,1\nb,c,Riga,Oslo,2\na,c,Oslo,Oslo,3\n"
    )
    assert graph.nodes.to_dict() == {"office": {"a": "Oslo", "b": "Riga", "c": "Oslo"}}
    moved = read(
        "sender,recipient,sender_office,recipient_office\na,b,Oslo,Riga\na,c,Kiel,Oslo\nc,b,Riga,Kiel\n"
    )
    assert "office" not in moved.nodes


def test_the_pupils_have_their_classes(data):
    graph = nl.read(data / "records/primaryschool.csv")
    records, classes = graph.records, graph.nodes["c"]
    assert (classes.count(), classes.nunique()) == (242, 11)
    assert (
        classes[records["source"]].to_numpy() == classes[records["target"]].to_numpy()
    ).mean() == pytest.approx(0.726, abs=5e-4)


@pytest.mark.parametrize("half", [False, True])
def test_correlations_and_distances_are_cut_at_a_threshold(read, half):
    points = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 8)), columns=list("abcdefgh")).round(1)
    points["h"] = points["a"]
    apart = points.apply(lambda one: np.sqrt(points.sub(one, axis=0).pow(2).sum()))
    for matrix, options, is_tie, column in (
        (points.corr(), {"threshold": 0.4}, lambda value: abs(value) >= 0.4, "weight"),
        (apart, {"network": "distance", "threshold": 3}, lambda value: value <= 3, "distance"),
    ):
        graph = read((matrix.where(np.tri(8, dtype=bool)) if half else matrix).to_csv(), **options)
        expected = {(u, v): matrix[u][v] for u, v in combinations(matrix, 2) if is_tie(matrix[u][v])}
        assert graph.edges.set_index(["source", "target"])[column].to_dict() == pytest.approx(expected)
        assert (graph.n, graph.directed, ("a", "h") in expected) == (8, False, True)
    assert "option threshold" in " ".join(read(points.corr().to_csv()).notes)
    assert 14 <= read(points.corr().to_csv(), network="correlation").m <= 18


@given(
    rows=st.lists(
        st.lists(st.text("ab ,\"'=#\n", max_size=5), min_size=3, max_size=3), min_size=1, max_size=6
    )
)
def test_the_quick_way_cuts_quoted_rows_as_the_careful_way_does(rows, monkeypatch):
    csv.writer(file := io.StringIO(), quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
        [["x", "y", 'z"'], *rows]
    )
    cuts = []
    for long in (0, 10**9):
        monkeypatch.setattr(delimited, "_LONG", long)
        found = delimited.split_rows(Source("t.csv", file.getvalue().encode(), ReadOptions(separator=",")))
        cuts.append((found.head(10), found.lines.tolist()))
    assert cuts[0] == cuts[1]
