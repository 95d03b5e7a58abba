"""Long runs of edges that differ only in their values, which is most of any large graph file.

Parsing each in Python takes ten microseconds. So a kernel cuts a run out of the text, and leaves one *sample*
of each of its forms behind, with marks in the place of the values. The format's own reader reads the samples,
and where their marks end up says what each value means. If anything about that is in doubt, the whole text is
read in the ordinary way: a run changes the time that reading takes, and never its result.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.runtime import progress

SHORTEST_RUN = 2_000  # edges
_MOST_FORMS = 64
_MOST_VALUES = 500
_MOST_TRIES = 20
_MARK, _MARK_DIGITS = 731_942_000_000_000, "731942"  # it reads alike as a text, an integer and a float
_INTEGER = r"^(0|-?[1-9]\d{0,17})$"
_NUMBER = r"^(0|-?([1-9]\d{0,14}|(0|[1-9]\d*)(\.\d+([eE][+-]?\d+)?|[eE][+-]?\d+)))$"
_HAS_A_MEANING = r"(?i)^\s*(null|[+-]?inf(inity)?)\s*$"  # to some reader, as a gap or as an open end
# The bytes that a value may have: a text, a text in XML, a number without quotes, and a value that nothing
# reads, so that a faulty escape in it would go unseen.
_KINDS = ("text", "markup", "number", "unused")
_ALLOWED = np.array(
    [
        [bool(re.match(one, bytes([byte]))) for byte in range(256)]
        for one in (rb'[^\0-\x1f"]', rb'[^\0-\x1f"<>]', rb"[-+.\deE]", rb'[^\0-\x1f"<>&]')
    ]
)


class Unfit(Exception):
    """A run can't be read by its samples."""


class Syntax(NamedTuple):
    """How a format lists edges. ``value`` has a group that is named for its kind, or "unused"."""

    opening: bytes  # it ends where the first edge starts
    edge: bytes  # with what separates it from the next
    value: bytes
    escape: str = ""  # the character that starts one
    unescaped: Callable[[str], str] = str
    padding: bytes = b"%b"  # around line ends, which keep the later lines' numbers right
    may_end_the_file: bool = False  # otherwise that is a fault, whose message has the last line's number


class Form(NamedTuple):
    """An edge is the first of the ``fixed`` parts, and then a value and a fixed part in turns."""

    fixed: tuple[bytes, ...]
    kinds: tuple[str, ...]

    @classmethod
    def of(cls, edge: bytes, syntax: Syntax) -> "Form":
        fixed = []
        kinds = []
        done = 0
        for value in re.finditer(syntax.value, edge):
            if value.lastgroup:
                fixed.append(edge[done : value.start(value.lastgroup)])
                kinds.append(value.lastgroup)
                done = value.end(value.lastgroup)
        return cls((*fixed, edge[done:]), tuple(kinds))


@kernel
def match_edges(
    text: Array,
    at: int,
    fixed: Array,
    parts: Array,
    firsts: Array,
    allowed: Array,
    forms: Array,
    spans: Array,
) -> tuple[int, int]:
    """Fills in each edge's form, and its values' starts and ends. Returns their count, and where they end.

    A row of ``parts`` is a fixed part's start and end, and the kind of the value after it or else −1.
    """
    count = form = failures = 0
    while count < len(forms) and failures < len(firsts):
        place = at
        part = firsts[form]
        while True:
            length = parts[part, 1] - parts[part, 0]
            same = 0
            while (
                same < length
                and place + same < len(text)
                and text[place + same] == fixed[parts[part, 0] + same]
            ):
                same += 1
            start = place = place + same
            if same < length or parts[part, 2] < 0:
                break
            while place < len(text) and allowed[parts[part, 2], text[place]]:
                place += 1
            if place == start:
                break
            spans[part - firsts[form], 0, count], spans[part - firsts[form], 1, count] = start, place
            part += 1
        if same == length and parts[part, 2] < 0:
            forms[count], count, at, failures = form, count + 1, place, 0
        else:
            form = (form + 1) % len(firsts)
            failures = failures + 1
    return count, at


@kernel
def copy_spans(text: Array, starts: Array, ends: Array, copy: Array) -> None:
    place = 0
    for span in range(len(starts)):
        for byte in range(starts[span], ends[span]):
            copy[place], place = text[byte], place + 1


def _cells(text: Array, starts: Array, ends: Array) -> pa.Array:
    offsets = np.r_[0, np.cumsum(ends - starts)]
    copy_spans(text, starts, ends, copy := np.empty(offsets[-1], np.uint8))
    return pa.LargeStringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(copy))


def _all_match(cells: pa.ChunkedArray, pattern: str) -> bool:
    """Plain digits match each pattern here, and are told much sooner."""
    others = []
    for chunk in cells.chunks:
        is_plain = np.asarray(pc.and_not(pc.ascii_is_decimal(chunk), pc.starts_with(chunk, "0")))
        others.append(chunk.filter(~is_plain | (pc.binary_length(chunk).to_numpy() > 15)).unique())
    return pc.all(pc.match_substring_regex(pa.chunked_array(others), pattern), min_count=0).as_py()


class Part(NamedTuple):
    """A run's edges of one form."""

    rows: Array  # their places in the run
    sources: pa.ChunkedArray
    targets: pa.ChunkedArray
    values: dict[str, Any]  # a Series, or what all of them have
    directed: bool | None


@dataclass
class Run:
    syntax: Syntax
    first_mark: int
    forms: list[Form] = field(default_factory=list)
    form_of_edge: Array = field(default_factory=lambda: np.empty(0, np.int8))
    cells: dict[tuple[int, int], list[pa.Array]] = field(default_factory=dict)  # by form and value
    parts: list[Part] = field(default_factory=list)
    first_line: int | None = None

    def _match(self, text: Array, at: int) -> tuple[Array, int]:
        """The next edges that have a known form: each one's form, and where they end."""
        pieces = [piece for form in self.forms for piece in form.fixed]
        ends = np.cumsum(list(map(len, pieces)))
        kinds = [kind for form in self.forms for kind in (*map(_KINDS.index, form.kinds), -1)]
        parts = np.ascontiguousarray(np.c_[np.r_[0, ends[:-1]], ends, kinds])
        firsts = np.cumsum([0, *(len(form.fixed) for form in self.forms[:-1])])
        width = max(len(form.kinds) for form in self.forms)
        forms = np.empty(500_000 // (width + 1), np.int8)
        spans = np.empty((width, 2, 500_000 // (width + 1)), int)
        fixed = np.frombuffer(b"".join(pieces), np.uint8)
        count, at = match_edges(text, at, fixed, parts, firsts, _ALLOWED, forms, spans)
        for number in np.flatnonzero(np.bincount(forms[:count])).tolist():
            rows = np.flatnonzero(forms[:count] == number)
            for place, kind in enumerate(self.forms[number].kinds):
                if kind != "unused":
                    found = _cells(text, spans[place, 0, rows], spans[place, 1, rows])
                    self.cells.setdefault((number, place), []).append(found)
        return forms[:count], at

    def extend(self, data: bytes, at: int) -> int:
        """Takes in the edges from ``at`` on, learning their forms as they come. Returns where they end."""
        text = np.frombuffer(data, np.uint8)
        found = [self.form_of_edge]
        count = 0
        while edge := re.compile(self.syntax.edge).match(data, at):
            progress.report(0.5 * at / len(data))
            form = Form.of(edge[0], self.syntax)
            if is_new := form not in self.forms:
                if len(self.forms) == _MOST_FORMS or len(form.kinds) > _MOST_VALUES:
                    break
                self.forms.append(form)
            forms, at = self._match(text, at)
            if is_new and len(self.forms) - 1 not in forms:
                self.forms.pop()
                found.append(forms)
                break
            if not len(forms):
                break
            found.append(forms)
            limits.check("edges", count := count + len(forms), limits.EDGES)
        self.form_of_edge = np.concatenate(found)
        return at

    def _marks(self, number: int) -> range:
        first = self.first_mark + number * _MOST_VALUES
        return range(first, first + len(self.forms[number].kinds))

    def samples(self, is_last: bool) -> bytes:
        """With as many lines as the run had, unless nothing follows."""
        text = b"".join(
            form.fixed[0]
            + b"".join(b"%d%b" % one for one in zip(self._marks(number), form.fixed[1:], strict=True))
            for number, form in enumerate(self.forms)
        )
        if is_last:
            return text
        return text + self.syntax.padding % (b"\n" * (int(self._line_counts().sum()) - text.count(b"\n")))

    def _line_counts(self) -> Array:
        return np.array([b"".join(form.fixed).count(b"\n") for form in self.forms])[self.form_of_edge]

    def lines(self) -> Array:
        """Each edge's line, or 0 where the format doesn't tell."""
        if self.first_line is None:
            return np.zeros(len(self.form_of_edge), np.int64)
        counts = self._line_counts()
        return np.cumsum(counts, dtype=np.int64) - counts + self.first_line

    def _texts(self, number: int, place: int) -> pa.ChunkedArray:
        cells = pa.chunked_array(self.cells[number, place])
        escape = self.syntax.escape
        if self.forms[number].kinds[place] == "number":
            if not _all_match(cells, _INTEGER):  # as an id, 1.0 or 007 may stand for another spelling
                raise Unfit
            return cells
        if not escape or all(escape.encode() not in one.buffers()[2].to_pybytes() for one in cells.chunks):
            return cells
        coded = cells.dictionary_encode().combine_chunks()
        try:
            plain = [
                self.syntax.unescaped(one) if escape in one else one for one in coded.dictionary.to_pylist()
            ]
            return pa.chunked_array([pa.array(plain, pa.large_string()).take(coded.indices)])
        except (ValueError, SyntaxError) as error:
            raise Unfit from error

    def _column(self, number: int, place: int, kind: type) -> pd.Series:
        """A reader that makes an integer of the mark makes a float of a number with a point."""
        if issubclass(kind, str):
            texts = self._texts(number, place)
            if pc.any(pc.match_substring_regex(texts.unique(), _HAS_A_MEANING)).as_py():
                raise Unfit
            return pd.Series(pd.array(texts, dtype="str"))
        cells = pa.chunked_array(self.cells[number, place])
        if kind is int and _all_match(cells, _INTEGER):
            return pd.Series(cells.cast(pa.int64()).to_numpy())
        if not _all_match(cells, _NUMBER):
            raise Unfit
        if np.isinf(numbers := cells.cast(pa.float64()).to_numpy()).any():  # as 1e999 is
            raise Unfit
        return pd.Series(numbers)

    def whole_ends(self, mark: int) -> list[int]:
        """The distinct integers that a mark stands for."""
        cells = self._texts(*divmod(mark - self.first_mark, _MOST_VALUES))
        return cells.unique().cast(pa.int64()).to_pylist()

    def take_sample(
        self, source: str, target: str, values: Mapping[str, Any], directed: bool | None, line: int | None
    ) -> None:
        """What the reader made of the next sample, it would have made of each edge of that form."""
        number = len(self.parts)
        if number == len(self.forms):
            raise Unfit
        places = {
            spelled: place for place, mark in enumerate(self._marks(number)) for spelled in (mark, str(mark))
        }
        is_mark = {
            name: isinstance(value, str | int | float) and value in places for name, value in values.items()
        }
        used = {
            places.get(one) for one in (source, target, *(values[name] for name in values if is_mark[name]))
        }
        # A value that is missing here, or is changed, has steered the reader.
        if used != {place for place, kind in enumerate(self.forms[number].kinds) if kind != "unused"} or any(
            name.startswith("original ") or (not is_mark[name] and _MARK_DIGITS in str(value))
            for name, value in values.items()
        ):
            raise Unfit
        columns = {
            name: self._column(number, places[value], type(value)) if is_mark[name] else value
            for name, value in values.items()
        }
        tails, heads = (self._texts(number, places[end]) for end in (source, target))
        self.parts.append(Part(np.flatnonzero(self.form_of_edge == number), tails, heads, columns, directed))
        self.first_line = self.first_line if number else line

    @property
    def is_read(self) -> bool:
        return len(self.parts) == len(self.forms)


class Runs(list[Run]):
    def of(self, value: object) -> Run | None:
        """The run of which this value is a mark."""
        if self and (text := str(value)).startswith(_MARK_DIGITS) and re.fullmatch("[0-9]{15}", text):
            number = (int(text) - _MARK) // (_MOST_FORMS * _MOST_VALUES)
            return self[number] if number < len(self) else None
        return None


def _stretches(data: bytes, syntax: Syntax, runs: Runs) -> Iterator[bytes]:
    done = at = 0
    for _ in range(_MOST_TRIES):
        if not (opening := re.compile(syntax.opening).search(data, at)):
            break
        run = Run(syntax, _MARK + len(runs) * _MOST_FORMS * _MOST_VALUES)
        at = run.extend(data, opening.end())
        if len(run.form_of_edge) >= SHORTEST_RUN:
            runs.append(run)
            yield from (data[done : opening.end()], run.samples(syntax.may_end_the_file and at == len(data)))
            done = at
        at = max(at, opening.end() + 1)
    yield data[done:]


def cut_runs(data: bytes, syntax: Syntax) -> tuple[bytes, Runs]:
    """The text with samples in the place of its runs, and those."""
    runs = Runs()
    if len(data) < 4 * SHORTEST_RUN:
        return data, runs
    return b"".join(_stretches(data, syntax, runs)), runs
