"""When records come: by the hour and the weekday, in bursts, and how long ties last."""

from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.temporal.measures import BURSTINESS, DURATIONS, RHYTHM
from nodelens.algorithms.temporal.rhythms import (
    clock_of,
    timing_against_shuffled,
    usual_offset,
)
from nodelens.components.forms.controls import Controls, control, settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.chart import (
    OBSERVED,
    axis,
    chart,
    heat_map,
    line,
    numbers_of,
)
from nodelens.components.results.numbers import number, percent
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.components.verdicts.timing import read_timing
from nodelens.pages.temporal.shared import (
    FOLLOWS,
    affordable_shuffles,
    in_the_window,
    with_times,
)
from nodelens.workspace.documents.open_graph import OpenGraph

_NO_DATES = (
    "These times are plain numbers, so they have no weekday or hour. If they are seconds or minutes, say so "
    "on the Data page: press Adjust, and set “The times count”."
)


def _offset(opened: OpenGraph) -> Parameter:
    own = usual_offset((opened.whole or opened).graph)
    return Parameter("utc_offset", "Hours from UTC", own, "The clock of those in the log.", (-12, 14, 0.25))


def _controls(opened: OpenGraph) -> Children:
    if opened.graph.timeline.has_dates:
        return [control("rhythm", _offset(opened), opened.settings)]
    return []


tab = Section(
    "rhythm",
    "Rhythm",
    words=(
        "Time of day",
        "Busiest hour or weekday",
        "Burstiness",
        "How long ties last",
        "Daily and weekly rhythm",
    ),
    lay_out=with_times(_controls, slot("rhythm")),
)


def _leader(counts: pd.Series, ending: str) -> str:
    first, *level = (f"{name}{ending}" for name in counts.index[counts == counts.max()])
    others = ", ".join(level) if len(level) <= 3 else f"{len(level)} others"
    return f"{first} (level with {others})" if level else first


def _week(opened: OpenGraph, values: Settings) -> Children:
    if not opened.graph.timeline.has_dates:
        return [hint(_NO_DATES)]
    offset = settings([menu := _offset(opened)], values)
    if offset["utc_offset"] == menu.default:  # the log's own zone also knows its summer time
        offset = {}
    counts = opened.results.run("week", RHYTHM.title, RHYTHM.function, **offset)
    clock = f"UTC{offset['utc_offset']:+g}" if offset else clock_of(opened.graph)
    days = counts.sum(axis=1)
    hours = counts.sum()
    total = max(counts.to_numpy().sum(), 1)
    said = f"The busiest {days.index.name} is {_leader(days, '')}, "
    said += f"with {percent(days.max() / total)} of the records"
    if np.count_nonzero(hours) > 1:
        said += f", and the busiest hour starts at {_leader(hours, ':00')}, "
        said += f"with {percent(hours.max() / total)}"
    cells = heat_map(
        counts / max(counts.to_numpy().max(), 1),
        meta=numbers_of(counts),
        y=list(counts.index),
        text=counts.to_numpy().tolist(),
        hovertemplate="%{y} %{x}:00: %{text:,}<extra></extra>",
        xgap=1,
        ygap=1,
    )
    x = axis("hour", dtick=3, showgrid=False)
    y = axis("", type="category", autorange="reversed", showgrid=False)
    return [
        chart("week", "Records by weekday and hour", [cells], x, y, 190, hovermode="closest"),
        reading(f"{said}."),
        hint(f"The hours are those of {clock}."),
    ]


def _durations(durations: pd.Series, unit: str) -> Children:
    lasting = durations[durations > 0]
    if lasting.empty:
        return []
    lengths = np.unique(lasting.quantile(np.linspace(0, 1, 200), interpolation="lower"))
    shares = (len(lasting) - np.searchsorted(np.sort(lasting), lengths)) / durations.count()
    x = axis(f"from the first record to the last{unit}", exponentformat="none")
    return [
        chart(
            "durations",
            "How long ties last",
            [line("ties", lengths, shares, OBSERVED)],
            x,
            axis("ties that last so long", tickformat=".0%", rangemode="tozero"),
            190,
        )
    ]


@tab.panel("rhythm", Controls("rhythm"), FOLLOWS)
def results(opened: OpenGraph, values: Settings, _key: Any = None) -> Children:
    opened.graph.roles.check_own_times("The rhythm")
    scope = in_the_window(opened)
    unit = ", in days" if opened.graph.timeline.has_dates else ""
    shuffles = affordable_shuffles(len(opened.graph.record_arrays.sources))
    timing = opened.results.run("timing", "Shuffling the times", timing_against_shuffled, shuffles=shuffles)
    durations = opened.results.measure(DURATIONS).value
    [column] = opened.columns.preview(BURSTINESS, {}, opened.results.measure(BURSTINESS))
    titles = {"burstiness": "Mean burstiness", "duration": f"Mean life of a tie{unit}"}
    figures = [
        figure(titles[name], found.observed, f"shuffled times: {number(found.expected)}")
        for name, found in timing.items()
    ]
    return [
        scope,
        *_week(opened, values),
        card(
            figures,
            reading(read_timing(timing)),
            formula(
                BURSTINESS.formula,
                BURSTINESS.meaning,
                "Shuffled times keep the rhythm of the whole log, so what is beyond them is the nodes' own.",
                DURATIONS.meaning,
            ),
        ),
        *_durations(durations, unit),
        keep_button(opened, column),
        show("rhythm", colour=column),
    ]


tab.reports_over_time(2, "Rhythm", results, "rhythm")
