"""The passes over a log: one that finds a step of time, and one that sums. Both run here or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.messages import Message, option
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import THREADS, map_lazily, spans
from nodelens.formats.large.chunks import Chunk
from nodelens.formats.large.dataset import Part
from nodelens.formats.large.workers import Cluster
from nodelens.formats.logs import steps
from nodelens.formats.logs.engine import grouped
from nodelens.formats.logs.plan import Plan
from nodelens.formats.logs.steps import Step

_SURVEYED_ROWS = 2_000_000
_SHARE_OF_THE_LIMIT = 0.4  # that the sums should fill at most, which keeps the app quick
_MISSED_PAIRS = 3  # the survey may have missed so many busy pairs, for each that it is blind to
_SPREAD = 20  # a first survey reads one in so many parts
_READING = 0.9  # of the time of a pass
_TASKS_A_THREAD = 2
_COMBINED = {
    "sum": "sum(weight)",
    "mean": "sum(weight)",  # it is divided at the end
    "max": "max(weight)",
    "min": "min(weight)",
    "first": "arg_min(weight, first)",
}


class Sums(NamedTuple):
    table: pa.Table
    without_weight: int  # rows


class Queries(NamedTuple):
    of_rows: str
    of_results: str  # it joins the results of several workers into what one would have got


def _here(plan: Plan, query: str, threads: int, parts: Sequence[Part]) -> Sums:
    total = sum(part.piece.rows for part in parts)
    gaps = []

    def prepared(task: tuple[Part, Callable[[], Chunk]]) -> tuple[pa.Table, int, int]:
        part, load = task
        chunk = load()
        return *plan.rows_of(chunk, part.lines_before), len(chunk.table)

    def tables() -> Iterator[tuple[pa.Table, float]]:
        done = 0
        tasks = ((part, load) for part in parts for load in part.only(plan.columns).loaders())
        for table, missing, rows in map_lazily(prepared, tasks):
            gaps.append(missing)
            done += rows
            yield table, _READING * done / total

    table = grouped(tables(), query, threads)
    return Sums(table, sum(gaps))


def _on_cluster(plan: Plan, queries: Queries, parts: Sequence[Part], cluster: Cluster) -> Sums:
    size = -(-len(parts) // (_TASKS_A_THREAD * cluster.threads))
    shares = [parts[start:end] for start, end in spans(len(parts), size)]
    gaps = []

    def tables() -> Iterator[tuple[pa.Table, float]]:
        for table, missing in cluster.map(partial(_here, plan, queries.of_rows, 1), shares):
            gaps.append(missing)
            yield table, _READING * len(gaps) / len(shares)

    table = grouped(tables(), queries.of_results)
    return Sums(table, sum(gaps))


@dataclass(frozen=True)
class Passes:
    plan: Plan
    parts: Sequence[Part]
    cluster: Cluster | None = None

    @property
    def _rows(self) -> int:
        return sum(part.piece.rows for part in self.parts)

    def run(self, queries: Queries) -> Sums:
        if self.cluster:
            return _on_cluster(self.plan, queries, self.parts, self.cluster)
        return _here(self.plan, queries.of_rows, THREADS, self.parts)

    def _survey(self, finest: Step, one_in: int) -> pa.Table:
        """Return the steps in which each of a fair sample of pairs has rows, and all rows' span and count."""
        pair = f"hash({', '.join(map(_quoted, self.plan.keys))})"
        is_sampled = f"{pair} % {one_in} = 0"
        step = steps.start_in_sql("time", finest)
        queries = Queries(
            f"SELECT CASE WHEN {is_sampled} THEN {pair} END AS pair, CASE WHEN {is_sampled} THEN {step} END "
            "AS step, min(time) AS earliest, max(time) AS latest, count(*) AS count FROM log GROUP BY ALL",
            "SELECT pair, step, min(earliest) AS earliest, max(latest) AS latest, "
            "sum(count)::BIGINT AS count FROM log GROUP BY ALL",
        )
        return replace(self, plan=replace(self.plan, weighing=None)).run(queries).table

    def finest_step(self) -> Step:
        """Return the finest step at which the sums fit in memory with room to spare."""
        room = _SHARE_OF_THE_LIMIT * limits.EDGES
        if "time" not in self.plan.clocks or self._rows <= room:
            return steps.EXACT
        if self._rows > _SPREAD * room:  # if some of the log is too much for every step, so is all of it
            some = replace(self, parts=[*self.parts[:-1:_SPREAD], self.parts[-1]])
            with progress.aside():
                if some._step_within(room) == steps.ALL:
                    return steps.ALL
        return self._step_within(room)

    def _step_within(self, room: float) -> Step:
        offered = steps.usual_steps(self.plan.clocks["time"].has_dates)
        one_in = -(-self._rows // _SURVEYED_ROWS)
        survey = self._survey(offered[0], one_in)
        if (pc.sum(survey["count"]).as_py() or 0) <= room:  # so few pass the tests
            return steps.EXACT
        earliest = pc.min(survey["earliest"]).as_py()
        span = 0 if earliest is None else pc.max(survey["latest"]).as_py() - earliest
        span = span if isinstance(span, int | float) else pd.Timedelta(span).total_seconds()
        counts = ", ".join(f"count(DISTINCT (pair, {steps.start_in_sql('step', one)}))" for one in offered)
        with progress.aside():
            found = grouped(iter([(survey, 1)]), f"SELECT {counts} FROM log WHERE pair IS NOT NULL")
        for step, count in zip(offered, found.columns, strict=True):
            missed = _MISSED_PAIRS * (one_in - 1) * (1 + span / steps.length_of(step))
            if one_in * count[0].as_py() + missed <= room:
                # A step that is as long as the log would say nothing about time.
                return step if step == offered[0] or steps.length_of(step) < span else steps.ALL
        return steps.ALL

    def sums(self, step: Step, repeats: str) -> Sums:
        """Return a row for each pair, kind and step, in the order of their first rows.

        With exact times, each row stays a record, so that what goes by their order sees them all.
        """
        plan = self.plan
        if step == steps.ALL:
            plan = replace(plan, clocks={})
        groups = [*map(_quoted, plan.keys)]
        groups += [f"{steps.start_in_sql(_quoted(role), step)} AS {_quoted(role)}" for role in plan.clocks]
        groups += ["first AS line"] if plan.clocks and step == steps.EXACT else []
        groups += [f"{_COMBINED[repeats]} AS weight"] if plan.weighing else []
        start = f"SELECT {', '.join(groups)}, min(first) AS first"
        end = f"AS count FROM log GROUP BY ALL LIMIT {limits.EDGES + 1:d}"
        queries = Queries(f"{start}, count(*) {end}", f"{start}, sum(count)::BIGINT {end}")
        table, gaps = replace(self, plan=plan).run(queries)
        if len(table) > limits.EDGES:
            coarser = Message("Choose a longer ", option("step"), ", or keep") if plan.clocks else "Keep"
            raise limits.OverLimit(
                Message(
                    "Even when it is summed, the log has too many records: "
                    f"{limits.in_words(limits.EDGES)}. ",
                    coarser,
                    " fewer rows with ",
                    option("where"),
                    ".",
                )
            )
        return Sums(table.take(table["first"].to_numpy().argsort()), gaps)


def _quoted(role: str) -> str:
    return f'"{role}"'  # "end" and "within" are words of SQL
