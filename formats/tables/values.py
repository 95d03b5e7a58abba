"""Text cells as numbers, dates and typed columns, however they are spelled."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import compact
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.times.dates import holds_dates
from nodelens.formats.cautions import Caution
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Cells, Rows, is_empty, matches
from nodelens.formats.values.timing import LineOf, read_times

NULL = "\\N"  # how databases write a gap
_MISSING = r"(?i)^(|na|n/a|#n/a|nan|null|none|-|\\N)$"
_CURRENCY = (
    r"[A-Z]{0,2}\$|[€£¥₹₽₩₺₪]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|BTC|ETH|kr\.?|zł"
)


def _spelling(decimal: str) -> str:
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} '’\x{{a0}}\x{{202f}}]\d{{3}})+)"
    return rf"^[+\-−]?({whole}({point}\d*)?|{point}\d+)([eE][+\-]?\d+)?$"


def is_number(cells: Cells | list[str]) -> Array:
    cells = pa.array(cells, pa.string()) if isinstance(cells, list) else cells
    return matches(cells, _spelling(".")) | matches(cells, _spelling(","))


def is_missing(cells: Cells) -> Array:
    return matches(cells, _MISSING)


def without_decimals(ids: Cells) -> Cells:
    """Return 102 for 102.0, if all are whole. pandas writes a column of ids like that once it has a gap."""
    if (
        not pc.any(pc.ends_with(ids, ".0")).as_py()
        or not (matches(ids, r"^-?\d+(\.0)?$") | is_missing(ids)).all()
    ):
        return ids
    return pc.replace_substring(ids, ".0", "")


def without_currency(cells: Cells) -> Cells:
    """Return accountants' amounts, such as $1,200.50, 80 EUR, (80.00) or 80-, as plain numbers."""
    cells = pc.replace_substring_regex(
        cells, rf"^([+\-−(]?)\s*(?:{_CURRENCY})[\s\x{{a0}}]*([+\-−(]?[\d.,])", r"\1\2"
    )
    cells = pc.replace_substring_regex(
        cells, rf"(\d\)?)[\s\x{{a0}}\x{{202f}}]*(?:{_CURRENCY})(\)?)$", r"\1\2"
    )
    return pc.replace_substring_regex(cells, r"^\((\d.*)\)$|^(\d.*\d|\d)-$", r"-\1\2")


def _as_answers(spellings: Cells) -> Array | None:
    """Return 1 for yes and 0 for no, or None if the cells hold anything else."""
    yes = matches(spellings, "(?i)^(yes|true)$")
    no = matches(spellings, "(?i)^(no|false)$")
    if not (yes | no | is_missing(spellings)).all():
        return None
    return np.select([yes, no], [1.0, 0.0], np.nan)


def holds_answers(cells: Cells) -> bool:
    return len(cells) > 0 and _as_answers(cells.unique()) is not None


def amounts(cells: Cells, lines: Array, source: Source, separator: str, noun: str = "weight") -> Array:
    """Return the cells as numbers. They may be sums of money in one currency."""
    encoded = cells.dictionary_encode()
    spellings = encoded.dictionary
    if (answers := _as_answers(spellings)) is not None:
        return answers[encoded.indices.to_numpy()]
    if not matches(spellings, rf"{_CURRENCY}|\)$|\d-$").any():
        return numbers(encoded, lines, noun, source, separator)
    plain = without_currency(spellings)
    marks = pc.extract_regex(spellings.filter(is_number(plain)), f"(?P<mark>{_CURRENCY})").drop_null()
    if len(currencies := marks.field("mark").unique().to_pylist()) > 1:
        raise InputError(
            f"Amounts in {quote(currencies[0])} and in {quote(currencies[1])} can't be added up."
        )
    plain = pc.if_else(is_number(plain), plain, spellings)
    return numbers(pa.DictionaryArray.from_arrays(encoded.indices, plain), lines, noun, source, separator)


def _convert(cells: Cells, decimal: str, valid: Array) -> Array:
    cells = pc.replace_substring(pc.if_else(valid, cells, None), "−", "-")
    cells = pc.replace_substring(pc.replace_substring_regex(cells, rf"[^\d{decimal}eE\-]", ""), ",", ".")
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def numbers(cells: Cells, lines: Array, what: str, source: Source, separator: str) -> Array:
    """Return the cells as floats, with NaN for a missing value.

    One decimal mark holds for the whole column.
    """
    codes = cells.dictionary_encode()
    spellings = codes.dictionary
    which = codes.indices.to_numpy()
    missing = is_missing(spellings)
    marks = [one_of("decimal", source.options.decimal, ".,")] if source.options.decimal else [".", ","]
    valid = {mark: matches(spellings, _spelling(mark)) for mark in marks}
    fitting = [mark for mark in marks if (valid[mark] | missing).all()]
    mark = fitting[0] if fitting else max(marks, key=lambda mark: valid[mark].sum())
    values = _convert(spellings, mark, valid[mark])
    if matches(spellings, "[.,]").any():
        source.report.record("decimal", mark)
    bad = ~missing & ~np.isfinite(values)
    if bad.any():
        row = int(bad[which].argmax())
        mixed = is_number([cells[row].as_py()])[0] and not valid[mark][which[row]]
        problem = "is not a number"
        if mixed:
            problem = f"has another decimal mark than '{mark}', which the rest use"
        raise InputError(f"The {what} {quote(cells[row].as_py())} {problem}.", int(lines[row]))
    if len(fitting) == 2:
        # 1.234 is taken as a decimal, except where semicolons suggest a country that groups digits so.
        doubtful_marks = "[.,]" if separator == ";" else ","
        doubtful = matches(spellings, doubtful_marks)
        if doubtful.any():
            row = int(doubtful[which].argmax())
            text = quote(cells[row].as_py())
            doubt = f"In the {what} {text}, the mark could be a decimal one or group thousands."
            raise AmbiguousInput(doubt, "decimal", "'.' or ','", int(lines[row]))
    return values[which]


def typed_column(rows: Rows, index: int, name: str, source: Source) -> pd.Series:
    return with_dates(
        undated_column(rows, index, name, source), name, source, lambda row: int(rows.lines[row])
    )


def undated_column(rows: Rows, index: int, name: str, source: Source) -> pd.Series:
    """Return a column with its type, but with any dates in it still as text."""
    if rows.typed:
        return rows.typed[index].iloc[rows.lines - 2].reset_index(drop=True)
    return typed_cells(rows.column(index), rows.lines, name, source, rows.separator)


def time_column(rows: Rows, index: int, name: str, source: Source) -> pd.Series:
    """Return a column of times, with any dates still as text.

    It is quicker than ``undated_column`` where few values repeat, and its numbers may start with a 0.
    """
    if not rows.typed and len(rows):
        cells = rows.column(index)
        kinds = [pa.int64()] if rows.separator == ";" else [pa.int64(), pa.float64()]
        for kind in kinds:
            with suppress(pa.ArrowInvalid):
                cells[:1].cast(kind)
                return pd.Series(cells.cast(kind).to_numpy(), copy=False)
        if not is_number(cells[:100]).any():
            texts = pd.Series(pd.array(cells, dtype="str"), copy=False)
            gaps = is_empty(cells)
            return texts.mask(gaps) if gaps.any() else texts
    return undated_column(rows, index, name, source)


def with_dates(column: pd.Series, name: str, source: Source, line_of: LineOf) -> pd.Series:
    """Return a column of text as dates, if it holds some. Names stay text, also where they are dates."""
    if (
        column.dtype != "str"
        or column_names.plain(name) in ("label", "name", "id")
        or source.options.meaning_of(name) not in (None, "date")
        or not holds_dates(column, name)
    ):
        return column
    return read_times(column, name, source, line_of, is_asked=False).values


def typed_cells(cells: Cells, lines: Array, name: str, source: Source, separator: str) -> pd.Series:
    """Return the cells as numbers or booleans if every value is one, and otherwise text.

    Codes such as 007 stay text.
    """
    spellings = cells.unique()
    spellings = spellings.filter(~is_missing(spellings))
    text = pd.Series(pd.array(cells, dtype="str"))
    if source.options.meaning_of(name) in ("id", "name", "text"):
        return text.mask(text.isin(["", NULL]))
    if len(spellings) and matches(spellings, "(?i)^(true|false)$").all():
        return compact(text.str.lower().map({"true": True, "false": False}).astype("boolean"))
    if (
        len(spellings)
        and is_number(spellings).all()
        and not matches(spellings, r"^(0\d|\+|-?\d{16,}$)").any()
    ):
        try:
            values = pd.Series(numbers(cells, lines, "value", source, separator))
        except InputError as error:
            source.notes.append(Caution(f"The column {quote(name)} stays text. ", error.message))
        else:
            whole = not matches(spellings, r"[.,]0*$|[eE]").any() and (values.dropna() % 1 == 0).all()
            return compact(values.astype("Int64")) if whole else values
    return text.mask(text.isin(["", NULL]))
