import { element } from "../dom.mjs";

const SHOWN = 8;

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Finds nodes by name or id, in any letter case and with or without accents. */
export class Search {
  /** @type {number[]} */
  #found = [];
  /** @type {string[] | null} null until they are known */
  #hidden = null;
  #active = 0;
  #index = new WeakMap();

  /**
   * @param {() => import("./scene.mjs").Scene | null} scene
   * @param {(node: number) => void} choose
   * @param {(text: string) => Promise<string[]>} findHidden
   */
  constructor(scene, choose, findHidden) {
    Object.assign(this, { scene, choose, findHidden });
    this.list = element("ul", { id: "found-nodes", role: "listbox", "aria-label": "Nodes found", hidden: true });
    this.box = element("input", {
      type: "search",
      placeholder: "Find a node",
      role: "combobox",
      "aria-label": "Find a node",
      "aria-controls": this.list.id,
      "aria-expanded": false,
      oninput: () => this.#find(),
      onkeydown: (event) => this.#press(event),
      onblur: () => this.#show(false),
    });
    this.element = element("div", { className: "search" }, this.box, this.list);
  }

  /** Whole matches come first, then those at the start, then the rest; and within each, the largest nodes. */
  #find() {
    const [scene, wanted] = [this.scene(), folded(this.box.value.trim())];
    if (!scene || !wanted) return this.#show(false);
    if (!this.#index.has(scene)) this.#index.set(scene, [scene.names, scene.ids ?? []].map((texts) => texts.map(folded)));
    const [names, ids] = this.#index.get(scene);
    const tiers = [[], [], []];
    for (let place = scene.bySize.length - 1; place >= 0; place--) {
      const node = scene.bySize[place];
      const at = names[node].indexOf(wanted);
      const tier = names[node] === wanted || ids[node] === wanted ? 0 : at === 0 ? 1 : at > 0 || ids[node]?.includes(wanted) ? 2 : 3;
      if (tiers[tier]?.length < SHOWN) tiers[tier].push(node);
    }
    this.#found = tiers.flat().slice(0, SHOWN);
    [this.#active, this.#hidden] = [0, null];
    this.#show(true);
    this.#lookAmongHidden(this.box.value);
  }

  /** @param {string} text */
  async #lookAmongHidden(text) {
    const names = await this.findHidden(text.trim()).catch(() => []);
    if (text !== this.box.value || this.list.hidden) return;
    this.#hidden = names;
    this.#show(true);
  }

  /** @param {boolean} open */
  #show(open) {
    this.list.hidden = !open;
    this.box.ariaExpanded = open;
    if (!open) return;
    const rows = this.#found.map((node, place) => {
      const properties = { role: "option", "aria-selected": place === this.#active, onpointerdown: () => this.#take(node) };
      return element("li", properties, this.scene().names[node]);
    });
    const remark = this.#hidden?.length ? `Hidden by a filter: ${this.#hidden.join(", ")}` : !rows.length && (this.#hidden ? "No such node" : "Searching…");
    this.list.replaceChildren(...rows, ...(remark ? [element("li", { className: "hint" }, remark)] : []));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || this.list.hidden || !this.#found.length) return;
    event.preventDefault();
    if (!step) return this.#take(this.#found[this.#active]);
    this.#active = (this.#active + step + this.#found.length) % this.#found.length;
    this.#show(true);
  }

  /** @param {number} node */
  #take(node) {
    this.box.value = "";
    this.#show(false);
    this.choose(node);
  }
}
