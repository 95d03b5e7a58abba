/** @typedef {"colour" | "size"} Role */

/** Which columns colour and size the nodes: the user's own choice, unless a page or a film has another. */
export class Look {
  /** For each graph, the columns that the user chose. */
  #chosen = new Map();
  /** @type {Record<Role, string | null>} null if no column is on show */
  #shown = { colour: null, size: null };

  /** @param {import("./viewer.mjs").Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  get columns() {
    return { colour: this.#shown.colour ?? "", size: this.#shown.size ?? "" };
  }

  /** @param {Record<Role, string>} usual for a graph that has just loaded */
  start({ colour, size }) {
    if (!this.#chosen.has(this.viewer.key)) this.#chosen.set(this.viewer.key, { colour, size });
    this.#shown = { colour: null, size: null };
  }

  /** @param {Role} role @param {string} column or "" for none */
  choose(role, column) {
    this.#chosen.get(this.viewer.key)[role] = column;
    this.#dress(role, column);
  }

  /** A film has changed this. @param {Role} role @param {string | null} column the one that it leads to */
  lend(role, column) {
    this.viewer.tasks.abort(role);
    this.#shown[role] = column;
    this.viewer.toolbar[role].value = column ?? "";
  }

  /** @param {Record<string, any>} wanted all present requests as one @param {Record<string, any>[]} fresh */
  follow(wanted, fresh) {
    for (const role of ["colour", "size"]) {
      const asked = fresh.findLast((request) => role in request)?.[role];
      const standing = wanted[role] ?? this.#chosen.get(this.viewer.key)[role];
      const filmDecides = wanted.recording && (role === "colour" || this.viewer.projector.film?.sizes);
      const stays = filmDecides || (role in wanted && this.#shown[role] !== null);
      if (asked !== undefined) this.#dress(role, asked);
      else if (!stays && this.#shown[role] !== standing) this.#dress(role, standing);
    }
    if (fresh.length) this.#offerColumns();
  }

  #offerColumns() {
    const { tasks, toolbar } = this.viewer;
    tasks.run("columns", async (get) => toolbar.offer((await get("columns")).columns, this.columns));
  }

  /** @param {Role} role @param {string} column */
  #dress(role, column) {
    const { tasks, stage, projector } = this.viewer;
    const { scene } = stage;
    this.#shown[role] = column;
    if (role === "colour") projector.player.pause();
    this.#offerColumns();
    tasks.run(role, async (get) => {
      const found = column && (await get(`${role}s?${new URLSearchParams({ column })}`));
      if (role === "colour") {
        scene.paint.fill(0).fill(255, scene.n).set(found.codes ?? []);
        scene.legend = found.legend ?? null;
        this.viewer.isolated = null;
      } else {
        scene.setSizes(found.shares ?? null);
        scene.sizeLegend = found.legend ?? null;
      }
      this.viewer.refocus();
    });
  }
}
