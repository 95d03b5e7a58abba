"""Finding nodes by any of their values, in any letter case and with or without accents."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.workspace.documents.open_graph import OpenGraph

_NAME = ""  # stands for the column of names


class Hit(NamedTuple):
    node: int
    column: str  # the one that matched, unless that is its name


def _folded(texts: pd.Series) -> pa.Array:
    cells = pa.array(texts.astype("str").array, pa.large_string())
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKD"), r"\p{M}", "")
    return pc.utf8_lower(cells)


def _texts(whole: OpenGraph) -> list[tuple[str, pa.Array]]:
    columns = [(_NAME, whole.names), ("id", whole.graph.ids.to_series())]
    columns += [(name, values) for name, values in whole.graph.nodes.items() if values.dtype.kind in "OM"]
    return [(name, _folded(values)) for name, values in columns]


def _holding(flags: pa.Array) -> Array:
    return pc.indices_nonzero(flags).to_numpy().astype(int)


def search_nodes(whole: OpenGraph, text: str, most: int) -> tuple[list[Hit], int]:
    """Return the best matches, and how many nodes match in all. A number must be a whole cell.

    Whole names come first, then other whole cells, then parts of names. Among equals, the best linked lead.
    """
    wanted = _folded(pd.Series([" ".join(text.split())]))[0].as_py()
    tiers: list[list[tuple[str, Array]]] = [[], []]
    for name, cells in whole.caches.remembered("search", whole.look.label, lambda: _texts(whole)):
        holding = _holding(pc.match_substring(cells, wanted))
        tiers[0].append((name, holding[_holding(pc.equal(cells.take(holding), wanted))]))
        tiers[1].append((name, holding))
    if np.isfinite(number := pd.to_numeric(wanted, errors="coerce")):
        numeric = whole.graph.nodes.select_dtypes("number")
        tiers[0] += [
            (name, np.flatnonzero(values.eq(number).fillna(False))) for name, values in numeric.items()
        ]
    degrees = whole.graph.adjacency().degrees()
    is_found = np.zeros(whole.graph.n, bool)
    hits: list[Hit] = []
    for name, nodes in (*tiers[0], *tiers[1]):
        new = nodes[~is_found[nodes]]
        is_found[new] = True
        if room := most - len(hits):
            hits += [
                Hit(node, name) for node in new[np.argsort(-degrees[new], kind="stable")[:room]].tolist()
            ]
    return hits, int(is_found.sum())
