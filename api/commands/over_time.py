"""The commands for networks over time. Each prints a table as CSV."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.temporal.steps import stray_note
from nodelens.commands.read_flags import with_read_flags
from nodelens.commands.terminal import Files, print_table, progress_bar


class Topic(StrEnum):
    snapshots = "snapshots"
    changes = "changes"
    rhythm = "rhythm"
    burstiness = "burstiness"
    durations = "durations"
    ranks = "ranks"
    groups = "groups"
    growth = "growth"
    arrival = "arrival"
    forecast = "forecast"


def _groups(graph: nl.Graph, every: str | None) -> pd.DataFrame:
    found = alg.communities_over_time(graph, every)
    return found.labels.join(found.windows, "window").join(found.groups["name"], "group")


def _growth(graph: nl.Graph) -> pd.DataFrame:
    found = alg.attachment(graph)
    return found.curve.assign(exponent=found.exponent, error=found.error)


@with_read_flags
def over_time(
    files: Files,
    show: Annotated[Topic, typer.Option(help="The table to print.")] = Topic.snapshots,
    every: Annotated[
        str | None, typer.Option(help="A window's length, such as 30min, 1W or 1M, or a number.")
    ] = None,
    cumulative: Annotated[
        bool, typer.Option("--cumulative", help="Snapshots all start with the first.")
    ] = False,
    shuffles: Annotated[int, typer.Option(help="Set snapshots beside so many shuffles of the times.")] = 0,
    measure: Annotated[str, typer.Option(help="The centrality, for ranks.")] = "degree",
    origin: Annotated[str | None, typer.Option("--from", help="The id that an arrival starts from.")] = None,
    **options: Any,
) -> None:
    """Print how a network changes over time."""
    graph = nl.read(files, **options)
    if (show == Topic.arrival) != (origin is not None):
        raise nl.InputError("--show arrival and --from go together.")
    tables = {
        Topic.snapshots: lambda: alg.snapshots(graph, every, cumulative=cumulative, shuffles=shuffles),
        Topic.changes: lambda: alg.change_points(graph, every),
        Topic.rhythm: lambda: alg.rhythm(graph).rename(columns=str).reset_index(),
        Topic.burstiness: lambda: alg.burstiness(graph).reset_index(),
        Topic.durations: lambda: graph.edges[["source", "target"]].assign(duration=alg.tie_durations(graph)),
        Topic.ranks: lambda: alg.centrality_over_time(graph, measure, every),
        Topic.groups: lambda: _groups(graph, every),
        Topic.growth: lambda: _growth(graph),
        Topic.arrival: lambda: alg.arrival_tree(graph, origin).reset_index(),
        Topic.forecast: lambda: alg.evaluate_forecast(graph).reset_index(),
    }
    with progress_bar("Measuring"):
        table = tables[show]()
    print_table(table, [*graph.notes, stray_note(graph)])


@with_read_flags
def compare(before: Path, after: Path, **options: Any) -> None:
    """Print the edges of two networks, and whether each came, went or stayed."""
    graphs = [nl.read(path, **options) for path in (before, after)]
    print_table(
        alg.compare_graphs(*graphs).edges.drop(columns="weight"),
        [note for graph in graphs for note in graph.notes],
    )
