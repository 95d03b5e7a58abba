"""Putting one graph together from files: one holds the edges, and others describe the nodes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

import pandas as pd

from nodelens.algorithms.cleaning.thesaurus import merge_nodes
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.messages import Message, option
from nodelens.algorithms.structure.two_mode import project, sides
from nodelens.formats.cautions import Caution, cautions_first
from nodelens.formats.documents import json_values
from nodelens.formats.linked.reader import read_linked
from nodelens.formats.options import AmbiguousInput, ReadOptions, ReadReport
from nodelens.formats.parts import Evidence, Part, split_parts, weigh
from nodelens.formats.registry import format_of
from nodelens.formats.source import Source
from nodelens.formats.stacking import are_pieces, options_for_stack, stacked, with_their_headers
from nodelens.formats.storage.unpacking import is_a_description, unpack
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.tables.node_table import join_frame, join_rows
from nodelens.formats.tables.relations import read_relations
from nodelens.formats.values import looks
from nodelens.formats.values.meanings import with_asked_meanings, with_signs

_ONLY_WHERE_THEY_APPLY = (
    "network",
    "link",
    "by",
    "counting",
    "normalise",
    "least",
    "least_shared",
    "threshold",
)
_FOR_EVERY_PART = ("encoding", "decimal", "dayfirst", "yearfirst", "meanings", "key", "on", "unmatched")


def _without_copies(parts: list[Source]) -> list[Source]:
    """Return the parts without an archive's files that also lie beside it, and would count twice."""
    loose = {(part.name, part.data) for part in parts if part.data and not part.container}
    return [part for part in parts if not part.container or (part.name, part.data) not in loose]


def parts_of(files: Sequence[Source], options: ReadOptions) -> list[Source]:
    parts = [replace(part, file=file.name) for file in files for part in unpack(file)]
    parts = [part for part in parts if not is_a_description(part)] or parts
    parts = with_their_headers(_without_copies(parts))
    for part in parts:
        part.options = ReadOptions(**{name: getattr(options, name) for name in _FOR_EVERY_PART})
        if part.rows is None and json_values.is_list_of_records(part.data):
            part.rows = json_values.records_as_rows(part)
    return parts


def _join_table(graph: Graph, source: Source, must_fit: bool = False) -> Graph:
    try:
        if not (format := format_of(source, as_a_table=True)).is_table:
            raise InputError(f"This is {format.title}, and not a table.")
        return join_rows(graph, rows_of(source), source, must_fit)
    except InputError as error:
        raise error.detached(f"In the node table {quote(source.name)}: ") from error


def _join_part(graph: Graph, part: Part) -> Graph:
    """Return the graph with a part joined as a node table, or with a note that it was skipped.

    A workbook or an archive may also hold notes and other networks, which must not stop the reading.
    """
    source, evidence = part
    if evidence >= Evidence.NAMED_FOR_EDGES:
        return graph.with_note(Caution(f"Skipped {quote(source.name)}, which holds another network."))
    try:
        return _join_table(graph, source, must_fit=bool(source.container) and evidence > Evidence.LISTS_IDS)
    except InputError as error:
        if source.members:  # they may each describe the same nodes
            return reduce(_join_part, weigh(source.members), graph)
        if evidence == Evidence.NAMED_FOR_NODES or not source.container:
            raise
        note = f"Skipped {quote(source.name)}, which is no table of these nodes. {error.__cause__}"
        return graph.with_note(note)


def join_parts(graph: Graph, parts: list[Source]) -> Graph:
    """Return the graph with the parts of one file joined to its nodes."""
    return _join_table(graph, parts[0]) if len(parts) == 1 else reduce(_join_part, weigh(parts), graph)


def _of_one_format(parts: list[Source], options: ReadOptions) -> list[Source]:
    """Return the parts that are read together, as the exports of a bibliography are."""
    if len(parts) < 2 or options.sheet:
        return []
    found: dict[str, list[Source]] = {}
    for part in parts:
        with suppress(InputError):  # it is raised again when the part is read
            format = format_of(replace(part, options=options, notes=[], report=ReadReport()))
            if format.in_several_files:
                found.setdefault(format.title, []).append(part)
    papers = found.get("Bibliography", [])
    rest = [part for part in parts if papers and not any(part is one for one in papers)]
    if any(part.evidence == Evidence.SAYS_SO for part in weigh(rest)):
        return []  # beside a table of edges, a table of papers describes the nodes
    return next(iter(found.values()), [])


def _record_files(with_edges: list[Source], others: list[Part], report: ReadReport) -> None:
    used = {part.file for part in with_edges}
    for source, evidence in others:
        listed = report.skipped_files if evidence >= Evidence.NAMED_FOR_EDGES else report.node_files
        listed += [part.file for part in source.members or [source] if part.file not in used]


def are_read_as_one(files: Sequence[Source], options: ReadOptions) -> bool:
    """Return True if the files are pieces of one table, or exports that add up."""
    parts = parts_of(files, options)
    return len(_of_one_format(parts, options)) == len(parts) or are_pieces(parts, options)


def _read_network(
    parts: list[Source], options: ReadOptions, report: ReadReport, has_node_tables: bool
) -> tuple[Graph, list[Part]]:
    """Return the graph, and the parts that are left to be joined to it."""
    if together := _of_one_format(parts, options):
        source = together[0]
        others = weigh([part for part in parts if not any(part is one for one in together)])
    elif relations := read_relations(parts, options, report):
        graph, rest = relations
        others = weigh(rest)
        _record_files([part for part in parts if not any(part is one for one in rest)], others, report)
        return graph, others
    else:
        pieces = stacked(parts, options)
        if (linked := read_linked(pieces, options, report)) is not None:
            return linked, []
        source, others = split_parts(pieces, options, report)
        if source.members:
            report.record("sheet", source.name, column_names.distinct([part.name for part in parts], 0))
    _record_files([*together, *source.members, source], others, report)
    source.options = options_for_stack(source, options) if source.members else options
    source.report = report
    if source.members and source.rows:
        report.file_column = source.rows.row(0)[-1]
    format = format_of(source)
    graph = with_signs(format.read(source, *together[1:]), options)
    if format.is_table and not (graph.n or others or has_node_tables):
        raise InputError("The table has a header, but no rows.")
    for name in _ONLY_WHERE_THEY_APPLY:
        if getattr(options, name) is not None and name not in report.chosen:
            raise AmbiguousInput(Message("This network has no use for ", option(name), "."), name, "None")
    return graph, others


def read_files(
    network: Sequence[Source] | Graph,
    node_tables: Sequence[Source | pd.DataFrame],
    options: ReadOptions,
    report: ReadReport,
) -> Graph:
    """Return the network with its node tables joined, and projected if the options ask for that."""
    joined: list[Source] = []
    if isinstance(network, Graph):
        graph = network
    else:
        graph, others = _read_network(parts_of(network, options), options, report, bool(node_tables))
        for part in others:
            part.source.follows_the_order = report.has_numbered_rows
        graph = reduce(_join_part, others, graph)
        joined = [part.source for part in others]
    had_positions = looks.has_positions(graph.nodes)
    if graph.y_up is not None:
        report.y_up = graph.y_up
    if options.thesaurus and not report.counts:  # where nodes are counted, it was applied before that
        graph = merge_nodes(graph, options.thesaurus)
    for table in node_tables:
        if isinstance(table, pd.DataFrame):
            graph = join_frame(graph, table, options)
        else:
            joined += (parts := parts_of([table], options))
            for source in parts:
                source.follows_the_order = report.has_numbered_rows
            graph = join_parts(graph, parts)
    for table_source in joined:
        report.take_from_table(table_source.report)
    if options.meanings:
        graph = with_asked_meanings(graph, options)
    if (found := sides(graph)) is not None:
        report.record("project", None, found.dropna().unique())
    else:
        report.offered.pop("project", None)  # a log's first rows may have had two modes
        report.chosen.pop("project", None)
    if options.project:
        graph = project(graph, options.project)
    graph = graph.with_notes(cautions_first(graph.notes))
    if not looks.has_positions(graph.nodes):
        return graph
    if not had_positions:  # they come from a table, where y grows upward as in a chart
        report.y_up = True
    return graph.with_y_up(report.y_up)
