// Keeps the cards of components/frame/job_card.py up to date, and redraws a panel when its job ends.

import { element, pause, setStore, targetOf } from "./dom.mjs";
import { reportPanels } from "./panels.mjs";
import { ask, tell } from "./server.mjs";

/** A card for work that the browser itself follows. Its last child is the bar. @param {string} title @param {() => void} cancel */
export function jobCard(title, cancel) {
  const button = element("button", { className: "tool", onclick: cancel }, "Cancel");
  const marks = { className: "job", role: "status", "data-state": "running" };
  return element("div", marks, element("span", {}, title), button, element("progress"));
}

/** @param {HTMLElement} card */
function wake(card) {
  if (card.isConnected) setStore(`${card.closest(".panel-slot").id}-wake`, Date.now());
}

/** @param {MouseEvent} event */
async function act(event) {
  if (targetOf(event).closest("[data-clears]")) setStore("selection", null);
  const button = targetOf(event).closest("[data-job] [data-action]");
  if (!button) return;
  const card = button.closest("[data-job]");
  await tell(`jobs/${card.dataset.job}/${button.dataset.action}`);
  wake(card);
}

export function watch() {
  document.addEventListener("click", act);
  poll();
  reportPanels();
}

async function poll() {
  const woken = new Set();
  for (;;) {
    await pause(50);
    for (const card of document.querySelectorAll('[data-job][data-state="running"]')) {
      if (!card.isConnected) continue; // its panel was redrawn while another job was asked about
      const id = card.dataset.job;
      const mark = `${id} ${card.closest(".panel-slot").id}`;
      if (woken.has(mark)) continue;
      const job = await ask(`jobs/${id}?wait`).catch(() => pause(3000));
      if (!job || card.dataset.job !== id) continue;
      const bar = card.querySelector("progress");
      if (job.state !== "running") {
        woken.add(mark);
        wake(card);
      } else if (job.fraction) bar?.setAttribute("value", job.fraction);
      else bar?.removeAttribute("value");
    }
  }
}
