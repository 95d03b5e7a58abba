"""What a column's name suggests that it means. The values have the last word, in rules.py."""

import re

from nodelens.algorithms.meanings.column_names import words

_LENGTH = re.compile(
    r"\b(k?m|kms|mi|miles?|(kilo)?met(er|re)s?|dist|distance|length|costs?|price|fare|mins?|minutes"
    r"|hours|latency|delay|travel ?time|entfernung|distanz|distancia)\b"
)
_QUANTITY = re.compile(
    r"\b(age|salary|income|wage|revenue|amount|quantity|qty|count|total|size|score|population|wealth|years"
    r"|(in|out)?degree|followers|papers|citations|references|rows|values|nodes|mean|height|weight"
    r"|latitude|longitude|nbr)\b|^(n|nb|num|number of) "
)
_CATEGORY = re.compile(
    r"class|categor|group|\bdep(artmen)?t\b|team|type|communit|cluster|party|code|\b(label|zip)\b|^block$"
)
_ID = re.compile(r"(\b|node|row|edge|user)(id|uuid|guid|key|index)$|^(no|unnamed 0|index level \d)$")
# As "bikeid" is, and "paid" or "valid" are not.
_RUN_TOGETHER_ID = re.compile(r"^(?!.*(a|o|val|gr|br|ac|sol|flu|liqu|lip|rap|hum|cov|madr)id$)[a-z]{3,}id$")
_COUNTER = re.compile(r"\b(no|nr|num|number|row)$")
_NAME = re.compile(r"(name|label|titles?)$")


def _has(pattern: re.Pattern[str], name: object) -> bool:
    return bool(pattern.search(" ".join(words(str(name)))))


def suggests_a_length(name: object) -> bool:
    """Return True for a distance or a cost."""
    return _has(_LENGTH, name)


def suggests_a_quantity(name: object) -> bool:
    return _has(_QUANTITY, name)


def suggests_a_category(name: object) -> bool:
    return _has(_CATEGORY, name)


def suggests_an_id(name: object) -> bool:
    return _has(_ID, name) or _has(_RUN_TOGETHER_ID, name)


def suggests_a_counter(name: object) -> bool:
    return _has(_COUNTER, name)


def suggests_a_name(name: object) -> bool:
    return _has(_NAME, name)
