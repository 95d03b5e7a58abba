"""Where a formula is typed, with its help."""

from typing import Any

import dash_mantine_components as dmc
from dash import html

from nodelens.algorithms.attributes.formulas import FUNCTIONS
from nodelens.components.attributes import labelled
from nodelens.components.text import fold, hint


def formula_box(name: str, title: str, example: str, button: str, *more: Any) -> html.Details:
    """Return a folded box for a formula. The text has the id ``name``, and the button that with "-use"."""
    box = dmc.TextInput(id=name, placeholder=example, size="xs", flex=1, miw=150, **labelled(title))
    return fold(
        title,
        html.Div([box, *more, html.Button(button, id=f"{name}-use", className="tool")], className="row"),
        hint(
            "Use any column of the nodes or any measure, + - * / ^, "
            "comparisons, and, or, not, and a if test else b. "
            f"Put a text in quotes, and a name with spaces in `backticks`. Functions: {', '.join(FUNCTIONS)}."
        ),
    )
