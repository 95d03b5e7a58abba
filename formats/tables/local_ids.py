"""Ids that count from 1 again in each class, book or interview. Node 3 of one is not node 3 of another."""

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.options import Answer, Question
from nodelens.formats.roles.attributes import KIND_NAMES, TIME_NAMES
from nodelens.formats.roles.evidence import Evidence, Sample
from nodelens.formats.roles.pairs import MANY_ROWS
from nodelens.formats.source import Source
from nodelens.formats.tables.row_ends import RowEnds
from nodelens.formats.tables.rows import Rows, is_empty

_FEWEST_GROUPS = 3


def _restart_in(column: Sample, body: Rows, found: RowEnds) -> bool:
    """Return True if the rows stand in blocks that each count from the start, and to unlike sizes."""
    groups = column.cells.dictionary_encode()
    blocks = 1 + np.count_nonzero(np.diff(groups.indices.to_numpy()))
    if not _FEWEST_GROUPS <= blocks == len(groups.dictionary) <= len(column.cells) / 3:
        return False
    if not found.ids.str.fullmatch("[0-9]{1,4}").all():
        return False
    codes = body.column(column.place).dictionary_encode().indices.to_numpy()
    numbers = pd.Series(found.ids.astype(int).to_numpy()[found.ends].ravel())
    each = numbers.groupby(np.repeat(codes, 2)).agg(["min", "max", "nunique"])
    are_counted_off = (each["min"] <= 1) & (each["nunique"] >= 0.9 * each["max"])
    return bool(are_counted_off.mean() >= 0.8 and each["max"].max() >= 1.5 * each["max"].min())


def _group_column(evidence: Evidence, body: Rows, found: RowEnds, source: Source) -> Sample | None:
    """Return the column that the user names. If none is named and one would fit, ask."""
    if (asked := source.options.within) is not None:
        source.report.record("within", asked, ["", *(column.name for column in evidence.free)])
        return evidence.asked_for(asked) if asked else None
    first_end = min(evidence.taken[end].place for end in ("source", "target"))
    of_the_same_nodes = evidence.named((*TIME_NAMES, *KIND_NAMES))
    if not evidence.has_header or len(body) < MANY_ROWS:
        return None
    for column in evidence.free:
        if column.place < first_end and column not in of_the_same_nodes and _restart_in(column, body, found):
            source.report.record("within", None, ["", column.name])
            answers = [
                Answer(f"Each {column.name} has its own nodes", {"within": column.name}),
                Answer("They are the same nodes", {"within": ""}),
            ]
            doubt = f"The ids count from the start again for each {column}. Does each have its own nodes?"
            source.report.ask(Question(doubt, "within", f"{column} if so, or to '' if not", answers))
    return None


def with_local_ids(found: RowEnds, evidence: Evidence, body: Rows, source: Source) -> RowEnds:
    """Return the ends with ids such as "7: 3", for node 3 of group 7, where ids count within a column."""
    if not (column := _group_column(evidence, body, found, source)):
        return found
    cells = body.column(column.place)
    if (gaps := is_empty(cells)).any():
        raise InputError(
            f"The ids count within {column}, which is empty here.", int(body.lines[gaps.argmax()])
        )
    groups = pd.Index(pd.array(cells, dtype="str")).repeat(2)
    codes, ids = pd.factorize(groups + ": " + found.ids.take(found.ends.ravel()))
    source.notes.append(f"Each {column} has its own nodes, with ids such as {quote(ids[0])}.")
    return found._replace(ids=ids, ends=codes.reshape(-1, 2))
