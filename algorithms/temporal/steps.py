"""Cutting a graph's time into windows of equal length, or into months or years."""

import datetime
import re
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.windows import TimeLike
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.times.dates import time_text
from nodelens.algorithms.times.summed_steps import length_in

Step = str | float | datetime.timedelta

SECOND = 1e6  # ticks
HOUR = 3600 * SECOND
DAY = 86_400 * SECOND
_MONDAY = 4 * DAY  # 5 January 1970
_MONTHS = {
    "M": 1,
    "ms": 1,
    "me": 1,
    "mo": 1,
    "month": 1,
    "q": 3,
    "qs": 3,
    "qe": 3,
    "quarter": 3,
    "y": 12,
    "ys": 12,
    "ye": 12,
    "year": 12,
}
DATE_STEPS = {
    "1s": "second",
    "10s": "10 seconds",
    "1min": "minute",
    "5min": "5 minutes",
    "30min": "half hour",
    "1h": "hour",
    "6h": "6 hours",
    "1D": "day",
    "1W": "week",
    "1M": "month",
    "3M": "quarter",
    "1Y": "year",
    "5Y": "5 years",
    "25Y": "25 years",
}
_WEEKS = {"1W": "week", **{f"{count}W": f"{count} weeks" for count in (4, 13, 52, 260, 1300)}}
_IN_SECONDS = {60: "a minute", 300: "5 minutes", 1800: "half an hour", 3600: "an hour", 86_400: "a day"}
_USUAL_WINDOWS = 80
_STRAY_SHARE = 0.01  # at most this share of the records at each end can be strays
_STRAY_GAP = 10  # a stray lies so many times the others' span away from them


class Span(NamedTuple):
    first: float
    last: float
    strays: int  # records that lie far outside it, as a mistyped year does


def main_span(graph: Graph) -> Span:
    """Return the span of the records' times in ticks, without strays that lie far from the rest."""
    _, starts, ends = graph.timeline.chronology
    ticks = starts if ends is starts else np.sort(np.r_[starts, ends])
    ticks = ticks[np.searchsorted(ticks, -np.inf, "right") : np.searchsorted(ticks, np.inf)]
    if not len(ticks):
        raise InputError("None of the records has a time.")
    spare = max(int(_STRAY_SHARE * len(ticks)), int(len(ticks) >= 10))
    low = ticks[spare]
    high = ticks[-1 - spare]
    reach = _STRAY_GAP * (high - low) or np.inf
    first = np.searchsorted(ticks, low - reach)
    end = np.searchsorted(ticks, high + reach, "right")
    return Span(float(ticks[first]), float(ticks[end - 1]), int(len(ticks) - end + first))


def tick_text(graph: Graph, tick: float) -> str:
    return time_text(graph.timeline.moments(np.array([tick])).iloc[0])


def stray_note(graph: Graph) -> str:
    first, last, strays = main_span(graph)
    if not strays:
        return ""
    lie = "lies" if strays == 1 else "lie"
    return (
        f"{counted(strays, 'time')} {lie} far from the rest. All run "
        f"{graph.timeline.span_in_words()}, "
        f"and the rest from {tick_text(graph, first)} to {tick_text(graph, last)}."
    )


class _Length(NamedTuple):
    ticks: float  # roughly, if it is in months
    months: int = 0
    origin: float | None = None  # a tick at which a window starts; by default midnight of the first day


def _length_of(every: Step, has_dates: bool) -> _Length:
    if not has_dates:
        try:
            ticks = float(every)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            raise InputError(
                f"This graph's times are numbers, so a step is one too, not {quote(every)}."
            ) from None
        length = _Length(ticks, origin=0)
    else:
        length = _date_length(every)
    if not 0 < length.ticks < np.inf:
        raise InputError(f"A step must be above 0, not {quote(every)}.")
    return length


def _date_length(every: Step) -> _Length:
    refusal = InputError(
        f"This graph's times are dates, so a step is such as 30min, 1D, 1W, 1M or 1Y, not {quote(every)}."
    )
    if isinstance(every, datetime.timedelta | np.timedelta64):
        return _Length(pd.Timedelta(every) / pd.Timedelta(1, "us"))
    if isinstance(every, Real) or not (
        found := re.fullmatch(r"\s*(\d{0,9}\.?\d{0,9})\s*([A-Za-z]+)\s*", str(every))
    ):
        raise refusal
    count = float(found[1].rstrip(".") or 1)
    unit = found[2]
    word = unit.lower().removesuffix("s") if len(unit) > 3 else unit.lower()
    if unit != "ms" and (months := _MONTHS.get(unit) or _MONTHS.get(word)):  # "m" is a minute, and "ms" less
        if count % 1:
            raise refusal
        return _Length(count * months * 30.4375 * DAY, int(count) * months)
    if word in ("w", "week"):
        return _Length(count * 7 * DAY, origin=_MONDAY)
    pandas_unit = "D" if word == "d" else word
    try:
        return _Length(count * (pd.Timedelta(f"1{pandas_unit}") / pd.Timedelta(1, "us")))
    except ValueError:
        raise refusal from None


def _of_whole_sums(summed_by: str, has_dates: bool) -> dict[str, tuple[str, float]]:
    """Return the steps whose windows cut none of a summed log's, each with its title and its length."""
    if not has_dates:
        sizes = [length_in(summed_by) * digit * 10**power for power in range(19) for digit in (1, 2, 5)]
        return {time_text(size): (time_text(size), size) for size in sizes}
    titles = _WEEKS if summed_by == "week" else DATE_STEPS
    first = list(titles.values()).index(summed_by)
    return {step: (title, _date_length(step).ticks) for step, title in list(titles.items())[first:]}


def offered_steps(graph: Graph, most_windows: int) -> dict[str, str]:
    """Return round steps that give at most ``most_windows`` windows, each with its title.

    They give more than one window, if any step does.
    """
    first, last, _ = main_span(graph)
    if graph.roles.step:
        steps = _of_whole_sums(graph.roles.step, graph.timeline.has_dates)
    elif graph.timeline.has_dates:
        steps = {step: (title, _date_length(step).ticks) for step, title in DATE_STEPS.items()}
    else:
        power = int(np.log10(last - first or 1))
        sizes = [float(f"{digit}e{at}") for at in range(power - 4, power + 2) for digit in (1, 2, 5)]
        starts = graph.timeline.chronology.starts
        if (starts[np.isfinite(starts)] % 1 == 0).all():
            sizes = [size for size in sizes if size >= 1]
        seconds = _IN_SECONDS if last - first >= 3 * 3600 else {}
        steps = {}
        for size in sorted({*sizes, *seconds}):
            text = time_text(float(size))
            title = f"{text} ({seconds[int(size)]}, if seconds)" if size in seconds else text
            steps[text] = title, size
    fitting = [
        (step, title, size)
        for step, (title, size) in steps.items()
        if (last - first) / size < most_windows - 1
    ]
    return (
        {step: title for step, title, size in fitting if size <= last - first}
        or {step: title for step, title, _ in fitting[:1]}
        or {"1000Y": "1,000 years"}
    )


def usual_step(graph: Graph) -> str:
    """Return the finest round step that gives some dozens of windows."""
    first, last, _ = main_span(graph)
    if first == last and not graph.roles.step:
        return "1D" if graph.timeline.has_dates else "1"
    step = next(iter(offered_steps(graph, _USUAL_WINDOWS)))
    if graph.timeline.has_dates and _date_length(step).ticks < DAY:
        starts = graph.timeline.chronology.starts
        return "1D" if (starts[np.isfinite(starts)] % DAY == 0).all() else step
    return step


def window_bounds(
    graph: Graph,
    every: Step | None = None,
    start: TimeLike | None = None,
    end: TimeLike | None = None,
    strays: bool = True,
) -> Array:
    """Return the windows' bounds as ticks, one more than there are windows.

    Without a ``start``, they fall on round times. Without ``strays``, or without a step, times that lie far
    from the rest are in no window.
    """
    timeline = graph.timeline
    step = usual_step(graph) if every is None else every
    length = _length_of(step, timeline.has_dates)
    first, last, _ = main_span(graph)
    if strays and every is not None and timeline.span:
        first, last = map(timeline.tick, timeline.span)
    if start is not None:
        first = timeline.tick(start)
    if end is not None:
        last = np.nextafter(timeline.tick(end), -np.inf)
    if first > last:
        raise InputError(f"No window starts before its end. The records run {timeline.span_in_words()}.")
    try:
        limits.check("windows", (last - first) / length.ticks, limits.WINDOWS)
    except limits.OverLimit as error:
        raise limits.OverLimit(
            f"{error} Take a longer step, or a shorter span. {stray_note(graph)}".strip()
        ) from None
    count = int((last - first) / length.ticks * 1.1) + 3
    if length.months:
        bounds = _months(first, length.months, count, is_round=start is None)
    else:
        if start is None:
            origin = first // DAY * DAY if length.origin is None else length.origin
            bounds = origin + ((first - origin) // length.ticks + np.arange(count)) * length.ticks
        else:
            bounds = first + np.arange(count) * length.ticks
        if length.ticks % 1 and timeline.has_dates:
            bounds = np.rint(bounds)
        elif length.ticks % 1:  # so that three tenths are 0.3
            bounds = np.array([float(f"{bound:.15g}") for bound in bounds])
    bounds = bounds[
        max(np.searchsorted(bounds, first, "right") - 1, 0) : np.searchsorted(bounds, last, "right") + 1
    ]
    if (np.diff(bounds) <= 0).any() or bounds[-1] <= last:
        raise InputError(f"The step {quote(every)} is too short for times as large as these.")
    if end is not None:
        bounds = np.minimum(bounds, timeline.tick(end))
    timeline.check_whole_steps(bounds)
    return bounds


def _months(first: float, months: int, count: int, is_round: bool) -> Array:
    moment = np.datetime64(int(first), "us")
    if not is_round:
        days = [pd.Timestamp(moment) + pd.DateOffset(months=months * step) for step in range(count)]
        return pd.DatetimeIndex(days).as_unit("us").asi8.astype(float)
    month = moment.astype("M8[M]").astype(int) // months * months
    return (month + months * np.arange(count)).astype("M8[M]").astype("M8[us]").astype(np.int64).astype(float)


def window_table(graph: Graph, bounds: Array, cumulative: bool = False) -> pd.DataFrame:
    starts = np.full(len(bounds) - 1, bounds[0]) if cumulative else bounds[:-1]
    return pd.DataFrame({"start": graph.timeline.moments(starts), "end": graph.timeline.moments(bounds[1:])})


def places_alive(graph: Graph, low: float, high: float) -> Array | slice:
    """Return the places of the chronology's records that live at some moment of [low, high)."""
    _, starts, ends = graph.timeline.chronology
    first, last = np.searchsorted(starts, [low, high])
    return slice(first, last) if ends is starts else np.flatnonzero(ends[:last] >= low)
