"""Which workspace a request belongs to. A cookie with a secret token tells browsers apart."""

import re
import secrets
from typing import Protocol

import flask

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.workspace.jobs import admission
from nodelens.workspace.tabs import asking_tab
from nodelens.workspace.visitors.space import Workspace

COOKIE = "nodelens"
_LONGEST_CALLBACK = 2_000_000


class Host(Protocol):
    def workspace(self, token: str, /) -> Workspace: ...


def _token() -> str | None:
    token = flask.request.cookies.get(COOKIE, "")
    return token if re.fullmatch(r"[0-9a-f]{32}", token) else None


def register(server: flask.Flask, visitors: Host) -> None:
    server.extensions["nodelens.visitors"] = visitors

    @server.before_request
    def note_tab() -> None:
        request = flask.request
        tab = request.headers.get("X-Tab") or request.args.get("tab")
        if request.path == "/_dash-update-component":
            request.max_content_length = _LONGEST_CALLBACK + 8 * limits.NODES  # it may list selected nodes
            tab = body.get("tab") if isinstance(body := request.get_json(silent=True), dict) else None
        asking_tab.set(str(tab or "")[:20])

    @server.teardown_request
    def forget_asker(_error: BaseException | None) -> None:
        asking_tab.set("")
        admission.set(None)

    @server.after_request
    def hand_out_token(response: flask.Response) -> flask.Response:
        if response.mimetype == "text/html" and not _token():
            response.set_cookie(COOKIE, secrets.token_hex(16), 365 * 24 * 3600, httponly=True, samesite="Lax")
        return response


def workspace() -> Workspace:
    token = _token()
    if not token:
        raise InputError(
            "nodelens needs a cookie to keep your graphs apart. Allow cookies, and reload the page."
        )
    space = flask.current_app.extensions["nodelens.visitors"].workspace(token)
    admission.set(space.admit_job)
    return space
