"""A category keeps its hue and its shape through an edit, though others come and go."""

from dataclasses import replace

import pandas as pd

from nodelens.algorithms.declarations.columns import Column
from nodelens.workspace.documents.look import HUES, Look, category_key, entries_of
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views import appearance
from nodelens.workspace.views.column_styles import OF_EDGES, possible_categories


def _hues(values: pd.Series, earlier: dict[str, int]) -> dict[str, int]:
    """Return the hue of each category that has one of its own."""
    _, names, counts = appearance.categories_of(values)
    entries = appearance.category_legend(names, counts, earlier=earlier)["entries"]
    return {name: code for code, name, _ in entries if code < HUES}


def _shapes(values: pd.Series, earlier: dict[str, int]) -> dict[str, int]:
    return {name: shape for shape, name in appearance.by_shape(values, earlier)[1].items()}


def _to_remember(name: str, before: dict[str, int], usual: dict[str, int]) -> dict[str, int]:
    """Return the codes of the categories that are still there, unless they would get those anyway."""
    staying = {category: code for category, code in before.items() if category in usual}
    if all(usual[category] == code for category, code in staying.items()):
        return {}
    return {category_key(name, category): code for category, code in staying.items()}


def _has_categories(column: Column | None) -> bool:
    return column is not None and column.is_grouped and column.source == "file"


def with_lasting_codes(look: Look, old: OpenGraph, new: OpenGraph) -> Look:
    """Return the look for ``new``, in which the file's categories look as they did in ``old``."""
    hues: dict[str, int] = {}
    shapes: dict[str, int] = {}
    for name, column in old.columns.of_file.items():
        if not _has_categories(column) or name not in new.graph.nodes:
            continue
        before = old.graph.nodes[name]
        after = new.graph.nodes[name]
        if name != look.colour and before[:1000].nunique() > 10 * HUES:
            continue  # names and the like, which are slow to sort, and mostly grey
        hues |= _to_remember(name, _hues(before, entries_of(name, look.hues)), _hues(after, {}))
        if name == look.shape:
            shapes = _to_remember(name, _shapes(before, entries_of(name, look.shapes)), _shapes(after, {}))
    key = look.edge_colour
    if key and all(_has_categories(one.columns.of_edges.get(key)) for one in (old, new)):
        before = possible_categories(old, old.columns.of_edges[key])
        after = possible_categories(new, new.columns.of_edges[key])
        name = OF_EDGES + key
        hues |= _to_remember(name, _hues(before, entries_of(name, look.hues)), _hues(after, {}))
    return replace(look, hues=hues, shapes=shapes)
