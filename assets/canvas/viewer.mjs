import { element, pause } from "../dom.mjs";
import { ask, tell } from "../server.mjs";
import { listenToGestures } from "./gestures.mjs";
import { HoverCard } from "./hover_card.mjs";
import { legendItems } from "./legend.mjs";
import { savePicture } from "./picture.mjs";
import { Player } from "./player.mjs";
import { Scene } from "./scene.mjs";
import { followLayout } from "./settling.mjs";
import { Stage } from "./stage.mjs";
import { Status } from "./status.mjs";
import { Toolbar } from "./toolbar.mjs";

/** @typedef {{kind: string, key: any, row?: boolean}} Selection `row` if it was made in a table */
/** @typedef {Record<string, any> & {stamp: string}} Request as in components/canvas.py */

/** The network view: it loads a graph, and turns the page's requests and the user's actions into a scene. */
export class Viewer {
  /** @type {Selection | null} */
  #selection = null;
  /** @type {Request[]} */
  #requests = [];
  /** The stamps of the requests that have been acted on. */
  #served = new Set();
  /** @type {Map<string, AbortController>} */
  #tasks = new Map();
  /** @type {number | null} the colour code chosen in the legend */
  #isolated = null;
  #recording = null;
  #loaded = false;
  /** For each graph, the columns that the user chose. A page may show others while it is open. */
  #chosen = new Map();
  #look = { colour: "", size: "" };

  /** @param {HTMLElement} host @param {(store: string, data: any) => void} emit */
  constructor(host, emit) {
    this.emit = emit;
    this.status = new Status();
    this.card = new HoverCard();
    this.player = new Player((frame) => this.#showFrame(frame));
    this.legend = element("div", { className: "legend" });
    const about = "The network. Arrow keys pan, + and − zoom, 0 fits, and Escape ends the selection.";
    const area = element("div", { className: "stage", tabIndex: 0, role: "application", "aria-label": about });
    area.append(this.status.element, this.card.element);
    host.append(area);
    try {
      this.stage = new Stage(area);
    } catch (error) {
      this.status.failed("graph", error);
      return;
    }
    this.toolbar = new Toolbar(this);
    area.append(this.toolbar.zoom);
    host.prepend(this.toolbar.element);
    host.append(this.player.element, this.legend);
    listenToGestures(this.stage, {
      click: (...where) => this.#click(...where),
      hover: (...where) => this.#hover(...where),
      mayDrag: () => !this.#tasks.has("layout"),
      dropped: (node) => this.#keepPosition(node),
      escape: () => this.#select(null),
    });
  }

  /** Whether all that was asked for is on screen. */
  get idle() {
    return !this.#tasks.size && (this.stage?.idle ?? true);
  }

  /** @param {string} key @param {Selection | null} selection @param {Request[]} requests */
  update(key, selection, requests) {
    if (!this.stage) return;
    const isNew = JSON.stringify(selection) !== JSON.stringify(this.#selection);
    [this.#selection, this.#requests] = [selection, requests];
    if (key !== this.key) this.#open(key);
    else if (this.#loaded) this.#apply(isNew);
  }

  /** Run the newest task of a topic, and show why if it fails. @param {string} topic @param {(signal: AbortSignal) => Promise<void>} work */
  async #run(topic, work) {
    this.#tasks.get(topic)?.abort();
    const task = new AbortController();
    this.#tasks.set(topic, task);
    try {
      await work(task.signal);
      if (!task.signal.aborted) this.status.clear(topic);
    } catch (error) {
      if (!task.signal.aborted) this.status.failed(topic, error);
    }
    if (this.#tasks.get(topic) === task) this.#tasks.delete(topic);
  }

  /** Ask about the graph until the answer is there. @param {string} topic @param {string} path @param {AbortSignal} signal */
  async #fetch(topic, path, signal) {
    for (;;) {
      const answer = await ask(`graphs/${this.key}/${path}`);
      signal.throwIfAborted();
      if (!answer.waitingFor) return answer;
      this.status.waiting(topic, { title: answer.waitingFor.title });
      await pause(100);
    }
  }

  /** @param {string} key */
  async #open(key) {
    [this.key, this.#loaded] = [key, false];
    for (const task of this.#tasks.values()) task.abort();
    this.status.clear();
    this.player.load([]);
    this.#recording = this.#isolated = null;
    this.stage.show(new Scene({ names: [], ends: new Uint32Array() }));
    await this.#run("graph", async (signal) => {
      const topology = await this.#fetch("graph", "topology", signal);
      if (!this.#chosen.has(key)) this.#chosen.set(key, { colour: topology.colour, size: topology.size });
      this.#look = { colour: null, size: null };
      this.stage.show(new Scene(topology));
      this.toolbar.asInFile.hidden = !topology.hasPositions;
      this.#followLayout();
      this.#served.clear();
      this.#loaded = true;
      this.#apply(false);
    });
  }

  #followLayout() {
    this.#run("layout", (signal) => followLayout(this.stage, this.key, signal, (job) => this.status.waiting("layout", job)));
  }

  /** The columns that give colour and size now. */
  get look() {
    return { colour: this.#look.colour ?? "", size: this.#look.size ?? "" };
  }

  layOutAgain(asInFile = false) {
    this.#run("layout", async () => {
      await tell(`graphs/${this.key}/layout${asInFile ? "?as-in-file" : ""}`);
      this.stage.camera.following = true;
      this.#followLayout();
    });
  }

  savePicture() {
    this.status.waiting("picture", { title: "Drawing the picture" });
    this.#run("picture", () => savePicture(this.stage));
  }

  /** @param {number} node */
  #keepPosition(node) {
    const [x, y] = this.stage.scene.positions.subarray(2 * node);
    this.#run(`move ${node}`, () => tell(`graphs/${this.key}/positions/${node}?${new URLSearchParams({ x, y })}`));
  }

  #offerColumns() {
    this.#run("columns", async (signal) => {
      this.toolbar.offer((await this.#fetch("columns", "columns", signal)).columns, this.#look);
    });
  }

  /** @param {"colour" | "size"} role @param {string} column or "" for none */
  choose(role, column) {
    this.#chosen.get(this.key)[role] = column;
    this.#dress(role, column);
  }

  /** @param {"colour" | "size"} role @param {string} column */
  #dress(role, column) {
    if (role === "colour") this.#colourBy(column);
    else this.#sizeBy(column);
  }

  /** @param {string} column */
  #colourBy(column) {
    const { scene } = this.stage;
    this.#look.colour = column;
    this.player.pause();
    this.#offerColumns();
    this.#run("colour", async (signal) => {
      const found = column && (await this.#fetch("colour", `colours?${new URLSearchParams({ column })}`, signal));
      scene.paint.fill(0).fill(255, scene.n).set(found.codes ?? []);
      scene.legend = found.legend ?? null;
      this.#isolated = null;
      this.#refocus();
    });
  }

  /** @param {string} column */
  #sizeBy(column) {
    const { scene } = this.stage;
    this.#look.size = column;
    this.#offerColumns();
    this.#run("size", async (signal) => {
      const found = column && (await this.#fetch("size", `sizes?${new URLSearchParams({ column })}`, signal));
      scene.setSizes(found.shares ?? null);
      scene.sizeLegend = found.legend ?? null;
      this.#refocus();
    });
  }

  /** @param {string} name of an attachment */
  #play(name) {
    this.#run("colour", async (signal) => {
      const recording = await this.#fetch("colour", `attachments/${name}`, signal);
      this.#recording = recording;
      this.player.load([...recording.steps.map((step) => `step ${step}`), "limit"]);
    });
  }

  /** @param {number} frame */
  #showFrame(frame) {
    const { scene } = this.stage;
    const { frames, classes, legend } = this.#recording;
    const chance = classes > 1 ? 255 / classes : 0; // the least share that a winning class can have
    scene.paint.set(frames.subarray(2 * scene.n * frame, 2 * scene.n * (frame + 1)));
    for (let at = scene.n; at < 2 * scene.n; at++) {
      scene.paint[at] = 50 + (205 * Math.max(scene.paint[at] - chance, 0)) / (255 - chance);
    }
    const isNew = scene.legend !== legend;
    scene.legend = legend;
    if (isNew) this.toolbar.colour.value = this.#look.colour = legend.title;
    if (isNew || this.#isolated !== null) this.#refocus();
    this.stage.change("style");
  }

  /** All present requests as one. */
  get #wanted() {
    return Object.assign({ links: [], rings: [] }, ...this.#requests);
  }

  /** @param {boolean} selectionIsNew */
  #apply(selectionIsNew) {
    const fresh = this.#requests.filter(({ stamp }) => !this.#served.has(stamp));
    this.#served = new Set(this.#requests.map(({ stamp }) => stamp));
    const wanted = this.#wanted;
    if (this.#recording && !wanted.recording) {
      this.#recording = this.#look.colour = null;
      this.player.load([]);
    }
    for (const role of ["colour", "size"]) {
      const asked = fresh.find((request) => role in request)?.[role];
      const own = this.#chosen.get(this.key)[role];
      const pageDecides = role in wanted || (role === "colour" && wanted.recording);
      if (asked !== undefined) this.#dress(role, asked);
      else if (!pageDecides && this.#look[role] !== own) this.#dress(role, own);
    }
    for (const { recording } of fresh) if (recording) this.#play(recording);
    if (fresh.length) this.#offerColumns();
    if (selectionIsNew) this.#isolated = null;
    const hadFocus = this.#refocus();
    const pointedAt = fresh.find((request) => request.focus)?.focus;
    const isNode = this.#selection?.kind === "node";
    if (pointedAt || (selectionIsNew && isNode && this.#selection.row)) this.#visit(pointedAt ?? hadFocus);
    else if (this.#visiting && !this.#selection) {
      this.#visiting = false;
      this.stage.glideTo(null);
    }
  }

  /** Whether the camera went to a selection by itself, and so comes back when that ends. */
  #visiting = false;

  /** @param {number[]} nodes */
  #visit(nodes) {
    if (this.stage.scene.n <= 150 && this.stage.camera.following) return; // they are plain to see already
    this.#visiting = true;
    this.stage.glideTo(nodes);
  }

  /** Bring the scene and its legend in line with the selection. @returns {number[] | null} the nodes in focus */
  #refocus() {
    const { scene } = this.stage;
    const wanted = this.#wanted;
    let [nodes, centres] = [wanted.focus ?? null, wanted.pair ?? []];
    if (this.#isolated !== null) {
      [nodes, centres] = [[...Array(scene.n).keys()].filter((node) => scene.paint[node] === this.#isolated), []];
    } else if (this.#selection?.kind === "node" && this.#selection.key < scene.n && !wanted.clicks) {
      centres = [this.#selection.key];
      const predicted = wanted.links.filter((link) => link.includes(centres[0])).flat();
      nodes = [...centres, ...scene.neighbours(centres[0]), ...predicted];
    } else if (this.#selection?.kind === "node" && this.#selection.row) nodes = centres = [this.#selection.key];
    Object.assign(scene, { links: wanted.links, rings: wanted.rings });
    scene.setFocus(nodes, centres);
    const isolate = (code) => {
      this.#isolated = code === this.#isolated ? null : code;
      this.#refocus();
    };
    this.legend.replaceChildren(...legendItems(scene, this.#isolated, isolate));
    this.stage.change("focus");
    return nodes;
  }

  /** @param {Selection | null} selection */
  #select(selection) {
    this.#isolated = null;
    this.#refocus();
    this.emit("selection", selection);
  }

  /** @param {number} node found by name */
  find(node) {
    this.#select({ kind: "node", key: node });
    this.#visit([node, ...this.stage.scene.neighbours(node)]);
  }

  /** @param {number} node or -1 @param {number} left @param {number} top */
  #click(node, left, top) {
    const { scene, camera } = this.stage;
    const { clicks } = this.#wanted;
    const link = node < 0 && scene.linkAt(camera, left, top);
    const isSelected = this.#selection?.kind === "node" && this.#selection.key === node;
    if (clicks && node >= 0) this.emit(clicks, { node, ringed: scene.rings.includes(node), at: Date.now() });
    else if (link) this.#select({ kind: "link", key: link.join("-") });
    else this.#select(node < 0 || isSelected ? null : { kind: "node", key: node });
  }

  /** @param {number} node or -1 @param {number} left @param {number} top */
  #hover(node, left, top) {
    const { scene, camera, host } = this.stage;
    host.style.cursor = node >= 0 || scene.linkAt(camera, left, top) ? "pointer" : "";
    if (node === scene.hovered) return;
    scene.hovered = node;
    this.card.show(this.stage, this.key, node);
    this.stage.change("overlay");
  }
}
