"""Things such as an address or a phone that several nodes share."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, one_of, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names

_COLUMNS = ["node", "type", "holder_type", "count", "holders", "by_chance"]
_PERSONAL = (
    "address", "phone", "telephone", "mobile", "fax", "email", "mail", "device", "ip", "iban", "card",
    "passport", "ssn", "wallet", "adresse", "telefon",
)  # fmt: skip


def personal_types(graph: Graph) -> list[str]:
    """Return the types that are named like something which one person has, such as an address or a phone."""
    names = graph.node_types.names if graph.node_types else []
    spellings = {word + ending for word in _PERSONAL for ending in ("", "s", "es")}
    return [name for name in names if spellings.intersection(column_names.words(name))]


def _as_many_by_chance(counts: Array) -> Array:
    """Return how many things would have at least each one's holders, if those chose among them at random.

    Things that nobody holds are seldom listed, so the Poisson law is cut off at 1.
    """
    from scipy import optimize  # slow to import, and the first page does without it

    mean = counts.mean()
    rate = optimize.brentq(lambda rate: rate / -np.expm1(-rate) - mean, 1e-12, mean)
    return len(counts) * special.pdtrc(counts - 1, rate) / -np.expm1(-rate)


def _shared_between(graph: Graph, holder_type: str, thing_type: str, top: int) -> Iterator[tuple[Any, ...]]:
    assert graph.node_types
    holders = graph.node_types.members(holder_type)
    things = graph.node_types.members(thing_type)
    held = graph.adjacency("in").unweighted().matrix()[things][:, holders]
    things = things[np.diff(held.indptr) > 0]
    held = held[np.diff(held.indptr) > 0]
    counts = np.diff(held.indptr)
    if counts.max(initial=0) < 2:
        return
    by_chance = _as_many_by_chance(counts)
    for row in np.argsort(-counts, kind="stable")[: min(top, (counts > 1).sum())]:
        having = graph.ids[holders[held.indices[held.indptr[row] : held.indptr[row + 1]]]].tolist()
        yield graph.ids[things[row]], thing_type, holder_type, len(having), having, by_chance[row]


def shared_things(graph: Graph, types: Sequence[str] | None = None, top: int = 100) -> pd.DataFrame:
    """Return the things that several nodes point to, such as an address or a phone.

    Parameters
    ----------
    graph : Graph
        A network with several types of node.
    types : list of str, optional
        The things' types. By default those that are named like an address, a phone, a device or a card.
    top : int, default 100
        How many.

    Returns
    -------
    DataFrame
        A row a thing, the most telling first: the ``node``, its ``type``, the ``holder_type``, the ``count``
        and ids of its ``holders``, and how many things ``by_chance`` would have at least as many.

    Examples
    --------
    >>> ids = [f"Person:{n}" for n in range(7)] + [f"Phone:{n}" for n in range(5)]
    >>> nodes = pd.DataFrame({"type": ["Person"] * 7 + ["Phone"] * 5}, ids)
    >>> shared_things(Graph(nodes, range(7), [7, 7, 7, 8, 9, 10, 11], directed=True))["node"].tolist()
    ['Phone:0']
    """
    top = whole_number("top", top, 1)
    if graph.node_types is None:
        raise InputError("This needs several types of node, such as people and their addresses.")
    pairs = graph.schema[["source_type", "target_type"]].drop_duplicates().itertuples(index=False)
    names = graph.node_types.names
    wanted = personal_types(graph) if types is None else [one_of("A type", name, names) for name in types]
    rows: list[tuple[object, ...]] = []
    for one, other in pairs:
        if one != other and other in wanted:
            rows += _shared_between(graph, one, other, top)
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.sort_values(["by_chance", "count"], ascending=[True, False], ignore_index=True)[:top]
