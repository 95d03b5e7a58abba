"""The layout, as the registry lists it."""

from nodelens.algorithms.declarations.expressions import Operation
from nodelens.algorithms.layout.force_layout import force_layout
from nodelens.algorithms.measure import Measure, Output

PIXELS_A_UNIT = 50  # other programs take a layout's units for pixels

LAYOUT = Measure(
    "layout",
    "Layout",
    "Edges pull and nodes push, so groups gather.",
    "The forces balance at each node.",
    force_layout,
    topic="layout",
    outputs=lambda places, _: [
        Output(axis, Operation(PIXELS_A_UNIT, "*", places.item(axis))) for axis in "xy"
    ],
    in_menus=False,
)
MEASURES = (LAYOUT,)
