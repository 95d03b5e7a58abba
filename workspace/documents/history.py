"""The states of a document, and how much of its past is kept."""

from dataclasses import dataclass, field, replace

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.filters.applying import Outcome
from nodelens.algorithms.filters.kinds import (
    Explored,
    Filter,
    Window,
)
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Settings
from nodelens.formats.recipes.building import Recipe
from nodelens.formats.recipes.files import SourceFile
from nodelens.workspace.documents.look import Look

# The fields of filters and the settings of measures that hold ids.
NODE_FIELDS = ("node", "nodes", "source", "target", "sources", "seeds", "given", "pinned", "connected")
NODE_SETTINGS = "nodes."  # starts the name of a setting that lists ids
_UNDO_STEPS = 100
_UNDO_EDGES = 6_000_000  # in all that only the past holds; its last state is kept whatever its size
_BYTES_AN_EDGE = 20


@dataclass(frozen=True)
class State:
    """All that a user's act can change, and that undo brings back."""

    recipe: Recipe
    columns: tuple[Column, ...]  # results and clicked labels
    filters: tuple[Filter, ...] = ()
    look: Look = field(default_factory=Look)
    settings: Settings = field(default_factory=dict)  # of the pages' controls
    what: str = ""  # the step that led here
    layout: int = 0  # changes when the nodes are laid out anew
    positions: Array | None = None  # as they were when the state was left for other positions

    def has_positions_of(self, other: "State") -> bool:
        return self.recipe is other.recipe and self.layout == other.layout


def sources_of(recipes: set[Recipe]) -> set[Graph | SourceFile]:
    readings = {recipe.reading for recipe in recipes}
    graphs = {one.network for one in readings if isinstance(one.network, Graph)}
    return {*graphs, *(file for recipe in recipes for file in recipe.files if file.is_present)}


def _size(past: list[State], present: State) -> int:
    """Return the size of the history, in edges. A position or a value counts as a quarter of one."""
    sources = sources_of({state.recipe for state in past}) - sources_of({present.recipe})
    values = {
        id(one.values): len(one.values) for state in past for one in state.columns if one.values is not None
    }
    places = sum(len(state.positions) for state in past if state.positions is not None)
    rows = sum(
        len(one.record_arrays.sources) + one.n
        if isinstance(one, Graph)
        else len(one.packed.content) // _BYTES_AN_EDGE
        for one in sources
    )
    return rows + (places + sum(values.values())) // 4


def trimmed(past: list[State], present: State) -> list[State]:
    past = past[-_UNDO_STEPS:]
    while len(past) > 1 and _size(past, present) > _UNDO_EDGES:
        del past[0]
    return past


def filters_in_force(filters: tuple[Filter, ...], outcomes: list[Outcome]) -> tuple[Filter, ...]:
    """Return those that are neither switched off nor passed over."""
    return tuple(
        one for one, outcome in zip(filters, outcomes, strict=True) if not one.off and not outcome.problem
    )


def window_in_force(filters: tuple[Filter, ...], outcomes: list[Outcome]) -> Window | None:
    return next((one for one in filters_in_force(filters, outcomes) if isinstance(one, Window)), None)


def explored_in(filters: tuple[Filter, ...]) -> Explored | None:
    return next((one for one in filters if isinstance(one, Explored) and not one.off), None)


def with_outdated_twins(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """Return the columns, with those that follow the filters marked as outdated."""
    return tuple(replace(one, outdated=True) if one.follows_filters else one for one in columns)
