import { element, nextFrame, readable } from "../dom.mjs";
import { FONT } from "./labels.mjs";
import { scaleNote, sizeNote } from "./legend.mjs";
import { colour, hue, scaleStops } from "./palette.mjs";

const [MARGIN, LINE, RAMP] = [14, 20, 130];

/** @param {import("./scene.mjs").Scene} scene @returns {{text: string, code?: number, ramp?: boolean}[]} */
function legendParts({ legend, sizeLegend, words }) {
  const parts = legend ? [{ text: `${legend.title}:` }] : [];
  if (legend?.kind === "scale") {
    parts.push({ text: readable(legend.low) }, { text: `${readable(legend.high)}  ${scaleNote(legend)}`, ramp: true });
    if (legend.missing) parts.push({ text: "no value", code: 255 });
  }
  for (const [code, name] of legend?.entries ?? []) parts.push({ text: name.slice(0, 40), code });
  const dashes = words.dashes || words["dashes plain"];
  const notes = [legend?.note, words.ring && `ring: ${words.ring}`, words.mark && `bold: ${words.mark}`, dashes && `dashed: ${dashes}`];
  for (const text of [...notes, sizeLegend && sizeNote(sizeLegend)]) if (text) parts.push({ text: `· ${text}` });
  return parts;
}

/** Download the view at twice its size or more, with its legend beneath. @param {import("./stage.mjs").Stage} stage */
export async function savePicture(stage) {
  stage.leastRatio = 2;
  stage.change("positions");
  while (!stage.idle) await nextFrame();
  const { camera, ratio, scene } = stage;
  const picture = element("canvas");
  const pen = picture.getContext("2d");
  pen.font = `12px ${FONT}`;
  let [left, top] = [MARGIN, camera.height + LINE / 2];
  const parts = legendParts(scene).map((part) => {
    const mark = part.ramp ? RAMP + 10 : part.code === undefined ? 0 : 14;
    const width = mark + pen.measureText(part.text).width;
    if (left > MARGIN && left + width > camera.width - MARGIN) [left, top] = [MARGIN, top + LINE];
    left += width + 10;
    return { ...part, x: left - width - 10, y: top, mark };
  });

  Object.assign(picture, { width: stage.layers[0].width, height: Math.round((top + LINE) * ratio) });
  pen.fillStyle = colour("surface");
  pen.fillRect(0, 0, picture.width, picture.height);
  for (const layer of stage.layers) {
    pen.globalAlpha = Number(layer.style.opacity || 1);
    pen.drawImage(layer, 0, 0);
  }
  pen.scale(ratio, ratio);
  Object.assign(pen, { font: `12px ${FONT}`, textBaseline: "middle" });
  for (const { text, code, ramp, x, y, mark } of parts) {
    pen.beginPath();
    if (ramp) {
      pen.fillStyle = pen.createLinearGradient(x, 0, x + RAMP, 0);
      scaleStops(scene.legend).forEach((stop, at, stops) => pen.fillStyle.addColorStop(at / (stops.length - 1), colour(stop)));
      pen.rect(x, y - 5, RAMP, 10);
    } else if (mark) {
      pen.fillStyle = hue(scene.legend, code);
      pen.arc(x + 5, y, 5, 0, 2 * Math.PI);
    }
    pen.fill();
    pen.fillStyle = colour("text");
    pen.fillText(text, x + mark, y);
  }
  stage.leastRatio = 1;
  stage.change("positions");

  const href = URL.createObjectURL(await new Promise((resolve) => picture.toBlob(resolve)));
  element("a", { href, download: `${scene.name.replace(/\.\w+$/, "") || "network"}.png` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
