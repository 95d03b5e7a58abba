"""A column that says of each row whether it is an arc: by an arrow, or as Gephi's Type does."""

import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import quote
from nodelens.algorithms.meanings import column_names
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Rows, matches

ARROWS = {"->": True, "-->": True, "→": True, "=>": True, "--": False, "-": False, "—": False, "<->": False}
_SAMPLE = 1000
# Gephi writes these in its user's language.
_DIRECTED = "directed|orientée?|dirigid[oa]|gerichtet|direcionad[oa]|orientat[oa]|ориентированн..|有向的?"
_UNDIRECTED = f"(un|non|no|não|не)({_DIRECTED})|[无無]向的?"


def has_arrows(body: Rows) -> bool:
    """Return True if the rows are like "a -> b"."""
    return body.width > 2 and set(body.take(slice(_SAMPLE)).column(1).to_pylist()) <= set(ARROWS)


def direction_column(body: Rows, names: dict[int, str], source: Source) -> tuple[int, Array] | None:
    """Return the place of the column among ``names`` that says which rows are arcs, and what it says."""
    if 1 in names and has_arrows(body):
        arcs = pa.array([arrow for arrow, directed in ARROWS.items() if directed])
        return 1, pc.is_in(body.column(1), arcs).to_numpy(zero_copy_only=False)
    for place, name in names.items():
        if column_names.plain(name) not in ("type", "direction", "directed", "edgetype"):
            continue
        yes = _DIRECTED
        no = f"{_UNDIRECTED}|mutual|"
        if column_names.plain(name) == "directed":
            yes = f"{yes}|true|yes|1"
            no = f"{no}|false|no|0"
        encoded = body.column(place).dictionary_encode()
        if len(encoded.dictionary) > _SAMPLE:
            continue
        spellings = pa.array(list(map(column_names.plain, encoded.dictionary.to_pylist())), pa.string())
        which = encoded.indices.to_numpy()
        known = matches(spellings, f"^({yes}|{no})$")[which]
        if known.all():
            return place, matches(spellings, f"^({yes})$")[which]
        if 2 * matches(spellings, "directed$")[which].sum() > len(known) and source.options.directed is None:
            odd = int(known.argmin())
            doubt = f"{quote(name)} gives directions, but here it says {quote(encoded[odd].as_py())}."
            raise AmbiguousInput(doubt, "directed", "overrule the column", int(body.lines[odd]))
    return None
