"""Edge lists: a row a record. CSV, TSV, SNAP and KONECT files, sheets and Parquet are all of this kind."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records, named_by_role
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.cautions import Caution
from nodelens.formats.linking.lists import split_ends
from nodelens.formats.numeric.matrices import two_mode_nodes
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.roles.choosing import choose_columns, choose_ends, explain, reserve_asked
from nodelens.formats.roles.direction import Listing, both_ways, choose_direction, resolve_mixed
from nodelens.formats.roles.ends import named_as_ends
from nodelens.formats.roles.evidence import Choice, Evidence
from nodelens.formats.source import Source
from nodelens.formats.tables.arrows import direction_column
from nodelens.formats.tables.attributes import attributes_of
from nodelens.formats.tables.end_columns import with_end_columns
from nodelens.formats.tables.headers import Table, occurs_in, stands_out
from nodelens.formats.tables.list_comments import Declared, declared_by
from nodelens.formats.tables.local_ids import with_local_ids
from nodelens.formats.tables.mail import copy_columns
from nodelens.formats.tables.pair_values import ties_among
from nodelens.formats.tables.row_ends import ends_of_rows
from nodelens.formats.tables.rows import Rows, has_repeats
from nodelens.formats.tables.saving import is_own_layout
from nodelens.formats.tables.values import is_number
from nodelens.formats.values.spans import holds_spans
from nodelens.formats.values.timing import Timed, repeats_after_splitting, with_times

_ANYWAY = "edgelist, to read it as it is"
_MOST_FOOTNOTES = 10


def _footnotes(body: Rows) -> list[int]:
    """Return the last rows, if they are remarks in one cell: sentences, or lines after an empty one."""
    first = len(body)
    while first > max(len(body) - _MOST_FOOTNOTES, 1) and body.widths[first - 1] == 1:
        first -= 1
    if first == len(body) or body.widths[first - 1] == 1:
        return []
    texts = [body.row(row)[0] for row in range(first, len(body))]
    above = body.take(slice(first))
    longest = max(len(row[0].split()) for row in above.head(200))
    is_apart = body.lines[first] > body.lines[first - 1] + 1 and " " in texts[0]
    if occurs_in(above, texts) or not (is_apart or len(texts[0].split()) > max(longest, 2)):
        return []
    return list(range(first, len(body)))


def _without_extra_rows(table: Table, ends: tuple[int, int], source: Source) -> Table:
    """Return the table without footnotes, repeats of the header, and a last row of totals.

    Files joined end to end repeat their header, and a sheet may end in a row of totals or in footnotes.
    """
    body = table.body
    header = table.header
    if not body.typed and (footnotes := _footnotes(body)):
        source.notes.append(
            Caution(f"Skipped {quote(body.row(footnotes[0])[0])} and what follows, below the table.")
        )
        body = body.take(slice(footnotes[0]))
        table = table._replace(body=body)
    if not header or max(ends) >= len(header) or body.typed or not len(body):
        return table
    alike = (
        pc.indices_nonzero(pc.equal(body.cells, header[ends[0]])).to_numpy().astype(body.starts.dtype)
        - ends[0]
    )
    rows = np.searchsorted(body.starts, alike[alike >= body.starts[0]], "right") - 1
    extra = [row for row in np.unique(rows).tolist() if body.row(row) == header]
    if extra:
        source.notes.append(f"Skipped {counted(len(extra), 'repeat')} of the header.")
    last = body.row(len(body) - 1) + [""] * len(header)
    if column_names.plain(last[0]) in column_names.TOTALS and not all(last[end] for end in ends):
        source.notes.append(f"Skipped the row {quote(last[0])} at the end.")
        extra.append(len(body) - 1)
    return table._replace(body=body.take(np.delete(np.arange(len(body)), extra))) if extra else table


def _check_whole(body: Rows, declared: Declared, source: Source) -> None:
    """Raise AmbiguousInput if the list shows that it was cut short, which most can't."""
    if source.options.format or not len(body) or not source.is_whole:
        return
    line = int(body.lines[-1])
    if declared.edges and len(body) < declared.edges and 2 * len(body) != declared.edges:
        doubt = f"The file ends after {len(body):,} of its {declared.edges:,} edges. Is it cut short?"
        raise AmbiguousInput(doubt, "format", _ANYWAY, line)
    if body.stops_in_a_row and len(body) > 2 and body.widths[-1] < body.widths[:-1].min():
        raise AmbiguousInput(
            "The file ends in the middle of a row. Is it cut short?", "format", _ANYWAY, line
        )


def _check_first_row(table: Table, ends: tuple[int, int], ids: pd.Index, source: Source) -> None:
    body = table.body
    if table.header or source.options.header is not None or body.widths[0] <= max(ends):
        return
    first = [body.row(0)[column] for column in ends]
    below = body.take(slice(1, None))
    only_words = len(body) == 1 and body.width > 3 and not is_number(body.row(0)).any()
    odd = len(body) > 2 and stands_out(first, below, ends)
    well_linked = 2 * len(ids) < len(body)  # so that a lone pair would be a surprise
    suspect = (only_words or odd or well_linked) and not is_number(first).all()
    if suspect and not occurs_in(below, first, ends):
        doubt = f"{quote(', '.join(first))} could be a header or an edge: no other row has these names."
        raise AmbiguousInput(doubt, "header", f"{body.lines[0]}, or to 0 for none", int(body.lines[0]))


def _lists_nodes(table: Table, name: str) -> bool:
    """Return True if each id comes once, and the header or the file's name says that these are nodes."""
    headed = column_names.find((table.header or [])[:1], column_names.IDS) == 0
    named = column_names.NODE_FILE.search(name) and not column_names.EDGE_FILE.search(name)
    return bool(headed or named) and len(table.body) > 1 and not has_repeats(table.body.column(0))


def _check_lists_edges(table: Table, evidence: Evidence, source: Source) -> None:
    """Raise AmbiguousInput if the table may list nodes, or lack a column for one end.

    This is for ends that neither the user nor the header names.
    """
    first = evidence.taken["source"]
    second = evidence.taken["target"]
    if first.place == 0 and not source.options.format and _lists_nodes(table, source.name):
        source.report.lists_nodes = True
        doubt = "This looks like a table of nodes, which must be opened together with its edges."
        raise AmbiguousInput(doubt, "format", "edgelist, if it does list edges")
    spelled = [column_names.plain(name) for name in (table.header or [])[:2]]
    half_named = ("source" in spelled) != ("target" in spelled) and not first.shared_with(second)
    if table.header and (half_named or second.plain_name == "weight"):
        listed = column_names.listed(evidence.names)
        doubt = f"Which two of the columns {listed} are an edge's ends? Is one missing?"
        open_end = "target" if source.options.source else "source"
        raise AmbiguousInput(doubt, open_end, "a column, and the other end too")


def _with_ends(table: Table, source: Source) -> Evidence:
    evidence = Evidence.of_rows(table.body, table.names(), bool(table.header))
    for role in ("source", "target"):
        source.report.record(role, None, evidence.names)
    reserve_asked(evidence, ("source", "target", "time", "end", "kind", "weight"), source)
    try:
        choice = choose_ends(evidence, source)
    except InputError as error:
        line = int(table.body.lines[0]) if len(table.body) else None
        raise InputError(error.message, line) from error
    if not (source.options.source and source.options.target) and not named_as_ends(evidence):
        _check_lists_edges(table, evidence, source)
    if choice:
        if source.options.format or source.options.network:  # the user has said that the first guess will do
            choice = replace(choice, question=None, is_noted=choice.is_noted or bool(choice.question))
        explain(choice, "source", f"Took {choice.value} as an edge's ends.", source)
    return evidence


def _two_modes(ids: pd.Index, ends: Array, source: Source) -> tuple[pd.DataFrame, Array]:
    source.notes.append("The file's comments say that the graph has two modes, each with its own numbers.")
    rows, row_ids = pd.factorize(ends[:, 0])
    columns, column_ids = pd.factorize(ends[:, 1])
    return two_mode_nodes(ids[row_ids], ids[column_ids]), np.c_[rows, columns + len(row_ids)]


class _Ties(NamedTuple):
    """The rows of a table that are ties, with one for each record so far."""

    table: Table
    evidence: Evidence
    ends: Array
    added: pd.DataFrame  # columns that the table doesn't have

    def only(self, rows: Array) -> "_Ties":
        body = self.table.body.take(rows)
        added = self.added.iloc[rows].reset_index(drop=True)
        return _Ties(self.table._replace(body=body), self.evidence.on_rows(body), self.ends[rows], added)


def _nodes_and_ties(table: Table, evidence: Evidence, source: Source) -> tuple[pd.Index, _Ties]:
    copies = copy_columns(evidence)
    evidence.taken |= {f"copy {column.place}": column for column in copies}
    targets = [evidence.taken["target"], *copies]
    places = [column.place for column in (evidence.taken["source"], *targets)]
    found = ends_of_rows(table.body, places, source)
    _check_first_row(table, (places[0], places[1]), found.ids, source)
    added = pd.DataFrame(index=range(len(found.ends)))
    if found.rows is not None:
        table = table._replace(body=table.body.take(found.rows))
        evidence = evidence.on_rows(table.body)
    found = with_local_ids(found, evidence, table.body, source)
    if copies:
        names = [column.name for column in targets]
        added["field"] = pd.array(names, "str").take(found.columns)
        source.notes.append(
            f"Made ties to those in {column_names.listed(names)}. The column 'field' says which."
        )
    return found.ids, _Ties(table, evidence, found.ends, added)


def _arcs(ties: _Ties, source: Source) -> Array | None:
    """Return whether each row is an arc, if a column says so."""
    evidence = ties.evidence
    found = direction_column(ties.table.body, {column.place: column.name for column in evidence.free}, source)
    if not found:
        return None
    evidence.taken["direction"] = evidence.columns[found[0]]
    source.report.reasons["directed"] = f"{evidence.taken['direction']} says so for each row."
    return found[1]


def _take_files_as_kinds(evidence: Evidence, source: Source) -> None:
    """Make the column of stacked files' names the kind of tie, unless there is a kind or a time.

    Stacked files with times are parts of a log. Others may each hold a relation, which must stay apart.
    """
    is_open = source.options.kind is None and not {"kind", "time"} & set(evidence.taken)
    if source.members and is_open and (files := evidence.columns[-1]) in evidence.free:
        evidence.taken["kind"] = files
        source.report.record("kind", files.name)
        explain(
            Choice(files, "Each file may hold a relation.", True),
            "kind",
            f"Took {files} as the kind.",
            source,
        )


def _timed_records(ties: _Ties, source: Source) -> Timed:
    table, evidence, ends, added = ties
    data, roles = attributes_of(table, evidence, source)
    if len(added.columns):
        data = named_by_role(data, dict.fromkeys(added, "")).join(added)
        roles = replace(roles, kind="kind") if "kind" in added else roles
    lists_spans = "time" in evidence.taken and holds_spans(evidence.taken["time"].filled)
    records = Records(ends[:, 0], ends[:, 1], data)
    return with_times(records, roles, lists_spans, source, lambda row: int(table.body.lines[row]))


def read_edge_table(table: Table, source: Source) -> Graph:
    limits.check("edges", len(table.body), limits.EDGES)
    table.note_skipped(source)
    table.check_widths()
    declared = declared_by(table.body.comments, table.body.width)
    if not table.header and source.options.header is None:
        table = table._replace(header=declared.header)
    if table.body.typed or is_own_layout(table.header or []):  # there, a gap is never spelled out
        source.options = replace(source.options, nobody=source.options.nobody or "")
    if is_own_layout(table.header or []):
        source.options = replace(source.options, zeros=source.options.zeros or "keep")
    evidence = _with_ends(table, source)
    columns = evidence.taken["source"].place, evidence.taken["target"].place
    table = _without_extra_rows(table, columns, source)
    _check_whole(table.body, declared, source)
    nodes, ties = _nodes_and_ties(table, evidence.on_rows(table.body), source)
    if declared.two_mode:
        nodes, ends = _two_modes(nodes, ties.ends, source)
        ties = ties._replace(ends=ends)

    is_arc = _arcs(ties, source)
    if is_arc is not None and source.options.split is None:  # a list that was made for Gephi has whole ids
        source.options = replace(source.options, split="")
    choose_columns(ties.evidence, ("time", "end", "kind", "weight"), source)
    _take_files_as_kinds(ties.evidence, source)
    had_both_orders = False
    if valued := ties_among(ties.evidence, ties.table.body, ties.ends, source):
        had_both_orders = both_ways(*ties.ends.T).share > 0.5
        ties = ties.only(valued.rows)
        is_arc = None if is_arc is None else is_arc[valued.rows]
        if valued.columns is not None:
            ties = ties._replace(added=ties.added.join(valued.columns))
    records, roles, rows = _timed_records(ties, source)
    is_split_in_time = rows is not None
    end_names = [evidence.names[place] for place in columns] if table.header else []
    if not declared.two_mode:
        nodes, records, parts = split_ends(nodes, records, source)
        if parts is not None:
            rows = parts if rows is None else rows[parts]
        nodes = with_end_columns(nodes, records, roles, end_names, source)
    if is_arc is not None:
        if rows is not None:
            is_arc = is_arc[rows]
        records, directed = resolve_mixed(records, is_arc, source)
    else:
        said = source.declared_direction if declared.directed is None else declared.directed
        directed = choose_direction(Listing(records, roles, end_names, said, had_both_orders), source)
    repeats = repeats_after_splitting(records, len(ties.ends), directed) if is_split_in_time else "sum"
    return source.graph(nodes, *records, directed, roles, repeats)
