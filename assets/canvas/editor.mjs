import { tell } from "../server.mjs";

/** Clicks that draw and erase. They name nodes by id, so they stay right while the graph reloads. */
export class Editor {
  /** @type {string | null} the node at which a new edge starts */
  from = null;
  #queue = Promise.resolve();

  /** @param {import("./viewer.mjs").Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  get rings() {
    const { ids, names } = this.viewer.stage.scene;
    return this.from === null ? [] : [(ids ?? names).indexOf(this.from)].filter((node) => node >= 0);
  }

  /** @param {"draw" | "erase"} tool @param {number} node or -1 @param {number} left @param {number} top */
  click(tool, node, left, top) {
    const { scene, camera } = this.viewer.stage;
    const [ids, from] = [scene.ids ?? scene.names, this.from];
    this.from = null;
    if (tool === "erase") {
      const edge = node < 0 && scene.edgeAt(camera, left, top);
      if (node >= 0) this.#send("remove-node", { node: ids[node] });
      else if (edge) this.#send("unlink", { source: ids[edge[0]], target: ids[edge[1]] });
    } else if (node < 0) {
      const [x, y] = camera.toLayout(left, top);
      if (from === null) this.#send("add-node", { x, y });
    } else if (from === null) this.from = ids[node];
    else if (from !== ids[node]) this.#send("link", { source: from, target: ids[node] });
    this.viewer.refocus();
  }

  /** @param {string} kind @param {object} body */
  #send(kind, body) {
    const { key, status } = this.viewer;
    status.clear("edit");
    this.#queue = this.#queue
      .then(() => tell(`graphs/${key}/edits/${kind}`, body))
      .then(
        () => this.viewer.changed(),
        (error) => status.failed("edit", error),
      );
  }
}
