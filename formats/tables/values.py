"""Text cells as numbers and typed columns, however the numbers are spelled."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Cells, Rows, matches

_MISSING = r"(?i)^(|na|n/a|#n/a|nan|null|none|-)$"


def _spelling(decimal: str) -> str:
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} '’\x{{a0}}\x{{202f}}]\d{{3}})+)"
    return rf"^[+\-−]?({whole}({point}\d*)?|{point}\d+)([eE][+\-]?\d+)?$"


def is_number(cells: Cells | list[str]) -> Array:
    cells = pa.array(cells, pa.string()) if isinstance(cells, list) else cells
    return matches(cells, _spelling(".")) | matches(cells, _spelling(","))


def is_missing(cells: Cells) -> Array:
    return matches(cells, _MISSING)


def _convert(cells: Cells, decimal: str, valid: Array) -> Array:
    cells = pc.replace_substring(pc.if_else(valid, cells, None), "−", "-")
    cells = pc.replace_substring(pc.replace_substring_regex(cells, rf"[^\d{decimal}eE\-]", ""), ",", ".")
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def numbers(cells: Cells, lines: Array, what: str, source: Source, separator: str) -> Array:
    """Floats, with NaN for a missing value. One decimal mark holds for the whole column."""
    codes = cells.dictionary_encode()
    spellings, which = codes.dictionary, codes.indices.to_numpy()
    missing = is_missing(spellings)
    marks = [one_of("decimal", source.options.decimal, ".,")] if source.options.decimal else [".", ","]
    valid = {mark: matches(spellings, _spelling(mark)) for mark in marks}
    fitting = [mark for mark in marks if (valid[mark] | missing).all()]
    mark = fitting[0] if fitting else max(marks, key=lambda mark: valid[mark].sum())
    values = _convert(spellings, mark, valid[mark])
    if matches(spellings, "[.,]").any():
        source.account.record("decimal", mark)
    bad = ~missing & ~np.isfinite(values)
    if bad.any():
        row = int(bad[which].argmax())
        mixed = is_number(cells[row : row + 1])[0] and not valid[mark][which[row]]
        problem = (
            f"has another decimal mark than '{mark}', which the rest use" if mixed else "is not a number"
        )
        raise InputError(f"The {what} {quote(cells[row].as_py())} {problem}.", int(lines[row]))
    if len(fitting) == 2:
        # 1.234 is taken as a decimal, except where semicolons suggest a country that groups digits so.
        doubtful = matches(spellings, "[.,]" if separator == ";" else ",")
        if doubtful.any():
            row = int(doubtful[which].argmax())
            text = quote(cells[row].as_py())
            doubt = f"In the {what} {text}, the mark could be a decimal one or group thousands."
            raise AmbiguousInput(doubt, "decimal", "'.' or ','", int(lines[row]))
    return values[which]


def typed_column(rows: Rows, index: int, name: str, source: Source) -> pd.Series:
    if rows.typed:
        return rows.typed[index].iloc[rows.lines - 2].reset_index(drop=True)
    return typed_cells(rows.column(index), rows.lines, name, source, rows.separator)


def typed_cells(cells: Cells, lines: Array, name: str, source: Source, separator: str) -> pd.Series:
    """Numbers or booleans if every value is one, and otherwise text. Codes such as 007 stay text."""
    spellings = cells.unique()
    spellings = spellings.filter(~is_missing(spellings))
    text = pd.Series(pd.array(cells, dtype="str"))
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
            source.notes.append(f"The column {quote(name)} stays text. {error}")
        else:
            whole = not matches(spellings, r"[.,]0*$|[eE]").any() and (values.dropna() % 1 == 0).all()
            return compact(values.astype("Int64")) if whole else values
    return text.mask(text == "")


def compact(column: pd.Series) -> pd.Series:
    """Integers and booleans need pandas' nullable types only where a value is missing."""
    if column.dtype in ("Int64", "boolean") and not column.hasnans:
        return column.astype(column.dtype.numpy_dtype)
    return column


def with_gaps_allowed(table: pd.DataFrame) -> pd.DataFrame:
    """The table with types that survive added empty rows, which would turn integers into floats."""
    kinds = {"i": "Int64", "b": "boolean"}
    return table.astype({name: kinds[kind.kind] for name, kind in table.dtypes.items() if kind.kind in kinds})
