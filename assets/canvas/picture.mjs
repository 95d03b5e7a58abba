// The view as a file, with its legend beneath.

import { element, nextFrame, readableEnds } from "../dom.mjs";
import { FONT, drawLabels, drawRings } from "./labels.mjs";
import { backboneNote, sampleNote, scaleNote, sizeNote } from "./legend.mjs";
import { colour, hexColours, mixed, rampColours, usePaperColours } from "./palette.mjs";
import { drawGround } from "./scenery.mjs";
import { drawFineStrokes, drawLinks, drawMarks, drawStrokes, marksGoOnTop } from "./strokes.mjs";
import { SvgPen } from "./svg_pen.mjs";
import * as STYLE from "./style_constants.mjs";

/** @typedef {import("./stage.mjs").Stage} Stage */
/** @typedef {{text: string, swatch?: string, ramp?: string[], before?: string, font?: string}} Part `before` stands left of a ramp, and one with a `font` has its own line */

const [MARGIN, LINE, RAMP] = [14, 20, 127];
const PLAIN = `12px ${FONT}`;

/** @param {Legend} legend @returns {Part[]} */
function colourParts(legend) {
  if (!legend) return [];
  /** @type {Part[]} */
  const parts = [{ text: `${legend.title}:` }];
  const hues = hexColours(legend);
  if (legend.kind === "scale") {
    const [low, high] = readableEnds(legend);
    parts.push({ before: low, text: `${high}  ${scaleNote(legend)}`, ramp: rampColours(legend, RAMP) });
    if (legend.missing) parts.push({ text: "no value", swatch: hues[255] });
  }
  return [...parts, ...(legend.entries ?? []).map(([code, name]) => ({ text: name, swatch: hues[code] }))];
}

/** Broken at spaces, or within a word that is too long for a line. @param {string} text @param {(line: string) => boolean} fits */
function wrapped(text, fits) {
  const lines = [""];
  const words = text.match(/\S+\s*/g) ?? [];
  for (const piece of words.flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (lines.at(-1) && !fits(lines.at(-1) + piece)) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines;
}

/** @param {string | undefined} text @param {string} font @returns {Part[]} a paragraph for each of its lines */
const paragraphs = (text, font) => (text ? text.split("\n").map((line) => ({ text: line, font })) : []);

/** @param {Stage} stage @returns {{height: number, draw: (pen: any) => void}} the height is the whole picture's */
function legendOf({ scene, camera }) {
  const { legend, edgeLegend, sizeLegend, words, style } = scene;
  const dashes = words.dashes || words["dashes plain"];
  const notes = [
    legend?.note,
    words.ring && `ring: ${words.ring}`,
    words.arrival && !scene.focus && `thin ring: ${words.arrival}`,
    words.mark && `bold: ${words.mark}`,
    dashes && `dashed: ${dashes}`,
    sizeLegend && sizeNote(sizeLegend),
    ...scene.details.notes,
    scene.filterNote,
    scene.unplacedNote,
    backboneNote(scene),
    sampleNote(scene),
  ];
  const ruler = new SvgPen();
  const widthOf = (text) => ruler.measureText(text).width;
  let [left, top] = [MARGIN, camera.height + LINE / 2 + 4];
  const parts = [
    ...paragraphs(style.title, `650 15px ${FONT}`),
    ...paragraphs(scene.time, `650 12px ${FONT}`),
    ...paragraphs(scene.shot?.says, PLAIN),
    ...colourParts(legend),
    ...colourParts(edgeLegend),
    ...notes.filter(Boolean).map((text) => ({ text: `· ${text}` })),
    ...paragraphs(style.notes, PLAIN),
  ].map((/** @type {Part} */ part) => {
    ruler.font = part.font ?? PLAIN;
    const lead = part.before ? widthOf(part.before) + 6 : 0;
    const mark = lead + (part.ramp ? RAMP + 10 : part.swatch ? 14 : 0);
    const lines = part.ramp
      ? [part.text]
      : wrapped(part.text, (line) => mark + widthOf(line) <= camera.width - 2 * MARGIN);
    const width = lines.length > 1 || part.font ? camera.width : mark + widthOf(part.text);
    if (left > MARGIN && left + width > camera.width - MARGIN) [left, top] = [MARGIN, top + LINE];
    const placed = { ...part, lines, x: left, y: top, lead, mark };
    [left, top] = [left + width + 10, top + LINE * (lines.length - 1)];
    return placed;
  });

  function draw(pen) {
    Object.assign(pen, { textBaseline: "middle", globalAlpha: 1, fillStyle: colour("surface") });
    pen.fillRect(0, camera.height, camera.width + 1, top + LINE);
    for (const { lines, before, swatch, ramp, x, y, lead, mark, font = PLAIN } of parts) {
      for (let step = 0; ramp && step < RAMP; step += 2)
        Object.assign(pen, { fillStyle: ramp[step] }).fillRect(x + lead + step, y - 5, 3, 10);
      pen.beginPath();
      if (swatch) Object.assign(pen, { fillStyle: swatch }).arc(x + 5, y, 5, 0, 2 * Math.PI);
      pen.fill();
      Object.assign(pen, { font, fillStyle: colour("text") });
      if (before) pen.fillText(before, x, y);
      lines.forEach((line, row) => pen.fillText(line, x + mark, y + LINE * row));
    }
  }
  return { height: top + LINE, draw };
}

/** As node_layer.mjs draws them. @param {SvgPen} pen @param {Stage} stage */
function drawNodes(pen, { scene, camera }) {
  const [hues, surface, { least, extra }] = [hexColours(scene.legend), colour("surface"), scene.radii(camera)];
  const isFaded = (node) => Boolean(scene.focus) && !scene.focus.lit[node];
  for (const node of [...scene.bySize].sort((one, other) => Number(isFaded(other)) - Number(isFaded(one)))) {
    const [x, y, radius] = [
      camera.screenX(scene.positions[2 * node]),
      camera.screenY(scene.positions[2 * node + 1]),
      least + extra * scene.shares[node],
    ];
    if (x < -radius || y < -radius || x > camera.width + radius || y > camera.height + radius) continue;
    const fill = mixed(hues[255], hues[scene.paint[node]], scene.paint[scene.n + node] / 255);
    Object.assign(pen, {
      fillStyle: isFaded(node) ? mixed(surface, fill, 0.2) : fill,
      strokeStyle: surface,
      lineWidth: 0.8,
    }).beginPath();
    const [corners, turn] = scene.details.shapes ? scene.details.corners[scene.details.shapes[node]] : [0, 0];
    const reach = radius * Math.sqrt((2 * Math.PI) / (corners * Math.sin((2 * Math.PI) / corners)));
    if (!corners) pen.arc(x, y, radius);
    for (let corner = 0; corners && corner <= corners; corner++) {
      const angle = (2 * Math.PI * (corner + turn)) / corners;
      pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
    }
    pen.fill();
    if (radius > 3) pen.stroke();
  }
}

/** All is shapes and text, but for more edges or nodes than an editor could open. @param {Stage} stage */
function asSvg(stage) {
  const [{ scene, camera, layers }, legend] = [stage, legendOf(stage)];
  /** @type {any} it has as much of a canvas as these layers use */
  const pen = new SvgPen();
  Object.assign(pen, { fillStyle: colour("surface") }).fillRect(0, 0, camera.width, legend.height);
  drawGround(pen, scene, camera);
  const strength = Number(layers[0].style.opacity);
  if (stage.edges.total > STYLE.MOST_VECTORS)
    Object.assign(pen, { globalAlpha: strength }).drawImage(layers[0], 0, 0, camera.width, camera.height);
  else if (stage.edges.total) drawFineStrokes(pen, scene, camera, stage.hairlines.edges, strength);
  pen.globalAlpha = 1;
  drawStrokes(pen, scene, camera);
  if (!marksGoOnTop(scene)) drawMarks(pen, scene, camera);
  if (scene.n > STYLE.MOST_VECTORS) pen.drawImage(layers[2], 0, 0, camera.width, camera.height);
  else drawNodes(pen, stage);
  if (marksGoOnTop(scene)) drawMarks(pen, scene, camera, true);
  drawLinks(pen, scene, camera);
  drawRings(pen, scene, camera);
  if (stage.showLabels) drawLabels(pen, scene, camera);
  legend.draw(pen);
  return pen.toBlob(camera.width, legend.height);
}

/** @param {Stage} stage @returns {Promise<Blob>} */
function asPng(stage) {
  const legend = legendOf(stage);
  const picture = element("canvas", { width: stage.layers[0].width, height: Math.round(legend.height * stage.ratio) });
  const pen = picture.getContext("2d");
  Object.assign(pen, { fillStyle: colour("surface") }).fillRect(0, 0, picture.width, picture.height);
  for (const layer of stage.ground.hidden ? stage.layers : [stage.ground, ...stage.layers])
    Object.assign(pen, { globalAlpha: Number(layer.style.opacity || 1) }).drawImage(layer, 0, 0);
  pen.scale(stage.ratio, stage.ratio);
  legend.draw(pen);
  return new Promise((resolve) => picture.toBlob(resolve));
}

/** @param {Stage} stage @param {"png" | "svg"} format @returns {Promise<Blob>} */
export async function pictureOf(stage, format) {
  if (stage.meanwhile) throw new Error("Pause the timeline first.");
  const redraw = (isForFile) => {
    stage.savedRatio = isForFile ? stage.scene.style.pixels / stage.camera.width : null;
    usePaperColours(isForFile);
    stage.change("positions", "style");
  };
  try {
    redraw(true);
    while (!stage.idle) await nextFrame();
    const picture = await (format === "svg" ? asSvg : asPng)(stage);
    if (!picture) throw new Error("The browser can't make so large a PNG. Choose a smaller width, or save an SVG.");
    return picture;
  } finally {
    redraw(false);
  }
}

/** @param {Stage} stage @param {"png" | "svg"} format */
export async function savePicture(stage, format) {
  const href = URL.createObjectURL(await pictureOf(stage, format));
  element("a", { href, download: `${stage.scene.name.replace(/\.\w+$/, "") || "network"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
