// components/frame/tabs.py leaves a tab with many forms undrawn at first. This has it drawn once it may be opened.

import { targetOf } from "./dom.mjs";

/** From then on all tabs stay drawn, since Dash would draw one anew without what was entered. @param {Event} event */
function drawAll(event) {
  const tabs = targetOf(event).closest?.("[role=tab]")?.closest(".mantine-Tabs-root");
  if (tabs?.hasAttribute("data-draws-late")) window.dash_clientside.set_props(tabs.id, { keepMounted: true });
}

export function watch() {
  // These are captured, so that they come before the tab changes.
  for (const type of ["click", "keydown"]) document.addEventListener(type, drawAll, true);
}
