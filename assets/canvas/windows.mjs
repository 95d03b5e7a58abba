// While the timeline's window moves, the browser draws it by itself, as a part of the whole graph.

import { pause, query } from "../dom.mjs";
import { ask } from "../server.mjs";
import { Scene } from "./scene.mjs";

const NO_GROUP = 255;

/** @param {string} key of a graph @param {string} path */
async function answer(key, path) {
  for (;;) {
    const found = await ask(`graphs/${key}/${path}`);
    if (!found.waitingFor) return found;
    if (found.waitingFor.state === "cancelled") throw new Error(`${found.waitingFor.title} was cancelled.`);
    await pause(100);
  }
}

/** The whole graph, with the steps in which each of its edges is there. */
export class Windows {
  /** @type {Scene} */
  scene = null;
  #revision = "";
  /** @type {any} as from components/network_view/scene.py */
  #activity = null;
  /** @type {Float32Array} */
  #shares = null;
  /** @type {any} a page's colours for each step */
  #colours = null;

  /**
   * What may have changed since the last gesture is asked for again.
   * @param {string} key of the graph on show @param {{whole: string, revision: string}} state
   * @param {LookSettings} style @param {string} [attachment]
   */
  async load(key, { whole, revision }, style, attachment) {
    if (revision !== this.#revision) {
      const [topology, activity] = await Promise.all([answer(whole, "topology"), answer(key, "activity")]);
      [this.scene, this.#activity, this.#revision] = [new Scene(topology), activity, revision];
    }
    const { scene } = this;
    /** A column of the window alone is one that the whole graph lacks. @param {string} path @param {string} column */
    const dress = (path, column) => column && answer(whole, `${path}?${query({ column })}`).catch(() => null);
    const [{ positions }, colours, sizes, edges, details, map, throughTime] = await Promise.all([
      answer(whole, "positions?last"),
      dress("colours", style.colour),
      dress("sizes", style.size),
      dress("edge-colours", style.edge_colour !== "source" && style.edge_colour),
      (style.shape || style.edge_size) && answer(whole, "details"),
      (scene.isMap || scene.hasUnplaced) && answer(whole, "map"),
      attachment && answer(key, `attachments/${attachment}`),
    ]);
    scene.paint.fill(0, 0, scene.n).set(colours?.codes ?? []);
    this.#shares = sizes?.shares ?? new Float32Array(scene.n).fill(0.1);
    this.#colours = throughTime;
    Object.assign(scene, {
      positions,
      style,
      placed: true,
      continues: true,
      legend: throughTime?.legend ?? colours?.legend ?? null,
      sizeLegend: sizes?.legend ?? null,
      edgeCodes: edges?.codes ?? null,
      edgeLegend: edges?.legend ?? null,
      details: details || { notes: [] },
      map: map || null,
      words: { arrival: "new" },
    });
  }

  /** @param {number} first step @param {number} end the step after the last */
  show(first, end) {
    const { scene } = this;
    const { edges, firsts, lasts, births } = this.#activity;
    const [isThere, shares, { allEnds }] = [new Uint8Array(scene.m), new Float32Array(scene.n).fill(-1), scene];
    let count = 0;
    for (let at = 0; at < edges.length && firsts[at] < end; at++) {
      if (lasts[at] < first || isThere[edges[at]]) continue;
      isThere[edges[at]] = 1;
      count++;
    }
    const drawn = new Uint32Array(count); // in the canvas's own order, of which any stretch is a fair sample
    for (let [edge, filled] = [0, 0]; filled < count; edge++) {
      if (!isThere[edge]) continue;
      drawn[filled++] = edge;
      shares[allEnds[2 * edge]] = this.#shares[allEnds[2 * edge]];
      shares[allEnds[2 * edge + 1]] = this.#shares[allEnds[2 * edge + 1]];
    }
    scene.setBackbone(drawn);
    scene.setSizes(shares);
    scene.arrivals = end > 1 ? scene.bySize.filter((node) => births[node] === end - 1) : [];
    if (!this.#colours) return;
    const { starts, nodes, codes } = this.#colours;
    scene.paint.fill(NO_GROUP, 0, scene.n);
    for (let at = starts[first]; at < starts[end]; at++) scene.paint[nodes[at]] = codes[at];
  }
}
