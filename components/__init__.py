"""The parts from which pages are built."""

from dash import Dash

from nodelens.components.forms import controls, keeping
from nodelens.components.frame import remembering
from nodelens.components.network_view import canvas
from nodelens.components.results import chart, matrices, table


def register(app: Dash) -> None:
    for part in (canvas, chart, controls, keeping, matrices, remembering, table):
        part.register(app)
