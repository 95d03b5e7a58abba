"""How large an input may be. Past a limit the refusal is quick, and names it.

The environment variable NODELENS_MAX_EDGES, read at import, changes EDGES, and so on for each.
"""

import os
import warnings

from nodelens.algorithms.errors import InputError


class OverLimit(InputError):
    """Nothing is wrong with the input but its size."""


class Limit(int):
    """A number that knows how it is changed."""

    variable: str


def _limit(name: str, usual: int, most: float = 1e15) -> int:
    """Return the limit that the environment sets for ``name``, or else ``usual``.

    ``most`` is what the code can bear, such as its 32-bit positions.
    """
    variable = f"NODELENS_MAX_{name}"
    try:
        given = float(os.environ.get(variable, usual))
    except ValueError:
        given = 0
    if not 1 <= given <= most:
        warnings.warn(
            f"{variable} must be a number from 1 to {most:,.0f}. It stays at {usual:,}.", stacklevel=2
        )
        given = usual
    limit = Limit(given)
    limit.variable = variable
    return limit


NODES = _limit("NODES", 5_000_000, 2.5e8)
EDGES = _limit("EDGES", 30_000_000, 1e9)
FILE_BYTES = _limit("FILE_BYTES", 1_000_000_000)
UNPACKED_BYTES = _limit("UNPACKED_BYTES", 1_000_000_000)
PARQUET_BYTES = _limit("PARQUET_BYTES", 4_000_000_000)
LOG_ROWS = _limit("LOG_ROWS", 100_000_000_000)
LOG_MEMORY_BYTES = _limit("LOG_MEMORY_BYTES", 2_000_000_000)
FETCHED_ROWS = _limit("FETCHED_ROWS", 10_000)
COLUMNS = _limit("COLUMNS", 2_000)
CELLS = _limit("CELLS", 50_000_000)
TABLE_CELLS = _limit("TABLE_CELLS", 300_000_000)
NESTING = _limit("NESTING", 100, 150)  # Python's own stack ends not far beyond
NESTED_ARCHIVES = _limit("NESTED_ARCHIVES", 3, 100)
DROPPED_FILES = _limit("DROPPED_FILES", 20)
PARTS = _limit("PARTS", 200)
PREDICTED_LINKS = _limit("PREDICTED_LINKS", 1_000_000)
RECOMMENDATIONS = _limit("RECOMMENDATIONS", 20_000_000)
FEATURE_CELLS = _limit("FEATURE_CELLS", 50_000_000)
COMPARED_POINTS = _limit("COMPARED_POINTS", 250_000)
CLASSES = _limit("CLASSES", 250, 250)  # the canvas has a byte for a node's colour
CLASS_SCORES = _limit("CLASS_SCORES", 50_000_000)
DENDROGRAM_LEAVES = _limit("DENDROGRAM_LEAVES", 2_000)
DIVIDED_EDGES = _limit("DIVIDED_EDGES", 3_000)
TOUR_STOPS = _limit("TOUR_STOPS", 200)
EIGENVALUES = _limit("EIGENVALUES", 100)
EIGENVECTOR_ENTRIES = _limit("EIGENVECTOR_ENTRIES", 10_000_000)
STREAM_CENTRES = _limit("STREAM_CENTRES", 2_000)
STREAM_LABELS = _limit("STREAM_LABELS", 2_000)
MEASURED_STREAM = _limit("MEASURED_STREAM", 600)
PLAYED_STREAM = _limit("PLAYED_STREAM", 100_000)
LANDMARKS = _limit("LANDMARKS", 5_000)
BINS = _limit("BINS", 500)
PICTURE_BYTES = _limit("PICTURE_BYTES", 500_000)  # the server would spool a larger request to disk
PICTURE_PIXELS = _limit("PICTURE_PIXELS", 50_000_000)
VECTOR_ENTRIES = _limit("VECTOR_ENTRIES", 300_000_000)
PICTURED_EDGES = _limit("PICTURED_EDGES", 2_000_000)
SEPARATED_NODES = _limit("SEPARATED_NODES", 20_000)
MIXED_VALUES = _limit("MIXED_VALUES", 2_000)
FORMULA = _limit("FORMULA", 1_000)
EVENTS = _limit("EVENTS", 200_000_000)
SEEDS = _limit("SEEDS", 1_000)
WINDOWS = _limit("WINDOWS", 20_000)
FRAMES = _limit("FRAMES", 300)
RING_STEPS = _limit("RING_STEPS", 200_000)  # from one record
WALKED_STEPS = _limit("WALKED_STEPS", 20_000_000)
SHORTEST_PATHS = _limit("SHORTEST_PATHS", 1_000)
TRAIL_RECORDS = _limit("TRAIL_RECORDS", 500)
EXPLORED_NODES = _limit("EXPLORED_NODES", 2_000)
STORY_VIEWS = _limit("STORY_VIEWS", 50)
MODEL_FORMULA = _limit("MODEL_FORMULA", 5_000)
MODEL_TERMS = _limit("MODEL_TERMS", 100)
MODELLED_NODES = _limit("MODELLED_NODES", 100_000)
MODELLED_TIES = _limit("MODELLED_TIES", 500_000, 2e7)
MODELLED_CLASSES = _limit("MODELLED_CLASSES", 20_000)
SIMULATION_WORK = _limit("SIMULATION_WORK", 60_000_000_000)
LOGISTIC_QAP_NODES = _limit("LOGISTIC_QAP_NODES", 1_000)
QAP_WORK = _limit("QAP_WORK", 30_000_000_000)
FILTERS = _limit("FILTERS", 20)
STEPS = _limit("STEPS", 5_000)
SHARES = _limit("SHARES", 200)
LESSON_STEPS = _limit("LESSON_STEPS", 100)
LESSONS = _limit("LESSONS", 200)  # of one lecturer, and as many classes
STUDENTS = _limit("STUDENTS", 1_000)  # in one class
MARKED_NODES = _limit("MARKED_NODES", 20_000)  # in a graph whose measure is a step's answer
CLICKED_NODES = _limit("CLICKED_NODES", 1_000)  # in a student's picture
OPEN_GRAPHS = _limit("OPEN_GRAPHS", 20)
JOBS = _limit("JOBS", 12)
MEMORY_BYTES = _limit("MEMORY_BYTES", 2_000_000_000)
RESULT_BYTES = _limit("RESULT_BYTES", 15_000_000)  # of a graph's results that are not on show


def in_words(limit: int) -> str:
    if isinstance(limit, Limit):
        return f"the limit is {limit:,} ({limit.variable})"
    return f"the limit is {limit:,}"


def check(what: str, amount: float, limit: int, line: int | None = None) -> None:
    if amount > limit:
        raise OverLimit(f"Too many {what}: {amount:,.0f}, and {in_words(limit)}.", line)
