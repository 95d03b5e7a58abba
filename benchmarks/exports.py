"""The CPU time of a report and of a GIF, beside release e4840c9.

    python benchmarks/exports.py PYTHON [report] [gif]

PYTHON is the interpreter of an environment in which that release is installed. Each release is measured in a
process of its own, after a smaller export has loaded its libraries and kernels.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from reporting import cpu_seconds, heading, row

import nodelens as nl
from nodelens import algorithms as alg

MOST_TIMES_THE_FINDINGS = 10
LEAST_SPEED_UP_OF_A_GIF = 5
_MEASURE = "--measure"


def report(folder: Path) -> dict[str, float]:
    log = nl.read(Path(os.environ["NODELENS_DATA"], "records", "CollegeMsg.txt"))
    nl.report(alg.school_day(), folder / "small.html")
    whole = cpu_seconds(lambda: nl.report(log, folder / "report.html"))
    findings = cpu_seconds(lambda: alg.findings(log))
    return {"report": whole, "findings": findings}


def gif(folder: Path) -> dict[str, float]:
    nl.draw(alg.school_day(2, 6), folder / "small.gif", every="4h")
    day = alg.school_day(6, 20)
    return {"gif": cpu_seconds(lambda: nl.draw(day, folder / "day.gif", every="10min"))}


EXPORTS: dict[str, Callable[[Path], dict[str, float]]] = {"report": report, "gif": gif}


def measured_by(python: str, export: str) -> dict[str, float]:
    return json.loads(subprocess.check_output([python, __file__, _MEASURE, export]))


def main(older_python: str, *chosen: str) -> None:
    heading("CPU seconds", "e4840c9", "now", "times as fast")
    missed = []
    for export in chosen or EXPORTS:
        before = measured_by(older_python, export)
        now = measured_by(sys.executable, export)
        for name in now:
            row(name, f"{before[name]:.1f}", f"{now[name]:.1f}", f"{before[name] / now[name]:.1f}")
        if export == "report":
            ratio = now["report"] / now["findings"]
            row("report over findings", f"{before['report'] / before['findings']:.1f}", f"{ratio:.1f}", "")
            is_met = ratio <= MOST_TIMES_THE_FINDINGS
        else:
            is_met = before["gif"] / now["gif"] >= LEAST_SPEED_UP_OF_A_GIF
        if not is_met:
            missed.append(export)
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    if sys.argv[1] == _MEASURE:
        with tempfile.TemporaryDirectory() as scratch:
            print(json.dumps(EXPORTS[sys.argv[2]](Path(scratch))))
    else:
        main(*sys.argv[1:])
