"""The report, from files to a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.options import ReadReport
from nodelens.formats.reading import read_options
from nodelens.pages.report import report_of
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.reading import Reading, files_at
from nodelens.workspace.visitors.store import write_whole


def write_report(
    files: Sequence[Path], out: Path, nodes: Sequence[Path] | None = None, **options: Any
) -> None:
    """Of a .nodelens file, it is for what the filters leave, in the saved look."""
    if out.suffix.lower() not in (".html", ".htm") or not out.parent.is_dir():
        raise InputError("The report's name must end in .html, and its folder must exist.")
    reading, read_report = (
        Reading(files_at(files), files_at(nodes or ()), read_options(**options)),
        ReadReport(),
    )
    report = report_of(Document(OpenGraph(reading.read(read_report), reading, read_report)))
    try:
        write_whole(out, report)
    except OSError as error:
        raise InputError(f"Can't write {quote(out)}: {error.strerror}.") from error
