"""Work on a summed log outlasts a restart and the log itself, and no file can name a path to open."""

import json
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

import nodelens as nl
from nodelens.algorithms import limits
from nodelens.formats.logs.network import FIRST_ROW
from nodelens.formats.logs.pair_rows import rows_of_records
from nodelens.formats.options import ReadOptions
from nodelens.formats.projects.file import read_own_project, write_for_others, write_project
from nodelens.formats.recipes.building import Builder, Recipe
from nodelens.formats.recipes.finding import files_at
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.recipes.revising import with_more_rows, with_options
from nodelens.formats.recipes.steps import RemoveNodes, RenameNode, WeighByCount
from nodelens.workspace.documents.from_files import document_from
from nodelens.workspace.documents.recipe_file import write_recipe
from nodelens.workspace.documents.script_start import start_of
from nodelens.workspace.documents.sharing import copy_to_share


def write_log(path, month):
    rows = [
        (f"p{row % 5}", f"p{row % 7}", f"2023-{month}-{1 + row % 28:02} 10:00", f"private {row}")
        for row in range(700)
    ]
    table = pd.DataFrame(rows, columns=["sender", "receiver", "time", "remark"])
    table.to_csv(path, index=False)
    return table


@pytest.fixture
def document(tmp_path):
    write_log(tmp_path / "october.csv", 10)
    opened = document_from([tmp_path / "october.csv"], step="week", where=["time>=2023-10-03"])
    opened.edit(RenameNode("p1", "Ada"))
    opened.edit(RemoveNodes(("p6",)))
    yield opened
    opened.close()


def rows_of(work, one, other):
    records = work.graph.records.query("source == @one and target == @other")
    return rows_of_records(work.recipe.reading.summed, records[FIRST_ROW].to_numpy()).rows


def test_after_a_restart_rows_are_fetched_under_a_new_name_until_the_log_changes(document, tmp_path):
    (tmp_path / "own").write_bytes(write_project(document.project(with_history=True), is_own=True))
    work = read_own_project(tmp_path / "own")
    table = pd.read_csv(tmp_path / "october.csv")
    expected = table.query("sender == 'p1' and receiver == 'p2' and time >= '2023-10-03'")
    assert rows_of(work, "Ada", "p2")["remark"].tolist() == expected["remark"].tolist()
    write_log(tmp_path / "october.csv", 11)
    with pytest.raises(nl.InputError, match="has changed since it was summed"):
        rows_of(work, "Ada", "p2")
    assert "p6" in Builder().build(work.past[0].recipe).graph.ids


def test_an_uploaded_file_cant_make_the_server_read_a_log(document, tmp_path):
    (tmp_path / "sent.nodelens").write_bytes(write_project(document.project(), is_own=True))
    work = nl.read_work(tmp_path / "sent.nodelens")
    assert work.graph.m == document.whole.graph.m
    with pytest.raises(nl.InputError, match="isn't here"):
        Builder().read(with_options(work.recipe, {"step": "day"}))
    (tmp_path / "own").write_bytes(write_project(work, is_own=True))
    with pytest.raises(nl.InputError, match="isn't here"):
        rows_of(read_own_project(tmp_path / "own"), "Ada", "p2")


@pytest.mark.parametrize("option", ["scheduler", "query"])
def test_a_recipe_cant_name_a_host_or_a_query(document, tmp_path, option):
    recipe = json.loads(write_recipe(document.project()))
    recipe["reading"]["options"][option] = "anything"
    (tmp_path / "a.recipe.json").write_text(json.dumps(recipe))
    with pytest.raises(nl.InputError, match="reading option"):
        nl.run(tmp_path / "a.recipe.json", tmp_path / "october.csv")


@pytest.mark.parametrize("with_sources", [False, True])
def test_shared_work_has_no_path_and_runs_on_the_next_log(document, tmp_path, with_sources):
    document.edit(WeighByCount())
    (tmp_path / "work.nodelens").write_bytes(write_for_others(copy_to_share(document, with_sources)))
    assert tmp_path.name not in zipfile.ZipFile(tmp_path / "work.nodelens").read("nodelens.json").decode()
    table = write_log(tmp_path / "november.csv", 11)
    if with_sources:
        graph = nl.run(tmp_path / "work.nodelens", tmp_path / "november.csv").graph
        assert graph.weights.sum() == len(table.query("receiver != 'p6'"))
        assert graph.records["time"].nunique() == 5


def test_the_script_sums_the_log_alike(document, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"nl": nl, "alg": nl.algorithms}
    exec("\n".join(start_of(document.shown, {"g"})), names)
    pd.testing.assert_frame_equal(names["g"].records, document.shown.graph.records)


def test_a_copy_doesnt_name_whom_a_test_left_out(tmp_path):
    write_log(tmp_path / "log.csv", 10)
    document = document_from(
        [tmp_path / "log.csv"], where=["Sender != p3", "receiver!=p3", "time<2023-10-20"]
    )
    (tmp_path / "work.nodelens").write_bytes(write_for_others(copy_to_share(document)))
    document.close()
    manifest = zipfile.ZipFile(tmp_path / "work.nodelens").read("nodelens.json").decode()
    assert ("p3" in manifest, "time<2023-10-20" in manifest) == (False, True)


@pytest.mark.parametrize("method", ["rhythm", "burstiness", "rings", "fans", "evaluate_forecast"])
def test_what_needs_the_order_of_the_rows_refuses_their_sums(document, method):
    with pytest.raises(nl.InputError, match="summed by week"):
        getattr(nl.algorithms, method)(document.whole.graph)


def test_work_that_convert_saved_reads_the_next_log_alike(tmp_path):
    write_log(tmp_path / "october.csv", 10)
    table = write_log(tmp_path / "november.csv", 11)
    flags = "--step", "month", "--where", "sender=p1,p2"
    command = [sys.executable, "-m", "nodelens", "convert", "october.csv", "work.nodelens", *flags]
    subprocess.run(command, cwd=tmp_path, check=True)
    work = nl.run(tmp_path / "work.nodelens", tmp_path / "november.csv")
    assert work.graph.records["count"].sum() == table["sender"].isin(["p1", "p2"]).sum()
    assert any(said.startswith("Summed 280 rows by pair and month") for said in work.changes)


def test_rows_that_would_skip_the_tests_of_a_log_are_not_added(document, tmp_path):
    write_log(tmp_path / "november.csv", 11)
    with pytest.raises(nl.InputError, match="is a summed log"):
        with_more_rows(document.state.recipe, files_at(tmp_path / "november.csv"))


def test_a_saved_span_that_the_next_log_lacks_is_named(document, tmp_path):
    (tmp_path / "a.recipe.json").write_bytes(write_recipe(document.project()))
    write_log(tmp_path / "september.csv", "09")
    with pytest.raises(nl.InputError, match="No row of the log passes time >= 2023-10-03"):
        nl.run(tmp_path / "a.recipe.json", tmp_path / "september.csv")


@pytest.mark.parametrize("options", [{}, {"step": "week"}])
def test_a_node_table_that_is_uploaded_with_a_log_is_joined(tmp_path, monkeypatch, options):
    table = write_log(tmp_path / "october.csv", 10)
    table.drop(columns="remark").to_parquet(tmp_path / "october.parquet")
    (tmp_path / "people.csv").write_text(
        "id,team\n" + "".join(f"p{one},{'ab'[one % 2]}\n" for one in range(7))
    )
    monkeypatch.setattr(limits, "EDGES", 600)
    monkeypatch.setattr("nodelens.formats.logs.log._SAMPLED_ROWS", 300)
    uploads = files_at([tmp_path / "people.csv", tmp_path / "october.parquet"])
    graph = Builder().read(Recipe(Reading(uploads, options=ReadOptions(**options)))).graph
    assert graph.records["count"].sum() == 700
    assert graph.nodes["team"].to_dict() == {f"p{one}": "ab"[one % 2] for one in range(7)}
