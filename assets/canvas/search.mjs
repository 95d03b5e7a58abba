import { element } from "../dom.mjs";
import { folded, matching } from "./matching.mjs";

/** @typedef {{text: string, where: string, act: () => any, isDemonstration?: boolean}} Command */

const SHOWN = 8;

/** Finds nodes by name or id, and measures and commands, in any letter case and with or without accents. */
export class Search {
  /** @type {Command[]} */
  #found = [];
  /** @type {Command[]} */
  #commands = [];
  /** @type {string[] | null} null until they are known */
  #hidden = null;
  #active = 0;
  #index = new WeakMap();

  /**
   * @param {() => import("./scene.mjs").Scene | null} scene
   * @param {(node: number) => void} choose
   * @param {(text: string) => Promise<string[]>} findHidden
   * @param {() => Promise<Command[]>} [listCommands]
   */
  constructor(scene, choose, findHidden, listCommands) {
    this.scene = scene;
    this.choose = choose;
    this.findHidden = findHidden;
    this.list = element("ul", { id: "found-nodes", role: "listbox", "aria-label": "Found", hidden: true });
    this.box = element("input", {
      type: "search",
      placeholder: listCommands ? "Find a node or a tool" : "Find a node",
      title: listCommands ? "A node, a measure, a page or a setting (Ctrl+K)" : "",
      role: "combobox",
      "aria-label": "Find a node",
      "aria-controls": this.list.id,
      "aria-expanded": false,
      oninput: () => this.#find(),
      onfocus: async () => {
        this.#commands = (await listCommands?.().catch(() => [])) ?? [];
        if (!this.list.hidden) this.#find();
      },
      onkeydown: (event) => this.#press(event),
      onblur: () => this.#show(false),
    });
    this.element = element("div", { className: "search" }, this.box, this.list);
  }

  /** Whole matches come first, then those at the start, then the rest; and within each, the largest nodes. */
  #find() {
    const [scene, wanted] = [this.scene(), folded(this.box.value.trim())];
    if (!scene || !wanted) return this.#show(false);
    if (!this.#index.has(scene))
      this.#index.set(
        scene,
        [scene.names, scene.ids ?? []].map((texts) => texts.map(folded)),
      );
    const [names, ids] = this.#index.get(scene);
    const tiers = [[], [], []];
    for (let place = scene.bySize.length - 1; place >= 0; place--) {
      const node = scene.bySize[place];
      const at = names[node].indexOf(wanted);
      const tier =
        names[node] === wanted || ids[node] === wanted
          ? 0
          : at === 0
            ? 1
            : at > 0 || ids[node]?.includes(wanted)
              ? 2
              : 3;
      if (tiers[tier]?.length < SHOWN) tiers[tier].push(node);
    }
    /** @param {number} node */
    const ofNode = (node) => ({ text: scene.names[node], where: "", act: () => this.choose(node) });
    const commands = matching(this.#commands, wanted);
    const nodes = tiers
      .flat()
      .slice(0, SHOWN - Math.min(commands.length, SHOWN / 2))
      .map(ofNode);
    const first = tiers[0].length + tiers[1].length;
    this.#found = [...nodes.slice(0, first), ...commands.slice(0, SHOWN - nodes.length), ...nodes.slice(first)];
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
    const rows = this.#found.map((found, place) => {
      const properties = {
        role: "option",
        "aria-selected": place === this.#active,
        onpointerdown: () => this.#take(found),
      };
      return element("li", properties, found.text, ...(found.where ? [element("small", {}, found.where)] : []));
    });
    const remark = this.#hidden?.length
      ? `Hidden by a filter: ${this.#hidden.join(", ")}`
      : !rows.length && (this.#hidden ? "Nothing was found" : "Searching…");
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

  /** @param {Command} found */
  #take(found) {
    this.box.value = "";
    this.#show(false);
    found.act();
  }
}
