/** Downloads a chart on white, whatever the theme. */
export async function save() {
  if (!this.triggered_id || this.triggered.length > 1 || !this.triggered[0].value) return;
  const { saves: name, format } = this.triggered_id;
  const { data, layout } = document.querySelector(`#${name}-chart .js-plotly-plot`);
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
