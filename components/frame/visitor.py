"""Which workspace a request belongs to: the owner's, or that of the secret in the browser's cookie."""

import hashlib
import re
import secrets
from typing import Protocol
from urllib.parse import urlencode

import flask

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.workspace.jobs import admission
from nodelens.workspace.tabs import asking_tab
from nodelens.workspace.teaching.school import School
from nodelens.workspace.visitors.space import Workspace

COOKIE = "nodelens"
LINK_ARGUMENT = "me"  # holds the secret in a personal link
_LONGEST_CALLBACK = 2_000_000


class Host(Protocol):
    def workspace(self, secret: str, /) -> Workspace: ...


def is_secret(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{32}", text))


def secret() -> str | None:
    """Return what tells this visitor from the others, or None if the browser has no cookie yet."""
    text = flask.request.cookies.get(COOKIE, "")
    return text if is_secret(text) else None


def hand_out(new_secret: str) -> None:
    """Give the browser this secret, with the answer to the present request."""
    flask.g.new_secret = new_secret


def is_owner() -> bool:
    """Return True if the request came with the owner's token. api/serving/access.py checks that."""
    return bool(flask.g.get("is_owner"))


def needed_secret() -> str:
    if not (own := secret()):
        raise InputError(
            "nodelens needs a cookie to tell you from others. Allow cookies, and reload the page."
        )
    return own


def lecturer() -> str:
    """Return the name of the folder with this person's lessons and classes.

    It doesn't give the secret away.
    """
    if is_owner():
        return "owner"
    return "visitor-" + hashlib.sha256(needed_secret().encode()).hexdigest()[:24]


def school() -> School:
    return flask.current_app.extensions["nodelens.school"]


def personal_query() -> str:
    """Return the end of an address that lets any browser in, as this visitor."""
    token = flask.current_app.extensions["nodelens.access"].token
    arguments = {"token": token, LINK_ARGUMENT: secret()}
    return "?" + urlencode({name: value for name, value in arguments.items() if value})


def register(server: flask.Flask, visitors: Host) -> None:
    server.extensions["nodelens.visitors"] = visitors

    @server.before_request
    def note_tab() -> None:
        request = flask.request
        tab = request.headers.get("X-Tab") or request.args.get("tab")
        if request.path == "/_dash-update-component":
            request.max_content_length = _LONGEST_CALLBACK + 8 * limits.NODES  # it may list selected nodes
            if isinstance(body := request.get_json(silent=True), dict):
                tab = body.get("tab")
            else:
                tab = None
        asking_tab.set(str(tab or "")[:20])

    @server.teardown_request
    def forget_asker(_error: BaseException | None) -> None:
        asking_tab.set("")
        admission.set(None)

    @server.after_request
    def set_cookie(response: flask.Response) -> flask.Response:
        """Renew the visitor's cookie with each page, so that it doesn't run out in the middle of a course.

        A page that was served while the dashboard loaded has set none, so its layout does that.
        """
        is_layout = flask.request.path == "/_dash-layout" and response.status_code == 200
        if response.mimetype == "text/html" or is_layout:
            value = flask.g.get("new_secret") or secret() or secrets.token_hex(16)
            response.set_cookie(COOKIE, value, 365 * 24 * 3600, httponly=True, samesite="Lax")
        return response


def workspace() -> Workspace:
    visitors = flask.current_app.extensions["nodelens.visitors"]
    if is_owner():
        space = visitors.owners_workspace(secret())
    else:
        space = visitors.workspace(needed_secret())
    admission.set(space.admit_job)
    return space
