// Downloads that the server writes as a job.

import { element, pause, query, targetOf } from "./dom.mjs";
import { jobCard } from "./jobs.mjs";
import { tell } from "./server.mjs";

/** @param {string} key of the graph @param {Record<string, string>} asked @param {HTMLElement} place for progress and problems */
export async function download(key, asked, place) {
  const path = `graphs/${key}/export?${query({ ...asked, stamp: Date.now() })}`;
  let job = null;
  const card = jobCard("Writing the file…", () => job && tell(`jobs/${job.id}/cancel`));
  // The cards of other exports stay, as those are still being written.
  for (const message of place.querySelectorAll(":scope > :not(.job)")) message.remove();
  place.append(card);
  const notify = (/** @type {string} */ text) =>
    place.append(element("p", { className: "notice", role: "status" }, text));
  try {
    let answer = await tell(path);
    while ((job = answer.waitingFor)?.state === "running") {
      if (job.fraction) card.lastChild.value = job.fraction;
      await pause(100);
      answer = await tell(path);
    }
    if (job) notify(`The export as ${asked.suffix} was cancelled.`);
    else element("a", { href: `api/${path}`, download: "" }).click();
    if (answer.note) notify(answer.note);
  } catch (error) {
    place.append(element("div", { className: "problem", role: "alert" }, error.message));
  }
  card.remove();
}

/** The Data page's, with the look that the view has now. @param {HTMLButtonElement} button */
async function save(button) {
  const look = document.getElementById("export-view").checked
    ? document.getElementById("canvas").viewer.look.columns
    : {};
  const rows = document.getElementById("export-edges")?.checked ? { rows: "edges" } : {};
  button.disabled = true;
  await download(
    button.dataset.graph,
    { suffix: document.getElementById("export-format").value, ...look, ...rows },
    document.getElementById("exporting"),
  );
  button.disabled = false;
}

/** Says what the chosen format can't hold of the records. */
function showRemarks() {
  const suffix = document.getElementById("export-format").value;
  for (const remark of document.querySelectorAll(".saving [data-suffix]"))
    remark.hidden = remark.dataset.suffix !== suffix;
}

export function listen() {
  document.addEventListener("change", (event) => targetOf(event).id === "export-format" && showRemarks());
  document.addEventListener(
    "click",
    (event) => targetOf(event).closest("#export") && save(document.getElementById("export")),
  );
}
