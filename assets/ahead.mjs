// While the user only looks, draws a chart unseen, so that their first real one needn't wait for Plotly's 4.7 MB.

import { settled } from "./changes.mjs";
import { pause } from "./dom.mjs";

const QUIET_MILLISECONDS = 500;
const SIGNS_OF_USE = ["pointermove", "pointerdown", "keydown", "wheel"];
/** Dash fetches Plotly for the first chart, and the browser compiles its code as that is drawn. */
const CHART = {
  namespace: "dash_core_components",
  type: "Graph",
  props: {
    figure: {
      data: [
        { type: "scatter", y: [0, 1] },
        { type: "heatmap", z: [[0, 1]] },
      ],
    },
    config: { displayModeBar: false },
  },
};

/** Until the page, the picture and the user are all at rest. Running Plotly's script stops the page for a moment. */
async function quiet() {
  const listening = new AbortController();
  let isInUse = true;
  for (const type of SIGNS_OF_USE)
    document.addEventListener(type, () => (isInUse = true), { capture: true, passive: true, signal: listening.signal });
  while (isInUse) {
    isInUse = false;
    await settled(QUIET_MILLISECONDS);
  }
  listening.abort();
}

async function loadWhenQuiet() {
  await quiet();
  window.dash_clientside.set_props("ahead", { children: CHART });
  while (!document.querySelector("#ahead .scatterlayer")) await pause(200);
  window.dash_clientside.set_props("ahead", { children: null });
}

/** It returns at once, or Dash would take the page for busy. */
export function prepare() {
  loadWhenQuiet();
}
