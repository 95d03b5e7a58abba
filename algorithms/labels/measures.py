"""Labelling, as the registry lists it. Besides a method's own, the settings say what is known."""

from typing import Any

from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.labels.filling import fill_labels, with_labels
from nodelens.algorithms.labels.propagate import propagate
from nodelens.algorithms.measure import Measure, Output, Settings, without


def _spread_keywords(settings: Settings, graph: Variable) -> dict[str, Any]:
    """Return the keywords for ``propagate``. A seed that a filter or an edit has taken away is left out."""
    seeds = {node: label for node, label in settings["seeds"].items() if node in graph.value.ids}
    return {"labels": Variable("seeds", seeds), **without("seeds")(settings, graph)}


def _spread_outputs(result: Expression, settings: Settings) -> list[Output]:
    if settings.get("numeric"):
        return [Output("predicted", result.attribute("labels"))]
    return [
        Output("predicted", result.attribute("labels"), "category"),
        Output("confidence", result.attribute("confidence")),
    ]


def _fill_keywords(settings: Settings, graph: Variable) -> dict[str, Any]:
    column = graph.attribute("nodes").item(settings["column"])
    if settings["given"]:
        column = Variable("known", call(with_labels, column, settings["given"]))
    return {"column": column, **without("column", "given", "dates")(settings, graph)}


def _fill_outputs(result: Expression, settings: Settings) -> list[Output]:
    table = result.attribute("table")
    name = settings.get("column")
    if settings.get("numeric"):
        if settings.get("dates"):
            return [Output(f"predicted {name}", table.item("label"), "time")]
        return [Output(f"predicted {name}", table.item("label"), "number")]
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
    outputs=_spread_outputs,
    keywords=_spread_keywords,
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
    outputs=_fill_outputs,
    keywords=_fill_keywords,
    needs="a choice",
    reads_columns=True,
    in_menus=False,
)
MEASURES = (SPREAD, FILL)
