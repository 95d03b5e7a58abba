"""The ways in which a model gives no estimates, each in plain words with what to try."""

from collections.abc import Sequence

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.ties.statistics import DEGREES, RETURNED, Statistic


class NoEstimates(InputError):
    """The model can't be fitted to this graph."""


def separated(labels: Sequence[str]) -> NoEstimates:
    return NoEstimates(
        f"There are no estimates, as the model is separated: by {column_names.listed(list(labels))}, "
        "some pairs "
        "are always tied or never, so an odds ratio would be 0 or infinite. "
        "Leave that term out, or join its rare values with others."
    )


def at_an_extreme(label: str, how: str) -> NoEstimates:
    return NoEstimates(
        f"There are no estimates, as the model is separated: the network {how} {quote(label)} counts, "
        "so its odds ratio would be 0 or infinite. Leave that term out."
    )


def redundant(labels: Sequence[str]) -> NoEstimates:
    listed = column_names.listed(list(labels))
    if len(labels) == 1:
        return NoEstimates(f"There are no estimates, as {listed} applies to no pair. Leave it out.")
    return NoEstimates(
        f"There are no estimates, as {listed} say the same about every pair, and can't be told apart. "
        "Leave one of them out."
    )


def _what_to_try(statistics: Sequence[Statistic]) -> str:
    suspects = [one for one in statistics if one.of_the_graph and one.of_the_graph[0].form != RETURNED]
    if unbounded := [
        one.name
        for one in suspects
        if one.name.startswith(("triangle", "ttriple", "ctriple", "twopath")) or "star" in one.name
    ]:
        return (
            f"With {column_names.listed(unbounded)}, ties breed more ties without end. Use "
            "gwesp(0.25, fixed=TRUE) for triangles, and gwdegree(0.5, fixed=TRUE) for stars."
        )
    if any(one.of_the_graph[0].form != DEGREES for one in suspects):
        return (
            "Try a smaller decay, add columns that explain the groups or the hubs, "
            f"or leave out {column_names.listed([one.words.label for one in suspects])}."
        )
    return "Try fewer terms."


def degenerate(statistics: Sequence[Statistic], symptom: str) -> NoEstimates:
    return NoEstimates(
        f"There are no estimates, as the model is degenerate: {symptom}. {_what_to_try(statistics)}"
    )


def not_converged(statistics: Sequence[Statistic]) -> NoEstimates:
    return NoEstimates(
        "There are no estimates, as the fit has not converged: the simulated networks change too slowly "
        f"to settle around this one. {_what_to_try(statistics)}"
    )
