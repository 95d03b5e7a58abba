"""A graph file that is saved from a picture opens as that picture."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.formats.storage.drafts import write_together
from nodelens.formats.writing import WRITERS
from nodelens.workspace.documents.from_files import document_from, document_of
from nodelens.workspace.drawing.scene import scene_of
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.column_styles import look_in_use
from nodelens.workspace.views.export import View, exported
from nodelens.workspace.views.palettes import palette

CITIES = pd.DataFrame(
    {
        "lon": [10.7, 12.5, -3.7, 21.0, -0.1, 23.7, 2.3, 139.7, None],
        "lat": [59.9, 41.9, 40.4, 52.2, 51.5, 38.0, 48.9, 35.7, None],
    },
    ["Oslo", "Rome", "Madrid", "Warsaw", "London", "Athens", "Paris", "Tokyo", "Atlantis"],
)


def drawn(document):
    return scene_of(document.shown, look_in_use(document.shown), (1000, 600))


def saved(document, suffix, view, folder):
    name, content = exported(document.shown, suffix, view)
    write_together({folder / name: content})
    return folder / name


def places(document):
    return pd.DataFrame(drawn(document).points, document.shown.graph.ids).sort_index()


def test_a_gexf_has_the_tints_of_the_edges(tmp_path):
    document = document_of(alg.example("karate"))
    groups = wait_for_jobs(lambda: document.shown.columns.values("community"))
    path = saved(document, ".gexf", View("community", "", palette()), tmp_path)
    again = nl.read(path)
    for source, target, colour in again.edges[["source", "target", "color"]].to_numpy():
        inside = groups[source] == groups[target]
        assert colour == (again.nodes["color"][source] if inside else palette()["hue-254"])
    assert sorted(drawn(document_from([path])).edges.colours) == sorted(drawn(document).edges.colours)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_saved_map_is_a_map_with_its_dragged_node(suffix, tmp_path):
    document = document_of(nl.Graph(CITIES, range(8), range(1, 9)))
    document.shown.positions.placement().move(1, 0.5, 0.25)
    again = document_from([saved(document, suffix, View("", "", palette()), tmp_path)])
    assert len(drawn(again).outlines) == len(drawn(document).outlines) > 100
    assert np.allclose(places(again), places(document), atol=0.1)
    assert "bottom row: 1 node without a place, and without their edges" in drawn(again).notes


def test_a_part_of_a_world_map_is_still_a_map_and_a_layout_is_none(tmp_path):
    document = document_of(nl.Graph(CITIES, range(8), range(1, 9)))
    document.filter([{"kind": "selection", "nodes": ["Tokyo", "Atlantis"], "invert": True}], "hide")
    assert not [note for note in drawn(document).notes if "bottom row" in note]
    view = View("", "", palette())
    assert drawn(document_from([saved(document, ".gexf", view, tmp_path)])).outlines
    document.lay_out([np.random.default_rng(0).normal(size=(7, 2))])
    wait_for_jobs(document.shown.positions.placement().settled)
    assert not drawn(document_from([saved(document, ".gexf", view, tmp_path)])).outlines


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("view", [None, View("", "", palette())])
def test_the_dashboard_saves_a_files_positions_upright(suffix, view, tmp_path):
    network = nx.path_graph(["top", "middle", "bottom"])
    for node, x, y in [("top", 0.0, 9.0), ("middle", 5.0, 4.0), ("bottom", 1.0, 0.0)]:
        network.nodes[node]["viz"] = {"position": {"x": x, "y": y, "z": 0.0}}
    nx.write_gexf(network, tmp_path / "first.gexf")
    (tmp_path / "out").mkdir()
    path = saved(document_from([tmp_path / "first.gexf"]), suffix, view, tmp_path / "out")
    for document in (document_from([path]), document_of(nl.read(path))):
        assert places(document)[1].sort_values().index.tolist() == ["top", "middle", "bottom"]
