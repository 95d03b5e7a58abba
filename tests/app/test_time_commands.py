"""Time on the command line, in a GIF, in a report and in a saved file."""

import io

import pandas as pd
import pytest
from PIL import Image
from typer.testing import CliRunner

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.cli import cli
from nodelens.commands.over_time import Topic
from nodelens.formats.projects.file import write_project
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views import timeline

DAY = alg.school_day(3, 12)


@pytest.fixture
def log(tmp_path):
    DAY.records.drop(columns="weight").to_csv(tmp_path / "day.csv", index=False)
    return str(tmp_path / "day.csv")


def printed(*arguments):
    result = CliRunner().invoke(cli, list(arguments), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize("topic", Topic)
def test_each_table_is_printed(log, topic):
    table = pd.read_csv(
        io.StringIO(
            printed(
                "time", log, "--show", topic, "--every", "30min", *["--from", "A1"] * (topic == "arrival")
            )
        )
    )
    lengths = {
        "snapshots": 5,
        "changes": 4,
        "rhythm": 7,
        "burstiness": 36,
        "ranks": 180,
        "groups": 180,
        "arrival": 36,
        "forecast": 4,
    }
    assert len(table) == lengths[topic] if topic in lengths else len(table) > 2


def test_two_files_are_compared(log):
    assert set(pd.read_csv(io.StringIO(printed("compare", log, log)))["change"]) == {"stayed"}


def test_a_gif_has_a_picture_for_each_window(log, tmp_path):
    printed("draw", log, "-o", str(tmp_path / "day.gif"), "--every", "30min", "--width", "400")
    with Image.open(tmp_path / "day.gif") as played:
        assert (played.n_frames, played.width) == (5, 400)


def test_the_report_covers_time(log, tmp_path):
    printed("report", log, "-o", str(tmp_path / "day.html"))
    page = (tmp_path / "day.html").read_text("utf-8")
    sections = page[page.index('<div class="sections">') :].partition("<script>")[0]
    assert all(
        f"alg.{name}(" in sections
        for name in (
            "snapshots",
            "rhythm",
            "centrality_over_time",
            "communities_over_time",
            "compare_graphs",
            "earliest_arrival",
            "attachment",
            "evaluate_forecast",
        )
    )
    assert 'class="problem"' not in sections


def test_the_window_works_after_other_filters_and_is_saved_and_undone(tmp_path):
    document = Document(OpenGraph(DAY))
    document.filter([{"kind": "categories", "column": "class", "values": ["class A", "class B"]}], "filter")
    two_classes = document.shown.graph
    timeline.change_timeline(document, {"every": "30min"})
    timeline.change_timeline(document, {"window": [1, 2]})
    expected = two_classes.between("2024-09-02 09:30", "2024-09-02 10:00")
    assert document.shown.graph.records.equals(expected.records)
    state = timeline.state_of(document)
    assert (state["window"], sum(state["counts"])) == ((1, 2), len(two_classes.records))
    (tmp_path / "a.nodelens").write_bytes(write_project(document.project()))
    work = nl.read_work(tmp_path / "a.nodelens")
    assert (work.filtered.m, work.unwindowed.m) == (expected.m, two_classes.m)
    document.undo()
    assert timeline.state_of(document)["window"] is None


def test_the_timeline_says_what_it_leaves_out():
    records = DAY.records
    records.loc[0, "time"], records.loc[1, "time"] = pd.Timestamp("1900-01-01", tz="UTC"), pd.NaT
    graph = nl.Graph.from_pandas(records)
    state = timeline.state_of(Document(OpenGraph(graph)))
    assert state["note"] == "Not on the timeline: 1 record without a time and 1 time far from the rest"
    assert sum(state["counts"]) == len(records) - 2
