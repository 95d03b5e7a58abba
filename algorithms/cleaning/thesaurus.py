"""Merging nodes by a thesaurus, which gives for a name the one that replaces it, or none to drop it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.core.tables import compacted, is_among, with_gaps_allowed
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph

Thesaurus: TypeAlias = Mapping[Any, Any] | pd.DataFrame | Iterable[tuple[Any, Any]]
Entries = tuple[tuple[str, str], ...]


def entries_of(thesaurus: Thesaurus) -> Entries:
    """Return the pairs of name and replacement in a mapping, a list, or a table's first two columns.

    "" drops a name.
    """
    if isinstance(thesaurus, pd.DataFrame):
        thesaurus = thesaurus.iloc[:, :2].itertuples(index=False)
    if isinstance(thesaurus, Mapping | pd.Series):
        thesaurus = thesaurus.items()
    pairs = list(thesaurus)
    if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise InputError("A thesaurus lists pairs: a name, and the name that replaces it.")
    entries: dict[str, str] = {}
    for name, other in pairs:
        new = "" if pd.isna(other) else str(other)
        if entries.setdefault(str(name), new) != new:
            raise InputError(
                f"The thesaurus replaces {quote(name)} by both {quote(entries[str(name)])} and {quote(new)}."
            )
    return tuple(entries.items())


def _name_column(nodes: pd.DataFrame) -> str | None:
    spelled = {name.lower(): name for name in nodes.columns}
    return spelled.get("label", spelled.get("name"))


def names_of(nodes: pd.DataFrame) -> pd.Series:
    ids = nodes.index.to_series()
    column = _name_column(nodes)
    return ids if column is None else nodes[column].astype(str).fillna(ids)


def _final_replacement(name: str, entries: dict[str, str]) -> str:
    """Return the last replacement of a name, since a replacement may be replaced in its turn."""
    seen = {name}
    while entries.get(name, name) != name:
        if (name := entries[name]) in seen:
            raise InputError(f"The thesaurus goes round in a circle, through {quote(name)}.")
        seen.add(name)
    return name


class Merged(NamedTuple):
    nodes: pd.DataFrame
    into: Array  # each earlier node's position among these, or -1 if it was dropped
    notes: list[str]


def _new_ids(nodes: pd.DataFrame, entries: dict[str, str]) -> tuple[list[str], list[str]]:
    """Return each node's new id, and the thesaurus's names that match no node.

    A name is an id, or else a name in any case.
    """
    ids = nodes.index.tolist()
    by_id = {node: [place] for place, node in enumerate(ids)}
    by_name = dict[str, list[int]]()
    for place, both in enumerate(zip(ids, names_of(nodes).tolist(), strict=True)):
        for text in set(map(str.casefold, both)):
            by_name.setdefault(text, []).append(place)

    def find(name: str) -> list[int]:
        return by_id.get(name) or by_name.get(name.casefold(), [])

    replaced = {place: _final_replacement(name, entries) for name in entries for place in find(name)}
    new_ids = list(ids)
    for place, name in replaced.items():
        staying = [other for other in find(name) if other not in replaced] if name else []
        new_ids[place] = ids[staying[0]] if staying else name
    return new_ids, [name for name in entries if not find(name) and name not in entries.values()]


def merge_table(nodes: pd.DataFrame, entries: Entries) -> Merged:
    """Return the table of nodes with the thesaurus applied.

    A merged node keeps its own values, and has its gaps filled from the others.
    """
    listed, unmatched = _new_ids(nodes, dict(entries))
    new_ids = pd.Index(listed, dtype=str)
    is_dropped = (new_ids == "") & (nodes.index != "")
    into, ids = pd.factorize(new_ids.where(~is_dropped))
    own_first = np.argsort(new_ids != nodes.index, kind="stable")
    table = with_gaps_allowed(nodes).iloc[own_first].groupby(into[own_first]).first().reindex(range(len(ids)))
    table = compacted(table.set_axis(ids))
    if (
        (is_new := ~is_among(ids, nodes.index)).any()
        and (column := _name_column(nodes))
        and table[column].dtype == "str"
    ):
        table[column] = table[column].mask(is_new, ids.to_series())
    counts = {
        "Merged {} into others.": len(nodes) - is_dropped.sum() - len(ids),
        "Renamed {}.": is_new.sum(),
        "Dropped {}, as the thesaurus asks.": is_dropped.sum(),
    }
    notes = [said.format(counted(int(count), "node")) for said, count in counts.items() if count]
    if unmatched:
        some = ", ".join(map(quote, unmatched[:5]))
        notes.append(f"No node matches {counted(len(unmatched), 'name')} of the thesaurus, such as {some}.")
    return Merged(table, into, notes)


def merge_nodes(graph: Graph, thesaurus: Thesaurus) -> Graph:
    """Return the graph in which each node that the ``thesaurus`` names has become its replacement.

    The thesaurus is a mapping, or a table such as ``similar_names`` returns. An empty replacement drops the
    node. All other records stay, and those between two nodes that merge become self-loops.

    Parameters
    ----------
    graph : Graph
        The network.
    thesaurus : Thesaurus
        For each name to replace, its replacement.

    Returns
    -------
    Graph
        The graph with fewer nodes.

    Examples
    --------
    >>> merge_nodes(Graph(["Zoë", "zoe", "Ben"], [0, 1], [2, 2]), {"zoe": "Zoë"}).edges["count"].tolist()
    [2]
    """
    nodes, into, notes = merge_table(graph.nodes, entries_of(thesaurus))
    sources, targets, data = graph.unmirrored_records
    records = Records(into[sources], into[targets], data)
    records = records.take(np.flatnonzero((records.sources >= 0) & (records.targets >= 0)))
    return graph.rebuilt(nodes, records, notes)
