"""The server that runs the app."""

import errno
import ipaddress
import logging
import os
import secrets
import select
import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import dash
import ifaddr
import waitress

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.serving.access import Access, is_loopback

_USUAL_PORT = 8050
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "*": "127.0.0.1", "::": "::1"}
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "utun",
    "tun",
)  # how such adapters' names start
_THREADS = 64  # most of them only wait for a job
_WAITING_STUDENTS = 320  # each holds a thread until the lecturer steps. Any more ask every few seconds


def _lasting_token(data_dir: Path | None, name: str) -> str:
    """Return the token in the data folder's file of this name, so that a link outlives a restart."""
    token = secrets.token_hex(12)
    if not data_dir:
        return token
    with suppress(OSError):
        if kept := (data_dir / name).read_text("utf-8").strip():
            return kept
    with suppress(OSError):
        (data_dir / name).touch(0o600)
        (data_dir / name).write_text(token, "utf-8")
    return token


def _set_tokens(access: Access, data_dir: Path | None, is_shared: bool) -> None:
    """Set the tokens of the class and of the owner.

    The owner's token is not the class's, or whoever had once joined could later pass for the owner.
    """
    chosen = access.token or os.environ.get("NODELENS_TOKEN", "").strip()
    if is_shared:
        access.token = chosen or _lasting_token(data_dir, "token")
        access.owner_token = _lasting_token(data_dir, "owner-token")
    else:
        access.token = ""
        access.owner_token = chosen or _lasting_token(data_dir, "owner-token")


def _with_token(link: str, token: str) -> str:
    return f"{link}?{urlencode({'token': token})}"


def _sockets(host: str, port: int) -> list[socket.socket]:
    """Return a bound socket for each of the host's addresses.

    waitress would bind with SO_REUSEADDR, which on Windows lets a second server share a port in use.
    """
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
        cause: object
        if is_taken:
            cause = "another program is using it. Choose another --port."
        else:
            cause = error
        raise InputError(f"Can't listen on {host}, port {port or _USUAL_PORT}: {cause}") from error


def _server_on(sockets: list[socket.socket], application: Any, is_shared: bool) -> Any:
    waiting = _WAITING_STUDENTS if is_shared else 0
    can_poll = hasattr(select, "poll")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns while its own threads start
    return waitress.create_server(
        application,
        sockets=sockets,
        threads=_THREADS + waiting,
        connection_limit=900 if can_poll else 500,  # a process may open 1,024 files, and Windows watch 512
        asyncore_use_poll=can_poll,
        outbuf_overflow=sys.maxsize,  # or a long answer would wait in a file, and fail on a full disk
        max_request_body_size=limits.FILE_BYTES + 1,
    )


def _link(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def _reachable_at(host: str) -> list[str]:
    """Return the addresses of a server that listens at ``host``, with those of containers and tunnels last.

    The machine's name would be shorter, but phones seldom resolve that.
    """
    if host not in _EVERYWHERE:
        return [host]
    adapters = sorted(ifaddr.get_adapters(), key=lambda one: one.nice_name.lower().startswith(_VIRTUAL))
    found = [
        ipaddress.ip_address(one.ip) for adapter in adapters for one in adapter.ips if isinstance(one.ip, str)
    ]
    outer = [str(one) for one in found if not one.is_loopback and not one.is_link_local]
    return outer or [socket.gethostname().lower()]


def _is_shared(access: Access, host: str) -> bool:
    return not is_loopback(host) or bool(access.public_url)


def finish_setting_up(app: dash.Dash) -> None:
    """Make the app's first request. Dash finishes setting up in that, and any that arrive meanwhile fail."""
    access: Access = app.server.extensions["nodelens.access"]
    token = access.token or access.owner_token
    app.server.test_client().get("/", headers={"Authorization": f"Bearer {token}"})


def prepare(app: dash.Dash, host: str) -> None:
    """Make the dashboard ready for the requests of a server at ``host``."""
    from nodelens.serving.news import WAITING_PLACES  # it needs the numeric libraries

    finish_setting_up(app)
    is_shared = _is_shared(app.server.extensions["nodelens.access"], host)
    app.server.extensions["nodelens.visitors"].is_shared = is_shared
    app.server.extensions[WAITING_PLACES] = threading.Semaphore(_WAITING_STUDENTS if is_shared else 0)


def warm_up() -> None:
    """Have the kernels compiled or loaded in the background."""
    from nodelens.algorithms.runtime.warm_up import compile_kernels  # it needs the numeric libraries

    threading.Thread(target=compile_kernels, name="nodelens-warm-up", daemon=True).start()


def open_server(
    application: Any, access: Access, data_dir: Path | None, host: str, port: int | None, page: str | None
) -> Any:
    """Return a server for a WSGI app, and print its links. A browser opens at ``page``, unless it is None."""
    sockets = _bound(host, port)
    is_open = not is_loopback(host)
    taken = sockets[0].getsockname()[1]
    is_shared = _is_shared(access, host)
    server = _server_on(sockets, application, is_shared)
    access.addresses = lambda: [_link(one, taken) for one in _reachable_at(host)]
    _set_tokens(access, data_dir, is_shared)
    machine = socket.gethostname().lower()
    access.names = {
        "localhost",
        host.lower(),
        *((machine, f"{machine}.local", socket.getfqdn().lower()) if is_open else ()),
    }
    home = _link(_EVERYWHERE.get(host, host), taken) + access.prefix[1:]
    print(
        f"nodelens is at {_with_token(home, access.token or access.owner_token)} (Ctrl+C stops it)",
        flush=True,
    )
    if is_shared:
        outside = access.public_url or _link(machine if host in _EVERYWHERE else host, taken)
        print(f"Others join at {_with_token(outside, access.token)}", flush=True)
        print(
            f"Your own graphs are at {_with_token(home, access.owner_token)} (don't share this)", flush=True
        )
    if page is not None:
        # Other accounts can read the browser's command line, so the token in it works only once.
        access.opening_token = secrets.token_hex(12)
        url = _with_token(home + page, access.opening_token)
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    return server


def listen(app: dash.Dash, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> Any:
    """Return a server that is ready to ``run``. Without a ``port``, it takes the usual one, or else any.

    Everyone needs a token: the app's own, NODELENS_TOKEN, or a random one. On loopback, whoever has it is the
    owner. Beyond that, or behind a proxy, it lets visitors in, and the owner has another.
    """
    prepare(app, host)
    access: Access = app.server.extensions["nodelens.access"]
    data_dir = app.server.extensions["nodelens.data_dir"]
    server = open_server(app.server, access, data_dir, host, port, "" if browser else None)
    warm_up()
    return server


def serve(app: dash.Dash, host: str = "127.0.0.1", port: int | None = None, browser: bool = True) -> None:
    """Run until interrupted."""
    listen(app, host, port, browser).run()
