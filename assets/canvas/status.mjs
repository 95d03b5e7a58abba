import { element } from "../dom.mjs";
import { tell } from "../server.mjs";

/** What the canvas is waiting for, what it shows, or what went wrong, in its corner. */
export class Status {
  element = element("div", { className: "canvas-status", role: "status" });
  /** @type {Map<string, HTMLElement>} */
  #lines = new Map();

  /** @param {string} topic @param {{title: string, id?: string, fraction?: number} | null} job */
  waiting(topic, job) {
    if (!job) return this.clear(topic);
    if (!this.#lines.get(topic)?.querySelector("progress")) {
      const stop = job.id ? [element("button", { className: "link" }, "Stop")] : [];
      this.#put(topic, element("div", {}, `${job.title}…`, element("progress"), ...stop));
    }
    const line = this.#lines.get(topic);
    if (job.fraction) line.querySelector("progress").value = job.fraction;
    if (job.id) line.querySelector("button").onclick = () => tell(`jobs/${job.id}/cancel`);
  }

  /** @param {string} topic @param {string | 0} text none takes the note away @param {Record<string, () => void>} [actions] by label */
  note(topic, text, actions = {}) {
    if (!text) return this.clear(topic);
    if (this.#lines.get(topic)?.firstChild.textContent === text) return;
    const buttons = Object.entries(actions).map(([label, onclick]) =>
      element("button", { className: "link", onclick }, label),
    );
    this.#put(topic, element("div", {}, text, ...buttons));
  }

  /** @param {string} topic @param {Error} error */
  failed(topic, error) {
    this.#put(topic, element("div", { className: "problem" }, error.message));
  }

  /** @param {string} [topic] all, without one */
  clear(topic) {
    for (const known of topic ? [topic] : [...this.#lines.keys()]) {
      this.#lines.get(known)?.remove();
      this.#lines.delete(known);
    }
  }

  /** @param {string} topic @param {HTMLElement} line */
  #put(topic, line) {
    this.clear(topic);
    this.#lines.set(topic, line);
    this.element.append(line);
  }
}
