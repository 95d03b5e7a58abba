"""Cutting a paper's list of references, in which not every semicolon ends one."""

import re

import pandas as pd

from nodelens.formats.bibliographies.names import INITIALS, PARTICLES, SUFFIX

_SEMICOLON = re.compile(r"(?i)(?<!\.0\.co);|;(?!\d)")  # many older DOIs end in .0.CO;2
_NAME_WITH_INITIALS = re.compile(rf"(?:[^\s,\d]+ ){{0,3}}[^\s,\d]+,? {INITIALS}(?:,? {SUFFIX})?|[Ee]t al\.")
_FULL_NAME = re.compile(r"[A-Z][^\s,\d]*,?(?: [A-Z][^\s,\d]*){1,3}(?=,|$)")
_YEAR = re.compile(r"\b\d{4}\b")
_SAMPLE = 200  # papers


def _pieces(cell: str) -> list[str]:
    return [piece.strip() for piece in _SEMICOLON.split(cell) if piece.strip()]


def _has_semicolons_between_authors(cells: list[str]) -> bool:
    """Return True for the lists of Scopus since 2025, in which many pieces are nothing but a name."""
    sample = [cell for cell in cells if cell][:_SAMPLE]
    pieces = [piece for cell in sample for piece in _pieces(cell)]
    names = [piece for piece in pieces if _NAME_WITH_INITIALS.fullmatch(piece)]
    return 10 * len(names) > len(pieces)


def _is_an_author(piece: str, following: str) -> bool:
    if _NAME_WITH_INITIALS.fullmatch(piece):
        return True
    # A title without a year may look like a full name, so the next piece must begin with one too.
    return bool(_FULL_NAME.fullmatch(piece) and _FULL_NAME.match(following))


def _is_half_a_title(piece: str, following: str) -> bool:
    word, _, rest = following.partition(" ")
    goes_on = word.isalpha() and word.islower() and word not in PARTICLES and bool(rest)
    return goes_on and ", " in piece and not _YEAR.search(piece)


def _references(cell: str, authors_stand_apart: bool) -> list[str]:
    if "]|" in cell:  # Dimensions: [authors]|[their ids]|source|year|...
        return re.split(r";\s*(?=[\[|])", cell)
    references: list[str] = []
    last = ""
    for piece in _pieces(cell):
        if _is_half_a_title(last, piece) or (authors_stand_apart and _is_an_author(last, piece)):
            references[-1] += f"; {piece}"
        else:
            references.append(piece)
        last = piece
    return references


def one_on_each_line(column: pd.Series) -> pd.Series:
    """Return lists of references with a line for each, from lists with semicolons."""
    if (column == "").all():
        return column
    cells = column.str.replace("\n", " ").tolist()
    authors_stand_apart = _has_semicolons_between_authors(cells)
    lists = ["\n".join(_references(cell, authors_stand_apart)) for cell in cells]
    return pd.Series(lists, column.index, dtype="str")
