"""On a large graph, searches start from a sample of the nodes unless the user asks for all."""

from typing import Any

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Measure, Parameter, Settings
from nodelens.algorithms.paths.sampling import affordable_samples
from nodelens.components.forms.controls import settings


def exact_switch(graph: Graph) -> tuple[Parameter, ...]:
    samples = affordable_samples(graph)
    if samples is None:
        return ()
    return (
        Parameter(
            "exact", "Exact run", False, f"Search from every node, not from {samples:,}. This is slow."
        ),
    )


def samples_for(graph: Graph, values: Settings, prefix: str = "") -> int | None:
    if values.get(f"{prefix}exact"):
        return None
    return affordable_samples(graph)


def measure_settings(measure: Measure, values: Settings, prefix: str = "") -> dict[str, Any]:
    """Return a measure's settings, from the controls of its parameters and its exact switch."""
    chosen = settings(measure.parameters, values, prefix)
    if measure.can_sample:
        chosen["exact"] = bool(values.get(f"{prefix}exact"))
    return chosen
