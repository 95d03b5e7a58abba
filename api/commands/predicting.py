"""The commands that predict: missing links, and the gaps of a node column. Each prints a table as CSV."""

from typing import Annotated, Any

import typer

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.declarations.columns import result_key
from nodelens.algorithms.links.scores import SCORES
from nodelens.commands.read_flags import with_read_flags
from nodelens.commands.terminal import Files, listed, print_table, progress_bar


@with_read_flags
def links(
    files: Files,
    score: Annotated[str, typer.Option(help=f"One of {', '.join(SCORES)}.")] = "adamic_adar",
    top: Annotated[int | None, typer.Option(help="How many. By default 100, or 10 for each node.")] = None,
    each: Annotated[bool, typer.Option("--each", help="A list for each node.")] = False,
    node: Annotated[
        list[str] | None, typer.Option(help="A list for this id alone. It may be repeated.")
    ] = None,
    test: Annotated[
        bool, typer.Option("--test", help="Print how well it finds hidden edges instead.")
    ] = False,
    seed: int = 0,
    **options: Any,
) -> None:
    """Print the likeliest missing links."""
    graph = nl.read(files, **options)
    is_by_node = each or bool(node)
    count = (10 if is_by_node else 100) if top is None else top
    with progress_bar("Ranking"):
        if test and is_by_node:
            table = alg.evaluate_recommendations(graph, top=count, score=score, seed=seed).reset_index()
            table = table[table["id"].isin(node)] if node else table
        elif test:
            table = alg.evaluate_links(graph, [score], seed=seed, k=top).reset_index()
        elif is_by_node:
            table = alg.recommend(graph, node or None, count, score, seed=seed)
        else:
            table = alg.predict_links(graph, score, count, seed=seed)
    print_table(table, graph.notes)


@with_read_flags
def fill(
    files: Files,
    column: Annotated[str, typer.Option(help="The node column with gaps.")],
    features: Annotated[str | None, typer.Option(help="Other columns to use, with commas between.")] = None,
    method: Annotated[str, typer.Option(help="Such as spreading, harmonic or poisson.")] = "auto",
    **options: Any,
) -> None:
    """Print the node table with a column's gaps filled, and on stderr how well that did on hidden labels."""
    graph = nl.read(files, **options)
    with progress_bar("Filling"):
        filled = alg.fill_labels(graph, column, method, features=listed(features))
    added = {
        result_key(f"{column} {name}", False, graph.nodes): filled.table[name]
        for name in filled.table.columns.drop("label")
    }
    table = graph.nodes.assign(**{column: filled.table["label"]}, **added).reset_index(allow_duplicates=True)
    print_table(table, [*graph.notes, *filled.notes, repr(filled).strip("<>")])
