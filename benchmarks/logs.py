"""Opens long Parquet logs over ten million pairs, beside DuckDB's own group-by of the same files.

    python benchmarks/logs.py FOLDER [millions of rows ...]

The folder needs 16 bytes a row, and DuckDB about 45 more in TMPDIR. Each way runs in a fresh process.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

PAIRS = 10_000_000
NODES = 1_000_000
ROWS_A_FILE = 10_000_000
YEAR = 365 * 86_400


def write_files(folder: Path, count: int) -> list[Path]:
    """Return so many files of payments, in which each row is for any of the pairs, at any time of a year."""
    ends = np.random.default_rng(0).integers(NODES, size=(2, PAIRS), dtype=np.int32)
    paths = [folder / f"{number}.parquet" for number in range(count)]
    for number, path in enumerate(paths):
        if not path.exists():
            rng = np.random.default_rng(number + 1)
            pairs = rng.integers(PAIRS, size=ROWS_A_FILE)
            columns = {
                "sender": ends[0][pairs],
                "receiver": ends[1][pairs],
                "amount": rng.integers(1, 4000, ROWS_A_FILE) / 4,
                "time": (1_672_531_200 + np.sort(rng.integers(YEAR, size=ROWS_A_FILE))).astype("M8[s]"),
            }
            pq.write_table(pa.table(columns), path, use_dictionary=["amount"])
    return paths


def with_duckdb(paths: list[str]) -> tuple[int, float]:
    """Return the pairs and their total. DuckDB has the memory that nodelens gives it."""
    import duckdb

    with tempfile.TemporaryDirectory() as scratch:
        settings = {"memory_limit": "2GB", "temp_directory": scratch, "preserve_insertion_order": False}
        rows = duckdb.connect(config=settings).read_parquet(paths)
        sums = rows.aggregate("sender, receiver, sum(amount) AS amount, count(*)").to_arrow_table()
    return len(sums), sums["amount"].to_numpy().sum()


def with_nodelens(paths: list[str]) -> tuple[int, float]:
    import nodelens as nl

    graph = nl.read(paths)
    return len(graph.sources), graph.weights.sum()


def measure(way: str, paths: list[str]) -> None:
    start = time.perf_counter()
    pairs, total = {"DuckDB": with_duckdb, "nodelens": with_nodelens}[way](paths)
    used = resource.getrusage(resource.RUSAGE_SELF)
    print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000, pairs, total)


def main(folder: Path, sizes: list[int]) -> None:
    print("million rows, way, seconds, over DuckDB's, CPU seconds, peak MB, pairs")
    for millions in sizes:
        paths = write_files(folder, millions * 1_000_000 // ROWS_A_FILE)
        found = {}
        for way in ("DuckDB", "nodelens"):
            said = subprocess.check_output([sys.executable, __file__, "--measure", way, *paths])
            seconds, cpu, peak, pairs, _ = found[way] = [float(one) for one in said.split()]
            ratio = seconds / found["DuckDB"][0]
            print(
                f"{millions}, {way}, {seconds:.0f}, {ratio:.2f}, {cpu:.0f}, {peak:.0f}, {pairs:.0f}",
                flush=True,
            )
        assert found["DuckDB"][3:] == found["nodelens"][3:], found


if __name__ == "__main__":
    if sys.argv[1] == "--measure":
        measure(sys.argv[2], sys.argv[3:])
    else:
        main(Path(sys.argv[1]), [int(one) for one in sys.argv[2:]] or [50, 500])
