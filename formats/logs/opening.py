"""From a log to its graph, with notes that say what was summed."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.times.dates import in_utc
from nodelens.formats.large.dataset import Dataset
from nodelens.formats.large.workers import cluster_at
from nodelens.formats.logs import steps
from nodelens.formats.logs.database import Query
from nodelens.formats.logs.end_values import values_at_ends
from nodelens.formats.logs.log import Log, disk_errors, first_rows, new_scratch
from nodelens.formats.logs.network import network_of
from nodelens.formats.logs.notes import columns_of, notes_on
from nodelens.formats.logs.plan import Plan
from nodelens.formats.logs.planning import AFTER_THE_SUMS, Start, start_of, text_options
from nodelens.formats.logs.skipping import parts_to_read
from nodelens.formats.logs.steps import Step
from nodelens.formats.logs.summing import Passes
from nodelens.formats.options import ReadOptions, ReadReport, options_as_dict
from nodelens.formats.source import Source


class Summed(NamedTuple):
    """How a graph was made of a log."""

    log: Log
    options: ReadOptions  # those of ``for_the_sums``
    choices: dict[str, Any]  # what the reader chose, by option
    columns: tuple[str, ...]
    query: Query | None = None

    def for_the_graph(self, options: ReadOptions) -> ReadOptions:
        """Return the options that are left to apply to the graph."""
        names = set(map(column_names.plain, self.columns))
        meanings = [pair for pair in options.meanings or () if column_names.plain(pair[0]) not in names]
        return replace(options, meanings=tuple(meanings) or None)


def for_the_sums(options: ReadOptions) -> ReadOptions:
    """Return the options on which the sums depend."""
    return replace(options, **dict.fromkeys(AFTER_THE_SUMS))


def _are_alike(summed: Graph, read: Graph) -> bool:
    if not summed.ids.equals(read.ids) or summed.roles.columns() != read.roles.columns():
        return False
    if not (np.array_equal(summed.sources, read.sources) and np.array_equal(summed.targets, read.targets)):
        return False
    if (time := read.roles.time) and read.edge_data[time].dtype.kind != "O" and read.edge_data[time].count():
        apart = in_utc(summed.edge_data[time]) - in_utc(read.edge_data[time])
        if (apart.abs().to_numpy(na_value=0).astype(float) >= 1000).any():
            return False
    return np.allclose(summed.weights, read.weights)


def _check_on_first_rows(log: Log, start: Start, plan: Plan, scratch: Path) -> None:
    """Raise InputError unless summing the first rows gives what reading them gave.

    The reader knows layouts that are more than a tie a row, such as a second column of recipients.
    """
    rows = first_rows(*log.files[0])
    with disk_errors():
        (scratch / "start").write_bytes(rows.data)
    dataset = Dataset.of_paths(
        [(scratch / "start", rows.name)], text_options(start.options, start.report), scratch
    )
    untested = replace(plan, tests=())
    if set(untested.columns) <= set(dataset.schema.names):
        sums = Passes(untested, dataset.parts).sums(steps.EXACT, start.graph.merge_rule.repeats)
        source = Source("", options=ReadOptions(directed=start.graph.directed))
        if _are_alike(network_of(sums.table, {}, start, untested, steps.EXACT, source), start.graph):
            return
    raise InputError(
        f"{quote(log.name)} is summed as a log, which takes one tie from each row. Its first rows hold more "
        "than that, such as further recipients or a direction of their own. Save it with a row for each tie."
    )


def _step(start: Start, passes: Passes) -> Step:
    if start.options.step and passes.plan.clocks:
        return steps.checked_step(start.options.step, passes.plan.clocks["time"].has_dates)
    return passes.finest_step()


def open_log(log: Log, options: ReadOptions, report: ReadReport) -> tuple[Graph, Summed]:
    """Return the graph of the log's sums. What ``Summed.for_the_graph`` gives is not yet applied to it."""
    with new_scratch() as scratch:
        with progress.aside():
            start = start_of(log, options, report, Path(scratch))
            plan = start.plan()
            _check_on_first_rows(log, start, plan, Path(scratch))
            parts = parts_to_read(start.dataset.parts, plan)
        with cluster_at(log.scheduler) if log.scheduler else nullcontext() as cluster:
            passes = Passes(plan, parts, cluster)
            surveyed = 0.2 if plan.clocks and not options.step else 0
            with progress.stage(0, surveyed):
                step = _step(start, passes)
            summed = 0.7 if report.end_columns else 0.9
            with progress.stage(surveyed, summed):
                sums = passes.sums(step, start.graph.merge_rule.repeats)
            with progress.stage(summed, 0.9):
                at_ends = values_at_ends(start, passes)
    source = Source(log.name, options=options, notes=notes_on(start, plan, step, sums), report=report)
    with progress.stage(0.9, 1):
        graph = network_of(sums.table, at_ends, start, plan, step, source)
    if plan.clocks:
        report.record("step", step if isinstance(step, str) else f"{step:.15g}")
    known = {name: value for name, value in report.chosen.items() if name in vars(options)}
    return graph, Summed(log, for_the_sums(options), options_as_dict(ReadOptions(**known)), columns_of(start))
