"""The findings, as the registry lists them."""

from nodelens.algorithms.findings.search import findings
from nodelens.algorithms.measure import Measure, no_columns

FINDINGS = Measure(
    "findings",
    "Findings",
    "Each claim is set beside rewired graphs, "
    "in which every node keeps its degree, or beside a random graph or "
    "shuffled values. It must also be large enough to matter.",
    "a claim needs  p × the number of questions asked < 0.01",
    findings,
    topic="findings",
    outputs=no_columns,
    in_report=0,
)
MEASURES = (FINDINGS,)
