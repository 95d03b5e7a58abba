import { pause } from "../dom.mjs";
import { ask } from "../server.mjs";

/** What the canvas has asked the server about a graph. A topic runs only its newest task. */
export class Tasks {
  /** The graph's. */
  key = "";
  /** @type {Map<string, AbortController>} */
  #running = new Map();

  /** @param {import("./status.mjs").Status} status shows what they wait for, and why one failed */
  constructor(status) {
    this.status = status;
  }

  get idle() {
    return !this.#running.size;
  }

  /** @param {...string} topics @returns {boolean} whether no others are running */
  isIdleBut(...topics) {
    return [...this.#running.keys()].every((topic) => topics.includes(topic));
  }

  /** @param {string} topic */
  has(topic) {
    return this.#running.has(topic);
  }

  /** @param {string} [topic] all, without one */
  abort(topic) {
    for (const [known, task] of this.#running) if (!topic || known === topic) task.abort();
    this.status.clear(topic);
  }

  /**
   * @param {string} topic
   * @param {(get: (path: string) => Promise<any>, signal: AbortSignal) => Promise<void>} work
   *   `get` asks about the graph until the answer is there
   */
  async run(topic, work) {
    this.#running.get(topic)?.abort();
    const task = new AbortController();
    this.#running.set(topic, task);
    try {
      await work((path) => this.#get(topic, path, task.signal), task.signal);
      if (!task.signal.aborted) this.status.clear(topic);
    } catch (error) {
      if (!task.signal.aborted) this.status.failed(topic, error);
    }
    if (this.#running.get(topic) === task) this.#running.delete(topic);
  }

  /** @param {string} topic @param {string} path @param {AbortSignal} signal */
  async #get(topic, path, signal) {
    for (;;) {
      const answer = await ask(`graphs/${this.key}/${path}`);
      signal.throwIfAborted();
      if (!answer.waitingFor) return answer;
      if (answer.waitingFor.state === "cancelled") throw new Error(`${answer.waitingFor.title} was cancelled.`);
      this.status.waiting(topic, { title: answer.waitingFor.title });
      await pause(100);
    }
  }
}
