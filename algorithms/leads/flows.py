"""The records along which something passes, each with its amount and its time."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names

_AMOUNT_WORDS = ("amount", "amt", "value", "sum", "total", "paid", "betrag", "montant", "importe")
_SHUFFLED_RECORDS = 600_000  # in all the shuffles together, unless that would leave fewer than two
_MOST_SHUFFLES = 20
NO_ARROWS = "This follows arrows, and the graph has none. The Data page can make it directed."


def amount_column(graph: Graph) -> str | None:
    """Return the records' column of amounts: their weight, or else a quantity that is named like one."""
    data = graph.record_arrays.data
    if "weight" in data and data["weight"].min() < data["weight"].max():
        return "weight"
    for name, values in data.items():
        if values.dtype.kind in "iuf" and set(column_names.words(name)) & set(_AMOUNT_WORDS):
            return str(name)
    return None


@dataclass(frozen=True)
class Flows:
    n: int
    rows: Array  # their places among the graph's records
    sources: Array
    targets: Array
    amounts: Array | None
    times: Array | None  # as ticks
    kinds: Array  # a number for each kind of tie

    @classmethod
    def of(cls, graph: Graph) -> Self:
        """Return the records with an amount and a time, where the graph has those, and with a direction."""
        if not graph.directed:
            raise InputError(NO_ARROWS)
        graph.roles.check_own_times("Following money")
        sources, targets, data = graph.record_arrays
        is_a_flow = sources != targets
        if graph.roles.undirected:
            is_a_flow &= ~graph.of_kind(graph.roles.undirected)
        amounts = times = None
        if column := amount_column(graph):
            amounts = np.abs(data[column].to_numpy(np.float64, na_value=np.nan))
            is_a_flow &= amounts > 0
        if graph.roles.time:
            chronology = graph.timeline.chronology
            times = np.full(len(sources), np.nan)
            times[chronology.rows] = chronology.starts
            if (is_a_flow & np.isfinite(times)).any():
                is_a_flow &= np.isfinite(times)
            else:  # the dates belong to another kind of tie than the amounts
                times = None
        rows = np.flatnonzero(is_a_flow)
        return cls(
            graph.n,
            rows,
            sources[rows],
            targets[rows],
            None if amounts is None else amounts[rows],
            None if times is None else times[rows],
            pd.factorize(data[graph.roles.kind].iloc[rows])[0]
            if graph.roles.kind
            else np.zeros(len(rows), int),
        )

    def that_could_go_on(self) -> Self:
        """Return those whose target sends anything. Purchases end where they arrive, and are smaller."""
        sends = np.bincount(self.sources, minlength=self.n) > 0
        kept = sends[self.targets]
        arrays: dict[str, Any] = {
            name: one[kept] for name, one in vars(self).items() if isinstance(one, np.ndarray)
        }
        return replace(self, **arrays)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def usual_shuffles(self) -> int:
        """The more records there are, the less their shuffles differ, and the longer each takes."""
        return int(np.clip(_SHUFFLED_RECORDS // max(len(self), 1), 2, _MOST_SHUFFLES))

    def shuffled(self, rng: np.random.Generator) -> Self:
        """Return the same ties, with the amounts and the times dealt out anew within each kind."""
        order = rng.permutation(len(self))
        if self.kinds.any():
            by_kind = order[np.argsort(self.kinds[order], kind="stable")]
            order[np.argsort(self.kinds, kind="stable")] = by_kind
        return replace(
            self,
            amounts=None if self.amounts is None else self.amounts[order],
            times=None if self.times is None else self.times[order],
        )


def share_between(ordered: Array, low: Array, high: Array) -> Array:
    """Return the share of the ``ordered`` values that lie between each low and high, both included."""
    return (np.searchsorted(ordered, high, "right") - np.searchsorted(ordered, low)) / len(ordered)


def as_rare_by_chance(own: Array, shuffled: list[Array]) -> Array:
    """Return, for each rarity in ``own``, how many at least as rare a shuffle has on average."""
    if not shuffled:
        return np.full(len(own), np.nan)
    return np.searchsorted(np.sort(np.concatenate(shuffled)), own * (1 + 1e-9), "right") / len(shuffled)
