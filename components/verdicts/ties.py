"""Sentences about models of ties, and about positions."""

import numpy as np
import pandas as pd

from nodelens.algorithms.discovery.finding import listed
from nodelens.algorithms.evidence import DOUBTFUL, Comparison
from nodelens.algorithms.positions.core_periphery import CorePeriphery
from nodelens.algorithms.positions.roles import Roles
from nodelens.algorithms.ties.ergm import TieModel
from nodelens.algorithms.ties.qap import Qap
from nodelens.components.results.numbers import number, percent
from nodelens.components.verdicts.wording import TOO_CLOSE, otherwise

_MATTERS = 0.05  # a gain in fit, as Findings asks too
_OUTSIDE = 0.15  # of a statistic's values. About 0.05 would be, if the model had made the network


def odds_ratios(fit: TieModel) -> pd.DataFrame:
    """Return each term's odds ratio with its low and high end, for a round amount of its column."""
    units = [one.words.unit for one in fit.model.statistics]
    margins = np.outer(fit.table["se"], [0, -1.959964, 1.959964])
    logarithms = (fit.table[["estimate"]].to_numpy() + margins) * np.c_[units]
    return pd.DataFrame(np.exp(logarithms.clip(-700, 700)), fit.table.index, ["odds_ratio", "low", "high"])


def odds_texts(ratio: float, low: float, high: float) -> tuple[str, str]:
    """Return an odds ratio and its interval, with enough digits to tell either end from 1."""
    nearest = min(abs(low - 1), abs(high - 1))
    places = int(np.clip(np.ceil(-np.log10(max(nearest, 1e-6))), 2, 6))
    texts = [f"{one:.{places}f}" if 0.1 < one < 10 else number(one) for one in (ratio, low, high)]
    return texts[0], f"{texts[1]} to {texts[2]}"


def read_terms(fit: TieModel) -> list[str]:
    """Return a sentence for each term but the baseline."""
    said = []
    for statistic, (ratio, low, high) in zip(fit.model.statistics, odds_ratios(fit).to_numpy(), strict=True):
        words = statistic.words
        size, interval = odds_texts(ratio, low, high)
        if statistic.name == "edges":
            continue
        if low <= 1 <= high:
            said.append(
                f"{words.label}: no clear effect, as the odds ratio of {size} could be from {interval}."
            )
        elif words.cause:
            said.append(f"{words.cause} multiplies the odds of a tie by {size} ({interval}).")
        else:
            meaning = words.if_positive if ratio > 1 else words.if_negative
            said.append(f"{meaning} The odds ratio is {size} ({interval}) for each unit of its count.")
    return said


def read_fit(table: pd.DataFrame) -> tuple[bool, str]:
    """Return whether the real counts of one statistic lie among the simulated ones, and that in words."""
    outside = int(((table["observed"] < table["low"]) | (table["observed"] > table["high"])).sum())
    return outside <= max(_OUTSIDE * len(table), 1), f"{outside} of {len(table)} outside the band"


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def read_qap(found: Qap) -> list[str]:
    """Return a sentence for each predictor."""
    outcome, _, *labels = found.labels
    rest = "Holding the rest equal, " if len(labels) > 1 else ""
    said = []
    for label, row in zip(labels, found.table[1:].itertuples(), strict=True):
        if row.p_value >= DOUBTFUL:
            said.append(f"{rest}“{label}” shows no clear link with “{outcome}” ({p_text(row.p_value)}).")
        else:
            way = "goes with" if row.estimate > 0 else "goes against"
            said.append(f"{rest}“{outcome}” {way} “{label}” ({p_text(row.p_value)}).")
    return said


def _beyond_degrees(chance: Comparison | None, above: str, what: str) -> str:
    if chance is None:
        return ""
    if chance.is_above:
        return (
            above
            if chance.difference >= _MATTERS
            else "That is only a little beyond what the degrees alone give."
        )
    if chance.is_below:
        return f"Random graphs with these degrees have {what} that fit better."
    alike = f"Random graphs with these degrees have {what} that fit about as well."
    return otherwise(chance, alike, "Whether that is more than the degrees explain")


def read_core(found: CorePeriphery) -> str:
    inside, outside = np.diag(found.image)
    verdict = _beyond_degrees(found.chance, "The split is sharper than the degrees alone explain.", "cores")
    return (
        f"In the core, {percent(inside)} of the possible ties are there, and in the periphery "
        f"{percent(outside)}. {verdict}"
    )


def read_roles(found: Roles) -> str:
    verdict = _beyond_degrees(found.chance, "That is more than the degrees alone explain.", "roles")
    return f"The roles explain {percent(found.fit)} of the variance in who is tied. {verdict}"


def read_centralisation(by_chance: dict[str, Comparison]) -> str:
    above = [name for name, one in by_chance.items() if one.is_above]
    below = [name for name, one in by_chance.items() if one.is_below]
    said = [
        f"By {listed(names)}, it is {how} centralised than random graphs of its size."
        for names, how in ((above, "more"), (below, "less"))
        if names
    ]
    if unsure := [name for name, one in by_chance.items() if one.is_too_close_to_call]:
        said.append(f"By {listed(unsure)}, any difference from chance is {TOO_CLOSE}.")
    return " ".join(said) or "By no measure does it clearly differ from random graphs of its size."
