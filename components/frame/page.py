"""A page declares its layout and its panels. A panel is a part of it that redraws when its inputs change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dash import Dash, Input, Output, State, ctx, dcc, html
from dash.dependencies import DashDependency

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.measure import Measure
from nodelens.components.attributes import marked
from nodelens.components.forms.controls import Controls
from nodelens.components.frame.job_card import job_card
from nodelens.components.frame.visitor import workspace
from nodelens.components.text import problem
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.script_start import start_of
from nodelens.workspace.jobs import Pending
from nodelens.workspace.tabs import asking_panel

Handler = Callable[..., Any]
TOOLS = "Tools"  # the section of those that open beside a page
_AFTER_THE_MEASURES = 100
PAGE_GRAPH = State("page-graph", "data")  # the key of the graph for which the page was laid out


def slot(name: str) -> html.Div:
    """Return the place of the panel ``name``. Its store is how a job that has ended asks for a redraw."""
    return html.Div(
        [dcc.Store(f"{name}-wake"), html.Div(id=name, className="stack panel-slot")], className="slot"
    )


def or_feedback(draw: Callable[[], Any], failure: str = "") -> Any:
    """Return what ``draw`` returns, or a progress bar while it waits, or the reason why it can't be drawn."""
    try:
        return draw()
    except Pending as pending:
        return job_card(pending.job)
    except InputError as error:
        return problem(error.message, failure)


def script_text(opened: OpenGraph, script: scripts.Script) -> str:
    return script.text(lambda wanted: start_of(opened, wanted))


def _script(opened: OpenGraph, script: scripts.Script) -> html.Details:
    return html.Details(
        [html.Summary("Copy as Python", **marked(does="copy")), html.Pre(script_text(opened, script))],
        className="fold script",
    )


class ReportPart(NamedTuple):
    """A section of the report. ``draw`` takes the graph, and the saved values of each group of controls."""

    name: str  # as --sections gives it
    title: str
    order: int
    draw: Handler
    controls: tuple[str, ...] = ()
    measure: Measure | None = None  # None for the sections about time
    effort: float = 1  # its time over that of a usual section, for the progress bar


@dataclass(kw_only=True)
class Panels:
    """Callbacks are kept until ``register``, so that one process can make several apps."""

    lay_out: Callable[[OpenGraph], list[Any]] = lambda _: []
    parts: list["Panels"] = field(default_factory=list)
    words: tuple[str, ...] = ()  # what people may type into the search box to find it
    place: tuple[str, ...] = ()  # the titles of its page and tabs, if it is a page or a tab
    reported: list[ReportPart] = field(default_factory=list)
    _callbacks: list[tuple[Handler, tuple[DashDependency, ...], bool]] = field(default_factory=list)
    _scripts: list[tuple[Any, ...]] = field(default_factory=list)

    def with_all_parts(self) -> Iterator["Panels"]:
        yield self
        for part in self.parts:
            yield from part.with_all_parts()

    def reports(self, measure: Measure, name: str, draw: Handler, *controls: str, title: str = "") -> None:
        """Declare that ``draw`` shows this measure in the report, in the section ``name``."""
        order = measure.in_report or 0
        self.reported.append(ReportPart(name, title or measure.title, order, draw, controls, measure))

    def reports_over_time(
        self, order: int, title: str, draw: Handler, *controls: str, effort: float = 1
    ) -> None:
        """Declare a section of a log's report. These follow all the others."""
        self.reported.append(
            ReportPart("time", title, _AFTER_THE_MEASURES + order, draw, controls, None, effort)
        )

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
        """Return a decorator that makes a function a panel.

        The function takes the open graph and the inputs' values, and fills ``slot(name)``.
        If it is ``scripted`` and has computed anything, "Copy as Python" follows its results.
        """

        def keep(function: Handler) -> Handler:
            def draw(*values: Any) -> Any:
                named = [
                    Controls.by_name(listed) if isinstance(source, Controls) else value
                    for source, value, listed in zip(inputs, values, ctx.inputs_list, strict=False)
                ]
                token = asking_panel.set(name)
                try:
                    return or_feedback(lambda: with_script(workspace().get(values[-1]), named))
                finally:
                    asking_panel.reset(token)

            def with_script(opened: OpenGraph, named: list[Any]) -> Any:
                with scripts.recording(opened.variable) as script:
                    drawn = function(opened, *named)
                if scripted and script.results:
                    return [*(drawn if isinstance(drawn, list) else [drawn]), _script(opened, script)]
                return drawn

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
    section: str  # of the navigation
    question: str = ""  # that it answers
    measures_the_graph: bool = False  # so it says when a filter is on
    stays: bool = False  # it isn't laid out again when an edit or a filter changes the graph
    edits: bool = False  # a tool that makes the edits itself; the others are laid out again after one

    def __post_init__(self) -> None:
        self.place = (self.title,)

    @property
    def is_a_tool(self) -> bool:
        return self.section == TOOLS
