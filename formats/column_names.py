"""What people call the columns of an edge table or a node table."""

import re
import unicodedata
from collections.abc import Sequence

from nodelens.algorithms.errors import InputError, quote

_ENDS = [
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("src", "trg"), ("src", "tgt"),
    ("source", "destination"), ("source", "dest"), ("origin", "destination"), ("origin", "dest"),
    ("sender", "receiver"), ("sender", "recipient"), ("start", "end"), ("tail", "head"), ("parent", "child"),
    ("ego", "alter"), ("follower", "followee"), ("citing", "cited"), ("quelle", "ziel"), ("von", "nach"),
    ("origen", "destino"), ("source", "cible"), ("subject", "object"), ("outv", "inv"),
]  # fmt: skip
_NUMBERED = re.compile(r"(node|vertex|id|name|person|user|actor|character|gene|protein|author|item)(1|a)")
WEIGHTS = ("weight", "weights", "value", "strength", "count", "frequency", "freq", "gewicht", "poids", "peso")
TOTALS = ("total", "totals", "sum", "grandtotal", "all", "summe", "gesamt")
IDS = ("id", "nodeid", "node", "vertex", "key", "name")
TELLING = (*WEIGHTS, "id", "nodeid", "label", "name", "type", "date")  # a row with one of these is a header
ROLES = (
    "u", "v", "node", "vertex", "person", "people", "friend", "user", "actor", "member", "student", "author",
    "character", "employee", "manager", "neighbour", "neighbor", "partner", "contact", "item", "group",
    "event", "movie", "film", "paper", "product", "company", "gene", "protein", "city", "country",
)  # fmt: skip
NODE_FILE = re.compile(r"node|vert[ie]|label|attr|class|feat|knoten", re.IGNORECASE)
EDGE_FILE = re.compile(r"edge|link|\bties\b|\barcs\b|adj|matrix|kanten|^out\.", re.IGNORECASE)


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def find(names: list[str], wanted: tuple[str, ...]) -> int | None:
    """The column with the earliest of the ``wanted`` names."""
    spelled = [plain(name) for name in names]
    return next((spelled.index(name) for name in wanted if name in spelled), None)


def find_ends(names: list[str]) -> tuple[int, int] | None:
    """The source and target columns, if this row is a header that names them."""
    spelled = [plain(name) for name in names]
    stems = [re.sub(r"(?<=.)(node)?(id|name)?$", "", name, count=1) for name in spelled]
    for candidates in (spelled, stems):
        for source, target in _ENDS:
            if source in candidates and target in candidates:
                return candidates.index(source), candidates.index(target)
    return None


def looks_numbered(names: list[str]) -> bool:
    """Like "node1, node2", which is a header unless those are ids."""
    first = _NUMBERED.fullmatch(plain(names[0])) if len(names) > 1 else None
    return bool(first and plain(names[1]) == first[1] + {"1": "2", "a": "b"}[first[2]])


def distinct(names: list[str], width: int) -> list[str]:
    """A different name for each of ``width`` columns."""
    result: dict[str, None] = {}
    for index in range(max(width, len(names))):
        name = (names[index] if index < len(names) else "") or f"column {index + 1}"
        while name in result:
            name = f"{name} ({index + 1})"
        result[name] = None
    return list(result)


def listed(names: Sequence[str]) -> str:
    """The first few, for a message."""
    return ", ".join(map(quote, names[:8])) + (f" and {len(names) - 8:,} more" if len(names) > 8 else "")


def choose(names: list[str], choice: str | int, what: str) -> int:
    """The place of the name that the user gave, as it is, in another spelling, or by its number."""
    choice = str(choice)
    if choice in names:
        return names.index(choice)
    if plain(choice) and (index := find(names, (plain(choice),))) is not None:
        return index
    if choice.isdecimal() and 1 <= int(choice) <= len(names):
        return int(choice) - 1
    raise InputError(f"There is no {what} {quote(choice)}, only {listed(names)}.")
