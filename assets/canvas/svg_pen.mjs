const short = (value) => Number(value.toFixed(2));

/** @param {any} text */
const escaped = (text) =>
  `${text}`
    .toWellFormed()
    .replace(/[\0-\x1f\ufffe\uffff]/g, " ")
    .replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** As much of a 2D canvas as the layers draw with, so that the same code writes SVG. workspace/drawing/pdf.py reads it. */
export class SvgPen {
  fillStyle = "#000";
  strokeStyle = "#000";
  lineWidth = 1;
  lineJoin = "miter";
  globalAlpha = 1;
  font = "12px sans-serif";
  #parts = [];
  #path = "";
  #dashes = "";
  #ruler = new OffscreenCanvas(1, 1).getContext("2d");

  /** Editors don't all read #rrggbbaa. @param {"fill" | "stroke"} role */
  #paint(role) {
    const style = this[`${role}Style`];
    const alpha = this.globalAlpha * (style.length === 9 ? parseInt(style.slice(7), 16) / 255 : 1);
    const line = ` fill="none" stroke-width="${short(this.lineWidth)}" stroke-linejoin="${this.lineJoin}"${this.#dashes}`;
    return `${role}="${style.slice(0, 7)}"${alpha < 1 ? ` ${role}-opacity="${alpha.toFixed(3)}"` : ""}${role === "stroke" ? line : ""}`;
  }

  beginPath() {
    this.#path = "";
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    this.#path += `M${short(x)} ${short(y)}`;
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    this.#path += `${this.#path ? "L" : "M"}${short(x)} ${short(y)}`;
  }

  /** Always a whole circle. @param {number} x @param {number} y @param {number} radius */
  arc(x, y, radius) {
    const half = (across) => `a${short(radius)} ${short(radius)} 0 1 0 ${2 * short(across)} 0`;
    this.#path += `M${short(x + radius)} ${short(y)}${half(-radius)}${half(radius)}`;
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  fillRect(x, y, width, height) {
    this.#parts.push(
      `<rect x="${short(x)}" y="${short(y)}" width="${short(width)}" height="${short(height)}" ${this.#paint("fill")}/>`,
    );
  }

  /** @param {number[]} dashes */
  setLineDash(dashes) {
    this.#dashes = dashes.length ? ` stroke-dasharray="${dashes}"` : "";
  }

  fill() {
    if (this.#path) this.#parts.push(`<path d="${this.#path}" ${this.#paint("fill")}/>`);
  }

  stroke() {
    if (this.#path) this.#parts.push(`<path d="${this.#path}" ${this.#paint("stroke")}/>`);
  }

  /** @param {string} text */
  measureText(text) {
    this.#ruler.font = this.font;
    return this.#ruler.measureText(text);
  }

  /** `y` is the middle of the line. @param {"fill" | "stroke"} role @param {string} text @param {number} x @param {number} y */
  #write(role, text, x, y) {
    const [, weight = 400, size, family] = this.font.match(/^(?:(\d+) )?([\d.]+)px (.*)/);
    const font = `font-family="${family}" font-size="${size}" font-weight="${weight}"`;
    const room = `data-width="${short(this.measureText(text).width)}"`; // for the PDF, which has another font
    this.#parts.push(
      `<text x="${short(x)}" y="${short(y + 0.35 * Number(size))}" ${font} ${room} ${this.#paint(role)}>${escaped(text)}</text>`,
    );
  }

  /** @param {string} text @param {number} x @param {number} y */
  fillText(text, x, y) {
    this.#write("fill", text, x, y);
  }

  /** @param {string} text @param {number} x @param {number} y */
  strokeText(text, x, y) {
    this.#write("stroke", text, x, y);
  }

  /** @param {HTMLCanvasElement} canvas @param {number} x @param {number} y @param {number} width @param {number} height */
  drawImage(canvas, x, y, width, height) {
    this.#parts.push(
      `<image x="${x}" y="${y}" width="${width}" height="${height}" opacity="${this.globalAlpha}" href="${canvas.toDataURL()}"/>`,
    );
  }

  /** @param {number} width @param {number} height */
  toBlob(width, height) {
    const start = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`;
    return new Blob([[start, ...this.#parts, "</svg>"].join("\n")], { type: "image/svg+xml" });
  }
}
