"""The dashboard as a user meets it, through Selenium."""

import os
import re
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from itertools import pairwise

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from nodelens.pages import PAGES

_PLACES = {part.place[-1]: part.place for page in PAGES for part in page.with_all_parts() if part.place[1:]}
_VIEW = "const {stage} = document.getElementById('canvas').viewer, {scene, camera} = stage;"
_SETTLE = """const done = arguments[0], start = performance.now();
    const busy = "[data-state=running], [data-dash-is-loading=true], ._dash-loading-callback";
    let calm = 0;
    const timer = setInterval(() => {
        const isIdle = document.getElementById("canvas")?.viewer?.idle && !document.querySelector(busy);
        calm = isIdle ? calm + 1 : 0;
        if (calm < 9 && performance.now() - start < 5000) return;
        clearInterval(timer);
        done(calm >= 9);
    }, 15);"""


@contextmanager
def server_on(folder):
    """A real process, which is killed without warning."""
    command = [
        os.path.join(sysconfig.get_path("scripts"), "nodelens"),
        "--no-browser",
        "--port",
        "0",
        "--data-dir",
        folder,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.kill()


class Dashboard:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        """The wait is long because kernels compile on a fresh machine."""
        wait = WebDriverWait(
            self.driver, float(os.environ.get("PATIENCE", 120)), 0.05, [StaleElementReferenceException]
        )
        return wait.until(lambda _: condition())

    def settle(self):
        self.until(lambda: self.driver.execute_async_script(_SETTLE))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def text(self, selector=".side-panel"):
        """Selenium's own `.text` walks the tree in JavaScript, and is a hundred times as slow."""
        found = self.until(lambda: self.all(selector))[: 2 if selector == ".side-panel" else 1]  # tool, page
        whole = self.driver.execute_script(  # WebKit's driver can't pass a list of elements
            "return [...arguments].map((one) => one.innerText).join('\\n')", *found
        )
        return re.sub(r"\s*\n\s*", "\n", whole.replace("\t", " ")).strip()

    def titled(self, selector, title):
        """The first one on show whose first line is ``title``."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((one) => one.checkVisibility() && one.innerText.trim().split("\\n")[0] === arguments[1])"""
        return self.until(lambda: self.driver.execute_script(script, selector, title))

    def shows(self, text, selector=".side-panel"):
        self.until(lambda: text in self.text(selector))
        self.settle()

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def press(self, label, within="#frame"):
        self.titled(f"{within} :is(button, a, label)", label).click()
        self.settle()

    def go(self, page):
        """Opens a page without a tool, or a tool beside the present page."""
        if self.all(f"#teach:not([open]) #to-{page.lower()}"):
            self.click("#teach summary")
        if self.all("#tool-panel h1"):
            self.click("#tool-panel [title=Close]")
            self.until(lambda: not self.all("#tool-panel h1"))
        self.click(f"#to-{page.lower()}")
        self.shows(page, "h1")

    def tab(self, title):
        """Opens a tab or a view, on whichever page it is."""
        page, *titles = _PLACES.get(title, (None, title))
        if page and self.text("h1") != page:
            self.go(page)
        for one in titles:
            if self.all(".lacking:not([open])") and one in self.text(".lacking summary"):
                self.click(".lacking summary")
            self.press(one, ".side-panel :is([role=tablist], .views)")

    def every_tab(self, page):
        """Opens each tab and view in turn, and yields its title."""
        self.go(page)
        lists = self.all(
            "#tool-panel [role=tablist]" if self.all("#tool-panel h1") else "#page [role=tablist]"
        )
        if not lists:
            yield page
        if self.all(".lacking:not([open])"):
            self.click(".lacking summary")
        tabs = lists[0].find_elements("css selector", "[role=tab]") if lists else []
        for tab in [*tabs, *self.all(".lacking [role=tab]")]:
            tab.click()
            self.settle()
            for view in self.all(".views label") or [tab]:
                if view is not tab:
                    view.click()
                    self.settle()
                yield view.text

    def figure(self, label):
        """The value under a label, as a number."""
        return float(
            self.titled(".figure", label).text.split("\n")[1].replace(",", "").replace("−", "-").rstrip("×%")
        )

    def results_table(self):
        """Each row's lines of text, by its first."""
        rows = [row.get_attribute("innerText") for row in self.all(".results-table tbody tr")]
        return {cells[0]: cells[1:] for cells in (re.split(r"\s*[\t\n]\s*", row.strip()) for row in rows)}

    def film(self):
        """Steps through the player from its start, and yields each picture's narration."""
        self.until(lambda: self.find(".player").is_displayed())
        last = int(self.find(".player input").get_attribute("max"))
        for shot in range(last + 1):
            yield self.seek(shot)

    def seek(self, shot):
        script = """const bar = document.querySelector(".player input");
            bar.value = arguments[0] < 0 ? bar.max : arguments[0];
            bar.dispatchEvent(new Event("input"));
            return document.querySelector(".narration p").textContent"""
        return self.driver.execute_script(script, shot)

    def type(self, label, value, waits=True):
        box = next(one for one in self.all(f'input[aria-label="{label}"]') if one.is_displayed())
        box.send_keys(Keys.CONTROL, "a")
        box.send_keys(str(value))
        if waits:
            time.sleep(0.7)  # the box waits for typing to end
            self.settle()

    def pick(self, selector, option):
        self.find(selector).click()
        self.titled("[role=option]", option).click()
        self.settle()

    def menu(self, label):
        """One of the import preview's."""
        return self.titled(
            ".import-options :is(.mantine-Select-root, .mantine-MultiSelect-root)", label
        ).find_element("css selector", "input")

    def set_menu(self, label, option):
        self.menu(label).click()
        self.titled("[role=option]", option).click()
        self.settle()

    def choose(self, role, column):
        Select(self.find(f"select[name={role}]")).select_by_value(column)
        self.settle()

    def upload(self, *paths):
        self.find("#file-picker").send_keys("\n".join(map(str, paths)))

    def rows(self, table=0, within=".side-panel"):
        script = """const grids = [...document.querySelectorAll(arguments[1] + " .ag-root-wrapper")];
            return [...grids.at(arguments[0])?.querySelectorAll(".ag-row") ?? []]
            .sort((a, b) => a.getAttribute("row-index") - b.getAttribute("row-index"))
            .map((row) => [...row.querySelectorAll(".ag-cell")].map((cell) => cell.textContent))"""
        self.settle()
        return self.until(
            lambda: (rows := self.driver.execute_script(script, table, within)) and any(rows[0]) and rows
        )

    def trace(self, chart, index=0):
        script = "return document.querySelector(arguments[0])?.data?.[arguments[1]]"
        return self.until(
            lambda: self.driver.execute_script(script, f"#{chart}-chart .js-plotly-plot", index)
        )

    def view(self, expression, *arguments):
        return self.driver.execute_script(f"{_VIEW} return {expression}", *arguments)

    def place(self, name):
        """In the stage's pixels."""
        at = "2 * scene.names.indexOf(arguments[0])"
        return self.view(
            f"[camera.screenX(scene.positions[{at}]), camera.screenY(scene.positions[{at} + 1])]", name
        )

    def pointer_at(self, left, top):
        box, actions = self.find(".stage").rect, ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(round(box["x"] + left), round(box["y"] + top))
        return actions

    def click_node(self, name):
        self.pointer_at(*self.place(name)).click().perform()
        self.settle()

    def lasso(self, *corners):
        actions = self.pointer_at(*corners[0]).key_down(Keys.SHIFT).click_and_hold()
        for (left, top), (right, bottom) in pairwise(corners):
            actions.move_by_offset(round(right - left), round(bottom - top))
        actions.release().key_up(Keys.SHIFT).perform()
        self.settle()

    def chart_pointer(self, chart, *points):
        """Click one point of a chart, given in its own units, or drag from one to another."""
        script = """const plot = document.querySelector(arguments[0]), {xaxis, yaxis} = plot._fullLayout;
            plot.scrollIntoView({block: "center"});
            const {left, top} = plot.getBoundingClientRect();
            return arguments[1].map(([x, y]) =>
                [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)].map(Math.round))"""
        self.trace(chart)
        first, *rest = self.driver.execute_script(script, f"#{chart}-chart .js-plotly-plot", points)
        actions = ActionChains(self.driver, duration=50)
        pointer = actions.w3c_actions.pointer_action
        pointer.move_to_location(*first).pause(0.2).pointer_down()
        for place in rest:
            pointer.move_to_location(*place)
        pointer.pointer_up()
        actions.perform()
        time.sleep(0.3)
        self.settle()

    def picture(self):
        """All that the canvas shows, to compare with another time."""
        drawn = self.view("[scene.names, [...scene.paint], [...scene.shares], [...scene.positions], scene.m]")
        return drawn, self.text("#canvas > .legend")

    def groups(self):
        """The nodes' names by the colour code that they are painted in."""
        painted = {}
        for name, code in self.view("scene.names.map((name, node) => [name, scene.paint[node]])"):
            painted.setdefault(code, set()).add(name)
        return painted

    def pairs(self, which):
        """The scene's "ends" or "marks", as pairs of names."""
        names = self.view(f"Array.from(scene.{which}, (node) => scene.names[node])")
        return list(zip(names[::2], names[1::2], strict=True))

    def _pixels(self, layer, expression, *arguments):
        copy = f"""const pen = new OffscreenCanvas(camera.width, camera.height).getContext("2d");
            pen.drawImage(document.querySelector("canvas.{layer}"), 0, 0, camera.width, camera.height);"""
        return self.driver.execute_script(f"{_VIEW} {copy} return {expression}", *arguments)

    def drawn_colour(self, name):
        """As #rrggbbaa, read from the node layer's pixels."""
        pixel = self._pixels("nodes", "[...pen.getImageData(...arguments, 1, 1).data]", *self.place(name))
        return "#" + bytes(pixel).hex()

    def hue(self, name):
        script = "return getComputedStyle(document.documentElement).getPropertyValue(arguments[0])"
        return self.driver.execute_script(script, f"--{name}") + "ff"

    def inked(self, layer, colour=None):
        """How many of a layer's pixels are drawn, or drawn in about this colour."""
        near = (
            "(!arguments[0] || arguments[0].every((value, at) => Math.abs(all[place - 3 + at] - value) < 12))"
        )
        count = f"filter((alpha, place, all) => place % 4 === 3 && alpha > 8 && {near}).length"
        channels = colour and list(bytes.fromhex(colour[1:7]))
        return self._pixels(
            layer, f"pen.getImageData(0, 0, camera.width, camera.height).data.{count}", channels
        )

    def lit(self):
        return set(self.view("scene.names.filter((_, node) => scene.focus?.lit[node])"))

    def download(self, selector, name, folder):
        self.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)}
        )
        self.find(selector).click()
        self.until(lambda: (folder / name).exists() and (folder / name).stat().st_size)
        return (folder / name).read_bytes()
