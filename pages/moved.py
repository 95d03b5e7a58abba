"""Where the pages, tabs and controls of earlier releases are now. Stored class links name them.

A lesson that names one gets a message with its new place.
"""

from typing import Any

from nodelens.algorithms.errors import InputError, quote

# By the page and the tab as they were called. A page without a tab stands for its first.
_PLACES: dict[tuple[str, ...], tuple[str, ...]] = {
    ("Inspect",): ("Explore", "Node"),
    ("Paths",): ("Explore", "Ways between", "Route"),
    ("Paths", "Route"): ("Explore", "Ways between", "Route"),
    ("Paths", "Distance"): ("Explore", "Ways between", "Distance"),
    ("Paths", "Cut"): ("Explore", "Ways between", "Minimum cut"),
    ("Paths", "Diameter"): ("Structure", "Paths", "Diameter"),
    ("Paths", "Components"): ("Structure", "Paths", "Components"),
    ("Paths", "Search"): ("Searches", "Search"),
    ("Paths", "Tour"): ("Searches", "Tour"),
    ("Paths", "Matrix and lists"): ("Searches", "Matrix and lists"),
    ("Paths", "Removal"): ("Spreading", "Removing nodes"),
    ("Paths", "Epidemic"): ("Spreading", "Epidemic"),
    ("Structure", "Size"): ("Structure", "Overview", "Size"),
    ("Structure", "Chance"): ("Structure", "Overview", "Beside chance"),
    ("Structure", "Power law"): ("Structure", "Degrees", "Power law"),
    ("Structure", "Cores"): ("Structure", "Dense parts", "Cores"),
    ("Structure", "Cliques"): ("Structure", "Dense parts", "Cliques"),
    ("Structure", "Mixing"): ("Ties", "Mixing"),
    ("Structure", "Triads"): ("Ties", "Triads"),
    ("Structure", "Signs"): ("Ties", "Signs"),
    ("Communities", "Steps"): ("Communities", "Step by step"),
    ("Communities", "Robustness"): ("Communities", "Quality", "Robustness"),
    ("Communities", "Criteria"): ("Communities", "Quality", "Criteria"),
    ("Communities", "Compare"): ("Communities", "Quality", "Agreement"),
    ("Time", "Compare"): ("Structure", "Compare", "What came and went"),
    ("Links", "Signs"): ("Links", "Predict signs"),
    ("Models", "Growth"): ("Models", "Growing hubs"),
}
_LABELS = {
    "A click seeds": "Clicking a node labels it as",
    "Seeds a class": "Seeds per class",
    "Labels a class": "Labels per class",
    "A click labels with": "Clicking a point labels it as",
    "Arcs counted": "Arrows to count",
    "Links a new node makes": "Links per new node",
    "Pupils in each": "Pupils per class",
    "Their scale": "Scale of the colours",
    "Their size": "Size of the names",
    "Their noise": "Noise of the points",
    "Share drawn": "Share of edges drawn",
    "Its values are": "The column holds",
    "Others' pull, c_u": "Weight of other nodes, c_u",
    "Seeds' pull, c_l": "Weight of the seeds, c_l",
    "Up to nodes": "Largest number of nodes",
    "Up to mean degree": "Largest mean degree",
    "Graph's weight, γ_I": "Weight of the graph, γ_I",
    "Features' share, w": "Share of the features, w",
    "Kernel's width": "Width of the kernel",
    "With weights": "Length of an edge",
    "Links, k": "How many links",
    "Gaps, besides empty cells": "Other values that mean unknown",
    "Machine": "Classifier",
    "Overlay": "Chart to compare",
    "Across": "Horizontal axis",
    "Up": "Vertical axis",
    "Seed": "Random seed",
    "Categories": "Category colours",
    "Numbers": "Number colours",
}


def _old_place(view: dict[str, Any]) -> tuple[str, ...]:
    return tuple(map(str, (view.get("page"), *view.get("tabs", [])[:1])))


def in_its_new_place(view: dict[str, Any]) -> dict[str, Any]:
    """Return a class link's view with today's page and tabs. It names its controls by ids, which last."""
    if not (place := _PLACES.get(_old_place(view))):
        return view
    page, *tabs = place
    return view | {"page": page, "tabs": [*tabs, *view.get("tabs", [])[1:]]}


def refuse_old_names(view: dict[str, Any]) -> None:
    """Raise InputError if a lesson's view names something that has moved, and say what to write."""
    if (old := _old_place(view)) in _PLACES:
        new = in_its_new_place(view)
        tabs = ", ".join(f'"{tab}"' for tab in new["tabs"])
        raise InputError(f'{" › ".join(old)} has moved. Write page = "{new["page"]}", tabs = [{tabs}].')
    for label in view.get("set", {}):
        if label in _LABELS:
            raise InputError(f"The control {quote(label)} is now called {quote(_LABELS[label])}.")
