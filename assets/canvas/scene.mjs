import { clamp } from "../dom.mjs";
import * as STYLE from "./style_constants.mjs";

/** What there is to draw. Nodes are numbered by position. */
export class Scene {
  /** @type {{lit: Uint8Array, edges: Uint32Array, centres: number[]} | null} the rest fades */
  focus = null;
  /** @type {number[][]} */
  links = [];
  /** @type {number[]} */
  rings = [];
  /** @type {ArrayLike<number>} two nodes for each line that is drawn boldly */
  marks = [];
  /** @type {Record<string, string | undefined>} what the legend calls a ring, a mark and dashes */
  words = {};
  /** @type {{rings?: number[], marks?: Uint32Array, discs?: number[], radius?: number, says?: string} | null} a film's, which overrule the page's */
  shot = null;
  /** @type {Point[]} the lasso's corners, in pixels */
  lasso = [];
  /** @type {Float32Array | null} see arranging.mjs */
  home = null;
  steady = false;
  journeys = 0;
  /** @type {Legend | null} how `paint` reads */
  legend = null;
  /** @type {Legend | null} */
  sizeLegend = null;
  /** @type {LookSettings} */
  style = {
    node_size: 1,
    size_range: 1,
    always_named: [],
    edge_width: 1,
    edge_opacity: 1,
    edge_colour: "",
    by_weight: true,
  };
  /** @type {Uint8Array | null} a colour code for each of the graph's own edges */
  edgeCodes = null;
  /** @type {Legend | null} */
  edgeLegend = null;
  /** @type {{edges: Uint32Array, ends: Uint32Array} | null} those of the graph's own edges that are drawn */
  backbone = null;
  /** @type {{legend: Legend, listed: NodeGroup[]} | null} for the colours that `legend` explains */
  groups = null;
  /** @type {{outlines: Float32Array, corners: number[], routes?: Float32Array, unplaced: string} | null} the land, and the ways of edges that aren't straight */
  map = null;
  /** @type {{shapes?: Uint8Array, corners?: number[][], widths?: Float32Array, labels?: string[], notes: string[]}} as from workspace/views/details.py */
  details = { notes: [] };
  /** @type {number[][] | null} for each of the graph's own edges, a colour code for each of its curves */
  strands = null;
  /** @type {number[] | Uint32Array} nodes that are new in the timeline's window */
  arrivals = [];
  hovered = -1;
  /** Whether the names are mere row numbers. */
  unnamed = false;
  placed = false;
  /** Whether it is the graph that was on show before, after an edit or a filter. */
  continues = false;
  /** @type {number[]} points that the camera frames besides the nodes, so that a filter doesn't move it */
  framed = [];

  /** @param {{name?: string, directed?: boolean, names: string[], ids?: string[] | null, ends: Uint32Array, strengths?: Float32Array, areNumbers?: boolean, isMap?: boolean, hasUnplaced?: boolean, time?: string, filterNote?: string, crowd?: number}} topology */
  constructor({
    name,
    directed,
    names,
    ids,
    ends,
    strengths,
    areNumbers,
    isMap,
    hasUnplaced,
    time,
    filterNote,
    crowd,
  }) {
    this.name = name;
    this.directed = directed;
    this.names = names;
    this.ids = ids;
    this.strengths = strengths;
    this.areNumbers = areNumbers;
    this.isMap = isMap;
    this.hasUnplaced = hasUnplaced;
    /** The window of time that is on show, in words. */
    this.time = time;
    /** How much of the graph the filters leave, for a saved picture. */
    this.filterNote = filterNote;
    this.n = names.length;
    /** The number of nodes for which there must be room. */
    this.crowd = crowd ?? this.n;
    this.allEnds = ends;
    this.showOnly(null);
    this.positions = new Float32Array(2 * this.n);
    /** A colour code for each node, and then an intensity for each. */
    this.paint = new Uint8Array(2 * this.n).fill(255, this.n);
    this.setSizes(null);
  }

  /** Two opposite corners around all that the camera frames. */
  get corners() {
    const corners = [Infinity, Infinity, -Infinity, -Infinity];
    for (const points of [this.framed, this.placed ? (this.steady && this.home) || this.positions : []]) {
      for (let at = 0; at < points.length; at++) {
        if (points[at] < corners[at & 1]) corners[at & 1] = points[at];
        if (points[at] > corners[2 + (at & 1)]) corners[2 + (at & 1)] = points[at];
      }
    }
    return corners[0] < Infinity ? corners : [];
  }

  /** @param {Uint32Array | null} ends of the edges to draw; with null, the graph's own */
  showOnly(ends) {
    this.ends = ends ?? this.allEnds;
    this.m = this.ends.length / 2;
  }

  /** The ends of some edges. @param {Uint32Array} edges @param {Uint32Array} [ends] of all */
  endsOf(edges, ends = this.ends) {
    const found = new Uint32Array(2 * edges.length);
    for (let end = 0; end < found.length; end++) found[end] = ends[2 * edges[end >> 1] + (end & 1)];
    return found;
  }

  /** @param {Uint32Array | null} edges */
  setBackbone(edges) {
    this.backbone = edges && { edges, ends: this.endsOf(edges, this.allEnds) };
  }

  /** The edges that are drawn while nothing is in focus. @returns {{edges: Uint32Array | null, ends: Uint32Array}} null is all */
  get drawn() {
    return (this.ends === this.allEnds && this.backbone) || { edges: null, ends: this.ends };
  }

  get shownGroups() {
    return this.groups?.legend === this.legend && !this.home ? this.groups.listed : [];
  }

  /** The remark on nodes without a place, while they stand in their row. */
  get unplacedNote() {
    return (!this.home && this.map?.unplaced) || "";
  }

  get shownMap() {
    return !this.home && this.map?.corners.length ? this.map : null;
  }

  /** @returns {((edge: number) => Float32Array) | null} on a map or in bundles, x and y of the points along an edge; NaN breaks the line */
  get routeOf() {
    const routes = this.ends === this.allEnds && !this.home ? this.map?.routes : null;
    const length = routes?.length / this.m;
    return length ? (edge) => routes.subarray(length * edge, length * (edge + 1)) : null;
  }

  /** @returns {Float32Array | null} for each edge, from 0 to 1 */
  get widths() {
    if (this.ends !== this.allEnds) return null;
    return (
      this.details.widths ?? (this.style.by_weight && !this.strands && this.strengths?.length ? this.strengths : null)
    );
  }

  /** @param {Float32Array | null} shares from 0 to 1, and below 0 for a node that is hidden */
  setSizes(shares) {
    this.shares = shares ?? new Float32Array(this.n).fill(0.1);
    const starts = new Uint32Array(1026);
    const rank = (node) => (this.shares[node] < 0 ? 0 : 1 + Math.round(1023 * this.shares[node]));
    for (let node = 0; node < this.n; node++) starts[rank(node) + 1]++;
    for (let step = 0; step < 1025; step++) starts[step + 1] += starts[step];
    const [order, hidden] = [new Uint32Array(this.n), starts[1]];
    for (let node = this.n - 1; node >= 0; node--) order[starts[rank(node)]++] = node;
    /** The nodes on show, from the smallest to the largest. */
    this.bySize = order.subarray(hidden);
    this.meanShare = this.bySize.reduce((sum, node) => sum + this.shares[node], 0) / (this.bySize.length || 1);
  }

  /**
   * A node's radius in pixels is `least + extra * share`.
   * @param {import("./camera.mjs").Camera} camera
   */
  radii(camera) {
    const spacing =
      Math.sqrt((camera.width * camera.height) / (this.crowd || 1)) * camera.zoom ** STYLE.SPACING_ZOOM_POWER;
    const least = clamp(STYLE.RADIUS * spacing ** STYLE.RADIUS_POWER, STYLE.LEAST_RADIUS, STYLE.MIDDLE_RADIUS);
    const most = clamp(STYLE.RADIUS_RATIO * least + 1, STYLE.MIDDLE_RADIUS, STYLE.MOST_RADIUS);
    const extra = Math.min(most - least, (STYLE.MOST_MEAN_GROWTH * least) / Math.max(this.meanShare, 0.01));
    return { least: least * this.style.node_size, extra: extra * this.style.node_size * this.style.size_range };
  }

  /** @returns {{legend: Legend, codeOf: (edge: number) => number} | null} null while edges are grey */
  get edgePaint() {
    if (this.style.edge_colour === "source")
      return { legend: this.legend, codeOf: (edge) => this.paint[this.ends[2 * edge]] };
    if (this.edgeCodes)
      return this.ends === this.allEnds ? { legend: this.edgeLegend, codeOf: (edge) => this.edgeCodes[edge] } : null;
    if (!this.style.tinted || !this.legend?.groups || this.m > STYLE.MOST_VECTORS) return null;
    const { paint, ends } = this;
    return {
      legend: this.legend,
      codeOf: (edge) => (paint[ends[2 * edge]] === paint[ends[2 * edge + 1]] ? paint[ends[2 * edge]] : STYLE.OTHER),
    };
  }

  /** The nodes, and all that are one edge from them. @param {number[]} nodes */
  grown(nodes) {
    const [given, found] = [new Uint8Array(this.n), new Set(nodes)];
    for (const node of nodes) given[node] = 1;
    for (let end = 0; end < this.ends.length; end++) if (given[this.ends[end]]) found.add(this.ends[end ^ 1]);
    return [...found];
  }

  /** @param {number} node @returns {number[]} */
  neighbours(node) {
    const found = [];
    for (let end = 0; end < this.ends.length; end++) if (this.ends[end] === node) found.push(this.ends[end ^ 1]);
    return found;
  }

  /** @param {number[] | null} nodes @param {number[]} centres if there are any, only their edges are in focus */
  setFocus(nodes, centres = []) {
    this.focus = null;
    if (!nodes) return;
    const lit = new Uint8Array(this.n);
    for (const node of nodes) lit[node] = 1;
    for (const node of centres) lit[node] = 2;
    const needed = centres.length ? 2 : 1;
    const edges = [];
    for (let edge = 0; edge < this.m; edge++) {
      if (lit[this.ends[2 * edge]] * lit[this.ends[2 * edge + 1]] >= needed) edges.push(edge);
    }
    this.focus = { lit, centres, edges: Uint32Array.from(edges) };
  }

  /** The node at a point, or -1. @param {import("./camera.mjs").Camera} camera @param {number} left @param {number} top */
  nodeAt(camera, left, top) {
    const { least, extra } = this.radii(camera);
    const [x, y] = camera.toLayout(left, top);
    const reach = (least + extra + 4) / camera.scale;
    let [found, nearest] = [-1, 4];
    for (let node = 0; node < this.n && this.placed; node++) {
      const dx = this.positions[2 * node] - x;
      if (Math.abs(dx) > reach || this.shares[node] < 0) continue;
      const gap = Math.hypot(dx, this.positions[2 * node + 1] - y) * camera.scale - least - extra * this.shares[node];
      if (gap < nearest) [found, nearest] = [node, gap];
    }
    return found;
  }

  /** The nodes inside the lasso, by the even-odd rule. @param {import("./camera.mjs").Camera} camera */
  lassoed(camera) {
    const corners = this.lasso.map((corner) => camera.toLayout(...corner));
    const isInside = (node) => {
      const [x, y] = [this.positions[2 * node], this.positions[2 * node + 1]];
      let inside = false;
      for (let at = 0, a = corners.at(-1); at < corners.length; a = corners[at++]) {
        const b = corners[at];
        if (a[1] > y !== b[1] > y && x < a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1])) inside = !inside;
      }
      return inside;
    };
    return [...this.bySize.filter(isInside).sort()];
  }

  /** The predicted link at a point. @param {import("./camera.mjs").Camera} camera @param {number} left @param {number} top */
  linkAt(camera, left, top) {
    return this.#lineAt(this.links, camera, left, top);
  }

  /** The ends of the edge at a point. @param {import("./camera.mjs").Camera} camera @param {number} left @param {number} top */
  edgeAt(camera, left, top) {
    const { ends } = this;
    const pairs = (function* () {
      for (let end = 0; end < ends.length; end += 2) yield [ends[end], ends[end + 1]];
    })();
    return this.#lineAt(pairs, camera, left, top);
  }

  /** @param {Iterable<number[]>} links @param {import("./camera.mjs").Camera} camera @param {number} left @param {number} top */
  #lineAt(links, camera, left, top) {
    const [x, y] = camera.toLayout(left, top);
    let [found, nearest] = [null, 6 / camera.scale];
    for (const link of links) {
      const [ax, ay, bx, by] = link.flatMap((node) => [this.positions[2 * node] - x, this.positions[2 * node + 1] - y]);
      const along = clamp((ax * (ax - bx) + ay * (ay - by)) / ((ax - bx) ** 2 + (ay - by) ** 2 || 1), 0, 1);
      const gap = Math.hypot(ax + along * (bx - ax), ay + along * (by - ay));
      if (gap < nearest) [found, nearest] = [link, gap];
    }
    return found;
  }
}
