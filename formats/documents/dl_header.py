"""The header of a UCINET DL file: sizes, layout and labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.documents import words

MATRICES = ("fullmatrix", "upperhalf", "lowerhalf")
_LISTS = ("edgelist1", "edgelist2", "nodelist1", "nodelist2", "nodelist1b")
_SHORT = {
    "fm": "fullmatrix",
    "uh": "upperhalf",
    "lh": "lowerhalf",
    **{f"{name[0]}l{name[8:]}": name for name in _LISTS},
    "edgelist": "edgelist1",
    "nodelist": "nodelist1",
}
_SIDES = {"row": "row", "col": "column", "column": "column", "level": "matrix", "matrix": "matrix"}
_KEYWORD = re.compile(
    r"""\b(?P<size>n|nr|nc|nm)\b[\s=,]*(?P<count>\d+)
    | \bformat[\s=]*(?P<layout>\w+)
    | \bdiagonal[\s=]*(?P<diagonal>present|absent)
    | \b(?:(?P<side>row|col|column|level|matrix)\s+)?labels\s*(?:(?P<embedded>embedded)\s*:?|:)
    | \b(?P<data>data)\s*:""",
    re.IGNORECASE | re.VERBOSE,
)
_LABELS_END = re.compile(
    r'"[^"\n]*"|(\b(?:(?:row|col|column|level|matrix)\s+)?labels\s*(?:embedded|:)'
    r"|\bdata\s*:|\b(?:format|diagonal|nm)\s*=|\bdiagonal\s+(?:absent|present)\b"
    r"|\bformat\s+(?:fullmatrix|upperhalf|lowerhalf|edgelist|nodelist))",
    re.IGNORECASE,
)

Row = tuple[int, list[str]]  # a line's number and its words


def _rows(text: str, first_line: int) -> Iterator[Row]:
    """Yield the number and the words of each line that has any.

    Commas and equal signs part words as spaces do.
    """
    for number, line in enumerate(text.split("\n"), first_line):
        if "," in line or "=" in line:
            line = re.sub(r'("[^"]*")|[,=]', lambda match: match[1] or " ", line)
        if found := words.split_words(line, number):
            yield number, found


@dataclass
class Header:
    sizes: dict[str, int] = field(default_factory=dict)
    layout: str = "fullmatrix"
    diagonal: bool = True
    labels: dict[str, list[str]] = field(default_factory=dict)  # of "row", "column" and "matrix"
    embedded: set[str] = field(default_factory=set)

    @property
    def two_mode(self) -> bool:
        if self.layout in _LISTS:
            return self.layout.endswith("2")
        rows, columns = (self.labels.get(side) for side in ("row", "column"))
        return self.size("row") != self.size("column") or bool(rows and columns and set(rows) != set(columns))

    def size(self, side: str) -> int:
        keyword = "nr" if side == "row" else "nc"
        size = self.sizes.get(keyword, self.sizes.get("n"))
        if size is None:
            raise InputError("The DL header must give the size, as N or as NR and NC.", 1)
        limits.check("nodes", size, limits.NODES)
        return size


def _layout(word: str, line: int) -> str:
    layout = _SHORT.get(word, word)
    if layout not in (*MATRICES, *_LISTS):
        raise InputError(f"The format {quote(word)} is none of {', '.join(MATRICES + _LISTS)}.", line)
    return layout


def parse_header(text: str) -> tuple[Header, list[Row]]:
    header = Header()
    at = len(re.findall(r"^\s*(?:dl\b)?", text, re.IGNORECASE)[0])
    while True:
        match = _KEYWORD.search(text, at)
        if not match:
            raise InputError("The DL file has no DATA: line. Is it cut short?", text.count("\n") + 1)
        line = text.count("\n", 0, match.end()) + 1
        if unknown := text[at : match.start()].strip(" \t\n,="):
            raise InputError(f"{quote(unknown)} is no DL keyword that nodelens knows.", line)
        at = match.end()
        if match["data"]:
            return header, list(_rows(text[at:], line))
        if match["size"]:
            header.sizes[match["size"].lower()] = words.count(match["count"], "a size", line)
        elif match["layout"]:
            header.layout = _layout(match["layout"].lower(), line)
        elif match["diagonal"]:
            header.diagonal = match["diagonal"].lower() == "present"
        else:
            sides = [_SIDES[match["side"].lower()]] if match["side"] else ["row", "column"]
            if match["embedded"]:
                header.embedded.update(sides)
                continue
            end = next((found.start() for found in _LABELS_END.finditer(text, at) if found[1]), len(text))
            names = [str(word) for _, row in _rows(text[at:end], line) for word in row]
            header.labels |= dict.fromkeys(sides, names)
            at = end
