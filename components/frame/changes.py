"""How a callback tells the frame that the document has changed."""

import secrets
from collections.abc import Callable
from typing import Any

from dash import Input, dcc, html, set_props

from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.filters.kinds import Selection
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.scene import look_of
from nodelens.components.text import link_to, problem
from nodelens.workspace.documents.document import Document
from nodelens.workspace.jobs import Pending, as_fault

FOLLOWS = Input("page-graph", "data")  # for the panels of a page that stays while its graph changes


def _size(document: Document) -> Any:
    part = document.shown.graph
    whole = document.whole.graph
    if part is whole:
        return whole.size_in_words()
    said = f"Filtered: {part.n:,} of {whole.n:,} nodes · {part.m:,} of {whole.m:,} edges"
    return link_to(["Filter"], said, class_name="filtered")


def _unseen(document: Document) -> Any:
    if document.broken_steps:
        verb = "applies" if document.broken_steps == 1 else "apply"
        said = f"{counted(document.broken_steps, 'step')} no longer {verb}. "
        return html.P([said, dcc.Link("See why", href=".")], className="notice", role="status")
    if not document.hidden_edit_message:
        return None
    said = f"The change is made, but the filters now hide {document.hidden_edit_message}. "
    return html.P([said, link_to(["Filter"], "Change the filters")], className="notice", role="status")


def show_state(document: Document) -> None:
    """Bring the top bar and the canvas's look in line with the document."""
    undo = f"Undo: {document.state.what}" if document.past else "Undo"
    redo = f"Redo: {document.future[-1].what}" if document.future else "Redo"
    set_props("undo", {"disabled": not document.past, "title": undo})
    set_props("redo", {"disabled": not document.future, "title": redo})
    set_props("graph-size", {"children": _size(document)})
    set_props("look", {"data": look_of(document.shown)})
    set_props("refusal", {"children": _unseen(document)})


def show_failure(error: Exception) -> None:
    """Show why a callback failed. Dash itself would say nothing outside the browser's console."""
    if isinstance(error, Pending):
        message = f"{error.job.title} has not finished. Try again once it has."
    else:
        if isinstance(error, InputError):
            message = error.message
        else:
            message = as_fault("A callback", error)
    set_props("refusal", {"children": problem(message)})


def _listed_filters(document: Document) -> list[object]:
    """Return what the Filter tool must list anew. A slider's values aren't part of it, or it would jump."""
    filters = document.state.filters
    return [(one.kind, one.off, len(one.nodes) if isinstance(one, Selection) else 0) for one in filters]


def change(key: str, make: Callable[[Document], Any], stays: bool = False) -> bool:
    """Call ``make`` on the document, and return True if that changed it. A refusal shows above the page.

    The top bar follows in the same answer, and so does the canvas if the caller's page or tool ``stays``.
    """
    try:
        document = workspace().document(key)
        listed = _listed_filters(document)
        if make(document) is False:
            return False
    except InputError as error:
        show_failure(error)
        return False
    show_state(document)
    if document.shown.key != key and stays:
        set_props("page-graph", {"data": document.shown.key})
        set_props("selection", {"data": None})
    elif document.shown.key != key:
        stamp = secrets.token_hex(4)
        refiltered = stamp if _listed_filters(document) != listed else None
        set_props("opened", {"data": {"stamp": stamp, "refiltered": refiltered}})
    return True
