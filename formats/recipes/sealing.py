"""Names that a step must find again, in a copy that must not show them. Only their digests are kept."""

import hashlib
import re
from collections.abc import Iterable

_SEALED = re.compile(r"withheld:([0-9a-f]{8}):([0-9a-f]{16}):([0-9a-f]{16})")


def _digest(salt: str, text: str) -> str:
    return hashlib.sha256(f"{salt}{text}".encode(errors="replace")).hexdigest()[:16]


def is_sealed(text: str) -> bool:
    return bool(_SEALED.fullmatch(text))


def seal(text: str, salt: str) -> str:
    """Return a stand-in for the text. ``salt`` is eight random hexadecimal digits."""
    if is_sealed(text):
        return text
    return f"withheld:{salt}:{_digest(salt, text)}:{_digest(salt, text.casefold())}"


def unseal(texts: Iterable[str], candidates: Iterable[str], in_any_case: bool = False) -> dict[str, str]:
    """Return, for each sealed text, the candidate that it stands for, or else the text itself."""
    parsed = [found for text in texts if (found := _SEALED.fullmatch(text))]
    listed = list(candidates)
    names = {}
    for salt in {found[1] for found in parsed}:
        exact = {_digest(salt, one): one for one in listed}
        folded = {_digest(salt, one.casefold()): one for one in listed if in_any_case}
        for found in (one for one in parsed if one[1] == salt):
            names[found[0]] = exact.get(found[2], folded.get(found[3], found[0]))
    return names
