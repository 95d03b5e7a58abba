"""The measures of time. Those with a ``table`` are what ``nodelens time --show`` offers."""

import pandas as pd

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import OVER_TIME, Measure, Output, Parameter, no_columns
from nodelens.algorithms.temporal.arrival import arrival_tree, earliest_arrival
from nodelens.algorithms.temporal.attachment import Attachment, attachment
from nodelens.algorithms.temporal.forecast import evaluate_forecast
from nodelens.algorithms.temporal.ranks import centrality_over_time
from nodelens.algorithms.temporal.rhythms import burstiness, rhythm, tie_durations
from nodelens.algorithms.temporal.snapshots import snapshots
from nodelens.algorithms.temporal.tracking import Tracked, communities_over_time
from nodelens.algorithms.temporal.turnover import change_points

_EVERY = Parameter("every", "Step", None, "A window's length.")


def _as_it_is(result: pd.DataFrame, _graph: Graph) -> pd.DataFrame:
    return result


def _with_its_index(result: pd.DataFrame | pd.Series, _graph: Graph) -> pd.DataFrame:
    return result.reset_index()


def _members_by_window(found: Tracked, _graph: Graph) -> pd.DataFrame:
    return found.labels.join(found.windows, "window").join(found.groups["name"], "group")


def _curve_with_exponent(found: Attachment, _graph: Graph) -> pd.DataFrame:
    return found.curve.assign(exponent=found.exponent, error=found.error)


SNAPSHOTS = Measure(
    "snapshots",
    "Measuring each window",
    "Weights are ignored. Clustering is the mean over the nodes, and modularity is Louvain's.",
    "a window holds the records in [start, end), and the nodes that they join",
    snapshots,
    (_EVERY, Parameter("cumulative", "Cumulative", False), Parameter("shuffles", "Shuffles", 0)),
    topic=OVER_TIME,
    outputs=no_columns,
    table=_as_it_is,
)
CHANGES = Measure(
    "changes",
    "Looking for changes",
    "A change is a boundary across which clearly fewer edges are kept than usual, "
    "allowing for how busy the two windows are. A gradual drift is no such moment.",
    "",
    change_points,
    (_EVERY,),
    topic=OVER_TIME,
    outputs=no_columns,
    table=_as_it_is,
)
RHYTHM = Measure(
    "rhythm",
    "Counting by the hour",
    "The number of records in each hour of each weekday.",
    "",
    rhythm,
    topic=OVER_TIME,
    outputs=no_columns,
    table=lambda counts, _graph: counts.rename(columns=str).reset_index(),
)
BURSTINESS = Measure(
    "burstiness",
    "Burstiness",
    "It is −1 for clockwork, about 0 for chance, and near 1 for bursts. A node needs three records.",
    "B = (σ − μ) / (σ + μ)  of the gaps between a node's records",
    burstiness,
    topic="temporal",
    needs="times",
    in_menus=False,
    table=_with_its_index,
)
DURATIONS = Measure(
    "durations",
    "Measuring the ties",
    "A tie may have begun before the log did, or outlast it.",
    "",
    tie_durations,
    topic=OVER_TIME,
    outputs=no_columns,
    table=lambda durations, graph: graph.edges[["source", "target"]].assign(duration=durations),
)
RANKS = Measure(
    "ranks",
    "Ranking each window",
    "Each node's centrality and rank in each window.",
    "",
    centrality_over_time,
    (Parameter("measure", "Centrality", "degree"), _EVERY),
    topic=OVER_TIME,
    outputs=no_columns,
    table=_as_it_is,
)
GROUPS = Measure(
    "groups",
    "Following the communities",
    "Each window's communities start from the last ones. One takes a group's name and "
    "colour if they overlap by 0.3, so a group can come back after a pause.",
    "overlap = the cosine between a community and a group's past members",
    communities_over_time,
    (_EVERY,),
    topic=OVER_TIME,
    outputs=no_columns,
    table=_members_by_window,
)
GROWTH = Measure(
    "growth",
    "Replaying the growth",
    "α is the most likely value, over the ends that had a tie before. "
    "It is 0 if degree doesn't matter, and 1 in the Barabási–Albert model.",
    "P(a new tie has its end at i) ∝ kᵢ^α",
    attachment,
    topic=OVER_TIME,
    outputs=no_columns,
    table=_curve_with_exponent,
)
ARRIVAL = Measure(
    "arrival",
    "Earliest arrival",
    "Arrows are followed. A record that lasts can be taken at any moment of its life.",
    "a path respects time if each step is strictly later than the one before",
    earliest_arrival,
    topic="temporal",
    outputs=lambda result, _: [Output("arrival", result)],
    needs="a choice",
    in_menus=False,
)
ARRIVAL_TREE = Measure(
    "arrival",
    "Following the news",
    ARRIVAL.meaning,
    ARRIVAL.formula,
    arrival_tree,
    (Parameter("source", "From", None),),
    topic=OVER_TIME,
    outputs=no_columns,
    needs="a choice",
    table=_with_its_index,
)
FORECAST = Measure(
    "forecast",
    "Scoring the forecasts",
    "The other target is a random one, or for the last column one that the source has had before.",
    "each record is set against one with the same source and time, and another target",
    evaluate_forecast,
    topic=OVER_TIME,
    outputs=no_columns,
    table=_with_its_index,
)
MEASURES = (
    SNAPSHOTS, CHANGES, RHYTHM, BURSTINESS, DURATIONS, RANKS, GROUPS, GROWTH, ARRIVAL, ARRIVAL_TREE, FORECAST,
)  # fmt: skip
