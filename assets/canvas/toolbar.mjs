import { element, icon, iconButton } from "../dom.mjs";
import { Search } from "./search.mjs";

/** The controls above the stage. */
export class Toolbar {
  /** @param {import("./viewer.mjs").Viewer} viewer */
  constructor(viewer) {
    const { stage } = viewer;
    this.colour = element("select", {
      name: "colour",
      onchange: () => viewer.look.choose("colour", this.colour.value),
    });
    this.size = element("select", { name: "size", onchange: () => viewer.look.choose("size", this.size.value) });
    const zoom = (factor) => () => {
      stage.camera.zoomBy(factor);
      stage.change("view");
    };
    this.names = iconButton("names", "Show names", () => viewer.look.choose("names", !stage.showLabels));
    const again = iconButton("shuffle", "Lay out again", () => viewer.layOutAgain());
    this.asInFile = iconButton("pin", "Use the file's positions", () => viewer.layOutAgain(true));
    this.asInFile.hidden = true;
    for (const button of [again, this.asInFile]) button.classList.add("needs-server");
    const save = { className: "tool", title: "Download this picture", onclick: () => viewer.savePicture("png") };
    this.element = element(
      "div",
      { className: "canvas-toolbar" },
      new Search(
        () => stage.scene,
        (node) => viewer.find(node),
        (text) => viewer.findHidden(text),
        viewer.commands,
      ).element,
      element("label", { title: "Colour" }, "Colour", this.colour),
      element("label", { title: "Size" }, "Size", this.size),
      this.names,
      this.asInFile,
      again,
      element("button", save, icon("download"), "PNG"),
    );
    const shapes = {
      lasso: "Select several nodes by drawing around them (or hold Shift)",
      box: "Select the nodes in a box (or hold Alt)",
    };
    const selectors = Object.entries(shapes).map(([shape, title]) => {
      const button = iconButton(shape, title, () => {
        this.selecting = this.selecting !== shape && shape;
        for (const one of selectors) one.ariaPressed = one === button && Boolean(this.selecting);
        stage.host.classList.toggle("selecting", Boolean(this.selecting));
      });
      return Object.assign(button, { ariaPressed: (this.selecting = false) });
    });
    this.zoom = element(
      "div",
      { className: "canvas-zoom" },
      ...selectors,
      iconButton("plus", "Zoom in", zoom(1.6)),
      iconButton("minus", "Zoom out", zoom(1 / 1.6)),
      iconButton("fit", "Fit the whole graph", () => stage.scene && stage.glideTo(null)),
    );
  }

  /**
   * @param {{columns: [string, boolean][], titles: string[]}} menu each key, whether it holds categories, and its title
   * @param {{colour: string, size: string}} chosen
   */
  offer({ columns, titles }, chosen) {
    for (const role of ["colour", "size"]) {
      const options = columns.flatMap(([key, categorical], at) =>
        role === "size" && categorical ? [] : new Option(titles[at], key),
      );
      this[role].replaceChildren(new Option("none", ""), ...options);
      this[role].value = chosen[role];
    }
  }
}
