"""How large an input may be. Past a limit the refusal is quick, and names it."""

from nodelens.algorithms.errors import InputError

NODES = 5_000_000
EDGES = 30_000_000
FILE_BYTES = 1_000_000_000
COLUMNS = 2_000
CELLS = 50_000_000
DROPPED_FILES = 20
PARTS = 200
PREDICTED_LINKS = 1_000_000
FEATURE_CELLS = 50_000_000
COMPARED_POINTS = 250_000
CLASSES = 250
CLASS_SCORES = 50_000_000
DENDROGRAM_LEAVES = 2_000
TOUR_STOPS = 200
EIGENVALUES = 100
EIGENVECTOR_ENTRIES = 10_000_000
STREAM_CENTRES = 2_000
STREAM_LABELS = 2_000
MEASURED_STREAM = 600
PLAYED_STREAM = 100_000
LANDMARKS = 5_000
BINS = 500
PICTURE_BYTES = 500_000  # the server would spool a larger request to disk
PICTURE_PIXELS = 50_000_000
SEPARATED_NODES = 20_000
FILTERS = 20
SHARES = 200
OPEN_GRAPHS = 20


def check(what: str, amount: float, limit: int) -> None:
    if amount > limit:
        raise InputError(f"Too many {what}: {amount:,.0f}, and the limit is {limit:,}.")
