"""The dialog that shows a file's first rows and the choices made in reading it, each open to change.

A menu that is left empty shows what the reader chose. Its values are JSON, so that 0, "" and False differ.
"""

import json
import zoneinfo
from dataclasses import Field, fields, replace
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, State, ctx, html, no_update, set_props

from nodelens.algorithms.core.co_occurrence import COUNTINGS, NORMALISATIONS
from nodelens.algorithms.core.merging import REPEATS
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.times.dates import PLAIN_NUMBERS, UNITS
from nodelens.components.attributes import labelled
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import or_feedback, slot
from nodelens.components.frame.scripts import script
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.sketch import sketch_image
from nodelens.components.text import hint, listed_notes, problem
from nodelens.formats.linking.lists import LIST_SEPARATORS
from nodelens.formats.logs.steps import ALL as ALL_TIME
from nodelens.formats.logs.steps import EXACT
from nodelens.formats.options import (
    LISTS,
    NETWORKS,
    SEPARATORS,
    TEXT_OPTIONS,
    Question,
    ReadOptions,
    ReadReport,
)
from nodelens.formats.registry import FORMATS
from nodelens.pages import schema_editor
from nodelens.pages.opening import ask_to_open
from nodelens.pages.requests import Request
from nodelens.pages.trials import Preview, Trial, trial_for
from nodelens.workspace.jobs import wait_for_jobs

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
_CONTINENTS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")
_ZONES = sorted(name for name in zoneinfo.available_timezones() if name.startswith(_CONTINENTS))
_TITLES: dict[str, dict[Any, str]] = {
    "directed": {False: "undirected", True: "directed"},
    "format": {name: format.title for name, format in FORMATS.items()},
    "encoding": _ENCODINGS,
    "separator": SEPARATORS,
    "decimal": {".": "point, 1.5", ",": "comma, 1,5"},
    "header": {0: "none"},
    **{role: {"": "none"} for role in ("weight", "time", "end", "kind", "within")},
    "dayfirst": {True: "day first, 31/12", False: "month first, 12/31"},
    "yearfirst": {True: "year first, 23-12-31", False: "year last, 31-12-23"},
    "zone": {name: name for name in ("UTC", *_ZONES)},
    "time_unit": {**{name: name for name in UNITS}, PLAIN_NUMBERS: "nothing: plain numbers"},
    "step": {EXACT: "the exact time", ALL_TIME: "pair alone, without time"},
    "nobody": {"": "only an empty cell"},
    "zeros": {"skip": "are no ties", "keep": "are ties of weight 0"},
    "repeats": {name: f"weights: {name}" for name in REPEATS},
    "network": NETWORKS,
    "by": {"": "the row"},
    "split": LIST_SEPARATORS,
    "counting": COUNTINGS,
    "normalise": NORMALISATIONS,
    "unmatched": {"add": "become lone nodes", "skip": "are left out"},
}
_OF_THE_TEXT = ("sheet", "relation", "format", *TEXT_OPTIONS)
_OF_THE_NETWORK = (
    "link", "by", "source", "target", "split", "threshold", "least", "least_shared", "counting", "normalise",
    "most", "weight", "time", "step", "end", "kind", "yearfirst", "dayfirst", "zone", "time_unit", "nobody",
    "zeros", "within", "directed", "repeats", "project", "ends", "key", "on", "unmatched",
    *schema_editor.OPTIONS,
)  # fmt: skip
_KEPT_WITH_ANOTHER_NETWORK = ("yearfirst", "dayfirst", "zone", "key", "on", "unmatched")
_WHEN_NOT_SET = {
    "project": "no",
    **dict.fromkeys(("directed", "zone", "time_unit", "split"), "as in the file"),
}
_SET_ELSEWHERE = ("network", *schema_editor.OPTIONS)  # by the cards, and by the schema's own menus
_MENUS = {"import-option": ALL}
_MOST_COLUMNS = 30


def dialog() -> dmc.Modal:
    return dmc.Modal(id="import-preview", size=940, yOffset="4vh", className="import-preview", zIndex=100)


def _title(option: str, value: Any) -> str:
    if value is None:
        return _WHEN_NOT_SET.get(option, "choose")
    return _TITLES.get(option, {}).get(value, f"line {value}" if option == "header" else str(value))


def _menu_state(option: str, own: Any, preview: Preview) -> dict[str, Any]:
    read_report = preview.read_report
    in_doubt = preview.error is not None and preview.error.option == option
    applies = option in read_report.chosen or own is not None or in_doubt
    if option == "directed" and "counting" not in read_report.chosen and "format" in read_report.chosen:
        applies = True
    if own is None:
        owned = []
    elif option in LISTS:
        owned = [tuple(one) if isinstance(one, list) else one for one in own]
    else:
        owned = [own]
    values = dict.fromkeys([*read_report.offered.get(option, list(_TITLES.get(option, ()))), *owned])
    chosen = None if in_doubt else read_report.chosen.get(option)
    return {
        "data": [{"value": json.dumps(value), "label": _title(option, value)} for value in values],
        "placeholder": ""
        if owned
        else ", ".join(chosen)
        if isinstance(chosen, list)
        else _title(option, chosen),
        "className": "" if applies and option not in _SET_ELSEWHERE else "unused",
        "error": in_doubt,
        "description": "Your choice." if own is not None else read_report.reasons.get(option, ""),
    }


def _menu_value(option: str, value: Any) -> Any:
    if option in LISTS:
        return [json.dumps(one) for one in value or ()]
    return None if value is None else json.dumps(value)


def _menu(option: Field[Any], own: Any) -> Any:
    return (dmc.MultiSelect if option.name in LISTS else dmc.Select)(
        id={"import-option": option.name},
        label=option.metadata["label"],
        value=_menu_value(option.name, own),
        clearable=True,
        searchable=option.name == "zone",
        inputWrapperOrder=["label", "input", "description"],
        size="xs",
        **_menu_state(option.name, own, Preview(ReadReport())),
    )


def _setting(options: dict[str, Any]) -> dict[str, str]:
    """Return the id of a button that sets these menus."""
    return {"import-answer": json.dumps(options).encode().hex()}


def _networks(read_report: ReadReport) -> list[html.Button]:
    """Return a card for each network that the file could give.

    Choosing one clears the choices made for another.
    """
    cleared = {name: None for name in ("format", *_OF_THE_NETWORK) if name not in _KEPT_WITH_ANOTHER_NETWORK}
    return [
        html.Button(
            [html.Strong(NETWORKS[name]), hint(sentence)],
            id=_setting(cleared | {"network": name}),
            className="example",
            **{"aria-pressed": json.dumps(name == read_report.chosen.get("network"))},  # type: ignore[arg-type]
        )
        for name, sentence in read_report.networks.items()
    ]


def _picture(preview: Preview) -> Children:
    if not preview.sketch:
        return []
    return [sketch_image(preview.sketch), None if preview.sketch.is_whole else hint("Its best-linked nodes")]


def _first_rows(read_report: ReadReport, faulty_line: int | None) -> html.Table:
    header = read_report.chosen.get("header") or 0
    chosen = read_report.chosen
    names = read_report.offered.get("source", [])[:_MOST_COLUMNS]
    roles = {chosen.get(role): role for role in ("kind", "end", "time", "weight", "target", "source")}
    heads: list[Any] = [""] * (1 + read_report.margin)
    for name in names:  # without a header, the menus and the reasons call the columns by number
        heads.append([None if header else html.Small(name), roles.get(name, "")])

    def marked(line: int) -> str:
        kinds = {header: "header-row", faulty_line: "faulty-row"}
        return kinds.get(line, "skipped-row" if line < header else "")

    rows = [
        html.Tr(
            [
                html.Th(line),
                *(html.Td(cell[:300], colSpan=1 if len(row) > 1 else 99) for cell in row[:_MOST_COLUMNS]),
            ],
            className=marked(line),
        )
        for line, row in read_report.rows
    ]
    return html.Table([html.Thead(html.Tr(list(map(html.Th, heads)))) if names else None, html.Tbody(rows)])


def _question(question: Question) -> html.Div:
    """Return a question with a button for each answer, which sets the menus."""
    buttons = [
        html.Button(answer.label, id=_setting(answer.options), className="tool")
        for answer in question.answers
    ]
    return html.Div([html.P(question.text), html.Div(buttons, className="answers")], className="question")


def _outcome(preview: Preview) -> Any:
    if preview.error:
        doubt = preview.error.without_advice
        is_asked = any(one.text == doubt and one.answers for one in preview.read_report.questions)
        if is_asked:
            return hint("Answer the question to open the file.")
        return problem(doubt)
    return listed_notes(preview.notes)


def _answer(_clicks: list[int | None]) -> None:
    if ctx.triggered_id and ctx.triggered[0]["value"]:
        for option, value in json.loads(bytes.fromhex(ctx.triggered_id["import-answer"])).items():
            set_props({"import-option": option}, {"value": _menu_value(option, value)})


def _options(listed: list[dict[str, Any]]) -> dict[str, Any]:
    values = {menu["id"]["import-option"]: menu.get("value") for menu in listed}
    return {
        option: list(map(json.loads, value)) or None
        if isinstance(value, list)
        else json.loads(value or "null")
        for option, value in values.items()
    }


def _trial(request: Request) -> Trial:
    space = workspace()
    return space.jobs.result("trial", request["stamp"], "Reading", lambda: trial_for(space, request))


def _show(request: Request) -> tuple[bool, str, Any]:
    try:
        trial = wait_for_jobs(lambda: _trial(request))
    except InputError as error:
        return True, request["name"], problem(error.message)
    menus = {
        one.name: _menu(one, getattr(trial.options, one.name))
        for one in fields(ReadOptions)
        if one.name not in ("thesaurus", "meanings", "where")
    }
    buttons = [
        dmc.Button(
            "Join it to the open graph", id="import-join", variant="default", size="xs", display="none"
        ),
        dmc.Button("Cancel", id="import-cancel", variant="default", size="xs"),
        dmc.Button(trial.action, id="import-open", size="xs", disabled=True),
    ]
    parts = [
        html.P(trial.notice, className="notice") if trial.notice else None,
        html.Div(id="import-networks", className="import-networks", role="group", **labelled("What to link")),
        html.Div(
            [html.Div(id="first-rows", className="first-rows", tabIndex="0"), html.Div(id="import-picture")],
            className="rows-and-picture",
        ),
        html.Div(id="import-questions", className="stack"),
        html.Div(id="import-schema", className="stack"),
        html.Div([menus[name] for name in ("network", *_OF_THE_NETWORK)], className="import-options"),
        html.Details(
            [
                html.Summary("How the file is read"),
                html.Div([menus[name] for name in _OF_THE_TEXT], className="import-options"),
            ],
            id="import-text-options",
            className="fold",
        ),
        slot("preview"),
        html.Footer([html.Span(id="import-size", role="status"), *buttons]),
    ]
    return True, trial.title, html.Div(parts, className="stack", key=request["stamp"])


def _update(_values: object, _wake: object, request: Request) -> tuple[Any, bool]:
    options = _options(ctx.inputs_list[0])
    ready = []

    def draw() -> Any:
        trial = _trial(request)
        chosen = replace(trial.options, **options)
        preview = workspace().jobs.result(
            "preview", (request["stamp"], chosen), "Reading", lambda: trial.preview(chosen)
        )
        for option, own in options.items():
            set_props({"import-option": option}, _menu_state(option, own, preview))
        rows = _first_rows(preview.read_report, preview.error.line if preview.error else None)
        set_props("first-rows", {"children": rows, "hidden": not preview.read_report.rows})
        questions = [
            _question(one) for one in preview.read_report.questions if one.answers
        ]  # cards answer the others
        set_props("import-questions", {"children": questions})
        set_props("import-networks", {"children": _networks(preview.read_report)})
        set_props("import-picture", {"children": [] if preview.read_report.tables else _picture(preview)})
        set_props("import-schema", {"children": schema_editor.editor(preview.read_report)})
        is_built = preview.read_report.chosen.get("network") not in (None, "edges", "matrix")
        if preview.error or not is_built or any(options[name] is not None for name in _OF_THE_TEXT):
            set_props("import-text-options", {"open": True})
        joinable = request["kind"] == "file" and preview.read_report.lists_nodes
        set_props("import-join", {"display": None if joinable else "none"})
        set_props("import-size", {"children": "" if preview.error else preview.size})
        ready.append(not preview.error)
        return _outcome(preview)

    return or_feedback(draw), not any(ready)


def _finish(_open: int, _join: int, _cancel: int, _values: object, request: Request) -> Any:
    if not ctx.triggered[0]["value"]:
        return no_update
    if ctx.triggered_id == "import-open":
        ask_to_open(**{**request, "options": _options(ctx.states_list[0])})
    elif ctx.triggered_id == "import-join":
        ask_to_open("node table", request["name"], uploads=request["uploads"], graph=request.get("graph"))
    for slot_name in ("preview", "trial"):
        workspace().jobs.clear(slot_name)
    return False


def register(app: Dash) -> None:
    schema_editor.register(app)
    request = State("to-preview", "data")
    app.callback(Input({"import-answer": ALL}, "n_clicks"), prevent_initial_call=True)(_answer)
    shown = [Output("import-preview", part) for part in ("opened", "title", "children")]
    app.callback(*shown, Input("to-preview", "data"), prevent_initial_call=True)(_show)
    app.callback(
        Output("preview", "children"),
        Output("import-open", "disabled"),
        Input(_MENUS, "value"),
        Input("preview-wake", "data"),
        request,
    )(_update)
    app.clientside_callback(script("uploads", "showMenuInDoubt"), Input("preview", "children"))
    app.callback(
        Output("import-preview", "opened", allow_duplicate=True),
        *(Input(f"import-{action}", "n_clicks") for action in ("open", "join", "cancel")),
        State(_MENUS, "value"),
        request,
        prevent_initial_call=True,
    )(_finish)
