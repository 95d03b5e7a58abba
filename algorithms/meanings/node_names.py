"""What nodes are called on screen and in sentences, and which one a person means by a name."""

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.meanings import column_names


def node_names(nodes: pd.DataFrame, label: str | None = None) -> pd.Series:
    """Return each node's name: from a label or name column whose values seldom repeat, or else its id."""
    ids = nodes.index.to_series()
    if label == "" or label in nodes:
        if label:
            return nodes[label].astype(str).fillna(ids)
        return ids
    for wanted in ("label", "name", "title"):
        found = column_names.find(list(nodes.columns), (wanted,))
        if found is not None and (column := nodes.iloc[:, found]).nunique() > 0.7 * column.count():
            return column.astype(str).fillna(ids)
    return ids


def with_names_of_ends(table: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """Return the table with the names of its sources and targets, unless all names are the ids."""
    if (names.to_numpy() == names.index.to_numpy()).all():
        return table
    ends = [end for end in ("source", "target") if end in table]
    return table.assign(**{f"{end} name": names.loc[table[end]].array for end in ends})


def id_of(text: str, names: pd.Series) -> str:
    """Return the id of a node that was typed by its id or its name. Any other text comes back as it is."""
    found = np.flatnonzero(names == text)
    if text in names.index or not len(found):
        return text
    if len(found) > 1:
        raise InputError(f"{len(found):,} nodes are named {quote(text)}. Type the id.")
    return str(names.index[found[0]])
