"""What doesn't fit in a callback: uploads, downloads, arrays for the canvas, and the state of jobs."""

import io
from functools import partial
from typing import Any

import flask
import numpy as np
import pandas as pd
from flask import Response, request

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.faces.finding import as_jpeg
from nodelens.components.numbers import cell_texts
from nodelens.components.palette import palette
from nodelens.components.text import jpeg_address
from nodelens.components.visitor import workspace
from nodelens.formats.tables.saving import edge_table
from nodelens.formats.tables.spreadsheet_text import to_csv
from nodelens.workspace import appearance
from nodelens.workspace.appearance import inks, pixel_columns
from nodelens.workspace.export import View, exported
from nodelens.workspace.faces import Faces
from nodelens.workspace.jobs import Job, Pending
from nodelens.workspace.packets import pack

_routes = flask.Blueprint("nodelens", __name__, url_prefix="/api")
_CARD_ROWS = 12


def register(server: flask.Flask) -> None:
    server.register_blueprint(_routes)


def _binary(packet: bytes) -> Response:
    return Response(packet, mimetype="application/octet-stream")


def _job_state(job: Job) -> dict[str, Any]:
    return {
        "id": job.id,
        "title": job.title,
        "state": job.state,
        "fraction": job.fraction,
        "error": job.error,
    }


@_routes.after_request
def never_cache(response: Response) -> Response:
    response.cache_control.no_store = True
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


@_routes.errorhandler(InputError)
def refuse(error: InputError) -> tuple[dict[str, str], int]:
    return {"error": str(error)}, 400


@_routes.errorhandler(Pending)
def ask_to_wait(pending: Pending) -> tuple[dict[str, Any], int]:
    return _job_state(pending.job), 202


@_routes.post("/uploads")
def upload() -> dict[str, str]:
    limits.check("bytes in the file", request.content_length or 0, limits.FILE_BYTES)
    return {"upload": workspace().receive(request.args.get("name", "upload")[:200], request.stream)}


@_routes.post("/faces/pictures")
def see_picture() -> dict[str, Any]:
    limits.check("bytes in the picture", request.content_length or 0, limits.PICTURE_BYTES)
    picture = request.stream.read(limits.PICTURE_BYTES)
    faces = workspace().faces.see(picture, request.args.get("person") or None, "names" in request.args)
    return {"faces": faces, "echo": jpeg_address(as_jpeg(picture)) if "echo" in request.args else None}


@_routes.post("/faces/<int:number>/name")
def name_face(number: int) -> dict[str, Any]:
    return {"name": workspace().faces.name(number, request.args.get("name", ""))}


@_routes.post("/faces/forget")
def forget_faces() -> dict[str, Any]:
    workspace().faces = Faces()
    return {}


@_routes.get("/jobs/<job_id>")
def job_state(job_id: str) -> dict[str, Any]:
    job = workspace().find_job(job_id)
    return _job_state(job) if job else {"state": "gone"}


@_routes.post("/jobs/<job_id>/<any(cancel, forget):action>")
def change_job(job_id: str, action: str) -> dict[str, Any]:
    if job := workspace().find_job(job_id):
        job.cancel()
        if action == "forget":
            workspace().forget_job(job)
    return {}


@_routes.get("/graphs/<key>/topology")
def topology(key: str) -> Response:
    """Edges come shuffled, so that any stretch of them is a fair sample to draw while the view moves."""
    opened = workspace().get(key)
    graph = opened.graph
    order = np.random.default_rng(0).permutation(np.flatnonzero(graph.sources != graph.targets))
    header = {
        "name": graph.name,
        "directed": graph.directed,
        "names": opened.names.tolist(),
        "ids": None if opened.names.equals(graph.ids.to_series()) else graph.ids.tolist(),
        "colour": opened.file_look.colour or opened.computed_name("community"),
        "size": opened.file_look.size or opened.computed_name("degree"),
        "hasPositions": opened.file_look.positions is not None,
    }
    weights = graph.weights[order] if graph.weighted else np.empty(0)
    ends = np.c_[graph.sources[order], graph.targets[order]].astype(np.uint32)
    return _binary(pack(header, ends=ends, strengths=appearance.sizes(pd.Series(weights))[0]))


@_routes.get("/graphs/<key>/positions")
def positions(key: str) -> Response:
    placement = workspace().get(key).placement()
    frame = placement.frame_after(request.args.get("after", -1, int), patience=0.25)
    arrays = {} if frame.positions is None else {"positions": frame.positions}
    return _binary(
        pack({"frame": frame.number, "settled": frame.settled, "job": _job_state(placement.job)}, **arrays)
    )


@_routes.post("/graphs/<key>/positions/<int:node>")
def move_node(key: str, node: int) -> dict[str, Any]:
    x, y = (request.args.get(axis, np.inf, float) for axis in "xy")
    workspace().get(key).placement().move(node, x, y)
    return {}


@_routes.post("/graphs/<key>/layout")
def lay_out_again(key: str) -> dict[str, Any]:
    workspace().get(key).lay_out_again(as_in_file="as-in-file" in request.args)
    return {}


@_routes.get("/graphs/<key>/columns")
def columns(key: str) -> dict[str, Any]:
    return {"columns": list(workspace().get(key).columns().items())}


@_routes.get("/graphs/<key>/colours")
def colours(key: str) -> Response:
    opened, name = workspace().get(key), request.args.get("column", "")
    codes, legend = opened.colouring(name)
    return _binary(pack({"legend": {**legend, "title": name}}, codes=codes))


@_routes.get("/graphs/<key>/sizes")
def sizes(key: str) -> Response:
    opened, name = workspace().get(key), request.args.get("column", "")
    shares, extremes = opened.sizes(name)
    return _binary(pack({"legend": {**extremes, "title": name}}, shares=shares))


@_routes.get("/graphs/<key>/nodes/<int:node>")
def node_card(key: str, node: int) -> dict[str, Any]:
    """A node's values, with those of the columns in ``first`` on top."""
    row = workspace().get(key).node_table().iloc[node : node + 1]
    if not len(row):
        raise InputError("There is no such node.")
    pixels = pixel_columns(row)
    image, row = inks(row[pixels]) if pixels else None, row.drop(columns=pixels).dropna(axis=1)
    names = sorted(row.columns, key=lambda name: name not in request.args.getlist("first"))
    return {"values": [(name, cell_texts(row[name])[0]) for name in names[:_CARD_ROWS]], "image": image}


@_routes.get("/graphs/<key>/attachments/<name>")
def attachment(key: str, name: str) -> Response:
    return _binary(workspace().get(key).attachments.get(name) or flask.abort(404))


@_routes.get("/graphs/<key>/tables/<name>.csv")
def download_table(key: str, name: str) -> Response:
    opened = workspace().get(key)
    if name == "nodes":
        frame = opened.node_table().reset_index(allow_duplicates=True)
    elif name == "edges":
        frame = edge_table(opened.graph)
    else:
        frame = (opened.tables.get(name) or flask.abort(404)).frame
    return flask.send_file(io.BytesIO(to_csv(frame)), "text/csv", True, f"{opened.file_stem}-{name}.csv")


@_routes.route("/graphs/<key>/export", methods=["GET", "POST"])
def export(key: str) -> Any:
    """POST makes the file, as a job, and GET with the same arguments then downloads it."""
    opened, asked = workspace().get(key), request.args.to_dict()
    view = View(asked.get("colour", ""), asked.get("size", ""), palette()) if "colour" in asked else None
    work = partial(exported, opened, asked.get("suffix", ""), view)
    name, content = opened.jobs.result("export", tuple(asked.items()), "Writing the file", work)
    if request.method == "POST":
        return {}
    opened.jobs.clear("export")
    return flask.send_file(io.BytesIO(content), "application/octet-stream", True, name)
