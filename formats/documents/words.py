"""Lines of words and quoted names, as Pajek and UCINET write them."""

import math
import re

from nodelens.algorithms.errors import InputError, quote

NUMBER = re.compile(r"[+-]?(?:(\d{1,300})|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)", re.ASCII)
_WORD = re.compile(r'"((?:\\"(?=[^"]*")|[^"])*)"|([^\s"]\S*)|"')


class Quoted(str):
    """A word that stood in quotes, and so is text whatever it looks like."""


def split_words(text: str, line: int) -> list[str]:
    if '"' not in text:
        return text.split()
    words = []
    for match in _WORD.finditer(text):
        if not match.lastindex:
            raise InputError("A quote opens here and is never closed. Is the file cut short?", line)
        words.append(match[2] or Quoted(match[1].replace('\\"', '"')))
    return words


def is_number(word: str) -> bool:
    return not isinstance(word, Quoted) and bool(NUMBER.fullmatch(word))


def number(word: str, what: str, line: int) -> float:
    if not NUMBER.fullmatch(word) or not math.isfinite(value := float(word)):
        hint = " The format's decimal mark is a point." if "," in word else ""
        raise InputError(f"The {what} {quote(word)} is not a number.{hint}", line)
    return value


def count(word: str, what: str, line: int) -> int:
    if not re.fullmatch("[0-9]{1,15}", word):
        raise InputError(f"Expected {what}, not {quote(word)}.", line)
    return int(word)


def typed(word: str) -> object:
    if isinstance(word, Quoted):
        return str(word)
    if found := NUMBER.fullmatch(word):
        return int(word) if found[1] else float(word)
    return {"true": True, "false": False}.get(word.lower(), word)
