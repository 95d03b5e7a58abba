"""The steps of time by which a log was summed. A window that began within one would miscount its rows."""

import numpy as np

from nodelens.algorithms.core.arrays import Array

_UNITS = {"second": "s", "minute": "m", "hour": "h", "day": "D", "week": "W", "month": "M", "year": "Y"}
_TO_MONDAY = np.timedelta64(4, "D")  # NumPy's weeks start on a Thursday, as 1970 did


def step_in_words(step: str | float) -> str:
    """Return a step as ``Roles.step`` has it: a unit of dates, or a length where the times are numbers."""
    return step if isinstance(step, str) else f"step of {step:,.10g}"


def length_in(words: str) -> float:
    """Return the length of a step of numbers."""
    return float(words.removeprefix("step of ").replace(",", ""))


def starts_of_steps(ticks: Array, words: str) -> Array:
    """Return the tick at which the step of each of these starts."""
    if words not in _UNITS:
        steps = ticks / length_in(words)
        is_a_start = np.isclose(steps, np.rint(steps), rtol=1e-13)  # three tenths over a tenth is not quite 3
        return np.where(is_a_start, ticks, np.floor(steps) * length_in(words))
    shift = _TO_MONDAY * (words == "week")
    moments = ticks.astype(np.int64).view("M8[us]") - shift
    return (moments.astype(f"M8[{_UNITS[words]}]").astype("M8[us]") + shift).view(np.int64).astype(float)
