// A new graph opens on its findings, or on search if it is too large to draw, unless this browser has been told not to.

import { element } from "./dom.mjs";

const STAYS = "stays-on-data";

/** From the Data page alone: elsewhere, the user is in the middle of something. @param {{is_new?: boolean, is_replayed?: boolean, is_large?: boolean}} [opened] */
export function follow(opened) {
  if (opened?.is_replayed) document.querySelector("#page-panel").scrollTo(0, 0); // to the card of what changed
  if (opened?.is_new && !localStorage.getItem(STAYS) && document.querySelector("#to-data[data-active]"))
    document.getElementById(opened.is_large ? "to-explore" : "to-findings").click();
}

export function showPreference() {
  const box = element("input", {
    type: "checkbox",
    checked: !localStorage.getItem(STAYS),
    onchange: () => localStorage.setItem(STAYS, box.checked ? "" : "yes"),
  });
  const place = document.getElementById("opens-here");
  place.replaceChildren(element("label", { className: "hint" }, box, " Open each new graph on this page"));
}
