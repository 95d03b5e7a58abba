// A drag over one of the Filter tool's histograms chooses a range of its bars.

import { clamp, setStore } from "./dom.mjs";

/** @param {PointerEvent} press */
export function dragOverHistogram(press) {
  const histogram = /** @type {HTMLElement} */ (press.target).closest(".histogram");
  if (!(histogram instanceof HTMLElement) || press.button) return;
  const [bars, { left, width }] = [[...histogram.children], histogram.getBoundingClientRect()];
  /** @param {PointerEvent} event */
  const barAt = (event) => clamp(Math.floor((bars.length * (event.clientX - left)) / width), 0, bars.length - 1);
  /** @param {PointerEvent} event */
  const mark = (event) => {
    const [low, high] = [barAt(press), barAt(event)].sort((one, other) => one - other);
    for (const [place, bar] of bars.entries()) bar.classList.toggle("outside", place < low || place > high);
    return [low, high];
  };
  histogram.setPointerCapture(press.pointerId);
  histogram.onpointermove = mark;
  histogram.onpointerup = (event) => {
    const [places, { adds, slider }] = [mark(event), histogram.dataset];
    histogram.onpointermove = histogram.onpointerup = null;
    if (adds) setStore("dragged-range", { choice: adds, places });
    else window.dash_clientside.set_props({ filter: Number(slider), field: "places" }, { value: places });
  };
}
