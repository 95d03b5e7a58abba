"""The server's memory while Chromium goes through every page on a large graph. It needs Linux.

python benchmarks/memory.py [million | ten-million]
"""

import sys
import tempfile
from pathlib import Path

import graphs
from driving import chromium, seconds_until_idle, serving
from reporting import heading, megabytes, row

TARGETS = {"million": 600, "ten-million": 3000}
PAGES = {
    **dict.fromkeys(("table", "inspect", "filter", "look"), ("", "")),
    "structure": ("topic", "degrees power-law clustering paths cores chance compare"),
    "communities": ("grouping", "steps robustness hierarchy criteria compare"),
    "centrality": ("measure", "eigenvector closeness betweenness harmonic hits core"),
    "paths": ("journey", "distance diameter components search tour matrix"),
    "spectrum": ("spectral", "matrices smoothness eigenmaps clusters"),
    "links": ("link-view", "test"),
    "labels": ("label-view", "fill compare"),
    "points": ("point-view", "boundary"),
    "stream": ("stream-view", "errors"),
    "curve": ("", ""),
    "scale": ("scale-view", "limit race"),
    "models": ("experiment", "giant scaling"),
}
STEPS = [
    step
    for page, (group, tabs) in PAGES.items()
    for step in (f"to-{page}", *(f"{group}-tab-{tab}" for tab in tabs.split()))
]
STEPS.insert(STEPS.index("to-paths"), "centrality-view-tab-scatter")
STEPS += [  # the analyst's tabs
    *(
        "to-findings",
        "to-structure",
        "topic-tab-cliques",
        "topic-tab-triads",
        "to-communities",
        "grouping-tab-blocks",
    ),
    *("to-paths", "journey-tab-cut", "journey-tab-removal", "journey-tab-epidemic"),
]
FIRST_TABS = [f"to-{page}" for page in ("structure", "communities", "centrality", "paths", "links", "labels")]


def main(size: str = "million") -> int:
    """At ten million edges, only the first tab of the main pages."""
    heading("step", "seconds", "MB held", "peak so far")
    with tempfile.TemporaryDirectory() as folder:
        path, held = Path(folder, "edges.csv"), []
        graphs.generated(graphs.GENERATED[size]).edges[["source", "target"]].to_csv(path, index=False)
        with serving(path) as server, chromium() as browser:
            browser.get(server.url)
            for step in ("open", *(STEPS if size == "million" else FIRST_TABS)):
                if step != "open":
                    # The teaching pages are folded away.
                    browser.execute_script("arguments[0].click()", browser.find_element("id", step))
                seconds = seconds_until_idle(browser)
                held.append(megabytes("VmRSS", server.process))
                row(step, f"{seconds:.1f}", f"{held[-1]:.0f}", f"{megabytes('VmHWM', server.process):.0f}")
    return int(max(held) > TARGETS[size])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
