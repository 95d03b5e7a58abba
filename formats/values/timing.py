"""The columns of the records' time and end become dates or numbers. A list of times becomes a record each."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records, Roles, named_by_role
from nodelens.algorithms.errors import InputError, counted, quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.times.date_order import DayOrMonth, NoDate, YearOrDay
from nodelens.algorithms.times.dates import Hints, Times, as_times, in_utc, on_their_own_clock, time_text
from nodelens.algorithms.times.zones import OFFSETS
from nodelens.formats.cautions import Caution
from nodelens.formats.options import AmbiguousInput, Answer, Question
from nodelens.formats.source import Source
from nodelens.formats.values.spans import spans_in

_CLOCK = r"(?i)\d\d?:\d\d(:\d\d(\.\d+)?)?(\s*[ap]\.?m\.?)?"
LineOf = Callable[[int], int | None]  # the line of the file from which a record came


class Timed(NamedTuple):
    records: Records
    roles: Roles
    rows: Array | None = None  # if edges were split in time, the row that each record comes from


def _question(error: DayOrMonth) -> Question:
    answers = [Answer("Day first", {"dayfirst": True}), Answer("Month first", {"dayfirst": False})]
    if isinstance(error, YearOrDay):
        answers = [Answer("Year first", {"yearfirst": True}), *answers]
        return Question("Do the dates start with the year?", "yearfirst", "True or False", answers)
    settings = "True for the day, or False for the month"
    return Question("Does the day or the month come first in the dates?", "dayfirst", settings, answers)


def read_times(column: pd.Series, name: str, source: Source, line_of: LineOf, is_asked: bool) -> Times:
    """Return a column as dates or numbers.

    What can't be read stays text with a note, unless the user asked for it as a time.
    """
    options = source.options
    try:
        times = as_times(column, name, Hints(options.dayfirst, options.yearfirst, options.time_unit))
    except DayOrMonth as error:
        question = _question(error)
        source.report.record(question.option, None)
        source.report.record("dayfirst", None)
        if is_asked:
            raise AmbiguousInput(error.doubt, question.option, question.settings) from error
        if question not in source.report.questions:
            source.report.questions.append(question)
        source.notes.append(Caution(error.message, " Until then they stay text."))
        return Times(column)
    except NoDate as error:
        located = InputError(error.message, line_of(int((column.astype(str) == error.text).argmax())))
        if is_asked:
            raise located from error
        source.notes.append(Caution(f"The column {quote(name)} stays text. {located}"))
        return Times(column)
    if times.dayfirst is not None:
        source.report.record("dayfirst", times.dayfirst)
        source.report.reasons["dayfirst"] = "Some dates can be read in only this way."
    if times.how:
        source.notes.append(f"Read {quote(name)} as {times.how}.")
    return times


def _with_time_of_day(data: pd.DataFrame, name: str, source: Source) -> pd.Series:
    """Return the dates in a column, with the time of day added if another column gives it, as logs may."""
    days = data[name]
    found = column_names.find(list(data.columns), ("time", "timeofday", "zeit", "uhrzeit"))
    if found is None or days.dtype.kind != "M" or data.dtypes.iloc[found] != "str":
        return days
    clocks = data.iloc[:, found]
    spellings = pd.Series(clocks.dropna().unique())
    if spellings.empty or not spellings.str.fullmatch(_CLOCK).all() or (days.dt.normalize() < days).any():
        return days
    moments = pd.to_datetime("1970-01-01 " + spellings, format="mixed", errors="coerce")
    if moments.hasnans:
        return days
    source.notes.append(f"Added the time of day in {quote(clocks.name)} to the dates in {quote(name)}.")
    since_midnight = pd.Series((moments - pd.Timestamp(0)).array, spellings).dt.as_unit("us")
    return days + clocks.map(since_midnight).fillna(pd.Timedelta(0)).astype(since_midnight.dtype)


def _split(records: Records, roles: Roles) -> Timed:
    """Return a record for each of the spans that the time column lists. They may come with weights."""
    data = records.data
    name = str(roles.time)
    has_weights = column_names.plain(name).endswith("weight")
    listed = spans_in(data[name], has_weights)
    rows = np.repeat(np.arange(len(listed)), list(map(len, listed)))
    spans = pd.DataFrame([span for spans in listed for span in spans], None, ["start", "end", "value"], "str")
    records = records.take(rows)
    data = named_by_role(records.data.drop(columns=name), {"time": "", "end": ""})
    data["time"] = spans["start"]
    if has_weights:
        data["weight"] = spans["value"]
    roles = replace(roles, time="time", end=None)
    are_instants = spans["start"].equals(spans["end"]) and not spans["start"].hasnans
    if not are_instants:
        data["end"] = spans["end"]
        roles = replace(roles, end="end")
    return Timed(records._replace(data=data), roles, rows)


def _check(data: pd.DataFrame, roles: Roles, source: Source, line_of: LineOf) -> None:
    times = data[roles.time]
    if roles.end is None:
        if missing := int(times.isna().sum()):
            source.notes.append(
                f"A filter by time leaves out the {counted(missing, 'record')} without a time."
            )
        return
    ends = data[roles.end]
    if gaps := int((times.isna() | ends.isna()).sum()):
        source.notes.append(f"Left open the missing start or end of {counted(gaps, 'record')}.")
    are_alike = {times.dtype.kind, ends.dtype.kind} <= set(
        "iuf"
    ) or times.dtype.kind == ends.dtype.kind == "M"
    if are_alike and (backward := (in_utc(ends) < in_utc(times)).to_numpy(bool, na_value=False)).any():
        row = int(backward.argmax())
        first = InputError(f"{time_text(times[row])} to {time_text(ends[row])}", line_of(row))
        source.notes.append(
            f"The end comes before the time in {counted(int(backward.sum()), 'record')} ({first})."
        )


def _with_one_date(data: pd.DataFrame, roles: Roles, source: Source) -> tuple[pd.DataFrame, Roles]:
    """Return the records with a column "date", if the year and the month each have a column."""
    if column_names.plain(str(roles.time)) != "year" or roles.end or source.options.time or "date" in data:
        return data, roles
    names = {}
    for unit in ("year", "month", "day", "hour", "minute"):
        place = column_names.find(list(data.columns), (unit,))
        if place is None or data.dtypes.iloc[place].kind not in "iu":
            break
        names[unit] = data.columns[place]
    if len(names) < 2 or not data[names["year"]].between(1000, 3000).all():
        return data, roles
    parts = pd.DataFrame({"day": 1} | {unit: data[name].astype(float) for unit, name in names.items()})
    dates = pd.to_datetime(parts, errors="coerce").dt.as_unit("us")
    if (dates.isna() & parts.notna().all(axis=1)).any():
        return data, roles
    source.notes.append(f"Made the column 'date' of {column_names.listed(list(names.values()))}.")
    if not source.options.zone:
        dates = in_utc(dates)
    return data.assign(date=dates), replace(roles, time="date")


def _keep_offsets(data: pd.DataFrame, times: Times, source: Source) -> None:
    """Add a column of each record's hours from UTC to ``data``, if those differ.

    Senders live in several zones, and summer moves the clock. Each record's hour is then its own.
    """
    if times.values.dtype.kind != "M":
        return
    source.report.record("zone", None)
    offsets = times.offsets
    if (
        offsets is not None
        and offsets.min() < offsets.max()
        and not source.options.zone
        and OFFSETS not in data
    ):
        data[OFFSETS] = offsets
        source.notes.append(
            f"The times are in several zones. {quote(OFFSETS)} has each one's hours from UTC."
        )


def with_times(records: Records, roles: Roles, lists_spans: bool, source: Source, line_of: LineOf) -> Timed:
    if roles.time is None:
        return Timed(records, roles)
    records, roles, rows = _split(records, roles) if lists_spans else Timed(records, roles)

    def line_of_record(record: int) -> int | None:
        row = record if rows is None else int(rows[record])
        return line_of(row)

    data, roles = _with_one_date(records.data.copy(deep=False), roles, source)
    zone = source.options.zone
    for role, name in (("time", roles.time), ("end", roles.end)):
        if name is None or not data[name].count():
            continue
        if data[name].dtype.kind in "iuf":
            source.report.record("time_unit", None)
        times = read_times(data[name], name, source, line_of_record, bool(getattr(source.options, role)))
        data[name] = times.values
        if role == "time":
            times = times._replace(values=_with_time_of_day(data, name, source))
            _keep_offsets(data, times, source)
        data[name] = on_their_own_clock(times, zone)
    _check(data, roles, source, line_of_record)
    return Timed(records._replace(data=data), roles, rows)


def repeats_after_splitting(records: Records, edges_in_file: int, directed: bool) -> str:
    """Return how a pair's weights merge where edges were split in time: "mean" or "sum".

    An edge that comes and goes is no heavier for it.
    """
    is_split = len(records.sources) > edges_in_file
    return "mean" if is_split and len(np.unique(records.pair_keys(directed))) >= edges_in_file else "sum"
