"""``nodelens run``, which saves the result as work, a report, a picture or a table."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nodelens.commands import terminal
from nodelens.commands.read_flags import with_read_flags
from nodelens.commands.terminal import progress_bar
from nodelens.drawing import save_picture
from nodelens.formats.projects.file import SUFFIX, write_for_others
from nodelens.formats.storage import drafts
from nodelens.formats.writing import write, writer_for
from nodelens.running import replayed, what_changed

if TYPE_CHECKING:
    from nodelens.workspace.documents.document import Document

_REPORTS = (".html", ".htm")
_PICTURES = (".svg", ".pdf", ".png")


def _save(document: "Document", out: Path, sources: bool) -> list[Path]:
    from nodelens.workspace.documents.sharing import copy_to_share
    from nodelens.workspace.jobs import wait_for_jobs

    suffix = out.suffix.lower()
    shown = document.shown
    if suffix in _PICTURES:
        return [save_picture(document, out)]
    if suffix in _REPORTS:
        from nodelens.pages.report import report_of
        from nodelens.workspace.views.disclosure import Disclosure

        drafts.save({out: report_of(document, Disclosure.last_chosen(shown, sources))})
        return [out]
    if suffix == SUFFIX:
        wait_for_jobs(shown.positions.placement().settled)
        drafts.save({out: write_for_others(copy_to_share(document, sources))})
        return [out]
    work = document.project()
    return write(work.filtered, out, work.columns.drop(columns=work.graph.nodes.columns))


@with_read_flags
def run_recipe(
    recipe: Annotated[Path, typer.Argument(help="A .nodelens file, or a recipe that was saved alone.")],
    files: Annotated[list[str], terminal.sources("The new data: files, their folder, or a database.")],
    out: Annotated[
        Path, typer.Option("--out", "-o", help="A .nodelens file, an .html report, a picture or a table.")
    ],
    sources: Annotated[
        bool, typer.Option("--sources", help="Put the files themselves into the work or the report.")
    ] = False,
    **options: Any,
) -> None:
    """Do saved work again on other files."""
    if out.suffix.lower() not in (*_REPORTS, *_PICTURES):
        writer_for(out.name)
    with progress_bar("Running"):
        document = replayed(recipe, [*files, *(options.pop("nodes") or ())], **options)
        try:
            with warnings.catch_warnings(record=True) as losses:
                written = _save(document, out, sources)
        finally:
            document.close()
    for note in (*what_changed(document), *(loss.message for loss in losses)):
        print(f"Note: {note}")
    print(f"Wrote {' and '.join(map(str, written))}: {document.shown.graph.size_in_words()}")
