"""What a page says when a filter decides what it works on."""

from dash import html

from nodelens.algorithms.errors import counted
from nodelens.components.text import hint
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.learning.clicks import hidden_clicks


def scope_note(opened: OpenGraph) -> html.P | None:
    if not opened.whole:
        return None
    part, whole = opened.graph, opened.whole.graph
    said = f"{part.n:,} of {whole.n:,} nodes" if part.n < whole.n else f"{part.m:,} of {whole.m:,} edges"
    return html.P(f"For the filtered graph: {said}", className="filtered")


def found_anew_note(opened: OpenGraph) -> html.P | None:
    """Return a warning that a filter's communities are not those that colour the picture at first."""
    if not opened.whole:
        return None
    return hint(
        "These communities were found anew in the filtered graph. "
        "A picture that is coloured by “community (whole graph)” shows others."
    )


def hidden_clicks_note(opened: OpenGraph, labels: str) -> html.P | None:
    count = hidden_clicks(opened, labels)
    if count:
        return hint(f"Not used here: {counted(count, 'label')} of yours, on nodes that the filters hide.")
    return None
