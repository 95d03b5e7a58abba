"""A search as a film."""

import numpy as np
import pandas as pd

from nodelens.algorithms.paths.searches import Search
from nodelens.algorithms.runtime import progress
from nodelens.components.results.numbers import number
from nodelens.workspace.views.appearance import MISSING
from nodelens.workspace.views.film import Film, Shot, moments, most_shots, quickening
from nodelens.workspace.views.legends import legend_of

MOST_TREE_EDGES = 2_500
_MOST_CHIPS = 20
_DONE = 0
_WAITING = 1


def _step(found: Search, names: pd.Series, step: int) -> tuple[int, str]:
    """Return the node that a step is about, and what happens."""
    joined = np.flatnonzero(found.found == step)
    left = np.flatnonzero(found.done == step)
    node = int(left[0] if len(left) else joined[0])
    name = names.iloc[node]
    if not step:
        return node, f"Start with {name}."
    if found.kind == "depth":
        return node, f"Pop {name}: it has no unseen neighbour." if len(
            left
        ) else f"Push {name}, an unseen neighbour of {names.iloc[found.parent[node]]}."
    says = (
        f"Take {name}, at distance {number(found.distance[node])}. Unseen neighbours that join: "
        f"{len(joined) or 'none'}."
    )
    if found.offers is not None:
        steps, to, through = found.offers
        first, last = np.searchsorted(steps, [step, step + 1])
        known = np.full(len(names), np.inf)
        np.minimum.at(known, to[:first], through[:first])
        before = known[to[first:last]]
        closer = np.count_nonzero(np.isfinite(before) & (through[first:last] < before))
        if closer:
            says += f" Brought nearer: {closer}."
    return node, says


def search_film(found: Search, names: pd.Series, store: str) -> tuple[bytes, pd.Series]:
    """Return the film, and the length at each step of the ``store``: the queue or the stack."""
    steps = moments(0, found.steps, most_shots(len(names)))
    codes = np.full((len(steps), len(names)), MISSING, np.uint8)
    shots = []
    counts = []
    tree = found.order[1 : MOST_TREE_EDGES + 1]
    for at, step in enumerate(steps.tolist()):
        progress.report(at / len(steps))
        nodes, known = found.waiting(step)
        node, says = _step(found, names, step)
        codes[at, found.done <= step], codes[at, nodes] = _DONE, _WAITING
        chips = [
            name[:20] + f" · {number(distance)}" * (found.kind == "dijkstra")
            for name, distance in zip(names.iloc[nodes[:_MOST_CHIPS]], known, strict=False)
        ]
        chips += [f"and {len(nodes) - _MOST_CHIPS:,} more"] * (len(nodes) > _MOST_CHIPS)
        grown = max(int(np.count_nonzero(found.visited <= step)) - 1, 0)
        marks = (0, grown if grown <= MOST_TREE_EDGES else 0)
        shots.append(
            Shot(
                caption=f"step {step:,}",
                says=says,
                chips=chips,
                rings=[node],
                marks=marks,
                wait=1.5 * quickening(at, 10),
                at=step,
            )
        )
        counts.append(len(nodes))
    legend = legend_of("Search", {_DONE: "done", _WAITING: f"in the {store.lower()}", MISSING: "unseen"})
    ordered = f"{store}, {'top' if found.kind == 'depth' else 'front'} first"
    film = Film(shots, legend, codes, ends=np.c_[found.parent[tree], tree], chips_are=ordered, chart="search")
    return film.packet(), pd.Series(counts, steps)
