"""Snapshots behind a link. Whoever follows one gets a copy of their own."""

import json
import re
import secrets
from pathlib import Path
from typing import Any

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.formats.projects.file import SUFFIX, write_project
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.sharing import copy_to_share
from nodelens.workspace.visitors.store import load_document, oldest_first, write_whole


class Shares:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def make(self, document: Document, view: dict[str, Any], with_sources: bool = False) -> str:
        """Store a copy for a class link, and return its token.

        ``view`` is the browser's: its page, tabs, controls and camera.
        """
        token = secrets.token_hex(12)
        work = copy_to_share(document, with_sources, replayable=False)
        try:
            write_whole(self._folder / f"{token}.json", json.dumps(view).encode())
            write_whole(self._folder / f"{token}{SUFFIX}", write_project(work))
            for old in oldest_first(self._folder.glob(f"*{SUFFIX}"))[: -limits.SHARES]:
                old.unlink()
                old.with_suffix(".json").unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"The server can't store the link: {error.strerror}.") from error
        return token

    def copy(self, token: str) -> tuple[Document, dict[str, Any]]:
        if (
            not re.fullmatch("[0-9a-f]{24}", token)
            or not (path := self._folder / f"{token}{SUFFIX}").exists()
        ):
            raise InputError(
                "This link is incomplete, or the server no longer has its graph. Ask for a new one."
            )
        return load_document(path), json.loads(path.with_suffix(".json").read_bytes())
