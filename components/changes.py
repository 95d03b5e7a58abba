"""How a callback tells the frame that the work has changed."""

import secrets
from collections.abc import Callable
from typing import Any

from dash import Input, set_props

from nodelens.algorithms.errors import InputError
from nodelens.components.text import problem
from nodelens.components.visitor import workspace
from nodelens.workspace.jobs import Pending, as_fault
from nodelens.workspace.documents.document import Document

FOLLOWS = Input("page-graph", "data")  # for the panels of a page that stays while its graph changes


def announce(anew: bool = False) -> None:
    """With ``anew``, even a page that stays is laid out again."""
    set_props("opened", {"data": {"stamp": secrets.token_hex(4), "anew": anew}})


def show_failure(error: Exception) -> None:
    """Of any callback. Dash itself would say nothing outside the browser's console."""
    if isinstance(error, Pending):
        message = f"{error.job.title} has not finished. Try again once it has."
    else:
        message = str(error) if isinstance(error, InputError) else as_fault("A callback", error)
    set_props("refusal", {"children": problem(message)})


def change(key: str, make: Callable[[Document], Any], anew: bool = False) -> bool:
    """Calls ``make`` on the work, which may return False for no change. A refusal shows above the page."""
    try:
        if make(workspace().document(key)) is False:
            return False
    except InputError as error:
        show_failure(error)
        return False
    announce(anew)
    return True
