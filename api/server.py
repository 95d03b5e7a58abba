"""The app factory."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import dash

from nodelens import pages
from nodelens.algorithms.graph import Graph
from nodelens.components.frame import visitor
from nodelens.components.frame.changes import show_failure
from nodelens.serving import personal_links, routes
from nodelens.serving.access import Access, checked_url
from nodelens.serving.data_folder import make_private, upload_folder
from nodelens.serving.empty_app import empty_app, serve_callbacks_apart
from nodelens.serving.first_work import FirstWork
from nodelens.serving.listening import listen, serve
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.teaching.school import School
from nodelens.workspace.visitors.heap import share_one_heap
from nodelens.workspace.visitors.shares import Shares
from nodelens.workspace.visitors.space import EXAMPLE
from nodelens.workspace.visitors.visitors import Visitors

__all__ = ["create_app", "listen", "serve", "share_one_heap"]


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
    work = FirstWork(network, nodes, read_as, **options)
    return dashboard(work, access, data_dir, upload_folder(data_dir))


def dashboard(
    work: FirstWork, access: Access, data_dir: Path | None, uploads: "tempfile.TemporaryDirectory[str]"
) -> dash.Dash:
    """Return the app with all its pages and routes."""
    app = empty_app(access, on_error=show_failure)
    app.server.extensions["nodelens.data_dir"] = data_dir
    app.server.extensions["nodelens.uploads"] = uploads
    if data_dir:
        make_private(data_dir)
    app.server.extensions["nodelens.shares"] = Shares((data_dir or Path(uploads.name)) / "links")
    app.server.extensions["nodelens.school"] = School((data_dir or Path(uploads.name)) / "classes")
    origin = EXAMPLE if work.is_the_example or not data_dir else work.fingerprint()
    visitors = Visitors(
        lambda: OpenGraph.of_work(work.project),
        Path(uploads.name),
        data_dir and data_dir / "work",
        origin,
    )
    visitor.register(app.server, visitors)
    personal_links.register(app.server, access)
    routes.register(app.server)
    pages.register(app)
    serve_callbacks_apart(app)
    return app
