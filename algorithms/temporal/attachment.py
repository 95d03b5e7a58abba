"""Whether new ties go to nodes that have many already, as the graph really grew."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.temporal.snapshots import edges_in_time

_LEAST_CHOICES = 30
_LARGEST_EXPONENT = 4.0  # of exponents, either way


@kernel
def _replay(ends: Array, starts: Array, n: int, powers: Array) -> tuple[Array, Array, Array]:
    """Replay the new ties in order, and measure how well an exponent α explains their ends.

    Ties of one moment all see the degrees from before it. ``powers`` has k^α (ln k)^j in its column j.
    Returns the choices, the slope and the curvature of the log-likelihood; and by degree, how often one was
    chosen, and how often it would have been by an even draw.
    """
    degrees = np.zeros(n, np.int64)
    totals = np.zeros(3)
    fit = np.zeros(3)
    chosen = np.zeros(len(powers))
    even = np.zeros(len(powers))
    holders = np.zeros(len(powers))
    since = np.zeros(len(powers))
    present = 0
    clock = 0.0
    first = 0
    while first < len(starts):
        last = first + 1
        while last < len(starts) and starts[last] == starts[first]:
            last += 1
        for node in ends[2 * first : 2 * last]:
            if degrees[node]:
                mean = totals[1] / totals[0]
                fit[0] += 1
                fit[1] += np.log(degrees[node]) - mean
                fit[2] += totals[2] / totals[0] - mean**2
                chosen[degrees[node]] += 1
                clock += 1 / present
        for node in ends[2 * first : 2 * last]:
            present += degrees[node] == 0
            for degree, gain in ((degrees[node], -1), (degrees[node] + 1, 1)):
                even[degree] += holders[degree] * (clock - since[degree])
                holders[degree], since[degree] = holders[degree] + gain, clock
                for power in range(3):
                    totals[power] += gain * powers[degree, power]
            degrees[node] += 1
        first = last
    return fit, chosen, even + holders * (clock - since)


@dataclass(frozen=True)
class Attachment:
    exponent: float  # α: a node of degree k gains ties in proportion to k^α
    error: float  # its standard error
    choices: int  # ends of new ties that had a tie before
    curve: pd.DataFrame  # by ``degree``: the ties ``gained``, and their ``rate`` over that of an even draw


def attachment(graph: Graph) -> Attachment:
    """Return the likeliest exponent of attachment, over each end of each new tie that had a tie before.

    It is 0 if degree doesn't matter, and 1 in the Barabási–Albert model. Arrows and repeats are ignored.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Attachment
        The exponent, its error, and the gains by degree.

    References
    ----------
    Barabási and Albert (1999). Emergence of scaling in random networks.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> round(alg.attachment(alg.school_day()).exponent)
    -1
    """
    graph.roles.check_own_times("Replaying the growth")
    edges = edges_in_time(graph)
    starts = graph.timeline.chronology.starts
    tails = graph.sources[edges]
    heads = graph.targets[edges]
    is_new = ~pd.Index(Records(tails, heads, pd.DataFrame()).pair_keys(False)).duplicated() & (tails != heads)
    ends = np.c_[tails[is_new], heads[is_new]].ravel()
    starts = starts[is_new]
    logs = np.log(np.maximum(np.arange(np.bincount(ends, minlength=1).max() + 1), 1))
    exponent = 0.5
    for _ in range(40):  # Newton's method, on a likelihood with one peak
        progress.report()
        powers = np.exp(exponent * logs)[:, None] * logs[:, None] ** np.arange(3)
        powers[0] = 0
        (choices, slope, curvature), chosen, even = _replay(ends, starts, graph.n, powers)
        if choices < _LEAST_CHOICES or not curvature > 1e-6:
            raise InputError(
                f"This needs {_LEAST_CHOICES} new ties to nodes that had ties before, of differing degree."
            )
        before = exponent
        exponent = float(
            np.clip(exponent + np.clip(slope / curvature, -0.5, 0.5), -_LARGEST_EXPONENT, _LARGEST_EXPONENT)
        )
        if abs(exponent - before) < 1e-6:
            break
    degrees = np.arange(1, len(chosen))
    sums = (
        pd.DataFrame({"gained": chosen[1:], "even": even[1:], "weighted": even[1:] * degrees})
        .groupby((2 * np.log2(degrees)).astype(int))
        .sum()
    )
    sums = sums[sums["gained"] > 0]
    curve = pd.DataFrame(
        {
            "degree": sums["weighted"] / sums["even"],
            "gained": sums["gained"].astype(int),
            "rate": sums["gained"] / sums["even"],
        }
    )
    return Attachment(exponent, float(curvature**-0.5), int(choices), curve.reset_index(drop=True))
