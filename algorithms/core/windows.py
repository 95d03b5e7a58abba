"""Which records are alive in a window of time."""

import datetime
import re
from contextlib import suppress
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.core.merging import KERNEL_FROM
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.messages import Message, option
from nodelens.algorithms.times.date_order import DayOrMonth
from nodelens.algorithms.times.dates import as_times, in_utc, parse_dates, time_text, times_of_numbers
from nodelens.algorithms.times.summed_steps import starts_of_steps

TimeLike = str | float | datetime.date | np.datetime64  # a date in any form, or a number such as a year

_EARLIEST = np.iinfo(np.int64).min
_LATEST = np.iinfo(np.int64).max


@lru_cache(1024)
def _parsed(text: str) -> object:
    """Return the date in a text. A window's bounds are asked for many times, and parsing is slow."""
    return parse_dates(pd.Series([text]), "").values[0]


def as_date(moment: object) -> pd.Timestamp:
    """Return the timestamp for a date in any spelling that can be read in only one way, or a Unix time."""
    found = None
    if isinstance(moment, datetime.date | np.datetime64):
        found = pd.to_datetime(moment, utc=True)
    elif isinstance(moment, Real):
        found = times_of_numbers(pd.Series([moment]), "").values[0]
    elif isinstance(moment, str):
        try:
            found = _parsed(moment)
        except DayOrMonth:
            doubt = f"{quote(moment)} could put the day or the month first. Write it as year-month-day."
            raise InputError(doubt) from None
        except InputError:
            found = None
    if not isinstance(found, pd.Timestamp):
        raise InputError(f"{quote(moment)} is no date. Write it as year-month-day.")
    return found


def close_of(text: str) -> pd.Timestamp:
    """Return the last moment of the day, the month or the year that a text names.

    A time of day stays as it is.
    """
    moment = as_date(text)
    if ":" in text or re.search(r"\dT\d|\d{12}", text):  # as in 202303151230
        return moment
    with suppress(ValueError):
        if (period := pd.Period(text)).freqstr[0] in "YQM" and period.start_time == moment.tz_localize(None):
            return period.end_time.tz_localize("UTC")
    return moment + pd.Timedelta(days=1, microseconds=-1)


@kernel
def _overlapping(starts: Array, ends: Array, low: float, high: float) -> Array:
    rows = np.empty(len(starts) + 1, np.intp)
    count = 0
    for row in range(len(starts)):
        rows[count] = row
        count += (starts[row] < high) & (ends[row] >= low)
    return rows[:count]


class Chronology(NamedTuple):
    """The records that can be in a window, from the earliest start on.

    Times are *ticks*: microseconds since 1970 for dates, and otherwise the numbers as given. An open start
    or end is infinite.
    """

    rows: Array
    starts: Array
    ends: Array  # the same array as ``starts``, where records are instants


class Timeline:
    """When each record lives: for an instant, or from its time to its end, both included.

    Where records have ends, a gap is open: such a record has been there since ever, or still is.
    An instant without a time is in no window, unless it is flagged as ``undated``: a tie of a kind that has
    no times, such as a person's to their address, is in every window. In a log that is summed by a ``step``,
    each time is the start of one.
    """

    def __init__(
        self, time: pd.Series, end: pd.Series | None, undated: Array | None = None, step: str | None = None
    ) -> None:
        self._step = step
        self.undated = np.flatnonzero(undated) if undated is not None and end is None else np.empty(0, int)
        self.times = self._parsed(time)
        self.ends = None if end is None else self._parsed(end)
        given = [column for column in (self.times, self.ends) if column is not None and column.count()]
        self.has_dates = any(column.dtype.kind == "M" for column in given)
        if self.has_dates and not all(column.dtype.kind == "M" for column in given):
            raise InputError("The records' times and their ends must both be dates, or both be numbers.")
        self._given = given
        self._has_another_zone = str(getattr(time.dtype, "tz", None) or "UTC") != "UTC"
        # Windows are cut in the times' own unit, so that a nanosecond tells two records apart.
        self._unit = "ns" if self.has_dates and all(column.dt.unit == "ns" for column in given) else "us"
        self._per_tick = 1000 if self._unit == "ns" else 1

    @staticmethod
    def _parsed(column: pd.Series) -> pd.Series:
        """Return the column as dates in UTC, or as numbers.

        Readers have made dates of all that they could, so numbers are meant as they are.
        """
        if column.dtype.kind not in "iufM":
            column = as_times(column, str(column.name)).values
        return in_utc(column)

    @cached_property
    def span(self) -> tuple[Any, Any] | None:
        """The first time and the last, or None if no record has a time."""
        if not self._given:
            return None
        return min(column.min() for column in self._given), max(column.max() for column in self._given)

    def span_in_words(self) -> str:
        if not self.span:
            return ""
        first, last = self.span
        if self.has_dates:
            first = first.floor("s")
            last = last.floor("s")
        zone = " UTC" if self._has_another_zone else ""
        return f"from {time_text(first)} to {time_text(last)}{zone}"

    def _numbers(self, column: pd.Series, gaps_last: bool) -> Array:
        """Return the times as plain numbers that compare alike. Dates become counts of their unit."""
        if not self.has_dates:
            gap = np.inf if gaps_last else -np.inf
            return column.to_numpy(np.float64, na_value=gap)
        if not column.count():
            gap_count = _LATEST if gaps_last else _EARLIEST
            return np.full(len(column), gap_count)
        counts = column.dt.as_unit(self._unit).array.asi8
        if gaps_last and column.hasnans:
            return np.where(column.isna(), _LATEST, counts)
        return counts

    @cached_property
    def _starts_and_ends(self) -> tuple[Array, Array]:
        if self.ends is None:
            instants = self._numbers(self.times, gaps_last=True)
            return instants, instants
        return self._numbers(self.times, gaps_last=False), self._numbers(self.ends, gaps_last=True)

    @cached_property
    def _is_in_order(self) -> bool:
        starts = self._starts_and_ends[0]
        return self.ends is None and bool((starts[1:] >= starts[:-1]).all())

    def _bound(self, moment: Any, is_included_end: bool = False) -> Any:
        if self.has_dates:
            date = close_of(moment) if is_included_end and isinstance(moment, str) else as_date(moment)
            count = int(date.floor("us").as_unit("us").asm8.view(np.int64)) * self._per_tick
            if self._unit == "ns":
                count += date.nanosecond
            return min(max(count + is_included_end, _EARLIEST), _LATEST)
        with suppress(TypeError, ValueError):
            if not np.isnan(number := float(moment)):
                return np.nextafter(number, np.inf) if is_included_end else number
        raise InputError(
            f"This graph's times are numbers, {self.span_in_words()}, and {quote(moment)} is none."
        )

    def _as_ticks(self, numbers: Array) -> Array:
        """Return the ticks for times that ``_numbers`` gave, with an open start or end as infinite."""
        if not self.has_dates:
            return numbers
        ticks = np.where(numbers == _EARLIEST, -np.inf, numbers // self._per_tick)
        return np.where(numbers == _LATEST, np.inf, ticks)

    @cached_property
    def chronology(self) -> Chronology:
        starts, ends = map(self._as_ticks, self._starts_and_ends)
        exact_starts = self._starts_and_ends[0]
        rows = np.arange(len(starts)) if self._is_in_order else np.argsort(exact_starts, kind="stable")
        if self.ends is not None:
            return Chronology(rows, starts[rows], ends[rows])
        rows = rows[np.isfinite(starts[rows])]
        instants = starts[rows]
        return Chronology(rows, instants, instants)

    def tick(self, moment: TimeLike) -> float:
        bound = self._bound(moment)
        if self.has_dates:
            return float(bound // self._per_tick)
        return float(bound)

    def ticks(self, moments: pd.Series) -> Array:
        expected_kinds = "M" if self.has_dates else "iuf"
        if moments.dtype.kind in expected_kinds:
            counts = self._numbers(in_utc(moments), gaps_last=True)
            if self.has_dates:
                counts = counts // self._per_tick
            return counts.astype(float)
        return np.array([self.tick(moment) for moment in moments], float)

    def moments(self, ticks: Array) -> pd.Series:
        """Return ticks as dates or numbers again. A tick that isn't finite becomes a gap."""
        known = np.isfinite(ticks)
        if not self.has_dates:
            return pd.Series(np.where(known, ticks, np.nan))
        counts = np.where(known, ticks, _EARLIEST).astype(np.int64)  # NumPy's "not a time"
        return pd.Series(counts.view("M8[us]")).dt.tz_localize("UTC")

    def cuts_a_step(self, ticks: Array) -> Array:
        """Return a flag for each tick that lies within a step of a summed log, with rows on either side."""
        if not self._step or not self.span:
            return np.zeros(len(ticks), bool)
        first, last = map(self.tick, self.span)
        starts = starts_of_steps(ticks, self._step)
        return (starts < ticks) & (first <= starts) & (starts <= last)

    def check_whole_steps(self, bounds: Array) -> None:
        """Raise InputError if one of these ticks cuts a step, all of whose rows would count on one side."""
        if self._step and (is_cutting := self.cuts_a_step(bounds)).any():
            start = self.moments(starts_of_steps(bounds[is_cutting][:1], self._step)).iloc[0]
            raise InputError(
                Message(
                    f"The log is summed by {self._step}, and this would cut the one that starts at "
                    f"{time_text(start)}. Take whole ones, or sum the log again with a shorter ",
                    option("step"),
                    " or with a test of its rows' times.",
                )
            )

    def _check_window(self, start: TimeLike | None, end: TimeLike | None, includes_end: bool) -> None:
        bounds = [] if start is None else [self.tick(start)]
        if end is not None and self.has_dates:
            bounds.append(float(self._bound(end, includes_end) // self._per_tick))
        elif end is not None:
            bounds.append(self.tick(end) + includes_end)  # the years up to 1999 are those before 2000
        self.check_whole_steps(np.array(bounds)[np.abs(bounds) < _LATEST])

    def alive(
        self, start: TimeLike | None, end: TimeLike | None, includes_end: bool = False
    ) -> Array | slice:
        """Return the rows of the records that live at some moment of [start, end), in their order.

        None sets no bound.
        """
        if self._step:
            self._check_window(start, end, includes_end)
        dated = self._dated_alive(start, end, includes_end)
        if not len(self.undated):
            return dated
        is_alive = np.zeros(len(self.times), bool)
        is_alive[dated] = True
        is_alive[self.undated] = True
        return np.flatnonzero(is_alive)

    def _dated_alive(self, start: TimeLike | None, end: TimeLike | None, includes_end: bool) -> Array | slice:
        starts, ends = self._starts_and_ends
        if start is None and end is None:
            return slice(0, len(starts))
        low, high = (_EARLIEST, _LATEST) if self.has_dates else (-np.inf, np.inf)
        if start is not None:
            low = self._bound(start)
        if end is not None:
            high = self._bound(end, includes_end)
        if low > high:
            raise InputError(f"The window starts at {quote(start)}, after its end at {quote(end)}.")
        if low == high:
            return slice(0, 0)
        if self._is_in_order:  # as most logs are
            return slice(*np.searchsorted(starts, [low, high]).tolist())
        if len(starts) < KERNEL_FROM:
            return np.flatnonzero((starts < high) & (ends >= low))
        return _overlapping(starts, ends, low, high)
