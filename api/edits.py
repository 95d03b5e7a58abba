"""``nodelens.edits``: what the dashboard's steps do, as plain calls. Each returns a new graph.

>>> import nodelens as nl
>>> nl.edits.remove_nodes(nl.algorithms.example("karate"), ["0", "33"]).n
32
"""

from nodelens.formats.recipes.column_editing import delete_column, rename_column
from nodelens.formats.recipes.editing import (
    add_column,
    add_edge,
    add_node,
    remove_edge,
    remove_nodes,
    rename_node,
    set_edge_cell,
    set_node_cell,
    set_record_cell,
    weigh_by_count,
    with_direction,
)
from nodelens.formats.recipes.joining import join_table
from nodelens.formats.values.meanings import treat_as

__all__ = [
    "add_column",
    "add_edge",
    "add_node",
    "delete_column",
    "join_table",
    "remove_edge",
    "remove_nodes",
    "rename_column",
    "rename_node",
    "set_edge_cell",
    "set_node_cell",
    "set_record_cell",
    "treat_as",
    "weigh_by_count",
    "with_direction",
]
