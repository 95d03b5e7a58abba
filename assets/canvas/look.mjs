import { query } from "../dom.mjs";
import { tell } from "../server.mjs";

/** @typedef {"colour" | "size"} Role */

/** @type {Role[]} */
const ROLES = ["colour", "size"];

/** @param {LookSettings} one @param {LookSettings} other @returns {(...names: string[]) => boolean} whether two looks differ in any of these */
function differences(one, other) {
  return (...names) => names.some((name) => JSON.stringify(one[name]) !== JSON.stringify(other[name]));
}

/** How the graph is drawn. The user's own columns colour and size the nodes, unless a page or a film has others. */
export class Look {
  /** @type {LookSettings} the user's own, as in workspace/documents/look.py */
  #chosen = {};
  /** @type {Record<Role, string | null>} null if no column is on show */
  #shown = { colour: null, size: null };
  /** Whether what is on show is a page's preview, which may differ from the stored column of its name. */
  #previewed = { colour: false, size: false };

  /** @param {import("./viewer.mjs").Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  get columns() {
    return { colour: this.#shown.colour ?? "", size: this.#shown.size ?? "" };
  }

  /** The columns on show that are a page's previews. */
  get previews() {
    return ROLES.filter((role) => this.#previewed[role] && this.#shown[role]).map((role) => this.#shown[role]);
  }

  /** @param {LookSettings} look of a graph that has just loaded */
  start(look) {
    this.#shown = { colour: null, size: null };
    this.#chosen = { ...look, edge_colour: "", backbone: 1, shape: "", edge_size: "", edge_label: "" };
    this.#style(look);
  }

  /** The server's word, after a change or an undo. @param {LookSettings} look */
  take(look) {
    const before = this.#chosen;
    this.#style(look);
    for (const role of ROLES) {
      const isRemade = look.columns[look[role]] !== before.columns[look[role]] && look[role] in before.columns;
      if (look[role] !== before[role]) this.#dress(role, look[role]);
      else if (isRemade && this.#shown[role] === look[role] && !this.#previewed[role]) this.#dress(role, look[role]);
    }
    const differs = differences(look, before);
    if (differs("scale", "group_names", "group_colours", "picked", "ranges") && this.#shown.colour)
      this.#dress("colour", this.#shown.colour, this.#previewed.colour, false);
    if (differs("ranges") && this.#shown.size) this.#dress("size", this.#shown.size, this.#previewed.size, false);
    if (differs("columns")) this.#offerColumns();
  }

  /** @param {LookSettings} look */
  #style(look) {
    const { stage, tasks, toolbar, isStandIn } = this.viewer;
    const [before, { scene }] = [this.#chosen, stage];
    if (JSON.stringify(look) === JSON.stringify(before) && scene.style.key) return;
    this.#chosen = scene.style = look;
    toolbar.names.ariaPressed = stage.showLabels = look.names;
    if (!isStandIn) Object.assign(document.documentElement.dataset, { palette: look.palette, ramp: look.ramp });
    const [{ scenery }, differs] = [this.viewer, differences(look, before)];
    stage.change("style");
    if (differs("key", "edge_width", "edge_opacity")) stage.change("view"); // only then are grey hairlines drawn anew
    if (differs("backbone")) scenery.thin(look.backbone);
    if (differs("backbone", "bundled")) scenery.findMap();
    if (differs("shape", "edge_size", "edge_label", "ranges") || (look.shape && differs("columns", "group_names")))
      scenery.findDetails();
    if (!differs("edge_colour", "scale", "picked", "ranges", "curved")) return;
    tasks.run("edge colours", async (get) => {
      const column = look.edge_colour !== "source" && look.edge_colour;
      const found = column && (await get(`edge-colours?${query({ column })}`));
      Object.assign(scene, {
        edgeCodes: found.codes ?? null,
        edgeLegend: found.legend ?? null,
        strands: found.strands ?? null,
      });
      this.viewer.refocus();
    });
  }

  /** @param {Role | "names" | "backbone"} role @param {string | boolean | number} value of a Role, a column or "" for none */
  choose(role, value) {
    const { viewer } = this;
    this.#style({ ...this.#chosen, [role]: value });
    if (role === "colour" || role === "size") this.#dress(role, `${value}`);
    if (!viewer.isStandIn)
      viewer.tasks.run(`keep ${role}`, () =>
        tell(`graphs/${viewer.key}/look`, { [role]: value }).then(() => viewer.changed()),
      );
  }

  /** A film has changed this. @param {Role} role @param {string | null} column the one that it leads to */
  lend(role, column) {
    this.viewer.tasks.abort(role);
    const isAnother = column !== this.#shown[role];
    [this.#shown[role], this.#previewed[role]] = [column, true];
    this.viewer.toolbar[role].value = column ?? "";
    if (column && isAnother) this.#offerColumns(); // the menu lists a page's preview only while it is on show
  }

  /** @param {CanvasRequest} wanted all present requests as one @param {CanvasRequest[]} fresh */
  follow(wanted, fresh) {
    for (const role of ROLES) {
      const asked = fresh.findLast((request) => role in request)?.[role];
      const standing = wanted[role] ?? this.#chosen[role];
      const filmDecides = wanted.recording && (role === "colour" || this.viewer.projector.film?.sizes);
      const stays = filmDecides || (role in wanted && this.#shown[role] !== null);
      if (asked !== undefined) this.#dress(role, asked, true);
      else if (!stays && (this.#shown[role] !== standing || this.#previewed[role]))
        this.#dress(role, standing, role in wanted);
    }
    if (fresh.length) this.#offerColumns();
  }

  #offerColumns() {
    const { tasks, toolbar } = this.viewer;
    tasks.run("columns", async (get) => {
      const shown = new URLSearchParams(Object.values(this.columns).map((column) => ["shown", column]));
      toolbar.offer(await get(`columns?${shown}`), this.columns);
    });
  }

  /** @param {Role} role @param {string} column @param {boolean} [previewed] @param {boolean} [isAnother] than that on show */
  #dress(role, column, previewed = false, isAnother = true) {
    const { tasks, stage, projector } = this.viewer;
    const { scene } = stage;
    [this.#shown[role], this.#previewed[role]] = [column, previewed];
    if (role === "colour" && projector.film) projector.player.pause();
    this.#offerColumns();
    tasks.run(role, async (get) => {
      const found = column && (await get(`${role}s?${query({ column, ...(previewed && { previewed }) })}`));
      if (role === "colour") {
        scene.paint
          .fill(0)
          .fill(255, scene.n)
          .set(found.codes ?? []);
        scene.legend = found.legend ?? null;
        this.viewer.isolated = null;
        this.viewer.showPicked(scene.legend?.picked ?? {});
        this.viewer.scenery.findGroups();
      } else {
        scene.setSizes(found.shares ?? null);
        scene.sizeLegend = found.legend ?? null;
      }
      this.viewer.refocus();
      if (found.legend && this.viewer.toolbar[role].selectedOptions[0]?.text.endsWith("outdated)"))
        this.#offerColumns();
      if (isAnother) this.viewer.emit("columns-changed", `${role} ${column}`); // it may have been computed just now
    });
  }
}
