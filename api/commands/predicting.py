"""The commands that predict: missing links, and the gaps of a node column. Each prints a table as CSV."""

from typing import Annotated, Any

import pandas as pd
import typer

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.declarations.columns import result_key
from nodelens.algorithms.links.scores import SCORES
from nodelens.algorithms.meanings.node_names import id_of, node_names, with_names_of_ends
from nodelens.commands.read_flags import with_read_flags
from nodelens.commands.terminal import Files, listed, print_table, progress_bar


def _meant(text: str, names: pd.Series) -> str:
    """Return the id of a node that was typed by its id, its name, or a bare 7 for "movieId 7"."""
    if (found := id_of(text, names)) in names.index:
        return found
    numbered = names.index[names.index.str.endswith(f" {text}")] if text.isdecimal() else []
    if len(numbered) > 1:
        raise nl.InputError(f"{text} could be {numbered[0]!r} or {numbered[1]!r}. Type the whole id.")
    return numbered[0] if len(numbered) else text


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
def recommend(
    files: Files,
    top: Annotated[int, typer.Option(help="The length of each list.")] = 10,
    node: Annotated[
        list[str] | None, typer.Option(help="A list for this person alone. It may be repeated.")
    ] = None,
    like: Annotated[str | None, typer.Option(help="Print the things that go with this one instead.")] = None,
    of_kind: Annotated[str | None, typer.Option(help="The kind of tie, if there are several.")] = None,
    people: Annotated[str | None, typer.Option(help="The side that gets the lists.")] = None,
    again: Annotated[bool | None, typer.Option(help="Whether a list may hold what a person has had.")] = None,
    test: Annotated[bool, typer.Option("--test", help="Print the track record instead.")] = False,
    seed: int = 0,
    **options: Any,
) -> None:
    """Print things for each person, with reasons, and on stderr whether that beats the best-sellers."""
    graph = nl.read(files, **options)
    names = node_names(graph.nodes)
    with progress_bar("Choosing a method"):
        recommender = alg.Recommender(graph, of_kind, people, again, seed=seed)
    if test and recommender.track_record is None:
        raise nl.InputError(recommender.verdict)
    with progress_bar("Ranking"):
        if test and recommender.track_record is not None:
            table = recommender.track_record.reset_index()
        elif like is not None:
            table = recommender.similar(_meant(like, names[recommender.things]), top)
        else:
            asked = [_meant(one, names[recommender.people]) for one in node or ()]
            table = recommender.recommend(asked or None, top)
    print_table(with_names_of_ends(table, names), [*graph.notes, recommender.verdict])


@with_read_flags
def embed(
    files: Files,
    dimensions: Annotated[int, typer.Option(help="The numbers in a vector.")] = 128,
    features: Annotated[
        str | None, typer.Option(help="Node columns to use too, with commas between.")
    ] = None,
    like: Annotated[
        str | None, typer.Option(help="Print the nodes that are most like this one instead.")
    ] = None,
    seed: int = 0,
    **options: Any,
) -> None:
    """Print a vector for each node."""
    graph = nl.read(files, **options)
    with progress_bar("Embedding"):
        vectors = alg.embed(graph, dimensions, seed, features=listed(features))
    table = vectors if like is None else alg.most_alike(vectors, _meant(like, node_names(graph.nodes)))
    print_table(table.reset_index(), graph.notes)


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
