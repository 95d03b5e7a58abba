"""What a page that goes to other people may hold: what it shows, what the user adds, and nothing hidden."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from nodelens.algorithms.attributes.kinds import is_categorical, telling_columns
from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.measure import Settings
from nodelens.algorithms.structure.two_mode import sides
from nodelens.formats.recipes.building import Recipe
from nodelens.workspace.documents.filtering import Filtering
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.column_styles import look_in_use

IDS = "id"  # among the added columns, it stands for the ids of nodes that go by other names
_COLUMNS = "report.columns"
_COUNTS = "report.counts"


@dataclass(frozen=True)
class Disclosure:
    added: tuple[str, ...] = ()  # the keys of columns of which each node's value goes in, though not drawn
    counts_categories: bool = True  # whether analyses may count the nodes in the other categories
    with_sources: bool = False  # whether the user's files go in, whole

    def as_settings(self) -> Settings:
        """Return the choices that are kept with the work. The sources must be asked for each time."""
        return {_COLUMNS: list(self.added), _COUNTS: self.counts_categories}

    @classmethod
    def last_chosen(cls, opened: OpenGraph, with_sources: bool = False) -> "Disclosure":
        offered = withheld_columns(opened)
        added = tuple(key for key in opened.settings.get(_COLUMNS, ()) if key in offered)
        return cls(added, bool(opened.settings.get(_COUNTS, True)), with_sources)


def _is_from_the_edges_on_show(opened: OpenGraph, column: Column) -> bool:
    """Return True for a result that anyone could compute from the picture."""
    if not column.recipe or column.recipe.declaration.reads_columns:
        return False
    return column.recipe.declaration.needs != "a choice" and column.follows_filters == bool(opened.whole)


def given_columns(opened: OpenGraph, added: Collection[str] = ()) -> dict[str, Column]:
    """Return the columns of which the page holds each node's value, by key, with those of the look first."""
    look = look_in_use(opened)
    keys = [key for key in (look.colour, look.size, look.shape) if key]
    keys += [key for key in added if key != IDS or key in opened.graph.nodes]
    found = [opened.columns.find(key) for key in keys]
    found += [one for one in opened.columns.listed().values() if _is_from_the_edges_on_show(opened, one)]
    return {column.key: column for column in found}


def has_other_ids(opened: OpenGraph) -> bool:
    """Return True if the nodes go by other names than their ids, which may be addresses or numbers."""
    return not opened.names.equals(opened.graph.ids.to_series())


def _name_columns(opened: OpenGraph) -> list[str]:
    nodes = opened.graph.nodes
    ids = opened.graph.ids.to_series()
    candidates = [name for name in nodes if column_names.plain(name) in ("label", "name", "title")]
    candidates += [opened.look.label] * (opened.look.label in nodes)
    return [name for name in candidates if nodes[name].astype(str).fillna(ids).equals(opened.names)]


def withheld_columns(opened: OpenGraph, added: Collection[str] = ()) -> dict[str, str]:
    """Return the title of each column that the user could add to the page, by key."""
    present = {*given_columns(opened, added), *_name_columns(opened)}
    titles = {IDS: IDS} if has_other_ids(opened) and IDS not in added else {}
    for key, column in opened.columns.listed().items():
        if key not in present:
            titles[key] = opened.columns.title(column)
    return titles


def counted_categories(opened: OpenGraph) -> list[str]:
    """Return the file's categories that repeat. Amounts are not among them, as a range's end is someone's."""
    return [
        name
        for name in telling_columns(opened.graph)
        if is_categorical(opened.graph.nodes[name], opened.graph)
    ]


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts_in([*value, *value.values()])
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _texts_in(part)


def _settings_on_show(opened: OpenGraph) -> Settings:
    """Return the pages' settings, without those that name a node that a filter hides."""
    if not opened.whole:
        return opened.settings
    hidden = opened.whole.names.drop(opened.graph.ids)
    secrets = {*hidden, *hidden.index}.difference(opened.names)
    return {name: value for name, value in opened.settings.items() if secrets.isdisjoint(_texts_in(value))}


def for_analyses(opened: OpenGraph, disclosure: Disclosure) -> OpenGraph:
    """Return a copy that lacks the withheld columns, so that no analysis can tell of them."""
    given = given_columns(opened, disclosure.added)
    allowed = {*given, *_name_columns(opened)}
    if disclosure.counts_categories:
        allowed.update(counted_categories(opened))
    if (modes := sides(opened.graph)) is not None:  # the edges give them away, and the nulls need them
        allowed.add(modes.name)
    if opened.file_look.is_map:
        allowed.update(opened.file_look.axes or ())
    kept = [name for name in opened.graph.nodes if name in allowed]
    stored = tuple(
        column
        for column in opened.columns.snapshot()
        if column.key in given or column.of == "edges" or column.key in ("degree", "community")
    )

    def copy_of(original: OpenGraph, whole: OpenGraph | None) -> OpenGraph:
        graph = original.graph.with_nodes(original.graph.nodes[kept])
        recipe = original.recipe
        if opened.whole or recipe.steps or recipe.reading.options.thesaurus:  # its Python would name nodes
            recipe = Recipe.of_graph(graph, original.y_up)
        places = Filtering(
            original.filtering.kept_nodes, legend_nodes=original.filtering.legend_nodes
        )  # and not the filters
        copy = OpenGraph(graph, recipe, whole=whole, filtering=places)
        copy.follow(original.look, _settings_on_show(opened))
        copy.columns.adopt(stored)
        return copy

    return copy_of(opened, opened.whole and copy_of(opened.whole, None))


def harmless_notes(opened: OpenGraph, *also_known: str) -> list[str]:
    """Return the reading's notes that quote nothing but this graph's own name, columns and nodes."""
    graph = opened.graph
    known = {graph.name, *graph.nodes, *graph.record_arrays.data, *opened.names, *also_known}
    known.update(filter(None, [graph.roles.weight]))
    return [note for note in graph.notes if known.issuperset(re.findall(r"(?<!\w)'(.+?)'(?!\w)", note))]
