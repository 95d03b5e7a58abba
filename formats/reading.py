"""From files to a graph."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from functools import reduce
from pathlib import Path
from typing import Any

import pandas as pd

from nodelens.algorithms import column_names, limits
from nodelens.algorithms.cleaning.thesaurus import Entries, entries_of, merge_nodes
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.two_mode import project, sides
from nodelens.formats import looks
from nodelens.formats.cautions import Caution, cautions_first
from nodelens.formats.documents import json_values
from nodelens.formats.meanings import with_asked_meanings, with_signs
from nodelens.formats.options import TEXT_OPTIONS, AmbiguousInput, ReadOptions, ReadReport
from nodelens.formats.parts import Evidence, Part, split_parts, weigh
from nodelens.formats.project import Project
from nodelens.formats.project_file import is_project, read_project
from nodelens.formats.registry import format_of
from nodelens.formats.source import Source
from nodelens.formats.stacking import options_for_stack, stacked, with_their_headers
from nodelens.formats.tables.feature_table import parse_feature_table
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.tables.node_table import join_frame, join_rows
from nodelens.formats.unpacking import is_paperwork, unpack
from nodelens.formats.writing import node_file_name

FilePath = str | os.PathLike[str]
_ONLY_WHERE_THEY_APPLY = (
    "network",
    "link",
    "by",
    "counting",
    "normalise",
    "least",
    "least_shared",
    "threshold",
)
_THESAURUS_HEADS = ("label", "name", "node", "term", "keyword", "from", "old", "variant", "original")
_FOR_EVERY_PART = ("encoding", "decimal", "dayfirst", "yearfirst", "meanings", "key", "on", "unmatched")


def parts_of(files: Sequence[Source], options: ReadOptions) -> list[Source]:
    parts = with_their_headers([replace(part, file=file.name) for file in files for part in unpack(file)])
    for part in parts:
        part.options = ReadOptions(**{name: getattr(options, name) for name in _FOR_EVERY_PART})
        if part.rows is None and json_values.is_list_of_records(part.data):
            part.rows = json_values.records_as_rows(part)
    return parts


def _join_table(graph: Graph, source: Source, must_fit: bool = False) -> Graph:
    try:
        if not (format := format_of(source, as_a_table=True)).is_table:
            raise InputError(f"This is {format.title}, and not a table.")
        return join_rows(graph, rows_of(source), source, must_fit)
    except InputError as error:
        raise error.detached(f"In the node table {quote(source.name)}: ") from error


def _join_part(graph: Graph, part: Part) -> Graph:
    """A workbook or an archive may also hold notes and other networks, which must not stop the reading."""
    source, evidence = part
    if evidence >= Evidence.NAMED_FOR_EDGES:
        return graph.with_note(Caution(f"Skipped {quote(source.name)}, which holds another network."))
    try:
        return _join_table(graph, source, must_fit=bool(source.container) and evidence > Evidence.LISTS_IDS)
    except InputError as error:
        if source.members:  # they may each describe the same nodes
            return reduce(_join_part, weigh(source.members), graph)
        if evidence == Evidence.NAMED_FOR_NODES or not source.container:
            raise
        note = f"Skipped {quote(source.name)}, which is no table of these nodes. {error.__cause__}"
        return graph.with_note(note)


def _flattened(project: Project) -> Graph:
    graph = project.graph.with_nodes(project.graph.nodes.assign(**project.results))
    if looks.has_positions(project.graph.nodes):
        graph = graph.with_y_up(project.y_up)
    return (
        graph.with_note("This is the whole graph, without the file's filters.") if project.filters else graph
    )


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


def _of_one_format(parts: list[Source], options: ReadOptions) -> list[Source]:
    """Those that are read together, as the exports of a bibliography are."""
    found: dict[str, list[Source]] = {}
    for part in parts if len(parts) > 1 and not options.sheet else ():
        with suppress(InputError):  # it is raised again when the part is read
            if (
                format := format_of(replace(part, options=options, notes=[], report=ReadReport()))
            ).in_several_files:
                found.setdefault(format.title, []).append(part)
    papers = found.get("Bibliography", [])
    rest = [part for part in parts if papers and not any(part is one for one in papers)]
    if any(part.evidence == Evidence.SAYS_SO for part in weigh(rest)):
        return []  # beside a table of edges, a table of papers describes the nodes
    return next(iter(found.values()), [])


def _record_files(with_edges: list[Source], others: list[Part], report: ReadReport) -> None:
    used = {part.file for part in with_edges}
    for source, evidence in others:
        listed = report.skipped_files if evidence >= Evidence.NAMED_FOR_EDGES else report.node_files
        listed += [part.file for part in source.members or [source] if part.file not in used]


def _read_network(
    parts: list[Source], options: ReadOptions, report: ReadReport, has_node_tables: bool
) -> tuple[Graph, list[Part]]:
    """The graph, and the parts that are left to be joined to it."""
    if together := _of_one_format(parts, options):
        source, others = (
            together[0],
            weigh([part for part in parts if not any(part is one for one in together)]),
        )
    else:
        source, others = split_parts(stacked(parts, options), options, report)
        if source.members:
            report.record("sheet", source.name, column_names.distinct([part.name for part in parts], 0))
    _record_files([*together, *source.members, source], others, report)
    source.options = options_for_stack(source, options) if source.members else options
    source.report = report
    format = format_of(source)
    graph = with_signs(format.read(source, *together[1:]), options)
    if format.is_table and not (graph.n or others or has_node_tables):
        raise InputError("The table has a header, but no rows.")
    for name in _ONLY_WHERE_THEY_APPLY:
        if getattr(options, name) is not None and name not in report.chosen:
            raise AmbiguousInput(f"The option {name} doesn't apply to this network.", name, "None")
    return graph, others


def read_files(
    network: Sequence[Source] | Graph,
    node_tables: Sequence[Source | pd.DataFrame],
    options: ReadOptions,
    report: ReadReport,
) -> Graph:
    """The network with its node tables joined, and projected if the options ask for that."""
    joined: list[Source] = []
    if isinstance(network, Graph):
        graph = network
    elif len(network) == 1 and is_project(network[0]):
        report.project = read_project(network[0])
        graph, report.y_up = report.project.graph, report.project.y_up
    else:
        graph, others = _read_network(parts_of(network, options), options, report, bool(node_tables))
        graph, joined = reduce(_join_part, others, graph), [part.source for part in others]
    had_positions = looks.has_positions(graph.nodes)
    if graph.y_up is not None:
        report.y_up = graph.y_up
    if report.project and (
        node_tables or options.project or options.thesaurus or options.meanings
    ):  # its nodes are about to change
        graph, report.project = _flattened(report.project), None
    if options.thesaurus and not report.counts:  # where nodes are counted, it was applied before that
        graph = merge_nodes(graph, options.thesaurus)
    for table in node_tables:
        if isinstance(table, pd.DataFrame):
            graph = join_frame(graph, table, options)
            continue
        joined += (parts := parts_of([table], options))
        graph = _join_table(graph, parts[0]) if len(parts) == 1 else reduce(_join_part, weigh(parts), graph)
    for table_source in joined:
        report.take_from_table(table_source.report)
    if options.meanings:
        graph = with_asked_meanings(graph, options)
    if (found := sides(graph)) is not None:
        report.record("project", None, found.dropna().unique())
    if options.project:
        graph = project(graph, options.project)
    graph = graph.with_notes(cautions_first(graph.notes))
    if not looks.has_positions(graph.nodes):
        return graph
    if not had_positions:  # they come from a table, where y grows upward as in a chart
        report.y_up = True
    return graph.with_y_up(report.y_up)


def read_features(files: Sequence[Source], options: ReadOptions) -> tuple[pd.DataFrame, list[str]]:
    """A table with a row a point, and notes. Of several sheets or files, the largest unless one is chosen."""
    parts = [
        part
        for part in parts_of(files, options)
        if part.rows is not None or format_of(part, as_a_table=True).is_table
    ]
    if not parts:
        raise InputError(
            "This is no table. Features come as CSV or other text, a workbook, Parquet or JSON records."
        )
    names, sizes = (
        [part.name for part in parts],
        [len(part.data if part.rows is None else part.rows.cells) for part in parts],
    )
    source = parts[
        column_names.choose(names, options.sheet, "sheet") if options.sheet else sizes.index(max(sizes))
    ]
    source.options = options
    source.notes += [f"Read {quote(source.name)}, one of {len(parts)} tables."] * (len(parts) > 1)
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
    """A row a name, with the name that replaces it, as VOSviewer has it. The header is optional."""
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
    """For a program's own call, in which the thesaurus may be a path. A visitor's request must name none."""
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


def _several(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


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
    paths = [] if isinstance(path, Graph) else file_paths(_several(path))
    files = path if isinstance(path, Graph) else [Source.load(one) for one in paths]
    tables = [one if isinstance(one, pd.DataFrame) else Source.load(Path(one)) for one in _several(nodes)]
    graph = read_files(files, tables, read_options(directed=directed, **options), report := ReadReport())
    if report.project:
        return _flattened(report.project)
    if len(paths) != 1 or tables:
        return graph
    if os.path.exists(beside := paths[0].with_name(node_file_name(paths[0].name))):
        return graph.with_note(f"{quote(beside.name)} lies beside this file. Open both to join it.")
    return graph
