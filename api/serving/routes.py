"""What doesn't fit in a callback: uploads, arrays for the canvas, and the state of jobs."""

import time
from typing import Any

import flask
import numpy as np
from flask import Response, request
from werkzeug.exceptions import ClientDisconnected

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.faces.finding import as_jpeg
from nodelens.algorithms.layout.force_layout import layout_frames
from nodelens.algorithms.runtime import warm_up
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view import scene
from nodelens.components.text import jpeg_address
from nodelens.pages.places import places_in
from nodelens.serving import download_routes, lecturer_routes, lesson_routes, student_routes, work_routes
from nodelens.serving.asking import asked_json
from nodelens.workspace.documents.placement import Frames
from nodelens.workspace.jobs import Job, Pending
from nodelens.workspace.learning.faces import Faces
from nodelens.workspace.views.packets import pack

_LONGEST_PANEL_LIST = 10_000  # bytes
_JOB_WAIT_SECONDS = 0.15

_routes = flask.Blueprint("nodelens", __name__, url_prefix="/api")
for _module in (work_routes, download_routes, lesson_routes, lecturer_routes, student_routes):
    _routes.register_blueprint(_module.routes)


def register(server: flask.Flask) -> None:
    server.json.sort_keys = False  # type: ignore[attr-defined]  # a lesson sets controls in its own order
    server.register_blueprint(_routes)
    server.get(f"/{student_routes.PAGE}")(student_routes.page)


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
    try:
        return {"upload": workspace().receive(request.args.get("name", "upload")[:200], request.stream)}
    except ClientDisconnected as error:
        raise InputError("Only a part of the file arrived. Drop it again.") from error
    except OSError as error:
        raise InputError(f"The server can't store the file: {error.strerror}.") from error


@_routes.post("/faces/pictures")
def see_picture() -> dict[str, Any]:
    limits.check("bytes in the picture", request.content_length or 0, limits.PICTURE_BYTES)
    picture = request.stream.read(limits.PICTURE_BYTES)
    faces = workspace().faces.see(picture, request.args.get("person") or None, "names" in request.args)
    return {"faces": faces, "echo": jpeg_address(as_jpeg(picture)) if "echo" in request.args else None}


@_routes.post("/faces/<int:number>/name")
def name_face(number: int) -> dict[str, Any]:
    return {"name": workspace().faces.name(number, request.args.get("name", ""))}


@_routes.post("/faces/rename")
def rename_face() -> dict[str, Any]:
    return {"name": workspace().faces.rename(request.args.get("old", ""), request.args.get("name", ""))}


@_routes.post("/faces/forget")
def forget_faces() -> dict[str, Any]:
    workspace().faces = Faces()
    return {}


@_routes.get("/compiling")
def compiling() -> dict[str, Any]:
    return {"topic": warm_up.compiling()}


@_routes.get("/jobs/<job_id>")
def job_state(job_id: str) -> dict[str, Any]:
    if not (job := workspace().find_job(job_id)):
        return {"state": "gone"}
    if "wait" in request.args:  # so that the browser hears of the end at once, without asking more often
        job.wait(_JOB_WAIT_SECONDS)
    job.asked_at = time.monotonic()
    return _job_state(job)


@_routes.post("/jobs/<job_id>/<any(cancel, forget):action>")
def change_job(job_id: str, action: str) -> dict[str, Any]:
    if job := workspace().find_job(job_id):
        job.cancel()
        if action == "forget":
            workspace().forget_job(job)
    return {}


@_routes.post("/panels")
def note_panels_on_show() -> dict[str, Any]:
    names = asked_json(_LONGEST_PANEL_LIST).get("names")
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError("The panels must be a list of names.")
    workspace().on_show.report(names)
    return {}


@_routes.get("/graphs/<key>/topology")
def topology(key: str) -> Response:
    return _binary(scene.topology(workspace().get(key)))


@_routes.get("/graphs/<key>/positions")
def positions(key: str) -> Response:
    placement = workspace().get(key).positions.placement()
    if "last" in request.args:
        return _binary(pack({}, positions=placement.settled()))
    frame = placement.frame_after(request.args.get("after", -1, int), patience=0.25)
    arrays = {} if frame.positions is None else {"positions": frame.positions}
    return _binary(
        pack({"frame": frame.number, "settled": frame.settled, "job": _job_state(placement.job)}, **arrays)
    )


@_routes.post("/graphs/<key>/positions/<int:node>")
def move_node(key: str, node: int) -> dict[str, Any]:
    x, y = (request.args.get(axis, np.inf, float) for axis in "xy")
    workspace().get(key).positions.placement().move(node, x, y)
    return {}


@_routes.post("/graphs/<key>/layout")
def lay_out_again(key: str) -> dict[str, Any]:
    """Start a new layout, as an undoable act unless the graph is a stand-in.

    A stand-in has no history in which the step could be undone.
    """
    opened = workspace().get(key)
    given = opened.file_look.positions if "as-in-file" in request.args else None
    frames: Frames
    if given is None:
        frames = layout_frames(opened.graph, opened.positions.placement().seed + 1)
    else:
        frames = [given]
    (workspace().document(key).lay_out if workspace().shown(key) else opened.positions.follow)(frames)
    return {"placement": opened.positions.placement().job.id}


@_routes.get("/graphs/<key>/columns")
def columns(key: str) -> dict[str, Any]:
    return scene.column_menu(workspace().get(key), request.args.getlist("shown"))


@_routes.get("/graphs/<key>/<any(colours, sizes, 'edge-colours'):role>")
def dress(key: str, role: str) -> Response:
    opened = workspace().get(key)
    column = request.args.get("column", "")
    if role == "edge-colours":
        return _binary(scene.edge_colours(opened, column))
    packet_of = scene.colours if role == "colours" else scene.sizes
    return _binary(packet_of(opened, column, previewed="previewed" in request.args))


@_routes.get("/graphs/<key>/groups")
def groups(key: str) -> Response:
    return _binary(
        scene.groups(workspace().get(key), request.args.get("column", ""), "previewed" in request.args)
    )


@_routes.get("/graphs/<key>/<any(backbone, map, details, activity):part>")
def scenery(key: str, part: str) -> Response:
    packet_of = {
        "backbone": scene.backbone,
        "map": scene.map_packet,
        "details": scene.details,
        "activity": scene.activity,
    }[part]
    return _binary(packet_of(workspace().get(key)))


@_routes.get("/graphs/<key>/places")
def places(key: str) -> dict[str, Any]:
    return {"places": [place._asdict() for place in places_in(workspace().get(key))]}


@_routes.get("/graphs/<key>/nodes/<int:node>")
def node_card(key: str, node: int) -> dict[str, Any]:
    first, previews = map(request.args.getlist, ("first", "previewed"))
    return scene.card(workspace().get(key), node, first, previews)


@_routes.get("/graphs/<key>/hidden")
def hidden_nodes(key: str) -> dict[str, Any]:
    return {"names": scene.hidden_nodes(workspace().get(key), request.args.get("text", ""))}


@_routes.get("/graphs/<key>/attachments/<name>")
def attachment(key: str, name: str) -> Response:
    return _binary(workspace().get(key).caches.attachments.get(name) or flask.abort(404))
