"""Verdicts on predictions, against guessing and against each other."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.labels.evaluate import TrackRecord
from nodelens.algorithms.labels.intervals import FEWEST, Intervals
from nodelens.algorithms.links.evaluate import LinkTrial
from nodelens.algorithms.links.scores import SCORES
from nodelens.components.results.numbers import percent
from nodelens.components.verdicts.wording import TOO_CLOSE

_MATTERS = 0.02  # of accuracy


def against_guessing(record: TrackRecord) -> str:
    """Return the end of a sentence that starts with "it", on whether a method beats guessing."""
    gain = Comparison.of_gains(record.gains, least_spread=0 if record.numeric else 1)
    guess = f"always guessing {'the mean' if record.numeric else 'the commonest class'}"
    if gain.is_above:
        return f"beats {guess}"
    if gain.difference > 0:
        return f"is {TOO_CLOSE} against {guess}"
    return f"does not beat {guess}"


def read_confidence(reliability: pd.DataFrame | None) -> str:
    if reliability is None:
        return "Confidence is the winning class's share: there are too few labels to make it a chance."
    count = reliability["labels"].sum()
    accuracy = reliability["accuracy"] @ reliability["labels"] / count
    margin = 200 * np.sqrt(max(accuracy * (1 - accuracy), 1 / count) / count)
    said = f"Confidence is the chance of being right, as measured on {count:,} hidden labels"
    if margin > 5:
        return f"{said}. Those are few, so all confidences may be off by {margin:.0f} points."
    return f"{said}."


def read_leader(scores: pd.Series, errors: pd.Series, guessing: float, lower_is_better: bool) -> str:
    """Return a clause on which method leads. ``scores`` and their standard ``errors`` go by title."""
    best, *others = scores.sort_values(ascending=lower_is_better, kind="stable").index
    if scores[best] >= guessing if lower_is_better else scores[best] <= guessing:
        return "no method beats guessing"
    close = [
        other
        for other in others
        if not Comparison.with_error(
            scores[best], scores[other], np.hypot(errors[best], errors[other])
        ).is_clear
    ]
    if not close:
        return f"{best} does best"
    rivals = close[0] if len(close) == 1 else f"{len(close)} others"
    return f"{best} is ahead, but against {rivals} that is {TOO_CLOSE}"


def _does_well(accuracy: float, guessing: float) -> bool:
    return accuracy >= (1 + guessing) / 2


def read_bases(draws: pd.DataFrame, shown: Mapping[str, float]) -> str:
    """Return a sentence on which basis of functions classifies better.

    ``draws`` is from ``accuracies_by_draw``, and ``shown`` has the accuracies with the labels on show.
    """
    if len(draws) < 3:
        return "Too few points have a class to judge the two."
    means = draws.mean()
    over = (
        f"Over {len(draws)} other draws of the labels, they average {percent(means['eigenfunctions'])} and "
    )
    over += f"{percent(means['landmarks'])}, where guessing gets {percent(means['guessing'])}."
    good = {
        name: _does_well(min(means[name], accuracy), means["guessing"])
        and Comparison.of_gains(draws[name] - draws["guessing"]).is_above
        for name, accuracy in shown.items()
    }
    gain = Comparison.of_gains(draws["landmarks"] - draws["eigenfunctions"])
    if not any(good.values()):
        return f"Neither finds the classes reliably with these labels. {over}"
    if good["landmarks"] and gain.is_above and gain.difference > _MATTERS:
        return f"Landmarks follow the shape. Eigenfunctions see one coordinate at a time, and miss it. {over}"
    if good["eigenfunctions"] and gain.difference <= _MATTERS:
        return f"Functions of one coordinate at a time are enough here. {over}"
    return f"Which is better is {TOO_CLOSE}. {over}"


def read_stream(online: Array, nearest: Array, guessing: float) -> str:
    """Return a sentence on whether the unlabelled points help.

    The first two say for each scored point whether that learner was right.
    """
    gain = Comparison.of_gains(online.astype(float) - nearest, least_spread=1)
    if not Comparison.of_shares(max(online.mean(), nearest.mean()), guessing, len(online)).is_above:
        return "Neither learner clearly beats always guessing the commonest class."
    if abs(gain.difference) <= _MATTERS:
        return "The unlabelled points add little here."
    if not gain.is_clear:
        return f"Whether the unlabelled points help is {TOO_CLOSE}."
    return "The unlabelled points " + ("carry the labels further." if gain.is_above else "mislead here.")


def read_boundaries(with_graph: float, plain: float, tested: int) -> str:
    gain = Comparison.of_shares(with_graph, plain, tested)
    if abs(gain.difference) <= _MATTERS:
        return "The graph makes little difference here."
    if gain.is_above:
        return "The graph helps: the boundary keeps to the gaps between the points."
    if gain.is_below:
        return "The graph misleads here: the classes touch, or its weight is too high."
    return f"Whether the graph helps is {TOO_CLOSE}."


def read_link_trial(trial: LinkTrial) -> tuple[str, str]:
    """Return an answer, and its reason."""
    if not trial.recommended:
        return "No score is clearly better than chance", "Don't trust the predictions on this graph."
    row = trial.table.loc[trial.recommended]
    return (
        f"Use {SCORES[trial.recommended].title}",
        f"It put a hidden edge above an absent pair {percent(row['auc'])} of the time, and "
        f"{percent(row['precision'])} of its best {trial.k:,} were hidden edges. ",
    )


def read_intervals(intervals: Intervals | None) -> str:
    if intervals is None:
        return f"With {FEWEST} known numbers that reach each other, each prediction would get an interval."
    return (
        f"The true number should lie between low and high {intervals.level:.0%} of the time. It did for "
        f"{intervals.coverage:.0%} of {intervals.tested:,} hidden numbers. "
        "That holds for gaps that are like the "
        "known nodes, and over them all: the interval is equally wide everywhere."
    )
