"""Which workspace a request belongs to. A cookie with a secret token tells browsers apart."""

import re
import secrets

import flask

from nodelens.algorithms.errors import InputError
from nodelens.workspace.visitors import Visitors, Workspace

_COOKIE = "nodelens"


def _token() -> str | None:
    token = flask.request.cookies.get(_COOKIE, "")
    return token if re.fullmatch(r"[0-9a-f]{32}", token) else None


def register(server: flask.Flask, visitors: Visitors) -> None:
    server.extensions["nodelens.visitors"] = visitors

    @server.after_request
    def hand_out_token(response: flask.Response) -> flask.Response:
        if response.mimetype == "text/html" and not _token():
            response.set_cookie(
                _COOKIE, secrets.token_hex(16), 365 * 24 * 3600, httponly=True, samesite="Lax"
            )
        return response


def workspace() -> Workspace:
    token = _token()
    if not token:
        raise InputError(
            "nodelens needs a cookie to keep your graphs apart. Allow cookies, and reload the page."
        )
    return flask.current_app.extensions["nodelens.visitors"].workspace(token)
