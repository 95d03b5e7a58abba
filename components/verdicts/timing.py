"""Verdicts on a graph's times, against shuffled ones, and on forecasts."""

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import counted
from nodelens.algorithms.evidence import CLEAR, DOUBTFUL, Comparison
from nodelens.algorithms.temporal.attachment import Attachment
from nodelens.algorithms.temporal.forecast import SCORES
from nodelens.algorithms.times.dates import date_texts, time_text
from nodelens.components.verdicts.wording import TOO_CLOSE

_NAMED_CHANGES = 4


def read_trend(title: str, table: pd.DataFrame, name: str, shuffles: int) -> str:
    """Return a sentence on whether a figure differs from that under shuffled times.

    A few windows stand out by chance, so it takes several.
    """
    rows = table.loc[table["records"] > 0, [name, f"{name} shuffled", f"{name} sd"]].dropna()
    found = [
        Comparison.with_ensemble(own, mean, spread, shuffles)
        for own, mean, spread in rows.to_numpy().tolist()
    ]
    counts = {"higher": sum(one.is_above for one in found), "lower": sum(one.is_below for one in found)}
    if sum(counts.values()) < max(2, 0.15 * len(found)):
        return f"{title}: in nearly every window, about what shuffled times give."
    sides = " and ".join(f"{word} in {count:,}" for word, count in counts.items() if count)
    return f"{title}: compared with shuffled times, clearly {sides} of {counted(len(found), 'window')}."


def read_changes(changes: pd.DataFrame) -> str:
    found = changes[changes["is_change"]]
    if len(changes) < 5:
        return "There are too few windows to tell when the structure changes."
    if found.empty:
        return "There is no sudden change: at no moment do clearly more ties come or go than usual."
    times = found.nsmallest(_NAMED_CHANGES, "p_value")["time"].sort_values()
    texts = ", ".join(date_texts(times) if times.dtype.kind == "M" else map(time_text, times))
    return (
        f"Unusually many ties change at {counted(len(found), 'moment')}, "
        f"dotted in the chart{'. The clearest' * (len(found) > _NAMED_CHANGES)}: {texts}."
    )


def _beside_shuffled(found: Comparison, matters: float, more: str, less: str, same: str) -> str:
    if found.is_too_close_to_call:
        return f"{same}: a difference is {TOO_CLOSE}."
    if not found.is_clear or abs(found.difference) < matters:
        return f"{same}."
    return f"{more if found.is_above else less}."


def read_timing(timing: dict[str, Comparison]) -> str:
    said = []
    if found := timing.get("burstiness"):
        said.append(
            _beside_shuffled(
                found,
                0.02,
                "Nodes act in bursts, beyond the rhythm that all share",
                "Nodes act more evenly than under shuffled times",
                "Nodes are about as bursty as under shuffled times",
            )
        )
    else:
        said.append("No node has the three records that burstiness needs.")
    if (found := timing.get("duration")) and (found.observed or found.expected):
        said.append(
            _beside_shuffled(
                found,
                0.05 * found.expected,
                "Ties last longer than by chance",
                "A pair's records lie closer together than by chance, so ties come and go",
                "Ties last about as long as by chance",
            )
        )
    elif found:
        said.append("Each tie is a single moment.")
    return " ".join(said)


def read_attachment(found: Attachment, shuffled: Attachment) -> str:
    from_none, from_linear = (Comparison.with_error(found.exponent, value, found.error) for value in (0, 1))
    if not from_none.is_clear:
        if from_none.is_too_close_to_call:
            return f"Whether degree matters is {TOO_CLOSE}."
        return "New ties show no clear preference for any degree."
    if from_none.is_below:
        return "New ties go more often to nodes that have few."
    if not from_linear.is_clear:
        strength = "about in proportion"
    elif from_linear.is_above:
        strength = "more than in proportion"
    else:
        strength = "but less than in proportion"
    said = f"New ties go more often to nodes that have many, {strength}."
    if not Comparison.with_error(
        found.exponent, shuffled.exponent, np.hypot(found.error, shuffled.error)
    ).is_above:
        said += " Shuffled times show as much, so some nodes may simply be more active all along."
    return said


def read_forecast(table: pd.DataFrame) -> tuple[str, str]:
    """Return a title and the sentence that follows it. The rival is the best of the simple rules."""
    learned = table.loc["learned"]
    best = table["ap"].drop("learned").idxmax()
    rival = table.loc[best]
    figures = (
        f"average precision {learned['ap']:.3f}, "
        f"against {rival['ap']:.3f} for the best simple rule, “{SCORES[best]}”"
    )
    if not (learned["auc"] > 0.5 and learned["chance_p_value"] < CLEAR):
        return "Not clearly better than guessing", f"On the later records, it has {figures}."
    is_ahead = learned["ap"] > rival["ap"]
    both_figures_agree = is_ahead == (learned["auc"] > rival["auc"])
    if rival["gain_p_value"] < CLEAR and both_figures_agree:
        if is_ahead:
            title = "It beats every simple rule"
        else:
            title = "A simple rule does better"
    elif rival["gain_p_value"] < DOUBTFUL:
        title = f"Against the best simple rule, it is {TOO_CLOSE}"
    else:
        title = "No clear lead for it, or for the best simple rule"
    said = f"On the last {counted(int(learned['records']), 'record')}, it has {figures}."
    if not np.isnan(learned["ap_known"]):
        said += (
            " Among targets that the source has had before, which is harder, "
            f"it has {learned['ap_known']:.3f}, "
            f"and the best simple rule {table['ap_known'].drop('learned').max():.3f}."
        )
    return title, said
