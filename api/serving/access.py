"""Who may use a server: the access token, the names that it answers to, and posts from its own pages only."""

import hashlib
import ipaddress
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode, urlsplit

import flask
from flask import request
from markupsafe import Markup
from werkzeug.wrappers import Response

from nodelens.algorithms.errors import InputError, quote

_PAGE = Markup("""<!doctype html><html lang="en"><meta charset="utf-8"><title>nodelens</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">
<body style="font: 16px/1.5 system-ui; max-width: 28em; margin: 20vh auto; padding: 1em">
<h1>nodelens</h1>{}</html>""")
_JOIN = Markup("""<p>{}</p><form>{}<label>Access token <input name="token" required autofocus></label>
<button>Join</button></form>""")
_NEEDS_TOKEN = (
    "This server needs its access token. Follow the link that nodelens printed when it started, "
    "or ask whoever started it for the join link."
)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    if address:
        return address.is_loopback
    return host.lower() == "localhost"


def _host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


def checked_url(public_url: str) -> str:
    """Return the public URL with one slash at its end, or raise InputError if it is no URL."""
    if (
        not public_url.startswith(("http://", "https://"))
        or not _host_of(public_url)
        or {*"?#"} & {*public_url}
    ):
        raise InputError(
            f"The public URL must be like https://example.org/nodelens/, not {quote(public_url)}."
        )
    return public_url.rstrip("/") + "/"


def _refusal(reason: str, status: int = 403) -> Response:
    response = flask.jsonify(error=reason)
    response.status_code = status
    return response


def plain_page(body: Markup, status: int) -> Response:
    """Return a page that needs none of the app's scripts or styles."""
    return Response(_PAGE.format(body), status, mimetype="text/html")


def _are_equal(given: str, secret: str) -> bool:
    """Return True if the given text is the secret. No text equals an empty secret."""
    return bool(secret) and secrets.compare_digest(given.strip().encode(errors="replace"), secret.encode())


def _cookie_of(token: str) -> tuple[str, str]:
    """Return its name and value. Cookies ignore ports, so two servers on one machine need different names."""
    digest = hashlib.sha256(token.encode()).hexdigest()
    return f"nodelens-access-{digest[:4]}", digest


def _comes_with(token: str) -> bool:
    """Return True if the request has the token in its cookie or in its header."""
    if not token:
        return False
    name, digest = _cookie_of(token)
    bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
    return _are_equal(request.cookies.get(name, ""), digest) or _are_equal(bearer, token)


def _other_arguments() -> dict[str, str]:
    return {key: value for key, value in request.args.items() if key != "token"}


def _join_form() -> Response:
    hidden = Markup('<input type="hidden" name="{}" value="{}">')
    kept = Markup().join(hidden.format(*one) for one in _other_arguments().items())
    said = "That is not the token." if "token" in request.args else _NEEDS_TOKEN
    return plain_page(_JOIN.format(said, kept), 403)


@dataclass
class Access:
    public_url: str = ""  # where a reverse proxy shows the server
    token: str = ""  # lets visitors in; with neither token, everyone who reaches the server is one
    owner_token: str = ""  # leads to the owner's graphs
    opening_token: str = ""  # stands for the owner's, once
    names: set[str] = field(default_factory=set)  # with none, it answers to any
    addresses: Callable[[], list[str]] | None = None  # gives those at which other machines may reach it

    @property
    def prefix(self) -> str:
        return urlsplit(self.public_url).path or "/"

    def path_within(self, path: str) -> str:
        """Return a request's path without the prefix. Some proxies pass it on, and some take it off."""
        if path.startswith(self.prefix):
            return path[len(self.prefix) - 1 :]
        return path

    def register(self, server: flask.Flask) -> None:
        server.extensions["nodelens.access"] = self
        server.wsgi_app = self._without_prefix(server.wsgi_app)  # type: ignore[method-assign]
        for check in (
            self._foreign_host,
            self._foreign_post,
            self._joining,
            self._without_token,
            self._misplaced,
        ):
            server.before_request(check)

    def _without_prefix(self, application: Callable[..., Any]) -> Callable[..., Any]:
        """Return the application, made to accept paths with or without the prefix."""

        def stripping(environ: dict[str, Any], start: Any) -> Any:
            environ["PATH_INFO"] = self.path_within(environ["PATH_INFO"])
            return application(environ, start)

        return stripping

    def _misplaced(self) -> Response | None:
        """Return a refusal or a redirect for a page at the wrong depth, and else None.

        A page's addresses are relative, so it must stand right under the prefix.
        """
        is_page = request.endpoint == "/<path:path>"
        if is_page and ("/" in request.path[1:] or f"{request.path}/" == self.prefix):
            if "/api/" in request.path:
                return _refusal("There is nothing here.", 404)
            return flask.redirect(self.prefix)
        return None

    def _foreign_host(self) -> Response | None:
        """Return a refusal if the request names an unknown host, and else None.

        Another site can point its own name at this machine, and would then count as the same site.
        """
        host = _host_of(f"//{request.headers.get('Host', '')}")
        if not self.names or _address(host) or host in (*self.names, _host_of(self.public_url) or None):
            return None
        return _refusal(f"This server doesn't answer to the name {quote(host)}. Start it with --public-url.")

    def _foreign_post(self) -> Response | None:
        """Return a refusal if another site's page sends something, and else None.

        Browsers send Sec-Fetch-Site only over HTTPS and loopback, and other programs send no Origin.
        """
        site = request.headers.get("Sec-Fetch-Site")
        origin = request.headers.get("Origin")
        own = (request.headers.get("Host"), urlsplit(self.public_url).netloc or None)
        if site:
            is_own = site in ("same-origin", "none")
        else:
            is_own = not origin or origin.partition("://")[2] in own
        if is_own or request.method in ("GET", "HEAD"):
            return None
        return _refusal("A page of another site may not send anything to nodelens.")

    def _token_in_link(self) -> str:
        """Return the token that the address gives, or "" if it gives no valid one."""
        given = request.args.get("token", "")
        if _are_equal(given, self.opening_token):
            self.opening_token = ""
            return self.owner_token
        return next((token for token in (self.owner_token, self.token) if _are_equal(given, token)), "")

    def _joining(self) -> Response | None:
        """Return the redirect for a join link, or None for any other request.

        A join link sets the cookie, and then takes the token off the address and the projector.
        """
        if request.method != "GET" or not (token := self._token_in_link()):
            return None
        is_start = f"{request.path}/" == self.prefix
        page = "" if is_start else request.path.rpartition("/")[2].replace("\\", "")
        others = _other_arguments()
        response = flask.redirect(self.prefix + page + (f"?{urlencode(others)}" if others else ""))
        secure = self.public_url.startswith("https") and request.headers.get("Sec-Fetch-Site") is not None
        response.set_cookie(
            *_cookie_of(token), 365 * 86400, path=self.prefix, secure=secure, httponly=True, samesite="Lax"
        )
        return response

    def _without_token(self) -> Response | None:
        flask.g.is_owner = _comes_with(self.owner_token)
        if flask.g.is_owner or _comes_with(self.token) or not (self.token or self.owner_token):
            return None
        if "text/html" in request.headers.get("Accept", ""):
            return _join_form()
        return _refusal(_NEEDS_TOKEN)
