"""A graph's records as the writers list them, so that reading the file gives the same records again."""

from typing import NamedTuple

import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.merging import REPEATS
from nodelens.algorithms.core.records import named_by_role
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.messages import Message, option
from nodelens.algorithms.times.dates import date_texts
from nodelens.formats.roles.attributes import END_NAMES, KIND_NAMES, TIME_NAMES

_NAMES = {"time": TIME_NAMES, "end": END_NAMES, "kind": KIND_NAMES}


class Listed(NamedTuple):
    sources: Array
    targets: Array
    data: pd.DataFrame  # with the weight first, if there is one
    roles: dict[str, str]  # the columns of the time, the end and the kind

    def with_ids(self, graph: Graph) -> pd.DataFrame:
        ids = graph.ids.array
        return pd.DataFrame({"source": ids.take(self.sources), "target": ids.take(self.targets)}).join(
            self.data
        )


def listed(graph: Graph) -> Listed:
    """Return the graph's records as a writer should list them.

    A column keeps its name if a reader would know its role by that, and else is named for the role.
    """
    records = graph.unmirrored_records  # other programs would count both listings of an edge
    data = records.data.drop(columns="weight", errors="ignore")
    names = list(records.data.columns)
    roles = graph.roles.columns()
    unknown = {
        role: name
        for role, name in roles.items()
        if column_names.find(names, _NAMES[role]) != names.index(name)
    }
    data = named_by_role(data, unknown)
    # Weights of 1 on repeated rows would add up when they are read.
    if "weight" in records.data or len(records.sources) == len(graph.sources):
        data.insert(0, "weight", records.weights)
    return Listed(records.sources, records.targets, data, roles | {role: role for role in unknown})


def with_dates_as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with its dates written as year-month-day, with the offset of any zone but UTC."""
    table = table.copy(deep=False)
    for place, kind in enumerate(table.dtypes):
        if kind.kind == "M":
            table.isetitem(place, date_texts(table.iloc[:, place]))
    return table


def merged(graph: Graph) -> Graph:
    """Return the graph with one record for each edge."""
    return Graph(
        graph.nodes,
        graph.sources,
        graph.targets,
        graph.edge_data,
        directed=graph.directed,
        name=graph.name,
        notes=graph.notes,
        roles=graph.roles,
    )


def not_kept(graph: Graph, suffix: str) -> list[str]:
    """Return sentences that say what a file with this suffix can't hold of the graph's records."""
    if suffix == ".nodelens":
        return []
    said: list[str] = []
    repeats = graph.merge_rule.repeats
    if graph.repeated and repeats != "sum" and "weight" in graph.record_arrays.data:
        said.append(
            Message(
                f"The file holds each record, but can't say that a pair's weights are {REPEATS[repeats]}. "
                "When you open it, set ",
                option("repeats"),
                f" to {repeats}, or they add up.",
            )
        )
    if graph.roles.time and suffix in (".graphml", ".gml", ".json", ".net"):
        said.append(
            "This format has no place for the records' dates or times, so they are written as attributes. "
            "nodelens reads them back as times, and other programs as plain values. GEXF has one."
        )
    return said
