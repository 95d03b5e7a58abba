"""Edge lists: a row a record. CSV, TSV, SNAP and KONECT files, sheets and Parquet are all of this kind."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from nodelens.algorithms import column_names, limits
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.records import Records
from nodelens.formats import look_alikes
from nodelens.formats.linking.lists import split_ends
from nodelens.formats.matrices import two_mode_nodes
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.roles.choosing import choose_columns, choose_ends, reserve_asked
from nodelens.formats.roles.direction import Listing, choose_direction, resolve_mixed
from nodelens.formats.roles.ends import named_as_ends
from nodelens.formats.roles.evidence import Evidence
from nodelens.formats.source import Source
from nodelens.formats.spans import holds_spans
from nodelens.formats.tables.arrows import direction_column
from nodelens.formats.tables.attributes import attributes_of
from nodelens.formats.tables.end_columns import with_end_columns
from nodelens.formats.tables.headers import Table, occurs_in, stands_out
from nodelens.formats.tables.ids import number_ids
from nodelens.formats.tables.list_comments import Declared, declared_by
from nodelens.formats.tables.rows import Rows, has_repeats
from nodelens.formats.tables.values import is_number
from nodelens.formats.timing import repeats_after_splitting, with_times

_ANYWAY = "edgelist, to read it as it is"


def _ends(body: Rows, columns: tuple[int, int], source: Source) -> tuple[pd.Index, Array]:
    """The ids, and for each row the positions of its source and target among them."""

    def refuse(row: int) -> InputError:
        text = quote(" ".join(body.row(row)))
        return InputError(f"An edge needs a source and a target, and {text} lacks one.", int(body.lines[row]))

    if (short := body.widths <= max(columns)).any():
        raise refuse(int(short.argmax()))
    places = np.empty((len(body), 2), body.starts.dtype)
    for end, column in enumerate(columns):
        places[:, end] = body.starts + column
    ids, codes = number_ids(body.cells, places.ravel())
    if (empty := ids == "").any():
        raise refuse(int(empty[codes].argmax() // 2))
    if body.separator and (broken := ids.str.contains("\n", regex=False)).any():
        line = int(body.lines[broken[codes].argmax() // 2])
        raise InputError("An id runs over several lines. Is there a stray quote?", line)
    if not (same := look_alikes.composed(ids)).equals(ids) and not same.is_unique:
        source.notes += look_alikes.notes_on_joining(ids, same)
        places, joined = pd.factorize(same)
        ids, codes = joined.where(same.value_counts()[joined] > 1, ids[~same.duplicated()]), places[codes]
    return ids, codes.reshape(-1, 2)


def _without_extra_rows(table: Table, ends: tuple[int, int], source: Source) -> Table:
    """Files joined end to end repeat their header, and a sheet may end in a row of totals."""
    body, header = table.body, table.header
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
    """Most lists can't show that they were cut short. These can."""
    if source.options.format or not len(body):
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
    if table.header or source.options.header is not None:
        return
    first, below = [body.row(0)[column] for column in ends], body.take(slice(1, None))
    only_words = len(body) == 1 and body.width > 3 and not is_number(body.row(0)).any()
    odd = len(body) > 2 and stands_out(first, below, ends)
    well_linked = 2 * len(ids) < len(body)  # so that a lone pair would be a surprise
    suspect = (only_words or odd or well_linked) and not is_number(first).all()
    if suspect and not occurs_in(below, first, ends):
        doubt = f"{quote(', '.join(first))} could be a header or an edge: no other row has these names."
        raise AmbiguousInput(doubt, "header", f"{body.lines[0]}, or to 0 for none", int(body.lines[0]))


def _lists_nodes(table: Table, name: str) -> bool:
    """Each id comes once, and the header or the file's name says so."""
    headed = column_names.find((table.header or [])[:1], column_names.IDS) == 0
    named = column_names.NODE_FILE.search(name) and not column_names.EDGE_FILE.search(name)
    return bool(headed or named) and len(table.body) > 1 and not has_repeats(table.body.column(0))


def _check_lists_edges(table: Table, evidence: Evidence, source: Source) -> None:
    """For ends that neither the user nor the header names."""
    first, second = evidence.taken["source"], evidence.taken["target"]
    if first.place == 0 and not source.options.format and _lists_nodes(table, source.name):
        source.report.lists_nodes = True
        source.report.questions.clear()
        doubt = "This looks like a table of nodes, which must be opened together with its edges."
        raise AmbiguousInput(doubt, "format", "edgelist, if it does list edges")
    spelled = [column_names.plain(name) for name in (table.header or [])[:2]]
    half_named = ("source" in spelled) != ("target" in spelled) and not first.shared_with(second)
    if table.header and (half_named or second.plain_name == "weight"):
        listed = column_names.listed(evidence.names)
        doubt = f"Which two of the columns {listed} are an edge's ends? Is one missing?"
        raise AmbiguousInput(
            doubt, "target" if source.options.source else "source", "a column, and the other end too"
        )


def _with_ends(table: Table, source: Source) -> Evidence:
    evidence = Evidence.of_rows(table.body, table.names(), bool(table.header))
    for role in ("source", "target"):
        source.report.record(role, None, evidence.names)
    reserve_asked(evidence, ("source", "target", "time", "end", "kind", "weight"), source)
    try:
        choice = choose_ends(evidence, source)
    except InputError as error:
        raise InputError(str(error), int(table.body.lines[0]) if len(table.body) else None) from error
    if choice and not named_as_ends(evidence):
        _check_lists_edges(table, evidence, source)
    return evidence


def _two_modes(ids: pd.Index, ends: Array, source: Source) -> tuple[pd.DataFrame, Array]:
    source.notes.append("The file's comments say that the graph has two modes, each with its own numbers.")
    (rows, row_ids), (columns, column_ids) = pd.factorize(ends[:, 0]), pd.factorize(ends[:, 1])
    return two_mode_nodes(ids[row_ids], ids[column_ids]), np.c_[rows, columns + len(row_ids)]


def read_edge_table(table: Table, source: Source) -> Graph:
    limits.check("edges", len(table.body), limits.EDGES)
    table.note_skipped(source)
    table.check_widths()
    declared = declared_by(table.body.comments, table.body.width)
    if not table.header and source.options.header is None:
        table = table._replace(header=declared.header)
    evidence = _with_ends(table, source)
    columns = evidence.taken["source"].place, evidence.taken["target"].place
    table = _without_extra_rows(table, columns, source)
    body = table.body
    evidence = evidence.on_rows(body)
    _check_whole(body, declared, source)
    nodes, ends = _ends(body, columns, source)
    _check_first_row(table, columns, nodes, source)
    if declared.two_mode:
        nodes, ends = _two_modes(nodes, ends, source)

    is_arc = None
    if direction := direction_column(body, {column.place: column.name for column in evidence.free}, source):
        evidence.taken["direction"], is_arc = evidence.columns[direction[0]], direction[1]
        source.report.reasons["directed"] = f"{evidence.taken['direction']} says so for each row."
    choose_columns(evidence, ("time", "end", "kind", "weight"), source)
    data, roles = attributes_of(table, evidence, source)
    lists_spans = "time" in evidence.taken and holds_spans(evidence.taken["time"].filled)
    records, roles, rows = with_times(
        Records(ends[:, 0], ends[:, 1], data), roles, lists_spans, source, lambda row: int(body.lines[row])
    )
    is_split_in_time = rows is not None
    end_names = [evidence.names[place] for place in columns] if table.header else []
    if not declared.two_mode:
        nodes, records, parts = split_ends(nodes, records, source)
        if parts is not None:
            rows = parts if rows is None else rows[parts]
        nodes = with_end_columns(nodes, records, roles, end_names, source)
    if is_arc is not None:
        records, directed = resolve_mixed(records, is_arc if rows is None else is_arc[rows], source)
    else:
        # Once the user has had to name the ends of a table without a header, nothing about it is obvious.
        is_in_doubt = bool(source.report.questions or (source.options.source and not table.header))
        directed = choose_direction(
            Listing(records, roles, end_names, declared.directed, is_in_doubt), source
        )
    repeats = repeats_after_splitting(records, len(body), directed) if is_split_in_time else "sum"
    return source.graph(nodes, *records, directed, roles, repeats)
