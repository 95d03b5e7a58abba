"""Ids that a reader would take for the same."""

import unicodedata

import pandas as pd

from nodelens.algorithms.errors import counted, quote


def _normal(ids: pd.Index, form: str) -> pd.Index:
    if ids.str.isascii().all():
        return ids
    return pd.Index([unicodedata.normalize(form, name) for name in ids], dtype=str)  # type: ignore[arg-type]


def composed(ids: pd.Index) -> pd.Index:
    """Unicode can spell é as one character or as two, and a Mac often does the second."""
    return _normal(ids, "NFC")


def spelled_as(ids: pd.Index, known: pd.Index) -> pd.Index:
    """Each id as ``known`` has it, where the two are the same text in another Unicode form."""
    if ids.str.isascii().all():
        return ids
    spelling = dict(zip(composed(known), known, strict=True))
    pairs = zip(ids, composed(ids), ids.isin(known), strict=True)
    return pd.Index([own if exact else spelling.get(key, own) for own, key, exact in pairs], dtype=str)


def warnings_for(ids: pd.Index) -> list[str]:
    """Ids stay exactly as they are in the file, so a slip of the keys makes a node of its own."""
    keys = _normal(ids, "NFKC").str.lower().str.strip(" .")
    if keys.equals(ids) or keys.is_unique:
        return []
    twins = keys.duplicated()
    first, second = ids[keys == keys[twins.argmax()]][:2]
    return [
        f"Kept {counted(int(twins.sum()), 'node')} apart from another that is spelled nearly the same, "
        f"such as {quote(second)} from {quote(first)}."
    ]
