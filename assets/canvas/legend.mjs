import { element, readable, readableEnds } from "../dom.mjs";
import { rampColours } from "./palette.mjs";
import * as STYLE from "./style_constants.mjs";

/** @param {Legend} legend */
export const scaleNote = (legend) =>
  [legend.scale !== "linear" && `${legend.scale} scale`, legend.clipped && "clipped"].filter(Boolean).join(", ");

/** @param {Legend} legend of sizes */
export const sizeNote = (legend) =>
  `size: ${legend.title}, ${readableEnds(legend).join(" to ")}${legend.clipped ? ", clipped" : ""}`;

/** @param {import("./scene.mjs").Scene} scene */
export const backboneNote = ({ drawn, m }) =>
  drawn.edges && `backbone: ${drawn.edges.length.toLocaleString("en")} of ${m.toLocaleString("en")} edges`;

/** @param {import("./scene.mjs").Scene} scene */
export function sampleNote({ m }) {
  const [most, all] = [STYLE.MOST_HAIRLINES, m].map((count) => count.toLocaleString("en"));
  return m > STYLE.MOST_HAIRLINES && `a random ${most} of ${all} edges`;
}

/** @param {number} code @param {string} [own] a file's colour */
const swatch = (code, own) =>
  element("span", { className: "swatch", style: `background: ${own ?? `var(--hue-${code})`}` });

/** @param {...(Node | string)} parts */
const note = (...parts) => element("span", { className: "note" }, ...parts);

/** A lesson hides these while it asks. @param {string} text */
const numbers = (text) => element("span", { className: "numbers" }, text);

/** @param {Legend} legend @param {number | null} [isolated] @param {(code: number) => void} [isolate] only nodes can be */
function colourItems(legend, isolated, isolate) {
  const items = legend ? [element("strong", {}, legend.title)] : [];
  if (legend?.kind === "scale") {
    const gradient = `linear-gradient(to right, ${rampColours(legend, 13)})`;
    const ramp = element("span", { className: "ramp", style: `background: ${gradient}` });
    const [low, high] = readableEnds(legend);
    items.push(element("span", {}, numbers(low), ramp, numbers(high)), note(scaleNote(legend)));
    if (legend.missing) items.push(element("span", {}, swatch(255), "no value"));
  }
  for (const [code, name, count] of legend?.entries ?? []) {
    const title = `${name}${count ? `: ${readable(count)} ${count === 1 ? "node" : "nodes"}` : ""}. Click to isolate.`;
    const properties = isolate && { title, "aria-pressed": code === isolated, onclick: () => isolate(code) };
    items.push(
      element(isolate ? "button" : "span", properties, swatch(code, legend.colours?.[code]), element("span", {}, name)),
    );
  }
  return legend?.note ? [...items, note(legend.note)] : items;
}

/**
 * @param {import("./scene.mjs").Scene} scene
 * @param {number | null} isolated a colour code
 * @param {(code: number) => void} isolate
 * @returns {HTMLElement[]}
 */
export function legendItems({ legend, edgeLegend, sizeLegend, words, details, unplacedNote }, isolated, isolate) {
  const items = [...colourItems(legend, isolated, isolate), ...colourItems(edgeLegend)];
  for (const [className, word] of Object.entries(words))
    if (word) items.push(note(element("span", { className }), word));
  items.push(...details.notes.map((text) => note(text)));
  if (unplacedNote) items.push(note(unplacedNote));
  if (sizeLegend) items.push(note(numbers(sizeNote(sizeLegend))));
  return items;
}
