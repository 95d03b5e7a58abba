// Edges that are few enough to be drawn one by one: smooth, as wide as their weight, and with arrowheads.

import { clamp } from "../dom.mjs";
import { colour, hexColours } from "./palette.mjs";
import * as STYLE from "./style_constants.mjs";

/** @typedef {import("./scene.mjs").Scene} Scene */
/** @typedef {import("./camera.mjs").Camera} Camera */

/** @param {Scene} scene @param {Camera} camera @param {boolean} curved @returns {(edge: number, lane?: number) => Point[]} the pixels along an edge */
export function lines({ positions, ends, routeOf, directed }, camera, curved) {
  return (edge, lane = 0) => {
    const route = routeOf?.(edge);
    if (route) return Array.from({ length: route.length / 2 }, (_, at) => camera.pixelOf(route, at));
    const [from, to] = [camera.pixelOf(positions, ends[2 * edge]), camera.pixelOf(positions, ends[2 * edge + 1])];
    if (!curved) return [from, to];
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    // An arc's other side belongs to the arc that comes back.
    const bend = STYLE.BEND * (directed ? 1 + lane : (1 + (lane >> 1)) * (-1) ** lane);
    return Array.from({ length: STYLE.CURVE_SEGMENTS + 1 }, (_, step) => {
      const along = step / STYLE.CURVE_SEGMENTS;
      const aside = 4 * bend * along * (1 - along);
      return [from[0] + along * dx + aside * dy, from[1] + along * dy - aside * dx];
    });
  };
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera @param {Iterable<number>} edges */
function trace(pen, scene, camera, edges, { width, alpha, shafts = true, fine = !shafts }) {
  const { ends, widths, style, edgePaint } = scene;
  const hues = edgePaint && hexColours(edgePaint.legend);
  alpha = Math.min(alpha * style.edge_opacity * (hues ? STYLE.COLOURED_OPACITY : 1), 1);
  const [{ least, extra }, lineOf] = [scene.radii(camera), lines(scene, camera, style.curved && !fine)];
  const strands = ends === scene.allEnds ? scene.strands : null;
  const curves = Array.from(edges).flatMap((edge) =>
    (strands?.[edge] ?? [edgePaint?.codeOf(edge)]).map((code, lane) => ({ edge, code, lane })),
  );
  for (const { edge, code, lane } of curves) {
    let points = lineOf(edge, lane);
    if (hues) pen.strokeStyle = pen.fillStyle = hues[code];
    pen.lineWidth =
      width *
      style.edge_width *
      (widths && !(fine && shafts) ? STYLE.LIGHTEST_WIDTH + STYLE.WIDTH_BY_WEIGHT * widths[edge] : 1);
    const [head, radius] = [points.at(-1), least + extra * scene.shares[ends[2 * edge + 1]]];
    const away = (point) => Math.hypot(point[0] - head[0], point[1] - head[1]);
    const barb =
      scene.directed && !(fine && shafts)
        ? Math.min(
            STYLE.BARB + STYLE.BARB_BY_RADIUS * least + STYLE.BARB_BY_WIDTH * pen.lineWidth,
            (away(points[0]) - radius) / 2,
          )
        : 0;
    if (barb > 2) {
      points = points.slice(0, points.findLastIndex((point) => away(point) > radius + barb) + 1);
      const [dx, dy] = [0, 1].map((axis) => (points.at(-1)[axis] - head[axis]) / away(points.at(-1)));
      /** @returns {Point} */
      const at = (back, aside) => [head[0] + dx * back - dy * aside, head[1] + dy * back + dx * aside];
      points.push(at(radius + barb, 0));
      pen.globalAlpha = Math.min(STYLE.BARB_OPACITY * alpha, 1);
      pen.beginPath();
      for (const corner of [
        at(radius, 0),
        at(radius + barb, STYLE.BARB_SPREAD * barb),
        at(radius + barb, -STYLE.BARB_SPREAD * barb),
      ])
        pen.lineTo(...corner);
      pen.fill();
    }
    if (!shafts) continue;
    pen.globalAlpha = alpha;
    pen.beginPath();
    points.forEach(
      (point, at) =>
        Number.isNaN(point[0]) || pen[at && !Number.isNaN(points[at - 1][0]) ? "lineTo" : "moveTo"](...point),
    );
    pen.stroke();
  }
  pen.globalAlpha = 1;
}

/** The arcs that end in view, or none if their heads would only be clutter. @param {Scene} scene @param {Camera} camera */
function arcsInView({ positions, drawn: { edges, ends } }, camera) {
  const [[left, top], [right, bottom]] = [camera.toLayout(0, 0), camera.toLayout(camera.width, camera.height)];
  const found = [];
  for (let edge = 0; 2 * edge < ends.length && found.length <= STYLE.MOST_STROKES; edge++) {
    const head = 2 * ends[2 * edge + 1];
    const [x, y] = [positions[head], positions[head + 1]];
    if (x > left && x < right && y > top && y < bottom) found.push(edges ? edges[edge] : edge);
  }
  return found.length > STYLE.MOST_STROKES ? [] : found;
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera */
export function drawLinks(pen, scene, camera) {
  const chosen = scene.focus?.centres.length === 2 ? scene.focus.centres : null;
  const plain = scene.words["dashes plain"];
  const width = plain || (scene.links.length > 200 && !chosen) ? 1.2 : 2.2;
  pen.beginPath();
  for (const link of chosen ? [chosen] : scene.links) {
    const [from, to] = link.map((node) => camera.pixelOf(scene.positions, node));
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

/** Whether a crowd of nodes would hide a few marks beneath it. @param {Scene} scene */
export const marksGoOnTop = (scene) => scene.n > 1000 && scene.marks.length < 600;

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera @param {boolean} [overNodes] */
export function drawMarks(pen, { marks, positions, n }, camera, overNodes) {
  const points = Array.from(marks, (node) => camera.pixelOf(positions, node));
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
    pen.arc(
      camera.screenX(positions[2 * node]),
      camera.screenY(positions[2 * node + 1]),
      shot.radius * camera.scale,
      0,
      2 * Math.PI,
    );
    pen.fillStyle = `${colour(`hue-${paint[node]}`)}14`;
    pen.fill();
  }
}

/** How strongly the edges outside the focus show. @param {Scene} scene */
export const backdrop = (scene) => (scene.focus ? 0.2 : scene.links.length || scene.words.mark ? 0.55 : 1);

/** @param {number} count of edges @param {Camera} camera */
const strokeStyle = (count, camera) => ({
  width: clamp(STYLE.WIDTH / count ** STYLE.WIDTH_POWER, STYLE.LEAST_WIDTH, STYLE.MOST_WIDTH),
  alpha: clamp(
    (STYLE.OPACITY / count ** STYLE.OPACITY_POWER) * camera.zoom ** STYLE.OPACITY_ZOOM_POWER,
    STYLE.LEAST_OPACITY,
    STYLE.MOST_OPACITY,
  ),
});

/**
 * In place of hairlines, for a file.
 * @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera
 * @param {Uint32Array | null} edges all, if null @param {number} strength
 */
export function drawFineStrokes(pen, scene, camera, edges, strength) {
  const { width, alpha } = strokeStyle(edges?.length ?? scene.m, camera);
  pen.strokeStyle = colour("edge");
  trace(pen, scene, camera, edges ?? Array(scene.m).keys(), { width, alpha: alpha * strength, fine: true });
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera */
export function drawStrokes(pen, scene, camera) {
  const { edges, ends } = scene.drawn;
  drawDiscs(pen, scene, camera);
  pen.strokeStyle = pen.fillStyle = colour("edge");
  if (ends.length <= 2 * STYLE.MOST_STROKES) {
    const { width, alpha } = strokeStyle(ends.length / 2, camera);
    trace(pen, scene, camera, edges ?? Array(scene.m).keys(), { width, alpha: alpha * backdrop(scene) });
  } else if (scene.directed && !scene.focus) {
    trace(pen, scene, camera, arcsInView(scene, camera), { width: 0.7, alpha: 0.35, shafts: false });
  }
  if (scene.focus && scene.focus.edges.length <= STYLE.MOST_STROKES) {
    const { width, alpha } = strokeStyle(scene.focus.edges.length, camera);
    trace(pen, scene, camera, scene.focus.edges, {
      width,
      alpha: Math.min(alpha, 3.5 / scene.focus.edges.length ** 0.4),
    });
  }
}
