"""Joining a table of node attributes to a graph, by the nodes' ids or by another of their columns."""

from dataclasses import replace
from itertools import pairwise, product
from pathlib import PurePath

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import compacted, in_one_column, is_among, with_gaps_allowed
from nodelens.algorithms.errors import InputError, counted, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.names import suggests_an_id
from nodelens.formats.cautions import Caution
from nodelens.formats.options import ReadOptions
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table, find_table
from nodelens.formats.tables.rows import Rows, is_empty, matches
from nodelens.formats.tables.values import NULL, typed_column
from nodelens.formats.values import look_alikes

BY_ORDER = "order"  # for the option ``on``, where the nodes are the rows of a matrix without names
_UNMATCHED = ("add", "skip")
_EXAMPLES = 5
_LEAST_ALIKE = 0.8  # of the numbers that a table or a mode has, the share that both have
_LEAST_LEAD = 0.1  # of that share, over the other mode's


def _id_column(known: pd.Index, table: pd.DataFrame) -> int:
    """Return the place of the column that holds the ids.

    That is the one named like an id if it has the ``known`` ids, or else the one that has the most of them.
    """
    found = [
        is_among(column.dropna().astype(str).drop_duplicates(), known).sum() for _, column in table.items()
    ]
    named = column_names.find([str(name) for name in table.columns], column_names.IDS)
    return named if named is not None and 2 * found[named] >= max(found) else int(np.argmax(found))


def _values_to_match(graph: Graph, on: str) -> pd.Index:
    return graph.ids if on == "id" else pd.Index(graph.nodes[on].convert_dtypes().astype(str))


def _matched_column(graph: Graph, cells: pd.Index, source: Source) -> str:
    """Return the name of the nodes' column that the table's keys are matched with.

    It is "id", unless the user says otherwise, or the table's ``cells`` have only the nodes' names.
    """
    offered = ["id", *(name for name in graph.nodes.columns if name != "id")]
    if source.options.on:
        on = offered[column_names.choose(offered, source.options.on, "column of the nodes")]
    else:
        texts = [name for name in offered[1:] if graph.nodes[name].dtype == "str" and name != "mode"]
        share = {}
        if graph.n:
            share = {name: is_among(_values_to_match(graph, name), cells).mean() for name in ("id", *texts)}
        best = max(share, key=share.__getitem__, default="id")
        on = best if share and not share["id"] and share[best] else "id"
    source.report.record("on", on, offered)
    return on


def has_sums(body: Rows) -> bool:
    """Return True if the last row holds the sum of any column."""
    for index in range(1, body.width):
        values = pd.to_numeric(body.column(index).to_pandas().str.replace(",", "."), errors="coerce")
        if (
            values[:-1].count() > 1
            and values.iloc[-1]
            and np.isclose(values[:-1].sum(), values.iloc[-1], 1e-3)
        ):
            return True
    return False


def _with_coordinates_named(columns: dict[str, pd.Series], source: Source) -> dict[str, pd.Series]:
    """Return the columns of a table without a header, with any latitude and longitude named so.

    Those are two columns side by side that are spread as the places of the world are.
    """
    for (first, north), (second, east) in pairwise(columns.items()):
        if north.dtype.kind == east.dtype.kind == "f" and min(north.nunique(), east.nunique()) >= 20:
            spans = north.abs().max(), east.abs().max()
            if 30 < spans[0] <= 90 < spans[1] <= 180 and east.min() < 0:
                source.notes.append(f"Took {quote(first)} and {quote(second)} as latitude and longitude.")
                return {
                    {first: "latitude", second: "longitude"}.get(name, name): one
                    for name, one in columns.items()
                }
    return columns


def _columns_of_modes(
    known: pd.Index, modes: list[str], texts: pd.DataFrame, has_header: bool, source: Source
) -> dict[str, str]:
    """Return the columns that hold one mode's bare numbers, each with that mode.

    Two modes that share their numbers have ids such as "movieId 7". A column that isn't named after one
    must have nearly the numbers of one alone.
    """
    numbers = {
        mode: set(own.str.removeprefix(f"{mode} "))
        for mode in modes
        if len(own := known[known.str.startswith(f"{mode} ")])
    }
    is_bare = {name: not is_among(texts[name], known).any() for name in texts if numbers}
    if named := {name: name for name in texts if name in numbers and has_header}:
        return {name: mode for name, mode in named.items() if is_bare[name]}
    if len(numbers) != 2 or not all(is_bare.values()):
        return {}
    first = texts.columns[0]
    keys = set(texts[first])
    alike = {mode: len(keys & own) / len(keys | own) for mode, own in numbers.items()}
    other, best = sorted(alike, key=alike.__getitem__)
    if alike[best] < _LEAST_ALIKE or alike[best] - alike[other] < _LEAST_LEAD:
        return {}
    source.notes.append(f"The numbers in {quote(source.name)} are those of the nodes in {quote(best)}.")
    return {first: best}


def _parsed(known: pd.Index, modes: list[str], rows: Rows, source: Source) -> tuple[pd.DataFrame, bool]:
    """Return the rows as typed columns that are indexed by their keys, and whether every row had a key."""
    table = find_table(rows, source, of_nodes=True)
    first = rows.row(table.skipped)
    is_data = bool(known.isin(first).any())
    if table.header and is_data and not rows.typed and column_names.find(first, column_names.IDS) is None:
        table = Table(None, rows.take(slice(table.skipped, None)), table.skipped)
    elif not table.header and not is_data and len(table.body) > 1 and not first[0].isdigit():
        table = Table(table.body.row(0), table.body.take(slice(1, None)), table.skipped)
    table.note_skipped(source)
    table.check_widths()
    names = table.names()
    body = table.body
    last = body.row(len(body) - 1)[0] if len(body) > 1 else ""
    if column_names.plain(last) in column_names.TOTALS and last not in known and has_sums(body):
        source.notes.append(f"Skipped the row {quote(last)} at the end of the node table.")
        body = body.take(slice(-1))
    if not table.header and len(names) == 2:
        names = ["id", "class"]
    texts = pd.DataFrame(
        {name: pd.array(body.column(index), dtype="str") for index, name in enumerate(names)}
    )
    of_modes = _columns_of_modes(known, modes, texts, bool(table.header), source)
    for name, mode in of_modes.items():
        texts[name] = (f"{mode} " + texts[name]).where(texts[name] != "", "")
    if source.options.key:
        key = column_names.choose(names, source.options.key, "column")
    else:
        key = _id_column(known, texts)
    source.report.record("key", names[key], names)
    if (lacks_a_key := texts.iloc[:, key].isin(["", NULL]).to_numpy()).any():
        if key == 0 or column_names.plain(names[key]) in column_names.IDS:
            raise InputError("This row of the node table has no id.", int(body.lines[lacks_a_key.argmax()]))
        source.notes.append(
            f"Skipped {counted(int(lacks_a_key.sum()), 'row')} of {quote(source.name)} with nothing "
            f"in {quote(names[key])}."
        )
        body = body.take(~lacks_a_key)
        texts = texts[~lacks_a_key]
    kept = [
        index
        for index in range(len(names))
        if index != key
        and (index or not table.header or table.header[0])
        and not is_empty(body.column(index)).all()
    ]
    columns = {names[index]: typed_column(body, index, names[index], source) for index in kept}
    if not table.header:
        columns = _with_coordinates_named(columns, source)
        source.is_newer = False  # names that were made up don't show that two columns are the same
    if names[key] in of_modes:
        if not table.header:  # the other mode's table has a "column 2" of its own
            columns = {f"{PurePath(source.name).stem} {name}": one for name, one in columns.items()}
        columns.setdefault("mode", pd.Series(of_modes[names[key]], range(len(body)), "str"))  # for lone nodes
    keys = pd.Index(texts.iloc[:, key]).rename(names[key] if table.header else None)
    keyed = pd.DataFrame(columns, index=range(len(body))).set_axis(keys)
    return keyed, not lacks_a_key.any()


def _matched_by_codes(graph: Graph, table: pd.DataFrame, source: Source) -> pd.DataFrame:
    """Return the table with its rows named as the graph has them, where both have a code beside the name.

    Two files often spell a few names differently. The codes count if they agree on all the other names.
    """
    is_known = is_among(table.index, graph.ids)
    if is_known.all() or 2 * is_known.sum() < graph.n:
        return table
    for own, other in product(_code_columns(graph.nodes), _code_columns(table)):
        names = table[other].map(pd.Series(graph.ids, graph.nodes[own]))
        is_respelled = (names.notna() & ~names.isin(table.index)).to_numpy()
        if is_respelled.any() and (names[is_known] == table.index[is_known]).all():
            first = int(is_respelled.argmax())
            source.notes.append(
                f"Matched {counted(int(is_respelled.sum()), 'row')} by {quote(other)}, as the names differ: "
                f"{quote(table.index[first])} is {quote(names.iloc[first])}."
            )
            return table.set_axis(pd.Index(np.where(is_respelled, names, table.index), "str"))
    return table


def _code_columns(table: pd.DataFrame) -> list[str]:
    return [
        name for name in table if suggests_an_id(name) and table[name].is_unique and not table[name].hasnans
    ]


def keyed_table(graph: Graph, rows: Rows, source: Source) -> tuple[pd.DataFrame, str, bool]:
    """Return the table by its keys, the nodes' column that those match, and whether each row has one."""
    if not len(rows):
        raise InputError("The node table holds no rows.")
    on = _matched_column(graph, pd.Index(pd.array(rows.cells.unique(), dtype="str")), source)
    modes = graph.nodes["mode"].unique().tolist() if "mode" in graph.nodes else []
    table, is_whole = _parsed(_values_to_match(graph, on), modes, rows, source)
    return table, on, is_whole


def _whole_numbers(body: Rows, place: int) -> Array | None:
    """Return a column of digits as numbers. In a fixed layout they may be padded, as 07 is."""
    cells = body.column(place)
    return cells.cast(pa.int64()).to_numpy() if matches(cells, r"^\d{1,15}$").all() else None


def _in_the_matrixs_order(graph: Graph, rows: Rows, source: Source) -> pd.DataFrame | None:
    """Return the table by id, if it has a row for each row of a matrix without names, and else None.

    A column that has exactly the nodes' numbers is a key as usual. One that counts from 1 gives the order.
    """
    table = find_table(rows, replace(source, notes=[]), of_nodes=True)
    if not table.header and len(table.body) == graph.n + 1 and not table.body.row(0)[0].isdigit():
        table = Table(table.body.row(0), table.body.take(slice(1, None)), table.skipped)
    elif table.header and len(table.body) == graph.n - 1:  # its first row only looks like a header
        table = Table(None, rows.take(slice(table.skipped, None)), table.skipped)
    table.check_widths()
    body = table.body
    order = np.arange(len(body))
    numbers = [_whole_numbers(body, place) for place in range(body.width)]
    if not numbers or any(one is not None and np.array_equal(np.sort(one), order) for one in numbers):
        return None
    if numbers[0] is not None and np.array_equal(np.sort(numbers[0]), order + 1):
        order = numbers[0] - 1
        if str(len(body)) in graph.ids:  # it has too few rows
            return None
    elif len(body) != graph.n or not graph.ids.equals(pd.Index(order).astype("str")):
        return None
    columns = {
        name: typed_column(body, place, name, source) if table.header or whole is None else whole
        for place, (name, whole) in enumerate(zip(table.names(), numbers, strict=False))
    }
    source.notes.append(f"The matrix has no names, so the rows of {quote(source.name)} go by their order.")
    return pd.DataFrame(columns).set_axis(pd.Index(order).astype("str"))


def _apart_from_the_other_mode(graph: Graph, table: pd.DataFrame) -> pd.DataFrame:
    """Return a table of one mode, with that in front of any key that is the id of a node of the other.

    Film 15 is not user 15, though only the user has a tie.
    """
    mode = table.index.name
    if "mode" not in graph.nodes or not (is_own := graph.nodes["mode"].isin([mode])).any():
        return table
    is_taken = is_among(table.index, graph.ids[~is_own & graph.nodes["mode"].notna()])
    table = table.set_axis(table.index.where(~is_taken, f"{mode} " + table.index))
    return table if "mode" in table else table.assign(mode=pd.array([mode] * len(table), "str"))


def join_rows(graph: Graph, rows: Rows, source: Source, must_fit: bool = False) -> Graph:
    """Return the graph with the rows joined to its nodes.

    A table in which some rows have no key is one to look nodes up in, so its other rows add none. With
    ``must_fit``, it is refused if only a few rows name nodes, as words in a page of prose may.
    """
    if source.options.on == BY_ORDER and BY_ORDER not in graph.nodes:
        source = replace(source, options=replace(source.options, on=None), follows_the_order=True)
    may_go_by_order = source.follows_the_order and len(rows) and not (source.options.key or source.options.on)
    if may_go_by_order and (ordered := _in_the_matrixs_order(graph, rows, source)) is not None:
        return _join(graph, ordered, "id", "skip", source.notes, quote(source.name), source.is_newer)
    table, on, is_whole = keyed_table(graph, rows, source)
    if on == "id":
        table = _apart_from_the_other_mode(graph, table)
    if on == "id" and not source.options.key:
        table = _matched_by_codes(graph, table, source)
    matched = is_among(table.index, _values_to_match(graph, on)).sum()
    if must_fit and matched and (matched < 2 or 2 * matched < min(len(table), graph.n)):
        raise InputError(f"Only {matched:,} of its {counted(len(rows), 'row')} could name a node.")
    default = "add" if is_whole and on == "id" else "skip"
    unmatched = source.options.unmatched or default
    source.report.record("unmatched", unmatched, _UNMATCHED)
    return _join(graph, table, on, unmatched, source.notes, quote(source.name), source.is_newer)


def join_frame(graph: Graph, table: pd.DataFrame, options: ReadOptions) -> Graph:
    """Return the graph with a program's DataFrame joined, whose keys are in a column or in the index."""
    on = _matched_column(graph, graph.ids, Source("", options=options))
    known = _values_to_match(graph, on)
    if options.key:
        table = table.set_index(
            table.columns[column_names.choose(list(map(str, table.columns)), options.key, "column")]
        )
    elif table.index.name is None and isinstance(table.index, pd.RangeIndex) and table.shape[1]:
        key = table.columns[_id_column(known, table)]
        named = column_names.plain(str(key)) in column_names.IDS
        if named or (table[key].is_unique and is_among(table[key].astype(str), known).any()):
            table = table.set_index(key)
    default = "add" if on == "id" else "skip"
    unmatched = options.unmatched or default
    return _join(graph, table.set_axis(table.index.astype(str)), on, unmatched, [], "the node table")


def _once_each(table: pd.DataFrame, notes: list[str], title: str) -> pd.DataFrame:
    if table.index.is_unique:
        return table
    table = table[~table.reset_index(allow_duplicates=True).duplicated().to_numpy()]
    if not table.index.is_unique:
        node = table.index[table.index.duplicated()][0]
        differing = [name for name, cells in table.loc[node].items() if cells.nunique(dropna=False) > 1]
        raise InputError(
            f"The node table has different rows for the id {quote(node)}, not counting spaces around it. "
            f"They differ in {column_names.listed(differing)}. Keep one of them."
        )
    notes.append(f"Some rows of {title} repeat. Each counts once.")
    return table


def _such_as(ids: pd.Index) -> str:
    return "such as " + ", ".join(map(quote, ids[:_EXAMPLES]))


def _join(
    graph: Graph,
    table: pd.DataFrame,
    on: str,
    unmatched: str,
    notes: list[str],
    title: str,
    is_newer: bool = False,
) -> Graph:
    """Return the graph with the table's columns, and notes that count what failed to join on either side."""
    known = _values_to_match(graph, on)
    adds = one_of("unmatched", unmatched, _UNMATCHED) == "add"
    if adds and on != "id":
        raise InputError(f"Rows that are matched with {quote(on)} have no ids, and can't be added as nodes.")
    table = table.set_axis(look_alikes.spelled_as(table.index, known.dropna()))
    new = table.index.difference(known, sort=False)
    absent = graph.ids[~is_among(known, table.index)]
    if graph.n and len(table) and len(absent) == graph.n:
        raise InputError(
            f"No id in the node table is in the graph. The table has ids such as {quote(new[0])}, "
            f"and the graph such as {quote(known[0])}."
        )
    if not adds:
        table = table[is_among(table.index, known)]
    table = _once_each(table, notes, title)
    how = "" if on == "id" else f", by their {quote(on)}"
    notes.append(f"Joined {title} to {counted(graph.n - len(absent), 'node')}{how}.")
    if len(new) and adds:
        notes.append(f"Added {counted(len(new), 'lone node')} that only {title} has, {_such_as(new)}.")
    elif len(new):
        left_out = f"No node matches {counted(len(new), 'row')} of {title}, {_such_as(new)}."
        notes.append(Caution(f"{left_out} Those were left out."))
    if len(absent):
        notes.append(f"There is no row in {title} for {counted(len(absent), 'node')}, {_such_as(absent)}.")
    ids, keys = (one.append(new) if adds else one for one in (graph.ids, known))
    nodes = dict(with_gaps_allowed(graph.nodes).reindex(ids).items())
    for name, column in with_gaps_allowed(table).reindex(keys).set_axis(ids).items():
        if name in nodes and (both := in_one_column(nodes[name], column)):
            nodes[name] = both[0]
            continue
        if is_newer and name in nodes and (both := in_one_column(nodes[name].mask(column.notna()), column)):
            changed = int((nodes[name].astype(str) != column.astype(str))[column.notna()].sum())
            notes.append(f"Took {counted(changed, 'new value')} of {quote(name)} from {title}.")
            nodes[name] = both[0]
            continue
        while name in nodes:
            name = f"{name} (table)"
        nodes[name] = column
    return graph.with_nodes(compacted(pd.DataFrame(nodes, ids)), notes)
