"""The server's memory while Chromium goes through every page on a large graph. It needs Linux.

python benchmarks/memory.py [million | ten-million]
"""

import sys
import tempfile
import time
from pathlib import Path

import graphs
from driving import chromium, open_place, seconds_until_idle, serving
from reporting import heading, megabytes, row

from nodelens.pages import PAGES

TARGETS = {"million": 700, "ten-million": 3000}
EVERY_TAB = [
    part.place for page in PAGES for part in page.with_all_parts() if part.place and page.title != "Faces"
]
FIRST_TABS = [(page,) for page in ("Structure", "Communities", "Centrality", "Explore", "Links", "Labels")]


def main(size: str = "million") -> int:
    """At ten million edges, only the first tab of the main pages."""
    heading("step", "seconds", "MB held", "peak so far")
    with tempfile.TemporaryDirectory() as folder:
        path, held = Path(folder, "edges.csv"), []
        graphs.generated(graphs.GENERATED[size]).edges[["source", "target"]].to_csv(path, index=False)
        with serving(path) as server, chromium() as browser:
            browser.get(server.url)
            for place in ((), *(EVERY_TAB if size == "million" else FIRST_TABS)):
                start = time.perf_counter()
                if place:
                    open_place(browser, place)
                seconds = time.perf_counter() - start + seconds_until_idle(browser)
                step = " › ".join(place) or "open"
                held.append(megabytes("VmRSS", server.process))
                row(step, f"{seconds:.1f}", f"{held[-1]:.0f}", f"{megabytes('VmHWM', server.process):.0f}")
    return int(max(held) > TARGETS[size])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
