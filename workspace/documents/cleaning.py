"""Merging names and adding rows. Where nodes are linked by what they share, that is best done while reading.

A paper with two spellings of a keyword then counts once, and so does a paper that two files hold.
"""

from dataclasses import replace

from nodelens.algorithms.cleaning.thesaurus import Entries, merge_nodes
from nodelens.algorithms.graph import Graph
from nodelens.formats.options import ReadOptions
from nodelens.formats.registry import FORMATS
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.reading import File, Reading


def _has_its_files(opened: OpenGraph) -> bool:
    return not isinstance(opened.reading.network, Graph) and opened.reading.onto is None


def with_names_merged(opened: OpenGraph, entries: Entries) -> Reading:
    reading = opened.reading
    if _has_its_files(opened) and opened.read_report.counts:
        thesaurus = tuple((dict(reading.options.thesaurus or ()) | dict(entries)).items())
        return replace(reading, options=replace(reading.options, thesaurus=thesaurus))
    return Reading(merge_nodes(opened.graph, entries), before_edits=reading.of_files)


def with_more_rows(opened: OpenGraph, files: tuple[File, ...]) -> Reading:
    """The new files are read with the user's choices for the first."""
    reading, format = opened.reading, FORMATS.get(opened.read_report.chosen.get("format") or "")
    if (
        not isinstance(reading.network, Graph)
        and _has_its_files(opened)
        and format
        and format.in_several_files
    ):
        return replace(reading, network=(*reading.network, *files))
    options = reading.of_files.options if reading.of_files else ReadOptions()
    return Reading(
        files, options=replace(options, sheet=None, directed=opened.graph.directed), onto=opened.graph
    )
