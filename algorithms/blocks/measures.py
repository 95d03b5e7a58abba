"""The block model, as the registry lists it."""

from nodelens.algorithms.blocks.model import block_model
from nodelens.algorithms.measure import Measure, Output, Parameter

BLOCK = Measure(
    "block",
    "Block model",
    "Nodes of one block have ties to the same blocks, "
    "which needn't be their own. The best blocks are those with "
    "which the graph takes the least room to describe, so a random graph gets one.",
    "description length = −ln P(edges | blocks, degrees) − ln P(blocks, degrees)",
    block_model,
    (
        Parameter(
            "directed",
            "Use arrows",
            True,
            "Blocks may then differ in whom they send to and hear from.",
            needs="directed",
        ),
        Parameter(
            "seed",
            "Random seed",
            0,
            "The search is a heuristic, and another seed may do a little better.",
            advanced=True,
        ),
    ),
    topic="blocks",
    outputs=lambda fit, _: [
        Output("block", fit.attribute("labels"), "category"),
        Output("certainty", fit.attribute("certainty")),
    ],
    in_menus=False,
    in_report=8,
)
MEASURES = (BLOCK,)
