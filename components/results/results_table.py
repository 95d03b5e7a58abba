"""A short table of figures, all in view at once."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from nodelens.components.frame.callback_types import Children
from nodelens.components.text import download
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.tables import Table


def noted(text: Any, note: Any) -> Children:
    """Return a cell with a smaller second line."""
    return [text, html.Small(note)]


def swatched(text: str, colour: str) -> html.Span:
    return html.Span(text, className="swatched", style={"--swatch": colour})


def results_table(headings: Sequence[Any], rows: Iterable[Sequence[Any]]) -> html.Div:
    """Return a small table. The first cell of a row names it."""
    head = html.Thead(html.Tr([html.Th(heading) for heading in headings]))
    body = html.Tbody([html.Tr([html.Th(name, scope="row"), *map(html.Td, cells)]) for name, *cells in rows])
    return html.Div(html.Table([head if headings else None, body]), className="results-table")


def csv_link(opened: OpenGraph, name: str, frame: pd.DataFrame, label: str = "CSV") -> html.A:
    opened.caches.tables[name] = Table(frame, np.arange(len(frame)))
    return download(label, f"api/graphs/{opened.key}/tables/{name}.csv", "this table")


def with_download(opened: OpenGraph, name: str, title: str, shown: html.Div, frame: pd.DataFrame) -> html.Div:
    """Return a table under a title, with a CSV link. ``frame`` holds what is ``shown``, in full precision."""
    return html.Div(
        [html.Header([html.H3(title), csv_link(opened, name, frame)]), shown], className="exhibit"
    )
