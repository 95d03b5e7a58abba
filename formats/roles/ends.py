"""The rules that find a table's source and target columns."""

import re
from itertools import combinations
from typing import NamedTuple

import pyarrow.compute as pc

from nodelens.algorithms import column_names
from nodelens.formats.options import Answer, Question
from nodelens.formats.roles.attributes import KIND_NAMES, TIME_NAMES, WEIGHT_NAMES
from nodelens.formats.roles.evidence import Choice, Evidence, Sample
from nodelens.formats.tables.arrows import ARROWS

_ROW_NUMBERS = ("", "column1", "id", "edgeid", "index", "unnamed0")
_MOST_CANDIDATES = 20
_MUCH_SHARED = 0.3  # of the values in either column, the share that is in both


class Ends(NamedTuple):
    source: Sample
    target: Sample

    def __str__(self) -> str:
        return f"{self.source} and {self.target}"

    @property
    def nodes(self) -> int:
        return len(self.source.distinct) + len(self.target.distinct) - self.source.shared_with(self.target)

    @property
    def shared(self) -> float:
        return self.source.shared_with(self.target) / max(self.nodes, 1)

    @property
    def are_mostly_equal(self) -> bool:
        """As the classes of two pupils are, or an id and its copy. Few edges are self-loops."""
        return pc.mean(pc.equal(self.source.cells, self.target.cells)).as_py() > 0.5

    @property
    def are_a_span(self) -> bool:
        """As "from" and "to" are when they hold times."""
        if self.source.has_dates and self.target.has_dates:
            return True
        first, last = self.source.numbers, self.target.numbers
        if first is None or last is None:
            return False
        are_years = first.between(1500, 2200).all() and last.between(1500, 2200).all()
        are_times = are_years or (self.source.has_numbered_dates and self.target.has_numbered_dates)
        return are_times and (len(first) != len(last) or bool((first <= last).all()))


def _is_row_numbers(column: Sample, after: list[Sample]) -> bool:
    if column.place or column.plain_name not in _ROW_NUMBERS or len(after) < 2:
        return False
    return column.plain_name != "id" or after[0].shared_with(after[1]) > 0


def candidates(table: Evidence) -> list[Sample]:
    """The columns that could be ends. Those that look like something else count only if needed."""
    usable = [column for column in table.free[:_MOST_CANDIDATES] if not column.is_empty]
    if len(usable) <= 2:
        return usable
    if table.has_header and _is_row_numbers(usable[0], usable[1:]):
        usable = usable[1:]
    # Long ids can look like Unix times. But two ends share their values, and a time does not.
    ids_are_long = usable[0].has_numbered_dates and usable[1].has_numbered_dates
    are_ids = usable[:2] if ids_are_long and not Ends(*usable[:2]).are_a_span else []
    named = table.named((*TIME_NAMES, *WEIGHT_NAMES, *KIND_NAMES))
    likely = [
        column
        for column in usable
        if column in are_ids or not (column in named or column.has_dates or column.has_numbered_dates)
    ]
    return likely if len(likely) >= 2 else usable


def _question(text: str, pairs: list[Ends]) -> Question:
    answers = [
        Answer(f"{one.name} and {other.name}", {"source": one.name, "target": other.name})
        for one, other in pairs
    ]
    return Question(text, "the options source and target", answers)


def named_as_ends(table: Evidence) -> Choice[Ends] | None:
    """Such as source and target, or payer and payee."""
    pairs = [
        Ends(table.columns[first], table.columns[second])
        for first, second in column_names.named_ends(table.names if table.has_header else [])
    ]
    for ends in pairs:
        others = [column for column in table.columns if column not in ends and column.numbers is None]
        may_be_times = ends.source.plain_name.startswith(("start", "from", "von")) or ends.source.has_dates
        is_span = may_be_times and (len(others) >= 2 or len(table.columns) >= 4) and ends.are_a_span
        are_amounts = ends.source.plain_name == "start" and ends.source.numbers is not None
        if not (is_span or (are_amounts and len(others) >= 2 and others[1].place < ends.source.place)):
            return Choice(ends, "The header names them as two ends.")
    return None


def around_an_arrow(table: Evidence) -> Choice[Ends] | None:
    """Rows such as "a -> b"."""
    if len(table.columns) < 3 or not table.rows:
        return None
    if not set(table.columns[1].read(1000).unique().to_pylist()) <= set(ARROWS):
        return None
    return Choice(Ends(table.columns[0], table.columns[2]), "An arrow or a dash stands between them.")


def only_two(table: Evidence) -> Choice[Ends] | None:
    found = candidates(table)
    if len(found) != 2:
        return None
    is_plain = not table.has_header and found[1].place == 1
    return Choice(Ends(*found), "No other columns could be an edge's ends.", is_noted=not is_plain)


def _sharing_pairs(table: Evidence) -> list[Ends]:
    """Those that name the most nodes come first, and among near equals the leftmost."""
    columns = [column for column in candidates(table) if not column.has_fractions] if table.rows else []
    pairs = [Ends(*pair) for pair in combinations(columns, 2)]
    pairs = [pair for pair in pairs if pair.shared >= _MUCH_SHARED and not pair.are_mostly_equal]
    most = max((pair.nodes for pair in pairs), default=0)
    return sorted(pairs, key=lambda pair: -min(pair.nodes, 0.9 * most))


def _beats_the_first_two(pair: Ends, usual: Ends) -> bool:
    """Weights and scores can share values too, by chance."""
    if pair.shared < 3 * usual.shared:
        return False
    is_text = pair.source.numbers is None
    if is_text and not set(pair).isdisjoint(usual):
        return True
    is_adjacent = pair.target.place == pair.source.place + 1
    passed_over = [column for column in usual if column not in pair and not column.never_falls]
    return (is_text or is_adjacent or pair.nodes >= 20) and all(
        len(column.distinct) <= pair.nodes or len(column.distinct) == len(column.cells) >= 20
        for column in passed_over
    )


def sharing_their_values(table: Evidence) -> Choice[Ends] | None:
    """A node is a source in one row and a target in another."""
    if len(found := candidates(table)) < 2:
        return None
    usual, pairs = Ends(*found[:2]), _sharing_pairs(table)
    best = usual if usual in pairs else next((one for one in pairs if _beats_the_first_two(one, usual)), None)
    if best is None:
        return None
    rivals = [
        pair
        for pair in pairs
        if set(pair).isdisjoint(best) and pair.nodes > best.nodes / 2 and pair.shared > best.shared / 2
    ]
    reason = f"They share their values: {best.shared:.0%} of them stand in both."
    if rivals and (best.target.place > 1 or table.rows >= 20):
        doubt = f"Which columns are an edge's ends? {best} share their values, and so do {rivals[0]}."
        return Choice(best, reason, True, _question(doubt, [best, *rivals[:3]]))
    return Choice(best, reason, is_noted=table.has_header or best.target.place > 1)


def numbered_alike(table: Evidence) -> Choice[Ends] | None:
    """Such as protein1 and protein2, or user_a and user_b."""
    found = candidates(table) if table.has_header else []
    for one, other in combinations(found, 2):
        names = f"{one.plain_name} {other.plain_name}"
        is_first = one is found[0] or (one.numbers is None and not found[0].shared_with(found[1]))
        if is_first and re.fullmatch(r"(?P<stem>.+)(1 (?P=stem)2|a (?P=stem)b|i (?P=stem)j)", names):
            return Choice(Ends(one, other), "Their names differ only by a number or a letter.", is_noted=True)
    return None


def around_a_relation(table: Evidence) -> Choice[Ends] | None:
    """Rows such as "Ada knows Ben": the third column has some of the first's names, and the second none."""
    if len(found := candidates(table)) < 3:
        return None
    first, between, last = found[:3]
    if between.share_of_numbers or last.numbers is not None or not first.shared_with(last):
        return None
    if between.shared_with(first) or between.shared_with(last):
        return None
    return Choice(
        Ends(first, last), "They share values, and the column between them has none of those.", True
    )


def the_first_two(table: Evidence) -> Choice[Ends] | None:
    """As most edge lists have it. The rule is sure unless other columns could do as well."""
    if len(found := candidates(table)) < 2:
        return None
    usual, reason = Ends(*found[:2]), "Edge lists usually start with the two ends."
    rivals = [pair for pair in _sharing_pairs(table) if pair.nodes >= 20]
    if not usual.shared:
        others = [
            column for column in found[2:] if column.share_of_numbers < 0.5 and len(column.distinct) > 1
        ]
        rivals += [Ends(end, other) for other in others[:2] for end in usual]
    if rivals:
        doubt = f"Which columns are an edge's ends? {usual} come first, but others could do as well."
        return Choice(usual, reason, True, _question(doubt, list(dict.fromkeys([usual, *rivals]))[:4]))
    return Choice(usual, reason, is_noted=table.has_header or usual.target.place > 1)


END_RULES = (
    named_as_ends,
    around_an_arrow,
    only_two,
    sharing_their_values,
    numbered_alike,
    around_a_relation,
    the_first_two,
)
