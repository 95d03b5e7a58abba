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

  /** @param {import("./viewer.mjs").Viewer} viewer @param {number} node or -1 */
  show({ stage, key, look, projector }, node) {
    const { scene, camera } = stage;
    clearTimeout(this.#timer);
    this.element.hidden = node < 0;
    if (node < 0) return;
    const place = () => {
      const [left, top] = [camera.screenX(scene.positions[2 * node]), camera.screenY(scene.positions[2 * node + 1])];
      const { offsetWidth: width, offsetHeight: height, style } = this.element;
      style.left = `${Math.max(left + 22 + width < camera.width ? left + 22 : left - 22 - width, 4)}px`;
      style.top = `${clamp(top + 12, 4, camera.height - height - 4)}px`;
    };
    this.element.replaceChildren(element("strong", {}, scene.names[node]));
    place();
    const timer = (this.#timer = setTimeout(async () => {
      const asked = new URLSearchParams(look.previews.map((column) => ["previewed", column]));
      for (const legend of [scene.legend, scene.sizeLegend]) asked.append("first", legend?.title ?? "");
      if (projector.isMidway) asked.set("own", "");
      const { values, image } = await ask(`graphs/${key}/nodes/${node}?${asked}`).catch(() => ({ values: [] }));
      const state = projector.isMidway && scene.legend?.entries?.find(([code]) => code === scene.paint[node]);
      if (state) values.unshift([`${scene.legend.title}, at this step`, state[1]]);
      if (timer !== this.#timer || this.element.hidden) return;
      const rows = [...(scene.ids ? [["id", scene.ids[node]]] : []), ...values].filter(([, value]) => !scene.ids || value !== scene.names[node]);
      if (image) this.element.append(picture(image));
      this.element.append(element("dl", {}, ...rows.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)])));
      place();
    }, 80));
  }
}
