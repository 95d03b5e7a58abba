"""Which records are alive in a window of time."""

import datetime
import re
from contextlib import suppress
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.core.merging import KERNEL_FROM
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.times.date_order import DayOrMonth
from nodelens.algorithms.times.dates import as_times, in_utc, parse_dates, time_text, times_of_numbers

_EARLIEST = np.iinfo(np.int64).min
_LATEST = np.iinfo(np.int64).max


def as_date(moment: Any) -> pd.Timestamp:
    """A date in any spelling that can be read in only one way, or a Unix time."""
    found = None
    if isinstance(moment, datetime.date | np.datetime64):
        found = pd.to_datetime(moment, utc=True)
    elif isinstance(moment, Real):
        found = times_of_numbers(pd.Series([moment]), "").values[0]
    elif isinstance(moment, str):
        try:
            found = parse_dates(pd.Series([moment]), "").values[0]
        except DayOrMonth:
            doubt = f"{quote(moment)} could put the day or the month first. Write it as year-month-day."
            raise InputError(doubt) from None
        except InputError:
            found = None
    if not isinstance(found, pd.Timestamp):
        raise InputError(f"{quote(moment)} is no date. Write it as year-month-day.")
    return found


def close_of(text: str) -> pd.Timestamp:
    """The last moment of the day, the month or the year that a text names. A time of day stays as it is."""
    moment = as_date(text)
    if ":" in text or re.search(r"\dT\d", text):
        return moment
    with suppress(ValueError):
        if (period := pd.Period(text)).freqstr[0] in "YQM" and period.start_time == moment.tz_localize(None):
            return period.end_time.tz_localize("UTC")
    return moment + pd.Timedelta(days=1, microseconds=-1)


@kernel
def _overlapping(starts: Array, ends: Array, low: Any, high: Any) -> Array:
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
    An instant without a time is in no window.
    """

    def __init__(self, time: pd.Series, end: pd.Series | None) -> None:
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
        """Readers have made dates of all that they could, so numbers are meant as they are."""
        return in_utc(column if column.dtype.kind in "iufM" else as_times(column, str(column.name)).values)

    @cached_property
    def span(self) -> tuple[Any, Any] | None:
        """The first time and the last, unless no record has one."""
        if not self._given:
            return None
        return min(column.min() for column in self._given), max(column.max() for column in self._given)

    def span_in_words(self) -> str:
        if not self.span:
            return ""
        first, last = (time_text(one.floor("s") if self.has_dates else one) for one in self.span)
        return f"from {first} to {last}" + " UTC" * self._has_another_zone

    def _numbers(self, column: pd.Series, gaps_last: bool) -> Array:
        """Dates as counts of their unit, so that they compare as plain numbers."""
        if not self.has_dates:
            return column.to_numpy(np.float64, na_value=np.inf if gaps_last else -np.inf)
        if not column.count():
            return np.full(len(column), _LATEST if gaps_last else _EARLIEST)
        counts = column.dt.as_unit(self._unit).array.asi8
        return np.where(column.isna(), _LATEST, counts) if gaps_last and column.hasnans else counts

    @cached_property
    def _lives(self) -> tuple[Array, Array]:
        if self.ends is None:
            instants = self._numbers(self.times, gaps_last=True)
            return instants, instants
        return self._numbers(self.times, gaps_last=False), self._numbers(self.ends, gaps_last=True)

    @cached_property
    def _is_in_order(self) -> bool:
        starts = self._lives[0]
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

    @cached_property
    def chronology(self) -> Chronology:
        starts, ends = (
            np.where(one == _LATEST, np.inf, np.where(one == _EARLIEST, -np.inf, one // self._per_tick))
            if self.has_dates
            else one
            for one in self._lives
        )
        rows = np.arange(len(starts)) if self._is_in_order else np.argsort(self._lives[0], kind="stable")
        rows = rows[np.isfinite(starts[rows])] if self.ends is None else rows
        ordered = starts[rows]
        return Chronology(rows, ordered, ordered if self.ends is None else ends[rows])

    def tick(self, moment: Any) -> float:
        bound = self._bound(moment)
        return float(bound // self._per_tick if self.has_dates else bound)

    def ticks(self, moments: pd.Series) -> Array:
        if moments.dtype.kind in ("M" if self.has_dates else "iuf"):
            counts = self._numbers(in_utc(moments), gaps_last=True)
            return (counts // self._per_tick if self.has_dates else counts).astype(float)
        return np.array([self.tick(moment) for moment in moments], float)

    def moments(self, ticks: Array) -> pd.Series:
        """Ticks as dates or numbers again. One that isn't finite is a gap."""
        known = np.isfinite(ticks)
        if not self.has_dates:
            return pd.Series(np.where(known, ticks, np.nan))
        counts = np.where(known, ticks, _EARLIEST).astype(np.int64)  # NumPy's "not a time"
        return pd.Series(counts.view("M8[us]")).dt.tz_localize("UTC")

    def alive(self, start: Any, end: Any, includes_end: bool = False) -> Array | slice:
        """The records that live at some moment of [start, end), in their order. None sets no bound."""
        starts, ends = self._lives
        if start is None and end is None:
            return slice(0, len(starts))
        low, high = (_EARLIEST, _LATEST) if self.has_dates else (-np.inf, np.inf)
        low = low if start is None else self._bound(start)
        high = high if end is None else self._bound(end, includes_end)
        if low > high:
            raise InputError(f"The window starts at {quote(start)}, after its end at {quote(end)}.")
        if low == high:
            return slice(0, 0)
        if self._is_in_order:  # as most logs are
            return slice(*np.searchsorted(starts, [low, high]).tolist())
        if len(starts) < KERNEL_FROM:
            return np.flatnonzero((starts < high) & (ends >= low))
        return _overlapping(starts, ends, low, high)
