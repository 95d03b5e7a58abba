"""The leads, as the registry lists them."""

from nodelens.algorithms.leads.fans import fans
from nodelens.algorithms.leads.rings import rings
from nodelens.algorithms.leads.shared import shared_things
from nodelens.algorithms.measure import Measure, no_columns

RINGS = Measure(
    "rings",
    "Rings",
    "A ring is a cycle of three to eight records. It is the more telling the more alike its amounts are, "
    "and more so if its times run in order within a short span.",
    "rarity = the number of cycles of its length × the chance of amounts and times as close",
    rings,
    topic="leads",
    outputs=no_columns,
)
FANS = Measure(
    "fans",
    "Fan-in and fan-out",
    "A node meets many new counterparts within a short span. That is set beside its own number of "
    "counterparts, and beside how busy the span was for everyone.",
    "rarity = the number of nodes × the chance of so many first contacts in such a span",
    fans,
    topic="leads",
    outputs=no_columns,
    needs="times",
)
SHARED = Measure(
    "shared_things",
    "Shared addresses and phones",
    "Several nodes point to one thing. "
    "That may be a family or an office block, or one person under many names.",
    "by chance = the things that would have as many holders, if each chose one at random",
    shared_things,
    topic="leads",
    outputs=no_columns,
)
MEASURES = (RINGS, FANS, SHARED)
