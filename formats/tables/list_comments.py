"""What the comments of SNAP and KONECT lists say: direction, two modes, size and the names of columns."""

import re
from typing import NamedTuple

from nodelens.algorithms.meanings import column_names


class Declared(NamedTuple):
    directed: bool | None
    two_mode: bool
    edges: int | None
    header: list[str] | None


def _header(comments: tuple[str, ...], width: int) -> list[str] | None:
    for comment in reversed(comments):
        separator = r"\s*[,;\t]\s*" if re.search("[,;\t]", comment) else r"\s+"
        names = re.split(separator, comment.strip("#% \t"))
        if len(names) == width and column_names.find_ends(names):
            return names
    return None


def declared_by(comments: tuple[str, ...], width: int) -> Declared:
    text = "\n".join(comment.strip() for comment in comments)
    if konect := re.match(r"%\s*(a?sym|bip)\b.*(?:\n%\s*(\d{1,15})\s+\d+\s+\d+$)?", text, re.MULTILINE):
        header = ["source", "target", "weight", "time"][: max(width, 2)] if width <= 4 else None
        edges = int(konect[2]) if konect[2] else None
        return Declared(konect[1] == "asym", konect[1] == "bip", edges, header)
    directed = re.search(r"^#\s*directed\b(?!\s*[:=]\s*(no|false|0))", text, re.IGNORECASE | re.MULTILINE)
    size = re.search(r"^#\s*Nodes:\s*\d+\s+Edges:\s*(\d{1,15})$", text, re.MULTILINE)
    undirected = re.search(r"^#\s*undirected\b", text, re.IGNORECASE | re.MULTILINE)
    is_directed = bool(directed) if directed or undirected else None
    edges = int(size[1]) if size else None
    return Declared(is_directed, False, edges, _header(comments, width))
