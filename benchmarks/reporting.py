"""What the benchmarks share: timing, a fresh process, and rows of Markdown."""

import os
import re
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def cpu_seconds(work: Callable[[], Any]) -> float:
    """Return the time of all this process's threads, which others on the machine disturb little."""
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def megabytes(field: str, process: int | str = "self") -> float:
    """Linux's VmRSS, which a process holds now, or VmHWM, its peak."""
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


def in_a_fresh_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
        return fresh.submit(work, *arguments).result()


def row(*cells: Any) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))


def run(*parts: Callable[[Path], bool]) -> None:
    """Those named on the command line, or all. Each gets the folder of public data, and says if it passed."""
    chosen = [part for part in parts if part.__name__ in sys.argv or len(sys.argv) == 1]
    missed = [part.__name__ for part in chosen if not part(Path(os.environ["NODELENS_DATA"]))]
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)
