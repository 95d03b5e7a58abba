// Files stream to a route. Then pages/opening.py is asked to open them.

import { element, setStore } from "./dom.mjs";

/** @param {Record<string, any>} request */
const askToOpen = (request) => setStore("to-open", { ...request, stamp: `${Date.now()}` });

/** @param {File} file @param {string} kind */
function upload(file, kind) {
  const place = document.getElementById("uploading");
  const { name } = file;
  const limit = Number(place.dataset.limit);
  if (file.size > limit) {
    const [size, most] = [file.size, limit].map((bytes) => bytes.toLocaleString("en"));
    return askToOpen({ kind: "refused", name, error: `The file has ${size} bytes, and the limit is ${most}.` });
  }
  const request = new XMLHttpRequest();
  const bar = element("progress");
  const cancel = element("button", { className: "tool", onclick: () => request.abort() }, "Cancel");
  const card = element("div", { className: "job", role: "status" }, element("span", {}, `Sending ${name}…`), cancel, bar);
  place.append(card);
  request.upload.onprogress = (event) => (bar.value = event.loaded / (event.total || 1));
  request.onloadend = () => card.remove();
  request.onload = request.onerror = () => {
    const { upload, error = "The file could not be sent to the server." } = request.response ?? {};
    askToOpen(upload ? { kind, name, upload } : { kind: "refused", name, error });
  };
  request.responseType = "json";
  request.open("POST", `/api/uploads?${new URLSearchParams({ name })}`);
  request.setRequestHeader("Content-Type", "application/octet-stream");
  request.send(file);
}

/** @param {FileList} files @param {string} kind */
function receive(files, kind) {
  if (files.length === 1) upload(files[0], kind);
  else if (files.length) {
    const error = "Drop the network by itself, and then add its node table on the Data page.";
    askToOpen({ kind: "refused", name: `${files.length} files at once`, error });
  }
}

export function listen() {
  const picker = element("input", { type: "file", id: "file-picker", hidden: true, "data-kind": "file" });
  picker.onchange = () => {
    receive(picker.files, picker.dataset.kind);
    picker.value = "";
  };
  document.body.append(picker);
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-pick]");
    if (!button) return;
    picker.dataset.kind = button.dataset.pick;
    picker.click();
  });

  /** @param {DragEvent} event */
  function follow(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") receive(event.dataTransfer.files, event.target.closest("[data-pick]")?.dataset.pick ?? "file");
  }
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, follow);
}
