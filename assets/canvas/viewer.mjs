import { element, nextFrame, nodesOf, pause, query, readable } from "../dom.mjs";
import { ask, tell } from "../server.mjs";
import { typingArrived } from "../typing.mjs";
import { arrange } from "./arranging.mjs";
import { Editor } from "./editor.mjs";
import { focusOf, toggled } from "./focus.mjs";
import { listenToGestures } from "./gestures.mjs";
import { HoverCard } from "./hover_card.mjs";
import { backboneNote, legendItems } from "./legend.mjs";
import { Look } from "./look.mjs";
import { savePicture } from "./picture.mjs";
import { Projector } from "./projector.mjs";
import { Scene } from "./scene.mjs";
import { Scenery } from "./scenery.mjs";
import { followLayout } from "./settling.mjs";
import { Stage, THEME } from "./stage.mjs";
import { Status } from "./status.mjs";
import { Tasks } from "./tasks.mjs";
import { Timeline } from "./timeline.mjs";
import { Toolbar } from "./toolbar.mjs";
import * as STYLE from "./style_constants.mjs";

/** @typedef {Selected} Selection */
/** @typedef {CanvasRequest & {stamp: string}} Request as in components/network_view/canvas.py */

const HOLD_MILLISECONDS = 1500;
const GRAPHICS_LOST = "The browser has stopped drawing the network. Your work is safe.";
/** An edit or a filter changes only the end of a key. @param {string} key */
const workOf = (key) => key.split("~")[0];
/** @param {Request} request @returns {Request} what still holds once its graph has changed */
const withoutResults = ({ colour, size, recording, positions, through_time, focus, about, rings, links, ...rest }) =>
  rest;

/** The network view: it loads a graph, and turns the page's requests and the user's actions into a scene. */
export class Viewer {
  status = new Status();
  tasks = new Tasks(this.status);
  look = new Look(this);
  projector = new Projector(this);
  scenery = new Scenery(this);
  timeline = new Timeline(this);
  editor = new Editor(this);
  card = new HoverCard(this);
  legend = element("div", { className: "legend" });
  /** @type {number | null} the colour code chosen in the legend */
  isolated = null;
  isFiltered = false;
  /** @type {Selection | null} */
  #selection = null;
  /** @type {Request[]} */
  #requests = [];
  /** The stamps of the requests that have been acted on. */
  #served = new Set();
  /** Of those made for the graph before this one, by a panel that has yet to follow. */
  #outdated = new Set();
  #loaded = false;
  /** The key of the page's own graph. A stand-in's selection means nothing to the page, and stays here. */
  #own = "";
  /** For each graph, where the user left the camera. */
  #views = new Map();
  /** Whether the camera went to a selection by itself, and so comes back when that ends. */
  #visiting = false;
  #borrowed = false;
  #hasTimes = false;
  /** Stands for the filters to which the camera was last fitted. */
  #fitsTo = "";
  #legendKey = [];
  /** The look as the server last told it. */
  #told = null;

  /**
   * @param {HTMLElement} host @param {(store: string, data: any) => void} emit
   * @param {() => Promise<import("./search.mjs").Command[]>} [commands] what the search box finds besides nodes
   */
  constructor(host, emit, commands) {
    this.emit = emit;
    this.commands = commands;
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
    for (const type of ["webglcontextlost", "webglcontextrestored"]) {
      area.addEventListener(
        type,
        () => this.status.note("graphics", this.stage.isLost && GRAPHICS_LOST, { Reload: () => location.reload() }),
        true,
      );
    }
    // A ramp's colours are written into the legend, so it must follow the theme.
    new MutationObserver(() => this.stage.scene && this.drawLegend()).observe(document.documentElement, THEME);
    this.toolbar = new Toolbar(this);
    area.append(this.toolbar.zoom);
    host.prepend(this.toolbar.element);
    const playing = element("div", { className: "playing" }, this.projector.player.element, this.timeline.controls);
    host.append(this.projector.narration, this.timeline.strip, playing, this.legend);
    listenToGestures(this.stage, {
      click: (...where) => this.#click(...where),
      hover: (...where) => this.#hover(...where),
      mayDrag: () => !this.tasks.has("layout") && !this.stage.scene.home && !this.stage.meanwhile,
      dropped: (node) => this.#keepPosition(node),
      isSelecting: () => this.toolbar.selecting,
      lassoed: (nodes) => this.#select(nodes.length ? { kind: "nodes", key: nodes } : null),
      escape: () => {
        this.editor.from = null;
        this.#select(null);
      },
    });
  }

  /** The key of the graph on show. */
  get key() {
    return this.tasks.key;
  }

  get isStandIn() {
    return this.key !== this.#own;
  }

  /** Tells the frame that the work has changed on the server. */
  changed() {
    this.emit("opened", { stamp: `${performance.now()}` });
  }

  /** @param {LookSettings} look as from components/network_view/scene.py */
  restyle(look) {
    if (!this.stage || look.key !== this.key) return;
    const before = this.#told;
    if (!this.#loaded || look.label !== before.label) return this.#loaded && this.#open(this.key);
    this.look.take((this.#told = look));
    if (`${look.timing}` !== `${before.timing}`) this.timeline.load(this.#hasTimes);
    if (look.placement === before.placement) return;
    this.#followNewLayout();
  }

  #followNewLayout() {
    this.stage.camera.following = true;
    this.stage.scene.framed = [];
    arrange(this.stage, null);
    this.#followLayout();
  }

  /** Whether all that was asked for is on screen. */
  get idle() {
    return this.tasks.idle && this.timeline.idle && (this.stage?.idle ?? true);
  }

  /** All present requests as one. */
  get wanted() {
    const all = Object.assign({ links: [], rings: [], marks: [] }, ...this.#requests);
    if (all.graph || all.holds) all.edits = undefined; // the Edit tool is for the user's own graph, not a stand-in
    return all;
  }

  /** @param {string} key @param {Selection | null} selection @param {Request[]} requests */
  update(key, selection, requests) {
    if (!this.stage) return;
    if (key !== this.#own) this.#outdated = new Set(this.#requests.map(({ stamp }) => stamp));
    this.#requests = requests.map((one) => (this.#outdated.has(one.stamp) ? withoutResults(one) : one));
    const { graph, holds, waits } = this.wanted;
    if (waits && !graph) return;
    const shown = graph ?? (holds && key === this.#own ? this.key : key);
    if (shown !== key) selection = shown === this.key ? this.#selection : null;
    const isNew = JSON.stringify(selection) !== JSON.stringify(this.#selection);
    [this.#selection, this.#own] = [selection, key];
    if (shown !== this.key) this.#open(shown);
    else if (this.#loaded) this.#apply(isNew);
  }

  /** @param {string} key */
  async #open(key) {
    const { stage, tasks } = this;
    const { x, y, scale, following } = stage.camera;
    const continues = workOf(key) === workOf(this.key) && Boolean(stage.scene?.placed || stage.scene?.continues);
    if (this.#loaded) this.#views.set(workOf(this.key), { x, y, scale, following: following || this.#visiting });
    this.projector.stop();
    this.card.show(-1);
    tasks.abort();
    [tasks.key, this.isolated] = [key, null];
    this.#loaded = this.#borrowed = this.#visiting = false;
    if (!continues) {
      stage.show(new Scene({ names: [], ends: new Uint32Array() }));
      this.timeline.load(false);
    }
    await tasks.run("graph", async (get) => {
      const topology = await get("topology");
      this.#visiting = continues && Boolean(this.wanted.edits); // it fits again once the drawing ends
      const isRefiltered = topology.fitsTo !== this.#fitsTo;
      const goesOnFollowing = isRefiltered || (stage.camera.following && !this.wanted.edits);
      this.#fitsTo = topology.fitsTo;
      stage.show(
        Object.assign(new Scene(topology), {
          continues,
          framed: continues && !isRefiltered && !stage.scene.home ? stage.scene.corners : [],
        }),
      );
      this.look.start((this.#told = topology.look));
      // After an edit, the nodes that stay don't move.
      Object.assign(stage.camera, continues ? { following: goesOnFollowing } : this.#views.get(workOf(key)));
      if (continues) this.#hold();
      this.isFiltered = topology.isFiltered;
      this.toolbar.asInFile.hidden = !topology.hasPositions;
      if (key !== this.#own) this.status.note("stand-in", `Shown in place of your graph: ${topology.name}`);
      const [most, all] = [STYLE.MOST_HAIRLINES, stage.scene.m].map((count) => count.toLocaleString("en"));
      this.status.note(
        "detail",
        stage.scene.m > STYLE.MOST_HAIRLINES &&
          `A random ${most} of ${all} edges are drawn. Selections and numbers use them all.`,
      );
      this.#followLayout();
      this.#served.clear();
      this.#loaded = true;
      this.#apply(false);
      this.#hasTimes = topology.hasTimes && key === this.#own && Boolean(this.commands); // a saved page has no server
      this.timeline.load(this.#hasTimes);
    });
  }

  /** The last picture stays until the next is complete, so that a played filter doesn't flicker. */
  async #hold() {
    const until = (this.stage.heldUntil = performance.now() + HOLD_MILLISECONDS);
    do await nextFrame();
    while (["layout", "colour", "size"].some((topic) => this.tasks.has(topic)) && performance.now() < until);
    if (this.stage.heldUntil === until) this.stage.heldUntil = 0;
  }

  #followLayout() {
    const report = (job) => this.status.waiting("layout", job);
    this.scenery.forget();
    this.tasks.run("layout", async (_, signal) => {
      await followLayout(this.stage, this.key, signal, report);
      if (!signal.aborted) this.scenery.placed();
    });
  }

  layOutAgain(asInFile = false) {
    this.tasks.run("layout", async () => {
      Object.assign(this.#told, await tell(`graphs/${this.key}/layout${asInFile ? "?as-in-file" : ""}`));
      this.#followNewLayout();
      this.changed();
    });
  }

  /** The swatches in a page's tables follow the colours picked for its groups. @param {Record<number, string>} colours by code */
  showPicked(colours) {
    for (let code = 0; code < 20; code++)
      document.documentElement.style.setProperty(`--picked-${code}`, colours[code] ?? "");
  }

  /** Resolves once the picture has all that the user has asked for. A layout may go on, as it can take minutes. */
  async caughtUp() {
    await typingArrived();
    const isWindowMoving = () => !this.timeline.idle && !this.projector.player.isPlaying;
    while (isWindowMoving() || !this.tasks.isIdleBut("picture", "layout")) await pause(25);
    // The window has come to rest, and the page has yet to bring its graph.
    for (let looks = 0; this.stage.meanwhile && this.timeline.idle && looks < 200; looks++) await pause(25);
    while (!this.tasks.isIdleBut("picture", "layout")) await pause(25);
  }

  /** @param {"png" | "svg"} format */
  savePicture(format) {
    this.status.waiting("picture", { title: "Drawing the picture" });
    this.tasks.run("picture", async () => {
      await this.caughtUp();
      await savePicture(this.stage, format);
    });
  }

  /** @param {number} node */
  #keepPosition(node) {
    const [x, y] = this.stage.scene.positions.subarray(2 * node);
    this.tasks.run(`move ${node}`, () =>
      tell(`graphs/${this.key}/positions/${node}?${query({ x, y })}`).then(() => this.#moved()),
    );
  }

  #moved() {
    this.scenery.placed();
    this.changed();
  }

  /** @param {string} [name] of an attachment with positions; without one, the nodes go home */
  #borrow(name) {
    this.#borrowed = Boolean(name);
    this.tasks.run("positions", async (get) =>
      arrange(this.stage, name ? (await get(`attachments/${name}`)).positions : null),
    );
  }

  /** @param {boolean} selectionIsNew */
  #apply(selectionIsNew) {
    const fresh = this.#requests.filter(({ stamp }) => !this.#served.has(stamp));
    this.#served = new Set(this.#requests.map(({ stamp }) => stamp));
    const { wanted } = this;
    if (!wanted.recording) this.projector.stop();
    if (!wanted.positions && this.#borrowed) this.#borrow();
    this.look.follow(wanted, fresh);
    for (const { recording, resumes, positions, placed } of fresh) {
      if (recording) this.projector.play(recording, resumes);
      if (positions) this.#borrow(positions);
      if (placed) this.#followLayout();
    }
    if (selectionIsNew) this.isolated = null;
    this.card.refresh();
    const inFocus = this.refocus();
    const pointedAt = fresh.find((request) => request.focus)?.focus;
    const isNode = this.#selection?.kind === "node";
    if (pointedAt || (selectionIsNew && isNode && this.#selection.row)) this.#visit(pointedAt ?? inFocus);
    else if (this.#visiting && !this.#selection && !wanted.focus && !wanted.edits) {
      this.#visiting = false;
      this.stage.glideTo(null);
    }
  }

  /** @param {number[]} nodes */
  #visit(nodes) {
    if (this.stage.scene.n <= 150 && this.stage.camera.following) return; // they are plain to see already
    this.#visiting = true;
    this.stage.glideTo(nodes);
  }

  /** Bring the scene and its legend in line with the selection. @returns {number[] | null} the nodes in focus */
  refocus() {
    const { scene } = this.stage;
    const { wanted } = this;
    if (wanted.edits !== "draw") this.editor.from = null;
    const [nodes, centres] = focusOf(scene, wanted, this.#selection, this.isolated);
    Object.assign(scene, {
      links: wanted.links,
      unnamed: wanted.unnamed,
      rings: scene.shot?.rings ?? (wanted.edits ? this.editor.rings : wanted.rings),
      marks: scene.shot?.marks ?? wanted.marks.flat(),
      words: {
        ring: wanted.rings_are,
        arrival: !scene.shot && scene.arrivals.length && scene.arrivals.length <= STYLE.MOST_ARRIVALS && "new",
        mark: wanted.marks_are,
        dashes: !wanted.links_are && wanted.links.length && "predicted link",
        "dashes plain": wanted.links_are,
      },
    });
    scene.setFocus(nodes, centres);
    const count = nodesOf(this.#selection).length;
    const grow = () => this.#select({ kind: "nodes", key: this.stage.scene.grown(nodesOf(this.#selection)) });
    const isShown = this.#selection?.kind === "nodes" || !(wanted.clicks || wanted.picks);
    this.status.note("selection", isShown && count && `${readable(count)} selected`, {
      "Grow by a hop": grow,
      Clear: () => this.#select(null),
    });
    this.drawLegend();
    this.card.draw();
    this.stage.change("focus");
    return nodes;
  }

  /** Only if it has changed, so that its buttons can be pressed while a film plays. */
  drawLegend() {
    const scene = this.stage.onShow;
    const thinned = !this.stage.meanwhile && backboneNote(scene);
    this.status.note("thinned", thinned, { "Draw all": () => this.look.choose("backbone", 1) });
    const key = [
      scene.legend,
      scene.edgeLegend,
      scene.sizeLegend,
      scene.details,
      scene.unplacedNote,
      this.isolated,
      ...THEME.attributeFilter.map((name) => document.documentElement.getAttribute(name)),
      ...Object.values(scene.words),
    ];
    if (key.every((part, at) => part === this.#legendKey[at])) return;
    this.#legendKey = key;
    const isolate = (code) => {
      this.isolated = code === this.isolated ? null : code;
      this.refocus();
    };
    this.legend.replaceChildren(...legendItems(scene, this.isolated, isolate));
  }

  /** @param {Selection | null} selection */
  #select(selection) {
    this.isolated = null;
    if (this.key === this.#own) this.emit("selection", selection);
    else this.#selection = selection;
    this.refocus();
  }

  /** @param {string} text @returns {Promise<string[]>} the names that hold it, of nodes that a filter hides */
  async findHidden(text) {
    return this.isFiltered ? (await ask(`graphs/${this.key}/hidden?${query({ text })}`)).names : [];
  }

  /** @param {number} node found by name */
  find(node) {
    if (this.wanted.picks || this.wanted.finds) return this.#click(node);
    this.#select({ kind: "node", key: node });
    this.#visit([node, ...this.stage.scene.neighbours(node)]);
  }

  /** For a lesson. @param {number} node */
  clickNode(node) {
    this.#click(node);
  }

  /** @param {number} node or -1 @param {number} [left] @param {number} [top] @param {boolean} [adds] */
  #click(node, left, top, adds) {
    if (this.stage.meanwhile) return this.projector.player.pause();
    const { scene, camera } = this.stage;
    const { clicks, picks, edits, pairs } = this.wanted;
    const link = node < 0 && scene.linkAt(camera, left, top);
    const edge = node < 0 && !link && pairs && scene.edgeAt(camera, left, top);
    const isSelected = this.#selection?.kind === "node" && this.#selection.key === node;
    if (adds || picks) {
      if (node >= 0) this.#select(toggled(this.#selection, node));
    } else if (edits) this.editor.click(edits, node, left, top);
    else if (clicks && node >= 0)
      this.emit(clicks, {
        node,
        ringed: scene.rings.includes(node),
        frame: this.projector.player.frame,
        at: Date.now(),
      });
    else if (link) this.#select({ kind: "link", key: link.join("-") });
    else if (edge) this.#select({ kind: "nodes", key: edge });
    else this.#select(node < 0 || isSelected ? null : { kind: "node", key: node });
  }

  /** @param {number} node or -1 @param {number} left @param {number} top */
  #hover(node, left, top) {
    if (this.stage.meanwhile) return;
    const { scene, camera, host } = this.stage;
    host.style.cursor = node >= 0 || scene.linkAt(camera, left, top) ? "pointer" : "";
    if (node === scene.hovered) return;
    scene.hovered = node;
    this.card.show(node);
    this.stage.change("overlay");
  }
}
