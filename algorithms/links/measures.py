"""Link prediction, as the registry lists it."""

from nodelens.algorithms.links.predict import LinkPredictor
from nodelens.algorithms.measure import Measure, no_columns

LINKS = Measure(
    "link_predictor",
    "Likely missing links",
    "The unlinked pairs that a score ranks highest.",
    "Each score has a formula of its own.",
    LinkPredictor,
    topic="links",
    outputs=no_columns,
    in_report=20,
)
MEASURES = (LINKS,)
