"""The nodes in the order of a column."""

import numpy as np
import pandas as pd
from dash import html

from nodelens.components.results.table import node_columns, table
from nodelens.workspace.documents.open_graph import OpenGraph


def ranking(
    opened: OpenGraph, name: str, title: str, columns: pd.DataFrame, ascending: bool = False
) -> html.Div:
    """Return a table of the nodes, sorted by the first of the ``columns``, with the gaps last."""
    order = np.argsort(columns.iloc[:, 0].to_numpy(float) * (1 if ascending else -1), kind="stable")
    frame = pd.DataFrame(
        node_columns(opened, order) | {key: values.array[order] for key, values in columns.items()}
    )
    return table(opened, name, title, frame, "node", order, rows=6, download_only=["node id"], wraps=True)
