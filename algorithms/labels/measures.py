"""Labelling, as the registry lists it. Besides a method's own, the settings say what is known."""

from typing import Any

from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.labels.filling import fill_labels, with_labels
from nodelens.algorithms.labels.propagate import propagate
from nodelens.algorithms.measure import Measure, Output, Settings, without


def _seeded(settings: Settings, graph: Variable) -> dict[str, Any]:
    """A seed that a filter or an edit has taken away is left out."""
    seeds = {node: label for node, label in settings["seeds"].items() if node in graph.value.ids}
    return {"labels": Variable("seeds", seeds), **without("seeds")(settings, graph)}


def _predicted(result: Expression, settings: Settings) -> list[Output]:
    if settings.get("numeric"):
        return [Output("predicted", result.attribute("labels"))]
    return [
        Output("predicted", result.attribute("labels"), "category"),
        Output("confidence", result.attribute("confidence")),
    ]


def _known(settings: Settings, graph: Variable) -> dict[str, Any]:
    column = graph.attribute("nodes").item(settings["column"])
    if settings["given"]:
        column = Variable("known", call(with_labels, column, settings["given"]))
    return {"column": column, **without("column", "given", "dates")(settings, graph)}


def _filled(result: Expression, settings: Settings) -> list[Output]:
    table = result.attribute("table")
    name = settings.get("column")
    if settings.get("numeric"):
        return [
            Output(f"predicted {name}", table.item("label"), "time" if settings.get("dates") else "number")
        ]
    return [
        Output(f"predicted {name}", table.item("label"), "category"),
        Output(f"{name} confidence", table.item("confidence")),
    ]


SPREAD = Measure(
    "spread",
    "Spread labels",
    "A few seeds pass their labels on along the edges.",
    "Each method has a formula of its own.",
    propagate,
    topic="labels",
    outputs=_predicted,
    keywords=_seeded,
    needs="a choice",
    in_menus=False,
)
FILL = Measure(
    "fill",
    "Filled gaps",
    "A column's known labels predict its missing ones.",
    "Each method has a formula of its own.",
    fill_labels,
    topic="labels",
    outputs=_filled,
    keywords=_known,
    needs="a choice",
    reads_columns=True,
    in_menus=False,
)
MEASURES = (SPREAD, FILL)
