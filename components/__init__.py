"""The parts from which pages are built."""

from dash import Dash

from nodelens.components import canvas, chart, controls, keeping, matrices, remembering, table


def register(app: Dash) -> None:
    for part in (canvas, chart, controls, keeping, matrices, remembering, table):
        part.register(app)
