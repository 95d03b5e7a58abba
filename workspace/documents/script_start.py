"""The first lines of Copy as Python: reading the user's files, each step as a call, and the filters."""

from nodelens.algorithms.declarations.expressions import Expression, Variable
from nodelens.algorithms.filters.applying import filtering, without_window
from nodelens.algorithms.filters.kinds import Filter, OfNodeColumn
from nodelens.algorithms.graph import Graph
from nodelens.formats.projects.file import SUFFIX
from nodelens.formats.recipes.building import Builder, Recipe, plan_of
from nodelens.formats.recipes.steps import Step
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.scripts import typed_in

_IN_SAVED_WORK = {"g": "filtered", "whole": "graph", "log": "unwindowed"}
_MOST_NESTED = 40  # calls within calls


class _Before(Variable):
    """The graph that a step starts from. It is made only if writing the step's call depends on it."""

    def __init__(self, name: str, recipe: Recipe, place: int, definition: Expression | None = None) -> None:
        super().__init__(name, definition)
        self._recipe = Recipe(recipe.reading, recipe.steps[:place])

    def evaluate(self) -> Graph:
        return Builder().build(self._recipe).graph


def _reading_and_steps(whole: OpenGraph) -> tuple[Expression | None, dict[int, Step]]:
    """Return the call that reads the files, and the steps that apply, by their places."""
    plan = plan_of(whole.recipe)
    steps = {place: step for place, step in enumerate(plan.steps) if step and not whole.problems[place]}
    return plan.reading.with_thesaurus(plan.merged_first).expression(), steps


def _whole_lines(whole: OpenGraph, name: str) -> list[str] | None:
    reading, steps = _reading_and_steps(whole)
    if reading is None:
        return None
    calls = [step.call(_Before(name, whole.recipe, place)) for place, step in steps.items()]
    return [f"{name} = {one.python()}" for one in (reading, *calls)]


def _filtered(whole: OpenGraph, graph: Variable, filters: list[Filter]) -> Expression:
    computed = {}
    for key in (one.column for one in filters if isinstance(one, OfNodeColumn)):
        column = whole.columns.find(key)
        if column.source != "file":
            if column.recipe:
                computed[key] = column.recipe.expression(graph)
            else:
                computed[key] = typed_in(column, graph)
    return filtering(graph, filters, computed)


def start_of(opened: OpenGraph, wanted: set[str]) -> list[str]:
    """Return the lines that make the ``wanted`` ones of g, whole, log and work."""
    whole = opened.whole or opened
    saved = f"work = nl.read_work({opened.file_stem + SUFFIX!r})  # download it with Export, All the work"
    names = [name for name in _IN_SAVED_WORK if name in wanted]
    if not names:
        return [saved] if "work" in wanted else []
    first = "whole" if opened.whole else "g"
    lines = whole.caches.remembered(f"script of {first}", None, lambda: _whole_lines(whole, first))
    if lines is None:
        return [saved, *(f"{name} = work.{_IN_SAVED_WORK[name]}" for name in names)]
    lines = [saved, *lines] if "work" in wanted else list(lines)
    graph = Variable(first, value=whole.graph)
    for name, filters in (
        ("log", without_window(opened.filtering.filters)),
        ("g", list(opened.filtering.filters)),
    ):
        if opened.whole and name in wanted:
            lines.append(f"{name} = {_filtered(whole, graph, filters).python()}")
    return lines


def one_expression(opened: OpenGraph) -> Expression | None:
    """Return the graph as one nested call, or None if it has too many steps for that, or no files."""
    whole = opened.whole or opened
    made, steps = _reading_and_steps(whole)
    if made is None or len(steps) > _MOST_NESTED:
        return None
    for place, step in steps.items():
        made = step.call(_Before("", whole.recipe, place, made))
    return _filtered(whole, Variable("", made, whole.graph), list(opened.filtering.filters))
