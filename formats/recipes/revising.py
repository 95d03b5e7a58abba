"""A recipe with other reading options, more rows, or a newer node table. The later steps stay."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.assembling import are_read_as_one
from nodelens.formats.options import PAPER_NETWORKS, ReadOptions
from nodelens.formats.recipes.building import Builder, Recipe
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.joining import column_matched, succeeds
from nodelens.formats.recipes.reading import MoreRows, Reading
from nodelens.formats.recipes.steps import JoinTable
from nodelens.formats.tables.node_table import BY_ORDER

_ROLES = ("source", "target", "weight", "time", "end", "kind")
_WHAT_IS_LINKED = ("network", "format", "source", "target", "link", "by")
_OF_ONE_FILE = ("sheet", "thesaurus", "meanings", "project", "key", "on", "unmatched")


def with_options(recipe: Recipe, changes: dict[str, Any]) -> Recipe:
    """Return the recipe with other reading options. None gives a choice back to the file."""
    reading = recipe.reading
    is_bound = reading.is_bound and None not in changes.values()
    return replace(
        recipe, reading=replace(reading, options=replace(reading.options, **changes), is_bound=is_bound)
    )


def with_tables_apart(reading: Reading) -> Reading:
    """Return the reading with the node tables that came together with the edges among its ``node_tables``."""
    if isinstance(reading.network, Graph):
        return reading
    schema = reading.schema
    options = reading.options
    tables = tuple(file for file in reading.network if file.name in schema.node_files)
    network = tuple(
        file for file in reading.network if file.name not in (*schema.node_files, *schema.skipped_files)
    )
    if options.sheet in [file.name for file in network]:
        options = replace(options, sheet=None)
    return replace(reading, network=network, node_tables=(*tables, *reading.node_tables), options=options)


def _choices_behind(graph: Graph) -> dict[str, Any]:
    """Return all that is known of how a graph was read whose files are gone."""
    for network, title in PAPER_NETWORKS.items():
        if f"({title.lower()})" in graph.name:
            return {"network": network}
    return {} if graph.roles.row else {"directed": graph.directed}


def settled(reading: Reading) -> Reading:
    """Return the reading for other files: what is linked is an option, and the schema binds the rest."""
    reading = with_tables_apart(reading)
    if reading.summed:
        return reading
    if isinstance(reading.network, Graph):
        return reading.with_choices(_choices_behind(reading.network))
    choices = {name: value for name, value in reading.schema.choices.items() if name in _WHAT_IS_LINKED}
    return replace(reading.with_choices(choices), is_bound=True)


def spelled_out(reading: Reading) -> ReadOptions:
    """Return the options with each column that the schema gives a role, for files that are read apart."""
    return reading.with_choices(
        {name: value for name, value in reading.schema.choices.items() if value}
    ).options


def _named_apart(files: tuple[SourceFile, ...], recipe: Recipe) -> tuple[SourceFile, ...]:
    """Return the files under names that no source has. Each month's export may have the same name."""
    known = {file.name: file for file in recipe.files}
    renamed = []
    for file in files:
        for other in known.values():
            if other.is_present and other.packed == file.packed:
                raise InputError(f"The graph has these rows already, from {quote(other.name)}.")
        path = PurePath(file.name)
        name = file.name
        for number in range(2, len(known) + 2):
            name = f"{path.stem} ({number}){path.suffix}" if name in known else name
        known[name] = file.renamed(name)
        renamed.append(known[name])
    return tuple(renamed)


def options_for_more_rows(reading: Reading) -> ReadOptions:
    """Return the options by which later files are read, unless the user says otherwise."""
    return replace(spelled_out(settled(reading)), **dict.fromkeys(_OF_ONE_FILE))


def without_missing_columns(options: ReadOptions, files: tuple[SourceFile, ...]) -> tuple[ReadOptions, str]:
    """Return the options that name no column which the files lack, and those columns in words."""
    present = {name for file in files for name in file.columns}
    named = {role: str(getattr(options, role) or "") for role in _ROLES}
    missing = {
        role: name
        for role, name in named.items()
        if present and name and column_names.plain(name) not in present
    }
    said = " and ".join(f"{quote(name)} as the {role}" for role, name in missing.items())
    return replace(options, **dict.fromkeys(missing)), said


def with_more_rows(
    recipe: Recipe, files: tuple[SourceFile, ...], options: ReadOptions | None = None
) -> Recipe:
    """Return the recipe with these files among its sources, so that every step applies to their rows too.

    With ``options``, they are read by those, and not as the first files were.
    """
    if summed := recipe.reading.summed:  # they would pass none of its tests, and join none of its sums
        raise InputError(
            f"{quote(summed.log.name)} is a summed log. Open these files together with it instead."
        )
    files = _named_apart(files, recipe)
    reading = with_tables_apart(recipe.reading)
    if reading.network_files and options is None and not reading.more:
        stack = replace(settled(reading), network=(*reading.network_files, *files))
        for one in (stack, stack.with_choices(stack.schema.choices)):  # the latter allows other columns
            if are_read_as_one([file.load() for file in one.network_files], one.options):
                return replace(recipe, reading=one)
    if reading.schema.counts:
        raise InputError(
            f"To be counted with {quote(reading.name)}, {column_names.listed([one.name for one in files])} "
            "must have the same columns."
        )
    if options is None:
        alone = Reading(
            files,
            options=replace(settled(reading).options, **dict.fromkeys(_OF_ONE_FILE)),
            schema=reading.schema,
            is_bound=True,
        )
        options = Builder().read(Recipe(alone)).recipe.reading.options
    more = MoreRows(files, options)
    return replace(recipe, reading=replace(reading, more=(*reading.more, more)))


def older_version(recipe: Recipe, graph: Graph, file: SourceFile) -> SourceFile | None:
    """Return the node table that this one succeeds, if the recipe has one."""
    joined = [step.file for step in recipe.steps if isinstance(step, JoinTable) and not step.off]
    tables = (*joined, *with_tables_apart(recipe.reading).node_tables)
    return next((older for older in tables if succeeds(graph, file, older)), None)


def with_node_table(recipe: Recipe, graph: Graph, file: SourceFile, options: dict[str, Any]) -> Recipe:
    """Return the recipe with the table in the place of an older version, or else joined in a last step."""
    older = older_version(recipe, graph, file)
    for place, step in enumerate(recipe.steps):
        if isinstance(step, JoinTable) and step.file is older and not step.off:
            newer = JoinTable(file, options or step.options)
            return replace(recipe, steps=(*recipe.steps[:place], newer, *recipe.steps[place + 1 :]))
    if older is None or options:
        matched = column_matched(graph, file)
        if recipe.reading.schema.has_numbered_rows and matched.get("on", "id") == "id":
            matched = {"on": BY_ORDER}
        return recipe.then(JoinTable(file, matched | options))
    reading = with_tables_apart(recipe.reading)
    tables = tuple(file if one is older else one for one in reading.node_tables)
    return replace(recipe, reading=replace(reading, node_tables=tables))


def without_file(recipe: Recipe, name: str) -> Recipe:
    """Return the recipe without one of the files that it reads. The last one with edges must stay."""
    reading = settled(recipe.reading) if recipe.reading.network_files else recipe.reading

    def others(files: tuple[SourceFile, ...]) -> tuple[SourceFile, ...]:
        return tuple(file for file in files if file.name != name)

    if reading.network_files and not others(reading.network_files):
        raise InputError("The graph needs at least one of the files that it was opened from.")
    more = tuple(rows._replace(files=others(rows.files)) for rows in reading.more if others(rows.files))
    network = others(reading.network_files) or reading.network
    return replace(
        recipe, reading=replace(reading, network=network, more=more, node_tables=others(reading.node_tables))
    )
