import { clamp, element } from "../dom.mjs";
import { ask } from "../server.mjs";

/** @param {number[]} inks a square's, row by row, from 0 to 255 */
function picture(inks) {
  const side = Math.sqrt(inks.length);
  const canvas = element("canvas", { width: side, height: side });
  const pixels = Uint8ClampedArray.from(inks.flatMap((ink) => [255 - ink, 255 - ink, 255 - ink, 255]));
  canvas.getContext("2d").putImageData(new ImageData(pixels, side), 0, 0);
  return canvas;
}

/** A node's name at once, and its values when the pointer rests. */
export class HoverCard {
  element = element("div", { className: "hover-card", hidden: true });
  #timer = 0;
  #node = -1;
  /** @type {{values: string[][], results?: string[], image?: number[]}} */
  #answer = { values: [] };

  /** @param {import("./viewer.mjs").Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  /** @param {number} node or -1 */
  show(node) {
    [this.#node, this.#answer] = [node, { values: [] }];
    this.draw();
    this.refresh();
  }

  /** Asks for the values, which a click or a new result may have changed. */
  refresh() {
    clearTimeout(this.#timer);
    if (this.#node < 0) return;
    const timer = (this.#timer = setTimeout(async () => {
      const { stage, key, look } = this.viewer;
      const asked = new URLSearchParams(look.previews.map((column) => ["previewed", column]));
      for (const legend of [stage.scene.legend, stage.scene.sizeLegend]) asked.append("first", legend?.title ?? "");
      const answer = await ask(`graphs/${key}/nodes/${this.#node}?${asked}`).catch(() => ({ values: [] }));
      if (timer !== this.#timer || this.#node < 0) return;
      this.#answer = answer;
      this.draw();
    }, 80));
  }

  /** In the middle of a film, the node's state at this step takes the place of the results. */
  draw() {
    const [node, { values, results = [], image }] = [this.#node, this.#answer];
    this.element.hidden = node < 0;
    if (node < 0) return;
    const [{ scene, camera }, { isMidway }] = [this.viewer.stage, this.viewer.projector];
    const state = isMidway && scene.legend?.entries?.find(([code]) => code === scene.paint[node]);
    const rows = [
      ...(scene.ids ? [["id", scene.ids[node]]] : []),
      ...(state ? [[`${scene.legend.title}, at this step`, state[1]]] : []),
      ...values.filter(([name]) => !isMidway || !results.includes(name)),
    ].filter(([, value]) => !scene.ids || value !== scene.names[node]);
    const list = element(
      "dl",
      {},
      ...rows.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]),
    );
    this.element.replaceChildren(
      element("strong", {}, scene.names[node]),
      ...(image ? [picture(image)] : []),
      ...(rows.length ? [list] : []),
    );
    const [left, top] = [camera.screenX(scene.positions[2 * node]), camera.screenY(scene.positions[2 * node + 1])];
    const { offsetWidth: width, offsetHeight: height, style } = this.element;
    style.left = `${Math.max(left + 22 + width < camera.width ? left + 22 : left - 22 - width, 4)}px`;
    style.top = `${clamp(top + 12, 4, camera.height - height - 4)}px`;
  }
}
