"""A visitor's face learner. It lives in memory only."""

import hashlib
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.faces.finding import Face, find_faces
from nodelens.algorithms.faces.recogniser import Recogniser

_REMEMBERED = 200_000
_NAMEABLE = 40  # the latest faces, since the camera runs on while a click is on its way


@dataclass
class Faces:
    recogniser: Recogniser = field(default_factory=Recogniser)
    lock: threading.Lock = field(default_factory=threading.Lock)
    pictures: int = 0
    faceless: int = 0
    repeats: int = 0  # pictures of a folder that had been seen before, and so were not scored
    _seen: set[bytes] = field(default_factory=set)
    _latest: OrderedDict[int, Face] = field(default_factory=OrderedDict)

    def see(self, picture: bytes, person: str | None, may_name: bool) -> list[dict[str, Any]]:
        """Return each face in a picture, with the name that it is recognised by.

        ``person`` is the largest face. With ``may_name``, their first picture is their label.
        """
        found = find_faces(picture)
        told = []
        with self.lock:
            self.pictures, self.faceless = self.pictures + 1, self.faceless + (not found)
            digest = hashlib.sha256(picture).digest()[:12]
            is_new = digest not in self._seen
            self.repeats += bool(person and found and not is_new)
            if person and len(self._seen) < _REMEMBERED:
                self._seen.add(digest)
            for face in found[:1] if person else found:
                is_label = person is not None and may_name and not self.recogniser.knows(person)
                name = self.recogniser.see(face, person if is_label else None, person if is_new else None)
                number = self.recogniser.learner.centres.seen
                self._latest[number] = face
                told.append({"box": face.box, "name": name, "number": number})
            while len(self._latest) > _NAMEABLE:
                self._latest.popitem(last=False)
        return told

    def name(self, number: int, name: str) -> str | None:
        with self.lock:
            if number not in self._latest:
                raise InputError("That face is no longer in view. Show it again.")
            return self.recogniser.see(self._latest[number], name)

    def rename(self, old: str, new: str) -> str:
        with self.lock:
            return self.recogniser.rename(old, new)
