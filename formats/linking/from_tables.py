"""The networks that a table gives: of its edges, of shared rows or values, in two modes, or of a survey."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.co_occurrence import Memberships, Words
from nodelens.algorithms.core.records import Records, Roles, named_by_role
from nodelens.algorithms.core.tables import compacted, with_gaps_allowed
from nodelens.algorithms.errors import InputError, counted, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.answers import ANSWERED, answer_column
from nodelens.algorithms.messages import Message, option
from nodelens.formats.cautions import Caution
from nodelens.formats.linking.counting import link_nodes, linked_graph, repeated_for
from nodelens.formats.linking.lists import LIST_SEPARATORS, separator_of, split_cells
from nodelens.formats.linking.shape import Shape
from nodelens.formats.options import TABLE_NETWORKS, AmbiguousInput, Answer, Question
from nodelens.formats.roles.choosing import choose_columns, reserve_asked
from nodelens.formats.roles.evidence import Sample
from nodelens.formats.roles.pairs import MUCH_SHARED
from nodelens.formats.source import Source
from nodelens.formats.tables.attributes import attributes_of, describing
from nodelens.formats.tables.edge_table import read_edge_table
from nodelens.formats.tables.headers import occurs_in
from nodelens.formats.tables.ids import number_ids
from nodelens.formats.tables.node_table import has_sums
from nodelens.formats.tables.rows import is_empty
from nodelens.formats.tables.values import is_missing, without_decimals
from nodelens.formats.values import look_alikes
from nodelens.formats.values.timing import with_times


class Values(NamedTuple):
    """All that some columns list, row by row."""

    ids: pd.Index
    rows: Array
    codes: Array  # places among the ids
    columns: Array  # which of the columns each stood in


def _asked(shape: Shape, name: str) -> list[Sample]:
    """Return the column of this name, or the numbered ones that share it."""
    names = [column.name for column in shape.columns]
    group = column_names.find(list(shape.groups), (column_names.plain(name),))
    if group is not None and column_names.find(names, (column_names.plain(name),)) is None:
        return list(shape.groups.values())[group]
    return [shape.columns[column_names.choose(names, name, "column")]]


def _all_asked(shape: Shape, names: tuple[str, ...]) -> list[Sample]:
    return list(dict.fromkeys(column for name in names for column in _asked(shape, name)))


def _record(option: str, chosen: object, shape: Shape, source: Source) -> None:
    names = [column.name for column in shape.columns]
    if option == "by":
        names.insert(0, "")
    source.report.record(option, chosen, names)


def _values(shape: Shape, columns: list[Sample], source: Source, lists: str = "maybe") -> Values:
    """Return the values in these columns, each with its row and its column.

    ``lists`` says whether the cells hold lists: "never", "maybe" or "surely".
    """
    parts = []
    gaps = []
    for column in columns:
        cells = without_decimals(shape.table.body.column(column.place))
        separator = ""
        if lists != "never":
            asked = source.options.split
            separator = separator_of(column.cells, lists == "surely") if asked is None else asked
            source.report.record("split", separator or source.report.chosen.get("split", ""), LIST_SEPARATORS)
            if separator and asked is None:
                source.notes.append(
                    f"Read {column} as lists, separated by {quote(LIST_SEPARATORS[separator])}."
                )
            if (is_gap := is_missing(cells) & ~is_empty(cells)).any():
                gaps += cells.filter(is_gap).unique().to_pylist()
                cells = pc.if_else(is_gap, "", cells)
        parts.append(split_cells(cells, separator))
    if gaps:
        source.notes.append(f"Took {column_names.listed(list(dict.fromkeys(gaps)))} as empty.")
    rows = np.concatenate([rows for rows, _ in parts])
    order = np.argsort(rows, kind="stable")
    ids, codes = number_ids(pa.concat_arrays([values for _, values in parts]), order)
    if not (same := look_alikes.composed(ids)).is_unique:
        places, ids = pd.factorize(same)
        codes = places[codes]
    return Values(
        ids, rows[order], codes, np.repeat(np.arange(len(parts)), [len(rows) for rows, _ in parts])[order]
    )


def _other_columns(
    shape: Shape, used: list[Sample], roles: tuple[str, ...], source: Source, are_ends: bool = False
) -> tuple[pd.DataFrame, Roles]:
    """Return the columns that are not ``used``, with a row for each of the table's, and their roles.

    The rules look for a column for each of the ``roles``. If the two ``used`` ones ``are_ends``, the rules
    may go by a column's place beside them, as they must without a header.
    """
    evidence = shape.evidence()
    body = shape.table.body
    taken_as = ["source", "target"] if are_ends else [f"node column {place}" for place in range(len(used))]
    evidence.taken = dict(zip(taken_as, used, strict=True))
    reserve_asked(evidence, tuple(dict.fromkeys(("time", "end", "kind", *roles))), source)
    choose_columns(evidence, roles, source)
    data, found = attributes_of(shape.table, evidence, source)
    no_ends = np.zeros(len(body), np.int32)
    timed = with_times(
        Records(no_ends, no_ends, data), found, False, source, lambda row: int(body.lines[row])
    )
    return timed.records.data, timed.roles


def _describing(data: pd.DataFrame, values: Values) -> pd.DataFrame:
    """Return the columns in which each of the values has only one, with a row for each value."""
    found = {
        name: describing(column.iloc[values.rows], values.codes, len(values.ids))
        for name, column in data.items()
    }
    return pd.DataFrame({name: one for name, one in found.items() if one is not None}, range(len(values.ids)))


def _rows_as_nodes(shape: Shape, source: Source) -> tuple[list[Sample], Values]:
    if column := shape.row_names:
        return [column], _values(shape, [column], source, "never")
    rows = np.arange(len(shape.table.body))
    return [], Values("row " + pd.Index(rows + 1).astype(str), rows, rows, 0 * rows)


def _memberships(nodes: Values, shared: Values) -> Memberships:
    """Return the memberships in which each node of a row belongs to each of its shared values."""
    first, second = _pairs_by_row(nodes, shared)
    return Memberships(shared.codes[second], nodes.codes[first])


def _pairs_by_row(first: Values, second: Values) -> tuple[Array, Array]:
    """Return the places of each two values, one of each, that stand in the same row."""
    start = np.searchsorted(second.rows, first.rows)
    count = np.searchsorted(second.rows, first.rows, "right") - start
    limits.check("pairs", count.sum(), limits.EDGES)
    return np.repeat(np.arange(len(count)), count), np.arange(count.sum()) + np.repeat(
        start - np.cumsum(count) + count, count
    )


def _with_count(nodes: pd.DataFrame, name: str, counts: Array, source: Source) -> pd.DataFrame:
    source.report.counts = name
    return named_by_role(nodes, {name: ""}).assign(**{name: counts})


def _with_row_names(data: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Return the table and a column that tells its rows apart. If it has none, the rows are numbered."""
    for name, column in data.items():
        if name != "weight" and column.is_unique and not column.hasnans:
            return data, str(name)
    name = "row"
    while name in data:
        name += " number"
    return data.assign(**{name: np.arange(1, len(data) + 1)}), name


def _link_by_row(shape: Shape, link: list[Sample], source: Source) -> Graph:
    lists = "surely" if len(link) == 1 else "maybe"
    values = _values(shape, link, source, lists)
    if len(link) == 1 and len(values.rows) == len(np.unique(values.rows)):
        doubt = f"No cell of {link[0]} lists several values, so none share a row."
        raise AmbiguousInput(doubt, "by", Message("the column that they share, or set ", option("split")))
    data, roles = _other_columns(shape, link, ("time", "end"), source)
    source.notes += look_alikes.warnings_for(values.ids)
    nodes, _, links = link_nodes(
        pd.DataFrame(index=values.ids), Memberships(values.rows, values.codes), Words("value", "row"), source
    )
    nodes = _with_count(nodes, "rows", links.counts, source)
    data, row = _with_row_names(data)
    roles = replace(roles, row=row)
    return linked_graph(nodes, links, repeated_for(data, links.groups), roles, source.title, source)


def _link_by_value(shape: Shape, link: list[Sample], by: Sample, source: Source) -> Graph:
    """Return the graph that links the values of ``link`` that share a value of ``by``.

    Without ``link``, the rows themselves are the nodes.
    """
    if by in link:
        raise AmbiguousInput(f"{by} can't be both what is linked and what is shared.", "by", "another column")
    used, values = (link, _values(shape, link, source)) if link else _rows_as_nodes(shape, source)
    shared = _values(shape, [by], source)
    data, roles = _other_columns(shape, [*used, by], ("time", "end"), source)
    of_nodes = _describing(data, values)
    of_shared = _describing(data, shared)
    # A column may fit both sides. It then goes to that whose values repeat more, and so prove more.
    to_nodes = not link or len(values.ids) <= len(shared.ids)
    timed = [name for name in roles.columns().values() if name in of_shared]
    of_shared = of_shared[
        [name for name in of_shared if name in timed or not (to_nodes and name in of_nodes)]
    ]
    of_nodes = of_nodes[[name for name in of_nodes if to_nodes or name not in of_shared]]
    if lost := [name for name in data if name not in of_nodes and name not in of_shared]:
        source.notes.append(
            f"Left out {column_names.listed(lost)}, "
            f"in which neither a node nor a value of {by} has just one value."
        )
    if roles.time not in timed or len(timed) < len(roles.columns()):
        roles = Roles()
        for role in ("time", "end"):
            source.report.chosen.pop(role, None)
        source.notes[:] = [
            note for note in source.notes if not note.endswith((" as the time.", " as the end."))
        ]
    source.notes += look_alikes.warnings_for(values.ids)
    words = Words("node", f"{quote(by.name)} value")
    nodes, _, links = link_nodes(of_nodes.set_axis(values.ids), _memberships(values, shared), words, source)
    row = "shared" if by.name == "weight" else by.name
    of_shared = named_by_role(of_shared, {by.name: ""}).assign(**{row: shared.ids})
    roles = replace(roles, row=row)
    nodes = _with_count(nodes, "values", links.counts, source)
    return linked_graph(nodes, links, repeated_for(of_shared, links.groups), roles, source.title, source)


def _read_values(shape: Shape, source: Source) -> Graph:
    options = source.options
    link, by = (_all_asked(shape, options.link), None) if options.link else shape.values_to_link()
    if options.by is not None:
        by = _asked(shape, options.by)[0] if options.by else None
    _record("link", [column.name for column in link], shape, source)
    by_name = by.name if by else ""
    _record("by", by_name, shape, source)
    if len(shape.table.header or ()) == 1:  # the marks in its lists were taken for those between columns
        link = shape.columns
    return _link_by_value(shape, link, by, source) if by else _link_by_row(shape, link, source)


def _read_rows(shape: Shape, source: Source) -> Graph:
    by = _asked(shape, source.options.by)[0] if source.options.by else shape.shared_by_rows()
    _record("by", by and by.name, shape, source)
    if by is None:
        raise AmbiguousInput("Which column holds what the rows may share?", "by", "a column")
    return _link_by_value(shape, [], by, source)


def _note_rows_without(column: Sample, values: Values, shape: Shape, source: Source) -> None:
    lines = np.delete(shape.table.body.lines, values.rows)
    if len(lines):
        source.notes.append(
            Caution(
                f"Made no edge of {counted(len(lines), 'row')} in which {column} is empty, such as "
                f"line {lines[0]:,}. Any other end is still a node."
            )
        )


def _read_two_modes(shape: Shape, source: Source) -> Graph:
    usual = shape.two_modes()
    ends = []
    for place, role in enumerate(("source", "target")):
        asked = getattr(source.options, role)
        _record(role, None, shape, source)
        if not asked and not usual:
            raise AmbiguousInput("Two modes need two columns.", role, "a column")
        end = [usual[place]] if usual and not asked else _asked(shape, asked)
        ends.append(end)
        _record(role, end[0].name, shape, source)
    if not set(ends[0]).isdisjoint(ends[1]):
        raise AmbiguousInput(f"Both modes are the column {ends[0][0]}.", "target", "another column")
    sides = []
    for end in ends:
        lists = "never" if end == [shape.row_names] and end[0] not in shape.lists[:1] else "maybe"
        sides.append(_values(shape, end, source, lists))
        _note_rows_without(end[0], sides[-1], shape, source)
    sought_roles = ("time", "end", "kind", "weight")
    data, roles = _other_columns(shape, [*ends[0], *ends[1]], sought_roles, source, not shape.table.header)
    free = data.drop(columns=["weight", *roles.columns().values()], errors="ignore")
    modes = [end[0].name for end in ends]
    tables = [pd.DataFrame(), pd.DataFrame()]
    # The side whose values repeat more comes first, since it proves more.
    for side in sorted((0, 1), key=lambda side: len(sides[side].ids) - len(sides[side].rows)):
        tables[side] = _describing(free, sides[side])
        free = free.drop(columns=tables[side].columns)
    overlap = len(sides[0].ids.intersection(sides[1].ids))
    parts = []
    for table, mode, values in zip(tables, modes, sides, strict=True):
        ids = f"{mode} " + values.ids if overlap else values.ids
        parts.append(with_gaps_allowed(named_by_role(table, {"mode": ""})).assign(mode=mode).set_axis(ids))
    nodes = pd.concat(parts)
    first, second = _pairs_by_row(*sides)
    data = data.drop(columns=[*tables[0].columns, *tables[1].columns]).iloc[sides[0].rows[first]]
    source.notes.append(
        f"Read as two modes: {len(sides[0].ids):,} values of {ends[0][0]}, "
        f"and {len(sides[1].ids):,} of {ends[1][0]}."
    )
    nodes = compacted(nodes[["mode", *nodes.columns.drop("mode")]])
    return source.graph(
        nodes, sides[0].codes[first], sides[1].codes[second] + len(sides[0].ids), data, False, roles
    )


def _read_survey(shape: Shape, source: Source) -> Graph:
    options = source.options
    groups = (
        shape.nominations
        or shape.pointers
        or dict(list(shape.groups.items())[:1])
        or {one.name: [one] for one in shape.lists[:1]}
    )
    if options.link:
        named = _all_asked(shape, options.link)
    else:
        named = [one for group in groups.values() for one in group]
    _record("link", [column.name for column in named], shape, source)
    if not named:
        raise AmbiguousInput("In which columns do the respondents name others?", "link", "those columns")
    is_a_hierarchy = groups is shape.pointers and not options.link
    respondent = shape.key if is_a_hierarchy else shape.respondent(named)[0]
    if options.source:
        respondent = _asked(shape, options.source)[0]
    _record("source", respondent and respondent.name, shape, source)
    if respondent is None or respondent in named:
        raise AmbiguousInput("Which column says who answered?", "source", "that column")
    people = _values(shape, [respondent], source, "never")
    others = _values(shape, named, source)
    if len(silent := np.setdiff1d(others.rows, people.rows)):
        raise InputError(
            f"This row names others, but has nobody in {respondent}.", int(shape.table.body.lines[silent[0]])
        )
    answers_again = len(people.rows) > len(people.ids)
    sought_roles = ("time", "end") if answers_again else ()
    data, roles = _other_columns(shape, [respondent, *named], sought_roles, source)
    of_people = _describing(data.drop(columns=list(roles.columns().values())), people)
    unasked = others.ids.difference(people.ids, sort=False)
    ids = people.ids.append(unasked)
    first, second = _pairs_by_row(people, others)
    data = data.drop(columns=of_people.columns).iloc[people.rows[first]].reset_index(drop=True)
    places = {
        one: (title, rank) for title, group in shape.groups.items() for rank, one in enumerate(group, 1)
    }
    questions, ranks = zip(*(places.get(one, (one.name, 1)) for one in named), strict=True)
    if max(ranks) > 1:
        data = named_by_role(data, {"choice": ""}).assign(choice=np.array(ranks)[others.columns[second]])
    if len(set(questions)) > 1 and not roles.kind:
        data = named_by_role(data, {"kind": ""}).assign(
            kind=pd.array(questions, "str")[others.columns[second]]
        )
        roles = replace(roles, kind="kind")
    read_as = "a table of nodes" if is_a_hierarchy else "a survey"
    source.notes.append(
        f"Read as {read_as}: "
        f"each {respondent} points to those under {column_names.listed([one.name for one in named])}."
    )
    if len(unasked):
        source.notes.append(
            f"Added {counted(len(unasked), 'node')} that others name and that has no row, "
            f"such as {quote(unasked[0])}."
        )
    nodes = compacted(with_gaps_allowed(of_people).set_axis(people.ids).reindex(ids))
    if len(unasked) and not is_a_hierarchy and not answer_column(nodes) and ANSWERED not in nodes:
        nodes[ANSWERED] = ~ids.isin(unasked)
    return source.graph(
        nodes, people.codes[first], ids.get_indexer(others.ids)[others.codes[second]], data, True, roles
    )


_READERS = {"values": _read_values, "rows": _read_rows, "two_mode": _read_two_modes, "survey": _read_survey}


def _usual_network(shape: Shape, source: Source) -> str:
    options = source.options
    if options.link:
        return "survey" if options.source else "values"
    if options.by:
        return "rows"
    if options.target or options.format:
        return "edges"
    if shape.nominations or (shape.pointers and not (options.weight or options.time or options.kind)):
        return "survey"
    has_two_modes = (
        shape.has_two_kinds_with_the_same_ids or shape.has_things_before_people or shape.is_a_log_of_purchases
    )
    return "two_mode" if not options.source and has_two_modes else "edges"


def _without_totals(shape: Shape, source: Source) -> Shape:
    body = shape.table.body
    last = body.row(len(body) - 1)[0] if shape.table.header and len(body) > 2 and not body.typed else ""
    if column_names.plain(last) not in column_names.TOTALS or not has_sums(body):
        return shape
    if occurs_in(above := body.take(slice(-1)), [last]):
        return shape
    source.notes.append(f"Skipped the row {quote(last)} at the end.")
    return Shape(shape.table._replace(body=above))


def read_table_as_network(shape: Shape, source: Source) -> Graph:
    shape = _without_totals(shape, source)
    network = source.options.network or _usual_network(shape, source)
    source.report.record("network", one_of("The network of a table", network, TABLE_NETWORKS))
    if network == "edges":
        if not (source.options.network or source.options.source or source.options.format):
            _ask_what_to_link(shape, source)
            _ask_about_two_kinds(shape, source)
        return read_edge_table(shape.table, source)
    shape.table.names()  # checks the limits
    shape.table.note_skipped(source)
    if len(shape.table.header or ()) > 1:
        shape.table.check_widths()
    return _READERS[network](shape, source)


def _ask_what_to_link(shape: Shape, source: Source) -> None:
    """Ask what should be linked, if the table holds lists and has no clear ends.

    A table with lists in it, and no ends that are named as such, is seldom meant as a list of edges.
    """
    header = shape.table.header
    ends = shape.ends
    if not header or not shape.lists or not shape.row_names or column_names.find_ends(header):
        return
    if ends is None or ends.shared < MUCH_SHARED:
        source.report.record("network", None)
        source.report.lists_nodes = True
        doubt = f"What should be linked? {shape.lists[0]} holds lists, and no two columns are clear ends."
        source.report.ask(
            Question(doubt, "link", "a column of lists, or source and target to two columns", [])
        )


def _ask_about_two_kinds(shape: Shape, source: Source) -> None:
    """Ask whether the ends number the same nodes, if they may share their numbers by chance.

    Read as one kind, plant 3 and insect 3 would become one node.
    """
    choice = shape.choice_of_ends
    if not choice or choice.question or source.options.target:
        return
    ends = choice.value
    if shape.table.header:
        are_named_alike = column_names.name_one_kind(ends.source.name, ends.target.name)
        is_unclear = not are_named_alike and ends.may_share_numbers_by_chance
    else:
        is_unclear = shape.kinds_by_values == "unclear"
    if not is_unclear:
        return
    source.report.record("network", None)
    doubt = f"Do {ends} number the same nodes, or two kinds of node? Some numbers stand in both."
    answers = [Answer("The same nodes", {"network": "edges"}), Answer("Two kinds", {"network": "two_mode"})]
    source.report.ask(Question(doubt, "network", "edges for the same nodes, or two_mode", answers))
