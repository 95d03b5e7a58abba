"""What the pages compute from an open graph. Each result is a job, which is kept for its settings."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from nodelens.algorithms.declarations.expressions import Expression, Variable, call, public_name
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Measure, Settings
from nodelens.algorithms.models.nulls import keeping_returned, null_graph
from nodelens.algorithms.structure.chance import against_chance
from nodelens.workspace.documents import scripts
from nodelens.workspace.jobs import Jobs

if TYPE_CHECKING:
    from nodelens.workspace.documents.open_graph import OpenGraph

_Result = TypeVar("_Result")


class Results:
    def __init__(self, opened: "OpenGraph") -> None:
        self._opened = opened
        self.jobs = Jobs()

    def compute(
        self,
        name: str,
        title: str,
        expression: Expression[_Result],
        printed: bool = True,
        kept: Callable[[Any], Any] = lambda value: value,
    ) -> Variable[_Result]:
        """Evaluate the expression as a job, and raise Pending until that ends.

        ``name`` is the job's slot and the script's variable. The script prints it if it is ``printed``.
        ``kept`` picks what the page needs of a large result.
        """
        value = self.jobs.result(name, expression.key, title, lambda: kept(expression.evaluate()))
        if printed:
            return scripts.show(name, expression, value=value)
        return Variable(scripts.identifier(name), expression, value)

    def run(self, name: str, title: str, function: Callable[..., _Result], **settings: Hashable) -> _Result:
        """Return ``function(graph, **settings)``, run as a job. A script shows a public function's call."""
        if public_name(function):
            return self.compute(name, title, call(function, self._opened.variable, **settings)).value
        key = (function, *sorted(settings.items()))
        return self.jobs.result(name, key, title, lambda: function(self._opened.graph, **settings))

    def over_time(
        self, name: str, title: str, make: Callable[[Variable[Graph]], Expression[_Result]], *more: Hashable
    ) -> Variable[_Result]:
        """Compute an expression of the graph without its time window, so that a move of that keeps it.

        ``more`` is anything else that it depends on.
        """
        graph = self._opened.without_time_window.value
        # The result holds the graph, so that no other can get its id.
        key = id(graph), make(Variable("g", value=graph)).key, *more
        _, value = (self._opened.whole or self._opened).results.jobs.result(
            name, key, title, lambda: (graph, make(self._opened.without_time_window).evaluate())
        )
        return scripts.show(name, make(self._opened.without_time_window), value=value)

    def measure(
        self, measure: Measure[_Result], settings: Settings | None = None, printed: bool = True
    ) -> Variable[_Result]:
        return self.compute(
            measure.name, measure.title, measure.call(settings or {}, self._opened.variable), printed
        )

    def measure_with_a_random_graph(
        self, measure: Measure[_Result], settings: Settings | None = None
    ) -> tuple[Variable[_Result], Variable[_Result]]:
        """Return the measure of this graph, and of a random one for a chart. A verdict needs ``chance``."""
        own = self.measure(measure, settings)
        on_random = measure.call(
            settings or {},
            self._opened.variable,
            on=call(null_graph, self._opened.variable, keeping_returned(self._opened.graph, "random")),
        )
        return own, self.compute(f"random {measure.name}", f"{measure.title}, in a random graph", on_random)

    def chance(self, topic: str, **settings: Any) -> dict[str, Comparison]:
        """Return a topic's figures beside those of many random graphs."""
        drawing = call(against_chance, self._opened.variable, topic, **settings)
        return self.compute(f"{topic} by chance", "Measuring random graphs", drawing).value
