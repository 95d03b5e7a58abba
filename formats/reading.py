"""Opening files, for programs and for the dashboard."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.cleaning.thesaurus import Entries, entries_of
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings import column_names
from nodelens.formats.assembling import parts_of, read_files
from nodelens.formats.options import TEXT_OPTIONS, ReadOptions, ReadReport
from nodelens.formats.projects.file import is_project, read_project
from nodelens.formats.projects.project import Project
from nodelens.formats.recipes.building import Builder, Recipe
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.reading import Reading
from nodelens.formats.registry import format_of
from nodelens.formats.source import Source
from nodelens.formats.storage.unpacking import is_paperwork
from nodelens.formats.tables.feature_table import parse_feature_table
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.values import looks
from nodelens.formats.writing import node_file_name

FilePath = str | os.PathLike[str]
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


def file_paths(given: Iterable[FilePath]) -> list[Path]:
    """Return the paths, with a folder's files in its place, in the order of their names."""
    paths = []
    for path in map(Path, given):
        try:
            inside = sorted(path.iterdir()) if path.is_dir() else None
        except OSError as error:
            raise InputError(f"Can't open {quote(path)}: {error.strerror}.") from error
        if inside is None:
            paths.append(path)
            continue
        files = [one for one in inside if one.is_file() and not is_paperwork(one.name)]
        if not files:
            raise InputError(f"The folder {quote(path)} holds no file of data.")
        limits.check("files in the folder", len(files), limits.PARTS)
        limits.check("bytes in the folder", sum(one.stat().st_size for one in files), limits.FILE_BYTES)
        paths += files
    if not paths:
        raise InputError("There is no file to read.")
    return paths


def files_at(paths: FilePath | Sequence[FilePath], may_be_empty: bool = True) -> tuple[SourceFile, ...]:
    listed = _as_list(paths)
    return () if may_be_empty and not listed else tuple(map(SourceFile.at, file_paths(listed)))


def _as_list(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def read(
    path: FilePath | Sequence[FilePath] | Graph,
    nodes: FilePath | pd.DataFrame | Sequence[FilePath | pd.DataFrame] | None = None,
    directed: bool | None = None,
    **options: Any,
) -> Graph:
    """Open a network file, recognised by its content. Several paths make one graph of edges and node tables.

    ``nodes`` is a table to join by id, or a list of them. ``directed=None`` does as the file says. The other
    options are the fields of ``ReadOptions``. The graph's ``notes`` say what was assumed, merged or skipped.

    Parameters
    ----------
    path : FilePath or Sequence[FilePath] or Graph
        One file, several that make one graph, or their folder. A graph gets the node tables and options.
    nodes : FilePath or DataFrame or Sequence[FilePath or DataFrame], optional
        Tables to join to the nodes.
    directed : bool, optional
        Whether the edges have a direction. By default as the file says.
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
    paths = [] if isinstance(path, Graph) else file_paths(_as_list(path))
    files = path if isinstance(path, Graph) else [Source.load(one) for one in paths]
    tables = [one if isinstance(one, pd.DataFrame) else Source.load(Path(one)) for one in _as_list(nodes)]
    chosen = read_options(directed=directed, **options)
    if not isinstance(files, Graph) and len(files) == 1 and is_project(files[0]):
        files = _flattened(read_project(files[0]))
        if not _changes_nodes(chosen, tables):
            return files
    graph = read_files(files, tables, chosen, ReadReport(y_up=isinstance(files, Graph)))
    if len(paths) != 1 or tables:
        return graph
    if os.path.exists(beside := paths[0].with_name(node_file_name(paths[0].name))):
        return graph.with_note(f"{quote(beside.name)} lies beside this file. Open both to join it.")
    return graph
