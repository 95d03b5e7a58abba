"""Pictures without a browser, and the parts of a look that the canvas shares with them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from defusedxml import ElementTree
from matplotlib.path import Path
from PIL import Image
from pypdf import PdfReader
from typer.testing import CliRunner

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.declarations.registry import measures
from nodelens.algorithms.filters.kinds import Range
from nodelens.cli import cli
from nodelens.pages.tools.filter_forms import Stops
from nodelens.server import create_app
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.look import Look
from nodelens.workspace.documents.look_file import write_look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.drawing.scene import scene_of
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views import column_styles, scenery
from nodelens.workspace.views.filter_suggestions import suggestions_for

KARATE = alg.example("karate")
SVG = "{http://www.w3.org/2000/svg}"


def opened_with(graph, **look):
    document = Document(OpenGraph(graph))
    document.restyle(look)
    return document.shown


def scene(graph, **look):
    opened = opened_with(graph, **look)
    return scene_of(opened, column_styles.look_in_use(opened), (1000, None))


def texts(path):
    return [one.text for one in ElementTree.parse(path).iter(f"{SVG}text")]


def test_three_formats_hold_the_names_and_the_legend_as_text(tmp_path):
    odd = "<b>$x$ & 100%"
    names = pd.Series("n" + KARATE.ids, KARATE.ids).replace("n0", odd)
    for suffix in ("svg", "pdf", "png"):
        nl.draw(KARATE, tmp_path / f"a.{suffix}", "club", "pagerank", names, title="A club", pixels=900)
    assert {odd, "n33", "Mr. Hi", "Officer", "A club"} <= set(texts(tmp_path / "a.svg"))
    [page] = PdfReader(tmp_path / "a.pdf").pages
    assert all(text in page.extract_text() for text in (odd, "Officer", "size: pagerank"))
    assert not page.images
    with Image.open(tmp_path / "a.png") as picture:
        assert (picture.width, picture.getpixel((0, 0))) == (900, (255, 255, 255, 255))


def test_many_edges_stay_vectors_and_a_backbone_says_how_many_it_draws(tmp_path):
    graph = alg.planted_partition(4, 60, 0.7, 0.02)
    for share, count in ((1, graph.m), (0.25, round(graph.m / 4))):
        tree = ElementTree.parse(nl.draw(graph, tmp_path / "a.svg", backbone=share))
        assert len(tree.find(f".//{SVG}g[@id='edges']")) == count
        assert tree.find(f".//{SVG}image") is None
    assert any(f"backbone: {count:,} of {graph.m:,} edges" in text for text in texts(tmp_path / "a.svg"))
    assert len(scene(graph).edges.ends) < graph.m / 2
    assert len(scene(KARATE).edges.ends) == KARATE.m


@pytest.mark.parametrize(
    "wrong",
    [
        {"colour": "nope"},
        {"edge_size": "nope"},
        {"shape": "degree"},
        {"picked": {"a": "url(x)"}},
        {"ranges": {"degree": [3, 1]}},
        {"look": "nope.json"},
        {"glow": 1},
    ],
)
def test_a_wrong_setting_is_refused_and_nothing_is_written(wrong, tmp_path):
    with pytest.raises(nl.InputError):
        nl.draw(KARATE, tmp_path / "a.svg", **wrong)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("graph", [nl.Graph([], [], []), nl.Graph("a", [0], [0]), nl.Graph("ab", [], [])])
def test_the_smallest_graphs_are_drawn(graph, tmp_path):
    path = nl.draw(
        graph, tmp_path / "a.svg", bundled=True, curved=True, edge_label="weight", shape="community"
    )
    assert set(graph.ids) <= set(texts(path))


def test_picked_colours_shapes_and_ranges():
    drawn = scene(
        KARATE, colour="club", picked={"club: Officer": "#123456"}, shape="club", ranges={"degree": [2, 6]}
    )
    officers, degrees = (KARATE.nodes["club"] == "Officer").to_numpy(), KARATE.adjacency().degrees()
    assert ((drawn.colours == "#123456") == officers).all()
    assert (drawn.shapes == officers).all()
    assert drawn.shares == pytest.approx(np.sqrt((degrees.clip(2, 6) - 2) / 4))
    assert drawn.notes == ["size: degree, 2 to 6, clipped", "club: ● Mr. Hi, ■ Officer"]


def test_curves_part_the_kinds_of_one_pair():
    ties = pd.DataFrame({"source": list("aab"), "target": list("bbc"), "kind": ["work", "kin", "kin"]})
    edges = scene(nl.Graph.from_pandas(ties, kind="kind"), edge_colour="kind", curved=True).edges
    assert sorted(zip(map(tuple, edges.ends.tolist()), edges.colours, strict=True)) == [
        ((0, 1), "#0072b2"),
        ((0, 1), "#e69f00"),
        ((1, 2), "#0072b2"),
    ]
    assert sorted(edges.lanes) == [0, 0, 1]


def test_a_saved_look_dresses_another_graph_from_the_command_line(tmp_path):
    (tmp_path / "a.look.json").write_bytes(
        write_look(replace(Look(), colour="pagerank", size="", title="Not this"))
    )
    nl.write(KARATE, tmp_path / "club.graphml")
    asked = [
        "draw",
        f"{tmp_path}/club.graphml",
        "-o",
        f"{tmp_path}/a.svg",
        "--look",
        f"{tmp_path}/a.look.json",
    ]
    assert CliRunner().invoke(cli, asked).exit_code == 0
    found = texts(tmp_path / "a.svg")
    assert "pagerank" in found
    assert not any(text.startswith(("size", "Not this")) for text in found)


def test_airports_stand_on_their_land(data):
    opened = opened_with(nl.read([data / "records/routes.dat", data / "records/airports.dat"]))
    outlines, routes = wait_for_jobs(lambda: scenery.map_of(opened))
    graph, positions = opened.graph, opened.positions.placement().settled()

    def land_of(code):
        return [
            at
            for at, outline in enumerate(outlines)
            if Path(outline).contains_point(positions[graph.ids.get_loc(code)])
        ]

    assert land_of("DEN") == land_of("ATL") != land_of("MAD") != land_of("ASP")
    assert len(land_of("DEN")) == len(land_of("MAD")) == len(land_of("ASP")) == 1
    placed = np.isfinite(routes[:, 0, 0])
    assert placed.mean() > 0.95
    assert np.allclose(routes[placed, 0], positions[graph.sources[placed]], atol=1e-2)
    assert np.allclose(routes[placed, -1], positions[graph.targets[placed]], atol=1e-2)


@pytest.mark.parametrize(
    "name",
    ["records/soc-sign-bitcoinotc.csv", "networks/polblogs.gml", "formats/Padgett_Florentine_Families.paj"],
)
def test_each_suggested_filter_leaves_what_it_says(data, name):
    graph = nl.read(data / name)
    suggested = suggestions_for(opened_with(graph))
    assert len(suggested) >= 3
    for one in suggested:
        left = alg.filter_graph(graph, [one.filter])
        assert (left.n, left.m) == one.leaves[:2] != (graph.n, graph.m)


@pytest.mark.parametrize(
    "values",
    [np.arange(500) % 7, np.random.default_rng(0).pareto(1, 500), np.random.default_rng(0).normal(size=500)],
)
def test_a_histogram_counts_every_value_once(values):
    graph = alg.erdos_renyi(500, 0.01)
    stops = Stops.of(
        Range(column="x"),
        opened_with(graph.with_nodes(pd.DataFrame({"x": values}, graph.ids))),
    )
    nearest = abs(values[:, None] - np.array(stops.values)).argmin(axis=1)
    assert stops.counts == np.bincount(nearest, minlength=len(stops.values)).tolist()
    assert max(stops.counts) < 150


def test_the_search_box_knows_every_centrality(visit):
    visitor = visit(create_app(KARATE))
    places = visitor.client.get(f"/api/graphs/{visitor.workspace.current}/places").json["places"]
    found = {place["text"]: (place["page"], place["tabs"]) for place in reversed(places)}
    assert all(one.title in found for one in measures("centrality").values())
    assert found["Always name"] == ("Look", ["Style"])
