"""The app factory, and the server that runs it."""

import ctypes
import errno
import hashlib
import platform
import tempfile
import threading
import webbrowser
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import dash
import waitress

import nodelens.assets
from nodelens import pages, routes
from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.examples import example
from nodelens.algorithms.warm_up import compile_kernels
from nodelens.components import visitor
from nodelens.formats.options import Account, ReadOptions
from nodelens.formats.project import Project, write_project
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.reading import Reading, files_at
from nodelens.workspace.recipes import call
from nodelens.workspace.shares import Shares
from nodelens.workspace.visitors import EXAMPLE, Visitors

_USUAL_PORT = 8050
_M_ARENA_MAX = -8


def _upload_folder(data_dir: Path | None) -> "tempfile.TemporaryDirectory[str]":
    try:
        if data_dir:
            data_dir.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix="nodelens-uploads-", dir=data_dir)
    except OSError as error:
        raise InputError(f"Can't use the folder {quote(data_dir)}: {error.strerror}.") from error


def _fingerprint(graph: Graph, account: Account) -> str:
    """The same for the same content, so that a file opened again finds the work that was done on it."""
    return hashlib.sha256(write_project(account.project or Project(graph))).hexdigest()[:16]


def create_app(
    network: Graph | Path | str | Sequence[Path] | None = None,
    data_dir: Path | None = None,
    *,
    nodes: Path | Sequence[Path] | None = None,
    **options: Any,
) -> dash.Dash:
    """The dashboard. A new visitor sees ``network`` or an example. ``app.server`` is its WSGI app.

    With a ``data_dir``, each visitor's work is saved there, and comes back after a restart.
    ``nodes`` and the options are those of ``nodelens.read``.
    """
    is_example, code = network is None, None
    if network is None:
        network, code = example("les_miserables"), call(example, "les_miserables")
    first = network if isinstance(network, Graph) else files_at(network)
    reading, account = Reading(first, files_at(nodes or ()), ReadOptions(**options), code), Account()
    graph = reading.read(account)

    dash._dash_renderer._set_react_version("19.2.4")  # Mantine needs it, and Dash defaults to 18
    app = dash.Dash(
        "nodelens",
        title="nodelens",
        update_title="",
        assets_folder=str(Path(nodelens.assets.__file__).parent),
        assets_ignore=r".*\.mjs$",  # callbacks import the modules that they need
        assets_path_ignore=["standalone"],
        suppress_callback_exceptions=True,
        meta_tags=[{"name": "viewport", "content": "width=device-width, initial-scale=1"}],
    )
    uploads = app.server.extensions["nodelens.uploads"] = _upload_folder(data_dir)
    app.server.extensions["nodelens.shares"] = Shares((data_dir or Path(uploads.name)) / "links")
    origin = EXAMPLE if is_example or not data_dir else _fingerprint(graph, account)
    visitors = Visitors(
        lambda: OpenGraph(graph, reading, replace(account)),
        Path(uploads.name),
        data_dir and data_dir / "work",
        origin,
    )
    visitor.register(app.server, visitors)
    routes.register(app.server)
    pages.register(app)
    return app


def share_one_heap() -> None:
    """glibc gives each thread a heap that keeps what it freed, which nearly doubles a server's memory."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def listen(app: dash.Dash, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> Any:
    """A server that is ready to ``run``. Without a ``port``, it takes the usual one, or else any."""
    try:
        server = waitress.create_server(
            app.server,
            host=host,
            port=_USUAL_PORT if port is None else port,
            threads=16,  # most of them only wait for a job
            max_request_body_size=limits.FILE_BYTES + 1,
        )
    except (OSError, ValueError) as error:
        if port is None and getattr(error, "errno", None) == errno.EADDRINUSE:
            return listen(app, host, 0, browser)
        raise InputError(f"Can't listen on {host}, port {port or _USUAL_PORT}: {error}") from error
    port = server.effective_port if hasattr(server, "effective_port") else server.effective_listen[0][1]
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
    print(f"nodelens is at {url} (Ctrl+C stops it)", flush=True)
    threading.Thread(target=compile_kernels, name="nodelens-warm-up", daemon=True).start()
    if browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    return server


def serve(app: dash.Dash, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> None:
    """Run until interrupted."""
    listen(app, host, port, browser).run()
