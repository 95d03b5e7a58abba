// A box tells the server of its text only once typing has paused. What is saved must hold that text.

import { pause, targetOf } from "./dom.mjs";

/** Longer than any box waits. */
const LONGEST_WAIT_MILLISECONDS = 750;
let typedAt = -Infinity;

/** Resolves once the server has all that was typed. */
export async function typingArrived() {
  const sinceTyping = () => performance.now() - typedAt;
  if (typedAt === -Infinity) return;
  while (sinceTyping() < LONGEST_WAIT_MILLISECONDS) await pause(50);
  // One callback may set off the next, so a single look at a calm page is not enough.
  let calmLooks = 0;
  while (calmLooks < 4) {
    await pause(25);
    calmLooks = document.querySelector("._dash-loading-callback") ? 0 : calmLooks + 1;
  }
}

/** A box that goes with its page never tells of its last text, so a title does so when it is left. @param {FocusEvent} event */
function sendCaption(event) {
  const { id, value } = targetOf(event);
  if (id?.startsWith?.('{"caption"')) window.dash_clientside.set_props(JSON.parse(id), { value });
}

export function watchTyping() {
  document.addEventListener("input", () => (typedAt = performance.now()), true);
  document.addEventListener("focusout", sendCaption);
}
