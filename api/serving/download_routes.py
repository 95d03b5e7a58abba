"""Tables, graphs and reports as files."""

import io
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO

import flask
from flask import Response, request

from nodelens.algorithms.errors import real_number
from nodelens.components.forms.controls import as_typed
from nodelens.components.frame.visitor import workspace
from nodelens.formats.documents import papers
from nodelens.formats.listing import merged
from nodelens.formats.projects.file import SUFFIX, write_for_others
from nodelens.formats.storage.drafts import Content
from nodelens.formats.tables.saving import edge_table
from nodelens.formats.tables.spreadsheet_text import to_csv
from nodelens.pages.report import report_of
from nodelens.workspace.documents import look_file, recipe_file
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.sharing import copy_to_share
from nodelens.workspace.drawing.scene import Window
from nodelens.workspace.jobs import Jobs, wait_for_jobs
from nodelens.workspace.views import timeline
from nodelens.workspace.views.disclosure import Disclosure
from nodelens.workspace.views.export import View, exported
from nodelens.workspace.views.packets import unpack
from nodelens.workspace.views.palettes import palette
from nodelens.workspace.views.shown_look import shown_look
from nodelens.workspace.visitors.uploads import Upload

if TYPE_CHECKING:
    from nodelens.workspace.drawing.paper import Picture

routes = flask.Blueprint("downloads", __name__)
_WRITING = "Writing the file"
_KEPT_UNFETCHED = 600  # seconds


@routes.get("/graphs/<key>/tables/<name>.csv")
def download_table(key: str, name: str) -> Response:
    opened = workspace().get(key)
    if name == "nodes":
        wait_for_jobs(opened.columns.refresh)
        frame = opened.columns.table().reset_index(allow_duplicates=True)
    elif name == "edges":
        frame = edge_table(merged(opened.graph))
    elif name == "records":
        frame = opened.graph.records
    else:
        table = opened.caches.tables.get(name) or flask.abort(404)
        frame = table.frame if table.shown is None else table.frame.iloc[table.shown]
    return flask.send_file(io.BytesIO(to_csv(frame)), "text/csv", True, f"{opened.file_stem}-{name}.csv")


@routes.get("/graphs/<key>/paper.<any(docx, tex):ending>")
def download_paper(key: str, ending: str) -> Response:
    opened = workspace().get(key)
    content = papers.WRITERS[f".{ending}"](opened.caches.papers.get("paper") or flask.abort(404))
    return flask.send_file(
        io.BytesIO(content), "application/octet-stream", True, f"{opened.file_stem}-paper.{ending}"
    )


@routes.get("/graphs/<key>/sources/<int:place>")
def download_source(key: str, place: int) -> Response:
    files = workspace().get(key).recipe.files
    file = files[place] if place < len(files) else flask.abort(404)
    name = "".join(filter(str.isprintable, file.name))
    return flask.send_file(io.BytesIO(file.load().data), "application/octet-stream", True, name)


def _camera(asked: dict[str, str]) -> Window:
    def number(name: str, low: float, high: float) -> float:
        return real_number(name, as_typed(asked.get(name)), low, high)

    return Window(
        width=number("width", 50, 10_000),
        height=number("height", 50, 10_000),
        x=number("x", -1e30, 1e30),
        y=number("y", -1e30, 1e30),
        scale=number("scale", 1e-30, 1e30),
        zoom=number("zoom", 0.01, 1e6),
    )


def _picture_download(name: str, picture: "Picture") -> "_Download":
    from nodelens.workspace.drawing.fonts import missing_font_message

    return _Download(name, picture.content, missing_font_message(picture.unwritten))


def _as_pdf(opened: OpenGraph, svg: Upload) -> "_Download":
    from nodelens.workspace.drawing.pdf import pdf_of  # Matplotlib is slow to import

    return _picture_download(f"{opened.file_stem}.pdf", pdf_of(svg.path))


def _as_gif(document: Document, opened: OpenGraph, asked: dict[str, str]) -> "_Download":
    """Return the play as the canvas shows it: with its window, its camera, and a page's colours in time."""
    from nodelens.workspace.drawing.animation import Play, animated

    document.positions()  # brings the nodes that were dragged under a filter into the whole graph
    axis = timeline.axis_of(opened)
    if opened.filtering.window:
        first, last = axis.steps_of(opened.filtering.window)
    else:
        first, last = (0, 1)
    colours = opened.caches.attachments.get(asked.get("through_time", ""))
    play = Play(
        axis,
        steps=None if opened.settings.get(timeline.CUMULATIVE) else last - first,
        camera=_camera(asked) if "zoom" in asked else (800, None),
        colours=unpack(colours) if colours else None,
    )
    return _picture_download(f"{opened.file_stem}.gif", animated(opened, play, 900))


def _disclosure(asked: dict[str, str]) -> Disclosure:
    """Return what the request allows an export to hold.

    Each column to add is an argument of its own, "column 0" and so on, as a name may hold any text.
    """
    added = [key for name, key in asked.items() if name.startswith("column ")]
    return Disclosure(tuple(added), asked.get("counts") != "false", "sources" in asked)


def _file_of(document: Document, opened: OpenGraph, asked: dict[str, str]) -> tuple[str, Content]:
    if (suffix := asked.get("suffix", "")) == SUFFIX:
        wait_for_jobs(opened.positions.placement().settled)
        wait_for_jobs(opened.columns.refresh)
        if "sources" in asked:
            name = f"{opened.file_stem} with sources"
        else:
            name = opened.file_stem
        return name + suffix, write_for_others(copy_to_share(document, "sources" in asked))
    if suffix == ".html":
        if "counts" in asked:  # the dialog's choices, which a replay makes again
            document.set_settings(_disclosure(asked).as_settings())
        return opened.file_stem + suffix, report_of(document, _disclosure(asked))
    if suffix == ".story.html":
        from nodelens.components.network_view.story_page import story_page  # Matplotlib is slow to import

        return opened.file_stem + suffix, story_page(document.whole)
    if suffix == recipe_file.SUFFIX:
        return opened.file_stem + suffix, recipe_file.write_recipe(document.project())
    if suffix == look_file.SUFFIX:
        return opened.file_stem + suffix, look_file.write_look(wait_for_jobs(lambda: shown_look(opened)))
    colours = palette(opened.look.palette, opened.look.ramp)
    if "colour" in asked:
        view = View(asked["colour"], asked.get("size", ""), colours)
    else:
        view = None
    return exported(opened, suffix, view, as_edges=asked.get("rows") == "edges")


class _Download:
    """A file that waits for the browser. Work can be rescued from a full disk, as it then waits in memory."""

    def __init__(self, name: str, content: Content, note: str = "") -> None:
        self.name = name
        self.note = note  # for the user, about what the file lacks
        self.file: BinaryIO
        if isinstance(content, bytes):
            self.file = io.BytesIO(content)
            return
        try:
            self.file = _filled(tempfile.TemporaryFile(), content)  # noqa: SIM115 (Flask closes it)
        except OSError:
            self.file = _filled(io.BytesIO(), content)


def _filled(file: Any, write: Callable[[BinaryIO], object]) -> BinaryIO:
    write(file)
    file.seek(0)
    return file


def _as_file(document: Document, opened: OpenGraph, asked: dict[str, str]) -> _Download:
    return _Download(*_file_of(document, opened, asked))


def _forget_abandoned(jobs: Jobs) -> None:
    """Drop the files that no browser came back for, such as one whose tab was closed."""
    for job in jobs.all():
        if job.title == _WRITING and time.monotonic() - job.asked_at > _KEPT_UNFETCHED:
            jobs.forget(job)


@routes.route("/graphs/<key>/export", methods=["GET", "POST"])
def export(key: str) -> Any:
    """Make or send an exported file.

    POST makes the file, as a job, and GET with the same arguments then downloads it.
    """
    opened = workspace().get(key)
    asked = request.args.to_dict()
    if asked.get("suffix") == ".pdf":  # it may be of a stand-in, which has no document
        write: Callable[[], _Download] = partial(_as_pdf, opened, workspace().upload(asked.get("svg", "")))
    elif asked.get("suffix") == ".gif":
        write = partial(_as_gif, workspace().document(key), opened, asked)
    else:
        write = partial(_as_file, workspace().document(key), opened, asked)
    _forget_abandoned(opened.results.jobs)
    slot = f"export {asked}"  # one each, as a slot's newest job cancels the others
    made = opened.results.jobs.result(slot, None, _WRITING, write)
    if request.method == "POST":
        return {"note": made.note}
    opened.results.jobs.clear(slot)
    return flask.send_file(made.file, "application/octet-stream", True, made.name, conditional=False)
