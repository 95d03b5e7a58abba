"""Adding one graph's records to another's."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.records import Records, named_by_role
from nodelens.algorithms.core.tables import compacted, with_gaps_allowed
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.times.dates import in_utc


def _kind_of_values(column: pd.Series) -> str:
    if column.dtype.kind == "M":
        return "dates"
    if column.dtype.kind in "iuf":
        return "numbers"
    return "text"


def _spelled_as(table: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Return ``table`` with its headers spelled as in ``known``, where they match in any letter case."""
    spelled = {name.casefold(): name for name in known.columns if name not in table}
    return table.rename(columns=lambda name: name if name in known else spelled.pop(name.casefold(), name))


def _stacked(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of ``first``, followed by those of ``second``.

    A column that holds different things in the two becomes text.
    """
    first = with_gaps_allowed(first)
    second = with_gaps_allowed(second)
    for name in first.columns.intersection(second.columns):
        if (
            first[name].dtype.kind == second[name].dtype.kind == "M"
            and first[name].dtype != second[name].dtype
        ):
            first[name], second[name] = in_utc(first[name]), in_utc(second[name])
    second = second.drop(columns=[name for name in second if name in first and not second[name].count()])
    table = pd.concat([first, second])
    return table.assign(
        **{
            name: column.map(str, na_action="ignore").astype(str)
            for name, column in table.items()
            if column.dtype == object
        }
    )


def _count_repeats(records: Records, earlier: int) -> int:
    """Return how many of the later records equal, in every column, one of the first ``earlier`` records."""
    rows = pd.util.hash_pandas_object(
        records.data.assign(source=records.sources, target=records.targets), index=False
    )
    return int(rows[earlier:].isin(rows[:earlier]).sum())


def append_records(graph: Graph, more: Graph) -> Graph:
    """Return the graph with another's nodes and records added.

    Nodes match by id, and columns by name or role. It keeps its own direction. A node that is in both keeps
    its values, and has its gaps filled.

    Parameters
    ----------
    graph : Graph
        The network.
    more : Graph
        The graph whose nodes and records are added.

    Returns
    -------
    Graph
        Both together.

    Examples
    --------
    >>> append_records(Graph("ab", [0], [1]), Graph("bc", [0], [1])).edges["target"].tolist()
    ['b', 'c']
    """
    old = graph.unmirrored_records
    new = more.unmirrored_records
    own = graph.roles.columns()
    theirs = more.roles.columns()
    added = _spelled_as(
        named_by_role(new.data, {own[role]: theirs[role] for role in own if role in theirs}), old.data
    )
    for name in (own[role] for role in ("time", "end") if role in own and own[role] in added):
        if (
            old.data[name].count()
            and added[name].count()
            and _kind_of_values(old.data[name]) != _kind_of_values(added[name])
        ):
            raise InputError(
                f"The graph's {quote(name)} holds {_kind_of_values(old.data[name])}, "
                f"and that of the new rows {_kind_of_values(added[name])}."
            )
    nodes = _stacked(graph.nodes, _spelled_as(more.nodes, graph.nodes)).groupby(level=0, sort=False).first()
    place = nodes.index.get_indexer(more.ids)
    data = compacted(_stacked(old.data, added).reset_index(drop=True))
    records = Records(np.r_[old.sources, place[new.sources]], np.r_[old.targets, place[new.targets]], data)
    origin = f" from {quote(more.name)}" if more.name else ""
    notes = [
        f"Added {counted(len(new.sources), 'record')} and "
        f"{counted(len(nodes) - graph.n, 'new node')}{origin}."
    ]
    if repeats := _count_repeats(records, len(old.sources)):
        notes.append(
            f"Of those records, {repeats:,} are the same as one that was there, and now count twice."
        )
    if ("weight" in old.data) != ("weight" in added):
        notes.append("Only one of the two has weights. The other's records have the weight 1.")
    roles = graph.roles.with_columns(
        {role: name for role, name in theirs.items() if role not in own and name in added}
    )
    return graph.rebuilt(compacted(nodes), records, notes, roles)
