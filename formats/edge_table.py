"""Edge lists: a row an edge. CSV, TSV, SNAP and KONECT files are all of this kind."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.merging import Edges, is_mirrored
from nodelens.formats import column_names
from nodelens.formats.direction import resolve_mixed
from nodelens.formats.headers import Table, occurs_in
from nodelens.formats.rows import Cells, Rows, is_empty, matches
from nodelens.formats.source import AmbiguousInput, Source
from nodelens.formats.spreadsheet_text import to_csv
from nodelens.formats.values import is_missing, is_number, numbers, typed_column

ARROWS = {"->": True, "-->": True, "→": True, "=>": True, "--": False, "-": False, "—": False, "<->": False}


def number_ids(cells: Cells) -> tuple[pd.Index, Array]:
    """The distinct ids in order of appearance, and each cell's position among them."""
    codes = cells.dictionary_encode()
    return pd.Index(pd.array(codes.dictionary, dtype="str")), codes.indices.to_numpy()


def has_arrows(body: Rows) -> bool:
    """Rows such as "a -> b"."""
    return body.width > 2 and set(body.take(slice(1000)).column(1).to_pylist()) <= set(ARROWS)


def _chosen(names: list[str], choice: str, role: str) -> int:
    """A column given by its name or its number."""
    index = (
        names.index(choice)
        if choice in names
        else column_names.find(names, (column_names.plain(str(choice)),))
    )
    if index is None and str(choice).isdecimal() and 1 <= int(choice) <= len(names):
        index = int(choice) - 1
    if index is None:
        raise InputError(
            f"There is no column {quote(choice)} for the {role}. The columns are {quote(', '.join(names))}."
        )
    return index


def _end_columns(table: Table, names: list[str], source: Source) -> tuple[int, int]:
    options, header = source.options, table.header
    ends = column_names.find_ends(header or [])
    if not ends:
        usable = [
            index
            for index in range(len(names))
            if any(table.body.take(slice(1000)).column(index).to_pylist())
        ]
        if header and len(usable) > 2 and column_names.plain(header[0]) in ("", "id", "edgeid", "index"):
            usable = usable[1:]
        if has_arrows(table.body):
            usable = [0, 2]
        if len(usable) < 2:
            line = int(table.body.lines[0]) if len(table.body) else None
            raise InputError("An edge list needs two columns, a source and a target, and this has one.", line)
        ends = usable[0], usable[1]
        if header and not (options.source and options.target):
            if column_names.find(header[:1], column_names.IDS) == 0 and not column_names.looks_numbered(
                header
            ):
                raise AmbiguousInput(
                    f"The columns {quote(', '.join(header))} look like a table of nodes. "
                    "Open it together with an edge list, or choose the source and target columns."
                )
            source.notes.append(
                f"Took the columns {quote(names[ends[0]])} and {quote(names[ends[1]])} as an edge's ends."
            )
    first = _chosen(names, options.source, "source") if options.source else ends[0]
    second = _chosen(names, options.target, "target") if options.target else ends[1]
    if first == second:
        raise InputError(f"The source and the target are the same column, {quote(names[first])}.")
    return first, second


def _weight_column(table: Table, names: list[str], others: list[int], source: Source) -> int | None:
    if source.options.weight is not None:
        return _chosen(names, source.options.weight, "weight") if source.options.weight else None
    if table.header:
        named = column_names.find([names[index] for index in others], column_names.WEIGHTS)
        others = [] if named is None else [others[named]]
    if not others:
        return None
    column = others[0]
    cells = table.body.take(slice(1000)).column(column)
    cells = cells.filter(~is_missing(cells))
    if column_names.plain(names[column]) == "weight":
        return column
    if 2 * is_number(cells).sum() < max(len(cells), 1):
        return None
    if not table.header and matches(cells, r"^(1\d|[89])\d{8}$").all():
        source.notes.append(f"Column {column + 1} looks like Unix times, so it is not used as the weight.")
        return None
    source.notes.append(f"Took {quote(names[column])} as the weight.")
    return column


def _direction_column(table: Table, names: list[str], others: list[int]) -> tuple[int, Array] | None:
    """The column that says whether each row is an arc, and what it says."""
    if has_arrows(table.body) and 1 in others:
        arcs = pa.array([arrow for arrow, directed in ARROWS.items() if directed])
        return 1, pc.is_in(table.body.column(1), arcs).to_numpy(zero_copy_only=False)
    for index in others:
        if column_names.plain(names[index]) in ("type", "direction", "directed", "edgetype"):
            cells = table.body.column(index)
            yes, no = (
                ("true|yes|1", "false|no|0")
                if column_names.plain(names[index]) == "directed"
                else ("directed",) * 2
            )
            if matches(cells.unique(), f"(?i)^(|directed|undirected|mutual|{yes}|{no})$").all():
                return index, matches(cells, f"(?i)^(directed|{yes})$")
    return None


def _ends(body: Rows, columns: tuple[int, int]) -> tuple[pd.Index, Array]:
    lacking: Any = body.widths <= max(columns)
    if not lacking.any():
        cells = body.cells.take((body.starts[:, None] + np.array(columns)).ravel())
        lacking = is_empty(cells).reshape(-1, 2).any(axis=1)
    if lacking.any():
        row = int(lacking.argmax())
        text = quote(" ".join(body.row(row)))
        raise InputError(f"An edge needs a source and a target, and {text} lacks one.", int(body.lines[row]))
    ids, codes = number_ids(cells)
    broken = ids.str.contains("\n", regex=False)
    if broken.any():
        line = int(body.lines[broken[codes].argmax() // 2])
        raise InputError("An id runs over several lines. Is there a stray quote?", line)
    return ids, codes


def _without_repeated_headers(table: Table, column: int, source: Source) -> Table:
    """Files joined end to end repeat their header."""
    if not table.header or column >= len(table.header):
        return table
    alike = np.flatnonzero(
        pc.equal(table.body.column(column), table.header[column]).to_numpy(zero_copy_only=False)
    )
    repeats = [row for row in alike.tolist() if table.body.row(row) == table.header]
    if repeats:
        source.notes.append(f"Skipped {counted(len(repeats), 'repeat')} of the header.")
    return table._replace(body=table.body.take(np.delete(np.arange(len(table.body)), repeats)))


def read_edge_table(table: Table, source: Source) -> Graph:
    table.note_skipped(source)
    table.check_widths()
    names = table.names()
    ends = _end_columns(table, names, source)
    table = _without_repeated_headers(table, ends[0], source)
    body = table.body
    ids, codes = _ends(body, ends)
    if not table.header and source.options.header is None and len(ids) < len(body) / 2:
        first = [body.row(0)[column] for column in ends]
        if not is_number(first).any() and not occurs_in(body.take(slice(1, None)), first):
            raise AmbiguousInput(
                f"{quote(', '.join(first))} could be a header or an edge: no other row has these names. "
                f"Choose the header's line (header={body.lines[0]}), or none (header=0).",
                int(body.lines[0]),
            )

    others = [index for index in range(len(names)) if index not in ends]
    if table.header and not table.header[0] and 0 in others:
        others.remove(0)  # the row numbers that pandas and R write
    direction = _direction_column(table, names, others)
    if direction:
        others.remove(direction[0])
    weight = _weight_column(table, names, others, source)
    data = pd.DataFrame(index=range(len(body)))
    for index in others:
        if index != weight and not is_empty(body.column(index)).all():
            name = "original weight" if names[index] == "weight" else names[index]
            data[name] = typed_column(body, index, name, source)
    if weight is not None:
        data["weight"] = numbers(body.column(weight), body.lines, "weight", source, body.separator)
        if missing := int(data["weight"].isna().sum()):
            source.notes.append(f"Gave the weight 1 to {counted(missing, 'edge')} without one.")
            data["weight"] = data["weight"].fillna(1.0)
    elif numeric := [
        name for name, column in data.items() if column.dtype.kind in "if" and name.lower() != "id"
    ]:
        source.notes.append(f"No column is used as the weight. {quote(numeric[0])} could be chosen.")

    edges = Edges(codes[::2], codes[1::2], data)
    if direction:
        edges, directed = resolve_mixed(edges, direction[1], source)
    else:
        directed = _comments_say_directed(body.comments, edges, source)
    return source.graph(ids, *edges, directed)


def _comments_say_directed(comments: tuple[str, ...], edges: Edges, source: Source) -> bool:
    if not any(re.match(r"\s*(#\s*directed\b|%\s*asym\b)", comment, re.IGNORECASE) for comment in comments):
        return False
    if source.options.directed is None and is_mirrored(edges):
        source.notes.append(
            "The file calls the graph directed, but every edge has its mirror: read as undirected."
        )
        return False
    source.notes.append("The file's comments say that the graph is directed.")
    return True


def write_csv(graph: Graph, path: Path) -> dict[Path, bytes]:
    """The edges, and a second file of nodes where the edges don't say everything about them."""
    edges = graph.edges
    if graph.directed:
        edges.insert(2, "Type", "Directed", allow_duplicates=True)
    separator = "\t" if path.suffix.lower() == ".tsv" else ","
    files = {path: to_csv(edges, separator)}
    if len(graph.nodes.columns) or len(np.union1d(graph.sources, graph.targets)) < graph.n:
        nodes = graph.nodes.reset_index(allow_duplicates=True)
        files[path.with_stem(f"{path.stem}-nodes")] = to_csv(nodes, separator)
    return files
