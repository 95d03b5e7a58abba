"""The measures of time that give a column, as the registry lists them."""

from nodelens.algorithms.measure import Measure, Output
from nodelens.algorithms.temporal.arrival import earliest_arrival
from nodelens.algorithms.temporal.rhythms import burstiness

BURSTINESS = Measure(
    "burstiness",
    "Burstiness",
    "It is −1 for clockwork, about 0 for chance, and near 1 for bursts. A node needs three records.",
    "B = (σ − μ) / (σ + μ)  of the gaps between a node's records",
    burstiness,
    topic="temporal",
    needs="times",
    in_menus=False,
)
ARRIVAL = Measure(
    "arrival",
    "Earliest arrival",
    "Arrows are followed. A record that lasts can be taken at any moment of its life.",
    "a path respects time if each step is strictly later than the one before",
    earliest_arrival,
    topic="temporal",
    outputs=lambda result, _: [Output("arrival", result)],
    needs="a choice",
    in_menus=False,
)
MEASURES = (BURSTINESS, ARRIVAL)
