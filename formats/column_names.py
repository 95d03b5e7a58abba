"""What people call the columns of an edge table or a node table."""

import re

_ENDS = [
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "dest"), ("src", "trg"), ("src", "tgt"),
    ("source", "destination"), ("source", "dest"), ("origin", "destination"), ("origin", "dest"),
    ("sender", "receiver"), ("sender", "recipient"), ("start", "end"), ("tail", "head"), ("parent", "child"),
    ("ego", "alter"), ("follower", "followee"), ("citing", "cited"), ("quelle", "ziel"), ("von", "nach"),
    ("origen", "destino"), ("source", "cible"),
]  # fmt: skip
_NUMBERED = re.compile(r"(node|vertex|id|name|person|user|actor|character|gene|protein|author|item)(1|a)")
WEIGHTS = ("weight", "weights", "value", "strength", "count", "frequency", "freq", "gewicht", "poids", "peso")
IDS = ("id", "nodeid", "node", "vertex", "key", "name")


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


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
