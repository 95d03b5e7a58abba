"""The dashboard's routes for one document, called within this process. No port is opened."""

import secrets
from typing import Any

import flask

from nodelens.components.frame import visitor
from nodelens.serving import routes
from nodelens.workspace.visitors.space import Workspace


class Channel:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        server = flask.Flask("nodelens")
        visitor.register(server, self)
        routes.register(server)
        self._client = server.test_client()
        self._client.set_cookie(visitor.COOKIE, secrets.token_hex(16))

    def workspace(self, _secret: str, /) -> Workspace:
        return self._space

    def answer(self, method: str, path: str, body: Any) -> tuple[dict[str, Any], list[bytes]]:
        """Return the status of a request to the dashboard's routes, with its JSON or its packet."""
        with self._client.open(f"/api/{path}", method=method, json=body) as response:
            packets = [] if response.is_json else [response.data]
            return {"status": response.status_code, "json": response.get_json(silent=True)}, packets
