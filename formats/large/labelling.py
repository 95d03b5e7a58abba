"""Filling in the missing labels of a table of any length: one pass to learn, and one to write."""

import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.errors import InputError, counted, one_of, quote, whole_number
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.runtime import progress
from nodelens.formats.large.chunks import Chunk, one_array
from nodelens.formats.large.dataset import Dataset
from nodelens.formats.large.output import SUFFIXES, Output
from nodelens.formats.large.sampling import Question, Survey, survey
from nodelens.formats.large.workers import Pass, workers
from nodelens.formats.options import TEXT_OPTIONS, ReadOptions
from nodelens.formats.storage.overwriting import check_apart

if TYPE_CHECKING:
    from nodelens.algorithms.scale.filler import Filler

_ORIGINS = pa.array(["given", "predicted", "no features"])


@dataclass(frozen=True)
class Labelled:
    rows: int
    predicted: int
    classes: list[str]
    features: list[str]
    method: str
    accuracy: float | None  # on labels that were hidden in turn; None if each class has only one
    tested: int
    notes: list[str]


@dataclass(frozen=True)
class _Filling:
    label: str
    gaps: list[str]
    classes: list[str]
    filler: "Filler"
    output: Output

    def __call__(self, chunk: Chunk) -> tuple[Any, Counter[str]]:
        table = chunk.table
        values = chunk.values(self.output.features)
        codes, confidences, gaps = self.filler.label(values)
        is_gap = pc.is_in(chunk.texts(self.label), pa.array(self.gaps, pa.string())).to_numpy(
            zero_copy_only=False
        )
        given = one_array(table[self.label])
        filled = is_gap & (codes >= 0)
        kind = given.type.value_type if pa.types.is_dictionary(given.type) else given.type
        guessed = pa.array(self.classes).cast(kind).take(np.maximum(codes, 0))
        labels = pc.if_else(filled, guessed, given.cast(kind))
        labels = labels if kind == given.type else labels.dictionary_encode().cast(given.type)
        added = [*table.column_names, f"{self.label} confidence", f"{self.label} origin"]
        confidence, origin = column_names.distinct(added, 0)[-2:]
        table = (
            table.set_column(table.column_names.index(self.label), self.label, labels)
            .append_column(confidence, pa.array(confidences, mask=~filled))
            .append_column(origin, _ORIGINS.take(2 * is_gap - filled))
        )
        counts = {
            "rows": len(table),
            "predicted": filled.sum(),
            "empty": (is_gap & ~filled).sum(),
            "gaps": gaps.sum(),
        }
        return self.output.encoded(table, chunk, values), Counter(
            {name: int(count) for name, count in counts.items()}
        )


def _check_output(data: Path, out: Path) -> None:
    if out.suffix.lower() not in SUFFIXES or out.is_dir():
        raise InputError(f"The output must be a file whose name ends in {', '.join(SUFFIXES)}.")
    check_apart([data], [out])


def _features(dataset: Dataset, label: str, columns: Sequence[str] | None) -> tuple[list[str], list[str]]:
    features = list(dict.fromkeys(map(dataset.column, columns))) if columns else dataset.usual_features(label)
    if label in features:
        raise InputError(f"The column {quote(label)} can't be both the label and a feature.")
    if not features:
        raise InputError("No column holds numbers to learn from.")
    if not dataset.separator and (odd := [name for name in features if name not in dataset.amounts]):
        raise InputError(f"The column {quote(odd[0])} doesn't hold numbers.")
    unused = [name for name in dataset.schema.names if name not in (label, *features)]
    if columns or not unused:
        return features, []
    return features, [f"Copied, but did not learn from, {column_names.listed(unused)}."]


def _surveyed(dataset: Dataset, question: Question, run: Pass) -> Survey:
    found = Survey(question)
    for result in run(partial(survey, question), dataset.parts):
        found.add(*result)
        progress.report(found.counts.total() / question.rows)
    return found


def _written(dataset: Dataset, filling: _Filling, run: Pass, draft: Path) -> Counter[str]:
    totals = Counter[str]()
    rows = dataset.rows
    with filling.output.writing(draft) as append:
        for encoded, counts in run(filling, dataset.parts):
            append(encoded)
            totals += counts
            progress.report(totals["rows"] / rows)
    return totals


def label_table(
    data: str | os.PathLike[str],
    out: str | os.PathLike[str],
    label: str,
    *,
    columns: Sequence[str] | None = None,
    method: str = "auto",
    scale: bool = True,
    missing: Sequence[str] | None = None,
    scheduler: str | None = None,
    seed: int = 0,
    **options: Any,
) -> Labelled:
    """Copy a CSV or Parquet table, or a folder of them, to ``out``, with the gaps of ``label`` filled in.

    It learns from ``columns``, by default all the numbers, as standard scores unless ``scale`` is false.
    ``method`` is that of ``EigenfunctionClassifier``, or "auto" for the better. ``missing`` lists what stands
    for a gap besides an empty cell; by default the likes of "?". With a ``scheduler``'s address, Dask reads
    and labels. The options are ``encoding``, ``separator``, ``decimal`` and ``header``. ``out`` appears
    whole or not at all.

    Parameters
    ----------
    data : path
        A file or a folder.
    out : path
        The file to write.
    label : str
        The column with gaps.
    columns : Sequence[str], optional
        Those to learn from.
    method : str, default "auto"
        "auto", "eigenfunctions" or "landmarks".
    scale : bool, default True
        Whether to use standard scores.
    missing : Sequence[str], optional
        Texts that stand for a gap.
    scheduler : str, optional
        The address of a Dask cluster.
    seed : int, default 0
        The same seed gives the same result.
    **options
        How a CSV is read.

    Returns
    -------
    Labelled
        What was filled, and the accuracy on hidden labels.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> points = alg.point_set("moons", 300)
    >>> points.assign(moon=points.pop("class")[:30]).to_csv("points.csv", index=False)
    >>> nl.label_table("points.csv", "filled.csv", "moon").accuracy > 0.5
    True
    """
    from nodelens.algorithms.scale.filler import METHODS, Filler  # scikit-learn is slow to import

    for name in options:
        one_of("An option's name", name, TEXT_OPTIONS)
    data = Path(data)
    out = Path(out)
    seed = whole_number("seed", seed, 0, 2**32 - 1)
    one_of("method", method, ("auto", *METHODS))
    _check_output(data, out)
    try:
        with (
            tempfile.TemporaryDirectory(".part", ".nodelens-", out.parent) as scratch,
            workers(scheduler) as run,
        ):
            dataset = Dataset.open(data, ReadOptions(**options), Path(scratch))
            label = dataset.column(label)
            features, unused = _features(dataset, label, columns)
            with progress.stage(0, 0.3):
                found = _surveyed(dataset, Question(label, features, missing, dataset.rows, seed), run)
            rows, codes, classes, notes = found.labelled()
            filler = Filler.of(found.sample().values, rows.values, codes, method, scale, seed)
            csv_separator = ";" if dataset.separator == ";" else ","
            separator = {".parquet": "", ".tsv": "\t"}.get(out.suffix.lower(), csv_separator)
            filling = _Filling(label, found.gaps(), classes, filler, Output(separator, features))
            with progress.stage(0.3, 1):
                totals = _written(dataset, filling, run, Path(scratch, "draft"))
            Path(scratch, "draft").replace(out)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(f"Can't make {quote(out)} from {quote(data)}: {reason}.") from error
    if totals["gaps"]:
        notes.append(f"Took {counted(totals['gaps'], 'missing value')} for the column's mean.")
    if totals["empty"]:
        notes.append(f"Left {counted(totals['empty'], 'row')} without any feature unlabelled.")
    if filler.chances is None:
        notes.append("With so few labels, a confidence is only the lead over the next class.")
    said = [*dataset.notes, *unused, *notes]
    return Labelled(
        totals["rows"],
        totals["predicted"],
        classes,
        features,
        filler.classifier.method,
        filler.accuracy,
        filler.tested,
        said,
    )
