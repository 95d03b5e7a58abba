"""A log in the dashboard: its records are listed, filtered, edited and exported."""

import io
import json

import pandas as pd
import pytest

import nodelens as nl
from nodelens.server import create_app

LOG = b"""payer,payee,date,kind,amount
ann,bo,2024-01-05,loan,10
ann,bo,2024-02-07,gift,-4
bo,cy,2024-02-29,loan,3
cy,ann,2024-03-01,gift,-1
"""


@pytest.fixture
def visitor(visit):
    visitor = visit(create_app())
    visitor.upload("log.csv", LOG)
    return visitor


def route(visitor, path):
    return f"api/graphs/{visitor.value('page-graph', 'data')}/{path}"


def table(visitor, name):
    return pd.read_csv(io.BytesIO(visitor.fetch("GET", route(visitor, f"tables/{name}.csv"))))


def weights(visitor):
    return table(visitor, "edges").set_index(["source", "target"])["weight"].to_dict()


def test_a_span_of_time_chooses_records_in_one_round_trip(visitor):
    assert weights(visitor) == {("ann", "bo"): 6, ("bo", "cy"): 3, ("cy", "ann"): -1}
    visitor.go("/filter")
    visitor.set("add-filter", "value", "time:")
    for end in ("low", "high"):
        before = visitor.round_trips
        visitor.set({"filter": 0, "field": end}, "value", "2024-02")
        assert visitor.round_trips - before == 1
    assert "3 nodes and 2 edges, from 2 records" in visitor.text()
    assert weights(visitor) == {("ann", "bo"): -4, ("bo", "cy"): 3}


def test_kinds_choose_records(visitor):
    visitor.go("/filter")
    visitor.set("add-filter", "value", "kinds:")
    visitor.set({"filter": 0, "field": "values"}, "value", ["=loan"])
    assert weights(visitor) == {("ann", "bo"): 10, ("bo", "cy"): 3}
    assert table(visitor, "records")["weight"].tolist() == [10, 3]


def test_the_table_filters_records_by_day(visitor):
    test = {
        "filterType": "date",
        "type": "inRange",
        "dateFrom": "2024-02-07 00:00:00",
        "dateTo": "2024-02-29 00:00:00",
    }
    visitor.go("/table")
    visitor.set("sheet-kind", "value", "records")
    columns = [
        one for group in visitor.value("sheet", "columnDefs") for one in group.get("children", [group])
    ]
    (dates,) = (one["field"] for one in columns if one["headerName"] == "date")
    asked = {"kind": "records", "startRow": 0, "filterModel": {dates: test}}
    assert json.loads(visitor.fetch("POST", route(visitor, "rows"), json=asked))["said"] == "2 of 4 records"


def test_a_merged_weight_is_edited_through_its_records(visitor):
    cell = {"column": "weight", "text": "1"}
    with pytest.raises(RuntimeError, match="comes from 2 records"):
        visitor.fetch(
            "POST", route(visitor, "edits/edge-cell"), json=cell | {"source": "ann", "target": "bo"}
        )
    visitor.fetch("POST", route(visitor, "edits/record-cell"), json=cell | {"record": 1})
    visitor.go("/table")
    assert weights(visitor)["ann", "bo"] == 11


def test_saved_work_has_every_record(visitor, tmp_path):
    (tmp_path / "log.csv").write_bytes(LOG)
    (tmp_path / "log.nodelens").write_bytes(visitor.fetch("GET", route(visitor, "export?suffix=.nodelens")))
    pd.testing.assert_frame_equal(
        nl.read(tmp_path / "log.nodelens").records, nl.read(tmp_path / "log.csv").records
    )


def test_counts_become_weights_that_follow_the_filters(visitor):
    visitor.upload("calls.csv", b"caller,callee,year\na,b,2001\na,b,2002\na,b,2003\nb,c,2003\n")
    visitor.set("weigh-by-count", "n_clicks", 1)
    assert weights(visitor) == {("a", "b"): 3, ("b", "c"): 1}
    visitor.go("/filter")
    visitor.set("add-filter", "value", "time:")
    visitor.set({"filter": 0, "field": "low"}, "value", 2002)
    assert weights(visitor) == {("a", "b"): 2, ("b", "c"): 1}
