// Large type, with the controls folded away. teaching.css does the most.

import { viewer } from "../changes.mjs";
import { element, targetOf } from "../dom.mjs";

const { classList } = document.documentElement;
const KEYS = "Space plays · ← → step · C shows the controls · Esc ends";

export function togglePresenting() {
  const isOn = classList.toggle("presenting");
  classList.remove("with-controls");
  document.getElementById("present-keys")?.remove();
  if (isOn) document.getElementById("saving").before(element("span", { id: "present-keys", className: "hint" }, KEYS));
  document.querySelector(":focus")?.blur(); // or Space would press this button again
  viewer().stage?.change("positions");
}

/** @param {KeyboardEvent} event @returns {boolean} whether the key was one of these */
export function presentingKeys(event) {
  const [{ key }, target] = [event, targetOf(event)];
  if (!classList.contains("presenting")) return false;
  const { player } = viewer().projector;
  // A lesson keeps its own button in focus, which must not take the key from the player.
  if (key === " " && target.closest("button, summary, input") && !target.closest("#lesson, .player")) return false;
  const ofPlayer = {
    " ": () => player.toggle.click(),
    ArrowLeft: () => player.step(-1),
    ArrowRight: () => player.step(1),
  };
  const action = {
    ...(player.element.hidden ? {} : ofPlayer),
    c: () => classList.toggle("with-controls"),
    Escape: togglePresenting,
  }[key];
  action?.();
  return Boolean(action);
}
