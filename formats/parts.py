"""Among several files or sheets, which holds the edges and which hold attributes of the nodes."""

from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.meanings import column_names
from nodelens.formats.options import AmbiguousInput, ReadOptions, ReadReport
from nodelens.formats.registry import format_of
from nodelens.formats.roles.evidence import Evidence as Columns
from nodelens.formats.roles.pairs import Ends
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import find_table
from nodelens.formats.tables.kinds import rows_of
from nodelens.formats.tables.matrix_layout import has_one_mode, is_matrix
from nodelens.formats.tables.rows import has_repeats


class Evidence(IntEnum):
    """How sure it is that a part holds the edges."""

    NAMED_FOR_NODES = 0
    LISTS_IDS = 1
    PAIRS_IDS = 2  # it gives each thing's id in another database
    NONE = 3
    COULD_BE_EDGES = 4
    NAMED_FOR_EDGES = 5
    SAYS_SO = 6


class Part(NamedTuple):
    source: Source
    evidence: Evidence


def _by_content(source: Source) -> Evidence:
    if source.rows is None and not format_of(source, as_a_table=True).is_table:
        return Evidence.SAYS_SO
    rows = rows_of(source, sample=True)
    if rows.width < 2:
        return Evidence.NONE
    table = find_table(rows, source)
    if column_names.find_ends(table.header or []):
        return Evidence.SAYS_SO
    repeats = has_repeats(table.body.column(0))
    whole = rows.take(slice(table.skipped, None)).without_margin()
    if not repeats and column_names.find(whole.row(0)[:1], column_names.IDS) == 0 and not has_one_mode(whole):
        return Evidence.LISTS_IDS
    if is_matrix(whole):
        return Evidence.NAMED_FOR_EDGES if has_one_mode(whole) else Evidence.COULD_BE_EDGES
    if not repeats and table.header and len(table.body) >= 20:
        first, second = Columns.of_rows(table.body, table.names(), True).columns[:2]
        if not has_repeats(second.cells) and Ends(first, second).shared < 0.01:
            return Evidence.PAIRS_IDS
    return Evidence.COULD_BE_EDGES if repeats else Evidence.NONE


def _evidence(source: Source) -> Evidence:
    try:
        found = _by_content(replace(source, notes=[], report=ReadReport()))
    except InputError:  # it is raised again if the part is read
        found = Evidence.NONE
    if found == Evidence.SAYS_SO:
        return found
    if column_names.EDGE_FILE.search(source.name) and found != Evidence.PAIRS_IDS:
        return Evidence.NAMED_FOR_EDGES
    return Evidence.NAMED_FOR_NODES if column_names.NODE_FILE.search(source.name) else found


def weigh(sources: list[Source]) -> list[Part]:
    return [Part(source, _evidence(source)) for source in sources]


def split_parts(sources: list[Source], options: ReadOptions, report: ReadReport) -> tuple[Source, list[Part]]:
    """Return the part with the edges, and the others."""
    names = column_names.distinct([source.name for source in sources], 0)
    if len(sources) == 1:
        if options.sheet:
            column_names.choose([sources[0].sheet or names[0]], options.sheet, "sheet")
        return sources[0], []
    report.record("sheet", None, names)
    parts = weigh(sources)
    best = max(part.evidence for part in parts)
    likely = [index for index, part in enumerate(parts) if part.evidence == best]
    if not options.sheet and len(likely) > 1 and best < Evidence.NAMED_FOR_EDGES:
        listed = column_names.listed([names[index] for index in likely])
        raise AmbiguousInput(f"Any of {listed} could hold the edges.", "sheet", "one of them")
    networks = [
        name
        for name, part in zip(names, parts, strict=True)
        if part.evidence >= Evidence.NAMED_FOR_EDGES and not part.source.container
    ]
    if not options.sheet and len(networks) > 1:
        doubt = f"Each of {column_names.listed(networks)} holds a network, and they open one at a time."
        raise AmbiguousInput(doubt, "sheet", "one of them")
    chosen = column_names.choose(names, options.sheet, "sheet or file") if options.sheet else likely[0]
    report.record("sheet", names[chosen])
    network = parts.pop(chosen).source
    if parts:
        network.notes.append(f"Read the edges from {quote(names[chosen])}.")
    return network, parts
