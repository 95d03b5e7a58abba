"""What a release saved keeps opening. Each fixture was written once by its version: never write it again."""

import json
import shutil
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest

import nodelens as nl
from nodelens.formats.projects.file import VERSION, heading_of
from nodelens.formats.recipes.building import Builder
from nodelens.server import create_app
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.visitors.store import load_document

HERE = Path(__file__).parent
COOKIE, LINK = "1" * 32, "074ec45b3e66bd59cbf742aa"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(HERE / "version-1-folder", tmp_path / "data"))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.nodelens")}


def assert_is_the_log(document):
    shown, look = document.shown, document.state.look
    assert (shown.graph.n, shown.graph.m, look.edge_colour) == (5, 3, "kind")
    communities = document.whole.columns.values("community").to_dict()
    assert communities == {"ann": 0, "bo": 0, "cy": 2, "di": 3, "ed": 1, "flo": 1}  # at resolution 3
    ranks = nx.pagerank(shown.graph.to_networkx(), tol=1e-12)
    assert shown.columns.values(look.colour).to_dict() == pytest.approx(ranks, abs=1e-6)
    assert "side (filled)" in shown.columns.table()


def test_a_version_1_folder_opens_whole_and_stays_as_it_is(folder, visit):
    before = files_in(folder)
    visitor = visit(create_app(folder / "started.csv", folder), cookie=COOKIE)
    space = visitor.workspace
    started, log = space.documents.values()
    assert (space.current_document, started.state.look.node_size) == (started, 2)
    assert_is_the_log(log)
    assert (space.store.refused, files_in(folder)) == ([], before)

    assert json.loads(visitor.fetch("POST", f"api/shares/{LINK}")) == {"page": "Table"}
    assert_is_the_log(space.current_document)
    (closed,) = folder.glob("work/*/closed/*")
    assert nl.read(closed).m == 78


def test_the_first_save_keeps_the_version_1_file(folder, visit):
    before = files_in(folder)
    space = visit(create_app(None, folder), cookie=COOKIE).workspace
    path = space.store.path_of(space.current_document.id)
    for size in (3, 2):
        space.current_document.restyle({"node_size": size})
        space.save()
    assert (path.parent / "version-1" / path.name).read_bytes() == before[path]
    assert heading_of(path).version == VERSION
    assert_is_the_log(visit(create_app(None, folder), cookie=COOKIE).workspace.current_document)


def test_version_2_keeps_opening():
    document = load_document(HERE / "version-2.nodelens")
    whole, shown = document.whole.graph, document.shown
    assert whole.records["weight"].tolist() == [10, -4, 3, 7, 2]
    assert whole.records["time"][1] == pd.Timestamp("2024-02-07", tz="UTC")
    assert (whole.directed, whole.kinds, whole.m) == (True, ["loan", "gift"], 4)
    assert shown.graph.edges["weight"].tolist() == [10, 3, 2]
    assert document.positions()[1].tolist() == [-5, 7]
    assert document.state.settings == {"centrality.pagerank.damping": 0.5}
    assert shown.columns.table()["clicked seeds"].dropna().to_dict() == {"bo": "A"}
    ranks = nx.pagerank(shown.graph.to_networkx(), alpha=0.5, tol=1e-12)
    assert wait_for_jobs(lambda: shown.columns.values(document.state.look.colour)).to_dict() == pytest.approx(
        ranks
    )
    document.redo()
    assert document.state.look.node_size == 2
    while document.past:
        document.undo()
    assert document.shown.graph.records["weight"].tolist() == [10, -4, 3, -1, 2]


def test_version_2_keeps_its_history_and_its_original_when_it_is_saved_again(tmp_path, visit):
    def history(document):
        while document.future:
            document.redo()
        tables = [document.shown.graph.records.to_dict()]
        while document.past:
            document.undo()
            tables.append(document.shown.graph.records.to_dict())
        return tables

    folder = Path(shutil.copytree(HERE / "version-2-folder", tmp_path / "data"))
    space = visit(create_app(None, folder), cookie=COOKIE).workspace
    path = space.store.path_of(space.current_document.id)
    original, before = path.read_bytes(), history(space.current_document)
    space.save()
    assert (heading_of(path).version, len(before)) == (VERSION, 3)
    assert (path.parent / "version-2" / path.name).read_bytes() == original
    assert history(visit(create_app(None, folder), cookie=COOKIE).workspace.current_document) == before


def test_version_3_keeps_opening():
    document = load_document(HERE / "version-3.nodelens")
    assert [file.name for file in document.state.recipe.files] == ["may.csv", "june.csv", "staff.csv"]
    for graph in (document.whole.graph, Builder().read(document.state.recipe).graph):
        assert graph.records[["source", "target", "weight", "file"]].to_numpy().tolist() == [
            ["ann", "bo", 7, "may.csv"],
            ["bo", "cy", 2, "may.csv"],
            ["cy", "ann", 4, "june.csv"],
        ]
        assert graph.nodes["team"].to_dict() == {"ann": "x", "bo": "x", "cy": "y"}
    assert (document.shown.graph.m, document.state.look.colour) == (2, "team")
    while document.past:
        document.undo()
    assert document.whole.graph.records["weight"].tolist() == [1, 2, 3]
