// Plays the lessons of workspace/learning/lessons.py, in a bar beneath the page.

import { announce, refuse, settled, viewer } from "../changes.mjs";
import { element, iconButton, query } from "../dom.mjs";
import { ask, tell } from "../server.mjs";
import { setUp } from "./views.mjs";

/** @type {Lesson | null} */
let playing = null;
const KEPT = "nodelens lesson"; // in the tab's storage, so that a reload goes on with it
const documentOnShow = () => window.dash_component_api.getLayout("graph").props.value;

/** Each step has two moments: its question, and its answer. */
class Lesson {
  moment = 0;
  busy = false;
  /** What was asked for as the lesson's graph, in JSON, and the document that this gave. */
  #graph = "";
  #document = "";
  /** The user's own, which a step without a graph gets a copy of. */
  #own = documentOnShow();

  /** @param {{title: string, step: any[]}} lesson */
  constructor({ title, step }) {
    this.title = title;
    this.steps = step;
    this.bar = element("section", { id: "lesson", "aria-label": "Lesson" });
    document.getElementById("frame").append(this.bar);
  }

  /** @param {number} moment */
  async go(moment) {
    if (this.busy || moment < 0) return;
    if (moment >= 2 * this.steps.length) return this.end(true);
    const [step, answers, follows] = [this.steps[moment >> 1], moment % 2 === 1, moment === this.moment + 1];
    Object.assign(this, { moment, busy: true });
    if (!answers) this.#veil("all"); // a page may pass through its answer while it is set up
    this.#draw(step, false);
    let problem = "";
    try {
      const isNew = await this.#open(step.graph);
      if (!answers) viewer().projector.waits = step.hide !== "nothing";
      if (!answers || !follows || isNew) await setUp(step.before);
      if (!answers) await settled();
      if (answers && step.after) await setUp(step.after);
    } catch (error) {
      problem = error.message;
    }
    this.busy = false;
    if (playing !== this) return;
    this.#veil(answers ? "nothing" : step.hide);
    this.#draw(step, answers, problem);
    const lesson = { title: this.title, step: this.steps };
    const kept = { lesson, moment, graph: this.#graph, shown: this.#document, own: this.#own };
    sessionStorage.setItem(KEPT, JSON.stringify(kept));
    const { projector } = viewer();
    if (projector.film && step.hide !== "nothing") answers ? projector.player.replay() : projector.player.stopAt(0);
  }

  /**
   * A step sets controls, so it must never run on a graph of the user's, not even one that she has switched to.
   * @param {object | null} graph as the step gives it @returns {Promise<boolean>} whether another was opened
   */
  async #open(graph) {
    if (JSON.stringify(graph) === this.#graph && documentOnShow() === this.#document) return false;
    await (graph ? tell("lessons/graph", graph) : tell(`lessons/copy?${query({ of: this.#own })}`));
    announce({ opens: true });
    await settled();
    this.#graph = JSON.stringify(graph);
    this.#document = documentOnShow();
    return true;
  }

  /** Its graph is set up again only if the server no longer has it. @param {{moment: number, graph: string, shown: string, own: string}} kept */
  resume({ moment, graph, shown, own }) {
    this.#own = own;
    if (shown !== documentOnShow()) return this.go(moment);
    const [step, answers] = [this.steps[moment >> 1], moment % 2 === 1];
    this.moment = moment;
    this.#graph = graph;
    this.#document = shown;
    this.#veil(answers ? "nothing" : step.hide);
    this.#draw(step, answers);
  }

  /** @param {string} what */
  #veil(what) {
    document.documentElement.dataset.hides = what;
    viewer().projector.waits = what !== "nothing";
  }

  /** @param {any} step @param {boolean} answers @param {string} [problem] */
  #draw(step, answers, problem) {
    const button = (label, to, more) =>
      element("button", { className: "tool", onclick: () => this.go(to), ...more }, label);
    const isLast = this.moment === 2 * this.steps.length - 1;
    const choices = element(
      "ol",
      { type: "A" },
      ...(step.choices ?? []).map((choice) => element("li", {}, `${choice}`)),
    );
    const next = button(
      this.busy ? "Setting up…" : isLast ? "Finish" : answers ? "Next" : "Show the answer",
      this.moment + 1,
      { className: "tool primary", disabled: this.busy },
    );
    this.bar.ariaBusy = this.busy;
    this.bar.replaceChildren(
      element(
        "div",
        { "aria-live": "polite" },
        element(
          "p",
          { className: "hint" },
          `${this.title} · ${1 + (this.moment >> 1)} of ${this.steps.length}${answers ? ` · ${step.ask}` : ""}`,
        ),
        element("p", { className: answers ? "answer" : "question" }, answers ? step.answer : step.ask),
        ...(step.choices && !answers ? [choices] : []),
        ...(problem ? [element("p", { className: "problem" }, problem)] : []),
      ),
      button("Back", this.moment - 1, { disabled: this.busy || !this.moment }),
      next,
      iconButton("close", "End the lesson", () => this.end()),
    );
    if (!this.busy && document.activeElement === document.body) next.focus();
  }

  /** @param {boolean} [finished] */
  end(finished) {
    playing = null;
    forgetLesson();
    this.#veil("nothing");
    this.bar.remove();
    if (finished) document.getElementById("to-lessons").click();
  }
}

/** @param {any} lesson */
function play(lesson) {
  playing?.end();
  playing = new Lesson(lesson);
  return playing.go(0);
}

/** @param {string} name */
export const startLesson = async (name) => play(await tell(`lessons?${new URLSearchParams({ name })}`));

export const forgetLesson = () => sessionStorage.removeItem(KEPT);

export async function resumeLesson() {
  const kept = JSON.parse(sessionStorage.getItem(KEPT));
  if (!kept) return;
  document.documentElement.dataset.hides = kept.moment & 1 ? "nothing" : kept.lesson.step[kept.moment >> 1].hide;
  await settled();
  playing = new Lesson(kept.lesson);
  await playing.resume(kept);
}

export function chooseOwnLesson() {
  document.getElementById("lesson-picker")?.remove();
  const picker = element("input", { type: "file", id: "lesson-picker", accept: ".toml,.txt", hidden: true });
  picker.onchange = () => ask("lessons", { method: "POST", body: picker.files[0] }).then(play, refuse);
  document.body.append(picker);
  picker.click();
}

/** The keys that a presenter's remote sends. @param {KeyboardEvent} event @returns {boolean} whether it was one */
export function lessonKeys({ key }) {
  const by = playing && { PageDown: 1, PageUp: -1 }[key];
  if (by) playing.go(playing.moment + by);
  return Boolean(by);
}
