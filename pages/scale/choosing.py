"""The points that every tab of Scale works on."""

from dataclasses import replace
from typing import Any

from dash import html

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.expressions import NUMPY, Variable, call
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.measure import SEED, Parameter, Settings
from nodelens.algorithms.scale.clouds import CLOUDS, point_cloud
from nodelens.algorithms.streams.sources import first_labels_per_class
from nodelens.components.forms.controls import controls, settings
from nodelens.components.forms.sources import own_column, row_variables, source_menu
from nodelens.components.frame.callback_types import Children
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning.classed_rows import ClassedRows, rows_of

_DRAWING = (
    Parameter("n", "Generated points", 300_000, span=(1000, 3_000_000, 1), logarithmic=True),
    Parameter("per_class", "Labels per class", 3, span=(1, 200, 1), logarithmic=True),
    replace(SEED, help="Another number draws other points and labels."),
)


def layout(opened: OpenGraph) -> Children:
    return [
        html.Div(
            controls("scale", [source_menu(opened, "Points", CLOUDS), *_DRAWING], None, opened.settings),
            className="pair",
        )
    ]


def chosen_rows(opened: OpenGraph, values: Settings) -> tuple[ClassedRows, Array, tuple[Any, ...]]:
    """Return the shuffled rows, the class that each is shown with or −1, and a key for jobs on them."""
    source, n, per_class, seed = key = tuple(
        settings([source_menu(opened, "Points", CLOUDS), *_DRAWING], values).values()
    )

    def draw() -> tuple[ClassedRows, Array]:
        column = own_column(source)
        if column:
            rows = rows_of(opened, column).shuffled(seed)
        else:
            rows = ClassedRows.drawn(*point_cloud(source, n, seed))
        return rows, first_labels_per_class(rows.classes, whole_number("Labels per class", per_class, 1))

    if opened.results.jobs.latest("cloud")[0] not in (None, key):
        opened.results.jobs.clear("cloud")  # millions of points are too many to keep several sets of
    return *opened.results.jobs.result("cloud", key, "Drawing points", draw), key


def chosen_variables(opened: OpenGraph, key: tuple[Any, ...]) -> tuple[Variable, Variable, Variable]:
    """Return the points, their classes and the given ones, for a script. ``key`` is from ``chosen_rows``."""
    source, n, per_class, seed = key
    points, classes = row_variables(opened, source, call(point_cloud, source, n, seed))
    if own_column(source):
        shuffler = NUMPY.attribute("random").method("default_rng", seed)
        order = Variable("order", shuffler.method("permutation", opened.variable.attribute("n")))
        points = points.item(order)
        classes = classes.item(order)
    named = Variable("classes", classes)
    return (
        Variable("points", points),
        named,
        Variable("given", call(first_labels_per_class, named, per_class)),
    )
