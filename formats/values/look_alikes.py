"""Ids that a reader would take for the same."""

import re
import unicodedata

import pandas as pd

from nodelens.algorithms.errors import counted, quote
from nodelens.formats.cautions import Caution

_ODD_SPACE = "[\u00a0\u2000-\u200a\u202f]"
_UNSEEN = "[\u00ad\u200b\u200e\u200f\u2060\ufeff]"


def _normal(ids: pd.Index, form: str) -> pd.Index:
    if ids.str.isascii().all():
        return ids
    return pd.Index([unicodedata.normalize(form, name) for name in ids], dtype=str)  # type: ignore[arg-type]


def composed(ids: pd.Index) -> pd.Index:
    """Return the ids with one spelling for texts that look the same.

    Unicode can spell é as one character or as two, and text from a web page brings spaces of its own.
    """
    if ids.str.isascii().all():
        return ids
    return _normal(ids, "NFC").str.replace(_ODD_SPACE, " ", regex=True).str.replace(_UNSEEN, "", regex=True)


def _revealed(name: str) -> str:
    """Return a name in quotes, with the characters that can't be seen spelled out."""
    named = re.sub(f"{_ODD_SPACE}|{_UNSEEN}", lambda odd: f"[{unicodedata.name(odd[0]).lower()}]", name)
    return quote(re.sub(r"^ | $|(?<= ) ", "[space]", named))


def notes_on_joining(ids: pd.Index, same: pd.Index) -> list[str]:
    """Return a note on the ids that became one, as they differ only by characters that can't be seen.

    ``same`` is from ``composed``. The two spellings of an accent need no note.
    """
    odd = same.duplicated(keep=False) & ids.str.contains(f"{_ODD_SPACE}|{_UNSEEN}")
    if not odd.any():
        return []
    others = f", and {counted(int(odd.sum()) - 1, 'more id')} likewise" if odd.sum() > 1 else ""
    return [f"Read {_revealed(ids[odd][0])} as {quote(same[odd][0])}{others}."]


def loosely(ids: pd.Index) -> pd.Index:
    """Return the ids in a form that is the same for those that differ only by a slip of the keys."""
    plain = _normal(composed(ids), "NFKC").str.lower().str.strip(" .")
    return plain.str.replace("  +", " ", regex=True) if plain.str.contains("  ", regex=False).any() else plain


def spelled_as(ids: pd.Index, known: pd.Index) -> pd.Index:
    """Return each id as ``known`` has it, where the two are one text in two Unicode forms, or one number."""
    for one, other in ((ids, known), (known, ids)):  # pandas writes 102 as 102.0 in a column with gaps
        if (
            len(one)
            and one[0].endswith(".0")
            and one.str.fullmatch(r"\d+\.0").all()
            and other.str.isdigit().all()
        ):
            return ids.str.removesuffix(".0") if one is ids else ids + ".0"
    if ids.str.isascii().all():
        return ids
    spelling = dict(zip(composed(known), known, strict=True))
    pairs = zip(ids, composed(ids), ids.isin(known), strict=True)
    return pd.Index([own if exact else spelling.get(key, own) for own, key, exact in pairs], dtype=str)


def _rounded(ids: pd.Index) -> list[str]:
    if not ids.str.contains("E+", regex=False).any():
        return []
    rounded = ids[ids.str.fullmatch(r"\d([.,]\d{1,6})?E\+\d\d")]
    if rounded.empty:
        return []
    return [
        Caution(
            f"A spreadsheet has rounded {counted(len(rounded), 'id')}, such as {quote(rounded[0])}, so one "
            "may stand for several nodes. Export the file again, with those columns as text."
        )
    ]


def _twins(ids: pd.Index) -> list[str]:
    keys = loosely(ids)
    if keys.equals(ids) or keys.is_unique:
        return []
    twins = keys.duplicated()
    first, second = ids[keys == keys[twins.argmax()]][:2]
    return [
        Caution(
            f"Kept {counted(int(twins.sum()), 'node')} apart from another that is spelled nearly the same, "
            f"such as {_revealed(second)} from {_revealed(first)}."
        )
    ]


def warnings_for(ids: pd.Index) -> list[str]:
    """Return notes on ids that look rounded, or nearly the same.

    Ids stay as they are in the file, so a slip makes a node of its own, and rounding merges some.
    """
    return [*_rounded(ids), *_twins(ids)]
