"""Working out a log's columns.

Its first rows are read as any small file is, and those choices hold for all.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.ratings import weight_for_a_gap
from nodelens.algorithms.messages import Message, option
from nodelens.algorithms.times.dates import PLAIN_NUMBERS, Times, holds_dates
from nodelens.formats.assembling import read_files
from nodelens.formats.large.chunks import Chunk
from nodelens.formats.large.dataset import Dataset
from nodelens.formats.logs.cells import Clock, numbers_in, untimed
from nodelens.formats.logs.conditions import Condition
from nodelens.formats.logs.log import Log, first_rows
from nodelens.formats.logs.plan import Plan, Test, Weighing
from nodelens.formats.logs.sampling import first_chunk, rows_from_all_over
from nodelens.formats.logs.steps import ALL
from nodelens.formats.options import TEXT_OPTIONS, AmbiguousInput, ReadOptions, ReadReport
from nodelens.formats.source import Source
from nodelens.formats.tables.typed_rows import rows_from_frame
from nodelens.formats.values.timing import read_times

# These apply to the graph once its rows are summed.
AFTER_THE_SUMS = ("thesaurus", "project", "key", "on", "unmatched")
_PARTS_OF_A_TIME = ("time", "timeofday", "zeit", "uhrzeit", "month", "day", "hour", "minute")
_OPTIONAL_ROLES = ("weight", "time", "end", "kind")
_ROLES = ("source", "target", *_OPTIONAL_ROLES)
_SHORT = 10_000  # rows


def read_first_rows(log: Log, options: ReadOptions, report: ReadReport) -> Graph:
    """Return the graph of the log's first rows, without any test of them."""
    log.check_unchanged()
    start = first_rows(*log.files[0])
    options = replace(options, **dict.fromkeys((*AFTER_THE_SUMS, "step", "where")))
    if options.meanings:
        plain = ReadReport()
        read_files([replace(start)], [], replace(options, meanings=None), plain)
        names = set(map(column_names.plain, plain.offered.get("source", ())))
        of_rows = [pair for pair in options.meanings if column_names.plain(pair[0]) in names]
        options = replace(options, meanings=tuple(of_rows) or None)
    graph = read_files([start], [], options, report)
    if report.chosen.get("network") not in ("edges", "two_mode") or "source" not in report.offered:
        raise InputError(
            f"{quote(log.name)} can't be summed as a log, which has a row for each tie. To be read whole, "
            f"a table needs few enough rows: {limits.in_words(limits.EDGES)}. "
            f"For its bytes, {limits.in_words(limits.FILE_BYTES)}."
        )
    return graph


@dataclass(frozen=True)
class Start:
    """A log, and what its first rows say about it."""

    graph: Graph  # of those rows
    report: ReadReport
    options: ReadOptions
    dataset: Dataset
    chunk: Chunk  # the first

    def column(self, name: str) -> str:
        """Return the dataset's name of a column. The reader may call it otherwise, if there is no header."""
        names = self.report.offered["source"]
        return self.dataset.schema.names[names.index(name)] if name in names else self.dataset.column(name)

    def of_role(self, role: str) -> str | None:
        return self.column(name) if (name := self.report.chosen.get(role)) else None

    @property
    def spelling(self) -> ReadOptions:
        decimal = self.options.decimal or self.report.chosen.get("decimal")
        return ReadOptions(separator=self.dataset.separator, decimal=decimal)

    @property
    def has_time_in_parts(self) -> bool:
        """Whether the time is put together from columns such as year, month and day."""
        return self.graph.roles.time not in (None, *self.report.offered["source"])

    def _sampled_times(self, name: str) -> Times:
        """Return some of a column's times, from all over the log. Its first rows may all be of 03/04."""
        source = Source(self.chunk.file, options=self.options)
        spread = untimed(replace(self.chunk, table=rows_from_all_over(self.dataset, [name])), name)
        try:
            return read_times(spread, name, source, lambda _: None, is_asked=True)
        except AmbiguousInput:
            raise
        except InputError:  # one is no time, and the rows in their order can say in which line it is
            first = untimed(self.chunk, name)
            return read_times(first, name, source, lambda row: int(self.chunk.lines[row]), is_asked=True)

    def clock(self, name: str, is_the_time: bool) -> Clock:
        times = self._sampled_times(name)
        are_dates = times.values.dtype.kind == "M"
        is_in_parts = is_the_time and self.has_time_in_parts
        options = ReadOptions(
            time=None if is_in_parts else name,
            dayfirst=times.dayfirst if self.options.dayfirst is None else self.options.dayfirst,
            yearfirst=self.options.yearfirst,
            zone=self.options.zone,
            time_unit=times.unit if are_dates else PLAIN_NUMBERS,
        )
        beside = [
            one
            for one in self.dataset.schema.names
            if is_the_time and one != name and column_names.plain(one) in _PARTS_OF_A_TIME
        ]
        return Clock(name, tuple(beside), options, are_dates or is_in_parts, times.how)

    def weighing(self) -> Weighing | None:
        name = self.of_role("weight")
        signs = [one for one, meaning in self.graph.record_meanings.items() if meaning == "sign"]
        if "weight" not in self.graph.record_arrays.data:
            return None
        of_signs = name if "weight" in signs else next(map(self.column, signs), None)
        if not name:
            return Weighing(None, "", 1, of_signs)
        weights = pd.Series(numbers_in(self.chunk, name, self.spelling, "weight"))
        like = self.chunk.texts(name)[int(weights.notna().argmax())].as_py()
        called = None if column_names.plain(name) == "weight" or not self.report.chosen["header"] else name
        return Weighing(name, like, weight_for_a_gap(weights, called), of_signs)

    def test(self, text: str, clocks: dict[str, Clock]) -> Test:
        condition = Condition.parsed(text)
        name, clock = self._tested_column(condition.column, clocks)
        is_of_ids = name in map(self.of_role, ("source", "target"))
        is_numeric = condition.is_of_order or (self._holds_numbers(name) and not is_of_ids)
        if not (clock or is_numeric or is_of_ids) and self._holds_truths(name):
            condition = condition.in_truths()
        test = Test(condition, name, clock, is_numeric, is_of_ids)
        if is_numeric and not clock:
            condition.passing(pd.Series([0.0]))  # a bad value is the test's fault, and not a row's
        first_row = self.chunk.only(np.arange(len(self.chunk.lines)) == 0)
        test.passing(first_row, self.spelling)  # refuses a bad value before the long pass
        return test

    def _holds_truths(self, name: str) -> bool:
        words = {text.lower() for text in self.chunk.texts(name).unique().to_pylist() if text}
        return bool(words) and words <= {"true", "false"}

    def _holds_numbers(self, name: str) -> bool:
        """Return whether a column does. One that folders give has them as text, such as month=03."""
        place = self.dataset.schema.get_field_index(name) - len(self.dataset.parts[0].sources)
        if place < 0:
            return name in self.dataset.amounts
        return all((part.constants[place] or "0").isdecimal() for part in self.dataset.parts)

    def _tested_column(self, asked: str, clocks: dict[str, Clock]) -> tuple[str, Clock | None]:
        """Return the column that has this name or else this role, and its clock if it holds times."""
        if column_names.find(self.dataset.schema.names, (column_names.plain(asked),)) is None:
            role = "time" if asked == self.graph.roles.time else asked
            if role in _ROLES and (name := self.of_role(role)):
                return name, clocks.get(role)
        name = self.column(asked)
        for role, clock in clocks.items():
            if clock.column == name and not (role == "time" and self.has_time_in_parts):
                return name, clock
        is_dated = holds_dates(untimed(self.chunk, name)[:_SHORT], name)
        return name, self.clock(name, is_the_time=False) if is_dated else None

    def plan(self) -> Plan:
        keys = {role: name for role in ("source", "target", "within", "kind") if (name := self.of_role(role))}
        clocks = {
            role: self.clock(name, role == "time") for role in ("time", "end") if (name := self.of_role(role))
        }
        if self.options.step not in (None, ALL) and "time" not in clocks:
            raise InputError(Message("The log has no time, so it has no use for ", option("step"), "."))
        tests = tuple(self.test(text, clocks) for text in self.options.where or ())
        return Plan(keys, clocks, self.weighing(), tests, self.spelling)


def _choices_from_all_over(dataset: Dataset, asked: ReadOptions) -> dict[str, Any]:
    """Return what the usual reader makes of rows from all over the log, as far as it gets."""
    rows = rows_from_frame(rows_from_all_over(dataset).to_pandas(ignore_metadata=True))
    if dataset.separator:
        rows = replace(rows, typed=(), separator=dataset.separator)
    report = ReadReport()
    with suppress(InputError):  # the pass that sums says in which line something is wrong
        read_files([Source("", rows=rows)], [], replace(asked, header=1), report)
    return {} if any(one.option == "source" for one in report.questions) else report.chosen


def _ends_found_later(log: Log, options: ReadOptions, report: ReadReport, scratch: Path) -> dict[str, Any]:
    """Return the ends that the first rows left in doubt, as they do where a log is sorted by its senders."""
    if not report.chosen.get("header") or not any(one.option == "source" for one in report.questions):
        return {}
    dataset = Dataset.of_paths(log.files, text_options(options, report), scratch)
    later = _choices_from_all_over(dataset, ReadOptions(decimal=options.decimal, dayfirst=options.dayfirst))
    return {end: later[end] for end in ("source", "target") if later.get(end)}


def _roles_found_later(dataset: Dataset, options: ReadOptions, report: ReadReport) -> dict[str, Any]:
    """Return the columns for roles that the first rows left open, since a column may be empty at first."""
    chosen = report.chosen
    open_roles = [role for role in _OPTIONAL_ROLES if not chosen.get(role) and getattr(options, role) is None]
    if not open_roles or not chosen["header"]:
        return {}
    ends = {end: chosen[end] for end in ("source", "target")}
    asked = ReadOptions(**ends, network=chosen["network"], decimal=options.decimal, dayfirst=options.dayfirst)
    later = _choices_from_all_over(dataset, asked)
    return {role: later[role] for role in open_roles if later.get(role) in report.offered["source"]}


def start_of(log: Log, options: ReadOptions, report: ReadReport, scratch: Path) -> Start:
    try:
        graph = read_first_rows(log, options, report)
    except AmbiguousInput:
        if not (ends := _ends_found_later(log, options, report, scratch)):
            raise
        options = replace(options, **ends)
        report.questions.clear()
        graph = read_first_rows(log, options, report)
    dataset = Dataset.of_paths(log.files, text_options(options, report), scratch)
    limits.check("rows in the log", dataset.rows, limits.LOG_ROWS)
    if found := _roles_found_later(dataset, options, report):
        options = replace(options, **found)
        graph = read_first_rows(log, options, report)
    return Start(graph, report, options, dataset, first_chunk(dataset.parts[0]))


def text_options(options: ReadOptions, report: ReadReport) -> ReadOptions:
    """Return how the log's files are cut into rows. Each finds its own header, unless the first has none."""
    given = ReadOptions(**{name: getattr(options, name) for name in TEXT_OPTIONS})
    return replace(given, header=0) if report.chosen.get("header") == 0 else given
