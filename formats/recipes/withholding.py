"""A recipe for other people: without its files, and without the names and values that were removed."""

from dataclasses import replace

from nodelens.algorithms.cleaning.similar_names import are_spellings_of_one_name
from nodelens.algorithms.cleaning.thesaurus import Entries, names_of
from nodelens.algorithms.filters.kinds import Ego, Selection
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.column_names import plain
from nodelens.formats.logs.conditions import Condition
from nodelens.formats.recipes.building import Recipe
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.recipes.revising import settled
from nodelens.formats.recipes.steps import (
    Collapse,
    DeleteColumn,
    JoinTable,
    MergeNames,
    RemoveEdge,
    RemoveNodes,
    RenameColumn,
    RenameNode,
    SetEdgeCell,
    SetNodeCell,
    SetRecordCell,
    Step,
    Withheld,
)


def from_the_start(recipe: Recipe) -> Recipe:
    """Return the recipe with the steps that came before it was shared, ready for other files."""
    steps = recipe.steps
    while recipe.earlier:
        recipe = recipe.earlier
        steps = (*recipe.steps, *steps)
    return Recipe(settled(recipe.reading), steps)


def without_files(recipe: Recipe) -> Recipe:
    """Return all that it takes to do the same to other files."""
    recipe = from_the_start(recipe)
    reading = recipe.reading
    reading = replace(
        reading,
        network=tuple(file.left_out(is_a_node_table=False) for file in reading.network_files),
        node_tables=tuple(file.left_out(is_a_node_table=True) for file in reading.node_tables),
        more=(),
        made_by=None,
        summed=None,
        schema=replace(reading.schema, sides=(), skipped_files=()),
    )
    steps = [
        replace(step, file=step.file.left_out(is_a_node_table=True)) if isinstance(step, JoinTable) else step
        for step in recipe.steps
    ]
    return Recipe(reading, tuple(steps))


def _without_lost_values(steps: tuple[Step, ...], directed: bool) -> list[Step]:
    """Return the steps, but for edits of cells that a later step removes or sets again."""
    kept = []
    nodes: set[str] = set()  # all four hold what the steps after the present one do away with
    pairs: set[tuple[str, ...]] = set()
    columns: set[tuple[str, bool]] = set()
    cells: set[tuple[str, ...]] = set()
    for step in reversed(steps):
        if isinstance(step, SetNodeCell | SetEdgeCell | SetRecordCell):
            ends = [getattr(step, name) for name in step.node_fields]
            is_gone = nodes.intersection(ends) or tuple(ends) in pairs
            if (
                step.off
                or is_gone
                or (step.column, len(ends) == 2) in columns
                or (*ends, step.column) in cells
            ):
                continue
            if not isinstance(step, SetRecordCell):
                cells.add((*ends, step.column))
        kept.append(step)
        if step.off:
            continue
        match step:
            case RemoveNodes(nodes=removed):
                nodes.update(removed)
            case MergeNames(names=names):
                nodes.update(name for name, into in names if not into or into in nodes)
            case RenameNode(node=node, name=name):
                if name in nodes:
                    nodes.remove(name)
                    nodes.add(node)
                cells = {cell for cell in cells if name not in cell[:-1] and node not in cell[:-1]}
            case RemoveEdge(source=source, target=target):
                pairs.add((source, target))
                if not directed:
                    pairs.add((target, source))
            case DeleteColumn(column=column, of_edges=of_edges):
                columns.add((column, of_edges))
            case RenameColumn(column=column, name=name, of_edges=of_edges):
                is_deleted = (name, of_edges) in columns
                columns -= {(name, of_edges), (column, of_edges)}
                if is_deleted:
                    columns.add((column, of_edges))
                cells = {cell for cell in cells if cell[-1] not in (name, column)}
    return kept[::-1]


def _harmless_merges(names: Entries, on_show: set[str]) -> Entries:
    """Return the merges that tell nothing new. Any other could undo a pseudonym, or name what was dropped."""
    return tuple(
        (name, into)
        for name, into in names
        if into in on_show and (name in on_show or are_spellings_of_one_name(name, into))
    )


def _harmless_tests(reading: Reading) -> tuple[str, ...]:
    """Return the tests of a log's rows, but for those that name the nodes which they leave out."""
    ends = {"source", "target"}
    ends |= {plain(str(reading.schema.choices.get(end))) for end in ends}
    tests = {text: Condition.parsed(text) for text in reading.options.where or ()}
    return tuple(text for text, one in tests.items() if one.sign != "!=" or plain(one.column) not in ends)


def _tells_of_something_gone(step: Step, on_show: set[str]) -> bool:
    if isinstance(step, SetRecordCell):  # it knows its record by the value that it replaced
        return True
    if isinstance(step, Collapse):
        return any(isinstance(one, Ego | Selection) for one in step.filters)
    return not on_show.issuperset(step.ids())


def _shareable(step: Step, on_show: set[str]) -> list[Step]:
    """Return what stands for the step in a copy. A digest would not do, as a name can be guessed."""
    mark = [] if step.off else [Withheld(step.kind.replace("_", " ").capitalize())]
    if isinstance(step, MergeNames):
        kept = _harmless_merges(step.names, on_show)
        if len(kept) == len(step.names):
            return [step]
        return [replace(step, names=kept), *mark] if kept else [*mark]
    return [*mark] if _tells_of_something_gone(step, on_show) else [step]


def for_a_copy(recipe: Recipe, graph: Graph) -> Recipe:
    """Return a recipe that starts from ``graph``, which this one gave, and that knows how that was made.

    A step that names a node or a value which the graph no longer has is left out, and its place is marked.
    """
    earlier = without_files(recipe)
    options = earlier.reading.options
    on_show: set[str] = set()
    if earlier.steps or options.thesaurus:
        on_show = {*graph.ids, *names_of(graph.nodes)}
    steps: list[Step] = []
    if options.thesaurus:
        kept = _harmless_merges(options.thesaurus, on_show)
        if len(kept) < len(options.thesaurus):
            steps.append(Withheld("Merge names by a thesaurus"))
        options = replace(options, thesaurus=kept or None)
    if (tests := _harmless_tests(earlier.reading)) != (options.where or ()):
        steps.append(Withheld("Leave out a log's rows by name"))
        options = replace(options, where=tests)
    for step in _without_lost_values(earlier.steps, graph.directed):
        steps += _shareable(step, on_show)
    earlier = Recipe(replace(earlier.reading, options=options), tuple(steps))
    return replace(Recipe.of_graph(graph, recipe.y_up(graph)), earlier=earlier)
