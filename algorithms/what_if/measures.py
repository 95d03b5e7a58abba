"""Removal and epidemics, as the registry lists them."""

from nodelens.algorithms.measure import Measure, Output, Parameter, no_columns
from nodelens.algorithms.what_if.epidemics import epidemic
from nodelens.algorithms.what_if.removal import remove_nodes

REMOVAL = Measure(
    "removal",
    "Removing nodes",
    "The nodes go one by one, the highest first, as ranked in the whole graph. Arrows are ignored.",
    "the size of the largest component, after each",
    remove_nodes,
    topic="what_if",
    outputs=no_columns,
    in_report=18,
)
EPIDEMIC = Measure(
    "risk",
    "An epidemic",
    "In SIR a node recovers for good, in SIS it can fall ill again, and in SI it never recovers.",
    "an ill node infects each neighbour at the rate β, and recovers at the rate 1",
    epidemic,
    (
        Parameter("model", "Model", "SIR", choices={name: name for name in ("SIR", "SIS", "SI")}),
        Parameter(
            "r0",
            "Contagion, R₀",
            2.5,
            "The cases that a typical one would cause in a random graph of these degrees.",
            (0.5, 10, 0.1),
        ),
        Parameter(
            "timed",
            "Along the records' times",
            False,
            "Otherwise every edge is there all the time.",
            needs=lambda graph: graph.roles.time and not graph.roles.step,
        ),
        Parameter("sources", "First cases", 5, "They are drawn anew for each run.", advanced=True),
    ),
    topic="what_if",
    outputs=lambda found, _: [Output("risk", found.attribute("risk"))],
    in_menus=False,
    in_report=19,
)
MEASURES = (REMOVAL, EPIDEMIC)
