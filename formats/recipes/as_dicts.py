"""Readings and steps as plain data, for the .nodelens file and for a recipe that is saved alone."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from nodelens.algorithms.core.plain_values import from_dict
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.rules import MEANINGS
from nodelens.formats.logs.database import Query
from nodelens.formats.logs.log import Log
from nodelens.formats.logs.opening import Summed
from nodelens.formats.options import options_as_dict, options_from
from nodelens.formats.recipes.files import SourceFile
from nodelens.formats.recipes.reading import MoreRows, Reading, generating
from nodelens.formats.recipes.schema import Schema
from nodelens.formats.recipes.steps import KINDS, Collapse, JoinTable, SetRecordCell, Step

FileWriter = Callable[[SourceFile], Any]  # returns what stands for a file in the data
FileReader = Callable[[Any], SourceFile]


def step_as_dict(step: Step, write_file: FileWriter) -> dict[str, Any]:
    plain = step.as_dict()
    if isinstance(step, JoinTable):
        plain["file"] = write_file(step.file)
    if isinstance(step, Collapse):
        plain["filters"] = [one.as_dict() for one in step.filters]
    return plain


def step_from(given: Mapping[str, Any], read_file: FileReader) -> Step:
    given = dict(given)
    if given.get("kind") == JoinTable.kind:
        given["file"] = read_file(given["file"])
        given["options"] = options_as_dict(options_from(given.get("options", {})))
    if given.get("kind") == SetRecordCell.kind:
        given["known_by"] = {str(name): str(text) for name, text in given["known_by"].items()}
    return from_dict(given, KINDS, "step")


def meanings_from(given: Mapping[str, Any]) -> dict[str, Any]:
    return {str(name): one_of("A column's meaning", meaning, MEANINGS) for name, meaning in given.items()}


def _schema_as_dict(schema: Schema) -> dict[str, Any]:
    plain = vars(schema) | {
        name: dict(getattr(schema, name)) for name in ("node_meanings", "record_meanings")
    }
    del plain["has_questions"], plain["files_are_kinds"]  # both matter only while the files are read
    return plain


def _schema_from(given: Mapping[str, Any]) -> Schema:
    return Schema(
        options_as_dict(options_from(given["choices"])),
        meanings_from(given["node_meanings"]),
        meanings_from(given["record_meanings"]),
        str(given["format"]),
        given["counts"] and str(given["counts"]),
        bool(given["y_up"]),
        tuple(map(str, given["sides"])),
        tuple(map(str, given["node_files"])),
        tuple(map(str, given["skipped_files"])),
        has_numbered_rows=bool(given.get("has_numbered_rows")),
    )


def reading_as_dict(reading: Reading, write_file: FileWriter) -> dict[str, Any]:
    """Return all but the graph of a reading that starts from one."""
    return {
        "files": list(map(write_file, reading.network_files)),
        "node_tables": list(map(write_file, reading.node_tables)),
        "options": options_as_dict(reading.options),
        "more": [
            {"files": list(map(write_file, files)), "options": options_as_dict(options)}
            for files, options in reading.more
        ],
        "made_by": reading.made_by,
        "schema": _schema_as_dict(reading.schema),
    }


def reading_from(given: Mapping[str, Any], read_file: FileReader, graph: Graph | None) -> Reading:
    if given["made_by"]:
        generating(given["made_by"])  # refuses what nodelens can't generate
    network = tuple(map(read_file, given["files"])) if graph is None else graph
    return Reading(
        network,
        tuple(map(read_file, given["node_tables"])),
        options_from(given["options"]),
        tuple(
            MoreRows(tuple(map(read_file, rows["files"])), options_from(rows["options"]))
            for rows in given["more"]
        ),
        given["made_by"],
        _schema_from(given["schema"]),
    )


def query_from(given: Any) -> Query | None:
    return Query(*map(str, given)) if given else None


def summed_as_dict(summed: Summed, with_paths: bool) -> dict[str, Any]:
    log = summed.log
    return {
        "name": log.name,
        "files": [[str(path), name] for path, name in log.files] if with_paths else [],
        "stamp": log.stamp,
        "given": log.given,
        "options": options_as_dict(summed.options),
        "choices": summed.choices,
        "columns": summed.columns,
        "query": summed.query,
    }


def summed_from(given: Mapping[str, Any], with_paths: bool) -> Summed:
    files = tuple((Path(path), str(name)) for path, name in given["files"]) if with_paths else ()
    return Summed(
        Log(str(given["name"]), files, str(given["stamp"]), tuple(map(str, given["given"]))),
        options_from(given["options"]),
        options_as_dict(options_from(given["choices"])),
        tuple(map(str, given["columns"])),
        query_from(given["query"]),
    )
