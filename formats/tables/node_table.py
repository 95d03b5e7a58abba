"""Joining a table of node attributes to a graph, by id."""

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats import column_names, look_alikes
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table, find_table
from nodelens.formats.tables.rows import Rows, is_empty
from nodelens.formats.tables.values import compact, typed_column, with_gaps_allowed


def _id_column(graph: Graph, table: pd.DataFrame) -> int:
    """The column named like an id if it has the graph's ids, or else the one that has the most of them."""
    found = [
        column.dropna().astype(str).drop_duplicates().isin(graph.ids).sum() for _, column in table.items()
    ]
    named = column_names.find([str(name) for name in table.columns], column_names.IDS)
    return named if named is not None and 2 * found[named] >= max(found) else int(np.argmax(found))


def has_sums(body: Rows) -> bool:
    """Whether the last row holds the sum of any column."""
    for index in range(1, body.width):
        values = pd.to_numeric(body.column(index).to_pandas().str.replace(",", "."), errors="coerce")
        if (
            values[:-1].count() > 1
            and values.iloc[-1]
            and np.isclose(values[:-1].sum(), values.iloc[-1], 1e-3)
        ):
            return True
    return False


def parse_node_table(graph: Graph, rows: Rows, source: Source) -> pd.DataFrame:
    """The rows as typed columns, indexed by id."""
    if not len(rows):
        raise InputError("The node table holds no rows.")
    table = find_table(rows, source, of_nodes=True)
    first = rows.row(table.skipped)
    is_data = bool(graph.ids.isin(first).any())
    if table.header and is_data and not rows.typed and column_names.find(first, column_names.IDS) is None:
        table = Table(None, rows.take(slice(table.skipped, None)), table.skipped)
    elif not table.header and not is_data and len(table.body) > 1 and not first[0].isdigit():
        table = Table(table.body.row(0), table.body.take(slice(1, None)), table.skipped)
    table.note_skipped(source)
    table.check_widths()
    names, body = table.names(), table.body
    last = body.row(len(body) - 1)[0] if len(body) > 1 else ""
    if column_names.plain(last) in column_names.TOTALS and last not in graph.ids and has_sums(body):
        source.notes.append(f"Skipped the row {quote(last)} at the end of the node table.")
        body = body.take(slice(-1))
    if not table.header and len(names) == 2:
        names = ["id", "class"]
    texts = pd.DataFrame(
        {name: pd.array(body.column(index), dtype="str") for index, name in enumerate(names)}
    )
    key = _id_column(graph, texts)
    if (nameless := is_empty(body.column(key))).any():
        raise InputError("This row of the node table has no id.", int(body.lines[nameless.argmax()]))
    kept = [
        index
        for index in range(len(names))
        if index != key
        and (index or not table.header or table.header[0])
        and not is_empty(body.column(index)).all()
    ]
    columns = {names[index]: typed_column(body, index, names[index], source) for index in kept}
    return pd.DataFrame(columns, index=range(len(body))).set_axis(pd.Index(texts.iloc[:, key]))


def indexed_by_id(graph: Graph, table: pd.DataFrame) -> pd.DataFrame:
    """A program's DataFrame may have its ids in a column or in the index."""
    if table.index.name is None and isinstance(table.index, pd.RangeIndex) and table.shape[1]:
        key = table.columns[_id_column(graph, table)]
        named = column_names.plain(str(key)) in column_names.IDS
        if named or (table[key].is_unique and table[key].astype(str).isin(graph.ids).any()):
            table = table.set_index(key)
    return table.set_axis(table.index.astype(str))


def join_nodes(graph: Graph, table: pd.DataFrame, notes: list[str], title: str) -> Graph:
    """Rows for unknown ids become lone nodes. The notes count what failed to join on either side."""
    table = table.set_axis(look_alikes.spelled_as(table.index, graph.ids))
    if not table.index.is_unique:
        table = table[~table.reset_index(allow_duplicates=True).duplicated().to_numpy()]
        if not table.index.is_unique:
            twice = table.index[table.index.duplicated()][0]
            raise InputError(f"The node table has different rows for the id {quote(twice)}.")
        notes.append(f"Some rows of {title} repeat. Each counts once.")
    new, absent = table.index.difference(graph.ids, sort=False), graph.ids.difference(table.index, sort=False)
    if graph.n and len(table) and len(absent) == graph.n:
        raise InputError(
            f"No id in the node table is in the graph. The table has ids such as {quote(new[0])}, "
            f"and the graph such as {quote(absent[0])}."
        )
    notes.append(f"Joined {title} to {counted(graph.n - len(absent), 'node')}.")
    if len(new):
        notes.append(
            f"Added {counted(len(new), 'lone node')} that only {title} has, such as {quote(new[0])}."
        )
    if len(absent):
        notes.append(
            f"There is no row in {title} for {counted(len(absent), 'node')}, such as {quote(absent[0])}."
        )
    ids = graph.ids.append(new)
    nodes = with_gaps_allowed(graph.nodes).reindex(ids)
    for name, column in with_gaps_allowed(table).reindex(ids).items():
        if name in nodes and nodes[name].equals(column):
            continue
        while name in nodes:
            name = f"{name} (table)"
        nodes[name] = column
    return graph.with_nodes(
        pd.DataFrame({name: compact(column) for name, column in nodes.items()}, ids), notes
    )
