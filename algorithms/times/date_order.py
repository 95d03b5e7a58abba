"""Which number in a date is the day, the month and the year, and which century a short year is in."""

import datetime

import pandas as pd

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.messages import Message, option

DAY_AND_MONTH = r"^(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d{2})\b"
_THREE_PAIRS = r"^(\d\d)([./-])(\d\d)[./-](\d\d)(?:\D|$)"
_PLANNED_YEARS = 10  # a schedule may reach so far ahead


class DayOrMonth(InputError):
    """Dates such as 03/04/2023 can be read in two ways."""

    ADVICE = Message(" Set ", option("dayfirst"), " to say which, or write the dates as year-month-day.")

    def __init__(self, doubt: str) -> None:
        self.doubt = doubt
        super().__init__(Message(doubt, self.ADVICE))


class NoDate(InputError):
    """``text`` stands among dates, but is none."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


class YearOrDay(DayOrMonth):
    """Dates such as 23-03-14 may start with the year, or end with it."""

    ADVICE = Message(
        " Set ", option("yearfirst"), " or ", option("dayfirst"), " to say which, or write the years in full."
    )


def year_comes_first(texts: pd.Series, name: str, dayfirst: bool | None) -> bool:
    """Return True if dates of three pairs of digits can only start with the year."""
    if dayfirst is not None or texts.empty or not texts.str.match(_THREE_PAIRS).all():
        return False
    fields = texts.str.extract(_THREE_PAIRS).drop_duplicates()
    first, second, third = (fields[place].astype(int) for place in (0, 2, 3))
    if not (second.between(1, 12).all() and third.between(1, 31).all()):
        return False
    if not first.between(1, 31).all():
        return True
    # With points or slashes, the year comes last nearly everywhere.
    if (fields[1] == "-").all() and (first != third).any():
        text = texts[(first != third).idxmax()]
        raise YearOrDay(
            f"In the column {quote(name)}, {quote(text)} could start with the year, or end with it."
        )
    return False


def day_comes_first(texts: pd.Series, name: str, dayfirst: bool | None) -> bool | None:
    """Return whether the day comes before the month, or None unless the dates start with either."""
    days = texts.str.replace(f"{DAY_AND_MONTH}.*", r"\1\2\3", regex=True).drop_duplicates()
    fields = days[texts[days.index].str.match(DAY_AND_MONTH)].str.extract(r"^(\d+)([./-])(\d+)$")
    if fields.empty:
        return None
    first, second = (fields[place].astype(int) for place in (0, 2))
    if dayfirst is not None:
        months = second if dayfirst else first
        if months.max() > 12:
            text = texts[months.idxmax()]
            order = "day" if dayfirst else "month"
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
            "the month first."
        )
    return True


def in_their_century(dates: pd.Series) -> pd.Series:
    """Return dates whose years had two digits, so that none is in the future unless they are a schedule."""
    this_year = datetime.date.today().year
    years = 2000 + dates.dt.year % 100
    is_a_schedule = years.min() <= this_year + 1 and years.max() <= this_year + _PLANNED_YEARS
    if not is_a_schedule:
        years = years.mask(years > this_year + 1, years - 100)
    for shift in (-100, 100):
        is_off = years - dates.dt.year == shift
        dates = dates.mask(is_off, dates[is_off] + pd.DateOffset(years=shift))
    return dates
