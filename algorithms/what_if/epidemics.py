"""Many outbreaks, and whom it pays to protect."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, bad_parameter, counted, one_of, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, spans
from nodelens.algorithms.temporal.steps import DAY, main_span
from nodelens.algorithms.what_if import outbreaks
from nodelens.algorithms.what_if.outbreaks import Infections
from nodelens.algorithms.what_if.rankings import RANKINGS, ranked

MODELS = ("SIR", "SI", "SIS")
_MOMENTS = 201
_SIS_PERIODS = 20  # mean illnesses, for which it runs unless told
_MOST_CHANCE = 0.99  # that an edge passes it on. Certainty would take an endless rate
Outbreak = Callable[[Array, Array, np.random.Generator], Infections]


class _Contagion(NamedTuple):
    outbreak: Outbreak
    rate: float
    r0: float  # what that rate amounts to


@dataclass(frozen=True, repr=False)
class Epidemic(Shown):
    # By ``time``: the ``low``, ``median``, ``high`` and ``mean`` number ill, and ``reached``.
    curve: pd.DataFrame
    sizes: pd.Series  # for each run, the nodes that were ever ill
    risk: pd.Series  # for each node, the share of runs in which it was
    example: pd.DataFrame  # the run of median size: the node, start and end of each infection, by ``moment``
    rate: float
    peaks: pd.Series  # for each run, the most nodes that were ill at once
    r0: float  # the R₀ that ran. It is below the one asked for if the graph has too few ties for that

    def _headline(self) -> str:
        runs = counted(len(self.sizes), "run")
        ill = f"a median of {self.sizes.median():,.0f} of {len(self.risk):,} nodes ever ill"
        return f"{ill}, in {runs} at R₀ = {self.r0:.3g}"

    def _table(self) -> pd.DataFrame:
        return self.curve


def onward_ties(graph: Graph) -> float:
    """Return the mean number of ties along which a new case can pass it on."""
    starts, neighbours, _ = graph.adjacency("out")
    return float(np.diff(starts)[neighbours].mean() - (not graph.directed))


def _on_the_graph(
    graph: Graph, model: str, r0: float, given_rate: float | None, duration: float, until: float | None
) -> _Contagion:
    starts, neighbours, _ = graph.adjacency("out")
    onward = onward_ties(graph)
    if given_rate is None:
        chance = min(r0 / max(onward, 1e-9), _MOST_CHANCE)
        rate = chance / (1 - chance) / duration
    else:
        rate = given_rate
        chance = rate * duration / (1 + rate * duration)
    if model == "SIS":
        assert until
        limits.check("events in a run", until * (rate * len(neighbours) + graph.n / duration), limits.EVENTS)
    spread = outbreaks.again_and_again if model == "SIS" else outbreaks.once_each
    recovery = (model != "SI") / duration

    def outbreak(firsts: Array, is_safe: Array, rng: np.random.Generator) -> Infections:
        return spread(starts, neighbours, firsts, is_safe, rate, recovery, until or np.inf, rng)

    return _Contagion(outbreak, rate, chance * onward)


def _along_records(
    graph: Graph, model: str, r0: float, rate: float | None, duration: float | None
) -> _Contagion:
    graph.roles.check_own_times("An epidemic along the records")
    rows, moments, _ = graph.timeline.chronology
    first, last, _ = main_span(graph)
    records = graph.record_arrays
    kept = (moments >= first) & (moments <= last)
    tails = records.sources[rows[kept]]
    heads = records.targets[rows[kept]]
    moments = moments[kept] - first
    span = last - first or 1
    ticks_per_unit = DAY if graph.timeline.has_dates else 1
    ticks = span / 5 if duration is None else duration * ticks_per_unit
    ends = (tails, heads) if graph.directed else (np.r_[tails, heads],) * 2
    onward_records = np.bincount(ends[0], minlength=graph.n)[ends[1]].sum() / max(len(ends[1]), 1)
    while_ill = onward_records * min(ticks / span, 1)
    if rate is None:
        rate = min(r0 / max(while_ill, 1e-9), 1)
    chance = real_number("rate", rate, 0, 1)
    recovery = (model != "SI") / ticks

    def outbreak(firsts: Array, is_safe: Array, rng: np.random.Generator) -> Infections:
        return outbreaks.along_records(
            tails, heads, moments, graph.directed, firsts, is_safe, chance, recovery, model == "SIS", rng
        )

    return _Contagion(outbreak, chance, float(chance * while_ill))


def _peak(infections: Infections) -> int:
    """Return the most nodes that are ill at once. That number rises only when an illness starts."""
    _, starts, ends = infections
    ended = np.searchsorted(np.sort(ends), np.sort(starts), "right")
    return int((np.arange(1, len(starts) + 1) - ended).max(initial=0))


def _counts(infections: Infections, grid: Array) -> Array:
    """Return, at each time, the number of nodes that are ill, and of those that have ever been."""
    nodes, starts, ends = infections
    began, ended = (np.searchsorted(np.sort(times), grid, "right") for times in (starts, ends))
    is_first = ~pd.Index(nodes).duplicated()
    ever_ill = began if is_first.all() else np.searchsorted(starts[is_first], grid, "right")
    return np.stack([began - ended, ever_ill])


def epidemic(
    graph: Graph,
    model: str = "SIR",
    *,
    r0: float = 2.5,
    rate: float | None = None,
    duration: float | None = None,
    sources: int | Iterable[Hashable] = 5,
    protected: Iterable[Hashable] = (),
    timed: bool = False,
    until: float | None = None,
    runs: int = 100,
    seed: int = 0,
) -> Epidemic:
    """Run an epidemic on the graph many times, and return its curve and each node's risk.

    In "SIR" a node recovers for good, in "SIS" it can fall ill again, and in "SI" it never recovers. An ill
    node infects each neighbour at ``rate``, and stays ill for a random time of mean ``duration``, by default
    1. Without a rate, it is such that a typical case would cause ``r0`` more in a random graph of these
    degrees. No case can cause more than it has ties, so the result's ``r0`` says what was reached.
    ``sources`` are the ids of the first cases, or how many to draw. Arrows are followed, and weights ignored.
    SIS ends at ``until``, by default after 20 durations.

    If ``timed``, each record passes it on with the probability ``rate``, at its start. ``duration`` is then
    in days or the times' own numbers, and by default a fifth of the log.

    Parameters
    ----------
    graph : Graph
        The network.
    model : str, default "SIR"
        "SIR", "SIS" or "SI".
    r0 : float, default 2.5
        The cases that a typical one would cause.
    rate : float, optional
        Of infection along an edge, in the place of ``r0``.
    duration : float, optional
        The mean length of an illness.
    sources : int or list of ids, default 5
        The first cases' ids, or how many to draw.
    protected : list of ids, default ()
        The ids of those who can't fall ill.
    timed : bool, default False
        Whether it spreads along the records, in their order.
    until : float, optional
        The time at which it ends. A ``timed`` run takes none, and ends with the log.
    runs : int, default 100
        How many times to run it.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Epidemic
        The curve with its band, each run's size and peak, and each node's risk.

    References
    ----------
    Kiss, Miller and Simon (2017). Mathematics of Epidemics on Networks.

    Examples
    --------
    >>> epidemic(Graph("abcd", [0, 1], [1, 2]), "SI", sources=["a"], runs=2).sizes.tolist()
    [3, 3]
    """
    model = one_of("model", str(model).upper(), MODELS)
    runs = whole_number("runs", runs, 1, 100_000)
    r0 = real_number("r0", r0, 0.001)
    if rate is not None:
        rate = real_number("rate", rate, 1e-12)
    if duration is not None:
        duration = real_number("duration", duration, 1e-12)
    if until is not None:
        until = real_number("until", until, 1e-12)
    if not graph.m:
        raise InputError("Without edges, nothing spreads.")
    if timed and until is not None:
        raise bad_parameter("until", "can't be set for a run along the records. Filter the log by time.")
    if timed:
        contagion = _along_records(graph, model, r0, rate, duration)
        first, last, _ = main_span(graph)
        until = last - first
    else:
        if until is None and model == "SIS":
            until = _SIS_PERIODS * (duration or 1)
        contagion = _on_the_graph(graph, model, r0, rate, duration or 1, until)
    is_safe = np.zeros(graph.n, bool)
    is_safe[graph.positions(protected)] = True
    exposed = np.flatnonzero(~is_safe & (graph.adjacency().degrees() > 0))
    if isinstance(sources, str):
        sources = [sources]
    if isinstance(sources, Iterable):
        given = np.unique(graph.positions(sources))
        count = 0
    else:
        given = None
        count = min(whole_number("sources", sources, 1), len(exposed))
    seed = whole_number("seed", seed)

    def run(number: int) -> Infections:
        rng = np.random.default_rng([seed, number])
        firsts = rng.choice(exposed, count, replace=False) if given is None else given[~is_safe[given]]
        return contagion.outbreak(firsts.astype(np.int64), is_safe, rng)

    def summed(part: tuple[int, int]) -> tuple[list[Array], list[int], Array]:
        counts = []
        peaks = []
        struck = np.zeros(graph.n, np.int32)
        for number in range(*part):
            infections = run(number)
            counts.append(_counts(infections, np.r_[grid, np.inf]))
            peaks.append(_peak(infections))
            struck[infections[0]] += 1
        return counts, peaks, struck

    # Without a set end, the times on show are those of the longest of the first few runs.
    last_times = (
        times[np.isfinite(times)].max(initial=0)
        for number in range(min(runs, 5))
        for times in run(number)[1:]
    )
    grid = np.linspace(0, until or max(last_times) or 1, _MOMENTS)
    counts = []
    peaks = []
    struck = np.zeros(graph.n)
    parts = spans(runs, min(-(-runs // 4), 1_000_000 // graph.m))
    for more_counts, more_peaks, nodes in map_chunks(summed, parts):
        counts += more_counts
        peaks += more_peaks
        struck += nodes
    ill, reached = np.moveaxis(np.array(counts), 1, 0)
    low, median, high = np.quantile(ill[:, :-1], [0.05, 0.5, 0.95], axis=0)
    shown_times = graph.timeline.moments(grid + first) if timed else grid
    curve = {"time": shown_times, "low": low, "median": median, "high": high}
    nodes, starts, ends = run(int(np.argsort(reached[:, -1], kind="stable")[runs // 2]))
    return Epidemic(
        pd.DataFrame(
            curve | {"mean": ill[:, :-1].mean(axis=0), "reached": np.median(reached[:, :-1], axis=0)}
        ),
        pd.Series(reached[:, -1], name="size"),
        graph.series(struck / runs, "risk"),
        pd.DataFrame(
            {
                "node": graph.ids.array.take(nodes),
                "start": np.searchsorted(grid, starts),
                "end": np.searchsorted(grid, ends),
            }
        ),
        contagion.rate,
        pd.Series(peaks, name="peak"),
        contagion.r0,
    )


def whom_to_protect(
    graph: Graph, by: str | pd.Series = "degree", share: float = 0.1, seed: int = 0
) -> pd.Index:
    """Return the ids of the highest ``share`` of the nodes. ``by`` is as for ``remove_nodes``.

    Parameters
    ----------
    graph : Graph
        The network.
    by : str or Series, default "degree"
        "random", "friends", "degree", "pagerank", "betweenness", or scores by id.
    share : float, default 0.1
        The share of the nodes to protect.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Index
        Their ids.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.whom_to_protect(alg.example("karate"), "degree", 0.1).tolist()
    ['33', '0', '32']
    """
    order = ranked(graph, by, np.random.default_rng(whole_number("seed", seed)))
    return graph.ids[order[: round(real_number("share", share, 0, 1) * graph.n)]]


def compare_protection(graph: Graph, share: float = 0.1, model: str = "SIR", **settings: Any) -> pd.DataFrame:
    """Return a row for "nobody" and for each ranking: the mean share that is ever ``ill``, and its ``error``.

    The ``settings`` are those of ``epidemic``.

    Parameters
    ----------
    graph : Graph
        The network.
    share : float, default 0.1
        The share of the nodes to protect.
    model : str, default "SIR"
        "SIR", "SIS" or "SI".
    **settings
        Those of ``epidemic``.

    Returns
    -------
    DataFrame
        A row for each choice.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.compare_protection(alg.example("karate"), runs=20).index[0]
    'nobody'
    """
    rows = {}
    for done, by in enumerate(("nobody", *RANKINGS)):
        with progress.part(done, 1 + len(RANKINGS)):
            with progress.aside():
                safe = () if by == "nobody" else whom_to_protect(graph, by, share, settings.get("seed", 0))
            shares = epidemic(graph, model, protected=safe, **settings).sizes / graph.n
        rows[by] = shares.mean(), shares.sem()
    return pd.DataFrame(rows.values(), pd.Index(rows, name="protect"), ["ill", "error"])
