/** Downloads a chart on white, whatever the theme. */
export async function save() {
  if (!this.triggered_id || this.triggered.length > 1 || !this.triggered[0].value) return;
  const name = this.triggered_id.saves;
  const { data, layout } = document.querySelector(`#${name}-chart .js-plotly-plot`);
  const margin = { l: 70, r: 20, t: 40, b: 50 };
  const figure = structuredClone({ data, layout: { ...layout, paper_bgcolor: "white", margin } });
  await window.Plotly.downloadImage(figure, { format: "png", filename: name, width: 640, height: 400, scale: 3 });
}
