"""The online learner's cost and accuracy, and the labelling of ten million rows.

    python benchmarks/streams.py [steady] [faces] [blobs] [parquet] [csv]

It reads public data from $NODELENS_DATA, prints Markdown, and exits with 1 if a target is missed. The last
two parts need 6 GB in the temporary folder.
"""

import shutil
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from reporting import heading, in_a_fresh_process, peak_megabytes, row, run, timed
from scipy import linalg
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

import nodelens as nl
from nodelens import algorithms as alg
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.faces import finding
from nodelens.algorithms.faces.learner import EPSILON, SIGMA, FaceLearner
from nodelens.algorithms.scale.clouds import point_cloud
from nodelens.algorithms.scale.racing import solve
from nodelens.algorithms.streams.run import run_stream
from nodelens.algorithms.streams.sources import first_labels_per_class, point_stream
from nodelens.algorithms.streams.tracking import system_matrix


def _from_scratch(learner: alg.OnlineHarmonic) -> Array:
    centres = learner.centres
    leaks = learner.gamma_g + learner.c_l * (centres.classes >= 0)
    system = system_matrix(learner.affinity.among(centres.points), centres.counts, leaks)
    targets = centres.classes[:, None] == np.arange(len(learner.classes))
    return linalg.cho_solve(linalg.cho_factor(system, check_finite=False), targets, check_finite=False)


def steady(_data: Path) -> bool:
    """BLAS gets one thread, which is its quickest at this size."""
    heading("stream", "points seen", "centres", "µs a point", "µs from scratch", "ratio", "peak kB")
    passed = True
    for name, (points, classes) in {
        "moons": point_stream("moons", 100_000),
        "16 columns": point_cloud("wide", 100_000),
    }.items():
        given = first_labels_per_class(classes, 1)
        pairs = [
            (point, None if code < 0 else code) for point, code in zip(points, given.tolist(), strict=True)
        ]
        run_stream(alg.OnlineHarmonic(), points[:1000], given[:1000])
        held, times, learner = [], [], alg.OnlineHarmonic(200)
        with threadpool_limits(1):
            tracemalloc.start()
            for seen, pair in enumerate(pairs, 1):
                learner.observe(*pair)
                if seen % 25_000 == 0:
                    held.append(tracemalloc.get_traced_memory()[1] / 1000)
                    tracemalloc.reset_peak()
            tracemalloc.stop()
            learner = alg.OnlineHarmonic(200)
            for part in range(4):
                each = scratch = centres = 0.0
                for start in range(25_000 * part, 25_000 * (part + 1), 500):
                    each += (
                        sum(timed(learner.observe, *pair)[1] for pair in pairs[start : start + 500]) / 25_000
                    )
                    scratch += min(timed(_from_scratch, learner)[1] for _ in range(2)) / 50
                    centres += len(learner.centres) / 50
                row(
                    name,
                    f"{learner.centres.seen:,}",
                    f"{centres:.0f}",
                    f"{1e6 * each:.0f}",
                    f"{1e6 * scratch:.0f}",
                    f"{each / scratch:.2f}",
                    f"{held[part]:.0f}",
                )
                times.append(each)
                passed &= each <= scratch / 5
        passed &= max(times) < 1.5 * times[0] and max(held) < 1.2 * held[0]
    return passed


def _face_scores(
    learner: Callable[[], alg.OnlineHarmonic], points: np.ndarray, people: np.ndarray
) -> np.ndarray:
    """In % over 20 orders, with a quarter of the people unnamed."""
    scores = []
    for draw in range(20):
        random = np.random.default_rng(100 + draw)
        order = random.permutation(len(people))
        truth, everyone = people[order], random.permutation(np.unique(people))
        is_stranger = np.isin(truth, everyone[: len(everyone) // 4])
        given = np.where(is_stranger, -1, first_labels_per_class(truth, 1))
        found, others = run_stream(learner(), points[order], given), (given < 0) & ~is_stranger
        right = [(answers == truth)[others].mean() for answers in (found.answers, found.nearest)]
        scores.append([*right, (found.answers < 0)[is_stranger].mean(), (found.answers < 0)[others].mean()])
    return 100 * np.mean(scores, axis=0)


def faces(data: Path) -> bool:
    """Unknown counts as wrong for a named person. The nearest label never says it."""
    people = np.repeat(np.arange(40), 10)
    paths = [data / "faces" / f"s{1 + at // 10}" / f"{1 + at % 10}.pgm" for at in range(400)]
    points = np.array([finding.find_faces(path.read_bytes())[0].features for path in paths])
    everyone, unseen = people >= 0, people % 2 == 1  # the learner's constants were chosen on the other half
    setups = {
        "fixed σ and ε": (partial(alg.OnlineHarmonic, sigma=SIGMA, epsilon=EPSILON), everyone),
        "the widths of any stream": (alg.OnlineHarmonic, everyone),
        "the page's, on 20 people that it was not built on": (FaceLearner, unseen),
        "the page's": (FaceLearner, everyone),
    }
    heading("learner", "right", "nearest label", "strangers called unknown", "others called unknown")
    for name, (learner, chosen) in setups.items():
        scores = _face_scores(learner, points[chosen], people[chosen])
        row(name, *(f"{one:.1f}" for one in scores))
    return bool(scores[0] >= scores[1] + 5 and scores[2] > 50)


def blobs(_data: Path) -> bool:
    """Fitted on a million points, and scored on the 20,000 that the exact solver gets."""
    heading("labels a class", "exact", "eigenfunctions", "landmarks")
    gaps = []
    for per_class in (1, 5, 50):
        scores = []
        for draw in range(5):
            points, classes = make_blobs(1_000_000, 16, centers=8, cluster_std=2, random_state=draw)
            given, few = first_labels_per_class(classes, per_class), slice(20_000)
            fits = [
                alg.EigenfunctionClassifier(method=method).fit(points, given)
                for method in ("eigenfunctions", "landmarks")
            ]
            answers = [solve("exact", points[few], given[few]), *(fit.predict(points[few]) for fit in fits)]
            scores.append([100 * (one == classes[few])[given[few] < 0].mean() for one in answers])
        row(per_class, *(f"{one:.2f}" for one in np.mean(scores, axis=0)))
        gaps.append(np.subtract(*np.mean(scores, axis=0)[:2]))
    return max(gaps) <= 2


def _millions(count: int) -> Iterator[pa.Table]:
    """Eight blobs, with one row in a hundred labelled."""
    random = np.random.default_rng(0)
    middles = random.uniform(-4, 4, (8, 16))
    for _ in range(count):
        classes = random.integers(8, size=1_000_000)
        columns = {
            f"x{at}": (middles[classes, at] + random.normal(size=len(classes))).round(6) for at in range(16)
        }
        yield pa.table(
            columns
            | {
                "label": pa.array(list("abcdefgh")).take(
                    pa.array(classes, mask=random.random(len(classes)) > 0.01)
                )
            }
        )


def _write(path: Path, count: int) -> None:
    schema = next(_millions(1)).schema
    with (pq.ParquetWriter if path.suffix == ".parquet" else pyarrow.csv.CSVWriter)(path, schema) as writer:
        for table in _millions(count):
            writer.write_table(table)


def _read(path: Path) -> float:
    """By Arrow on all cores, in whichever of its two ways is quicker."""
    if path.suffix == ".parquet":
        ways = (lambda: pq.read_table(path), lambda: sum(map(len, pq.ParquetFile(path).iter_batches())))
    else:
        ways = (lambda: pyarrow.csv.read_csv(path), lambda: sum(map(len, pyarrow.csv.open_csv(path))))
    return min(timed(way)[1] for way in ways * 2)


def _label(path: Path) -> tuple[float, float, float | None]:
    """After a small table, so that the time holds no import."""
    small, out = path.with_name("small.parquet"), path.with_stem("out")
    pq.write_table(
        pa.table({"x": np.sin(np.arange(200)), "y": np.cos(np.arange(200)), "label": np.arange(200) % 2}),
        small,
    )
    nl.label_table(small, out, "label")
    out.unlink()  # or the file system writes the new file through before it replaces this one
    done, seconds = timed(nl.label_table, path, out, "label")
    out.unlink()
    return seconds, peak_megabytes(), done.accuracy


def _table(suffix: str) -> bool:
    heading(suffix, "seconds", "over reading", "over copying the file", "peak MB", "held-out accuracy")
    times = []
    for count in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            in_a_fresh_process(_write, path := Path(folder, f"rows.{suffix}"), count)
            reading, (seconds, peak, accuracy) = (
                in_a_fresh_process(_read, path),
                in_a_fresh_process(_label, path),
            )
            copying = timed(shutil.copyfile, path, path.with_stem("copy"))[1]
        row(
            f"{count} million",
            f"{seconds:.1f}",
            f"{seconds / reading:.1f}",
            f"{seconds / copying:.1f}",
            f"{peak:.0f}",
            f"{accuracy:.2%}",
        )
        times.append(seconds)
    return peak <= 1500 and seconds <= 5 * reading and seconds <= 12 * times[0]


def parquet(_data: Path) -> bool:
    return _table("parquet")


def csv(_data: Path) -> bool:
    return _table("csv")


if __name__ == "__main__":
    run(steady, faces, blobs, parquet, csv)
