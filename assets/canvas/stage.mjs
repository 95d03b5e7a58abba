import { eased, element, nextFrame, prefersStillness } from "../dom.mjs";
import { Camera } from "./camera.mjs";
import { EdgeLayer } from "./edge_layer.mjs";
import { drawLabels, drawRings } from "./labels.mjs";
import { NodeLayer } from "./node_layer.mjs";
import { drawGround, hasGround } from "./scenery.mjs";
import { backdrop, drawLasso, drawLinks, drawMarks, drawStrokes, marksGoOnTop } from "./strokes.mjs";
import * as STYLE from "./style_constants.mjs";

/** The attributes of the page that change its colours. */
export const THEME = { attributeFilter: ["data-mantine-color-scheme", "data-palette", "data-ramp"] };
const NO_EDGES = new Uint32Array();
const GLIDE_MILLISECONDS = 350;
/** The view is at rest after so long. Filling in the picture any sooner would hold up the next move. */
const REST_MILLISECONDS = 120;

/** @typedef {"positions" | "view" | "focus" | "style" | "ground" | "overlay"} Change */

/** Five layers, each redrawn only for the changes that touch it: the ground, hairlines, strokes, nodes and labels. */
export class Stage {
  camera = new Camera();
  /** @type {import("./scene.mjs").Scene | null} */
  scene = null;
  /** @type {import("./scene.mjs").Scene | null} drawn in its place while the timeline's window moves */
  meanwhile = null;
  showLabels = true;
  /** @type {{name: string, box: number[]}[]} */
  labels = [];
  /** @type {number[]} how much of the lower right corner has buttons over it: across, and up */
  covered = [0, 0];
  /** @type {number | null} device pixels to a CSS pixel, while a picture is saved */
  savedRatio = null;
  /** Until this time, the last picture stays: a changed graph is loading. */
  heldUntil = 0;
  /** @type {Set<Change>} */
  #changes = new Set();
  #scheduled = false;
  #glide = 0;
  #lastMargin = 0;
  #movedAt = -Infinity;
  #focusEnds = new WeakMap();

  /** @param {HTMLElement} host */
  constructor(host) {
    this.host = host;
    this.layers = ["edges", "strokes", "nodes", "labels"].map((name) => element("canvas", { className: name }));
    this.ground = element("canvas", { className: "ground" });
    host.prepend(this.ground, ...this.layers);
    this.strokePen = this.layers[1].getContext("2d");
    this.labelPen = this.layers[3].getContext("2d");
    this.#startWebGL();
    for (const layer of [this.layers[0], this.layers[2]]) {
      layer.addEventListener("webglcontextlost", (event) => event.preventDefault());
      layer.addEventListener("webglcontextrestored", () => this.#startWebGL());
    }
    new ResizeObserver(() => this.change("positions")).observe(host);
    new MutationObserver(() => this.change("style", "view")).observe(document.documentElement, THEME);
  }

  #startWebGL() {
    if (this.isLost) return; // the other has yet to come back
    this.edges = new EdgeLayer(this.layers[0]);
    this.nodes = new NodeLayer(this.layers[2]);
    this.change("positions", "style");
  }

  /** Whether the browser has taken a WebGL context away. It gives it back when it can. */
  get isLost() {
    return Boolean(this.edges?.gl.isContextLost() || this.nodes?.gl.isContextLost());
  }

  get idle() {
    return !this.#scheduled;
  }

  /** @param {import("./scene.mjs").Scene} scene */
  show(scene) {
    this.scene = scene;
    this.camera.following = true;
    this.change("positions", "style");
  }

  /** @param {import("./scene.mjs").Scene | null} scene */
  showMeanwhile(scene) {
    if (!scene && !this.meanwhile) return;
    if (scene && !this.meanwhile) scene.framed = this.scene.corners;
    if (!scene && this.scene.continues) this.scene.framed = this.meanwhile.corners;
    this.change(...(scene === this.meanwhile ? [] : /** @type {Change[]} */ (["positions"])), "style", "focus");
    this.meanwhile = scene;
  }

  get onShow() {
    return this.meanwhile ?? this.scene;
  }

  /** @param {...Change} changes */
  change(...changes) {
    for (const change of changes) this.#changes.add(change);
    if (!this.#scheduled && this.scene) requestAnimationFrame(() => this.#frame());
    this.#scheduled = Boolean(this.scene);
  }

  /** Bring nodes into view, or with null the whole graph. @param {number[] | null} nodes */
  async glideTo(nodes) {
    const { camera, scene } = this;
    const glide = ++this.#glide;
    const from = { x: camera.x, y: camera.y, scale: camera.scale };
    if (!nodes) scene.framed = [];
    if (!nodes) camera.fitScale = camera.viewOf(scene.positions, null, this.#margin()).scale;
    const to = camera.viewOf(scene.positions, nodes, nodes ? 70 : this.#margin());
    to.scale = Math.max(Math.min(to.scale, camera.fitScale * Math.max(1.5, Math.sqrt(scene.n) / 3)), camera.fitScale);
    camera.following = false;
    const duration = prefersStillness() ? 1 : GLIDE_MILLISECONDS;
    for (let start = performance.now(), done = 0; done < 1; ) {
      this.change();
      await nextFrame();
      if (glide !== this.#glide || scene !== this.scene) return;
      done = Math.min((performance.now() - start) / duration, 1);
      camera.scale = 1 / (1 / from.scale + eased(done) * (1 / to.scale - 1 / from.scale));
      for (const axis of "xy") camera[axis] = from[axis] + eased(done) * (to[axis] - from[axis]);
      this.change("view");
    }
    camera.following = !nodes;
  }

  /** Pixels left around the whole graph. Where each node counts, none may lie under the zoom buttons. @returns {number} */
  get wholeMargin() {
    return this.scene.n < 20 ? 80 : this.scene.n <= 150 ? 54 : 18;
  }

  #margin() {
    if (!this.scene.framed.length) this.#lastMargin = this.wholeMargin;
    return this.#lastMargin;
  }

  #resize() {
    const { camera, host } = this;
    [camera.width, camera.height] = [host.clientWidth || 1, host.clientHeight || 1];
    this.ratio = this.savedRatio ?? devicePixelRatio;
    const buttons = host.querySelector(".canvas-zoom");
    this.covered = buttons?.offsetParent
      ? [camera.width - buttons.offsetLeft, camera.height - buttons.offsetTop]
      : [0, 0];
    const [width, height] = [camera.width, camera.height].map((pixels) => Math.round(pixels * this.ratio));
    for (const layer of [this.ground, ...this.layers]) {
      if (layer.width !== width || layer.height !== height) Object.assign(layer, { width, height });
    }
    const whole = camera.viewOf(this.onShow.corners, null, this.#margin());
    // Where only one or two nodes have been drawn, their own fit would be a huge zoom.
    camera.fitScale = camera.following || !this.onShow.continues ? whole.scale : Math.min(whole.scale, camera.fitScale);
    if (camera.following) Object.assign(camera, whole);
  }

  /**
   * The edges that are drawn, unless they are few enough for strokes. A large focus takes their place.
   * @returns {{edges: Uint32Array | null, ends: Uint32Array, isFocus?: boolean}}
   */
  get hairlines() {
    const { focus, drawn } = this.onShow;
    if (!focus || focus.edges.length <= STYLE.MOST_STROKES)
      return drawn.ends.length > 2 * STYLE.MOST_STROKES ? drawn : { edges: NO_EDGES, ends: NO_EDGES };
    if (!this.#focusEnds.has(focus)) this.#focusEnds.set(focus, this.onShow.endsOf(focus.edges));
    return { edges: focus.edges, ends: this.#focusEnds.get(focus), isFocus: true };
  }

  /** @param {CanvasRenderingContext2D} pen */
  #clear(pen) {
    pen.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    pen.clearRect(0, 0, this.camera.width + 1, this.camera.height + 1);
    return this.onShow.placed;
  }

  #frame() {
    const { onShow: scene, camera, edges, nodes } = this;
    this.#scheduled = false;
    if (this.isLost) return;
    if (edges.busy() || (!this.meanwhile && performance.now() < this.heldUntil)) return this.change(); // all layers wait, so that they stay aligned
    const changes = this.#changes;
    const changed = (...kinds) => kinds.some((kind) => changes.has(kind));
    this.#changes = new Set();
    if (changed("view") && !changed("style")) this.#movedAt = performance.now();
    const isMoving = performance.now() - this.#movedAt < REST_MILLISECONDS;
    if (changed("positions")) {
      this.#resize();
      nodes.setPositions(scene.positions);
    }
    const { hairlines } = this;
    const isNew =
      changed("positions") ||
      hairlines.ends !== edges.ends ||
      (changed("style", "focus") && (edges.coloured || scene.edgePaint));
    if (isNew || changed("view")) {
      edges.setEdges(hairlines.ends);
      if (isNew) edges.setVertices(scene, hairlines.edges);
      edges.restart(scene, camera, this.ratio);
      edges.drawMore(1);
    } else if (!edges.complete && !isMoving) edges.drawMore(changed("overlay") ? 1 : 3);
    this.layers[0].style.opacity = hairlines.isFocus ? 1 : backdrop(scene);
    this.ground.hidden = !hasGround(scene); // most large graphs spare the machine this layer
    if (!this.ground.hidden && changed("positions", "view", "style", "focus", "ground")) {
      const pen = this.ground.getContext("2d");
      if (this.#clear(pen)) drawGround(pen, scene, camera);
    }

    const crowded = marksGoOnTop(scene);
    if (changed("style", "focus")) nodes.restyle(scene);
    if (changed("positions", "view", "style", "focus")) {
      nodes.draw(scene, camera, this.ratio, isMoving);
      if (this.#clear(this.strokePen)) drawStrokes(this.strokePen, scene, camera);
      if (scene.placed && !crowded) drawMarks(this.strokePen, scene, camera);
    } else if (!nodes.complete && !isMoving) nodes.draw(scene, camera, this.ratio, false);
    if (changes.size && this.#clear(this.labelPen)) {
      if (crowded) drawMarks(this.labelPen, scene, camera, true);
      drawLasso(this.labelPen, scene);
      drawLinks(this.labelPen, scene, camera);
      drawRings(this.labelPen, scene, camera);
      this.labels = this.showLabels ? drawLabels(this.labelPen, scene, camera, this.covered) : [];
    }
    if (!edges.complete || !nodes.complete) this.change();
  }
}
