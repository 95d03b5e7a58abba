"""Positions, colours and sizes. Whatever a format calls them, they become x, y, color and size."""

import re

import numpy as np
import pandas as pd
import webcolors

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.values.colour_names import named_colour

_TRIPLE = re.compile(r"rgba?\(\s*([\d.]+)[\s,]+([\d.]+)[\s,]+([\d.]+)[^)]*\)")
# A format's own look goes under the first name where an attribute has taken the second.
_NAMES = {
    "x": ("vizx", "x"),
    "y": ("vizy", "y"),
    "color": ("vizcolor", "color", "colour"),
    "size": ("vizsize", "size"),
    "longitude": ("longitude", "lon", "lng", "long"),
    "latitude": ("latitude", "lat"),
}


def hex_of_channels(*channels: object) -> str | None:
    """Return red, green and blue between 0 and 255 as #rrggbb, or None if they are no such numbers."""
    try:
        return "#" + bytes(round(float(str(channel))) for channel in channels).hex()
    except (ValueError, OverflowError):
        return None


def as_hex(colour: object) -> str | None:
    """Return a colour as #rrggbb, or None if it is none."""
    text = str(colour).strip().lower()
    if re.fullmatch(r"#([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})", text):
        return webcolors.normalize_hex(text[:7])
    if triple := _TRIPLE.fullmatch(text):
        return hex_of_channels(*triple.groups())
    return named_colour(text)


def colours_of(column: pd.Series) -> pd.Series | None:
    """Return the column as #rrggbb, if at least half of its distinct values are colours.

    The rest become gaps.
    """
    if pd.api.types.is_numeric_dtype(column):
        return None
    texts = column.dropna().astype(str)
    distinct = texts.unique()
    if not any(map(as_hex, distinct[:20])):  # spares a column of names the full check
        return None
    spelled = {text: colour for text in distinct if (colour := as_hex(text))}
    if 2 * len(spelled) < len(distinct):
        return None
    return texts.map(spelled).astype(str).reindex(column.index)


def notes_on_colours(table: pd.DataFrame, of: str) -> list[str]:
    """Return a note that names the values in the table's colour column that can't be drawn, if any."""
    if (name := column_for(table, "color")) is None:
        return []
    unknown = [text for text in table[name].dropna().astype(str).unique() if not as_hex(text)]
    if not unknown:
        return []
    return [f"The {of} with an unknown colour are drawn without one: {column_names.listed(unknown)}."]


def column_for(nodes: pd.DataFrame, role: str) -> str | None:
    """Return the column that can serve as "x", "y", "color", "size", "longitude" or "latitude", or None."""
    found = column_names.find(list(nodes.columns), _NAMES[role])
    if found is None:
        return None
    column = nodes.iloc[:, found]
    if role == "color":
        return None if colours_of(column) is None else str(column.name)
    usable = column.dtype.kind in "iuf" and column.count() and np.isfinite(column.dropna()).all()
    return str(column.name) if usable else None


def has_positions(nodes: pd.DataFrame) -> bool:
    """Return True if the nodes have both an x and a y."""
    return bool(column_for(nodes, "x") and column_for(nodes, "y"))


def turned(graph: Graph, y_up: bool) -> Graph:
    """Return the graph with the same picture, for a format in which y grows upward, or doesn't.

    Positions that came from no file have no known direction, and stay as they are.
    """
    if graph.y_up in (None, y_up) or not has_positions(graph.nodes):
        return graph
    nodes = graph.nodes
    name = column_for(nodes, "y")
    values = nodes[name]
    if values.dtype.kind == "u":
        values = values.astype("Int64")
    nodes[name] = 0 - values  # a plain minus would write 0 as -0.0
    return graph.with_nodes(nodes).with_y_up(y_up)


def standard_looks(nodes: pd.DataFrame) -> pd.DataFrame:
    """Return those of x, y, color and size that the nodes have, for a format with a place for them."""
    names = {role: name for role in ("x", "y", "color", "size") if (name := column_for(nodes, role))}
    looks = pd.DataFrame(index=nodes.index)
    for role, name in names.items():
        looks[role] = colours_of(nodes[name]) if role == "color" else nodes[name].astype(float)
    if "size" in looks and (looks["size"] < 0).any():  # no format can draw that
        looks = looks.drop(columns="size")
    if "x" not in looks or "y" not in looks:
        return looks.drop(columns=["x", "y"], errors="ignore")
    looks.loc[looks[["x", "y"]].isna().any(axis=1), ["x", "y"]] = np.nan
    return looks


def beyond_looks(nodes: pd.DataFrame, looks: pd.DataFrame) -> pd.DataFrame:
    """Return the columns that ``looks`` doesn't already hold exactly."""
    return nodes.drop(columns=[name for name in looks if name in nodes and nodes[name].equals(looks[name])])


def with_looks(values: dict[str, object], looks: dict[str, object]) -> dict[str, object]:
    """Add a node's look to its ``values``, and return those.

    A look that only repeats an attribute is dropped.
    """
    for role, look in looks.items():
        if look is None:
            continue
        if values.get(role) is None:
            values[role] = look
            continue
        own = as_hex(values[role]) if role == "color" else values[role]
        if look != own:
            values[f"viz {role}"] = look
    return values
