import { markCharts } from "../charts.mjs";
import { element } from "../dom.mjs";
import { arrange, gathered } from "./arranging.mjs";
import { Player } from "./player.mjs";

const RIGHT_TO_LEFT = /[\p{sc=Hebrew}\p{sc=Arabic}](?:[ \d_.-]*[\p{sc=Hebrew}\p{sc=Arabic}]|[\d\p{M}])*/gu;
/** As in components/text.py. @param {string} text */
const inOrder = (text) => text.replace(/[\u202a-\u202e]/g, "").replace(RIGHT_TO_LEFT, "\u2068$&\u2069");

/** Shows the films of workspace/views/film.py, with a line of narration above the player. */
export class Projector {
  /** @type {any} */
  film = null;
  player = new Player((frame) => (this.film ? this.#show(frame) : this.viewer.timeline.show(frame)));
  narration = element("div", { className: "narration", hidden: true });
  /** While a lesson asks, a film stands at its start. */
  waits = false;
  #gathering = null;

  /** @param {import("./viewer.mjs").Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  /** Whether a film stands before its last picture. */
  get isMidway() {
    return Boolean(this.film) && this.player.frame < this.film.shots.length - 1;
  }

  /** @param {string} name of an attachment @param {number | null} [resumes] the shot at which to stand */
  play(name, resumes) {
    this.player.pause();
    this.viewer.tasks.run("film", async (get) => {
      const film = await get(`attachments/${name}`);
      this.#rewind();
      this.film = film;
      this.viewer.timeline.lendPlayer();
      this.viewer.look.follow(this.viewer.wanted, []);
      this.viewer.card.refresh();
      this.narration.hidden = !film.shots.some((shot) => shot.says);
      this.player.load(film.shots, this.waits ? 0 : (resumes ?? (film.rests ? film.shots.length - 1 : null)));
    });
  }

  stop() {
    this.viewer.tasks.abort("film");
    this.#rewind();
    this.narration.hidden = true;
    this.viewer.timeline.takePlayer();
  }

  /** Undo what the film did to the scene. */
  #rewind() {
    const { stage, look } = this.viewer;
    if (!this.film) return;
    look.lend("colour", null);
    if (this.film.sizes) look.lend("size", null);
    if (this.#gathering !== null) arrange(stage, null);
    stage.scene.showOnly(null);
    this.film = this.#gathering = stage.scene.shot = null;
  }

  /** @param {number} frame */
  #show(frame) {
    const { film, viewer } = this;
    const { stage, look } = viewer;
    const { scene } = stage;
    const shot = film.shots[frame];
    const row = (array, at = frame) => array.subarray(scene.n * at, scene.n * (at + 1));

    scene.paint.fill(255).set(row(film.codes, film.codes.length > scene.n ? frame : 0));
    if (film.intensities) scene.paint.set(row(film.intensities), scene.n);
    look.lend("colour", film.column);
    if (film.sizes) {
      scene.setSizes(Float32Array.from(row(film.sizes), (size) => (size - 1) / 254));
      scene.sizeLegend = film.size_legend;
      look.lend("size", null);
    }
    if (shot.edges !== undefined) scene.showOnly(film.ends.subarray(0, 2 * shot.edges));
    if ((shot.gather ?? null) !== this.#gathering) {
      this.#gathering = shot.gather ?? null;
      arrange(stage, this.#gathering === null ? null : gathered(scene, row(film.groups, shot.gather)), true);
    }
    const marks = shot.marks && film.ends.subarray(2 * shot.marks[0], 2 * shot.marks[1]);
    const says = shot.says || shot.title || shot.caption;
    scene.shot = { rings: shot.rings, marks, discs: shot.discs, radius: shot.radius, says };
    scene.legend = film.legend;
    viewer.refocus();

    const chips = (shot.chips ?? []).map((chip) => element("li", {}, chip));
    const list = shot.chips ? [element("ol", {}, element("li", { className: "title" }, film.chips_are), ...chips)] : [];
    this.narration.replaceChildren(element("p", {}, inOrder(shot.says ?? "")), ...list);
    if (film.chart) markCharts(film.chart.split(" "), shot.at);
  }
}
