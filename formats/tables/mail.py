"""Mail logs. A person is their address, however it is dressed, and Cc and Bcc make ties as To does."""

import re
from email.utils import getaddresses
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.meanings import column_names
from nodelens.formats.roles.evidence import Evidence, Sample

_ADDRESS = r"[^@\s<>\"',;()\[\]]+@[^@\s<>\"',;()\[\]]+"
_SAMPLE = 200


class People(NamedTuple):
    cells: Array  # for each mention, the cell that it stands in
    addresses: list[str]
    names: dict[str, str]  # by address, for those that have one


def copy_columns(table: Evidence) -> list[Sample]:
    """Return the columns Cc and Bcc. Beside "To address", they may be "Cc address" and so on."""
    target = column_names.words(table.taken["target"].name)
    if not table.has_header or {"to", "recipient", "recipients", "receiver"}.isdisjoint(target):
        return []
    wanted = [[copy] for copy in ("cc", "bcc")]
    wanted += [[copy if word == "to" else word for word in target] for copy in ("cc", "bcc")]
    return [column for column in table.free if column_names.words(column.name) in wanted]


def holds_addresses(cells: pd.Index) -> bool:
    """Return True if most have an address, and not all are just one, in small letters."""
    if not len(cells) or cells[:_SAMPLE].str.contains(_ADDRESS).mean() < 0.5:
        return False
    return not cells.str.fullmatch(_ADDRESS).all() or not cells.str.lower().is_unique


def _listed_in(cell: str) -> list[tuple[str, str]]:
    """Return each person's name and address. A cell without any, such as a list's name, is one node."""
    if re.match(r"\w*\(?[\[{]", cell):  # as Python prints a list or a set
        return [("", address) for address in re.findall(_ADDRESS, cell)]
    found: list[tuple[str, str]] = []
    for line in re.split(r';(?=(?:[^"]*"[^"]*")*[^"]*$)|\n', cell):
        if not (line := line.strip(" ,\t")):
            continue
        people = [(name, address.strip("'")) for name, address in getaddresses([line]) if "@" in address]
        if len(people) == 1 and "<" in line:  # Outlook leaves "Berg, Eve" without quotes
            people = [(line.partition("<")[0].strip(" \"'"), people[0][1])]
        found += people or [("", address) for address in re.findall(_ADDRESS, line)] or [("", line)]
    return found


def people_in(cells: pd.Index) -> People:
    """Return whom the cells list. Of an address in several letter cases, the first is kept."""
    owners = []
    addresses = []
    spellings: dict[str, str] = {}
    names: dict[str, str] = {}
    for place, (cell, is_bare) in enumerate(zip(cells, cells.str.fullmatch(_ADDRESS), strict=True)):
        people = [("", cell)] if is_bare else _listed_in(cell)
        for name, given in people:
            address = spellings.setdefault(given.lower(), given)
            owners.append(place)
            addresses.append(address)
            if name and name.lower() != given.lower():
                names.setdefault(address, name)
    return People(np.array(owners, np.int64), addresses, names)
