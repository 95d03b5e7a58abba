import { Viewer } from "../canvas/viewer.mjs";

const host = document.getElementById("canvas");
const show = (selection) => host.viewer.update("saved", selection, []);
host.viewer = new Viewer(host, (store, data) => store === "selection" && show(data));
show(null);

for (const place of document.querySelectorAll(".chart")) {
  const { data, layout } = JSON.parse(place.firstChild.textContent);
  window.Plotly.newPlot(place, data, layout, { displayModeBar: false, responsive: true });
}
