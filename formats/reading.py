"""Opening files, for programs and for the dashboard."""

import os
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pandas as pd

from nodelens.algorithms.cleaning.thesaurus import Entries, entries_of
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.assembling import parts_of, read_files
from nodelens.formats.logs.opening import open_log
from nodelens.formats.options import TEXT_OPTIONS, ReadOptions, ReadReport
from nodelens.formats.projects.file import is_project, read_project
from nodelens.formats.projects.project import Project
from nodelens.formats.recipes.building import Builder, Recipe
from nodelens.formats.recipes.files import LogFile, SourceFile
from nodelens.formats.recipes.finding import FilePath, as_list, checked_path, file_paths, sources_at
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.registry import format_of
from nodelens.formats.source import Source
from nodelens.formats.tables.feature_table import parse_feature_table
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.values import looks
from nodelens.formats.writing import node_file_name

_THESAURUS_HEADS = ("label", "name", "node", "term", "keyword", "from", "old", "variant", "original")


def _flattened(project: Project) -> Graph:
    graph = project.graph.with_nodes(project.graph.nodes.assign(**project.results))
    if looks.has_positions(project.graph.nodes):
        graph = graph.with_y_up(project.y_up)
    if project.filters:
        return graph.with_note("This is the whole graph, without the file's filters.")
    return graph


def _changes_nodes(options: ReadOptions, node_tables: Sequence[object]) -> bool:
    return bool(node_tables or options.project or options.thesaurus or options.meanings)


def saved_work_in(reading: Reading) -> Project | None:
    """Return the work in the reading's file, if that is a .nodelens file."""
    files = reading.network_files
    if len(files) != 1 or not is_project(files[0].start()):
        return None
    return read_project(files[0].load())


def open_work(reading: Reading) -> Project:
    """Return the work in a .nodelens file, or new work on any other sources."""
    if work := saved_work_in(reading):
        if not _changes_nodes(reading.options, reading.node_tables):
            return work
        reading = replace(reading, network=_flattened(work))
    built = Builder().read(Recipe(reading))
    return Project(recipe=built.recipe, graph=built.graph)


def read_work(path: FilePath) -> Project:
    """Open a .nodelens file: its ``graph``, what its filters leave (``filtered``), and its ``columns``.

    Parameters
    ----------
    path : FilePath
        The file.

    Returns
    -------
    Project
        The saved work.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> files = nl.write(alg.example("karate"), "club.nodelens")
    >>> nl.read_work("club.nodelens").filtered.n
    34
    """
    return read_project(Source.load(Path(path)))


def read_features(files: Sequence[Source], options: ReadOptions) -> tuple[pd.DataFrame, list[str]]:
    """Return a table with a row for each point, and notes.

    Of several sheets or files, the largest is read unless one is chosen.
    """
    parts = [
        part
        for part in parts_of(files, options)
        if part.rows is not None or format_of(part, as_a_table=True).is_table
    ]
    if not parts:
        raise InputError(
            "This is no table. Features come as CSV or other text, a workbook, Parquet or JSON records."
        )
    names = [part.name for part in parts]
    sizes = [len(part.data) if part.rows is None else len(part.rows.cells) for part in parts]
    if options.sheet:
        source = parts[column_names.choose(names, options.sheet, "sheet")]
    else:
        source = parts[sizes.index(max(sizes))]
    source.options = options
    if len(parts) > 1:
        source.notes.append(f"Read {quote(source.name)}, one of {len(parts)} tables.")
    return parse_feature_table(rows_of(source), source), source.notes


def read_table(path: FilePath, **options: Any) -> pd.DataFrame:
    """Open a table of features, for ``similarity_graph``. It is indexed by its id column, or by row from 1.

    The options are ``sheet``, ``encoding``, ``separator``, ``decimal``, ``header``, ``dayfirst`` and
    ``yearfirst``.
    ``attrs["notes"]`` says what was assumed or skipped.

    Parameters
    ----------
    path : FilePath
        The file.
    **options
        How it is read.

    Returns
    -------
    DataFrame
        A row for each of the file's.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> alg.point_set("moons", 50).to_csv("points.csv", index=False)
    >>> nl.read_table("points.csv").shape
    (50, 3)
    """
    for name in options:
        one_of("An option's name", name, ("sheet", "dayfirst", "yearfirst", *TEXT_OPTIONS))
    table, notes = read_features([Source.load(Path(path))], ReadOptions(**options))
    table.attrs["notes"] = notes
    return table


def read_thesaurus(file: Source) -> Entries:
    """Return the entries of a file with a name and its replacement in each row, as VOSviewer has it.

    The header is optional.
    """
    try:
        rows = rows_of(parts_of([file], ReadOptions())[0])
        listed = rows.head(len(rows))
        heads = [
            column_names.find(row[:1], _THESAURUS_HEADS) is not None and len(row) > 1 for row in listed[:5]
        ]
        if any(heads):
            listed = listed[heads.index(True) + 1 :]
        elif rows.width != 2:
            raise InputError("It needs two columns: a name, and the name that replaces it.")
        return entries_of([(row[0], [*row, ""][1]) for row in listed])
    except InputError as error:
        raise error.detached(f"In the thesaurus {quote(file.name)}: ") from error


def read_options(thesaurus: Any = None, **options: Any) -> ReadOptions:
    """Return the options of a program's own call, in which the thesaurus may be a path.

    A visitor's request must name none.
    """
    if isinstance(thesaurus, str | os.PathLike):
        thesaurus = read_thesaurus(Source.load(Path(thesaurus)))
    return ReadOptions(thesaurus=thesaurus, **options)


def sources_and_options(
    given: FilePath | Sequence[FilePath], **options: Any
) -> tuple[tuple[SourceFile, ...], ReadOptions]:
    """Return what a program's own call names. Its options may include a query and a scheduler."""
    query = options.pop("query", None)
    scheduler = options.pop("scheduler", None)
    chosen = read_options(**options)
    return sources_at(given, query, scheduler, bool(chosen.step or chosen.where)), chosen


def read(
    path: FilePath | Sequence[FilePath] | Graph,
    nodes: FilePath | pd.DataFrame | Sequence[FilePath | pd.DataFrame] | None = None,
    directed: bool | None = None,
    *,
    query: str | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Graph:
    """Open a network file, recognised by its content. Several paths make one graph of edges and node tables.

    ``nodes`` is a table to join by id, or a list of them. ``directed=None`` does as the file says. The other
    options are the fields of ``ReadOptions``. The graph's ``notes`` say what was assumed, merged or skipped.
    A log that is too long for memory is summed by pair, kind and step of time, as docs/logs.md says.

    Parameters
    ----------
    path : FilePath or Sequence[FilePath] or Graph
        One file, several that make one graph, or their folder. A graph gets the node tables and options.
    nodes : FilePath or DataFrame or Sequence[FilePath or DataFrame], optional
        Tables to join to the nodes.
    directed : bool, optional
        Whether the edges have a direction. By default as the file says.
    query : str, optional
        SQL that selects the rows. ``path`` is then a PostgreSQL URL or an SQLite file.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers sum the log.
    **options
        The reading options, which docs/formats.md lists.

    Returns
    -------
    Graph
        The network, with its notes.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> files = nl.write(alg.example("karate"), "club.gexf")
    >>> nl.read("club.gexf").m
    78
    """
    for name in options:
        one_of("An option's name", name, [option.name for option in fields(ReadOptions)])
    tables = [
        one if isinstance(one, pd.DataFrame) else Source.load(checked_path(one)) for one in as_list(nodes)
    ]
    if isinstance(path, Graph):
        if query or scheduler or options.get("step") or options.get("where"):
            raise InputError("A graph is read already, so it takes no query, scheduler, step or where.")
        return read_files(path, tables, read_options(directed=directed, **options), ReadReport(y_up=True))
    found, chosen = sources_and_options(path, query=query, scheduler=scheduler, directed=directed, **options)
    if isinstance(found[0], LogFile):
        graph, summed = open_log(found[0].log, chosen, report := ReadReport())
        return read_files(
            graph, [*(one.peek() for one in found[1:]), *tables], summed.for_the_graph(chosen), report
        )
    files = [one.peek() for one in found]
    if len(files) == 1 and is_project(files[0]):
        graph = _flattened(read_project(files[0]))
        return (
            read_files(graph, tables, chosen, ReadReport(y_up=True))
            if _changes_nodes(chosen, tables)
            else graph
        )
    graph = read_files(files, tables, chosen, ReadReport())
    if len(files) != 1 or tables or query:
        return graph
    (only,) = file_paths(as_list(path))
    if os.path.exists(beside := only.with_name(node_file_name(only.name))):
        return graph.with_note(f"{quote(beside.name)} lies beside this file. Open both to join it.")
    return graph
