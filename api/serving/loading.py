"""What answers while the dashboard loads. The browser starts, and reads its scripts, in the same seconds."""

import threading
from collections.abc import Iterable
from typing import Any
from urllib.parse import parse_qs

import dash

from nodelens.serving.access import Access
from nodelens.serving.empty_app import empty_app
from nodelens.serving.listening import finish_setting_up

_FOLDERS = ("/assets/", "/_dash-component-suites/")


class Loading:
    """A WSGI app that hands all requests to the dashboard, once it has one.

    Until then it serves the first page and its files, under the same checks, and other requests wait.
    """

    def __init__(self, access: Access, first_page: str) -> None:
        self._access = access
        self._pages = ("/", f"/{first_page}")
        self._app = empty_app(access)
        self._is_loaded = threading.Event()
        finish_setting_up(self._app)

    def hand_over_to(self, dashboard: dash.Dash) -> None:
        self._app = dashboard
        self._is_loaded.set()

    def _needs_no_dashboard(self, environ: dict[str, Any]) -> bool:
        path = self._access.path_within(environ["PATH_INFO"])
        if path in self._pages:
            # Any other argument, such as that of a personal link, means something only to the dashboard.
            return parse_qs(environ.get("QUERY_STRING", ""), keep_blank_values=True).keys() <= {"token"}
        return path.startswith(_FOLDERS)

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if not self._needs_no_dashboard(environ):
            self._is_loaded.wait()
        return self._app.server(environ, start_response)
