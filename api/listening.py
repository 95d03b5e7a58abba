"""The server that runs the app."""

import errno
import logging
import os
import secrets
import select
import socket
import threading
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import dash
import waitress

from nodelens.access import Access, is_loopback
from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.warm_up import compile_kernels

_USUAL_PORT = 8050
FIRST_PAGE = "NODELENS_FIRST_PAGE"  # in the server's config: the path at which the browser opens
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "*": "127.0.0.1", "::": "::1"}


def _lasting_token(data_dir: Path | None) -> str:
    """It is kept with the work, so that a join link outlives a restart."""
    token = secrets.token_hex(12)
    if not data_dir:
        return token
    with suppress(OSError):
        if kept := (data_dir / "token").read_text("utf-8").strip():
            return kept
    with suppress(OSError):
        (data_dir / "token").touch(0o600)
        (data_dir / "token").write_text(token, "utf-8")
    return token


def _sockets(host: str, port: int) -> list[socket.socket]:
    """waitress would bind with SO_REUSEADDR, which on Windows lets a second server share a port in use."""
    found = socket.getaddrinfo(
        None if host == "*" else host.strip("[]"), port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
    )
    sockets: list[socket.socket] = []
    with ExitStack() as on_failure:
        for family, (address, _, *scope) in dict.fromkeys((one[0], one[4]) for one in found):
            sockets.append(
                on_failure.enter_context(socket.create_server((address, port, *scope), family=family))
            )
            port = sockets[0].getsockname()[1]
        on_failure.pop_all()
    return sockets


def _bound(host: str, port: int | None) -> list[socket.socket]:
    try:
        return _sockets(host, _USUAL_PORT if port is None else port)
    except (OSError, ValueError, OverflowError) as error:
        is_taken = getattr(error, "errno", None) == errno.EADDRINUSE
        if port is None and is_taken:
            return _bound(host, 0)
        cause = "another program is using it. Choose another --port." if is_taken else error
        raise InputError(f"Can't listen on {host}, port {port or _USUAL_PORT}: {cause}") from error


def _server_on(sockets: list[socket.socket], app: dash.Dash) -> Any:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns while its own threads start
    return waitress.create_server(
        app.server,
        sockets=sockets,
        threads=64,  # most of them only wait for a job
        connection_limit=500,  # a browser keeps six open; Windows can watch no more than 512
        asyncore_use_poll=hasattr(select, "poll"),
        max_request_body_size=limits.FILE_BYTES + 1,
    )


def _link(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def listen(app: dash.Dash, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> Any:
    """A server that is ready to ``run``. Without a ``port``, it takes the usual one, or else any.

    Beyond loopback, or behind a proxy, visitors need a token: the app's own, NODELENS_TOKEN, or a random one.
    """
    access: Access = app.server.extensions["nodelens.access"]
    # Dash finishes setting up in its first request, and any that arrive meanwhile fail.
    app.server.test_client().get("/", headers={"Authorization": f"Bearer {access.token}"})
    sockets, is_open = _bound(host, port), not is_loopback(host)
    server, taken = _server_on(sockets, app), sockets[0].getsockname()[1]
    access.token = access.token or os.environ.get("NODELENS_TOKEN", "").strip()
    if (is_open or access.public_url) and not access.token:
        access.token = _lasting_token(app.server.extensions["nodelens.data_dir"])
    machine = socket.gethostname().lower()
    access.names = {
        "localhost",
        host.lower(),
        *((machine, f"{machine}.local", socket.getfqdn().lower()) if is_open else ()),
    }
    joining = f"?{urlencode({'token': access.token})}" * bool(access.token)
    home = _link(_EVERYWHERE.get(host, host), taken) + access.prefix[1:]
    print(f"nodelens is at {home}{joining} (Ctrl+C stops it)", flush=True)
    if is_open or access.public_url:
        outside = access.public_url or _link(machine if host in _EVERYWHERE else host, taken)
        print(f"Others join at {outside}{joining}", flush=True)
    threading.Thread(target=compile_kernels, name="nodelens-warm-up", daemon=True).start()
    if browser:
        url = home + app.server.config.get(FIRST_PAGE, "") + joining
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    return server


def serve(app: dash.Dash, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> None:
    """Run until interrupted."""
    listen(app, host, port, browser).run()
