"""The notes that say how a log was summed."""

from dataclasses import replace

import pyarrow.compute as pc

from nodelens.algorithms.core.merging import REPEATS
from nodelens.algorithms.errors import counted, quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.messages import how_to_change
from nodelens.algorithms.times.summed_steps import step_in_words
from nodelens.formats.cautions import Caution
from nodelens.formats.logs import steps
from nodelens.formats.logs.network import COUNT
from nodelens.formats.logs.plan import Plan, Test
from nodelens.formats.logs.planning import Start
from nodelens.formats.logs.steps import Step
from nodelens.formats.logs.summing import Sums


def columns_of(start: Start) -> tuple[str, ...]:
    """Return the columns that can be tested.

    Those that pandas adds to a Parquet file only number its rows.
    """
    made = [str(start.graph.roles.time)] if start.has_time_in_parts else []
    return *made, *(name for name in start.dataset.schema.names if not name.startswith("__index_level_"))


def _with_and(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _test_in_words(test: Test) -> str:
    """Return a test for a note. A node's name is quoted, so that a shared copy can leave the note out."""
    condition = test.condition
    return str(condition._replace(value=quote(condition.value)) if test.is_of_ids else condition)


def _on_the_groups(plan: Plan, step: Step, sums: Sums) -> Caution:
    rows = counted(pc.sum(sums.table["count"]).as_py() or 0, "row")
    if plan.clocks and step == steps.EXACT:
        return Caution(f"Took {rows} from the log, each as a record with its own time.")
    by = ["pair"]
    if "kind" in plan.keys:
        by.append("kind")
    if plan.clocks:
        by.append(step_in_words(step))
    said = f"Summed {rows} by {_with_and(by)}. The column {quote(COUNT)} says how many a record stands for."
    if not plan.clocks:
        return Caution(said)
    span = f"{step}, in UTC" if isinstance(step, str) else "step"
    return Caution(f"{said} Its time is the start of its {span}.")


def _on_the_columns(start: Start, plan: Plan) -> list[str]:
    roles = [role for role in ("source", "target", "weight", *plan.clocks, "kind") if start.of_role(role)]
    names = {role: quote(start.report.chosen[role]) for role in roles}
    if "time" in names and start.has_time_in_parts:
        names["time"] = f"the date made of {names['time']} and the columns beside it"
    notes = [f"Took {_with_and([f'{name} as the {role}' for role, name in names.items()])}."]
    notes += [f"Read {quote(clock.column)} as {clock.how}." for clock in plan.clocks.values() if clock.how]
    used = replace(plan, tests=()).columns
    if left := [name for name in columns_of(start)[start.has_time_in_parts :] if name not in used]:
        notes.append(f"The sums don't have {column_names.listed(left)}.")
    return notes


def _on_the_values(start: Start, plan: Plan, sums: Sums) -> list[str]:
    notes: list[str] = []
    if plan.weighing and (repeats := start.graph.merge_rule.repeats) != "sum":
        notes.append(
            Caution(
                f"The weights of a pair's rows are {REPEATS[repeats]}, and not their sum. ",
                how_to_change("repeats"),
            )
        )
    if plan.weighing and sums.without_weight:
        gaps = counted(sums.without_weight, "row")
        notes.append(Caution(f"Gave the weight {plan.weighing.for_a_gap:g} to {gaps} without one."))
    if list(plan.clocks) == ["time"] and sums.table["time"].null_count:
        undated = pc.sum(sums.table["count"].filter(sums.table["time"].is_null())).as_py()
        notes.append(f"A filter by time leaves out the {counted(undated, 'row')} without a time.")
    return notes


def notes_on(start: Start, plan: Plan, step: Step, sums: Sums) -> list[str]:
    has_lost_its_time = plan.clocks and step == steps.ALL and not start.options.step
    if step == steps.ALL:
        plan = replace(plan, clocks={})
    notes: list[str] = [_on_the_groups(plan, step, sums)]
    if has_lost_its_time:
        notes.append(Caution("The graph has no time: even the longest steps would leave too many records."))
    tests = " and ".join(map(_test_in_words, plan.tests))
    if tests and pc.sum(sums.table["count"]).as_py() == start.dataset.rows:
        notes.append(Caution(f"No row was left out, since {tests} in all of them."))
    elif tests:
        notes.append(f"Kept only the rows where {tests}.")
    return [*notes, *_on_the_columns(start, plan), *_on_the_values(start, plan, sums)]
