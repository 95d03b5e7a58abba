"""How closely eigenvectors are solved: roughly on a large graph, unless the user asks for more."""

from typing import Any

from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.spectrum.eigenvalues import TOLERANCE, affordable_tolerance
from nodelens.components.forms.controls import controls, settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.results.numbers import percent
from nodelens.components.results.signs import signs_note
from nodelens.components.text import hint, reading
from nodelens.workspace.documents.open_graph import OpenGraph

_EXACT = Parameter("exact", "Solve to full precision", False, "This is slow.", advanced=True)


def solver_layout(opened: OpenGraph, name: str, *own: Parameter) -> Children:
    """Return the controls of the group "solver", and the slot ``name``."""
    if not opened.graph.m:
        return [reading("Without edges, the Laplacian and all its eigenvalues are 0.")]
    exact = [_EXACT] * (affordable_tolerance(opened.graph) > TOLERANCE)
    return [*controls("solver", [*own, *exact], opened.graph, opened.settings), slot(name)]


def solver_settings(opened: OpenGraph, values: Settings, *own: Parameter) -> dict[str, Any]:
    tolerance = TOLERANCE if values.get("exact") else affordable_tolerance(opened.graph)
    return settings(own, values) | {"tolerance": tolerance}


def caveats(opened: OpenGraph, error: float, weighted: bool) -> Children:
    said = "Arrows are ignored. " * opened.graph.directed
    said += (
        f"Eigenvalues are estimates, with an error {'of at most ' * (error >= 0.001)}{percent(error)}."
        * (error > 1e-6)
    )
    return [hint(said) if said else None, signs_note(opened.graph, weighted)]
