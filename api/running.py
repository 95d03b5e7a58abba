"""``nodelens.run``: saved work, done again on other files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nodelens.algorithms.errors import InputError
from nodelens.formats.options import options_as_dict
from nodelens.formats.projects.project import Project
from nodelens.formats.reading import sources_and_options
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.finding import FilePath

if TYPE_CHECKING:
    from nodelens.workspace.documents.document import Document


def replayed(recipe: FilePath, data: FilePath | Sequence[FilePath], **options: Any) -> "Document":
    """Return the document. The dashboard can do without a column and say so, but a program is stopped."""
    from nodelens.workspace.documents.replaying import replay, work_in

    earlier = work_in(SourceFile.at(Path(recipe)))
    sources, chosen = sources_and_options(data, **options)
    document, troubles = replay(earlier, sources, options_as_dict(chosen))
    if missing := [one.sentence for one in troubles if one.stops_a_program]:
        document.close()
        raise InputError(" ".join(dict.fromkeys(missing)))
    return document


def what_changed(document: "Document") -> tuple[str, ...]:
    assert document.replayed
    return *document.replayed.changes, *document.replayed.problems


def run(recipe: FilePath, data: FilePath | Sequence[FilePath], **options: Any) -> Project:
    """Do saved work again on other files: the reading, the steps, the filters, the columns and the look.

    A column that the work needs and the files lack raises InputError, and so does work that was exported
    without a step. A step that names a node which is no longer there is passed over.

    Parameters
    ----------
    recipe : FilePath
        A .nodelens file, or a recipe that was saved alone.
    data : FilePath or Sequence[FilePath]
        The new file, several, or their folder. A node table among them replaces its older version.
    **options
        Reading options that overrule the recipe's, such as ``weight`` where that column has a new name.
        With ``query``, ``data`` is a database, and ``scheduler`` is as for ``read``.

    Returns
    -------
    Project
        What ``read_work`` gives. Its ``changes`` say how the data differ, and which steps don't apply.

    Examples
    --------
    >>> import nodelens as nl
    >>> from nodelens import algorithms as alg
    >>> files = nl.write(alg.example("karate"), "october.nodelens")
    >>> files = nl.write(alg.example("florentine"), "november.gexf")
    >>> nl.run("october.nodelens", "november.gexf").filtered.m
    20
    """
    document = replayed(recipe, data, **options)
    try:
        return replace(document.project(), changes=what_changed(document))
    finally:
        document.close()
