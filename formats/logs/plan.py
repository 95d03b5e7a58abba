"""What is taken from each row of a log, as plain data that a worker of a cluster can be sent."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.large.chunks import Chunk
from nodelens.formats.logs.cells import Clock, keys_in, numbers_in, without_headers
from nodelens.formats.logs.conditions import Condition
from nodelens.formats.options import ReadOptions
from nodelens.formats.values.meanings import signs_of


@dataclass(frozen=True)
class Weighing:
    column: str | None
    like: str  # its first cell
    for_a_gap: float
    signs: str | None  # the column of + and −, or the weights' own if only their signs count


@dataclass(frozen=True)
class Test:
    condition: Condition  # as the user gave it
    column: str
    clock: Clock | None  # if its column holds times
    is_numeric: bool
    is_of_ids: bool  # other texts match in any letter case

    @property
    def columns(self) -> list[str]:
        return [self.column, *(self.clock.beside if self.clock else ())]

    def values_in(self, chunk: Chunk, spelling: ReadOptions) -> pd.Series:
        if self.clock:
            return self.clock.times_in(chunk)
        if self.is_numeric:
            return pd.Series(numbers_in(chunk, self.column, spelling, f"value of {quote(self.column)},"))
        texts = chunk.texts(self.column)
        return (texts if self.is_of_ids else pc.utf8_lower(texts)).to_pandas()

    def passing(self, chunk: Chunk, spelling: ReadOptions) -> Array:
        condition = self.condition
        if not (self.clock or self.is_numeric or self.is_of_ids):
            condition = condition._replace(value=condition.value.lower())
        return condition.passing(self.values_in(chunk, spelling))


@dataclass(frozen=True)
class Plan:
    keys: dict[str, str]  # the columns of the source, the target, and any kind or group of ids, by role
    clocks: dict[str, Clock]  # of the time and the end, where the log has them
    weighing: Weighing | None
    tests: tuple[Test, ...]
    spelling: ReadOptions  # the separator and the decimal mark

    @property
    def columns(self) -> list[str]:
        """Return the columns that must be read."""
        names = [*self.keys.values(), *(name for test in self.tests for name in test.columns)]
        for clock in self.clocks.values():
            names += [clock.column, *clock.beside]
        if self.weighing:
            names += filter(None, [self.weighing.column, self.weighing.signs])
        return names

    def rows_passing(self, chunk: Chunk) -> Chunk:
        chunk = without_headers(chunk, [self.keys["source"], self.keys["target"]])
        for test in self.tests:
            chunk = chunk.only(test.passing(chunk, self.spelling))
        return chunk

    def _weights(self, chunk: Chunk, weighing: Weighing) -> tuple[Array, int]:
        """Return the weights, and how many ties have none."""
        weights = np.ones(len(chunk.table))
        if weighing.column:
            weights = numbers_in(chunk, weighing.column, self.spelling, "weight", weighing.like)
        gaps = 0
        if (is_a_gap := np.isnan(weights)).any():
            ends = chunk.only(is_a_gap).table.select([self.keys["source"], self.keys["target"]])
            gaps = len(ends.drop_null())
            weights = np.nan_to_num(weights, nan=weighing.for_a_gap)
        if weighing.signs == weighing.column:
            weights = np.sign(weights)
        elif weighing.signs:
            texts = chunk.texts(weighing.signs).to_pandas().replace("", None).rename(weighing.signs)
            is_numeric = pd.to_numeric(texts, errors="coerce").count() == texts.count()
            weights = np.abs(weights) * signs_of(pd.to_numeric(texts) if is_numeric else texts).to_numpy()
        return weights, gaps

    def rows_of(self, chunk: Chunk, lines_before: int) -> tuple[pa.Table, int]:
        """Return what is summed of the chunk's rows, and how many of them have no weight."""
        try:
            chunk = self.rows_passing(chunk)
            columns = {role: keys_in(chunk, name) for role, name in self.keys.items()}
            for role, clock in self.clocks.items():
                times = clock.times_in(chunk)
                columns[role] = pa.array(times.dt.tz_localize(None) if clock.has_dates else times)
            gaps = 0
            if self.weighing:
                columns["weight"], gaps = self._weights(chunk, self.weighing)
        except InputError as error:
            raise error.detached(f"{chunk.file}: ") from error
        return pa.table({**columns, "first": chunk.lines + lines_before}), gaps
