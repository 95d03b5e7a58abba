// The Data page's Download button. The server writes the file as a job, with the look that the view has now.

import { element, pause } from "./dom.mjs";
import { jobCard } from "./jobs.mjs";
import { tell } from "./server.mjs";

/** @param {HTMLButtonElement} button */
async function save(button) {
  const { viewer } = document.getElementById("canvas");
  const place = document.getElementById("exporting");
  const look = document.getElementById("export-view").checked ? viewer.look.columns : {};
  const asked = new URLSearchParams({ suffix: document.getElementById("export-format").value, ...look, stamp: Date.now() });
  const path = `graphs/${button.dataset.graph}/export?${asked}`;
  let job = null;
  const card = jobCard("Writing the file…", () => job && tell(`jobs/${job.id}/cancel`));
  place.replaceChildren(card);
  button.disabled = true;
  try {
    while ((job = (await tell(path)).waitingFor)?.state === "running") {
      if (job.fraction) card.lastChild.value = job.fraction;
      await pause(100);
    }
    if (!job) element("a", { href: `/api/${path}`, download: "" }).click();
    card.remove();
  } catch (error) {
    place.replaceChildren(element("div", { className: "problem", role: "alert" }, error.message));
  }
  button.disabled = false;
}

export function listen() {
  document.addEventListener("click", ({ target }) => target.closest("#export") && save(target.closest("#export")));
}
