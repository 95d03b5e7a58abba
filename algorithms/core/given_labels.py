"""The forms in which a caller may give labels or groups, made into one."""

from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from nodelens.algorithms.core.tables import column_of, with_text_ids
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph

Labels: TypeAlias = str | pd.Series | Mapping[Hashable, Hashable] | Iterable[Any]


def groups_in_sets(labels: Labels) -> Labels:
    """Turn a list of sets of ids, as NetworkX gives communities, into each id's place in the list.

    Labels in any other form stay as they are.
    """
    if isinstance(labels, str | pd.Series | Mapping | np.ndarray):
        return labels
    listed: list[Any] = list(labels)
    if not listed or not all(isinstance(one, Set | list) for one in listed):
        return listed
    members = [(str(node), place) for place, group in enumerate(listed) for node in group]
    return with_text_ids(pd.Series([place for _, place in members], [node for node, _ in members]))


def labels_by_id(graph: Graph, labels: Labels) -> pd.Series:
    """Return the labels as a Series by id.

    They may be a column's name, a Series or a dict by id, a list of sets, or a label for each node in turn.
    """
    if isinstance(labels, str):
        return column_of(graph.nodes, labels, "The nodes have no")
    given: Any = groups_in_sets(labels)
    if isinstance(given, pd.Series | Mapping):
        return pd.Series(given)
    if len(given) != graph.n:
        raise InputError(f"There are {len(given):,} labels for {graph.n:,} nodes.")
    return pd.Series(given, graph.ids)
