"""Ten million timed records: opening them beside pandas, and a window of them beside a mask and a groupby.

    python benchmarks/records.py [ROWS]

Each log is opened in a fresh process, so that its peak memory is its own.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from reporting import heading, in_a_fresh_process, megabytes, row, timed

import nodelens as nl

MOST_RATIO, MOST_MEGABYTES, LEAST_SPEED_UP = 2.5, 2000, 5
WINDOWS = {"a month": ("2020-05-01", "2020-06-01"), "half a year": ("2020-04-01", "2020-10-01")}


class Log(NamedTuple):
    title: str
    nodes: int
    rows_a_pair: int  # 1 draws every row's pair anew
    has_names: bool  # and dates in text; otherwise numbers and Unix times
    in_order: bool


LOGS = [
    Log("names, dates, in order, 10 rows a pair", 100_000, 10, True, True),
    Log("names, dates, shuffled, few repeats", 100_000, 1, True, False),
    Log("numbers, Unix times, in order, few repeats", 1_000_000, 1, False, True),
    Log("numbers, Unix times, shuffled, 10 rows a pair", 100_000, 10, False, False),
]


def write_log(log: Log, rows: int, path: Path) -> None:
    rng = np.random.default_rng(0)
    ends = rng.integers(0, log.nodes, (rows // log.rows_a_pair, 2))
    ends = ends[rng.integers(0, len(ends), rows)] if log.rows_a_pair > 1 else ends
    seconds = 1_577_836_800 + rng.integers(0, 366 * 86_400, rows)
    columns = [ends[:, 0], ends[:, 1], np.sort(seconds) if log.in_order else seconds]
    if log.has_names:
        names = pa.array([f"user_{number:x}" for number in range(log.nodes)])
        columns = [names.take(columns[0]), names.take(columns[1]), columns[2].astype("M8[s]")]
    with path.open("wb") as file:
        file.write(b"sender,recipient,time\n")
        options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
        pyarrow.csv.write_csv(pa.table(columns, ["sender", "recipient", "time"]), file, options)


def best_of_three(work: Callable[[], Any]) -> tuple[Any, float]:
    return min((timed(work) for _ in range(3)), key=lambda run: run[1])


def by_nodelens(path: Path, small: Path) -> tuple[float, float, list[tuple[int, float]]]:
    nl.read(small).between(*WINDOWS["half a year"])  # loads the kernels
    graph, seconds = timed(nl.read, path)
    peak = megabytes("VmHWM")
    windows = [best_of_three(lambda at=at: len(graph.between(*at).sources)) for at in WINDOWS.values()]
    return seconds, peak, windows


def by_pandas(path: Path, has_names: bool) -> tuple[float, list[tuple[int, float]]]:
    def read() -> pd.DataFrame:
        table = pd.read_csv(path)
        return table.assign(time=pd.to_datetime(table["time"], unit=None if has_names else "s", utc=True))

    def window(start: str, end: str) -> int:
        alive = table[(table["time"] >= start) & (table["time"] < end)]
        return len(alive.groupby(["sender", "recipient"], sort=False).size())

    table, seconds = timed(read)
    return seconds, [best_of_three(lambda at=at: window(*at)) for at in WINDOWS.values()]


def main(rows: int = 10_000_000) -> int:
    heading("log", "nodelens", "pandas", "ratio", "peak", *(f"{name}: times as fast" for name in WINDOWS))
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        path, small = Path(folder, "log.csv"), Path(folder, "small.csv")
        for log in LOGS:
            in_a_fresh_process(write_log, log, rows, path)
            write_log(log, 300_000, small)
            ours, peak, our_windows = in_a_fresh_process(by_nodelens, path, small)
            theirs, their_windows = in_a_fresh_process(by_pandas, path, log.has_names)
            assert [edges for edges, _ in our_windows] == [edges for edges, _ in their_windows]
            gains = [other[1] / own[1] for own, other in zip(our_windows, their_windows, strict=True)]
            row(
                log.title,
                f"{ours:.1f} s",
                f"{theirs:.1f} s",
                f"{ours / theirs:.2f}",
                f"{peak:,.0f} MB",
                *(f"{gain:.1f}" for gain in gains),
            )
            missed |= ours / theirs > MOST_RATIO or peak > MOST_MEGABYTES or min(gains) < LEAST_SPEED_UP
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
