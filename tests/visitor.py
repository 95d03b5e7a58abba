"""A visitor without a browser. It calls a server's callbacks as Dash's renderer would, and keeps the page."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from typing import Any

from nodelens.pages import PAGES

Component = dict[str, Any]
Change = tuple[Any, str]  # an id and a property


def _walk(node: Any) -> Iterator[Component]:
    if isinstance(node, list):
        for child in node:
            yield from _walk(child)
    elif isinstance(node, dict) and "props" in node:
        yield node
        yield from _walk(node["props"].get("children"))


def _parsed(name: Any) -> Any:
    return json.loads(name) if isinstance(name, str) and name.startswith("{") else name


def _spelled(name: Any) -> str:
    return name if isinstance(name, str) else json.dumps(name, sort_keys=True, separators=(",", ":"))


def _fits(pattern: Any, name: Any) -> bool:
    if not (isinstance(pattern, dict) and isinstance(name, dict)):
        return pattern == name
    return pattern.keys() == name.keys() and all(
        part in (name[key], ["ALL"]) for key, part in pattern.items()
    )


class Visitor:
    """``send(method, path, **keywords)`` returns a status and bytes. Callbacks with MATCH are skipped."""

    def __init__(self, send: Callable[..., tuple[int, bytes]]) -> None:
        self._send, self._tab = send, secrets.token_hex(4)
        self.fetch("GET", "")
        self._tree = json.loads(self.fetch("GET", "_dash-layout"))
        self._callbacks = []
        self.round_trips = 0  # callbacks that have been answered
        for one in json.loads(self.fetch("GET", "_dash-dependencies")):
            if not one["clientside_function"] and "MATCH" not in json.dumps(one):
                outputs = (
                    []
                    if one["no_output"]
                    else one["output"].removeprefix("..").removesuffix("..").split("...")
                )
                one["outputs"] = [
                    dict(zip(("id", "property"), out.rsplit(".", 1), strict=True)) for out in outputs
                ]
                for wire in (*one["inputs"], *one["state"], *one["outputs"]):
                    wire["id"] = _parsed(wire["id"])
                self._callbacks.append(one)
        self._index()
        self._props["url"]["pathname"] = "/"
        self._settle([], self._tree)

    def fetch(self, method: str, path: str, **keywords: Any) -> bytes:
        status, content = self._send(method, f"/{path}", **keywords)
        fault = content.find(b"A fault in nodelens")
        if status >= 400 or fault >= 0:
            said = content[max(fault, 0) :][:400]
            raise RuntimeError(f"{status} from {path} {str(keywords)[:200]}: {said!r}")
        return content

    def _index(self) -> None:
        self._props = {
            _spelled(one["props"]["id"]): one["props"] for one in _walk(self._tree) if "id" in one["props"]
        }
        self._patterned = [props for props in self._props.values() if isinstance(props["id"], dict)]

    def _filled(self, wire: dict[str, Any]) -> Any:
        """None if the page lacks it."""

        def entry(props: dict[str, Any]) -> dict[str, Any]:
            return {"id": props["id"], "property": wire["property"], "value": props.get(wire["property"])}

        if isinstance(wire["id"], dict) and ["ALL"] in wire["id"].values():
            return [entry(props) for props in self._patterned if _fits(wire["id"], props["id"])]
        props = self._props.get(_spelled(wire["id"]))
        return entry(props) if props else entry({"id": wire["id"]}) if wire.get("allow_optional") else None

    def _call(self, callback: dict[str, Any], causes: list[Change]) -> tuple[list[Change], list[Any]]:
        body = {
            part: [self._filled(wire) for wire in callback[part]] for part in ("inputs", "state", "outputs")
        }
        if any(None in wires for wires in body.values()):
            return [], []
        for output in (
            one for wire in body["outputs"] for one in (wire if isinstance(wire, list) else [wire])
        ):
            del output["value"]
        if len(body["outputs"]) == 1 and not callback["output"].startswith(".."):
            body["outputs"] = body["outputs"][0]
        body |= {"output": callback["output"], "tab": self._tab}
        body["changedPropIds"] = [f"{_spelled(name)}.{prop}" for name, prop in causes]
        answer = json.loads(self.fetch("POST", "_dash-update-component", json=body) or "{}")
        self.round_trips += 1
        changes, added = [], []
        for name, values in (*answer.get("response", {}).items(), *answer.get("sideUpdate", {}).items()):
            self._props.get(_spelled(_parsed(name)), {}).update(values)
            changes += [(_parsed(name), prop) for prop in values]
            added.append(values.get("children"))
        self._index()
        return changes, added

    def _settle(self, changes: list[tuple[Any, str, Any]], added: Any) -> None:
        """Round after round, the callbacks whose inputs have changed or have just appeared.

        Each change names the callback that made it, which isn't called again for its own outputs.
        """
        while changes or any(_walk(added)):
            new = [one["props"]["id"] for one in _walk(added) if "id" in one["props"]]
            before, changes, added = changes, [], []
            for callback in self._callbacks:
                causes = [
                    (name, prop)
                    for name, prop, setter in before
                    for wire in callback["inputs"]
                    if wire["property"] == prop
                    and _fits(wire["id"], name)
                    and not (setter is callback and wire in callback["outputs"])
                ]
                wires = (
                    () if callback["prevent_initial_call"] else (*callback["inputs"], *callback["outputs"])
                )
                if causes or any(_fits(wire["id"], name) for wire in wires for name in new):
                    changed, children = self._call(callback, causes)
                    changes += [(*change, callback) for change in changed]
                    added += children

    def running(self) -> list[tuple[str, str]]:
        """Each progress bar's panel and job."""
        slots = [props for props in self._props.values() if "panel-slot" in (props.get("className") or "")]
        innermost = {
            one["props"]["data-job"]: slot["id"]
            for slot in slots
            for one in _walk(slot.get("children"))
            if one["props"].get("data-state") == "running"
        }
        return [(slot, job) for job, slot in innermost.items()]

    def set(self, name: Any, prop: str, value: Any, waits: bool = True) -> None:
        self._props[_spelled(name)][prop] = value
        self._settle([(name, prop, None)], [])
        while waits and (running := self.running()):
            time.sleep(0.2)
            for slot, job in running:
                if (
                    f"{slot}-wake" in self._props
                    and json.loads(self.fetch("GET", f"api/jobs/{job}"))["state"] != "running"
                ):
                    self.set(f"{slot}-wake", "data", time.time(), waits=False)

    def value(self, name: str, prop: str = "value") -> Any:
        return self._props[name].get(prop)

    def go(self, path: str) -> None:
        """A tool, such as "/filter", opens beside the present page."""
        tool = next((page.title for page in PAGES if page.is_a_tool and page.path == path), None)
        if tool or self.value("tool", "data"):
            self.set("tool", "data", tool)
        if not tool:
            self.set("url", "pathname", path)

    def upload(self, name: str, content: bytes, kind: str = "file") -> None:
        key = json.loads(self.fetch("POST", f"api/uploads?name={name}", data=content))["upload"]
        request = {"kind": kind, "name": name, "uploads": [key], "stamp": key, "graph": self.value("graph")}
        self.set("to-open", "data", request)

    def components(self, within: str = "page") -> list[Component]:
        """Those of the tool stand for the page's while it is open."""
        within = "tool-panel" if within == "page" and self.value("tool", "data") else within
        return list(_walk(self._props[within].get("children")))

    def _first(self, is_wanted: Callable[[Component], bool]) -> dict[str, Any] | None:
        return next((one["props"] for one in self.components() if is_wanted(one)), None)

    def _views(self, tab: str) -> Iterator[str]:
        switch = self._first(lambda one: one["props"].get("className") == "views")
        if not switch:
            yield tab
        for view in switch["data"] if switch else ():
            if view["value"] != switch["value"]:
                self.set(switch["id"], "value", view["value"])
            yield view["value"]

    def every_tab(self) -> Iterator[str]:
        """Opens each of the page's first row in turn, and each of their views."""
        tabs = self._first(lambda one: one["type"] == "Tabs")
        yield from self._views(tabs["value"] if tabs else "")
        for tab in tabs["children"][0]["props"]["children"] if tabs else ():
            if tab["props"]["value"] != tabs["value"]:
                self.set(tabs["id"], "value", tab["props"]["value"])
                yield from self._views(tabs["value"])

    def open(self, name: str) -> None:
        """Opens a tab or a view of the present page by its name, and none on the way."""
        (page,) = (one for one in PAGES if one.path == self.value("url", "pathname"))
        for tab in page.parts:
            views = [view for view in tab.parts if view.place]
            if name in [getattr(one, "name", None) for one in views or [tab]]:
                self.set(self._first(lambda one: one["type"] == "Tabs")["id"], "value", tab.name, not views)
                if views:
                    self.set(
                        self._first(lambda one: one["props"].get("className") == "views")["id"], "value", name
                    )
                return
        raise KeyError(name)

    def text(self, within: str = "page") -> str:
        parts = (one["props"].get("children") for one in self.components(within))
        return " ".join(
            x for part in parts for x in (part if isinstance(part, list) else [part]) if isinstance(x, str)
        )
