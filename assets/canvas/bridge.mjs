// Between Dash and the network view.

import { setStore } from "../dom.mjs";
import { listCommands } from "../places.mjs";
import { Viewer } from "./viewer.mjs";

/**
 * @param {string | undefined} key of the open graph
 * @param {import("./viewer.mjs").Selection | null} selection
 * @param {import("./viewer.mjs").Request[]} requests
 * @param {LookSettings} look as from components/network_view/scene.py
 */
export function update(key, selection, requests, look) {
  const host = document.getElementById("canvas");
  if (!key) return;
  host.viewer ??= new Viewer(host, setStore, listCommands);
  host.viewer.update(key, selection ?? null, requests);
  if (this.triggered.some(({ prop_id }) => prop_id === "look.data")) host.viewer.restyle(look);
}
