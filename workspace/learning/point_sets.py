"""Tables as points. The search for neighbours is the slow part, so it is kept with each graph."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from nodelens.algorithms.attributes.features import describing_columns
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.points.similarity import Points, default_columns
from nodelens.formats.options import ReadOptions
from nodelens.formats.reading import read_features
from nodelens.formats.recipes.files import SourceFile
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import pixel_columns

FROM_A_TABLE = "from a table"  # a setting
_kept: WeakKeyDictionary[Graph, tuple[Any, Points]] = WeakKeyDictionary()


def usual_columns(table: pd.DataFrame) -> list[str]:
    return default_columns(table) or describing_columns(table)


def usual_scale(table: pd.DataFrame) -> str:
    """Return how a table's columns are scaled by default.

    Pixels share one unit, and scaling would blow up the corners that are nearly always blank.
    """
    return "none" if pixel_columns(table) else "auto"


def is_from_a_table(opened: OpenGraph) -> bool:
    """Return whether the graph links similar rows. The pages that learn from rows then start with those."""
    return bool(opened.settings.get(FROM_A_TABLE))


def points_of(graph: Graph, columns: Sequence[str], scale: str, metric: str, missing: str) -> Points:
    """Return the graph's node table as points."""
    asked = tuple(columns), scale, metric, missing
    if graph in _kept and _kept[graph][0] == asked:
        return _kept[graph][1]
    return Points(graph.nodes, *asked)


def graph_of_table(files: Sequence[SourceFile]) -> Graph:
    """Return the graph that links a table's similar rows, with the usual settings."""
    table, notes = read_features([file.load() for file in files], ReadOptions())
    asked = tuple(usual_columns(table)), usual_scale(table), "euclidean", "mean"
    points = Points(table, *asked)
    graph = points.graph(name=files[0].name)
    for note in (*notes, "The Points page can link the rows in other ways."):
        graph = graph.with_note(note)
    _kept[graph] = asked, points
    return graph
