"""Finding a graph's nodes in another graph.

A network that is counted from rows spells a keyword or a name as most of its rows do. Next month, that may
be in another letter case, so there the case doesn't count.
"""

from collections.abc import Iterable

import pandas as pd

from nodelens.algorithms.graph import Graph


def respellings(ids: Iterable[str], graph: Graph) -> dict[str, str]:
    """Return the graph's own spelling of those ids that it has in another letter case."""
    if not graph.roles.row:
        return {}
    given = set(ids)
    own = set(graph.ids)
    spellings: dict[str, tuple[list[str], list[str]]] = {}
    for side, unmatched in enumerate((given - own, own - given)):
        for node in unmatched:
            spellings.setdefault(node.casefold(), ([], []))[side].append(node)
    return {old[0]: new[0] for old, new in spellings.values() if len(old) == len(new) == 1}


def ids_as_in(other: Graph, graph: Graph) -> pd.Index:
    """Return the ids of ``graph``, each spelled as ``other`` has it."""
    changed = respellings(graph.ids, other) if graph.roles.row else {}
    if not changed:
        return graph.ids
    return pd.Index([changed.get(node, node) for node in graph.ids], "str", name=graph.ids.name)
