import { clamp } from "../dom.mjs";

/** Maps layout coordinates to CSS pixels. It fits the whole graph until the user moves it. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 1;
  height = 1;
  /** The scale at which the whole graph fits. */
  fitScale = 1;
  following = true;

  get zoom() {
    return this.scale / this.fitScale;
  }

  /** @param {number} x */
  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} y */
  screenY(y) {
    return (y - this.y) * this.scale + this.height / 2;
  }

  /** @param {Float32Array} points @param {number} at which of them @returns {Point} */
  pixelOf(points, at) {
    return [this.screenX(points[2 * at]), this.screenY(points[2 * at + 1])];
  }

  /** @param {number} left @param {number} top @returns {Point} */
  toLayout(left, top) {
    return [(left - this.width / 2) / this.scale + this.x, (top - this.height / 2) / this.scale + this.y];
  }

  /** A centre and a stretch that map the layout to WebGL's clip space. */
  get clip() {
    return [this.x, this.y, (2 * this.scale) / this.width, (-2 * this.scale) / this.height];
  }

  /** @param {ArrayLike<number>} positions @param {number[] | null} nodes all, if null @param {number} margin */
  viewOf(positions, nodes, margin) {
    let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
    const count = nodes ? nodes.length : positions.length / 2;
    if (!count) return { x: 0, y: 0, scale: 1 };
    for (let place = 0; place < count; place++) {
      const node = nodes ? nodes[place] : place;
      left = Math.min(left, positions[2 * node]);
      right = Math.max(right, positions[2 * node]);
      top = Math.min(top, positions[2 * node + 1]);
      bottom = Math.max(bottom, positions[2 * node + 1]);
    }
    const room = (pixels, span) => Math.max(pixels - 2 * margin, 20) / (span || 1e-3);
    const scale = Math.min(room(this.width, right - left), room(this.height, bottom - top));
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
    this.following = false;
  }

  /** The point under (left, top) stays there. @param {number} factor @param {number} left @param {number} top */
  zoomBy(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.toLayout(left, top);
    this.scale = clamp(this.scale * factor, this.fitScale / 4, this.fitScale * 2000);
    this.pan(left - this.screenX(x), top - this.screenY(y));
  }
}
