"""A recipe on other files. They are read as the first ones were, and the same steps follow."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from nodelens.algorithms.core.same_nodes import respellings
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.column_names import plain
from nodelens.algorithms.meanings.rules import Meaning
from nodelens.formats.assembling import parts_of
from nodelens.formats.options import ReadOptions
from nodelens.formats.recipes.building import Builder, Built, Recipe
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.joining import could_list_nodes, is_like
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.recipes.schema import Schema
from nodelens.formats.recipes.steps import AddNode, JoinTable, MergeNames, RenameColumn, RenameNode, Step
from nodelens.formats.recipes.withholding import from_the_start

_CONVERTING = ("date", "length", "sign")  # meanings that change a column's values, or how they merge


def with_other_files(recipe: Recipe, files: tuple[SourceFile, ...]) -> Recipe:
    """Return the recipe, not yet read, with each file in the place of those that it succeeds.

    A node table that no file succeeds stays. So do the edges, if all the files are node tables.
    """
    recipe = from_the_start(recipe)
    left = list(files)

    def newer(older: SourceFile) -> SourceFile:
        for file in left:
            if is_like(file, older) and could_list_nodes(file):
                left.remove(file)
                return file
        return older

    reading = recipe.reading
    tables = tuple(table for table in map(newer, reading.node_tables) if table.is_present)
    steps = tuple(
        replace(one, file=newer(one.file)) if isinstance(one, JoinTable) else one for one in recipe.steps
    )
    if not left:
        if not reading.network or not all(file.is_present for file in reading.network_files):
            raise InputError("These files only describe nodes. Give the file with the edges too.")
        return Recipe(replace(reading, node_tables=tables), steps)
    options = reading.options
    if options.sheet and plain(str(options.sheet)) not in _part_names(left):
        options = replace(options, sheet=None)
    if options.meanings and all(file.columns for file in (*left, *tables)):
        present = {name for file in (*left, *tables) for name in file.columns}
        needed = [pair for pair in options.meanings if pair[1] in _CONVERTING or plain(pair[0]) in present]
        options = replace(options, meanings=tuple(needed) or None)
    return Recipe(Reading(tuple(left), tables, options, schema=reading.schema, is_bound=True), steps)


def tables_left_out(recipe: Recipe, files: tuple[SourceFile, ...]) -> list[str]:
    """Return the node tables that the recipe joins but doesn't hold, and that no file succeeds."""
    recipe = from_the_start(recipe)
    joined = [step.file for step in recipe.steps if isinstance(step, JoinTable) and not step.off]
    return [
        table.name
        for table in (*recipe.reading.node_tables, *joined)
        if not table.is_present and not any(is_like(file, table) for file in files)
    ]


def _part_names(files: list[SourceFile]) -> set[str]:
    parts = parts_of([file.load() for file in files], ReadOptions())
    return {plain(name) for part in parts for name in (part.name, part.sheet or "")}


def _with_ids_respelled(steps: list[Step], graph: Graph) -> list[Step]:
    """Return the steps, naming each node that was read in the letter case that it now has."""
    read = [step for step in steps if not isinstance(step, MergeNames)]  # which take any case anyway
    typed = {step.node for step in read if isinstance(step, AddNode)}
    typed |= {step.name for step in read if isinstance(step, RenameNode)}
    changed = respellings({node for step in read for node in step.ids()} - typed, graph)
    return [step.with_ids(lambda node: changed.get(node, node)) for step in steps] if changed else steps


def _tables(
    graph: Graph, schema: Schema
) -> list[tuple[pd.DataFrame, Mapping[str, Meaning], Mapping[str, Meaning]]]:
    """Return the nodes' table and the records', each with its meanings now and before."""
    return [
        (graph.nodes, graph.node_meanings, schema.node_meanings),
        (graph.record_arrays.data, graph.record_meanings, schema.record_meanings),
    ]


def _meanings_to_keep(graph: Graph, earlier: Schema) -> dict[str, str]:
    """Return the earlier meaning of each column that would now get another, if its values allow that."""
    kept: dict[str, str] = {}
    for table, meanings, before in _tables(graph, earlier):
        by_plain_name = {plain(name): meaning for name, meaning in before.items()}
        for name, values in table.items():
            meaning = before.get(name, by_plain_name.get(plain(name)))
            if meaning in (None, *_CONVERTING) or meaning == meanings[name] or name == "weight":
                continue
            if values.dtype.kind in "iuf" or (values.dtype.kind != "M" and meaning != "quantity"):
                kept[name] = str(meaning)
    return kept


def _column_respellings(graph: Graph, earlier: Schema) -> list[Step]:
    """Return steps that give a column the spelling that the recipe knows, such as "dept" for "DEPT"."""
    steps: list[Step] = []
    for of_edges, (table, _, before) in zip((False, True), _tables(graph, earlier), strict=True):
        missing = {plain(name): name for name in before if name not in table and plain(name)}
        steps += [
            RenameColumn(name, missing.pop(plain(name)), of_edges)
            for name in table
            if name not in before and plain(name) in missing
        ]
    return steps


def _is_an_old_respelling(step: Step, graph: Graph) -> bool:
    if not isinstance(step, RenameColumn) or plain(step.column) != plain(step.name):
        return False
    table = graph.record_arrays.data if step.of_edges else graph.nodes
    return step.name in table and step.column not in table


def build_on_other_files(recipe: Recipe) -> Built:
    """Return the graph of a recipe that ``with_other_files`` gave."""
    builder = Builder()
    earlier = recipe.reading.schema
    read = builder.read(Recipe(recipe.reading))
    if kept := _meanings_to_keep(read.graph, earlier):
        reading = read.recipe.reading
        meanings = tuple((kept | dict(reading.options.meanings or ())).items())
        read = builder.read(Recipe(replace(reading, options=replace(reading.options, meanings=meanings))))
    steps = [step for step in recipe.steps if not _is_an_old_respelling(step, read.graph)]
    made = read.recipe.then(*_column_respellings(read.graph, earlier))
    return builder.build(made.then(*_with_ids_respelled(steps, read.graph)))
