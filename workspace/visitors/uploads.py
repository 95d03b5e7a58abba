"""Files that a browser has sent. They wait on disk until a graph takes them as its sources."""

import shutil
import tempfile
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.source import Source
from nodelens.formats.storage.drafts import discard


@dataclass(frozen=True)
class Upload:
    name: str
    path: Path

    @classmethod
    def received(cls, name: str, stream: IO[bytes], folder: Path) -> "Upload":
        """Return a copy of an upload, which is deleted when nothing refers to it any more."""
        folder.mkdir(0o700, parents=True, exist_ok=True)  # someone may have deleted it
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
            file = cls(name, Path(copy.name))
            weakref.finalize(file, discard, file.path)
            shutil.copyfileobj(stream, copy)
        return file

    def as_source(self) -> SourceFile:
        return SourceFile(self.name, lambda: Source.load(self.path, self.name))
