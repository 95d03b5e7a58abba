"""People's names: where one ends in a list, and which spellings are the same."""

import re
from collections import defaultdict

import pandas as pd

# Of the Latin, Greek and Cyrillic alphabets. The module re has no class for them.
_CAPITAL = "[" + "".join(filter(str.isupper, map(chr, range(0x530)))) + "]"
INITIALS = rf"{_CAPITAL}(?:\.? ?-?{_CAPITAL}){{0,3}}\.?"  # R.I., R. I., RI or R.-I.
SUFFIX = r"(?:[JS]r|II|III|2nd|3rd)\.?"
# Words that begin a surname, as in van der Berg.
PARTICLES = frozenset(
    ("al", "da", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el", "la", "le", "mac", "mc",
     "st", "ten", "ter", "van", "von")
)  # fmt: skip
_BETWEEN_INITIALS = re.compile(r"(?<=\b\w)[. ]+(?=-?\w\b)")


def _are_initials(part: str) -> bool:
    """Return True for "R. I." and "RI", but not for a short name in capitals, such as "Y LI"."""
    return bool(re.fullmatch(INITIALS, part)) and not re.search(r" \w\w", part)


def _people_between_commas(cell: str, surnames_stand_alone: bool) -> list[str]:
    """Return the people in a list such as "Ash A., Birch B." or "Ash, Ann, Birch, Bo"."""
    people: list[str] = []
    for stretch in re.split(r"[;；，、]|,? (?:and|&) ", cell):
        lacks_given_name = False
        for part in filter(None, map(str.strip, stretch.split(","))):
            if people and re.fullmatch(SUFFIX, part):
                people[-1] += f", {part}"
            elif people and (lacks_given_name or _are_initials(part)):
                people[-1] += f", {part}"
                lacks_given_name = False
            else:
                people.append(part)
                # A Chinese, Japanese or Korean name is whole as one word, and has no letter case.
                lacks_given_name = surnames_stand_alone and part.lower() != part.upper()
    return people


def split_at_commas(cells: pd.Series) -> pd.Series:
    """Return lists of people with semicolons in place of the commas, or the "and", between two people."""
    starts = cells[cells.str.contains(",", regex=False)].str.replace(r"(?s),.*", "", regex=True)
    # A comma stands within each name if most lists begin with a single word.
    surnames_stand_alone = 2 * int(starts.str.contains(" ", regex=False).sum()) < len(starts)
    lists = ["; ".join(_people_between_commas(cell, surnames_stand_alone)) for cell in cells.tolist()]
    return pd.Series(lists, cells.index, dtype="str")


def only_names(lists: pd.Series) -> pd.Series:
    """Return lists of people without mail addresses or "et al.", and with each Jr. beside its name."""
    if lists.str.contains("@", regex=False).any():
        lists = lists.str.replace(r" *[(<\[][^()<>\[\]]*@[^()<>\[\]]*[)>\]]", "", regex=True)
        lists = lists.str.replace(r"([^;\s,])[, ]+[^;\s]+@[^;\s]+", r"\1", regex=True)
    lists = lists.str.replace(rf"; *({SUFFIX})(;|$)", r", \1\2", regex=True)
    return lists.str.replace(r"[;, ]+(et al\.?|\.\.\.|…)$", "", regex=True)


def spelling_key(name: str) -> str:
    """Return what "Flood E.L.", "FLOOD, EL" and "Flood, E. L." have in common."""
    name = _BETWEEN_INITIALS.sub("", name.lower())
    return " ".join(name.replace(".", " ").replace(",", " ").split())


def full_names_for_initials(spellings: list[str]) -> dict[str, str]:
    """Return, for each name such as "Ash, A.B.", the full name that it fits, if it fits only one."""
    fitting = defaultdict(list)
    short = []
    for name in spellings:
        surname, _, given = name.partition(", ")
        if not given or re.fullmatch(INITIALS, given):
            short.append(name)
        else:
            initials = "".join(word[0] for word in re.findall(r"\w+", given))
            fitting[spelling_key(f"{surname} {initials}").replace("-", "")].append(name)
    found = {name: fitting.get(spelling_key(name).replace("-", ""), []) for name in short}
    return {name: full[0] for name, full in found.items() if len(full) == 1}


def surname_and_initial(author: str) -> str:
    """Return what "Burnham K. P.", "Burnham KP" and "Burnham Kenneth P." have in common."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", author).casefold())
    length = 1
    # A word of one or two letters after a particle is the initials: Du Y is no van Y.
    while length < len(words) - 1 and words[length - 1] in PARTICLES:
        if len(words[length]) <= 2 and words[length] not in PARTICLES:
            break
        length += 1
    return "".join(words[:length]) + "".join(words[length:])[:1]
