"""Time zones: those that dates name, and the one whose clock a log's hours are read on."""

import datetime
import re
import zoneinfo

import pandas as pd

from nodelens.algorithms.errors import InputError, quote

OFFSETS = "UTC offset"  # the column of each record's hours from UTC, where they differ
# Those that mail may have (RFC 5322), and others that have only one meaning.
_ABBREVIATIONS = {
    "UT": "+0000", "UTC": "+0000", "GMT": "+0000", "EST": "-0500", "EDT": "-0400", "CST": "-0600",
    "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700", "WET": "+0000",
    "WEST": "+0100", "BST": "+0100", "CET": "+0100", "CEST": "+0200", "EET": "+0200", "EEST": "+0300",
    "MSK": "+0300", "JST": "+0900", "KST": "+0900", "AEST": "+1000", "AEDT": "+1100",
}  # fmt: skip
_OFFSET = r":\d\d(?:[.,]\d+)?\s*(?:[AaPp][Mm]\s*)?(?:\d{4}\s+)?(?:Z|([+-])(\d\d):?(\d\d)?)(?:\s+\d{4})?$"


def zone_named(name: str) -> datetime.tzinfo:
    """Return the zone for a name such as Europe/Berlin, or for an offset such as +05:30."""
    if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", str(name).strip()):
        away = datetime.timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        if offset[1] == "-":
            away = -away
        return datetime.timezone(away)
    known = {zone.lower(): zone for zone in zoneinfo.available_timezones()}
    if str(name).lower() not in known:
        raise InputError(f"{quote(name)} is no time zone. Name one such as Europe/Berlin, or +02:00.")
    return zoneinfo.ZoneInfo(known[name.lower()])


def with_offsets_for_names(texts: pd.Series) -> pd.Series:
    """Return the dates with -0500 in the place of EST, and so on."""
    named = texts.str.extract(r"[\dM] ([A-Z]{2,4})(?: \d{4})?$")[0].dropna().unique()
    for name in set(named) & set(_ABBREVIATIONS):
        texts = texts.str.replace(rf" {name}( \d{{4}})?$", rf" {_ABBREVIATIONS[name]}\1", regex=True)
    return texts


def offsets_in(texts: pd.Series) -> pd.Series | None:
    """Return the hours from UTC that each date gives, or None if the first dates give none."""
    if not texts[:1000].str.match(f".*{_OFFSET}").any():
        return None
    codes, endings = pd.factorize(texts.str.replace(r"^.*?:\d\d(:\d\d)?([.,]\d+)?", ":00", regex=True))
    parts = pd.Series(endings).str.extract(f"({_OFFSET})")
    hours = parts[2].astype(float).fillna(0) + parts[3].astype(float).fillna(0) / 60
    hours = hours.mask(parts[1] == "-", -hours).where(parts[0].notna())
    return pd.Series(hours.array.take(codes, allow_fill=True), texts.index)


def on_the_clock(dates: pd.Series, offsets: pd.Series | None, zone: str | None) -> pd.Series:
    """Return dates in ``zone``, or else at their commonest offset.

    The dates come in UTC. Those that gave no offset were read off a clock in ``zone``, if there is one.
    """
    if not zone:
        if offsets is None or not offsets.any() or not (usual := offsets.mode().get(0)):
            return dates
        return dates.dt.tz_convert(datetime.timezone(datetime.timedelta(hours=usual)))
    clock = zone_named(zone)
    # An hour that the autumn has twice is taken as the first.
    local = dates.dt.tz_localize(None).dt.tz_localize(clock, ambiguous=True, nonexistent="shift_forward")
    return local if offsets is None else local.where(offsets.isna(), dates.dt.tz_convert(clock))


def offset_texts(minutes: pd.Series) -> pd.Series:
    """Return +05:30 for 330, and so on."""
    spelled = {}
    for offset in minutes.unique():
        sign = "-" if offset < 0 else "+"
        spelled[offset] = f"{sign}{abs(offset) // 60:02.0f}:{abs(offset) % 60:02.0f}"
    return minutes.map(spelled).astype("str")
