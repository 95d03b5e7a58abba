"""Telling linked tables from edges with their node tables, and reading them."""

from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.cautions import Caution
from nodelens.formats.linked.network import linked_graph
from nodelens.formats.linked.planning import LEFT_OUT, THINGS, TIES, Plan, plan_for, summaries
from nodelens.formats.linked.references import Doubt, Reference
from nodelens.formats.linked.tables import apart_unless_pieces, tables_among
from nodelens.formats.options import LINKED, Answer, Question, ReadOptions, ReadReport
from nodelens.formats.source import Source

_OF_ONE_TABLE = ("sheet", "format", "source", "target", "link", "by", "weight", "time", "kind", "header")


def _is_asked_for(options: ReadOptions) -> bool:
    return options.network == LINKED or bool(options.tables or options.refers or options.both_ways)


def _describe_the_same_things(plan: Plan) -> bool:
    """Return True for a list of edges beside several tables about its one set of nodes."""
    with_ends = [table for table in plan.tables if column_names.find_ends(table.columns)]
    told = [one for one in plan.references if not one.is_by_values and one.column != one.table.key]
    return (
        bool(with_ends)
        and not told
        and len({one.targets for one in plan.references}) < 2
        and all(len(one.targets) == 1 for one in plan.references)
    )


def _only_adds_columns(plan: Plan, reference: Reference) -> bool:
    """Return True for the key of a table that says more about another table's things."""
    table = reference.table
    is_declared = table.source.declared_keys and table.source.declared_keys.foreign
    return reference.column == table.key and plan.roles[table] != TIES and not is_declared


def _is_linked(plan: Plan) -> bool:
    """Return True unless the tables are one list of edges, or none, with tables about its nodes."""
    references = [one for one in plan.references if not _only_adds_columns(plan, one)]
    referred = {target for one in references for target in one.targets}
    if not references or _describe_the_same_things(plan):
        return False
    if len(plan.with_role(TIES)) > 1 and not all(one.is_by_values for one in references):
        return True
    if any(one.target_key and one.target_key != one.targets[0].key for one in references):
        return True  # an edge list can't be joined by a second key
    things = {one.table for one in references if plan.roles[one.table] == THINGS}
    things = {table for table in things if table.key or table.source.declared_keys}
    has_ends = [table for table in things - referred if column_names.find_ends(table.columns)]
    return len(referred | things) - len(has_ends) > 1


def _question(doubt: Doubt, options: ReadOptions) -> Question:
    def answer(label: str, table: str) -> Answer:
        return Answer(label, {"refers": [*map(list, options.refers or ()), [doubt.name, table]]})

    fitting = column_names.listed(doubt.candidates)
    text = f"Which table does {quote(doubt.name)} refer to? Its values fit the keys of {fitting}."
    answers = [*(answer(name, name) for name in doubt.candidates), answer("None", "")]
    return Question(text, "refers", f"{doubt.name}=TABLE, or to {doubt.name}= for none", answers)


def _notes(plan: Plan, parts: list[Source], options: ReadOptions) -> list[str]:
    said = f"Read {counted(len(plan.tables), 'linked table')} as {counted(len(plan.types), 'type')} of node."
    notes: list[str] = [said]
    if ties := [table.name for table in plan.with_role(TIES)]:
        notes.append(f"The rows of {column_names.listed(ties)} are ties.")
    for one in plan.references:
        if one.is_by_values or len(one.targets) > 1:
            targets = " or ".join(quote(target.name) for target in one.targets)
            notes.append(f"Took {quote(one.name)} to refer to {targets}, whose keys it fits.")
    asked = [name for name, role in options.tables or () if role == LEFT_OUT]
    if asked:
        notes.append(f"Left out {column_names.listed(asked)}, as you asked.")
    if left_out := [table.name for table in plan.with_role(LEFT_OUT) if table.name not in asked]:
        notes.append(Caution(f"Left out {column_names.listed(left_out)}, with no tie to the other tables."))
    for table in plan.tables:
        if table.source.members:
            files = column_names.listed([one.name for one in table.source.members])
            notes.append(f"Stacked {files} as the table {quote(table.name)}.")
    read = [table.source.name for table in plan.tables]
    if skipped := [part.name for part in parts if part.name not in read]:
        notes.append(
            Caution(f"Skipped {column_names.listed(skipped)}: only tables with a header can be linked.")
        )
    return notes


def _refuse_slipped_cells(plan: Plan) -> None:
    for table in (*plan.with_role(THINGS), *plan.with_role(TIES)):
        try:
            table.table.check_widths()
        except InputError as error:
            raise error.detached(f"In {quote(table.source.name)}: ") from error


def _refuse_repeated_keys(plan: Plan) -> None:
    """Raise InputError for a table that others would refer to, if its keys were unique."""
    for table in plan.tables:
        if column := table.repeated_key:
            texts = table.texts(column)
            odd = int((texts.duplicated() | texts.isna()).argmax())
            fault = "has no key" if texts.isna()[odd] else f"repeats the key {quote(texts[odd])}"
            raise InputError(
                f"In the table {quote(table.name)}, this row {fault} in {quote(column)}.",
                int(table.table.body.lines[odd]),
            )


def read_linked(parts: list[Source], options: ReadOptions, report: ReadReport) -> Graph | None:
    """Return the network of linked tables, or None if the parts are none."""
    is_asked_for = _is_asked_for(options)
    is_ruled_out = options.network or any(getattr(options, name) is not None for name in _OF_ONE_TABLE)
    if not is_asked_for and is_ruled_out:
        return None
    parts = [one for part in parts for one in apart_unless_pieces(part)]
    if len(parts) < 2 and not is_asked_for:
        return None
    tables = tables_among(parts)
    if not tables and is_asked_for:
        raise InputError("Linked tables need headers, and these files have none.")
    if len(tables) < 2 and not is_asked_for:
        return None
    plan = plan_for(tables, options)
    if not is_asked_for and not _is_linked(plan):
        return None
    report.record("network", LINKED)
    report.networks = {
        LINKED: "Each table holds things of one type, or ties.",
        "edges": "Only one table is read as ties.",
    }
    report.tables = summaries(plan)
    for doubt in plan.doubts:
        report.ask(_question(doubt, options))
    _refuse_slipped_cells(plan)
    _refuse_repeated_keys(plan)
    first = parts[0]
    name = first.container or f"{first.name} and {len(parts) - 1:,} more"
    together = Source(
        name if len(parts) > 1 else first.name,
        options=options,
        notes=_notes(plan, parts, options),
        report=report,
    )
    graph = linked_graph(plan, together)
    report.schema = graph.schema
    report.type_counts = graph.nodes["type"].value_counts().to_dict() if graph.node_types else {}
    return graph
