// What the search box finds besides nodes: the places of pages/places.py, columns, and the top bar's commands.

import { refuse, viewer } from "./changes.mjs";
import { ask } from "./server.mjs";
import { setUp } from "./teaching/views.mjs";

/** @typedef {import("./canvas/search.mjs").Command} Command */

const OUTLINE_MILLISECONDS = 2500;

/** Unfolds a control, and outlines it for a moment. @param {string} label */
function pointAt(label) {
  const candidates = document.querySelectorAll(":is(#page, #tool-panel) :is([aria-label], label, button, h2)");
  const found = [...candidates].find(
    (one) =>
      (one.ariaLabel ?? one.textContent) === label && !one.closest('[hidden], [role=tabpanel][style*="display: none"]'),
  );
  if (!found) return;
  for (let fold = found.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  const control = found.closest(".control") ?? found;
  control.scrollIntoView({ block: "center" });
  control.classList.add("found");
  setTimeout(() => control.classList.remove("found"), OUTLINE_MILLISECONDS);
}

/** @param {{text: string, page: string, tabs: string[], is_control: boolean}} place @returns {Command} */
function going({ text, page, tabs, is_control }) {
  const where = [page, ...tabs].filter((name) => is_control || name !== text).join(" › ") || "open";
  const isDemonstration = Boolean(document.querySelector(`#teach #to-${page.toLowerCase()}`));
  return {
    text,
    where,
    isDemonstration,
    act: () => setUp({ page, tabs }).then(() => is_control && pointAt(text), refuse),
  };
}

/** @returns {Promise<Command[]>} */
export async function listCommands() {
  const { key, toolbar, look } = viewer();
  const { places } = await ask(`graphs/${key}/places`);
  const dressing = ["colour", "size"].flatMap((role) =>
    [...toolbar[role].options].slice(1).map(({ text, value }) => ({
      text: `${role === "size" ? "Size" : "Colour"} by ${text}`,
      where: "picture",
      act: () => look.choose(role, value),
    })),
  );
  const buttons = [
    ...document.querySelectorAll(
      "#exports button, .top-bar > button, .canvas-toolbar > button:not([hidden]), .canvas-zoom button",
    ),
  ];
  const pressing = buttons.map((/** @type {HTMLElement} */ button) => {
    const isExport = Boolean(button.closest("#exports"));
    const text = isExport
      ? `Export: ${button.firstChild.textContent}`
      : (button.ariaLabel ?? (button.textContent || button.title));
    return { text, where: "command", act: () => button.click() };
  });
  const [pages, controls] = [false, true].map((isControl) =>
    places.filter((place) => place.is_control === isControl).map(going),
  );
  return [...pages, ...dressing, ...pressing, ...controls];
}
