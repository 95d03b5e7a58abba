"""The graph of a log's sums."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from nodelens.algorithms.core.records import Records, Roles
from nodelens.algorithms.errors import InputError, counted
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.times.summed_steps import step_in_words
from nodelens.formats.assembling import read_files
from nodelens.formats.cautions import Caution
from nodelens.formats.logs.end_values import EndValues, records_with
from nodelens.formats.logs.plan import Plan
from nodelens.formats.logs.planning import Start
from nodelens.formats.logs.steps import ALL, EXACT, Step
from nodelens.formats.options import ReadOptions, ReadReport
from nodelens.formats.roles.direction import Listing, choose_direction
from nodelens.formats.source import Source
from nodelens.formats.tables.end_columns import with_end_columns
from nodelens.formats.tables.typed_rows import rows_from_frame
from nodelens.formats.values.meanings import with_signs

COUNT = "count"
FIRST_ROW = "first row"
_PLACE = "place among the sums"


class NoRowPasses(InputError):
    """The log was read well, but its tests leave nothing."""


def _ends(sums: pa.Table, start: Start) -> Graph:
    """Return a graph with the right nodes, whose records each have their place among the sums.

    The usual reader makes it, so that gaps, lists of recipients and two modes are all dealt with alike.
    """
    chosen = start.report.chosen
    names = {role: chosen[role] for role in ("source", "target", "within") if role in sums.column_names}
    texts = {name: sums[role].cast(pa.large_string()).fill_null("") for role, name in names.items()}
    rows = rows_from_frame(pa.table({**texts, _PLACE: np.arange(len(sums))}).to_pandas())
    asked = start.options
    options = ReadOptions(
        **{"within": "", **names},
        network=chosen["network"],
        header=1,
        time=_PLACE,  # since a time stays with its record, whatever else happens
        time_unit="numbers",
        weight="",
        kind="",
        end="",
        directed=True,
        split=asked.split,
        nobody=asked.nobody if start.dataset.separator else asked.nobody or "",
    )
    return read_files([Source("", rows=replace(rows, typed=()))], [], options, ReadReport())


def _data(sums: pa.Table, start: Start, plan: Plan) -> pd.DataFrame:
    data = {}
    for role, name in start.graph.roles.columns().items():
        if role in sums.column_names:
            values = sums[role].to_pandas()
            is_date = role in plan.clocks and plan.clocks[role].has_dates
            data[name] = values.dt.tz_localize("UTC") if is_date else values
    counts = sums["count"].to_numpy()
    if plan.weighing:
        weights = sums["weight"].to_numpy()
        data["weight"] = weights / counts if start.graph.merge_rule.repeats == "mean" else weights
    return pd.DataFrame({**data, COUNT: counts, FIRST_ROW: sums["first"].to_numpy()}, copy=False)


def _is_directed(listing: Listing, start: Start, source: Source) -> bool:
    """Return whether the rows are arcs. The sums show pairs in both orders that the first rows lack."""
    if start.report.chosen["network"] == "two_mode":
        return False
    # Sums can mirror each other where the rows don't, as each question and its answer do within a day.
    if start.graph.directed and start.graph.roles.time and start.options.directed is None:
        source.notes.append("The first rows show that the graph is directed.")
        return True
    return choose_direction(listing, source)


def network_of(
    sums: pa.Table, at_ends: dict[str, EndValues], start: Start, plan: Plan, step: Step, source: Source
) -> Graph:
    """Return the graph with a record for each of the sums. ``source`` has its name and its first notes."""
    if not len(sums):
        raise NoRowPasses(
            "No row of the log passes " + " and ".join(str(one.condition) for one in plan.tests) + "."
        )
    ends = _ends(sums, start)
    sources, targets, found = ends.record_arrays
    nodes = ends.nodes
    del ends
    places = found[_PLACE].to_numpy()
    data = _data(sums, start, plan)
    is_lost = np.bincount(places, minlength=len(data)) == 0
    if lost := int(data[COUNT][is_lost].sum()):
        source.notes.append(Caution(f"Made no edge of {counted(lost, 'row')} in which an end is empty."))
    if lost or len(places) > len(data):
        data = data.iloc[places].reset_index(drop=True)
    roles = start.graph.roles
    within = None if step in (EXACT, ALL) else step_in_words(step)
    kept = {role: name if name in data else None for role, name in roles.columns().items()}
    roles = replace(roles.with_columns(kept), count=COUNT, step=within)  # type: ignore[arg-type]
    end_names = (
        [start.report.chosen[end] for end in ("source", "target")] if start.report.chosen["header"] else []
    )
    if at_ends:
        described = records_with(at_ends, sums, (sources, targets), places)
        nodes = with_end_columns(nodes, described, Roles(), end_names, source)
    listing = Listing(
        Records(sources, targets, data.drop(columns=FIRST_ROW)),
        roles,
        end_names,
        start.report.declared_direction,
    )
    directed = _is_directed(listing, start, source)
    graph = source.graph(nodes, sources, targets, data, directed, roles, start.graph.merge_rule.repeats)
    meanings = {**start.graph.record_meanings, COUNT: "quantity", FIRST_ROW: "id"}
    return with_signs(graph.with_meanings({}, meanings), ReadOptions(weight=""))
