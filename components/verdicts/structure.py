"""Verdicts on a graph's structure, against random graphs."""

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import counted
from nodelens.algorithms.evidence import CLEAR, Comparison
from nodelens.algorithms.structure.null_models import CLUSTERED, small_world
from nodelens.components.results.numbers import number, percent
from nodelens.components.verdicts.wording import TOO_CLOSE, otherwise

_STRONG_MIXING = 0.3  # an assortativity that is no "little", whatever chance would give


def read_pieces(pieces: Comparison, largest: int, nodes: int) -> str:
    if pieces.observed <= 1:
        return "The graph is in one piece" + (", unlike the random ones." if pieces.is_below else ".")
    if (share := largest / nodes) >= 0.5:
        outside = counted(nodes - largest, "node")
        return f"One giant component holds {percent(share)} of the nodes, which leaves {outside} outside it."
    return f"No component dominates: the largest holds {percent(share)} of the nodes."


def read_hubs(most: Comparison) -> str:
    if most.is_above and most.ratio >= 2:
        times = f"{most.ratio:,.1f} times"
        return f"There are hubs: the best-linked node has {times} the links that chance gives any."
    if most.is_above:
        return "The best-linked node has somewhat more links than chance gives any."
    if most.is_below:
        return "Degrees are more even than chance would make them."
    alike = "There are no hubs: chance gives about the same largest degree."
    return otherwise(most, alike, "Whether the largest degree differs from chance's")


def read_spread(spread: Comparison) -> str:
    if spread.is_above and 1.5 <= spread.ratio < np.inf:
        times = f"{spread.ratio:,.1f} times as much"
        return f"Degrees vary {times} as by chance: many nodes have few links, a few have many."
    if spread.is_clear:
        return f"Degrees vary {'somewhat more' if spread.is_above else 'less'} than by chance."
    return otherwise(spread, "Degrees vary about as much as by chance.", "Whether degrees vary as by chance")


def read_mixing(mixing: Comparison | None) -> str:
    if mixing is None:
        return "Assortativity is undefined where all linked nodes have one degree."
    if mixing.is_above and mixing.observed > 0.05:
        return "Well-linked nodes tend to link to each other."
    if mixing.is_below and mixing.observed < -0.05:
        return "Well-linked nodes tend to link to poorly linked ones."
    alike = "A node's degree says little about its neighbours'."
    if abs(mixing.observed) > _STRONG_MIXING:
        others = "each other" if mixing.observed > 0 else "poorly linked ones"
        alike = f"Well-linked nodes link to {others} about as much as they would by chance."
    return otherwise(mixing, alike, "Whether a node's degree says anything about its neighbours'")


def _than_by_chance(count: Comparison, ratio: float) -> str:
    if count.is_above:
        if 1.5 <= ratio < np.inf:
            return f"{ratio:,.1f} times as many as by chance."
        return "more than by chance."
    if count.is_below:
        return "fewer than by chance."
    return otherwise(count, "about as many as by chance.", "against chance, that")


def read_reciprocity(share: Comparison, returned: Comparison) -> str:
    return f"Of all arcs, {percent(share.observed)} are returned: {_than_by_chance(returned, share.ratio)}"


def read_clustering(mean: Comparison, triangles: Comparison) -> str:
    """Return a sentence on the clustering.

    It goes by the triangles too, since a few at small nodes can multiply the mean.
    """
    if not triangles.observed:
        return "There are no triangles: no two neighbours of a node are linked."
    start = f"Averaged over all nodes, {percent(mean.observed)} of a node's pairs of neighbours are linked"
    if not mean.is_clear:
        return f"{start}: {_than_by_chance(mean, mean.ratio)}"
    if triangles.is_clear and mean.is_above == triangles.is_above:
        return f"{start}: {_than_by_chance(mean, mean.ratio)}"
    more = "more" if mean.is_above else "fewer"
    return (
        f"{start}. That is {more} than by chance, but there are not clearly {more} triangles, "
        f"so it is {TOO_CLOSE}."
    )


def read_slope(slope: float, trend: Comparison | None) -> str:
    start = f"C(k) has a slope of {slope:.2f}"
    if trend is None:
        return f"{start}, but there are too few triangles to read anything into it."
    if trend.is_below and slope <= -0.7:
        return f"{start}: hubs join groups that are otherwise apart. A slope near −1 is a sign of hierarchy."
    if trend.is_below and slope <= -0.2:
        return f"{start}: hubs are less clustered, but short of the −1 that signals hierarchy."
    if trend.is_above and slope >= 0.2:
        return f"{start}: hubs are more clustered than other nodes."
    if trend.is_too_close_to_call or abs(slope) >= 0.2:
        return f"{start}. Whether clustering depends on the degree is {TOO_CLOSE}."
    return f"{start}: degree matters little, so there is no sign of hierarchy."


def read_paths(own_mean: float, mean: Comparison) -> str:
    steps = "step" if own_mean == 1 else "steps"
    start = f"In the largest component, a shortest path takes {number(own_mean)} {steps} on average"
    if mean.is_above and mean.ratio > 1.6:
        return f"{start}, {mean.ratio:,.1f} times as many as by chance: there are few shortcuts."
    if mean.is_above and mean.ratio > 1.1:
        return f"{start}, only somewhat more than by chance."
    if mean.is_below and mean.ratio < 0.9:
        return f"{start}, even fewer than by chance."
    if mean.is_clear:
        return f"{start}, slightly {'more' if mean.is_above else 'fewer'} than by chance."
    return otherwise(mean, f"{start}, about as many as by chance.", f"{start}. Against chance, that")


def read_depth(deepest: Comparison, members: int, directed: bool = False) -> str:
    if not (own := int(deepest.observed)):
        return "No node has a link, so there is no core."
    if directed:
        links = f"{counted(own, 'arc')}, in and out together,"
    else:
        links = counted(own, "link")
    start = f"At the centre, {members:,} nodes each have at least {links} among themselves"
    if deepest.is_above:
        return f"{start}: a {'far ' * (deepest.ratio >= 1.5)}denser core than chance builds."
    if deepest.difference > 0 and deepest.is_too_close_to_call:
        return f"{start}. Whether that is deeper than by chance is {TOO_CLOSE}."
    return f"{start}: no deeper than chance can make it."


def read_world(nulls: pd.DataFrame) -> tuple[str, str]:
    """Return an answer, and its reason. ``nulls`` is from ``against_null_models``."""
    world = small_world(nulls)
    mean, closed = (
        Comparison.of_row(nulls.loc[name, "random"]) for name in ("mean_clustering", "transitivity")
    )
    if world.clustering >= CLUSTERED and not (mean.is_above and closed.is_above):
        if mean.is_above:
            reason = (
                "Its mean clustering is clearly above that of random graphs, but its transitivity is not."
            )
        else:
            reason = "It has more clustering than most random graphs, but those vary too much to be sure."
        return TOO_CLOSE.capitalize(), reason
    if world.holds:
        cause = "have less" if world.beyond_degrees else "may have as much"
        return (
            "A small world",
            f"It is clustered, yet its paths are short. Rewired graphs {cause} clustering.",
        )
    if world.clustered:
        return "Not a small world", "It is clustered, but its paths are long, as in a lattice."
    if world.short:
        paths = "Its paths are short, but it is"
    else:
        paths = "Its paths are long, and it is"
    if mean.is_above:
        times = f"{number(world.clustering)} times as clustered as by chance"
        return "Not a small world", f"{paths} only {times}, where a small world takes {CLUSTERED:g}."
    return "Not a small world", f"{paths} not clearly more clustered than by chance."


def read_rewired(nulls: pd.DataFrame) -> str:
    found = [Comparison.of_row(row) for _, row in nulls.xs("rewired", level="model").iterrows()]
    differing = sum(one.is_clear for one in found)
    # One clear difference among a dozen may be luck, unless it is clear even allowing for their number.
    if differing > 1 or any(one.p_value * len(found) < CLEAR for one in found):
        share = f"{differing} of {len(found)} statistics"
        return f"It differs from the rewired graphs in {share}, so something besides the degrees shapes it."
    if differing:
        return f"It differs from the rewired graphs in 1 of {len(found)} statistics, which is {TOO_CLOSE}."
    return "In no statistic does it clearly differ from the rewired graphs."


def read_bow_tie_core(core: Comparison) -> str:
    if core.is_above:
        return "The core is larger than in rewired graphs with the same degrees."
    if core.is_below:
        return "The core is smaller than in rewired graphs with the same degrees."
    return otherwise(
        core,
        "Rewired graphs with the same degrees can have a core of this size.",
        "Whether the degrees alone explain the core's size",
    )
