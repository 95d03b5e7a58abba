"""The terms by which a tie depends on other ties. Names and meanings are statnet's."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, counted, one_of, real_number, whole_number
from nodelens.algorithms.ties.statistics import (
    DEGREES,
    EITHER,
    IN,
    OUT,
    PARTNERS_OF_PAIRS,
    PARTNERS_OF_TIES,
    RETURNED,
    GraphRule,
    Statistic,
    Words,
    counts_up_to,
)

# A shared partner k of i → j lies on i → k → j (OTP) or j → k → i (ITP), or both name it (OSP), or it names
# both.
_PARTNERS = {"OTP": (OUT, IN), "ITP": (IN, OUT), "OSP": (OUT, OUT), "ISP": (IN, IN)}
_PARTNER_WORDS = {"OTP": "", "ITP": ", in a cycle", "OSP": ", named by both", "ISP": ", naming both"}
_SIDES = {"": (EITHER, "ties"), "i": (IN, "ties in"), "o": (OUT, "ties out")}
_BEYOND = "than the other terms explain."


class Size(NamedTuple):
    n: int
    directed: bool

    @property
    def counts(self) -> Array:
        return counts_up_to(self.n)


def _more_or_fewer(label: str, things: str) -> Words:
    return Words(label, "", f"There are more {things} {_BEYOND}", f"There are fewer {things} {_BEYOND}")


def _weighted(size: Size, decay: Any, fixed: Any) -> Array:
    """Return what each count adds, when every further one adds 1 − exp(−decay) times the one before."""
    if fixed is not True or decay is None:
        raise InputError(
            "The decay is not estimated here. Give it and fix it, as in gwesp(0.25, fixed=TRUE)."
        )
    shrinking = -np.expm1(-real_number("decay", decay, 0, 20))
    return np.r_[0, np.cumsum(shrinking ** size.counts[:-1])]


def mutual(size: Size) -> Iterator[Statistic]:
    words = Words("Ties are returned", "A tie the other way")
    yield Statistic("mutual", words, None, (GraphRule(RETURNED, np.zeros_like(size.counts)),))


def _partners(size: Size, name: str, type: Any) -> tuple[str, tuple[int, int], str]:
    if not size.directed:
        return name, (OUT, IN), ""
    return f"{name}.{one_of('type', type, _PARTNERS)}", _PARTNERS[type], _PARTNER_WORDS[type]


def weighted_partners(
    name: str, size: Size, decay: Any = None, fixed: Any = False, cutoff: Any = None, type: Any = "OTP"
) -> Iterator[Statistic]:
    """Yield gwesp, gwdsp or gwnsp. ``cutoff`` only matters to a decay that is estimated."""
    table = _weighted(size, decay, fixed)
    title, sides, how = _partners(size, name, type)
    of_ties = GraphRule(PARTNERS_OF_TIES, table, sides)
    of_pairs = GraphRule(PARTNERS_OF_PAIRS, table, sides)
    rules: tuple[GraphRule, ...]
    if name == "gwesp":
        said = "Nodes with partners in common are tied {} often " + _BEYOND
        words = Words(f"Friends of friends{how}", "", said.format("more"), said.format("less"))
        rules = (of_ties,)
    elif name == "gwdsp":
        words = _more_or_fewer(f"Pairs with a partner in common{how}", "pairs with partners in common")
        rules = (of_pairs,)
    else:
        words = _more_or_fewer(
            f"Untied pairs with a partner in common{how}", "untied pairs with partners in common"
        )
        rules = (of_pairs, of_ties._replace(table=-table))
    yield Statistic(f"{title}.fixed.{decay:.15g}", words, None, rules)


def _whole_numbers(name: str, given: Any, least: int) -> list[int]:
    return [whole_number(name, one, least, 1_000) for one in (given if isinstance(given, list) else [given])]


def esp(size: Size, d: Any, type: Any = "OTP") -> Iterator[Statistic]:
    title, sides, how = _partners(size, "esp", type)
    for count in _whole_numbers("d", d, 0):
        things = f"ties with {counted(count, 'shared partner')}{how}"
        rule = GraphRule(PARTNERS_OF_TIES, size.counts == count, sides)
        yield Statistic(f"{title}{count}", _more_or_fewer(things.capitalize(), things), None, (rule,))


def closed(name: str, size: Size) -> Iterator[Statistic]:
    """Yield a count of triangles, or of the ties that are in one."""
    counts = size.counts
    transitive = GraphRule(PARTNERS_OF_TIES, counts, _PARTNERS["OTP"])
    cyclic = GraphRule(PARTNERS_OF_TIES, counts / 3, _PARTNERS["ITP"])
    things, *rules = {
        "triangle": ("triangles", transitive, cyclic) if size.directed else ("triangles", cyclic),
        "ttriple": ("transitive triples", transitive),
        "ctriple": ("cycles of three", cyclic),
        "transitiveties": ("ties that close a chain of two", transitive._replace(table=counts > 0)),
        "cyclicalties": ("ties in a cycle of three", cyclic._replace(table=counts > 0)),
    }[name]
    yield Statistic(name, _more_or_fewer(things.capitalize(), things), None, tuple(rules))


def twopath(size: Size) -> Iterator[Statistic]:
    words = _more_or_fewer("Chains of two ties", "chains of two ties")
    yield Statistic("twopath", words, None, (GraphRule(PARTNERS_OF_PAIRS, size.counts),))


def _of_degrees(name: str, words: Words, table: Array, end: str) -> Statistic:
    return Statistic(name, words, None, (GraphRule(DEGREES, table, (_SIDES[end][0],) * 2),))


def gwdegree(end: str, size: Size, decay: Any = None, fixed: Any = False) -> Iterator[Statistic]:
    ties = _SIDES[end][1].capitalize()
    words = Words(
        f"{ties} are spread evenly",
        "",
        f"{ties} are spread over the nodes more evenly {_BEYOND}",
        f"{ties} gather on some of the nodes more {_BEYOND}",
    )
    table = _weighted(size, decay, fixed)
    yield _of_degrees(f"gw{end}deg.fixed.{decay:.15g}", words, table, end)


def degree(end: str, size: Size, d: Any) -> Iterator[Statistic]:
    for count in _whole_numbers("d", d, 0):
        things = f"nodes whose {_SIDES[end][1]} number {count}"
        words = _more_or_fewer(things.capitalize(), things)
        yield _of_degrees(f"{end}degree{count}", words, size.counts == count, end)


def star(end: str, size: Size, k: Any) -> Iterator[Statistic]:
    for count in _whole_numbers("k", k, 1):
        things = f"sets of {count} {_SIDES[end][1]} at one node"
        words = _more_or_fewer(things.capitalize(), things)
        yield _of_degrees(f"{end or 'k'}star{count}", words, special.comb(size.counts, count), end)


def isolates(size: Size) -> Iterator[Statistic]:
    words = _more_or_fewer("Nodes without a tie", "nodes without a tie")
    yield _of_degrees("isolates", words, size.counts == 0, "")
