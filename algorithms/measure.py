"""A measure or a model is declared once. Its controls and its help derive from the declaration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from nodelens.algorithms.graph import Graph


@dataclass(frozen=True)
class Parameter:
    """One keyword of a function: a switch (bool), a choice, a slider (with ``span``) or a typed number."""

    name: str
    label: str
    default: Any
    help: str = ""
    span: tuple[float, float, float] | None = None  # a slider's lowest value, highest value and step
    logarithmic: bool = False
    choices: Mapping[str, str] = field(default_factory=dict)
    needs: Literal["weighted", "directed"] | None = None
    advanced: bool = False

    def applies_to(self, graph: Graph | None) -> bool:
        return self.needs is None or bool(getattr(graph, self.needs, False))


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    meaning: str
    formula: str
    function: Callable[..., Any]
    parameters: tuple[Parameter, ...] = ()
    can_sample: bool = False  # takes samples=, for an estimate where the exact run is slow
    rank: int = 100  # its place in a menu


SEED = Parameter("seed", "Seed", 0, "The same seed gives the same result.")
WEIGHTS_AS_STRENGTHS = Parameter(
    "weighted", "Use weights", True, "A heavier edge is a stronger tie.", needs="weighted"
)
