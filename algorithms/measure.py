"""A measure or a model is declared once. Its controls, help, columns and Python derive from that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import pandas as pd

from nodelens.algorithms.declarations.expressions import Expression, Variable, call
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.sampling import affordable_samples

Settings = Mapping[str, Any]
_Result = TypeVar("_Result", covariant=True)
OVER_TIME = "over time"  # the topic of measures that give a table of the whole log, and no column
NO_GRAPH = Variable("g", value=None)


@dataclass(frozen=True)
class Parameter:
    """One keyword of a function: a switch, a choice, a slider (with ``span``), a typed number or texts."""

    name: str
    label: str
    default: Any
    help: str = ""
    span: tuple[float, float, float] | None = None  # a slider's lowest value, highest value and step
    logarithmic: bool = False
    choices: Mapping[str, str] = field(default_factory=dict)
    needs: Literal["weighted", "directed"] | Callable[[Graph], object] | None = None
    advanced: bool = False
    choices_in: Callable[[Graph], Mapping[str, str]] | None = None  # where they depend on the graph
    only_with: str | None = None  # a switch, without which this keeps its default

    def applies_to(self, graph: Graph | None) -> bool:
        if callable(self.needs):
            return graph is not None and bool(self.needs(graph))
        return self.needs is None or bool(getattr(graph, self.needs, False))

    def fitted_to(self, graph: Graph | None) -> "Parameter":
        return replace(self, choices=self.choices_in(graph)) if self.choices_in and graph else self


class Output(NamedTuple):
    """A column that a measure gives."""

    name: str
    values: Expression  # how they follow from the measure's result
    kind: Literal["number", "category", "time"] = "number"
    of: Literal["nodes", "edges"] = "nodes"
    signed: bool = False  # values on either side of 0 are opposites


def no_columns(_result: Expression, _settings: Settings) -> list[Output]:
    return []


def without(*names: str) -> Callable[[Settings, Variable], dict[str, Any]]:
    """Return a ``Measure.keywords`` that leaves out the settings which only pick among the results."""
    return lambda settings, _graph: {name: value for name, value in settings.items() if name not in names}


@dataclass(frozen=True)
class Measure(Generic[_Result]):
    """``outputs`` lists its columns. By default, ``function`` returns one, which has the measure's name.

    ``keywords`` turns settings into the function's arguments. By default they are the same.
    """

    name: str
    title: str
    meaning: str
    formula: str
    function: Callable[..., _Result]
    parameters: tuple[Parameter, ...] = ()
    can_sample: bool = False  # takes samples=, for an estimate where the exact run is slow
    rank: int = 100  # its place in a menu
    topic: str = "centrality"
    outputs: Callable[[Expression, Settings], list[Output]] | None = None
    keywords: Callable[[Settings, Variable], dict[str, Any]] | None = None
    needs: Literal["signs", "times", "a choice"] | None = None  # the latter such as a node to start from
    reads_columns: bool = False  # so a changed cell outdates it
    is_quick: bool = False  # one pass over the edges, which needs no job
    in_menus: bool = True  # its columns are offered before anyone has computed them
    in_inspector: bool = False  # each node's rank is shown there unasked
    in_report: int | None = None  # the place of its section
    table: Callable[[Any, Graph], pd.DataFrame] | None = None  # its result as rows, for a command to print

    def with_defaults(self, settings: Settings) -> dict[str, Any]:
        usual = {one.name: one.default for one in self.parameters}
        if self.can_sample:
            usual["exact"] = False
        return usual | dict(settings)

    def call(
        self, settings: Settings, graph: Variable = NO_GRAPH, on: Expression | None = None
    ) -> Expression[_Result]:
        """Return the measure of ``graph``, or of another of its size, ``on``. A model takes no graph."""
        chosen = self.with_defaults(settings)
        if self.can_sample and not chosen.pop("exact") and (samples := affordable_samples(graph.value)):
            chosen["samples"] = samples
        keywords = self.keywords(chosen, graph) if self.keywords else chosen
        if graph is NO_GRAPH:
            return call(self.function, **keywords)
        return call(self.function, on or graph, **keywords)

    def columns(self, result: Expression, settings: Settings) -> list[Output]:
        if self.outputs is None:
            return [Output(self.name, result)]
        return self.outputs(result, self.with_defaults(settings))


SEED = Parameter("seed", "Random seed", 0, "The same seed gives the same result.")
WEIGHTS_AS_STRENGTHS = Parameter(
    "weighted", "Use weights", True, "A heavier edge is a stronger tie.", needs="weighted"
)
