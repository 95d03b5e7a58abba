"""The steps of time within which a log's rows are summed."""

import math
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.errors import InputError, quote

Step: TypeAlias = str | float  # EXACT, ALL, one of SECONDS, or a length where the times are numbers
EXACT = "moment"
ALL = "all"
SECONDS = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": 86_400,
    "week": 7 * 86_400,
    "month": 28 * 86_400,
    "year": 365 * 86_400,
}
_SHORT = {
    "1s": "second",
    "1min": "minute",
    "1h": "hour",
    "1d": "day",
    "1w": "week",
    "1m": "month",
    "1y": "year",
}


def checked_step(asked: str, has_dates: bool) -> Step:
    word = asked.strip().lower()
    word = _SHORT.get(word, word.removesuffix("s"))
    if word in (EXACT, ALL) or (has_dates and word in SECONDS):
        return word
    if has_dates:
        raise InputError(f"A step is one of {', '.join(SECONDS)}, {EXACT} or {ALL}, and not {quote(asked)}.")
    try:
        length = float(asked)
    except ValueError:
        length = 0
    if not 0 < length < math.inf:
        raise InputError(f"The log's times are numbers, so a step is one above 0, and not {quote(asked)}.")
    return length


def usual_steps(has_dates: bool) -> list[Step]:
    """Return the steps among which one is chosen, the finest first."""
    if has_dates:
        return ["hour", "day", "week", "month", "year"]
    return [10.0**power for power in range(19)]


def offered_steps(has_dates: bool) -> list[str]:
    """Return the steps that a menu lists."""
    numbers = [str(10**power) for power in range(10)]
    return [EXACT, *(SECONDS if has_dates else numbers), ALL]


def length_of(step: Step) -> float:
    """Return about how long a step is, in seconds if it is of dates."""
    return SECONDS[step] if isinstance(step, str) else step


def start_in_sql(column: str, step: Step) -> str:
    """Return the SQL for the start of the step in which a time lies."""
    if step == EXACT:
        return column
    if isinstance(step, str):
        return f"CAST(date_trunc('{step}', {column}) AS TIMESTAMP)"
    return f"floor({column} / {step!r}::DOUBLE) * {step!r}::DOUBLE"


def step_of_each(times: pa.ChunkedArray, step: Step) -> pa.ChunkedArray:
    """Return values that are equal for the times that ``start_in_sql`` puts into one step."""
    if isinstance(step, str):
        return pc.floor_temporal(times, unit=step)
    return pc.floor(pc.divide(times.cast(pa.float64(), safe=False), step))
