"""The report, from files to a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nodelens.algorithms.errors import InputError, quote
from nodelens.pages.report import report_of
from nodelens.workspace.documents.from_files import document_from
from nodelens.workspace.visitors.store import write_whole


def write_report(
    files: Sequence[Path], out: Path, nodes: Sequence[Path] | None = None, **options: Any
) -> None:
    """Of a .nodelens file, it is for what the filters leave, in the saved look."""
    if out.suffix.lower() not in (".html", ".htm") or not out.parent.is_dir():
        raise InputError("The report's name must end in .html, and its folder must exist.")
    report = report_of(document_from(files, nodes, **options))
    try:
        write_whole(out, report)
    except OSError as error:
        raise InputError(f"Can't write {quote(out)}: {error.strerror}.") from error
