"""Text and numbers as moments in time, however they are spelled. Dates come out in UTC."""

import re
import warnings
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from nodelens.algorithms.errors import InputError, quote

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(st|nd|rd|th)?\.?"
_DAY_AND_MONTH = r"^(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d{2})\b"
_CLOCK = r"(\s*(,|t|at|:|-)?\s*\d\d?(:\d\d|\d{3,5}|\s*[ap]\.?m).*)?$"
_WEEKDAY = r"(?i)^((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_FULL_DATES = (
    r"\d{4}[./-]\d\d?[./-]\d\d?",
    r"\d\d?[./-]\d\d?[./-]\d{4}",
    r"\d{4}年\s*\d\d?月\s*\d\d?日",
    rf"{_DAY}[ /-]*{_MONTH}[ ,/-]*(\d{{4}}|\d\d)",
    rf"{_MONTH}[ /-]*{_DAY}[ ,/-]+(\d\d:\d\d:\d\d( \S+)? )?\d{{4}}",
    r"\d{8}t\d{4,6}z?",
)
# These could also be codes or version numbers, so they count only in a column that is known to hold dates.
_SHORT_DATES = (
    r"\d\d?[./-]\d\d?[./-]\d\d",
    r"\d{4}([/-]\d\d?)?",
    rf"{_MONTH}[ ,-]+\d{{4}}",
    r"\d{4}-?q[1-4]",
)
_GAP = r"(?i)|na|n/a|#n/a|nan|nat|null|none|unknown|-|\?|\\n"
_NAMED = re.compile(r"date|time|year|\bday|month|when|since|created|^start$|datum|jahr|fecha", re.IGNORECASE)
_UNIX_UNITS = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}
_UNIX_SECONDS = 1e8, 4.2e9  # from 1973 to 2103: smaller numbers are likelier to count from a study's start
_SPREADSHEET_DAYS = 10_000, 75_000  # from 1927 to 2105
_DAYS_BEFORE_1970 = 25_569  # as spreadsheets count them
_SAMPLE = 1000
DATES = "datetime64[us, UTC]"


class DayOrMonth(InputError):
    """Dates such as 03/04/2023 can be read in two ways."""

    ADVICE = " Set the option dayfirst to say which, or write the dates as year-month-day."


class NoDate(InputError):
    """``text`` stands among dates, but is none."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


class Times(NamedTuple):
    values: pd.Series  # dates, or numbers as they were given
    how: str = ""  # what was assumed in reading them, for a note
    dayfirst: bool | None = None  # None unless the dates start with a day or a month


def is_named_like_a_date(name: str) -> bool:
    return bool(_NAMED.search(name))


def _trimmed(texts: pd.Series) -> pd.Series:
    texts = texts.astype(str).str.replace("[\u00a0\u202f]", " ", regex=True).str.strip()
    return texts.mask(texts.str.fullmatch(_GAP))


def like_dates(texts: pd.Series, short: bool = False) -> pd.Series:
    """Whether each text that is no gap is spelled as a date. ``short`` also allows 3/4/23 or 2023-04."""
    spellings = (*_FULL_DATES, *_SHORT_DATES) if short else _FULL_DATES
    return _trimmed(texts).dropna().str.match(f"{_WEEKDAY}({'|'.join(spellings)}){_CLOCK}")


def holds_dates(column: pd.Series, name: str) -> bool:
    """Judged by its first values. In a column that is named for them, shorter spellings count too."""
    if column.dtype.kind != "O":
        return column.dtype.kind == "M"
    sample = column.dropna()[:50] if column[:50].hasnans else column[:50]
    found = like_dates(sample, is_named_like_a_date(name))
    return bool(len(found) and found.all() and not _trimmed(sample).dropna().str.isdigit().all())


def _day_comes_first(texts: pd.Series, name: str, dayfirst: bool | None) -> bool | None:
    days = texts.str.replace(f"{_DAY_AND_MONTH}.*", r"\1\2\3", regex=True).drop_duplicates()
    fields = days[texts[days.index].str.match(_DAY_AND_MONTH)].str.extract(r"^(\d+)([./-])(\d+)$")
    if fields.empty:
        return None
    first, second = (fields[place].astype(int) for place in (0, 2))
    if dayfirst is not None:
        if (months := second if dayfirst else first).max() > 12:
            text, order = texts[months.idxmax()], "day" if dayfirst else "month"
            raise NoDate(f"In the column {quote(name)}, {quote(text)} can't have the {order} first.", text)
        return dayfirst
    if first.max() > 12 and second.max() > 12:
        one, other = (texts[(field > 12).idxmax()] for field in (first, second))
        message = (
            f"In the column {quote(name)}, {quote(one)} puts the day first and {quote(other)} the month."
        )
        raise NoDate(message, other)
    if max(first.max(), second.max()) > 12:
        return bool(first.max() > 12)
    if (fields[1] != ".").any() and (first != second).any():  # no country puts the month first with points
        raise DayOrMonth(
            f"In the column {quote(name)}, {quote(texts[(first != second).idxmax()])} could put the day or "
            f"the month first.{DayOrMonth.ADVICE}"
        )
    return True


def _plainly_spelled(texts: pd.Series, dayfirst: bool | None) -> pd.Series:
    """As pandas reads them rightly."""
    if dayfirst is not None:
        texts = texts.str.replace(_DAY_AND_MONTH, r"\3/\1/\4" if dayfirst else r"\1/\3/\4", regex=True)
    for spelling, plain in (
        (r"^(\d{4})年\s*(\d+)月\s*(\d+)日", r"\1-\2-\3"),
        (r"(/\d{4}):(\d\d:)", r"\1 \2"),  # a web server's log
        (r"\s*\([A-Za-z ]+\)$", ""),  # an email's "-0700 (PDT)"
        (r"(GMT|UTC)([+-]\d)", r"\2"),  # dateutil would turn this sign around
    ):
        texts = texts.str.replace(spelling, plain, regex=True)
    return texts


def _parse_spellings(texts: pd.Series, name: str, dayfirst: bool | None) -> Times:
    given = _trimmed(texts)
    dayfirst = _day_comes_first(given.dropna(), name, dayfirst)
    left = _plainly_spelled(given.dropna()[like_dates(given, short=True)], dayfirst)
    dates = pd.Series(pd.NaT, given.index, DATES)
    with warnings.catch_warnings(action="ignore"):
        # One layout for all is a hundred times as quick as working out that of each.
        for layout in ("ISO8601", guess_datetime_format(left.iloc[0]) if len(left) else None, "mixed"):
            if layout and len(left):
                found = pd.to_datetime(left, errors="coerce", format=layout, utc=True).astype(DATES)
                dates, left = dates.fillna(found), left[found.isna()]
    if (bad := dates.isna() & given.notna()).any():
        text = texts[bad.idxmax()]
        raise NoDate(f"In the column {quote(name)}, {quote(text)} is not a full date.", text)
    how = "" if dayfirst is None else f"dates with the {'day' if dayfirst else 'month'} first"
    return Times(dates, how, dayfirst)


def parse_dates(texts: pd.Series, name: str, dayfirst: bool | None = None) -> Times:
    """Gaps stay gaps. Raises DayOrMonth or NoDate, and never guesses."""
    texts = texts.astype("str")
    for kind in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):  # ISO 8601, which Arrow reads ten times as fast
            pa.array(texts[:1]).cast(kind)
            dates = pa.array(texts).cast(kind).cast(pa.timestamp("us", "UTC"))
            return Times(pd.Series(dates.to_pandas().array, texts.index, DATES, copy=False))
    codes, spellings = pd.factorize(texts)
    parsed = _parse_spellings(pd.Series(spellings), name, dayfirst)
    return parsed._replace(values=pd.Series(parsed.values.array.take(codes, allow_fill=True), texts.index))


def _from_microseconds(counts: pd.Series) -> pd.Series:
    whole = counts if counts.dtype.kind != "f" else counts.round().astype("Int64")
    gap = np.iinfo(np.int64).min  # which NumPy takes for "not a time"
    ticks = whole.to_numpy(np.int64, na_value=gap) if whole.hasnans else whole.to_numpy(np.int64)
    return pd.Series(pd.DatetimeIndex(ticks, dtype=DATES, copy=False), counts.index, copy=False)


def _from_digits(numbers: pd.Series) -> pd.Series | None:
    """20230304 or 20230304091500, if all are dates."""
    low, high = numbers.min(), numbers.max()
    for layout, scale in (("%Y%m%d", 1), ("%Y%m%d%H%M", 10**4), ("%Y%m%d%H%M%S", 10**6)):
        if 1800_00_00 * scale < low and high < 2200_00_00 * scale:
            with suppress(ValueError, TypeError):
                digits = numbers.astype("Int64").astype("str")
                return pd.to_datetime(digits, format=layout, utc=True).astype(DATES)
    return None


def _unix_unit(numbers: pd.Series) -> str | None:
    """A few odd values, such as 0 for an unknown time, don't decide."""
    low, high = numbers[:: 1 + len(numbers) // _SAMPLE].quantile(0.05), numbers.max()
    fitting = (
        unit
        for unit, size in _UNIX_UNITS.items()
        if pd.notna(low) and _UNIX_SECONDS[0] * size <= low and high < _UNIX_SECONDS[1] * size
    )
    return next(fitting, None)


def times_of_numbers(numbers: pd.Series, name: str) -> Times:
    """Dates where the numbers stand for some, and otherwise the numbers, such as years or seconds."""
    if not numbers.count() or np.isinf(float(numbers.min())):
        return Times(numbers)
    if (dates := _from_digits(numbers)) is not None:
        return Times(dates, "dates in digits: year, month and day")
    if unit := _unix_unit(numbers):
        if numbers.dtype.itemsize < 8:
            numbers = numbers.astype("float64" if numbers.dtype.kind == "f" else "Int64")
        size = _UNIX_UNITS[unit]
        counts = numbers // 1000 if unit == "nanoseconds" else numbers * (10**6 // size)
        return Times(_from_microseconds(counts), f"Unix times in {unit}, UTC")
    is_named = re.search(r"date|datum|fecha|stamp|sent|created", name, re.IGNORECASE)
    if is_named and _SPREADSHEET_DAYS[0] < numbers.min() and numbers.max() < _SPREADSHEET_DAYS[1]:
        seconds = ((numbers.astype(float) - _DAYS_BEFORE_1970) * 86_400).round()
        return Times(_from_microseconds(seconds * 10**6), "a spreadsheet's day numbers")
    return Times(numbers)


def as_times(column: pd.Series, name: str, dayfirst: bool | None = None) -> Times:
    """Any column as dates in UTC, or as numbers."""
    if column.dtype.kind == "M":
        return Times(column)
    if column.dtype.kind in "iuf":
        return times_of_numbers(column, name)
    with suppress(ValueError):
        pd.to_numeric(_trimmed(column[:_SAMPLE]))  # fails early for dates
        numbers = pd.to_numeric(_trimmed(column))
        if numbers.count():
            return times_of_numbers(numbers, name)
    return parse_dates(column, name, dayfirst)


def in_utc(column: pd.Series) -> pd.Series:
    """Dates without a zone count as UTC. Numbers stay as they are."""
    if column.dtype.kind != "M":
        return column
    return column.dt.tz_localize("UTC") if column.dt.tz is None else column.dt.tz_convert("UTC")


def date_texts(dates: pd.Series, between: str = " ") -> pd.Series:
    """As year-month-day in UTC, with only as much of the time of day as any of them needs."""
    moments = in_utc(dates).dt.tz_localize(None).to_numpy()
    known = moments[~np.isnat(moments)]
    unit = next(
        (unit for unit in ("D", "s", "ms", "us") if (known.astype(f"M8[{unit}]") == known).all()), "ns"
    )
    texts = pd.Series(np.datetime_as_string(moments, unit), dates.index, "str")  # type: ignore[call-overload]
    return texts.str.replace("T", between).where(dates.notna())


def time_text(moment: object) -> str:
    """One date, or a number such as a year."""
    if isinstance(moment, pd.Timestamp):
        return date_texts(pd.Series([moment])).iloc[0]
    return str(moment).removesuffix(".0")
