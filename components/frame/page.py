"""A page declares its layout and its panels. A panel is a part of it that redraws when its inputs change."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html
from dash.dependencies import DashDependency

from nodelens.algorithms.errors import InputError
from nodelens.components.attributes import marked
from nodelens.components.forms.controls import Controls
from nodelens.components.frame.job_card import job_card
from nodelens.components.frame.visitor import workspace
from nodelens.components.text import problem
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.script_start import start_of
from nodelens.workspace.jobs import Pending

Handler = Callable[..., Any]
PAGE_GRAPH = State("page-graph", "data")  # the key of the graph for which the page was laid out


def slot(name: str) -> html.Div:
    """The place of the panel ``name``. Its store is how a job that has ended asks for a redraw."""
    return html.Div(
        [dcc.Store(f"{name}-wake"), html.Div(id=name, className="stack panel-slot")], className="slot"
    )


def or_feedback(draw: Callable[[], Any], failure: str = "") -> Any:
    """What ``draw`` returns, or a progress bar while it waits, or the reason why it can't be drawn."""
    try:
        return draw()
    except Pending as pending:
        return job_card(pending.job)
    except InputError as error:
        return problem(str(error), failure)


def script_text(opened: OpenGraph, script: scripts.Script) -> str:
    return script.text(lambda wanted: start_of(opened, wanted))


def _script(opened: OpenGraph, script: scripts.Script) -> html.Details:
    return html.Details(
        [html.Summary("Copy as Python", **marked(does="copy")), html.Pre(script_text(opened, script))],
        className="fold script",
    )


@dataclass(kw_only=True)
class Panels:
    """Callbacks are kept until ``register``, so that one process can make several apps."""

    lay_out: Callable[[OpenGraph], list[Any]] = lambda _: []
    parts: list["Panels"] = field(default_factory=list)
    _callbacks: list[tuple[Handler, tuple[DashDependency, ...], bool]] = field(default_factory=list)
    _scripts: list[tuple[Any, ...]] = field(default_factory=list)

    def in_browser(self, code: str, *dependencies: DashDependency) -> None:
        self._scripts.append((code, *dependencies))

    def layout(self, function: Callable[[OpenGraph], list[Any]]) -> Handler:
        self.lay_out = function
        return function

    def callback(self, *dependencies: DashDependency, on_load: bool = False) -> Callable[[Handler], Handler]:
        def keep(function: Handler) -> Handler:
            self._callbacks.append((function, dependencies, on_load))
            return function

        return keep

    def panel(self, name: str, *inputs: Input, scripted: bool = True) -> Callable[[Handler], Handler]:
        """The function takes the open graph and the inputs' values, and fills ``slot(name)``.

        If it is ``scripted`` and has computed anything, "Copy as Python" follows its results.
        """

        def keep(function: Handler) -> Handler:
            def draw(*values: Any) -> Any:
                named = [
                    Controls.by_name(listed) if isinstance(source, Controls) else value
                    for source, value, listed in zip(inputs, values, ctx.inputs_list, strict=False)
                ]
                return or_feedback(lambda: with_script(workspace().get(values[-1]), named))

            def with_script(opened: OpenGraph, named: list[Any]) -> Any:
                with scripts.recording(opened.variable) as script:
                    drawn = function(opened, *named)
                return (
                    [*(drawn if isinstance(drawn, list) else [drawn]), _script(opened, script)]
                    if scripted and script.results
                    else drawn
                )

            wake = Input(f"{name}-wake", "data")
            self.callback(Output(name, "children"), *inputs, wake, PAGE_GRAPH, on_load=True)(draw)
            return function

        return keep

    def register(self, app: Dash) -> None:
        for function, dependencies, on_load in self._callbacks:
            app.callback(*dependencies, prevent_initial_call=not on_load)(function)
        for code, *wired in self._scripts:
            app.clientside_callback(code, *wired)
        for part in self.parts:
            part.register(app)


@dataclass
class Page(Panels):
    path: str
    title: str
    section: str
    measures_the_graph: bool = False  # so it says when a filter is on
    stays: bool = False  # it isn't laid out again when an edit or a filter changes the graph
