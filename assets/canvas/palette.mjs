// The colours are declared in colours.css, which the tables share.

import * as STYLE from "./style_constants.mjs";

/** @type {Map<string, string> | null} the light theme's, while a picture is saved */
let onPaper = null;

/** @param {string} name of a CSS variable that holds a #rrggbb colour */
export const colour = (name) =>
  onPaper?.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** A saved picture is white in any theme. The page has its theme back before it is painted. @param {boolean} isOn */
export function usePaperColours(isOn) {
  const { dataset } = document.documentElement;
  const theme = dataset.mantineColorScheme;
  onPaper = null;
  if (!isOn || theme !== "dark") return;
  const numbered = ["hue", "scale", "split"].flatMap((stem) =>
    Array.from({ length: 256 }, (_, code) => `${stem}-${code}`),
  );
  dataset.mantineColorScheme = "light";
  onPaper = new Map(
    ["surface", "text", "muted", "edge", "land", "link", "accent", ...numbered].map((name) => [name, colour(name)]),
  );
  dataset.mantineColorScheme = theme;
}

/** @param {string} name @returns {number[]} red, green and blue, from 0 to 255 */
export const channels = (name) => parse(colour(name));

/** @param {string} text as #rrggbb */
const parse = (text) => [1, 3, 5].map((at) => parseInt(text.slice(at, at + 2), 16));

/** @param {ArrayLike<number>} channels */
const hex = (channels) =>
  `#${Array.from(channels, (channel) => Math.round(channel).toString(16).padStart(2, "0")).join("")}`;

/** @param {string} from @param {string} to @param {number} share of the way */
export function mixed(from, to, share) {
  const end = parse(to);
  return hex(parse(from).map((channel, at) => channel + share * (end[at] - channel)));
}

/** A file's own colour is shaded where it would vanish in the background. @param {Legend} legend @param {number} code */
export function hue(legend, code) {
  const own = legend?.colours?.[code];
  if (!own) return colour(`hue-${code}`);
  const given = parse(own);
  const surface = channels("surface");
  if (given.some((channel, at) => Math.abs(channel - surface[at]) > STYLE.LEAST_CONTRAST)) return own;
  return mixed(own, colour("text"), STYLE.SHADING);
}

/** @param {Legend | null} legend */
const scaleStops = (legend) => [0, 1, 2, 3, 4, 5, 6].map((stop) => `${legend?.stops ?? "scale"}-${stop}`);

/** The colour of each of the 256 codes, as RGBA. @param {Legend | null} legend */
export function palette(legend) {
  const stops = scaleStops(legend).map(channels);
  const table = new Uint8Array(4 * 256).fill(255);
  for (let code = 0; code < 256; code++) {
    if (legend?.kind === "scale" && code <= STYLE.TOP_OF_SCALE) {
      const place = (code / STYLE.TOP_OF_SCALE) * (stops.length - 1);
      const below = Math.min(Math.floor(place), stops.length - 2);
      table.set(
        stops[below].map((low, channel) => low + (place - below) * (stops[below + 1][channel] - low)),
        4 * code,
      );
    } else if (hue(legend, code)) table.set(parse(hue(legend, code)), 4 * code);
  }
  return table;
}

/** The same as #rrggbb. @param {Legend | null} legend */
export function hexColours(legend) {
  const table = palette(legend);
  return Array.from({ length: 256 }, (_, code) => hex(table.subarray(4 * code, 4 * code + 3)));
}

/**
 * Colours at even steps along a scale's ramp. Under a filter, it runs only through those that are in use.
 * @param {Legend} legend @param {number} count @returns {string[]}
 */
export function rampColours(legend, count) {
  const [first, last] = legend.stretch ?? [0, STYLE.TOP_OF_SCALE];
  const hues = hexColours(legend);
  return Array.from({ length: count }, (_, step) => hues[Math.round(first + ((last - first) * step) / (count - 1))]);
}
