import numpy as np
import pandas as pd
import pytest

import nodelens as nl
from nodelens.formats.storage.drafts import write_together
from nodelens.formats.writing import WRITERS
from nodelens.workspace.documents.file_look import FileLook
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views import appearance
from nodelens.workspace.views.export import View, exported
from nodelens.workspace.views.palettes import palette

KARATE = nl.algorithms.example("karate")


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_saved_view_opens_as_it_looked(suffix, tmp_path):
    opened = OpenGraph(KARATE)
    wait_for_jobs(lambda: opened.columns.values("community"))
    name, content = exported(opened, suffix, View("club", "degree", palette()))
    write_together({tmp_path / name: content})
    again = nl.read(tmp_path / name)
    look, nodes = FileLook.of(again, WRITERS[suffix].y_up), again.nodes.loc[KARATE.ids]
    positions = look.positions[again.positions(KARATE.ids)]
    for ours, theirs in zip(opened.positions.placement().positions().T, positions.T, strict=True):
        assert np.corrcoef(ours, theirs)[0, 1] > 0.9999
    assert set(zip(nodes["club"], nodes[look.colour], strict=True)) == {
        ("Mr. Hi", "#0072b2"),
        ("Officer", "#e69f00"),
    }
    assert nodes[look.size].rank().equals(nodes["degree"].rank())
    assert nodes["community"].tolist() == nl.algorithms.louvain(KARATE).labels.tolist()


def test_random_positions_are_told_from_a_layout_and_a_map():
    graph = nl.algorithms.watts_strogatz(400, 4, 0.05)
    scattered = pd.DataFrame(np.random.default_rng(0).random((400, 2)), graph.ids, ["x", "y"])
    assert FileLook.of(graph.with_nodes(scattered), False).is_scattered
    assert not FileLook.of(graph.with_nodes(nl.algorithms.force_layout(graph)), False).is_scattered
    cities = pd.DataFrame({"Lat": [60, 40, None], "Lon": [10, 20, 0]}, ["north", "south", "lost"])
    look = FileLook.of(nl.Graph(cities, [0], [1]), False)
    assert look.positions[:, 1].argsort().tolist() == [0, 1, 2]
    assert "1 node without a position" in look.notes()[-1]


def test_a_gradient_of_many_colours_stays_close_to_the_files():
    channels = np.random.default_rng(0).integers(0, 256, (2000, 3))
    nodes = pd.DataFrame({"color": ["rgb({}, {}, {})".format(*row) for row in channels]})
    codes, legend = appearance.colouring(nodes["color"], True, nodes)
    shown = np.array([list(bytes.fromhex(legend["colours"][code][1:])) for code in codes])
    assert abs(shown - channels).max() <= 32
