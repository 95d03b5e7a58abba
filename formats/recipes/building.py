"""From a recipe to its graph. The same recipe gives the same graph, whatever came before."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from nodelens.algorithms import limits
from nodelens.algorithms.cleaning.thesaurus import Entries
from nodelens.algorithms.errors import InputError, MissingColumn
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.formats.logs.network import NoRowPasses
from nodelens.formats.options import ReadReport
from nodelens.formats.recipes.files import LogFile, SourceFile
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.recipes.schema import Schema
from nodelens.formats.recipes.steps import (
    AddEdge,
    AddNode,
    Along,
    Collapse,
    JoinTable,
    MergeNames,
    ProjectOnto,
    RemoveNodes,
    RenameNode,
    Step,
)
from nodelens.formats.recipes.weight_change import with_another_weight

_GRAPHS_KEPT = 8
_ROWS_KEPT = 6_000_000  # nodes and records, in all the graphs that are kept besides the last two


@dataclass(frozen=True, eq=False)
class Recipe:
    """How a document's whole graph is made."""

    reading: Reading
    steps: tuple[Step, ...] = ()
    earlier: "Recipe | None" = None  # in a copy without its files, how the graph in ``reading`` was made

    @classmethod
    def of_graph(cls, graph: Graph, y_up: bool = True) -> "Recipe":
        return cls(Reading(graph, schema=Schema(y_up=y_up)))

    def then(self, *steps: Step) -> "Recipe":
        limits.check("steps", len(self.steps) + len(steps), limits.STEPS)
        return replace(self, steps=(*self.steps, *steps))

    @property
    def files(self) -> list[SourceFile]:
        return [*self.reading.files, *(step.file for step in self.steps if isinstance(step, JoinTable))]

    @property
    def has_its_first_nodes(self) -> bool:
        """Return True if no step has put groups, or one side of two, in the place of the nodes as read."""
        return not any(
            isinstance(step, Collapse | ProjectOnto | Along) and not step.off for step in self.steps
        )

    def y_up(self, graph: Graph) -> bool:
        """Return True if y grows upward in the columns of the graph that this recipe gave."""
        return self.reading.schema.y_up if graph.y_up is None else graph.y_up


class Plan(NamedTuple):
    """What is really done for a recipe."""

    reading: Reading
    merged_first: Entries
    steps: tuple[Step | None, ...]  # one for each of the recipe's, or None if nothing is left to do for it

    def starts_with(self, other: "Plan") -> bool:
        return self[:2] == other[:2] and self.steps[: len(other.steps)] == other.steps


def plan_of(recipe: Recipe) -> Plan:
    """Return the plan. Where nodes are linked by what they share, names merge before anything is counted.

    A paper with two spellings of a keyword then counts once.
    """
    steps = [None if step.off else step for step in recipe.steps]
    if not recipe.reading.schema.counts:
        return Plan(recipe.reading, (), tuple(steps))
    first: list[tuple[str, str]] = []
    as_read: dict[str, str | None] = {}  # each id that a step gave or took, and what the files call the node
    for place, step in enumerate(steps):
        match step:
            case Collapse() | ProjectOnto() | Along():
                break
            case AddNode():
                as_read[step.node] = None
            case RemoveNodes():
                as_read |= dict.fromkeys(step.nodes)
            case RenameNode():
                as_read[step.name] = as_read.pop(step.node, step.node)
            case MergeNames():
                later = []
                for name, into in step.names:
                    old = as_read.get(name, name)
                    new = as_read.get(into, into)
                    if old is None or new is None:
                        later.append((name, into))
                    else:
                        first.append((old, new))
                steps[place] = MergeNames(tuple(later)) if later else None
                steps[:place] = [_following(one, dict(step.names), dict(later)) for one in steps[:place]]
    return Plan(recipe.reading, tuple(first), tuple(steps))


def _following(step: Step | None, merged: dict[str, str], later: dict[str, str]) -> Step | None:
    """Return the step, in which an edge that was drawn to a node leads to the one that it merges into."""
    if not isinstance(step, AddEdge):
        return step
    return step.with_ids(lambda node: node if node in later else merged.get(node) or node)


class Problem(NamedTuple):
    """Why a step doesn't apply."""

    message: str
    lacks_a_column: bool = False


class Built(NamedTuple):
    recipe: Recipe
    graph: Graph
    problems: tuple[Problem | None, ...]  # one for each step


def _rows(graph: Graph) -> int:
    return graph.n + len(graph.record_arrays.sources)


def _read(reading: Reading, merged_first: Entries) -> tuple[Reading, Graph]:
    report = ReadReport()
    reading = reading.with_sums(report)
    try:
        graph = reading.with_thesaurus(merged_first).read(report)
    except limits.OverLimit:
        if not (found := reading.log_of_its_files()):  # uploads aren't measured before they are read
            raise
        log, tables = found
        return _read(replace(reading, network=(LogFile(log), *tables)), merged_first)
    return replace(reading, schema=Schema.of(graph, report), is_bound=False), graph


def _read_as_before(reading: Reading, merged_first: Entries) -> tuple[Reading, Graph]:
    """Read new files with the schema's choices. Only those that they would not get anyway become options.

    An option says more than a choice does: "no weight" also rules out a column of signs, for one.
    """
    schema = reading.schema
    while True:
        try:
            read, graph = _read(reading, merged_first)
        except NoRowPasses:  # other choices would not help
            raise
        except InputError:
            bound = reading.with_choices(schema.choices)
            if bound.options == reading.options:
                raise
        else:
            bound = reading.with_choices(schema.choices_unlike(read.schema))
            if bound.options == reading.options:
                return read, graph
        reading = bound


class Builder:
    """It keeps the last few graphs, so that a new step, or an undo, seldom has to start from the files."""

    def __init__(self) -> None:
        self._known: list[tuple[Plan, Graph, tuple[Problem | None, ...]]] = []

    @property
    def graphs(self) -> list[Graph]:
        return [graph for _, graph, _ in self._known]

    def remember(self, built: Built) -> None:
        self._keep(plan_of(built.recipe), built.graph, built.problems)

    def _keep(self, plan: Plan, graph: Graph, problems: tuple[Problem | None, ...]) -> None:
        known = [*(one for one in self._known if one[0] != plan), (plan, graph, problems)]
        as_read = plan._replace(steps=())
        while len(known) > 2:
            if len(known) <= _GRAPHS_KEPT and sum(_rows(one[1]) for one in known[:-2]) <= _ROWS_KEPT:
                break
            oldest = 1 if known[0][0] == as_read else 0  # reading is the slowest part, so its graph stays
            del known[oldest]
        self._known = known

    def read(self, recipe: Recipe) -> Built:
        """Return the graph of a recipe whose reading is new, with the schema that was worked out for it."""
        first = plan_of(recipe).merged_first
        read = _read_as_before if recipe.reading.is_bound else _read
        reading, graph = read(recipe.reading, first)
        self._keep(Plan(reading, first, ()), graph, ())
        old, new = (one.schema.choices.get("weight", "") for one in (recipe.reading, reading))
        steps = recipe.steps if recipe.reading.is_bound else with_another_weight(recipe.steps, old, new)
        return self.build(replace(recipe, reading=reading, steps=steps))

    def build(self, recipe: Recipe) -> Built:
        """Return the recipe's graph. A step that doesn't apply is passed over, and its problem says why."""
        plan = plan_of(recipe)
        starts = [one for one in self._known if plan.starts_with(one[0])]
        if starts:
            _, graph, problems = max(starts, key=lambda one: len(one[0].steps))
        else:
            graph = self._as_read(plan)
            problems = ()
        for place in range(len(problems), len(plan.steps)):
            progress.report()
            step = plan.steps[place]
            problem = None
            try:
                graph = step.apply(graph) if step else graph
            except InputError as error:
                problem = Problem(error.message, isinstance(error, MissingColumn))
            problems = (*problems, problem)
            if len(plan.steps) - place < _GRAPHS_KEPT:
                self._keep(plan._replace(steps=plan.steps[: place + 1]), graph, problems)
        self._keep(plan, graph, problems)
        return Built(recipe, graph, problems)

    def _as_read(self, plan: Plan) -> Graph:
        reading = plan.reading
        if isinstance(reading.network, Graph) and reading.is_only_a_graph:
            graph = reading.network
        else:
            graph = reading.with_thesaurus(plan.merged_first).read(ReadReport())
        self._keep(plan._replace(steps=()), graph, ())
        return graph
