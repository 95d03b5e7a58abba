"""The measures of paths, as the registry lists them."""

import numpy as np

from nodelens.algorithms.measure import Measure, Output, no_columns
from nodelens.algorithms.paths.edge_lengths import PARAMETERS
from nodelens.algorithms.paths.lengths import path_lengths
from nodelens.algorithms.paths.routes import distances

PATH_LENGTHS = Measure(
    "paths",
    "Paths",
    "Only pairs that a path joins are counted.",
    "mean = Σ d(i, j) / pairs,  diameter = max d(i, j)",
    path_lengths,
    can_sample=True,
    topic="paths",
    outputs=no_columns,
    in_report=5,
)
DISTANCE = Measure(
    "distance",
    "Distance",
    "How far each node is from one. The farthest is that node's eccentricity.",
    "d(s, i) = the length of a shortest path from s to i",
    distances,
    PARAMETERS,
    topic="paths",
    outputs=lambda result, _: [Output("distance", result.method("replace", np.inf, np.nan))],
    needs="a choice",
    in_menus=False,
)
MEASURES = (PATH_LENGTHS, DISTANCE)
