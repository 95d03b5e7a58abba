// Files stream to a route. Then pages/opening.py is asked to open them.

import { element, setStore, targetOf } from "./dom.mjs";
import { jobCard } from "./jobs.mjs";

/** @param {File} file @param {HTMLElement} place @returns {Promise<string>} the server's key for it */
function upload(file, place) {
  const request = new XMLHttpRequest();
  const card = jobCard(`Sending ${file.name}…`, () => request.abort());
  place.append(card);
  request.upload.onprogress = (event) => (card.lastChild.value = event.loaded / (event.total || 1));
  request.responseType = "json";
  request.open("POST", `api/uploads?${new URLSearchParams({ name: file.name })}`);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.send(file);
  return new Promise((resolve, reject) => {
    request.onabort = () => reject(new Error("Sending was cancelled."));
    request.onload = request.onerror = () => {
      const {
        upload,
        error = `${file.name} didn't arrive. The connection broke, or the server's disk is full. Nothing has changed.`,
      } = request.response ?? {};
      upload ? resolve(upload) : reject(new Error(error));
    };
  }).finally(() => card.remove());
}

/** @param {File[]} files @param {DOMStringMap} limits */
function checkLimits(files, limits) {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > Number(limits.bytes))
    throw new Error(`That is ${size.toLocaleString("en")} bytes, and ${limits.bytesRefusal}.`);
  if (files.length > Number(limits.files))
    throw new Error(`That is ${files.length} files, and ${limits.filesRefusal}.`);
}

/** Files that come together make one graph. @param {File[]} files @param {string} kind */
async function receive(files, kind) {
  if (!files.length) return;
  const place = document.getElementById("uploading");
  const request = {
    kind,
    name: files.length > 3 ? `${files.length} files` : files.map(({ name }) => name).join(", "),
    uploads: [],
  };
  request.graph = window.dash_component_api.getLayout("graph").props.value;
  try {
    checkLimits(files, place.dataset);
    for (const file of files) request.uploads.push(await upload(file, place));
  } catch (error) {
    Object.assign(request, { kind: "refused", error: error.message });
  }
  setStore("to-open", { ...request, stamp: `${Date.now()}` });
}

/** A folder stands for the files in it. @param {DataTransfer} transfer @returns {Promise<File[]>} */
async function droppedFiles(transfer) {
  const files = [...transfer.files];
  const entries = [...transfer.items].filter(({ kind }) => kind === "file").map((item) => item.webkitGetAsEntry());
  const found = await Promise.all(
    files.map((file, at) => (entries[at]?.isDirectory ? filesIn(/** @type {any} */ (entries[at])) : [file])),
  );
  return found.flat();
}

/** In the order of their names. @param {FileSystemDirectoryEntry} folder @returns {Promise<File[]>} */
async function filesIn(folder) {
  const reader = folder.createReader();
  const listed = [];
  // A reader gives its entries in batches, and then an empty one.
  for (let batch; (batch = await new Promise((done, failed) => reader.readEntries(done, failed))).length; )
    listed.push(...batch);
  const paperwork = new RegExp(document.getElementById("uploading").dataset.paperwork, "i");
  const entries = listed.filter((entry) => entry.isFile && !paperwork.test(entry.name));
  entries.sort((one, other) => (one.name < other.name ? -1 : 1));
  return Promise.all(entries.map((entry) => new Promise((done, failed) => entry.file(done, failed))));
}

export function listen() {
  const picker = element("input", {
    type: "file",
    id: "file-picker",
    hidden: true,
    multiple: true,
    "data-kind": "file",
  });
  picker.onchange = () => {
    receive([...picker.files], picker.dataset.kind);
    picker.value = "";
  };
  document.body.append(picker);
  document.addEventListener("click", (event) => {
    const button = targetOf(event).closest("[data-pick]");
    if (!button) return;
    picker.dataset.kind = button.dataset.pick;
    picker.click();
  });

  /** @param {DragEvent} event */
  function follow(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
    const kind = targetOf(event).closest("[data-pick]")?.dataset.pick ?? "file";
    if (event.type === "drop") droppedFiles(event.dataTransfer).then((files) => receive(files, kind));
  }
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, follow);
}

/** The menu that answers the preview's message may lie below the dialog's edge. */
export function showMenuInDoubt() {
  requestAnimationFrame(() =>
    document.querySelector(".import-options [aria-invalid=true]")?.scrollIntoView({ block: "center" }),
  );
}

/** A message about the last request goes with its page. One that still runs keeps its progress and its Cancel.
 * @param {string} _path @param {string} _graph @param {object | null} request */
export function forgetRequest(_path, _graph, request) {
  const isRunning = document.querySelector("#opening [data-state=running]");
  return request && !isRunning ? null : window.dash_clientside.no_update;
}

/** The request may come from a tool, or from far down the page. @param {object | null} status */
export function showStatus(status) {
  if (status) document.getElementById("page-panel").scrollTo(0, 0);
}
