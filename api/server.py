"""The app factory."""

import hashlib
import mimetypes
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import dash

import nodelens.assets
from nodelens import pages
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.components.frame import visitor
from nodelens.components.frame.changes import show_failure
from nodelens.formats.projects.project import Project, fingerprint
from nodelens.formats.reading import open_work, read_options, sources_and_options
from nodelens.formats.recipes.finding import files_at
from nodelens.formats.recipes.reading import Reading
from nodelens.serving import personal_links, routes
from nodelens.serving.access import Access, checked_url
from nodelens.serving.listening import listen, serve
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.teaching.school import School
from nodelens.workspace.visitors.heap import share_one_heap
from nodelens.workspace.visitors.shares import Shares
from nodelens.workspace.visitors.space import EXAMPLE
from nodelens.workspace.visitors.visitors import Visitors

__all__ = ["create_app", "listen", "serve", "share_one_heap"]

_UPLOADS = "nodelens-uploads-"
_ABANDONED_SECONDS = 24 * 3600  # a running server keeps touching its folder
# Each tab names itself in its callbacks. assets/server.mjs does so in its own requests.
_RENDERER = """window.nodelensTab = Math.random().toString(36).slice(2);
var renderer = new DashRenderer({request_pre: (payload) => { payload.tab = window.nodelensTab; }});"""


def _upload_folder(data_dir: Path | None) -> "tempfile.TemporaryDirectory[str]":
    """Return a new folder for uploads, and clear away those that killed servers left behind."""
    try:
        if data_dir:
            data_dir.mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(prefix=_UPLOADS, dir=data_dir, ignore_cleanup_errors=True)
    except OSError as error:
        raise InputError(f"Can't use the folder {quote(data_dir)}: {error.strerror}.") from error
    for other in Path(folder.name).parent.glob(f"{_UPLOADS}*"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(other)
    return folder


def _make_private(data_dir: Path) -> None:
    """Shut the machine's other accounts out of the saved work, which the token alone would not do."""
    for name in ("work", "links", "classes"):
        with suppress(OSError):
            (data_dir / name).chmod(0o700)


def _origin(work: Project, reading: Reading) -> str:
    """Return a fingerprint of the work that the server starts with.

    Two .nodelens files may hold one graph, and different work on it.
    """
    if work.has_more_than_a_graph:
        return hashlib.sha256(reading.network_files[0].load().data).hexdigest()[:16]
    return fingerprint(work.graph)


@contextmanager
def _without_dash_variables() -> Iterator[None]:
    """Hide the DASH_ environment variables meanwhile.

    They are meant for the user's own Dash apps, and no argument overrules some of them.
    """
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("DASH_")}
    try:
        yield
    finally:
        os.environ.update(hidden)


def create_app(
    network: Graph | Path | str | Sequence[Path] | None = None,
    data_dir: Path | None = None,
    *,
    nodes: Path | Sequence[Path] | None = None,
    public_url: str | None = None,
    token: str | None = None,
    read_as: str | None = None,
    **options: Any,
) -> dash.Dash:
    """Return the dashboard. A new visitor sees ``network`` or an example. ``app.server`` is its WSGI app.

    With a ``data_dir``, each visitor's work is saved there, and comes back after a restart.
    ``nodes`` and the options are those of ``nodelens.read``, whose ``network`` is ``read_as`` here.
    ``public_url`` is where a reverse proxy shows the app, with any path prefix. With a ``token``, only those
    who have it get in.
    """
    access = Access(checked_url(public_url) if public_url else "", (token or "").strip())
    data_dir = Path(data_dir) if data_dir else None
    if network is None or isinstance(network, Graph):
        reading = Reading.generated(example="les_miserables") if network is None else Reading(network)
        chosen = read_options(network=read_as, **options)
    else:
        sources, chosen = sources_and_options(network, network=read_as, **options)
        reading = Reading(sources)
    reading = replace(reading, node_tables=files_at(nodes or ()), options=chosen)
    work = open_work(reading)

    dash._dash_renderer._set_react_version("19.2.4")  # Mantine needs it, and Dash defaults to 18
    for suffix, kind in ((".mjs", "javascript"), (".js", "javascript"), (".css", "css")):
        mimetypes.add_type(f"text/{kind}", suffix)  # Windows's registry may call them plain text
    with _without_dash_variables():
        app = dash.Dash(
            "nodelens",
            title="nodelens",
            update_title="",
            assets_folder=str(Path(nodelens.assets.__file__).parent),
            assets_ignore=r".*\.mjs$",  # callbacks import the modules that they need
            assets_path_ignore=["standalone", "student"],
            suppress_callback_exceptions=True,
            on_error=show_failure,
            requests_pathname_prefix=access.prefix,
            routes_pathname_prefix="/",
            meta_tags=[{"name": "viewport", "content": "width=device-width, initial-scale=1"}],
        )
    app.renderer = _RENDERER
    access.register(app.server)
    app.server.extensions["nodelens.data_dir"] = data_dir
    uploads = app.server.extensions["nodelens.uploads"] = _upload_folder(data_dir)
    if data_dir:
        _make_private(data_dir)
    app.server.extensions["nodelens.shares"] = Shares((data_dir or Path(uploads.name)) / "links")
    app.server.extensions["nodelens.school"] = School((data_dir or Path(uploads.name)) / "classes")
    origin = EXAMPLE if network is None or not data_dir else _origin(work, reading)
    visitors = Visitors(
        lambda: OpenGraph.of_work(work),
        Path(uploads.name),
        data_dir and data_dir / "work",
        origin,
    )
    visitor.register(app.server, visitors)
    personal_links.register(app.server, access)
    routes.register(app.server)
    pages.register(app)
    return app
