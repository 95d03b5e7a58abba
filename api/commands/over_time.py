"""The commands for networks over time. Each prints a table as CSV."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.declarations.registry import tables_over_time
from nodelens.algorithms.temporal.steps import stray_note
from nodelens.commands.read_flags import with_read_flags
from nodelens.commands.terminal import Files, print_table, progress_bar

Topic = StrEnum("Topic", {name: name for name in tables_over_time()})  # type: ignore[misc]
_USUAL = Topic("snapshots")


@with_read_flags
def over_time(
    files: Files,
    show: Annotated[Topic, typer.Option(help="The table to print.")] = _USUAL,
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
    chosen = tables_over_time()[show]
    names = [parameter.name for parameter in chosen.parameters]
    if ("source" in names) != (origin is not None):
        raise nl.InputError("--show arrival and --from go together.")
    flags = {
        "every": every,
        "cumulative": cumulative,
        "shuffles": shuffles,
        "measure": measure,
        "source": origin,
    }
    assert chosen.table
    with progress_bar(chosen.title):
        table = chosen.table(chosen.function(graph, **{name: flags[name] for name in names}), graph)
    print_table(table, [*graph.notes, stray_note(graph)])


@with_read_flags
def compare(before: Path, after: Path, **options: Any) -> None:
    """Print the edges of two networks, and whether each came, went or stayed."""
    graphs = [nl.read(path, **options) for path in (before, after)]
    print_table(
        alg.compare_graphs(*graphs).edges.drop(columns="weight"),
        [note for graph in graphs for note in graph.notes],
    )
