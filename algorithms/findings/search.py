"""Asks every question, and keeps the answers that are most worth knowing."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from nodelens.algorithms import progress
from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.findings import faults, plain_to_see
from nodelens.algorithms.findings.beyond_degrees import beyond_degrees
from nodelens.algorithms.findings.finding import Finding, Inquiry
from nodelens.algorithms.graph import Graph

Question = Callable[[Inquiry], Iterator[Finding]]
_QUICK: list[Question] = [faults.placeholders, plain_to_see.hubs, plain_to_see.mixing]
_SLOW: list[Question] = [faults.duplicates, plain_to_see.signs, plain_to_see.change]
_FEWEST_EDGES = 5


def findings(graph: Graph, thorough: bool = True, most: int = 8, seed: int = 0) -> list[Finding]:
    """What is most worth knowing about a graph, the most telling first. Each prints as a few sentences.

    A claim of structure must beat its null model at p < 0.01, times the number of questions asked, and be
    large enough to matter. If none does, a finding says so. Without ``thorough``, only the quick questions
    are asked.

    Parameters
    ----------
    graph : Graph
        The network.
    thorough : bool, default True
        Whether to ask the slow questions too.
    most : int, default 8
        How many to keep.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    list[Finding]
        The findings.

    Examples
    --------
    >>> findings(Graph(range(30), [0] * 29, range(1, 30)))[0].title
    'One hub'
    """
    inquiry, found = Inquiry(graph, whole_number("seed", seed)), list[Finding]()
    if graph.m < _FEWEST_EDGES:
        return [
            Finding(
                "nothing",
                "Too small to tell",
                "Any pattern in so few edges could be chance.",
                f"it takes {_FEWEST_EDGES}",
                1,
            )
        ]
    questions = [*_QUICK, *_SLOW] if thorough else _QUICK
    for done, question in enumerate(questions):
        with (
            progress.stage(0.3 * done / len(questions), 0.3 * (done + 1) / len(questions)),
            suppress(InputError),
        ):
            found += question(inquiry)  # it refuses a graph that it doesn't apply to
    if thorough:
        with progress.stage(0.3, 1):
            found += beyond_degrees(inquiry)
        if all(one.p_value is None for one in found):
            said = "Its groups, hubs and triangles are about those of a random graph"
            said += ", and no column says who ties with whom." if inquiry.columns else "."
            found.append(
                Finding(
                    "nothing",
                    "There is little to find",
                    said,
                    f"{inquiry.questions} questions were asked",
                    0.9,
                )
            )
    return sorted(found, key=lambda one: -one.interest)[: whole_number("most", most, 1)]
