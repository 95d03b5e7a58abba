// Buttons with `data-does`, and the keys that work on every page.

import { change, refuse, viewer } from "./changes.mjs";
import { playDates } from "./dates.mjs";
import { download } from "./exports.mjs";
import { followLink, share } from "./teaching/links.mjs";
import { chooseOwnLesson, lessonKeys, resumeLesson, startLesson } from "./teaching/lessons.mjs";
import { presentingKeys, togglePresenting } from "./teaching/presenting.mjs";

const pageGraph = () => window.dash_component_api.getLayout("page-graph").props.data;

function moveApart() {
  const { scene, camera, wholeMargin } = viewer().stage;
  const { least, extra } = scene.radii({ width: camera.width, height: camera.height, zoom: 1 });
  const side = Math.min(camera.width, camera.height) - 2 * Math.max(wholeMargin, 40); // a floor leaves crowded graphs some slack
  return change(pageGraph(), "apart", { radii: Array.from(scene.shares.subarray(0, 50_000), (share) => Number(((least + extra * share) / side).toFixed(5))) });
}

/** The server draws it, from the same scene. */
function savePdf() {
  const { key, look, stage } = viewer();
  const { width, height, x, y, scale, zoom } = stage.camera;
  const previewed = Object.entries(look.columns).flatMap(([role, column]) => (look.previews.includes(column) ? [[`previewed ${role}`, ""]] : []));
  const asked = { suffix: ".pdf", ...look.columns, ...Object.fromEntries(previewed), width, height, x, y, scale, zoom };
  return download(key, asked, document.getElementById("uploading"));
}

const COMMANDS = {
  work: () => download(pageGraph(), { suffix: ".nodelens" }, document.getElementById("uploading")),
  report: () => download(pageGraph(), { suffix: ".html" }, document.getElementById("uploading")),
  svg: () => viewer().savePicture("svg"),
  pdf: savePdf,
  png: () => viewer().savePicture("png"),
  share: () => share(pageGraph()),
  present: togglePresenting,
  "own-lesson": chooseOwnLesson,
  "move-apart": moveApart,
  /** The clipboard's own interface needs https, which a class on one server lacks. @param {HTMLElement} summary */
  copy(summary) {
    if (summary.parentElement.open) return;
    const put = (event) => {
      event.clipboardData.setData("text/plain", summary.parentElement.querySelector("pre").textContent);
      event.preventDefault();
      summary.parentElement.dataset.copied = "";
    };
    document.addEventListener("copy", put, { once: true });
    document.execCommand("copy");
    document.removeEventListener("copy", put);
  },
};

/** @param {MouseEvent} event */
async function act({ target }) {
  const button = target.closest("[data-does], [data-lesson], [data-plays], [data-answers]");
  for (const menu of document.querySelectorAll(".menu[open]")) if (button || !menu.contains(target)) menu.open = false;
  const { does, lesson, plays } = button?.dataset ?? {};
  try {
    if (does) await COMMANDS[does](button);
    else if (lesson) await startLesson(lesson);
    else if (plays) await playDates(button);
  } catch (error) {
    refuse(error);
  }
}

/** @param {KeyboardEvent} event */
function press(event) {
  const isTyping = event.target.closest("input:not([type=range], [type=checkbox], [type=radio]), textarea, select");
  if (isTyping) return void (lessonKeys(event) && event.preventDefault()); // a presenter's remote works anywhere
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    document.getElementById(key === "y" || event.shiftKey ? "redo" : "undo").click();
  } else if (event.altKey || !(lessonKeys(event) || presentingKeys(event))) return;
  event.preventDefault();
  event.stopPropagation();
}

let listening = false;

export function listen() {
  if (listening) return;
  listening = true;
  document.addEventListener("click", act);
  document.addEventListener("keydown", press, true);
  followLink().then(resumeLesson).catch(refuse);
}
