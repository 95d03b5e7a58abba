// Says in the top bar whether the work is on disk.

import { pause } from "./dom.mjs";
import { ask } from "./server.mjs";

const WORDS = { saved: "Saved", saving: "Saving…", off: "Not kept" };
let [watching, again] = [false, false];

export async function watch() {
  again = true;
  if (watching) return;
  watching = true;
  const place = document.getElementById("saving");
  while (again) {
    again = false;
    const { state, problem } = await ask("saving").catch(() => ({ problem: "the server doesn't answer" }));
    place.textContent = WORDS[state] ?? `Not saved: ${problem}`;
    place.dataset.saving = state ?? "failed";
    again ||= state === "saving" || state === "failed";
    await pause(state === "failed" ? 3000 : 400);
  }
  watching = false;
}

// Someone who comes back from another window may have moved or deleted the data folder there.
window.addEventListener("focus", watch);
// Dash says nothing when a page can't be fetched, so this is where a stopped server shows.
document.addEventListener("click", (event) => /** @type {Element} */ (event.target).closest("nav") && watch());
