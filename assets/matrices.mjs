// Draws the sheets of components/results/matrices.py, and ties them to the selection both ways.

import { element, nodesOf, setStore } from "./dom.mjs";

/** For each host, the data that it shows and the elements that stand for nodes. */
const drawn = new WeakMap();
let selected = [];

/** @param {number[]} nodes */
function choose(nodes) {
  const unique = [...new Set(nodes)];
  const selection = unique.length > 1 ? { kind: "nodes", key: unique } : { kind: "node", key: unique[0], row: true };
  setStore("selection", `${unique}` === `${selected}` ? null : selection);
}

/** @typedef {{shown: HTMLElement, nodes: number[]}[]} Ties */

/** @param {{lines: [number[], string, string][]}} sheet @param {Ties} ties */
function list({ lines }, ties) {
  const buttons = lines.map(([nodes, head, rest]) => {
    const shown = element("button", { onclick: () => choose(nodes) }, element("strong", {}, head), rest);
    ties.push({ shown, nodes });
    return shown;
  });
  return element("div", { className: "lines" }, ...buttons);
}

/** Only entries that aren't 0 are elements. @param {{nodes: number[], names: string[], cells: any[][]}} sheet @param {Ties} ties */
function matrix({ nodes, names, cells }, ties) {
  const grid = element("div", { className: "matrix", style: `--n: ${nodes.length}` });
  const put = (area, className, stands, title, text) => {
    const shown = element(
      "span",
      { className, title, style: `grid-area: ${area}`, onclick: () => choose(stands) },
      text,
    );
    ties.push({ shown, nodes: stands });
    return grid.appendChild(shown);
  };
  grid.append(element("span", { className: "zeros" }));
  for (const [place, node] of nodes.entries()) {
    put(`${place + 2} / 2 / auto / -1`, "band", [node], names[place], "");
    put(`${place + 2} / 1`, "row-name", [node], names[place], names[place]);
    put(`1 / ${place + 2}`, "column-name", [node], names[place], names[place]);
  }
  for (const [row, column, short, full, shade] of cells) {
    const title = `${names[row]}, ${names[column]}: ${full}`;
    const { style } = put(`${row + 2} / ${column + 2}`, "entry", [nodes[row], nodes[column]], title, short);
    style.setProperty("--ink", `var(--hue-${shade < 0 ? 5 : 0})`);
    style.setProperty("--letters", short.length);
    style.setProperty("--shade", Math.abs(shade));
  }
  // Names and numbers appear where there is room to read them.
  new ResizeObserver(() => {
    const side = (grid.clientWidth - 64) / nodes.length;
    grid.classList.toggle("named", side >= 8.5);
    grid.classList.toggle("numbered", side >= 16);
  }).observe(grid);
  return grid;
}

/** @param {{host: string, sheets: any[]}[]} wanted @param {{kind: string, key: any} | null} selection */
export function draw(wanted, selection) {
  selected = nodesOf(selection);
  const chosen = new Set(selected);
  for (const data of wanted) {
    const host = document.getElementById(data.host);
    if (!host) continue;
    if (drawn.get(host)?.data !== data) {
      const ties = [];
      const made = data.sheets.map((sheet) =>
        element("section", {}, element("h3", {}, sheet.title), (sheet.lines ? list : matrix)(sheet, ties)),
      );
      host.replaceChildren(...made);
      drawn.set(host, { data, ties });
    }
    for (const { shown, nodes } of drawn.get(host).ties) {
      shown.classList.toggle(
        "chosen",
        nodes[chosen.size > 1 ? "every" : "some"]((node) => chosen.has(node)),
      );
    }
    for (const lines of host.querySelectorAll(".lines")) {
      const top = lines.querySelector(".chosen")?.offsetTop;
      const inView = [...lines.querySelectorAll(".chosen")].some(
        (line) => Math.abs(line.offsetTop - lines.scrollTop - lines.clientHeight / 2 + 10) < lines.clientHeight / 2,
      );
      if (top !== undefined && !inView) lines.scrollTop = top - 40;
    }
  }
}
