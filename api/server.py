"""The app factory, and the server that runs it."""

import ctypes
import errno
import platform
import tempfile
import threading
import webbrowser
from collections.abc import Sequence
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
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.reading import File, Reading
from nodelens.workspace.visitors import Visitors

_USUAL_PORT = 8050
_M_ARENA_MAX = -8


def _upload_folder(data_dir: Path | None) -> "tempfile.TemporaryDirectory[str]":
    try:
        if data_dir:
            data_dir.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix="nodelens-uploads-", dir=data_dir)
    except OSError as error:
        raise InputError(f"Can't use the folder {quote(data_dir)}: {error.strerror}.") from error


def _files(paths: Path | str | Sequence[Path]) -> tuple[File, ...]:
    listed = [paths] if isinstance(paths, Path | str) else paths
    return tuple(File(Path(path).name, Path(path)) for path in listed)


def create_app(
    network: Graph | Path | str | Sequence[Path] | None = None,
    data_dir: Path | None = None,
    *,
    nodes: Path | Sequence[Path] | None = None,
    **options: Any,
) -> dash.Dash:
    """The dashboard. A new visitor sees ``network`` or an example. ``app.server`` is its WSGI app.

    ``nodes`` and the options are those of ``nodelens.read``.
    """
    if network is None:
        network = example("les_miserables")
    first = network if isinstance(network, Graph) else _files(network)
    reading, account = Reading(first, _files(nodes or ()), ReadOptions(**options)), Account()
    graph = reading.read(account)

    dash._dash_renderer._set_react_version("19.2.4")  # Mantine needs it, and Dash defaults to 18
    app = dash.Dash(
        "nodelens",
        title="nodelens",
        update_title="",
        assets_folder=str(Path(nodelens.assets.__file__).parent),
        assets_ignore=r".*\.mjs$",  # callbacks import the modules that they need
        suppress_callback_exceptions=True,
        meta_tags=[{"name": "viewport", "content": "width=device-width, initial-scale=1"}],
    )
    uploads = app.server.extensions["nodelens.uploads"] = _upload_folder(data_dir)
    visitor.register(app.server, Visitors(lambda: OpenGraph(graph, reading, account), Path(uploads.name)))
    routes.register(app.server)
    pages.register(app)
    return app


def share_one_heap() -> None:
    """glibc gives each thread a heap that keeps what it freed, which nearly doubles a server's memory."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def serve(app: dash.Dash, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> None:
    """Run until interrupted. Without a ``port``, take the usual one, or any if that is in use."""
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
            return serve(app, host, 0, browser)
        raise InputError(f"Can't listen on {host}, port {port or _USUAL_PORT}: {error}") from error
    port = server.effective_port if hasattr(server, "effective_port") else server.effective_listen[0][1]
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
    print(f"nodelens is at {url} (Ctrl+C stops it)", flush=True)
    threading.Thread(target=compile_kernels, name="nodelens-warm-up", daemon=True).start()
    if browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    server.run()
    return None
