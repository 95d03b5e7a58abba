"""How a graph on show lies within the whole graph, if filters have cut it down."""

from dataclasses import dataclass, field

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.filters.applying import Kept
from nodelens.algorithms.filters.kinds import Filter, Window


def _no_positions() -> Array:
    return np.empty(0, int)


@dataclass(frozen=True, eq=False)
class Filtering:
    """Without filters, every field is empty."""

    kept_nodes: Array = field(default_factory=_no_positions)  # their positions in the whole graph
    kept_records: Array = field(default_factory=_no_positions)
    legend_nodes: Array = field(default_factory=_no_positions)  # those that a legend may speak of
    filters: tuple[Filter, ...] = ()  # those that are in force
    window: Window | None = None  # the timeline's
    unwindowed: Kept | None = None  # under that window, what the other filters leave

    @classmethod
    def of(cls, kept: Kept) -> "Filtering":
        return cls(kept.nodes, kept.records, kept.nodes)
