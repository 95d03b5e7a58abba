"""Matrices and lists of a small graph, tied to the selection. assets/matrices.mjs draws them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from dash import ALL, Dash, Input, dcc, html
from scipy import sparse

from nodelens.algorithms.core.arrays import Array
from nodelens.components.frame.scripts import effect, script
from nodelens.components.results.numbers import number
from nodelens.workspace.documents.open_graph import OpenGraph

MOST_NODES = 100
Sheet = dict[str, Any]


def _short(value: float) -> str:
    size = abs(value)
    if 0.001 <= size < 0.995:
        text = f"{size:.{2 if size >= 0.01 else 3}f}"[1:]
    else:
        text = f"{size:.3g}"
    return "−" + text if value < 0 else text


def matrix_sheet(opened: OpenGraph, title: str, matrix: sparse.csr_array, nodes: Array) -> Sheet:
    """Return the rows and columns of ``nodes``, in their order."""
    part = matrix[nodes][:, nodes].tocoo()
    part.eliminate_zeros()
    shades = np.sign(part.data) * np.sqrt(np.abs(part.data) / np.abs(part.data).max(initial=0))
    cells = zip(part.row.tolist(), part.col.tolist(), part.data.tolist(), shades.tolist(), strict=True)
    return {
        "title": title,
        "nodes": nodes.tolist(),
        "names": opened.names.iloc[nodes].tolist(),
        "cells": [(row, column, _short(value), number(value), shade) for row, column, value, shade in cells],
    }


def list_sheet(title: str, lines: Iterable[tuple[list[int], str, str]]) -> Sheet:
    """Return a sheet of lines. A line has the nodes that it stands for, a head in bold, and the rest."""
    return {"title": title, "lines": list(lines)}


def sheets(name: str, shown: list[Sheet], columns: str) -> html.Div:
    """Return the place in which sheets are drawn. ``columns`` is a CSS grid template."""
    host = html.Div(id=f"{name}-sheets", className="sheets", style={"gridTemplateColumns": columns})
    return html.Div([host, dcc.Store({"sheets": name}, data={"host": host.id, "sheets": shown})])  # type: ignore[attr-defined]


def register(app: Dash) -> None:
    app.clientside_callback(
        script("matrices", "draw"),
        effect("sheets"),
        Input({"sheets": ALL}, "data"),
        Input("selection", "data"),
    )
