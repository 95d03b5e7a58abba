// What a picture has besides its nodes and edges, as workspace/views/scenery.py describes it.

import { colour, hue } from "./palette.mjs";
import * as STYLE from "./style_constants.mjs";

/** @typedef {import("./scene.mjs").Scene} Scene */
/** @typedef {import("./camera.mjs").Camera} Camera */

/** Asks for the backbone, the groups and the map whenever they may have changed. */
export class Scenery {
  #isAtRest = false;

  /** @param {import("./viewer.mjs").Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  /** @param {number} share of the edges */
  thin(share) {
    const { stage, tasks } = this.viewer;
    const { scene } = stage;
    tasks.run("backbone", async (get) => {
      scene.setBackbone((share < 1 && (await get("backbone")).edges) || null);
      this.viewer.refocus();
    });
  }

  /** The nodes' shapes, and the edges' widths and labels. */
  findDetails() {
    const { stage, tasks } = this.viewer;
    const { scene } = stage;
    const { shape, edge_size, edge_label } = scene.style;
    tasks.run("details", async (get) => {
      scene.details = shape || edge_size || edge_label ? await get("details") : { notes: [] };
      this.viewer.refocus();
    });
  }

  /** The nodes are about to move. */
  forget() {
    const { stage, tasks } = this.viewer;
    this.#isAtRest = false;
    for (const topic of ["groups", "map"]) tasks.abort(topic);
    stage.scene.groups = stage.scene.map = null;
  }

  /** The nodes have come to rest. */
  placed() {
    this.#isAtRest = true;
    this.findGroups();
    this.findMap();
  }

  findMap() {
    const { stage, tasks } = this.viewer;
    const { scene } = stage;
    const isWanted = scene.isMap || scene.hasUnplaced || scene.style.bundled;
    if (!this.#isAtRest || !(isWanted || scene.map)) return;
    tasks.run("map", async (get) => {
      scene.map = isWanted ? await get("map") : null;
      stage.change("positions");
      this.viewer.drawLegend();
    });
  }

  findGroups() {
    const { stage, tasks, look } = this.viewer;
    const [{ scene }, column] = [stage, look.columns.colour];
    const { legend } = scene;
    if (!legend?.groups || !column || !this.#isAtRest) return;
    tasks.run("groups", async (get) => {
      const { groups } = await get(
        `groups?${new URLSearchParams({ column, ...(look.previews.includes(column) && { previewed: "" }) })}`,
      );
      scene.groups = { legend, listed: groups };
      stage.change("ground");
    });
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera */
function drawLand(pen, { shownMap: { outlines, corners } }, camera) {
  Object.assign(pen, { fillStyle: colour("land"), strokeStyle: colour("surface"), lineWidth: 0.6 });
  let at = 0;
  for (const count of corners) {
    pen.beginPath();
    for (const end = at + 2 * count; at < end; at += 2)
      pen.lineTo(camera.screenX(outlines[at]), camera.screenY(outlines[at + 1]));
    pen.fill();
    pen.stroke();
  }
}

/** A polygon that keeps a distance from the hull's nodes, with round corners. @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera */
function drawHulls(pen, scene, camera) {
  const { least, extra } = scene.radii(camera);
  for (const { code, hull } of scene.shownGroups) {
    const corners = hull.map((node) => camera.pixelOf(scene.positions, node));
    const outward = (from, to) => Math.atan2(from[0] - to[0], to[1] - from[1]);
    pen.beginPath();
    corners.forEach((corner, at) => {
      const [first, last] = [outward(corners.at(at - 1), corner), outward(corner, corners[(at + 1) % corners.length])];
      const [turn, reach] = [
        (last - first + 2 * Math.PI) % (2 * Math.PI),
        least + extra * scene.shares[hull[at]] + STYLE.HULL_REACH,
      ];
      for (let step = 0; step <= 6; step++) {
        const angle = first + ((turn > 3.2 ? 0 : turn) * step) / 6; // a dragged node may have dented the hull
        pen.lineTo(corner[0] + reach * Math.cos(angle), corner[1] + reach * Math.sin(angle));
      }
    });
    pen.fillStyle = hue(scene.legend, code) + Math.round(255 * STYLE.HULL_OPACITY).toString(16);
    pen.fill();
  }
}

/** @param {Scene} scene */
export const hasGround = (scene) =>
  Boolean(scene.shownMap || (scene.style.hulls && !scene.focus && scene.shownGroups.some(({ hull }) => hull.length)));

/** What lies beneath the edges. @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera */
export function drawGround(pen, scene, camera) {
  if (hasGround(scene)) (scene.shownMap ? drawLand : drawHulls)(pen, scene, camera);
}
