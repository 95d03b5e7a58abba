// Steps through a story's views. workspace/drawing/slides.py makes them, and a node moves from one to the next.

/** @typedef {[id: number, x: number, y: number, radius: number, colour: string, shape: number, marked: boolean]} Dot */
/** @typedef {{caption: string, directed: boolean, nodes: Dot[], edges: [number, number, string][], paths: [number, number][], names: [string, number, number, number][], legend: string[][]}} Slide */

/** @type {{slides: Slide[], corners: number[][]}} */
const { slides, corners } = JSON.parse(document.getElementById("story").textContent);
const picture = document.getElementById("picture");
const MILLISECONDS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 800;
let shown = 0;
let frame = 0;

/** @param {string} tag @param {Record<string, string | number>} attributes */
function drawn(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  return made;
}

/** @param {Dot} dot @param {number} opacity */
function mark([, x, y, radius, fill, shape], opacity) {
  const [count, turn] = corners[shape];
  if (!count) return drawn("circle", { cx: x, cy: y, r: radius, fill, opacity, class: "node" });
  const reach = radius * Math.sqrt((2 * Math.PI) / (count * Math.sin((2 * Math.PI) / count)));
  const angles = Array.from({ length: count }, (_, corner) => (2 * Math.PI * (corner + turn)) / count);
  const points = angles.map((angle) => `${x + reach * Math.sin(angle)},${y - reach * Math.cos(angle)}`);
  return drawn("polygon", { points: points.join(" "), fill, opacity, class: "node" });
}

/** @param {Dot} tail @param {Dot} head @param {boolean} directed @returns {string} a path's outline */
function line(tail, head, directed) {
  const angle = Math.atan2(tail[2] - head[2], tail[1] - head[1]);
  const at = (back, turn = 0) => [back * Math.cos(angle + turn), back * Math.sin(angle + turn)];
  const [dx, dy] = at(head[3] + 2);
  const tip = `${head[1] + dx} ${head[2] + dy}`;
  return `M${tail[1]} ${tail[2]}L${tip}${directed ? `l${at(8, 0.35)}M${tip}l${at(8, -0.35)}` : ""}`;
}

/** @param {Slide} before @param {Slide} after @param {number} share of the way from one to the other */
function draw(before, after, share) {
  const from = new Map(before.nodes.map((dot) => [dot[0], dot]));
  const to = new Map(after.nodes.map((dot) => [dot[0], dot]));
  /** @type {Map<number, Dot>} */
  const now = new Map(share < 1 ? from : []);
  for (const [id, dot] of to) {
    const [x, y, radius] = [1, 2, 3].map(
      (at) => Number(dot[at]) * share + Number((from.get(id) ?? dot)[at]) * (1 - share),
    );
    now.set(id, [id, x, y, radius, dot[4], dot[5], dot[6]]);
  }
  const opacityOf = (id) => (to.has(id) ? (from.has(id) ? 1 : share) : 1 - share);
  const edges = after.edges.map(([tail, head, stroke]) => {
    const opacity = (after.edges.length > 300 ? 0.35 : 0.8) * Math.min(opacityOf(tail), opacityOf(head));
    return drawn("path", { d: line(now.get(tail), now.get(head), after.directed), stroke, opacity, fill: "none" });
  });
  const paths = after.paths.map(([one, other]) => {
    const [[, x1, y1], [, x2, y2]] = [now.get(one), now.get(other)];
    return drawn("line", { x1, y1, x2, y2, stroke: "#d6456e", "stroke-width": 6, opacity: 0.5 * share, class: "step" });
  });
  const rings = after.nodes
    .filter((dot) => dot[6])
    .map(([id]) => {
      const [, cx, cy, radius] = now.get(id);
      return drawn("circle", { cx, cy, r: 1.3 * radius + 3, fill: "none", stroke: "#1c2430", opacity: share });
    });
  const names = (share < 1 ? [] : after.names).map(([text, x, y, size]) =>
    Object.assign(drawn("text", { x, y, "font-size": size }), { textContent: text }),
  );
  const marks = [...now].map(([id, dot]) => mark(dot, opacityOf(id)));
  picture.replaceChildren(...paths, ...edges, ...marks, ...rings, ...names);
}

/** @param {string[]} entry its colour and its text */
function legendItem([colour, text]) {
  const item = document.createElement(colour ? "span" : "strong");
  if (colour) item.appendChild(document.createElement("i")).style.background = colour;
  item.append(text);
  return item;
}

/** @param {number} place */
function show(place) {
  if (place < 0 || place >= slides.length) return;
  const before = slides[shown];
  const after = slides[place];
  const start = performance.now() - (before === after ? MILLISECONDS : 0);
  shown = place;
  document.getElementById("caption").textContent = after.caption;
  document.getElementById("place").textContent = `${place + 1} of ${slides.length}`;
  document.getElementById("legend").replaceChildren(...after.legend.map(legendItem));
  document.getElementById("back").disabled = place === 0;
  document.getElementById("next").disabled = place === slides.length - 1;
  cancelAnimationFrame(frame);
  const move = () => {
    const share = Math.min((performance.now() - start) / MILLISECONDS, 1);
    draw(before, after, share * share * (3 - 2 * share));
    if (share < 1) frame = requestAnimationFrame(move);
  };
  move();
}

document.getElementById("back").onclick = () => show(shown - 1);
document.getElementById("next").onclick = () => show(shown + 1);
document.onkeydown = ({ key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step) show(shown + step);
};
show(0);

export {};
