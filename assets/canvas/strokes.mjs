// Edges that are few enough to be drawn one by one: smooth, as wide as their weight, and with arrowheads.

import { clamp } from "../dom.mjs";
import { colour, hexColours } from "./palette.mjs";

/** @typedef {import("./scene.mjs").Scene} Scene */
/** @typedef {import("./camera.mjs").Camera} Camera */

export const MOST_STROKES = 2500;

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera @param {Iterable<number>} edges */
function trace(pen, scene, camera, edges, { width, alpha, shafts = true }) {
  const { positions, ends, strengths, style, edgePaint } = scene;
  const hues = edgePaint && hexColours(edgePaint.legend);
  alpha = Math.min(alpha * style.edge_opacity * (hues ? 1.3 : 1), 1);
  const { least, extra } = scene.radii(camera);
  for (const edge of edges) {
    const [tail, head] = [ends[2 * edge], ends[2 * edge + 1]];
    const [left, top] = [camera.screenX(positions[2 * tail]), camera.screenY(positions[2 * tail + 1])];
    const [dx, dy] = [camera.screenX(positions[2 * head]) - left, camera.screenY(positions[2 * head + 1]) - top];
    const length = Math.hypot(dx, dy) || 1;
    const at = (along, aside) => [left + (dx * along - dy * aside) / length, top + (dy * along + dx * aside) / length];
    if (hues) pen.strokeStyle = pen.fillStyle = hues[edgePaint.codeOf(edge)];
    pen.lineWidth = width * style.edge_width * (strengths.length && style.by_weight ? 0.7 + 2.6 * strengths[edge] : 1);
    const tip = length - least - extra * scene.shares[head];
    const barb = scene.directed ? Math.min(3 + 0.9 * least + 1.5 * pen.lineWidth, tip / 2) : 0;
    if (shafts) {
      pen.globalAlpha = alpha;
      pen.beginPath();
      pen.moveTo(left, top);
      pen.lineTo(...at(barb > 2 ? tip - barb : length, 0));
      pen.stroke();
    }
    if (barb > 2) {
      pen.globalAlpha = Math.min(1.5 * alpha, 1);
      pen.beginPath();
      for (const corner of [at(tip, 0), at(tip - barb, 0.38 * barb), at(tip - barb, -0.38 * barb)]) pen.lineTo(...corner);
      pen.fill();
    }
  }
  pen.globalAlpha = 1;
}

/** The arcs that end in view, or none if their heads would only be clutter. @param {Scene} scene @param {Camera} camera */
function arcsInView({ positions, ends, m }, camera) {
  const [[left, top], [right, bottom]] = [camera.toLayout(0, 0), camera.toLayout(camera.width, camera.height)];
  const found = [];
  for (let edge = 0; edge < m && found.length <= MOST_STROKES; edge++) {
    const head = 2 * ends[2 * edge + 1];
    const [x, y] = [positions[head], positions[head + 1]];
    if (x > left && x < right && y > top && y < bottom) found.push(edge);
  }
  return found.length > MOST_STROKES ? [] : found;
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera */
export function drawLinks(pen, scene, camera) {
  const chosen = scene.focus?.centres.length === 2 ? scene.focus.centres : null;
  const plain = scene.words["dashes plain"];
  const width = plain || (scene.links.length > 200 && !chosen) ? 1.2 : 2.2;
  pen.beginPath();
  for (const link of chosen ? [chosen] : scene.links) {
    const [from, to] = link.map((node) => [camera.screenX(scene.positions[2 * node]), camera.screenY(scene.positions[2 * node + 1])]);
    pen.moveTo(...from);
    pen.lineTo(...to);
  }
  // A halo sets the dashes off from the crowd beneath them.
  Object.assign(pen, { strokeStyle: `${colour("surface")}cc`, lineWidth: 2 * width });
  if (scene.n > 150) pen.stroke();
  Object.assign(pen, { strokeStyle: colour(plain ? "text" : "link"), lineWidth: width });
  pen.setLineDash([6, 4]);
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera @param {boolean} [overNodes] */
export function drawMarks(pen, { marks, positions, n }, camera, overNodes) {
  const points = Array.from(marks, (node) => [camera.screenX(positions[2 * node]), camera.screenY(positions[2 * node + 1])]);
  const width = clamp(6 / (marks.length / 2) ** 0.22, 1, 3.2);
  pen.beginPath();
  points.forEach((point, end) => pen[end & 1 ? "lineTo" : "moveTo"](...point));
  Object.assign(pen, { strokeStyle: `${colour("surface")}cc`, lineWidth: 2 * width });
  if (n > 150 && width > 1.5) pen.stroke();
  Object.assign(pen, { strokeStyle: colour("link"), lineWidth: width });
  pen.stroke();
  Object.assign(pen, { fillStyle: colour("surface"), lineWidth: 1.2 });
  for (const point of overNodes && width > 2 ? points : []) {
    pen.beginPath();
    pen.arc(...point, 2.8, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene */
export function drawLasso(pen, scene) {
  pen.beginPath();
  for (const corner of scene.lasso) pen.lineTo(...corner);
  pen.closePath();
  Object.assign(pen, { strokeStyle: colour("accent"), fillStyle: `${colour("accent")}22`, lineWidth: 1.5 });
  pen.fill("evenodd");
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera */
function drawDiscs(pen, { shot, positions, paint }, camera) {
  for (const node of shot?.discs ?? []) {
    pen.beginPath();
    pen.arc(camera.screenX(positions[2 * node]), camera.screenY(positions[2 * node + 1]), shot.radius * camera.scale, 0, 2 * Math.PI);
    pen.fillStyle = `${colour(`hue-${paint[node]}`)}14`;
    pen.fill();
  }
}

/** How strongly the edges outside the focus show. @param {Scene} scene */
export const backdrop = (scene) => (scene.focus ? 0.2 : scene.links.length || scene.words.mark ? 0.55 : 1);

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera */
export function drawStrokes(pen, scene, camera) {
  const style = (count) => ({
    width: clamp(4.2 / count ** 0.22, 0.7, 1.5),
    alpha: clamp((1.9 / count ** 0.25) * camera.zoom ** 0.3, 0.1, 0.6),
  });
  drawDiscs(pen, scene, camera);
  pen.strokeStyle = pen.fillStyle = colour("edge");
  if (scene.m <= MOST_STROKES) {
    const { width, alpha } = style(scene.m);
    trace(pen, scene, camera, Array(scene.m).keys(), { width, alpha: alpha * backdrop(scene) });
  } else if (scene.directed && !scene.focus) {
    trace(pen, scene, camera, arcsInView(scene, camera), { width: 0.7, alpha: 0.35, shafts: false });
  }
  if (scene.focus && scene.focus.edges.length <= MOST_STROKES) {
    const { width, alpha } = style(scene.focus.edges.length);
    trace(pen, scene, camera, scene.focus.edges, { width, alpha: Math.min(alpha, 3.5 / scene.focus.edges.length ** 0.4) });
  }
}

