import { element, icon, iconButton, prefersStillness } from "../dom.mjs";

/** Plays frames that are already in the browser. */
export class Player {
  /** @type {{caption: string, wait: number}[]} */
  #shots = [];
  #timer = 0;

  /** @param {(frame: number) => void} show */
  constructor(show) {
    this.show = show;
    const step = (by) => () => this.step(by);
    this.toggle = iconButton("play", "Play", () => (this.#timer ? this.pause() : this.play()));
    this.scrubber = element("input", { type: "range", min: 0, "aria-label": "Step", oninput: step(0) });
    this.caption = element("output", { "aria-live": "off" });
    const speeds = [0.5, 1, 2, 4, 8].map((value) => element("option", { value, selected: value === 1 }, `${value}×`));
    this.speed = element("select", { "aria-label": "Speed", title: "Speed" }, ...speeds);
    const buttons = [
      iconButton("back", "Step back", step(-1)),
      this.toggle,
      iconButton("forward", "Step forward", step(1)),
    ];
    this.element = element(
      "div",
      { className: "player", hidden: true },
      ...buttons,
      this.scrubber,
      this.caption,
      this.speed,
    );
  }

  get isPlaying() {
    return Boolean(this.#timer);
  }

  get frame() {
    return this.scrubber.valueAsNumber;
  }

  /** @param {{caption: string, wait: number}[]} shots one for each frame; none hides the player @param {number | null} [rest] a frame to stand at */
  load(shots, rest = null) {
    this.pause();
    this.#shots = shots;
    this.element.hidden = !shots.length;
    this.toggle.disabled = shots.length === 1;
    this.scrubber.max = shots.length - 1;
    this.caption.style.minWidth = `${Math.max(0, ...shots.map(({ caption }) => caption.length))}ch`;
    if (!shots.length) return;
    if (rest !== null) return this.#goTo(rest);
    if (shots.length === 1 || prefersStillness()) return this.#goTo(shots.length - 1);
    this.#goTo(0);
    this.play();
  }

  play() {
    if (this.frame === this.#shots.length - 1) this.#goTo(0);
    this.#mark("pause", "Pause");
    const wait = this.#shots[this.frame].wait / this.speed.value;
    this.#timer = setTimeout(() => {
      this.#goTo(this.frame + 1);
      if (this.frame < this.#shots.length - 1) this.play();
      else this.pause();
    }, wait);
  }

  replay() {
    this.stopAt(0);
    if (this.#shots.length > 1) this.play();
  }

  /** @param {number} by frames */
  step(by) {
    this.stopAt(this.frame + by);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#mark("play", "Play");
  }

  /** @param {string} name of an icon @param {string} title */
  #mark(name, title) {
    if (this.toggle.title === title) return;
    this.toggle.replaceChildren(icon(name));
    this.toggle.title = this.toggle.ariaLabel = title;
  }

  /** @param {number} frame */
  stopAt(frame) {
    this.pause();
    this.#goTo(frame);
  }

  /** @param {number} frame */
  #goTo(frame) {
    this.scrubber.value = frame;
    this.caption.textContent = this.#shots[this.frame].caption;
    this.show(this.frame);
  }
}
