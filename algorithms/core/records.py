"""Records: the rows of a network as they were read, before those of one pair merge into an edge."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.meanings.ratings import weight_for_a_gap
from nodelens.algorithms.messages import Message, option


class Records(NamedTuple):
    """Both ends as node positions, and a row of attributes for each record."""

    sources: Array
    targets: Array
    data: pd.DataFrame

    def take(self, rows: Array | slice) -> "Records":
        return Records(self.sources[rows], self.targets[rows], self.data.iloc[rows].reset_index(drop=True))

    def pair_keys(self, directed: bool) -> Array:
        """Return a number for each row, the same for rows that join the same nodes."""
        first = self.sources
        second = self.targets
        if not directed:
            first, second = np.minimum(first, second), np.maximum(first, second)
        keys = first.astype(np.int64)
        keys <<= 32
        keys |= second
        return keys

    @property
    def weights(self) -> Array:
        return self.data["weight"].to_numpy() if "weight" in self.data else np.ones(len(self.sources))


@dataclass(frozen=True)
class Roles:
    """Which of the records' columns hold the time, the end and the kind.

    The columns keep the names that the file gave them, so that programs which ask for those still find
    them. ``weight`` is a second name for the column "weight", such as "Amount", for the same reason.
    In a network that links the members of rows, ``row`` is the column that names a record's row,
    and ``normalise`` says what the weights were divided by, if anything.
    ``node_type`` is the column of the nodes that gives their types. ``undirected`` lists the kinds of tie
    that have no direction though the graph has, and whose records are therefore listed both ways.
    In a log that was summed, ``count`` is the column that says for how many rows a record stands,
    and ``step`` is the span of time within which they lie, unless they all have the same time.
    """

    time: str | None = None
    end: str | None = None
    kind: str | None = None
    weight: str | None = None
    row: str | None = None
    normalise: str | None = None
    node_type: str | None = None
    undirected: tuple[str, ...] = ()
    count: str | None = None
    step: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "undirected", tuple(map(str, self.undirected)))  # a file holds a list

    def with_columns(self, named: Mapping[str, str]) -> "Roles":
        """Return the roles with these columns, each given by its role."""
        changes: dict[str, Any] = dict(named)
        return replace(self, **changes)

    @classmethod
    def by_name(cls, columns: Iterable[str]) -> "Roles":
        """Return the roles of the columns that are named "time", "end" or "kind"."""
        names = set(columns)
        time = "time" if "time" in names else None
        end = "end" if time and "end" in names else None
        kind = "kind" if "kind" in names else None
        return cls(time, end, kind)

    def columns(self) -> dict[str, str]:
        """Return the column of each role that has one."""
        named = {"time": self.time, "end": self.end, "kind": self.kind}
        return {role: name for role, name in named.items() if name is not None}

    def counts_in(self, data: pd.DataFrame) -> Array | None:
        """Return for how many rows each record stands, or None if each is one row."""
        if self.count not in data:
            return None
        return data[self.count].to_numpy(np.float64, na_value=1)  # a row that was added later has none

    def check_own_times(self, what: str) -> None:
        """Raise InputError if the records are sums, whose times say nothing about the order of the rows."""
        if self.step and self.time:
            raise InputError(
                Message(
                    f"{what} needs each row's own time, and this log is summed by {self.step}. ",
                    "Keep fewer of its rows, and set ",
                    option("step"),
                    " to moment.",
                )
            )

    def column_for(self, name: str, data: pd.DataFrame) -> str:
        """Return the column that a caller means, who may name it by its role."""
        if name in data:
            return name
        return "weight" if name == self.weight else self.columns().get(name, name)


def named_by_role(data: pd.DataFrame, roles: dict[str, str]) -> pd.DataFrame:
    """Return the table with columns renamed: ``roles`` gives a column for each new name.

    Any other column of that name becomes "original NAME".
    """
    names = {column: role for role, column in roles.items()}
    for name in data.columns:
        if name in roles and name not in names:
            names[name] = f"original {name}"
            while names[name] in data:
                names[name] = f"original {names[name]}"
    return data.rename(columns=names)


def with_text_headings(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with texts as its headings. Renaming is a third of the time to make a small graph."""
    if table.columns.empty or table.columns.dtype == "str":
        return table
    return table.rename(columns=str)


def checked_records(
    n: int, sources: ArrayLike, targets: ArrayLike, data: pd.DataFrame | None, weight_name: str | None = None
) -> Records:
    """Return the Records among ``n`` nodes. Kernels check no bounds, so every position is checked here."""
    tails = np.asarray(sources)
    heads = np.asarray(targets)
    data = pd.DataFrame(index=range(tails.size)) if data is None else data.reset_index(drop=True)
    if not tails.shape == heads.shape == (len(data),):
        raise InputError("Sources, targets and edge attributes must have one entry for each edge.")
    limits.check("edges", len(data), limits.EDGES)
    for end in (tails, heads):
        if end.size and (end.dtype.kind not in "iu" or end.min() < 0 or end.max() >= n):
            raise InputError(f"An edge's ends must be node positions from 0 to {n - 1}.")
    data = with_text_headings(data)
    if "source" in data or "target" in data:
        data = data.rename(columns={"source": "original source", "target": "original target"})
    if "weight" in data:
        given = data["weight"]
        weights = pd.to_numeric(given, errors="coerce").astype(np.float64)
        bad = given.notna() & ~np.isfinite(weights)
        if bad.any():
            raise InputError(f"The weight {quote(given[bad].iloc[0])} is not a finite number.")
        if weights.hasnans:
            weights = weights.fillna(weight_for_a_gap(weights, weight_name))
        data["weight"] = weights
    return Records(tails.astype(np.int32), heads.astype(np.int32), data)
