import { element, pause, setStore, targetOf } from "../dom.mjs";
import { ask, tell } from "../server.mjs";
import { camera, film, folder } from "./feeds.mjs";

/** @typedef {{box: number[], name: string | null, number: number}} Face as from workspace/learning/faces.py */

const REDRAW_MILLISECONDS = 1500;

/** Shows a feed with a box around each face, and lets the user name one. */
class Studio {
  screen = element("canvas", { role: "img", "aria-label": "The latest picture" });
  boxes = element("div", { className: "boxes" });
  frame = element("div", { className: "picture", hidden: true }, this.screen, this.boxes);
  status = element("p", { className: "hint", role: "status" }, "The camera is off.");
  problem = element("p", { className: "problem", role: "alert", hidden: true });
  /** The last that were found. The detector misses a frame now and then, and a name mustn't be lost on it. @type {Face[]} */
  faces = [];
  /** The middle of the face that the user pointed at, as shares of the picture. @type {number[] | null} */
  pointed = null;
  /** The name that the box is correcting, in place of naming a face. @type {string | null} */
  corrected = null;
  /** @type {{stopped: boolean, paused: boolean, ended?: Promise<void>} | null} */
  run = null;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
    const button = (label, onclick, more = {}) =>
      element("button", { className: "tool", type: "button", onclick, ...more }, label);
    const picker = (id, more, feed) => {
      const input = element("input", { type: "file", id, hidden: true, ...more });
      input.onchange = () => {
        if (input.files.length) this.start(feed([...input.files]));
        input.value = "";
      };
      return input;
    };
    const shares = Object.entries({ nobody: 0, "a quarter": 0.25, half: 0.5 });
    const strangers = element(
      "select",
      {},
      ...shares.map(([label, value]) => element("option", { value, selected: value === 0.25 }, label)),
    );
    const videos = picker("face-video", { accept: "video/*" }, ([file]) => film(this.screen, file));
    const folders = picker("face-folder", { webkitdirectory: true }, (files) =>
      folder(this.screen, files, Number(strangers.value)),
    );
    this.pauser = button("Pause", () => this.#mark({ paused: !this.run.paused }), { disabled: true });
    this.stopper = button("Stop", () => this.stop(), { disabled: true });
    this.name = element("input", { type: "text", placeholder: "A name", "aria-label": "A name" });
    this.namer = button("Name this face", null, { type: "submit", disabled: true });
    const onsubmit = (event) => {
      event.preventDefault();
      this.#trying(() => (this.corrected === null ? this.#nameChosen() : this.#rename()));
    };
    this.name.addEventListener("keydown", ({ key }) => key === "Escape" && this.#correct(null));
    host.parentElement.addEventListener("click", (event) => {
      const renames = targetOf(event).closest("[data-renames]");
      if (renames) this.#correct(renames.dataset.renames);
    });
    const sources = [
      button("Start the camera", () => this.start(camera(this.screen))),
      button("Open a video", () => videos.click()),
      button("Open a folder", () => folders.click()),
    ];
    host.append(
      element(
        "div",
        { className: "row sources" },
        ...sources,
        button("Forget everything", () => this.#trying(() => this.#forget())),
      ),
      this.problem,
      element("div", { className: "screen" }, this.frame),
      element("form", { className: "row naming", onsubmit }, this.name, this.namer, this.pauser, this.stopper),
      this.status,
      element(
        "label",
        { className: "hint saving" },
        "With a subfolder for each person, one picture names each. Leave unnamed: ",
        strangers,
      ),
      videos,
      folders,
    );
  }

  /** @param {() => Promise<any>} work */
  async #trying(work) {
    this.problem.hidden = true;
    await work().catch((error) => this.#complain(error.message));
    this.#redraw();
  }

  /** @param {string} textContent */
  #complain(textContent) {
    Object.assign(this.problem, { hidden: false, textContent });
  }

  #redraw() {
    this.drawn = Date.now();
    if (this.host.isConnected) setStore("faces-changed", this.drawn);
  }

  /** @param {object} change to the run */
  #mark(change) {
    const { paused, stopped } = Object.assign(this.run, change);
    this.pauser.textContent = paused && !stopped ? "Go on" : "Pause";
    this.pauser.disabled = this.stopper.disabled = stopped;
    this.host.dataset.running = `${!stopped}`;
  }

  async stop() {
    if (this.run) this.#mark({ stopped: true });
    await this.run?.ended;
  }

  /** @param {import("./feeds.mjs").Feed} feed */
  async start(feed) {
    await this.stop();
    const run = (this.run = { stopped: false, paused: false, ended: undefined });
    this.#mark({});
    run.ended = this.#trying(() => this.#follow(feed, run)).then(() => {
      this.#mark({ stopped: true });
      this.status.textContent = "Stopped. The camera is off.";
    });
  }

  /** Leaving the loop ends the feed, which turns the camera off. @param {import("./feeds.mjs").Feed} feed @param {any} run */
  async #follow(feed, run) {
    const goesOn = () => !run.stopped && this.host.isConnected;
    let skipped = 0;
    for await (const { picture, person, names, progress = "The camera is on." } of feed) {
      if (!goesOn()) break;
      this.status.textContent = progress;
      const isRaw = picture instanceof File;
      const query = new URLSearchParams({
        person: person ?? "",
        ...(names && { names: "" }),
        ...(isRaw && { echo: "" }),
      });
      try {
        const { faces, echo } = await ask(`faces/pictures?${query}`, { method: "POST", body: picture });
        if (echo) await this.#draw(echo);
        this.#show(faces);
      } catch (error) {
        if (!isRaw) throw error;
        this.#complain(`Skipped ${picture.name}${skipped++ ? ` and ${skipped - 1} more` : ""}. ${error.message}`);
      }
      if (Date.now() - (this.drawn ?? 0) > REDRAW_MILLISECONDS) this.#redraw();
      while (run.paused && goesOn()) await pause(100);
      if (!goesOn()) break;
    }
  }

  /** @param {string} src of a picture */
  async #draw(src) {
    const image = element("img", { src });
    await image.decode();
    Object.assign(this.screen, { width: image.width, height: image.height }).getContext("2d").drawImage(image, 0, 0);
  }

  /** The face nearest to where the user pointed, or else the largest. */
  get chosen() {
    const far = (/** @type {Face} */ { box: [left, top, width, height] }) =>
      Math.hypot(left + width / 2 - this.pointed[0], top + height / 2 - this.pointed[1]);
    return this.pointed ? this.faces.toSorted((one, other) => far(one) - far(other))[0] : this.faces[0];
  }

  /** @param {Face[]} faces */
  #show(faces) {
    if (faces.length) this.faces = faces;
    this.frame.hidden = false;
    this.frame.style.setProperty("--aspect", this.screen.width / this.screen.height);
    this.namer.disabled = !this.faces.length && this.corrected === null;
    const boxOf = (face) => {
      const [left, top, width, height] = face.box;
      const choose = () => {
        this.pointed = [left + width / 2, top + height / 2];
        if (this.corrected !== null) this.#correct(null);
        this.#show(this.faces);
      };
      const style = `left: ${100 * left}%; top: ${100 * top}%; width: ${100 * width}%; height: ${100 * height}%`;
      const properties = {
        style,
        className: face.name === null ? "" : "known",
        "aria-pressed": face === this.chosen,
        onpointerdown: choose,
        onclick: choose,
      };
      return element("button", properties, element("span", {}, face.name ?? "unknown"));
    };
    this.boxes.replaceChildren(...faces.map(boxOf));
  }

  async #nameChosen() {
    const face = this.chosen;
    face.name = (await tell(`faces/${face.number}/name?${new URLSearchParams({ name: this.name.value })}`)).name;
    this.name.value = "";
    this.#show(this.faces);
  }

  /** Puts a name in the box to be corrected, or with null goes back to naming faces. @param {string | null} name */
  #correct(name) {
    this.corrected = name;
    this.name.value = name ?? "";
    this.namer.textContent = name === null ? "Name this face" : "Correct the name";
    this.namer.disabled = name === null && !this.faces.length;
    if (name !== null) this.name.select();
  }

  async #rename() {
    const old = this.corrected;
    const { name } = await tell(`faces/rename?${new URLSearchParams({ old, name: this.name.value })}`);
    for (const face of this.faces) if (face.name === old) face.name = name;
    this.#correct(null);
    if (this.faces.length) this.#show(this.faces);
  }

  async #forget() {
    await this.stop();
    this.#correct(null);
    await tell("faces/forget");
    this.#show((this.faces = []));
    this.screen.width = 1;
    this.frame.hidden = true;
    this.status.textContent = "Everything is forgotten. The camera is off.";
  }
}

export function mount() {
  const host = document.getElementById("studio");
  if (host) host.studio ??= new Studio(host);
}
