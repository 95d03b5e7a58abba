"""Which columns of an edge table hold the ends, the direction and the weight."""

import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.formats import column_names
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.source import Source
from nodelens.formats.tables.headers import Table
from nodelens.formats.tables.rows import Rows, has_repeats, is_empty, matches
from nodelens.formats.tables.values import is_missing, is_number

_ARROWS = {"->": True, "-->": True, "→": True, "=>": True, "--": False, "-": False, "—": False, "<->": False}
_SAMPLE = 1000


def has_arrows(body: Rows) -> bool:
    """Rows such as "a -> b"."""
    return body.width > 2 and set(body.take(slice(_SAMPLE)).column(1).to_pylist()) <= set(_ARROWS)


def _are_triples(sample: Rows) -> bool:
    """Rows such as "Ada knows Ben": the third column has the first one's names, and the second has none."""
    if sample.width < 3 or is_number(sample.column(1)).any() or is_number(sample.column(2)).all():
        return False
    first, second, third = (set(sample.column(index).to_pylist()) for index in range(3))
    return bool(first & third) and not second & (first | third)


def _likely_ends(table: Table, names: list[str], source: Source) -> tuple[int, int]:
    header, sample = table.header, table.body.take(slice(_SAMPLE))
    usable = [
        index for index in range(len(names)) if not len(sample) or not is_empty(sample.column(index)).all()
    ]
    if has_arrows(sample):
        return 0, 2
    if (
        header
        and len(usable) > 2
        and column_names.plain(header[0]) in ("", "id", "edgeid", "index", "unnamed0")
    ):
        if column_names.plain(header[0]) != "id" or _share_ids(sample, *usable[1:3]):
            usable = usable[1:]
    elif _are_triples(sample):
        usable = [0, 2]
    if len(usable) < 2:
        line = int(sample.lines[0]) if len(sample) else None
        raise InputError("An edge list needs two columns, a source and a target, and this has one.", line)
    first, second = usable[:2]
    if source.options.source and source.options.target:
        return first, second
    if first == 0 and not source.options.format and _lists_nodes(table, source.name):
        source.account.lists_nodes = True
        doubt = "This looks like a table of nodes, which must be opened together with its edges."
        raise AmbiguousInput(doubt, "format", "edgelist, if it does list edges")
    spelled = [column_names.plain(name) for name in header or []]
    half_named = ("source" in spelled[:2]) != ("target" in spelled[:2]) and not _share_ids(
        sample, first, second
    )
    if header and (half_named or column_names.plain(names[second]) == "weight"):
        doubt = f"Which two of the columns {column_names.listed(names)} are an edge's ends? Is one missing?"
        raise AmbiguousInput(
            doubt, "target" if source.options.source else "source", "a column, and the other end too"
        )
    if header or second != 1:
        source.notes.append(f"Took {quote(names[first])} and {quote(names[second])} as an edge's ends.")
    return first, second


def _lists_nodes(table: Table, name: str) -> bool:
    """Each id comes once, and the header or the file's name says so."""
    headed = column_names.find((table.header or [])[:1], column_names.IDS) == 0
    named = column_names.NODE_FILE.search(name) and not column_names.EDGE_FILE.search(name)
    return bool(headed or named) and len(table.body) > 1 and not has_repeats(table.body.column(0))


def _share_ids(sample: Rows, first: int, second: int) -> bool:
    return bool(pc.any(pc.is_in(sample.column(first), sample.column(second))).as_py())


def end_columns(table: Table, names: list[str], source: Source) -> tuple[int, int]:
    options = source.options
    for role in ("source", "target"):
        source.account.record(role, None, names)
    first, second = column_names.find_ends(table.header or []) or _likely_ends(table, names, source)
    first = column_names.choose(names, options.source, "column") if options.source else first
    second = column_names.choose(names, options.target, "column") if options.target else second
    source.account.chosen.update(source=names[first], target=names[second])
    if first == second:
        raise InputError(f"The source and the target are the same column, {quote(names[first])}.")
    return first, second


def weight_column(table: Table, names: list[str], others: list[int], source: Source) -> int | None:
    if source.options.weight is not None:
        return column_names.choose(names, source.options.weight, "column") if source.options.weight else None
    if table.header:
        # A unit may follow the name, as in "Weight (kg)".
        bare = [names[index].partition("(")[0].partition("[")[0] for index in others]
        named = column_names.find(bare, column_names.WEIGHTS)
        if named is not None and column_names.plain(bare[named]) == "weight":
            return others[named]
        others = [] if named is None else [others[named]]
    if not others:
        return None
    cells = table.body.take(slice(_SAMPLE)).column(column := others[0])
    cells = cells.filter(~is_missing(cells))
    if 2 * is_number(cells).sum() < max(len(cells), 1):
        return None
    if not table.header and matches(cells, r"^(1\d|[89])\d{8}$").all():
        source.notes.append(f"Column {column + 1} looks like Unix times, so it is not used as the weight.")
        return None
    source.notes.append(f"Took {quote(names[column])} as the weight.")
    return column


def direction_column(
    table: Table, names: list[str], others: list[int], source: Source
) -> tuple[int, Array] | None:
    """The column that says whether each row is an arc, and what it says."""
    if has_arrows(table.body) and 1 in others:
        arcs = pa.array([arrow for arrow, directed in _ARROWS.items() if directed])
        return 1, pc.is_in(table.body.column(1), arcs).to_numpy(zero_copy_only=False)
    for index in others:
        name = column_names.plain(names[index])
        if name not in ("type", "direction", "directed", "edgetype"):
            continue
        yes, no = "directed", "undirected|mutual|"
        if name == "directed":
            yes, no = f"{yes}|true|yes|1", f"{no}|false|no|0"
        encoded = table.body.column(index).dictionary_encode()
        spellings = pa.array(
            [column_names.plain(text) for text in encoded.dictionary[:1000].to_pylist()], pa.string()
        )
        if len(spellings) < len(encoded.dictionary):
            continue
        which = encoded.indices.to_numpy()
        known = matches(spellings, f"^({yes}|{no})$")[which]
        if known.all():
            return index, matches(spellings, f"^({yes})$")[which]
        if 2 * matches(spellings, "directed$")[which].sum() > len(known) and source.options.directed is None:
            odd = int(known.argmin())
            doubt = f"{quote(names[index])} gives directions, but here it says {quote(encoded[odd].as_py())}."
            raise AmbiguousInput(doubt, "directed", "overrule the column", int(table.body.lines[odd]))
    return None
