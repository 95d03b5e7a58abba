// A new graph opens on its findings, unless this browser has been told not to.

import { refuse } from "./changes.mjs";
import { element } from "./dom.mjs";
import { setUp } from "./teaching/views.mjs";

const STAYS = "stays-on-data";

/** From the Data page alone: elsewhere, the user is in the middle of something. @param {{is_new?: boolean, is_replayed?: boolean}} [opened] */
export function follow(opened) {
  if (opened?.is_replayed) document.querySelector(".side-panel").scrollTo(0, 0); // to the card of what changed
  if (opened?.is_new && !localStorage.getItem(STAYS) && document.querySelector("#to-data[data-active]"))
    document.getElementById("to-findings").click();
}

export function showPreference() {
  const box = element("input", {
    type: "checkbox",
    checked: !localStorage.getItem(STAYS),
    onchange: () => localStorage.setItem(STAYS, box.checked ? "" : "yes"),
  });
  const place = document.getElementById("opens-here");
  place.replaceChildren(element("label", { className: "hint" }, box, " Open each new graph on this page"));
  place.parentElement.onclick = ({ target }) => {
    const { opens, sets } = /** @type {HTMLElement} */ (target).dataset;
    if (!opens) return;
    const [page, ...tabs] = opens.split(" › ");
    setUp({ page, tabs, set: JSON.parse(sets) }).catch(refuse);
  };
}
