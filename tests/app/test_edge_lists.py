"""A table of edges holds names as categories, and must still sort and save them as text."""

import numpy as np
import pandas as pd

import nodelens as nl
from nodelens.components.results.edge_list import edge_table
from nodelens.formats.tables.spreadsheet_text import to_csv
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.tables import Table


def test_it_sorts_and_saves_as_plain_text_would():
    nodes = pd.DataFrame({"name": ["bo", "Cy", "=1+1", "bo", "Ann"]}, ["10", "9", "2", "7", "1"])
    opened = OpenGraph(nl.Graph(nodes, [0, 1, 2, 3, 4], [1, 2, 3, 4, 0], directed=True))
    edge_table(opened, "edges", "Edges", np.array([3, 0, 4, 1, 2]), {})
    table = opened.caches.tables["edges"]
    as_text = Table(table.frame.astype(str), table.keys.to_numpy())
    assert table.frame["source id"].tolist() == ["7", "10", "1", "9", "2"]
    assert table.frame["source"].tolist() == opened.names[["7", "10", "1", "9", "2"]].tolist()
    assert to_csv(table.frame) == to_csv(as_text.frame)
    for sorting in ((0, True), (0, False), (1, True)):
        assert table.order(sorting).tolist() == as_text.order(sorting).tolist()
