"""Edge lists: a row an edge. CSV, TSV, SNAP and KONECT files, sheets and Parquet are all of this kind."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.merging import Edges, is_mirrored
from nodelens.formats import column_names, look_alikes
from nodelens.formats.direction import resolve_mixed
from nodelens.formats.matrices import two_mode_nodes
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.source import Source
from nodelens.formats.tables.edge_columns import direction_column, end_columns, weight_column
from nodelens.formats.tables.headers import Table, occurs_in, stands_out
from nodelens.formats.tables.ids import number_ids
from nodelens.formats.tables.list_comments import Declared, declared_by
from nodelens.formats.tables.rows import Rows, is_empty
from nodelens.formats.tables.values import is_number, numbers, typed_column

_ANYWAY = "edgelist, to read it as it is"


def _ends(body: Rows, columns: tuple[int, int]) -> tuple[pd.Index, Array]:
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
        ids, codes = ids[~same.duplicated()], pd.factorize(same)[0][codes]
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
    stops_in_a_row = body.separator and not source.text.endswith(("\n", body.separator))
    if stops_in_a_row and len(body) > 2 and body.widths[-1] < body.widths[:-1].min():
        raise AmbiguousInput(
            "The file ends in the middle of a row. Is it cut short?", "format", _ANYWAY, line
        )


def _check_first_row(table: Table, ends: tuple[int, int], ids: pd.Index, source: Source) -> None:
    body = table.body
    if table.header or source.options.header is not None:
        return
    first, below = [body.row(0)[column] for column in ends], body.take(slice(1, None))
    only_words = len(body) == 1 and body.width > 3 and not is_number(body.row(0)).any()
    odd = len(body) > 2 and stands_out(first, below)
    well_linked = 2 * len(ids) < len(body)  # so that a lone pair would be a surprise
    suspect = (only_words or odd or well_linked) and not is_number(first).all()
    if suspect and not occurs_in(below, first):
        doubt = f"{quote(', '.join(first))} could be a header or an edge: no other row has these names."
        raise AmbiguousInput(doubt, "header", f"{body.lines[0]}, or to 0 for none", int(body.lines[0]))


def _attributes(table: Table, names: list[str], others: list[int], source: Source) -> pd.DataFrame:
    body = table.body
    source.account.record("weight", None, ["", *(names[index] for index in others)])
    weight = weight_column(table, names, others, source)
    source.account.record("weight", "" if weight is None else names[weight])
    columns = {}
    for index in others:
        if index != weight and not is_empty(body.column(index)).all():
            name = "original weight" if names[index] == "weight" else names[index]
            columns[name] = typed_column(body, index, name, source)
    data = pd.DataFrame(columns, index=range(len(body)))
    if weight is not None:
        data["weight"] = numbers(body.column(weight), body.lines, "weight", source, body.separator)
        if missing := int(data["weight"].isna().sum()):
            source.notes.append(f"Gave the weight 1 to {counted(missing, 'edge')} without one.")
            data["weight"] = data["weight"].fillna(1.0)
    elif source.options.weight is None:
        numeric = [
            name for name, column in columns.items() if column.dtype.kind in "if" and name.lower() != "id"
        ]
        if numeric:
            source.notes.append(f"No column is used as the weight. {quote(numeric[0])} could be chosen.")
    return data


def _follows_comments(edges: Edges, source: Source) -> bool:
    if source.options.directed is None and is_mirrored(edges):
        source.notes.append("The file calls the graph directed, but every edge has its mirror.")
        return False
    source.notes += ["The file's comments say that the graph is directed."] * (
        source.options.directed is None
    )
    return True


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
    names = table.names()
    columns = end_columns(table, names, source)
    table = _without_extra_rows(table, columns, source)
    _check_whole(table.body, declared, source)
    nodes, ends = _ends(table.body, columns)
    _check_first_row(table, columns, nodes, source)
    if declared.two_mode:
        nodes, ends = _two_modes(nodes, ends, source)

    others = [index for index in range(len(names)) if index not in columns]
    if table.header and not table.header[0] and 0 in others:
        others.remove(0)  # the row numbers that pandas and R write
    direction = direction_column(table, names, others, source)
    if direction:
        others.remove(direction[0])
    edges = Edges(ends[:, 0], ends[:, 1], _attributes(table, names, others, source))
    if direction:
        edges, directed = resolve_mixed(edges, direction[1], source)
    else:
        directed = declared.directed and _follows_comments(edges, source)
    return source.graph(nodes, *edges, directed)
