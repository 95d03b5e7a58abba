"""Text and numbers as moments in time, however they are spelled. Dates come out in UTC."""

import re
import time
import warnings
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.times.date_order import (
    DAY_AND_MONTH,
    NoDate,
    day_comes_first,
    in_their_century,
    year_comes_first,
)
from nodelens.algorithms.times.zones import offset_texts, offsets_in, on_the_clock, with_offsets_for_names

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(st|nd|rd|th)?\.?"
_WEEK = r"\d{4}-?w\d\d?(-?[1-7])?"
_CLOCK = r"(\s*(,|t|at|:|-)?\s*\d\d?(:\d\d|\d{3,5}|\s*[ap]\.?m).*)?$"
_WEEKDAY = r"(?i)^((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_FULL_DATES = (
    r"\d{4}[./-]\d\d?[./-]\d\d?",
    r"\d\d?[./-]\d\d?[./-]\d{4}",
    r"\d{4}年\s*\d\d?月\s*\d\d?日",
    rf"{_DAY}[ /-]*{_MONTH}[ ,/-]*(\d{{4}}|\d\d)",
    rf"{_MONTH}[ /-]*{_DAY}[ ,/-]+(\d\d:\d\d:\d\d( \S+)? )?\d{{4}}( [+-]\d{{4}})?",
    r"\d{8}t\d{4,6}z?",
    _WEEK,
)
# These could also be codes or version numbers, so they count only in a column that is known to hold dates.
_SHORT_DATES = (
    r"\d\d?[./-]\d\d?[./-]\d\d",
    r"\d{4}([/-]\d\d?)?",
    rf"{_MONTH}[ ,-]+\d{{4}}",
    r"\d{4}-?q[1-4]",
)
_GAP = r"(?i)|na|n/a|#n/a|nan|nat|null|none|unknown|-|\?|\\n"
_STARTS_LIKE_A_DATE = rf"{_WEEKDAY}\s*(\d|{_MONTH})"
_NAMED = re.compile(r"date|time|year|\bday|month|when|since|created|^start$|datum|jahr|fecha", re.IGNORECASE)
UNITS = {  # in seconds
    "seconds": 1,
    "minutes": 60,
    "hours": 3600,
    "days": 86_400,
    "milliseconds": 1e-3,
    "microseconds": 1e-6,
    "nanoseconds": 1e-9,
}
PLAIN_NUMBERS = "numbers"  # in the place of a unit: they are no dates
_MOST_SECONDS = 2e11  # about the year 8000
_UNIX_UNITS = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}
_UNIX_SECONDS = 1e8, 4.2e9  # from 1973 to 2103: smaller numbers are likelier to count from a study's start
_FIRST_SPREADSHEET_DAY = 10_000  # in 1927
_DAYS_AHEAD = 3650
_DAYS_BEFORE_1970 = 25_569  # as spreadsheets count them
_SAMPLE = 1000
DATES = "datetime64[us, UTC]"


class Hints(NamedTuple):
    """What the user has said about a column of times."""

    dayfirst: bool | None = None
    yearfirst: bool | None = None
    unit: str | None = None  # one of UNITS


_NO_HINTS = Hints()


class Times(NamedTuple):
    values: pd.Series  # dates, or numbers as they were given
    how: str = ""  # what was assumed in reading them, for a note
    dayfirst: bool | None = None  # None unless the dates start with a day or a month
    offsets: pd.Series | None = None  # the hours from UTC of those dates that are fixed moments
    unit: str | None = None  # one of UNITS, if they were numbers that count from 1970


def is_named_like_a_date(name: str) -> bool:
    return bool(_NAMED.search(name))


def _trimmed(texts: pd.Series) -> pd.Series:
    texts = texts.astype(str).str.replace("[\u00a0\u202f]", " ", regex=True).str.strip()
    return texts.mask(texts.str.fullmatch(_GAP))


def like_dates(texts: pd.Series, short: bool = False) -> pd.Series:
    """Return whether each text that is no gap is spelled as a date.

    ``short`` also allows 3/4/23 or 2023-04.
    """
    spellings = (*_FULL_DATES, *_SHORT_DATES) if short else _FULL_DATES
    return _trimmed(texts).dropna().str.match(f"{_WEEKDAY}({'|'.join(spellings)}){_CLOCK}")


def holds_dates(column: pd.Series, name: str) -> bool:
    """Return whether a column holds dates, judged by its first values.

    In a column that is named for them, shorter spellings count too.
    """
    if column.dtype.kind != "O":
        return column.dtype.kind == "M"
    sample = column.dropna()[:50] if column[:50].hasnans else column[:50]
    if all(re.fullmatch(_GAP, str(text)) for text in sample):
        sample = _trimmed(column.dropna()[:_SAMPLE]).dropna()[:50]
    first = next((text for text in map(str, sample) if not re.fullmatch(_GAP, text.strip())), "")
    if not re.match(_STARTS_LIKE_A_DATE, first.strip()):  # far quicker than what follows
        return False
    found = like_dates(sample, is_named_like_a_date(name))
    return bool(len(found) and found.all() and not _trimmed(sample).dropna().str.isdigit().all())


def _plainly_spelled(texts: pd.Series, dayfirst: bool | None) -> pd.Series:
    """Return the dates in spellings that pandas reads rightly."""
    if dayfirst is not None:
        month_first = r"\3/\1/\4" if dayfirst else r"\1/\3/\4"
        texts = texts.str.replace(DAY_AND_MONTH, month_first, regex=True)
    for spelling, plain in (
        (r"^(\d{4})年\s*(\d+)月\s*(\d+)日", r"\1-\2-\3"),
        (r"(/\d{4}):(\d\d:)", r"\1 \2"),  # a web server's log
        (r"\s*\([A-Za-z ]+\)$", ""),  # an email's "-0700 (PDT)"
        (r"(GMT|UTC)([+-]\d)", r"\2"),  # dateutil would turn this sign around
    ):
        texts = texts.str.replace(spelling, plain, regex=True)
    return with_offsets_for_names(texts)


def _from_weeks(texts: pd.Series) -> pd.Series:
    """Return ISO weeks, such as 2023-W10 or 2023-W10-3, as dates. A week starts on its Monday."""
    parts = texts[texts.str.match(f"(?i){_WEEK}$")].str.extract(r"(?i)(\d{4})-?w(\d\d?)-?(\d)?")
    spelled = parts[0] + " " + parts[1] + " " + parts[2].fillna("1")
    return pd.to_datetime(spelled, errors="coerce", format="%G %V %u", utc=True).astype(DATES)


def _parse_spellings(texts: pd.Series, name: str, hints: Hints) -> Times:
    given = _trimmed(texts)
    left = given.dropna()
    has_short_year = ~left.str.contains(r"(?:^|[^\d+])\d{4}")
    yearfirst = year_comes_first(left, name, hints.dayfirst) if hints.yearfirst is None else hints.yearfirst
    if yearfirst:
        left = left.str.replace(r"^(\d\d)[./-](\d\d?)[./-](\d\d?)\b", r"20\1-\2-\3", regex=True)
    dayfirst = day_comes_first(left, name, hints.dayfirst)
    left = _plainly_spelled(left[like_dates(given, short=True)], dayfirst)
    offsets = offsets_in(left.reindex(given.index))
    dates = _from_weeks(left).reindex(given.index)
    left = left[~left.str.match(f"(?i){_WEEK}$")]
    with warnings.catch_warnings(action="ignore"):
        # One layout for all is a hundred times as quick as working out that of each.
        guessed = guess_datetime_format(left.iloc[0]) if len(left) else None
        for layout in ("ISO8601", guessed, "mixed"):
            if layout and len(left):
                found = pd.to_datetime(left, errors="coerce", format=layout, utc=True).astype(DATES)
                dates = dates.fillna(found)
                left = left[found.isna()]
    if (bad := dates.isna() & given.notna()).any():
        text = texts[bad.idxmax()]
        raise NoDate(
            f"In the column {quote(name)}, {quote(text)} is not a full date, or no such day exists.", text
        )
    if len(short := has_short_year.index[has_short_year]):
        dates[short] = in_their_century(dates[short])
    if yearfirst:
        how = "dates with the year first"
    elif dayfirst is None:
        how = ""
    elif dayfirst:
        how = "dates with the day first"
    else:
        how = "dates with the month first"
    return Times(dates, how, dayfirst, offsets)


def parse_dates(texts: pd.Series, name: str, hints: Hints = _NO_HINTS) -> Times:
    """Return the texts as dates in UTC. Gaps stay gaps. Raises DayOrMonth or NoDate, and never guesses."""
    texts = texts.astype("str")
    for unit, zone in product(("us", "ns"), (None, "UTC")):
        with suppress(pa.ArrowInvalid):  # ISO 8601, which Arrow reads ten times as fast
            pa.array(texts[:1]).cast(pa.timestamp(unit, zone))
            dates = pa.array(texts).cast(pa.timestamp(unit, zone)).cast(pa.timestamp(unit, "UTC"))
            values = pd.Series(dates.to_pandas().array, texts.index, f"datetime64[{unit}, UTC]", copy=False)
            offsets = offsets_in(texts) if zone else None
            return Times(values, offsets=offsets)
    codes, spellings = pd.factorize(texts)
    parsed = _parse_spellings(pd.Series(spellings), name, hints)

    def of_each_row(values: pd.Series) -> pd.Series:
        return pd.Series(values.array.take(codes, allow_fill=True), texts.index)

    offsets = None if parsed.offsets is None else of_each_row(parsed.offsets)
    return parsed._replace(values=of_each_row(parsed.values), offsets=offsets)


def _from_counts(counts: pd.Series, unit: str = "us") -> pd.Series:
    whole = counts if counts.dtype.kind != "f" else counts.round().astype("Int64")
    gap = np.iinfo(np.int64).min  # which NumPy takes for "not a time"
    ticks = whole.to_numpy(np.int64, na_value=gap) if whole.hasnans else whole.to_numpy(np.int64)
    dates = pd.DatetimeIndex(ticks, dtype=f"datetime64[{unit}, UTC]", copy=False)
    return pd.Series(dates, counts.index, copy=False)


def _from_digits(numbers: pd.Series) -> pd.Series | None:
    """Return numbers such as 20230304 or 20230304091500 as dates, or None unless all are such."""
    low = numbers.min()
    high = numbers.max()
    for layout, scale in (("%Y%m%d", 1), ("%Y%m%d%H%M", 10**4), ("%Y%m%d%H%M%S", 10**6)):
        if 1800_00_00 * scale < low and high < 2200_00_00 * scale:
            with suppress(ValueError, TypeError):
                digits = numbers.astype("Int64").astype("str")
                return pd.to_datetime(digits, format=layout, utc=True).astype(DATES)
    return None


def _unix_unit(numbers: pd.Series) -> str | None:
    """Return the unit in which the numbers are Unix times, or None if they are not.

    A few odd values, such as 0 for an unknown time, don't decide.
    """
    low = numbers[:: 1 + len(numbers) // _SAMPLE].quantile(0.05)
    high = numbers.max()
    fitting = (
        unit
        for unit, size in _UNIX_UNITS.items()
        if pd.notna(low) and _UNIX_SECONDS[0] * size <= low and high < _UNIX_SECONDS[1] * size
    )
    return next(fitting, None)


def _since_1970(numbers: pd.Series, unit: str, how: str) -> Times:
    if numbers.dtype.itemsize < 8:
        wide_type = "float64" if numbers.dtype.kind == "f" else "Int64"
        numbers = numbers.astype(wide_type)
    if float(numbers.abs().max()) * UNITS[unit] > _MOST_SECONDS:
        raise InputError(f"{quote(numbers.abs().max())} is too large to be a number of {unit}.")
    if unit != "nanoseconds":
        dates = _from_counts(numbers * round(10**6 * UNITS[unit]))
    elif (numbers % 1000).any():
        dates = _from_counts(numbers, "ns")
    else:
        dates = _from_counts(numbers // 1000)
    offsets = pd.Series(np.broadcast_to(0.0, len(dates)), dates.index, copy=False)
    return Times(dates, how, offsets=offsets, unit=unit)


def _are_spreadsheet_days(numbers: pd.Series, name: str) -> bool:
    """Return True if the numbers count days, as a spreadsheet's dates do.

    The seconds of a day fall in the same range. But they reach into the future, and stamps are whole.
    """
    soon = _DAYS_BEFORE_1970 + time.time() / 86_400 + _DAYS_AHEAD
    if not (numbers.min() > _FIRST_SPREADSHEET_DAY and numbers.max() < soon):
        return False
    if re.search(r"date|datum|fecha", name, re.IGNORECASE):
        return True
    return bool(re.search(r"stamp|sent|created", name, re.IGNORECASE) and (numbers % 1).any())


def times_of_numbers(numbers: pd.Series, name: str, unit: str | None = None) -> Times:
    """Return dates where the numbers stand for some, and otherwise the numbers, such as years or seconds."""
    if not numbers.count() or np.isinf(float(numbers.min())) or unit == PLAIN_NUMBERS:
        return Times(numbers)
    if unit:
        one_of("time_unit", unit, [*UNITS, PLAIN_NUMBERS])
        return _since_1970(numbers, unit, f"{unit}, which count from midnight on 1 January 1970")
    if (dates := _from_digits(numbers)) is not None:
        return Times(dates, "dates in digits: year, month and day")
    if unit := _unix_unit(numbers):
        return _since_1970(numbers, unit, f"Unix times in {unit}, UTC")
    if _are_spreadsheet_days(numbers, name):
        seconds = ((numbers.astype(float) - _DAYS_BEFORE_1970) * 86_400).round()
        return Times(_from_counts(seconds * 10**6), "a spreadsheet's day numbers")
    return Times(numbers)


def as_times(column: pd.Series, name: str, hints: Hints = _NO_HINTS) -> Times:
    """Return any column as dates in UTC, or as numbers. A column that holds dates already stays as it is."""
    if column.dtype.kind == "M":
        offsets = None if column.dt.tz is None else pd.Series(0.0, column.index)
        return Times(column, offsets=offsets)
    if column.dtype.kind in "iuf":
        return times_of_numbers(column, name, hints.unit)
    try:
        pd.to_numeric(_trimmed(column[:_SAMPLE]))  # fails early for dates
        numbers = pd.to_numeric(_trimmed(column), dtype_backend="numpy_nullable")
    except ValueError:
        return parse_dates(column, name, hints)
    if not numbers.count():
        return parse_dates(column, name, hints)
    times = times_of_numbers(numbers, name, hints.unit)  # floats would lose the nanoseconds
    return times if times.how else Times(pd.to_numeric(_trimmed(column)))


def on_their_own_clock(times: Times, zone: str | None = None) -> pd.Series:
    """Return the values in the zone that the user names, or else in the one that the dates give."""
    values = times.values
    if values.dtype.kind != "M" or not (zone or times.offsets is not None):
        return values
    if not zone and str(values.dt.tz or "UTC") != "UTC":
        return values
    return on_the_clock(in_utc(values), times.offsets, zone)


def in_utc(column: pd.Series) -> pd.Series:
    """Return the dates in UTC. Dates without a zone count as UTC. Numbers stay as they are."""
    if column.dtype.kind != "M":
        return column
    return column.dt.tz_localize("UTC") if column.dt.tz is None else column.dt.tz_convert("UTC")


def date_texts(dates: pd.Series, between: str = " ") -> pd.Series:
    """Return year-month-day, with as much of the time of day as any of them needs.

    Dates in another zone than UTC are on that clock and end in their offset, so that they read back the same.
    """
    moments = dates.dt.tz_localize(None).to_numpy()
    known = moments[~np.isnat(moments)]
    minutes_ahead = (moments - in_utc(dates).dt.tz_localize(None).to_numpy()) / np.timedelta64(1, "m")
    minutes_ahead = np.nan_to_num(minutes_ahead)
    if (minutes_ahead % 1).any():  # before time zones, clocks were off by seconds too
        return date_texts(in_utc(dates), between)
    has_zone = minutes_ahead.any()
    units = ("s", "ms", "us") if has_zone else ("D", "s", "ms", "us")
    unit = next((unit for unit in units if (known.astype(f"M8[{unit}]") == known).all()), "ns")
    texts = pd.Series(np.datetime_as_string(moments, unit), dates.index, "str")  # type: ignore[call-overload]
    if has_zone:
        texts += offset_texts(pd.Series(minutes_ahead, dates.index))
    return texts.str.replace("T", between).where(dates.notna())


def time_text(moment: object) -> str:
    """Return the text of one date, or of a number such as a year."""
    if isinstance(moment, pd.Timestamp):
        return date_texts(pd.Series([moment])).iloc[0]
    return str(moment).removesuffix(".0")
