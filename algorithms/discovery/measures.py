"""The findings, as the registry lists them."""

from nodelens.algorithms.discovery.search import findings
from nodelens.algorithms.measure import Measure, no_columns

FINDINGS = Measure(
    "findings",
    "Findings",
    "Each claim is set beside shuffled values, or beside random graphs that keep what the making of this one "
    "forces, such as its degrees or its rows. It must also be large enough to matter.",
    "a claim needs  p × the number of questions asked < 0.01",
    findings,
    topic="findings",
    outputs=no_columns,
    in_report=0,
)
MEASURES = (FINDINGS,)
