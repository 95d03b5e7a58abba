import { element } from "./dom.mjs";

/** Undoes `plain` of components/results/chart.py, and keeps a spreadsheet from running it. @param {any} value */
function cell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  return `"${text.replace(/^(?='*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
}

/** @param {any} axis @param {string} side */
const headingOf = (axis, side) => axis.title?.text || (axis.type === "date" ? "time" : side);

/** Where a chart's shapes and shades aren't its numbers, it has those in `meta`. @param {any[]} data @param {any} layout */
function rowsOf(data, layout) {
  const given = layout.meta ?? data.find((trace) => trace.z)?.meta;
  if (given) return given;
  const points = data.flatMap(({ name, meta, x = [], y = [], text }) =>
    x.map((/** @type {any} */ value, /** @type {number} */ at) => [
      meta?.whole_name || name || text?.[at],
      value,
      y[at],
    ]),
  );
  return [["series", headingOf(layout.xaxis, "x"), headingOf(layout.yaxis, "y")], ...points];
}

/** @param {string} name @param {any[][]} rows */
function saveNumbers(name, rows) {
  const text = rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Downloads a chart's numbers, or its picture on white, whatever the theme. */
export async function save() {
  if (!this.triggered_id || this.triggered.length > 1 || !this.triggered[0].value) return;
  const { saves: name, format } = this.triggered_id;
  const { data, layout } = document.querySelector(`#${name}-chart .js-plotly-plot`);
  if (format === "csv") return saveNumbers(name, rowsOf(data, layout));
  const margin = { l: 70, r: 20, t: 40, b: 50 };
  const figure = structuredClone({ data, layout: { ...layout, paper_bgcolor: "white", margin } });
  await window.Plotly.downloadImage(figure, {
    format,
    filename: name,
    width: 640,
    height: 400,
    scale: format === "png" ? 4 : 1,
  });
}

let waiting = 0;

/** Moves the line that ties each chart to the player. @param {string[]} names @param {number} x */
export function markCharts(names, x) {
  const plots = names.map((name) => document.querySelector(`#${name}-chart .js-plotly-plot`));
  clearTimeout(waiting);
  if (plots.every((plot) => plot?.layout?.shapes)) {
    for (const plot of plots) window.Plotly.relayout(plot, { "shapes[0].x0": x, "shapes[0].x1": x });
  } else if (document.getElementById(`${names[0]}-chart`)) waiting = setTimeout(markCharts, 200, names, x); // Plotly is loading
}
