"""Each tab is accessible in both themes, fits its room, and its Python gives its numbers."""

import dataclasses
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import nodelens as nl
from nodelens.components import page as panels
from nodelens.formats.project_file import write_project
from nodelens.pages import PAGES

AXE = Path(sys.prefix, "axe", "node_modules", "axe-core", "axe.min.js")
AUDIT = """const done = arguments[0], root = document.documentElement.dataset, found = [];
    document.styleSheets[0].insertRule("* {transition: none !important}");
    document.querySelector(".player [title=Pause]")?.click();
    for (const [theme, only] of [["dark", {runOnly: ["color-contrast"]}], ["light", {}]]) {
        root.mantineColorScheme = theme;
        const {violations, passes} = await axe.run(document, {...only, resultTypes: ["violations"]});
        if (!passes.length) found.push("nothing was checked");
        for (const {id, impact, nodes} of violations)
            if (["serious", "critical"].includes(impact))
                found.push(`${theme} ${id}: ${nodes[0].html.slice(0, 200)}`);
    }
    done(found);"""
SPILLS = """const found = [...document.querySelectorAll(".ag-header-cell-text")]
        .filter((heading) => heading.scrollWidth > heading.clientWidth)
        .map((heading) => `the heading ${heading.textContent} is clipped`);
    for (const choice of document.querySelectorAll(".control.choice")) {
        choice.style.width = "265px"; // half of a wide panel, on a projector 1,024 pixels wide
        const edge = choice.getBoundingClientRect().right + 1;
        const spills = (one) =>
            one.getBoundingClientRect().right > edge || one.scrollWidth > one.clientWidth + 1;
        if ([...choice.querySelectorAll("label")].some(spills))
            found.push(`the choice ${choice.firstChild.textContent} is clipped`);
        choice.style.width = "";
    }
    if (document.documentElement.scrollHeight > innerHeight) found.push("the whole page scrolls");
    return found;"""
WITHOUT_RESULTS = {"Data", "Table", "Filter", "Look", "Faces", "Lessons"}


def assert_same(found, shown):
    if dataclasses.is_dataclass(shown):
        found, shown = (
            vars(found),
            {field.name: getattr(shown, field.name) for field in dataclasses.fields(shown)},
        )
    if isinstance(shown, dict):
        for name in shown:
            assert_same(found[name], shown[name])
    elif isinstance(shown, tuple | list):
        for pair in zip(found, shown, strict=True):
            assert_same(*pair)
    elif isinstance(shown, pd.DataFrame):
        pd.testing.assert_frame_equal(found, shown, check_names=False, check_dtype=False)
    elif isinstance(shown, pd.Series):
        pd.testing.assert_series_equal(found, shown, check_names=False, check_dtype=False)
    elif isinstance(shown, nl.Graph):
        assert_same(found.edges, shown.edges)
    elif sparse.issparse(shown):
        assert_same(found.toarray(), shown.toarray())
    elif np.asarray(shown).dtype.kind == "f":
        np.testing.assert_allclose(found, shown, rtol=1e-6, atol=1e-9)
    else:
        np.testing.assert_equal(np.asarray(found), np.asarray(shown))


@pytest.mark.parametrize("titles", np.array_split([page.title for page in PAGES], 4), ids=" ".join)
def test_every_tab(start, site, titles, tmp_path, monkeypatch):
    if not AXE.exists():
        pytest.skip("scripts/test installs axe-core, with npm")
    noted, script_of, faults = {}, panels.script_of, set()

    def noting(opened, recipe):
        noted[script := script_of(opened, recipe)] = recipe.values
        return script

    monkeypatch.setattr(panels, "script_of", noting)
    monkeypatch.chdir(tmp_path)
    nl.write(nl.algorithms.example("karate"), "club.graphml")
    app = start(tmp_path / "club.graphml")
    app.driver.execute_script(AXE.read_text("utf-8"))
    (space,) = site.app.server.extensions["nodelens.visitors"]._workspaces.values()
    for title in titles:
        for tab in app.every_tab(title):
            if (title, tab) == ("Scale", "Eigenfunctions"):
                app.type("Generated points", 1000)
            if title == "Filter":
                for kind in ("weight", "club", "k-core"):
                    app.pick("#add-filter", kind)
            faults |= {
                f"{title}, {tab}: {fault}"
                for fault in app.driver.execute_async_script(f"(async () => {{{AUDIT}}})()")
            }
            faults |= {f"{title}, {tab}: {fault}" for fault in app.driver.execute_script(SPILLS)}
            scripts = [one.get_attribute("textContent") for one in app.all(".script pre")]
            assert scripts or title in WITHOUT_RESULTS, (title, tab)
            Path("club.nodelens").write_bytes(write_project(space.current_document.project()))
            for script in scripts:
                exec(script, variables := {"print": id})
                assert_same(variables, noted[script])
    assert not faults, "\n".join(sorted(faults))
