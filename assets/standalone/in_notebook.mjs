// The viewer inside a notebook's frame. widget.mjs is outside it.

import { Viewer } from "../canvas/viewer.mjs";
import { nodesOf } from "../dom.mjs";
import { outdate } from "./kernel.mjs";

const CAMERA_MILLISECONDS = 60;
const host = document.getElementById("canvas");
/** @param {string} name of a trait @param {any} value */
const set = (name, value) => parent.postMessage({ set: { name, value } }, "*");
let [key, selection, toldCamera] = ["", null, "[]"];

/** @param {string} store @param {any} data */
function emit(store, data) {
  if (store !== "selection") return;
  viewer.update(key, (selection = data), []);
  set("_selected", nodesOf(selection));
}

const viewer = (host.viewer = new Viewer(host, emit, async () => []));

/** @param {number[]} given x, y and the scale, or nothing to fit the whole graph */
function moveCamera(given) {
  const [x, y, scale] = given;
  if (JSON.stringify(given) === toldCamera || !viewer.stage) return;
  toldCamera = JSON.stringify(given);
  Object.assign(viewer.stage.camera, given.length ? { x, y, scale, following: false } : { following: true });
  viewer.stage.change("positions");
}

addEventListener("message", ({ source, data: { traits } }) => {
  if (source !== parent || !traits) return;
  const { _state: state, _selected: nodes, camera, isDark } = traits;
  document.documentElement.dataset.mantineColorScheme = isDark ? "dark" : "light";
  if (state.revision) outdate();
  if (`${nodes}` !== `${nodesOf(selection)}`)
    selection =
      nodes.length > 1 ? { kind: "nodes", key: nodes } : nodes.length ? { kind: "node", key: nodes[0] } : null;
  viewer.update((key = state.look.key), selection, []);
  viewer.restyle(state.look);
  moveCamera(camera);
});

setInterval(() => {
  const { x, y, scale, following = true } = viewer.stage?.camera ?? {};
  const now = JSON.stringify(following ? [] : [x, y, scale]);
  if (now !== toldCamera) set("camera", JSON.parse((toldCamera = now)));
}, CAMERA_MILLISECONDS);

parent.postMessage({ isReady: true }, "*");
