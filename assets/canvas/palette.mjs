// The colours are declared in colours.css, which the tables share.

const TOP_OF_SCALE = 253;

/** @param {string} name of a CSS variable that holds a #rrggbb colour */
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @param {string} name @returns {number[]} red, green and blue, from 0 to 255 */
export const channels = (name) => [1, 3, 5].map((at) => parseInt(colour(name).slice(at, at + 2), 16));

export const scaleStops = () => [0, 1, 2, 3, 4, 5, 6].map((stop) => `scale-${stop}`);

/** The colour of each of the 256 codes, as RGBA. @param {{kind: string} | null} legend */
export function palette(legend) {
  const stops = scaleStops().map(channels);
  const table = new Uint8Array(4 * 256).fill(255);
  for (let code = 0; code < 256; code++) {
    if (legend?.kind === "scale" && code <= TOP_OF_SCALE) {
      const place = (code / TOP_OF_SCALE) * (stops.length - 1);
      const below = Math.min(Math.floor(place), stops.length - 2);
      table.set(stops[below].map((low, channel) => low + (place - below) * (stops[below + 1][channel] - low)), 4 * code);
    } else if (colour(`hue-${code}`)) table.set(channels(`hue-${code}`), 4 * code);
  }
  return table;
}
