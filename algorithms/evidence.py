"""Whether a difference is more than chance. Every verdict in the dashboard rests on a ``Comparison``."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

# Two p-values. A page makes several comparisons at once, so the first is strict.
CLEAR = 0.002
DOUBTFUL = 0.05
_HALF_A_COUNT = 0.5


@dataclass(frozen=True)
class Comparison:
    """A value beside what chance gives."""

    observed: float
    expected: float
    spread: float  # the standard deviation of chance's values
    p_value: float  # of a difference this large, either way

    def __post_init__(self) -> None:
        for name, value in vars(self).items():  # NumPy's numbers would give NumPy's truths
            object.__setattr__(self, name, float(value))

    @classmethod
    def with_error(
        cls, observed: float, expected: float, error: float, freedom: float = np.inf
    ) -> "Comparison":
        """Compare a value with its expectation by Student's t.

        ``error`` is the standard error of the difference.
        """
        if np.isclose(observed, expected, 1e-9, 1e-12):
            return cls(observed, expected, error, 1.0)
        if not (error >= 0 and freedom >= 1):  # too few draws to know the spread
            return cls(observed, expected, error, DOUBTFUL / 2)
        t = abs(observed - expected) / error if error else np.inf
        return cls(observed, expected, error, float(2 * special.stdtr(min(freedom, 1e6), -t)))

    @classmethod
    def with_ensemble(cls, observed: float, mean: float, spread: float, draws: int) -> "Comparison":
        """Compare a value with random draws, by asking whether it could be one more of them.

        A count may be off by one, even if none of the draws was.
        """
        is_a_count = observed % 1 == 0 and max(observed, mean) >= 1 and round(mean * draws, 6) % 1 == 0
        least_error = _HALF_A_COUNT if is_a_count else 0
        error = max(spread * np.sqrt(1 + 1 / draws), least_error)
        return replace(cls.with_error(observed, mean, error, draws - 1), spread=spread)

    @classmethod
    def with_draws(cls, observed: float, draws: ArrayLike) -> "Comparison":
        drawn = pd.Series(draws, dtype=float)
        return cls.with_ensemble(float(observed), drawn.mean(), drawn.std(), len(drawn))

    @classmethod
    def of_row(cls, row: pd.Series) -> "Comparison":
        """Return the comparison for one row of the result of ``against_null_models``."""
        return cls.with_ensemble(row["observed"], row["mean"], row["sd"], int(row["graphs"]))

    @classmethod
    def of_gains(cls, gains: ArrayLike, least_spread: float = 0) -> "Comparison":
        """Compare paired differences with 0.

        ``least_spread`` guards against a few differences that happen to agree.
        """
        found = pd.Series(gains, dtype=float).dropna()
        if found.empty:
            return cls(0.0, 0.0, 0.0, 1.0)
        error = np.hypot(found.std(), least_spread / np.sqrt(len(found))) / np.sqrt(len(found))
        return cls.with_error(found.mean(), 0, error, len(found) - 1)

    @classmethod
    def of_shares(cls, share: float, other: float, count: int) -> "Comparison":
        """Compare two accuracies, each measured on ``count`` cases."""
        pooled = (share + other) / 2
        return cls.with_error(share, other, np.sqrt(2 * pooled * (1 - pooled) / max(count, 1)))

    @property
    def is_clear(self) -> bool:
        return self.p_value < CLEAR

    @property
    def is_above(self) -> bool:
        return self.is_clear and self.observed > self.expected

    @property
    def is_below(self) -> bool:
        return self.is_clear and self.observed < self.expected

    @property
    def is_too_close_to_call(self) -> bool:
        """Whether the difference is suggestive, and no more."""
        return CLEAR <= self.p_value < DOUBTFUL

    @property
    def difference(self) -> float:
        return self.observed - self.expected

    @property
    def ratio(self) -> float:
        return self.observed / self.expected if self.expected else np.inf
