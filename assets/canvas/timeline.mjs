// The strip under the picture, for a graph with times. workspace/views/timeline.py is its other end.

import { clamp, element, icon } from "../dom.mjs";
import { tell } from "../server.mjs";
import { Windows } from "./windows.mjs";

/** @typedef {[number, number]} Steps a window's first step, and the one after its last */

const STEP_MILLISECONDS = 400;
/** The window rests for so long before the pages measure it. */
const REST_MILLISECONDS = 250;
const GRIP = 6; // pixels from a window's edge, at which a drag moves only that edge

/** A histogram of activity, with a window to drag or to play. */
export class Timeline {
  /** @type {any} null for a graph without times */
  state = null;
  /** @type {Steps | null} */
  window = null;
  #windows = new Windows();
  /** @type {Promise<void> | null} from a gesture's start until the graph on show has caught up with it */
  #loading = null;
  #isDragging = false;
  /** Whether the server has yet to hear of the window. */
  #isAhead = false;
  #resting = 0;
  /** In steps. It is kept while a play starts with less. */
  #width = 1;
  #hasPlayer = false;
  #isQuiet = false;

  /** @param {import("./viewer.mjs").Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.bars = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.bars.setAttribute("preserveAspectRatio", "none");
    this.bars.append(document.createElementNS("http://www.w3.org/2000/svg", "path"));
    this.frame = element("div", { className: "window" });
    this.ends = [element("small"), element("small")];
    const about = {
      tabIndex: 0,
      role: "slider",
      "aria-label": "The window of time",
      title: "Drag over it, or move the window with the arrow keys",
    };
    this.strip = element("div", { className: "timeline", hidden: true, ...about }, this.bars, this.frame, ...this.ends);
    this.strip.onpointerdown = (/** @type {PointerEvent} */ event) => this.#drag(event);
    this.strip.onkeydown = (/** @type {KeyboardEvent} */ event) => this.#press(event);
    this.caption = element("output", { "aria-live": "off" });
    this.every = element("select", {
      "aria-label": "Step of the timeline",
      title: "Step",
      onchange: () => this.#tell({ every: this.every.value }),
    });
    const modes = [new Option("sliding", ""), new Option("cumulative", "on")];
    this.mode = element(
      "select",
      { "aria-label": "How the window moves", onchange: () => this.#setMode(Boolean(this.mode.value)) },
      ...modes,
    );
    this.all = element(
      "button",
      { className: "tool", title: "Show all the time", onclick: () => this.#tell({ window: null }) },
      "All",
    );
    const save = element(
      "button",
      { className: "tool needs-server", title: "Save the play as a GIF", "data-does": "gif" },
      icon("download"),
      "GIF",
    );
    this.controls = element(
      "div",
      { className: "timeline-controls", hidden: true },
      this.caption,
      this.all,
      this.every,
      this.mode,
      save,
    );
  }

  get idle() {
    return !this.#isAhead;
  }

  get #length() {
    return this.state.counts.length;
  }

  /** For the graph that is now on show. @param {boolean} hasTimes */
  load(hasTimes) {
    if (!hasTimes) return this.#take(null);
    this.viewer.tasks.run("timeline", async (get) => this.#take((await get("timeline")).timeline));
  }

  /** @param {any} state */
  #take(state) {
    const { status, stage, projector } = this.viewer;
    const goesOn = (this.#isAhead || this.#isDragging) && state?.revision === this.state?.revision;
    this.state = state;
    this.strip.hidden = this.controls.hidden = !state;
    status.note("untimed", state?.note);
    if (stage.scene) stage.scene.arrivals = state?.arrivals ?? [];
    if (goesOn) return;
    clearTimeout(this.#resting);
    [this.window, this.#loading, this.#isAhead, this.#hasPlayer] = [state?.window ?? null, null, false, false];
    stage.showMeanwhile(null);
    if (state) this.#drawBars();
    if (!projector.film && !this.viewer.tasks.has("film")) this.takePlayer();
    this.viewer.refocus();
  }

  /** Whenever no film has it. A frame is the window's last step. */
  takePlayer() {
    const { player } = this.viewer.projector;
    if (this.#hasPlayer) return;
    const shots =
      this.state?.counts.map((/** @type {number} */ count) => ({
        caption: "",
        wait: count ? STEP_MILLISECONDS : 30,
      })) ?? [];
    this.#isQuiet = true;
    player.load(shots, (this.window?.[1] ?? shots.length) - 1);
    player.element.classList.add("of-timeline");
    [this.#isQuiet, this.#hasPlayer] = [false, true];
  }

  lendPlayer() {
    this.#hasPlayer = false;
    this.viewer.projector.player.element.classList.remove("of-timeline");
  }

  /** @param {number} frame of the player */
  show(frame) {
    if (this.#isQuiet || !this.state) return;
    const width = this.window ? this.window[1] - this.window[0] : 1;
    if (!this.#isAhead) this.#width = width;
    this.#move([this.state.cumulative ? 0 : Math.max(frame + 1 - this.#width, 0), frame + 1]);
  }

  #drawBars() {
    const { counts, steps, every, cumulative, texts } = this.state;
    const most = Math.max(...counts, 1);
    const across = counts.length > 150 ? 1 : 0.85;
    const bars = counts.map((/** @type {number} */ count, /** @type {number} */ at) =>
      count ? `M${at} 1v${-Math.max(count / most, 0.04)}h${across}V1z` : "",
    );
    this.bars.setAttribute("viewBox", `0 0 ${counts.length} 1`);
    this.bars.firstElementChild.setAttribute("d", bars.join(""));
    [this.ends[0].textContent, this.ends[1].textContent] = [texts[0], texts.at(-1)];
    this.every.replaceChildren(...steps.map((/** @type {string[]} */ [value, title]) => new Option(title, value)));
    [this.every.value, this.mode.value] = [every, cumulative ? "on" : ""];
    this.#drawWindow(this.state.caption);
  }

  /** @param {string | null} [caption] of a window that isn't on the steps */
  #drawWindow(caption) {
    const [{ texts }, [first, end]] = [this.state, this.window ?? [0, this.#length]];
    const [start, close] = [texts[first], texts[end]];
    const isOneDay = start.length > 10 && start[4] === "-" && start.slice(0, 11) === close.slice(0, 11);
    this.caption.textContent = this.caption.title = this.window
      ? (caption ?? `${start} until ${isOneDay ? close.slice(11) : close}`)
      : "All the time";
    this.frame.hidden = this.all.hidden = !this.window;
    Object.assign(this.frame.style, {
      left: `${(100 * first) / this.#length}%`,
      width: `${(100 * (end - first)) / this.#length}%`,
    });
    Object.assign(this.strip, {
      ariaValueMin: 1,
      ariaValueMax: this.#length,
      ariaValueNow: end,
      ariaValueText: this.caption.textContent,
    });
  }

  /** @param {Steps} steps */
  async #move(steps) {
    const { viewer } = this;
    const isSame = `${steps}` === `${this.window}` && Boolean(viewer.stage.meanwhile);
    [this.window, this.#isAhead] = [steps, true];
    this.#drawWindow();
    this.#restSoon();
    if (isSame) return;
    const loading = (this.#loading ??= this.#windows.load(
      viewer.key,
      this.state,
      viewer.stage.scene.style,
      viewer.wanted.through_time,
    ));
    try {
      await loading;
    } catch (error) {
      return viewer.status.failed("timeline", error);
    }
    if (loading !== this.#loading || steps !== this.window) return;
    this.#windows.show(...steps);
    viewer.stage.showMeanwhile(this.#windows.scene);
    viewer.drawLegend();
  }

  #restSoon() {
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => {
      if (this.#isDragging || (this.#hasPlayer && this.viewer.projector.player.isPlaying)) this.#restSoon();
      else this.#tell({ window: this.window });
    }, REST_MILLISECONDS);
  }

  /** @param {Record<string, any>} asked */
  #tell(asked) {
    const { viewer } = this;
    clearTimeout(this.#resting);
    if (this.#hasPlayer) viewer.projector.player.pause();
    const window = this.#isAhead ? { window: this.window } : {};
    this.#isAhead = false;
    viewer.tasks.run("window", async () => {
      const { timeline, key } = await tell(`graphs/${viewer.key}/timeline`, { ...window, ...asked });
      if (key === viewer.key) this.#take(timeline);
      viewer.changed();
      viewer.emit("window-moved", performance.now());
    });
  }

  /** @param {boolean} cumulative */
  #setMode(cumulative) {
    const end = this.window?.[1];
    this.#tell({ cumulative, ...(end && { window: [cumulative ? 0 : end - 1, end] }) });
  }

  /** @param {PointerEvent} press */
  #drag(press) {
    if (press.button) return;
    const { left, width } = this.strip.getBoundingClientRect();
    const [length, before] = [this.#length, this.window];
    /** @param {PointerEvent} event */
    const stepAt = (event) => clamp(Math.floor((length * (event.clientX - left)) / width), 0, length - 1);
    const [fromStart, toEnd] = (before ?? [NaN, NaN]).map(
      (edge, side) => (side ? -1 : 1) * (press.clientX - left - (edge * width) / length),
    );
    const grip = Math.min(GRIP, (fromStart + toEnd) / 4);
    const isInside = fromStart > grip && toEnd > grip;
    const anchor = Math.abs(fromStart) <= grip ? before[1] - 1 : Math.abs(toEnd) <= grip ? before[0] : stepAt(press);
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const step = stepAt(event);
      if (this.state.cumulative) return this.#move([0, step + 1]);
      if (!isInside) return this.#move([Math.min(anchor, step), Math.max(anchor, step) + 1]);
      const shift = clamp(step - stepAt(press), -before[0], length - before[1]);
      return this.#move([before[0] + shift, before[1] + shift]);
    };
    if (this.#hasPlayer) this.viewer.projector.player.pause();
    this.#isDragging = true;
    this.strip.setPointerCapture(press.pointerId);
    this.strip.onpointermove = follow;
    this.strip.onlostpointercapture = () => {
      [this.#isDragging, this.strip.onpointermove] = [false, null];
      this.#width = this.window[1] - this.window[0];
    };
    follow(press);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    this.show(clamp((this.window?.[1] ?? 0) - 1 + by, 0, this.#length - 1));
  }
}
