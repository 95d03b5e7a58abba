"""The rules that find the columns of the records' time, end, kind and weight."""

import re

from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.names import suggests_an_id
from nodelens.algorithms.messages import Message, option
from nodelens.formats.options import Answer, Question
from nodelens.formats.roles.evidence import Choice, Evidence, Sample
from nodelens.formats.values.spans import holds_spans

TIME_NAMES = (
    "time", "timestamp", "datetime", "date", "start", "starttime", "startdate", "begin", "onset", "since",
    "sent", "created", "createdat", "when", "ts", "t", "unixtime", "epoch", "year", "day", "month", "week",
    "wave", "startyear", "datum", "zeit", "jahr", "fecha", "année", "año",
)  # fmt: skip
_COUNTED_SPANS = ("day", "week", "month")
END_NAMES = (
    "end",
    "endtime",
    "enddate",
    "endyear",
    "until",
    "stop",
    "stoptime",
    "finish",
    "ended",
    "endedat",
    "terminus",
    "ende",
)
KIND_NAMES = (
    "kind", "relation", "relationship", "predicate", "interaction", "edgetype", "relationtype",
    "relationshiptype", "interactiontype", "linktype", "tietype", "reltype", "type", "layer",
    "tipo", "beziehung",
)  # fmt: skip
# A column named so is the weight only if all of it can be read as one, and it also keeps its own name.
AMOUNT_NAMES = (
    "amount",
    "rating",
    "sign",
    "combinedscore",
    "score",
    "volume",
    "betrag",
    "montant",
    "importe",
)
WEIGHT_NAMES = (*column_names.WEIGHTS, *AMOUNT_NAMES)
_HINTS_AT_TIME = re.compile(r"time|date|stamp|epoch|created|updated|(^|[\W_])(ts|at|on)$", re.IGNORECASE)
_HINTS_AT_END = re.compile(r"(^|[\W_])(end|to|until|stop|bis)([\W_]|$)|(?-i:(End|To)$)", re.IGNORECASE)
_ENOUGH_ROWS = 20  # for the order of a column to mean something
_Found = Choice[Sample] | None


def _holds_times(column: Sample) -> bool:
    return column.has_dates or (column.has_numbered_dates and not suggests_an_id(column.name))


def sets_of_times(table: Evidence) -> _Found:
    """Choose a column that lists spans of time: Gephi's Timeset or Interval, or Pajek's [5-10]."""
    for column in table.named(
        ("weight", "timeset", "interval", "intervals", "timeinterval", "timestamps", "time")
    ):
        if holds_spans(column.filled):
            return Choice(column, "It lists when each edge is there.", is_noted=True)
    return None


def named_and_dated(table: Evidence) -> _Found:
    for column in filter(_holds_times, table.named(TIME_NAMES)):
        return Choice(column, "It is named as a time, and holds dates.")
    return None


def dated_beside_a_count(table: Evidence) -> _Found:
    """Choose a column such as "order timestamp", where another only numbers the weeks or the days."""
    if not table.named(_COUNTED_SPANS) or table.named(set(TIME_NAMES) - set(_COUNTED_SPANS)):
        return None
    for column in filter(_holds_times, table.free):
        is_a_moment = {"timestamp", "datetime", "time"} & set(column_names.words(column.name))
        if is_a_moment and not _HINTS_AT_END.search(column.name):
            return Choice(column, "It holds dates, which say more than the number of a week or a day.", True)
    return None


def named_as_a_time(table: Evidence) -> _Found:
    for column in table.named(TIME_NAMES):
        if column.numbers is not None:
            return Choice(column, "It is named as a time, and holds numbers.")
    return None


def holding_dates(table: Evidence) -> _Found:
    dated = [column for column in table.free if column.has_dates]
    starts = [column for column in dated if not _HINTS_AT_END.search(column.name)] or dated
    fullest = max((len(column.filled) for column in starts), default=0)
    starts = [column for column in starts if len(column.filled) >= 0.8 * fullest]
    return Choice(starts[0], "It holds dates.", is_noted=True) if starts else None


def like_unix_times(table: Evidence) -> _Found:
    """Choose a column whose numbers look like Unix times, or like dates.

    Other large numbers, such as ids and amounts, could pass for them. So there must be a further sign.
    """
    for column in table.free:
        if not _holds_times(column) or column.numbers is None or column.plain_name in WEIGHT_NAMES:
            continue
        is_narrow = column.numbers.quantile(0.95) < 2.5 * column.numbers.quantile(0.05)
        has_a_further_sign = _HINTS_AT_TIME.search(column.name) if table.has_header else is_narrow
        if has_a_further_sign:
            return Choice(column, "Its numbers look like Unix times, or like dates.", is_noted=True)
    return None


def named_as_a_date(table: Evidence) -> _Found:
    """Choose a column that is named as a date, even if not all of it can be read as dates.

    The note then says why.
    """
    for column in table.named(("timestamp", "datetime", "date")):
        if len(column.filled):
            return Choice(column, "It is named as a time.")
    return None


def like_years(table: Evidence) -> _Found:
    if table.has_header:
        return None
    for column in table.free:
        if (
            column.numbers is not None
            and not column.has_fractions
            and column.numbers.between(1800, 2100).all()
        ):
            return Choice(column, "All its numbers look like years.", is_noted=True)
    return None


def named_for_years(table: Evidence) -> _Found:
    """Choose a column such as "Delivery year", if there is just one.

    The year of a birth is no time of a tie.
    """
    named = [one for one in table.free if table.has_header and "year" in column_names.words(one.name)]
    found = [one for one in named if one.numbers is not None and one.numbers.between(1000, 2200).all()]
    if len(found) != 1 or re.search("birth|born|found|built", found[0].plain_name):
        return None
    return Choice(found[0], "It is named as a year, and holds years.", is_noted=True)


def never_falling(table: Evidence) -> _Found:
    """Choose a column that never falls, in a table without a header.

    A log is written in order of time. The third column is more often a weight, so that is left.
    """
    source = table.taken.get("source")
    target = table.taken.get("target")
    if table.has_header or not source or not target:
        return None
    for column in table.free:
        counts_rows = table.rows == len(column.distinct) and column.never_falls and _steps_by_one(column)
        is_late = column.place > target.place + 1 and table.rows >= _ENOUGH_ROWS
        if column.never_falls and not counts_rows and (column.place < source.place or is_late):
            return Choice(column, "It never falls from one row to the next, as a time doesn't.", True)
    return None


def _steps_by_one(column: Sample) -> bool:
    assert column.numbers is not None
    return column.numbers.max() - column.numbers.min() + 1 == len(column.distinct)


TIME_RULES = (
    sets_of_times,
    named_and_dated,
    dated_beside_a_count,
    named_as_a_time,
    holding_dates,
    like_unix_times,
    named_as_a_date,
    like_years,
    named_for_years,
    never_falling,
)


def _is_like_the_time(column: Sample, table: Evidence) -> bool:
    time = table.taken["time"]
    if not len(column.filled) or not len(time.filled):
        return True
    return _holds_times(column) if _holds_times(time) else column.numbers is not None


def named_as_an_end(table: Evidence) -> _Found:
    hinted = [one for one in table.free if _HINTS_AT_END.search(one.name) and _holds_times(one)]
    for column in [*table.named((*END_NAMES, "to")), *hinted]:
        if _is_like_the_time(column, table):
            return Choice(column, "It is named as an end, and holds times.")
    return None


def later_than_the_time(table: Evidence) -> _Found:
    """Choose a column of times right after the time, in a table without a header."""
    time = table.taken["time"]
    if table.has_header:
        return None
    for column in table.free:
        if column.place == time.place + 1 and _holds_times(time) and _holds_times(column):
            return Choice(column, "It holds times too, and comes right after the time.", is_noted=True)
    return None


END_OF_TIME_RULES = (named_as_an_end, later_than_the_time)


def named_as_a_kind(table: Evidence) -> _Found:
    of_gremlin = [column for column in table.free if column.name == "~label"]
    for column in [*table.named(KIND_NAMES), *of_gremlin]:
        if len(column.filled) and not column.has_fractions:
            return Choice(column, "It is named as a kind of tie.")
    return None


def between_the_ends(table: Evidence) -> _Found:
    """Choose a column of text between the two ends, as in "Ada knows Ben"."""
    source = table.taken.get("source")
    target = table.taken.get("target")
    if not source or not target or target.place != source.place + 2 or source.place:
        return None
    column = table.columns[source.place + 1]
    if column not in table.free or column.share_of_numbers or not len(column.filled):
        return None
    if table.rows >= _ENOUGH_ROWS and len(column.distinct) > len(source.distinct) / 2:
        return None  # rather the source's name, or some other fact about it
    return Choice(column, "It is text that stands between the two ends.", is_noted=True)


KIND_RULES = (named_as_a_kind, between_the_ends)


def named_weight(table: Evidence) -> _Found:
    return next((Choice(column, "It is named so.") for column in table.named(["weight"])), None)


def named_like_a_weight(table: Evidence) -> _Found:
    for column in table.named(WEIGHT_NAMES):
        if column.share_of_numbers >= 0.5 and not column.is_mostly_empty:
            return Choice(column, "It is named like a weight, and holds numbers.", is_noted=True)
    return None


def beside_the_ends(table: Evidence) -> _Found:
    """Choose the first column that is left, if it holds numbers and is the only one or follows both ends.

    This is only for a table without a header.
    """
    if table.has_header or not (free := table.free) or "source" not in table.taken:
        return None
    source, target = sorted(table.taken[end].place for end in ("source", "target"))
    after = [column for column in free if column.place > target]
    if after and target == source + 1:
        column = after[0]
    elif len(free) == 1:
        column = free[0]
    else:
        return None
    if column.share_of_numbers < 0.5 or (column.place < source and column.never_falls):
        return None
    reason = "It is the first column of numbers beside the ends."
    if "time" in table.taken or not column.never_falls or table.rows < _ENOUGH_ROWS:
        return Choice(column, reason, is_noted=True)
    answers = [
        Answer("The weight", {"weight": column.name, "time": ""}),
        Answer("The time", {"time": column.name, "weight": ""}),
    ]
    doubt = f"Is {column} the weight or the time? It never falls from one row to the next."
    return Choice(
        column, reason, True, Question(doubt, "weight", Message(f"{column}, or ", option("time")), answers)
    )


WEIGHT_RULES = (named_weight, named_like_a_weight, beside_the_ends)
