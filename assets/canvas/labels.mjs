// What lies over the nodes: rings, and names that never overlap.

import { clamp } from "../dom.mjs";
import { colour, hue, mixed } from "./palette.mjs";
import { lines } from "./strokes.mjs";
import * as STYLE from "./style_constants.mjs";

/** @typedef {import("./scene.mjs").Scene} Scene */
/** @typedef {import("./camera.mjs").Camera} Camera */

export const FONT = "Inter, system-ui, sans-serif";

/** @param {Scene} scene @param {Camera} camera */
function discs(scene, camera) {
  const { least, extra } = scene.radii(camera);
  return (node) => ({
    node,
    x: camera.screenX(scene.positions[2 * node]),
    y: camera.screenY(scene.positions[2 * node + 1]),
    radius: least + extra * scene.shares[node],
  });
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera */
export function drawRings(pen, scene, camera) {
  const disc = discs(scene, camera);
  pen.beginPath();
  for (const node of scene.focus || scene.shot || scene.arrivals.length > STYLE.MOST_ARRIVALS ? [] : scene.arrivals) {
    const { x, y, radius } = disc(node);
    pen.moveTo(x + radius + STYLE.RING_GAP, y);
    pen.arc(x, y, radius + STYLE.RING_GAP, 0, 2 * Math.PI);
  }
  Object.assign(pen, { strokeStyle: colour("link"), lineWidth: STYLE.RING_WIDTH });
  pen.stroke();
  const ringed = [...scene.rings, ...(scene.focus?.centres ?? []), ...(scene.hovered < 0 ? [] : [scene.hovered])];
  pen.beginPath();
  for (const { x, y, radius } of ringed.map(disc)) {
    const reach = Math.max(radius + 1.5, 4);
    pen.moveTo(x + reach, y);
    pen.arc(x, y, reach, 0, 2 * Math.PI);
  }
  for (const [name, width] of Object.entries({ surface: 3.5, text: 1.8 })) {
    Object.assign(pen, { strokeStyle: colour(name), lineWidth: width });
    pen.stroke();
  }
}

/** The nodes in view that most deserve a name. @param {Scene} scene @param {Camera} camera @param {number} count */
function candidates(scene, camera, count) {
  const { positions, bySize, focus } = scene;
  const [[left, top], [right, bottom]] = [camera.toLayout(0, 0), camera.toLayout(camera.width, camera.height)];
  const pointedAt = scene.rings.length <= 2 ? scene.rings : [];
  const found = new Set([...pointedAt, ...(focus ? focus.centres : scene.links.slice(0, 10).flat())]);
  for (let place = bySize.length - 1; place >= 0 && found.size < count; place--) {
    const node = bySize[place];
    const [x, y] = [positions[2 * node], positions[2 * node + 1]];
    if (x > left && x < right && y > top && y < bottom && (!focus || focus.lit[node])) found.add(node);
  }
  return [...found];
}

/** @param {number[]} a left, top, right and bottom @param {number[]} b */
const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

/** @type {WeakMap<object, number[]>} by the look, which is another with each change and each graph */
const namedNodes = new WeakMap();

/** @param {Scene} scene */
function alwaysNamed({ style, names, ids }) {
  if (!style.always_named.length) return [];
  const asked = new Set(style.always_named);
  if (!namedNodes.has(style))
    namedNodes.set(
      style,
      [...names.keys()].filter((node) => asked.has(names[node]) || asked.has(ids?.[node])),
    );
  return namedNodes.get(style);
}

/**
 * At the middle of each edge that has room there, the widest edges first.
 * @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera
 * @param {number[][]} taken boxes @param {(box: number[]) => boolean} inView
 */
function drawEdgeLabels(pen, scene, camera, taken, inView) {
  const { details, focus, drawn, style, widths } = scene;
  if (!details.labels || scene.ends !== scene.allEnds) return;
  const edges = focus?.edges ?? drawn.edges ?? [...details.labels.keys()];
  const [lineOf, height] = [
    lines(scene, camera, style.curved && edges.length <= STYLE.MOST_STROKES),
    Math.round(STYLE.EDGE_LABEL_SIZE * style.name_size),
  ];
  const found = [];
  for (const edge of edges) {
    const points = lineOf(edge);
    const [x, y] = [0, 1].map(
      (axis) => (points[points.length >> 1][axis] + points[(points.length - 1) >> 1][axis]) / 2,
    );
    const length = Math.hypot(points[0][0] - points.at(-1)[0], points[0][1] - points.at(-1)[1]);
    if (details.labels[edge] && length > 4 * height && inView([x, y, x, y]))
      found.push({ edge, x, y, merit: widths?.[edge] ?? length });
  }
  Object.assign(pen, { font: `450 ${height}px ${FONT}`, fillStyle: colour("muted") });
  for (const { edge, x, y } of found.sort((one, other) => other.merit - one.merit).slice(0, STYLE.MOST_EDGE_LABELS)) {
    const [text, width] = [details.labels[edge], pen.measureText(details.labels[edge]).width + 4];
    const box = [x - width / 2, y - height / 2, x + width / 2, y + height / 2 + 1];
    if (!inView(box) || taken.some((other) => overlap(box, other))) continue;
    pen.strokeText(text, box[0] + 2, y + 0.5);
    pen.fillText(text, box[0] + 2, y + 0.5);
    taken.push(box);
  }
}

/** @param {Scene} scene @param {Camera} camera */
function nameCount(scene, camera) {
  const few = scene.n <= STYLE.MOST_NAMES || (scene.focus && scene.focus.edges.length <= STYLE.MOST_NAMES);
  const fitting =
    (camera.width * camera.height) / STYLE.PIXELS_A_NAME / (scene.areNumbers ? STYLE.ROOM_FOR_A_NUMBER : 1);
  const count = clamp(fitting * camera.zoom ** STYLE.NAMES_ZOOM_POWER, STYLE.FEWEST_NAMES, STYLE.MOST_NAMES);
  return Math.round((scene.style.name_count ?? 1) * (few ? STYLE.MOST_NAMES : count));
}

/**
 * The groups' names come first. workspace/drawing/names.py does the same without a browser.
 * @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Camera} camera
 * @param {number[]} [covered] the size of the lower right corner in which no name may stand
 * @returns {{name: string, box: number[]}[]} what was drawn
 */
export function drawLabels(pen, scene, camera, covered = [0, 0]) {
  if (scene.unnamed) return [];
  const [disc, groups] = [discs(scene, camera), scene.focus || scene.rings.length ? [] : scene.shownGroups];
  const nodes = candidates(scene, camera, nameCount(scene, camera)).map(disc);
  const leaders = new Set(groups.filter((group) => group.is_leaders).map(({ node }) => node));
  const asked = alwaysNamed(scene).filter((node) => !leaders.has(node) && scene.shares[node] >= 0);
  /** @type {(ReturnType<typeof disc> & {group?: NodeGroup})[]} */
  const wanted = [
    ...asked.map(disc),
    ...groups.map((group) => ({ ...disc(group.node), group })),
    ...nodes.filter(({ node }) => !leaders.has(node) && !asked.includes(node)),
  ];
  const taken = nodes.map(({ x, y, radius }) => [
    x - STYLE.NODE_CORE * radius,
    y - STYLE.NODE_CORE * radius,
    x + STYLE.NODE_CORE * radius,
    y + STYLE.NODE_CORE * radius,
  ]);
  const isCovered = (box) => box[2] > camera.width - covered[0] && box[3] > camera.height - covered[1];
  const inView = (box) =>
    box[0] >= 0 && box[1] >= 0 && box[2] <= camera.width && box[3] <= camera.height && !isCovered(box);
  const seeds = scene.rings.map(disc).map(({ node, x, y }) => ({ node, box: [x - 5, y - 5, x + 5, y + 5] }));
  const [drawn, type, ink] = [[], Number(colour("type") || 1) * (scene.style.name_size ?? 1), colour("text")];
  Object.assign(pen, {
    textBaseline: "middle",
    lineJoin: "round",
    lineWidth: STYLE.HALO,
    strokeStyle: `${colour("surface")}e6`,
  });
  for (const [rank, { node, x, y, radius, group }] of wanted.entries()) {
    const whole = group?.text ?? scene.names[node];
    const name = whole.length > STYLE.LONGEST_NAME ? `${whole.slice(0, STYLE.LONGEST_NAME - 1)}…` : whole;
    const usual = group ? STYLE.GROUP_NAME_SIZE : STYLE.NAME_SIZE;
    const height = Math.round(type * (usual + STYLE.NAME_GROWTH * scene.shares[node] ** 2));
    pen.font = `${group || (rank < STYLE.BOLD_NAMES && !groups.length) ? 650 : 450} ${height}px ${FONT}`;
    const [width, gap] = [pen.measureText(name).width + 4, radius + 1];
    const boxes = [
      ...(group && !group.is_leaders ? [[x - width / 2, y - height / 2]] : []),
      [x + gap, y - height / 2],
      [x - gap - width, y - height / 2],
      [x - width / 2, y - gap - height],
      [x - width / 2, y + gap + 1],
    ]
      .map(([left, top]) => [left, top, left + width, top + height + 1])
      .filter(
        (box) => inView(box) && ![...seeds, ...drawn].some((other) => other.node !== node && overlap(box, other.box)),
      );
    // Only the most important names may cover another node.
    const box =
      boxes.find((box) => !taken.some((other) => overlap(box, other))) ??
      (rank < asked.length + groups.length + STYLE.NAMES_THAT_MAY_COVER && boxes[0]);
    if (!box) continue;
    pen.fillStyle = group ? mixed(ink, hue(scene.legend, group.code), STYLE.GROUP_NAME_TINT) : ink;
    pen.strokeText(name, box[0] + 2, box[1] + height / 2 + 0.5);
    pen.fillText(name, box[0] + 2, box[1] + height / 2 + 0.5);
    drawn.push({ name, box });
  }
  drawEdgeLabels(
    pen,
    scene,
    camera,
    drawn.map(({ box }) => box),
    inView,
  );
  return drawn;
}
