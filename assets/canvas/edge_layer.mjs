import { clamp } from "../dom.mjs";
import { channels, palette } from "./palette.mjs";
import { attribute, context, programs, texture } from "./webgl.mjs";
import * as STYLE from "./style_constants.mjs";

/**
 * A sum in half floats stops growing at 2,048, and the hue would drift from there. So each edge takes this
 * share of its pixel's colour. The edges come shuffled, and so the last few dozen stand for all.
 */
const NEWEST = 1 / 64;

const COUNT = [
  `layout(location = 0) in vec2 position;
   uniform vec4 clip;
   #if COLOURED
   layout(location = 1) in vec4 hue;
   out vec3 ink;
   #endif
   void main() {
     gl_Position = vec4((position - clip.xy) * clip.zw, 0., 1.);
     #if COLOURED
     ink = hue.rgb / 255.;
     #endif
   }`,
  `out vec4 count;
   #if COLOURED
   in vec3 ink;
   void main() { count = vec4(ink, 1.); }
   #else
   void main() { count = vec4(1.); }
   #endif`,
];
const SHADE = [
  `out vec2 place;
   void main() {
     place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.;
     gl_Position = vec4(place * 2. - 1., 0., 1.);
   }`,
  `uniform sampler2D counts;
   uniform vec3 ink;
   uniform float perCount, darkest, opacity, fineness;
   in vec2 place;
   out vec4 pixel;
   // Each finer cell has a share of its colour that depends on its own count, so they can't just be averaged.
   vec3 hue() {
     vec4 sum = vec4(0.);
     for (int cell = 0; cell < int(fineness * fineness); cell++) {
       vec4 sums = texelFetch(counts, ivec2(gl_FragCoord.xy) * int(fineness) + ivec2(cell & 1, cell >> 1), 0);
       sum += vec4(sums.rgb, 1. - pow(1. - ${NEWEST}, sums.a));
     }
     return min(sum.rgb / max(sum.a, 1e-6), 1.);
   }
   void main() {
     #if COLOURED
     float count = texture(counts, place).a;
     vec3 colour = hue();
     #else
     float count = texture(counts, place).r;
     vec3 colour = ink;
     #endif
     float shade = .6 * opacity * pow(min(log(1. + count * perCount) / log(1. + darkest), 1.), .85);
     pixel = vec4(colour, 1.) * min(shade, 1.);
   }`,
];
const FRAME_MILLISECONDS = 40;

/**
 * Many edges, as hairlines. It counts the edges through each pixel and shades by the count's logarithm, so that
 * neither a lone edge nor a dense core is lost. Each frame adds as many as the machine draws in good time; they
 * come shuffled, so the picture is a fair sample from the first frame on.
 */
export class EdgeLayer {
  drawn = 0;
  total = 0;
  /** How many pixels of line a frame may draw. */
  #budget = 3e6;
  /** @type {{fence: WebGLSync, since: number, full: boolean} | null} */
  #underWay = null;
  #isBlank = true;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    const gl = (this.gl = context(canvas));
    const floats = gl.getExtension("EXT_color_buffer_float") ?? gl.getExtension("EXT_color_buffer_half_float");
    if (!floats) throw new Error("This browser's WebGL2 can't draw to float textures. The rest of the page works.");
    this.useCount = programs(gl, "COLOURED", COUNT[0], COUNT[1]);
    this.useShade = programs(gl, "COLOURED", SHADE[0], SHADE[1]);
    this.fillPositions = attribute(gl, 0, 2, gl.FLOAT);
    this.fillHues = attribute(gl, 1, 4, gl.UNSIGNED_BYTE);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    this.counts = texture(gl);
    this.target = gl.createFramebuffer();
    gl.blendColor(0, 0, 0, NEWEST);
  }

  get complete() {
    return this.drawn >= this.total;
  }

  /** @param {Uint32Array} ends two nodes an edge */
  setEdges(ends) {
    if (ends === this.ends) return;
    this.ends = ends;
    this.sample = ends.subarray(0, 2 * STYLE.MOST_HAIRLINES);
    this.gl.bufferData(this.gl.ELEMENT_ARRAY_BUFFER, this.sample, this.gl.STATIC_DRAW);
  }

  /**
   * Grey edges share their nodes' vertices. A coloured one needs two of its own, and one on a map more.
   * @param {import("./scene.mjs").Scene} scene @param {Uint32Array | null} edges which ones `ends` holds; null for all
   */
  setVertices({ positions, edgePaint, routeOf }, edges) {
    const { sample: ends, gl } = this;
    this.coloured = Boolean(edgePaint && ends.length);
    /** How many an edge has. */
    this.ownVertices = routeOf && ends.length ? routeOf(0).length - 2 : 2 * Number(this.coloured);
    if (!this.coloured) gl.disableVertexAttribArray(1);
    if (!this.ownVertices) return this.fillPositions(positions);
    const [count, each] = [ends.length / 2, this.ownVertices];
    const places = new Float32Array(2 * each * count);
    if (routeOf) for (let at = 0; at < count; at++) putRoute(routeOf(edges ? edges[at] : at), places, 2 * each * at);
    else {
      for (let end = 0; end < ends.length; end++) {
        places[2 * end] = positions[2 * ends[end]];
        places[2 * end + 1] = positions[2 * ends[end] + 1];
      }
    }
    this.fillPositions(places);
    if (!this.coloured) return;
    const [table, hues] = [new Uint32Array(palette(edgePaint.legend).buffer), new Uint32Array(each * count)];
    for (let at = 0; at < count; at++) {
      const hue = table[edgePaint.codeOf(edges ? edges[at] : at)];
      for (let vertex = each * at; vertex < each * (at + 1); vertex++) hues[vertex] = hue;
    }
    this.fillHues(hues);
  }

  /** Whether the last frame is still being drawn. Its duration sets the size of the next. */
  busy() {
    if (!this.#underWay) return false;
    const { gl } = this;
    const { fence, since, full } = this.#underWay;
    if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) return true;
    const speedUp = clamp(FRAME_MILLISECONDS / (performance.now() - since), 0.4, 1.6);
    if (full) this.#budget = clamp(this.#budget * speedUp, 3e5, 1e10);
    gl.deleteSync(fence);
    this.#underWay = null;
    return false;
  }

  /** @param {import("./scene.mjs").Scene} scene @param {import("./camera.mjs").Camera} camera @param {number} ratio */
  restart(scene, camera, ratio) {
    const { gl } = this;
    this.drawn = 0;
    this.total = scene.placed ? this.sample.length / 2 : 0;
    this.clip = camera.clip;
    this.canvas.style.visibility = this.total ? "" : "hidden"; // a small graph spares the machine this layer
    if (!this.total) return this.#blank();
    this.#isBlank = false;
    const { length, darkest } = survey(scene.positions, this.sample, camera);
    // Counting on a finer grid smooths the lines, where that is cheap.
    const fineness = ratio < 1.5 && this.total * length < 2e7 ? 2 : 1;
    this.darkest = darkest;
    this.style = scene.style;
    this.thinness = fineness * ratio;
    this.cost = 12 + length * this.thinness;
    /** @type {Point} */
    const size = [gl.canvas.width * fineness, gl.canvas.height * fineness];
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    if (`${size} ${this.coloured}` !== this.made) {
      const [inner, channelsUsed] = this.coloured ? [gl.RGBA16F, gl.RGBA] : [gl.R16F, gl.RED];
      this.made = `${size} ${this.coloured}`;
      gl.texImage2D(gl.TEXTURE_2D, 0, inner, ...(this.size = size), 0, channelsUsed, gl.HALF_FLOAT, null);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.counts, 0);
    }
    gl.clear(gl.COLOR_BUFFER_BIT);
  }

  #blank() {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    if (!this.#isBlank) gl.clear(gl.COLOR_BUFFER_BIT);
    this.#isBlank = true;
  }

  /** @param {number} effort in frames: at rest, fewer and longer frames finish sooner */
  drawMore(effort) {
    if (!this.total) return;
    const { gl } = this;
    const count = Math.min(Math.ceil((effort * this.#budget) / this.cost), this.total - this.drawn);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.viewport(0, 0, ...this.size);
    gl.enable(gl.BLEND);
    if (this.coloured) gl.blendFuncSeparate(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA, gl.ONE, gl.ONE);
    else gl.blendFunc(gl.ONE, gl.ONE);
    this.useCount(this.coloured, { clip: this.clip });
    if (count && this.ownVertices) gl.drawArrays(gl.LINES, this.ownVertices * this.drawn, this.ownVertices * count);
    else if (count) gl.drawElements(gl.LINES, 2 * count, gl.UNSIGNED_INT, 8 * this.drawn);
    this.drawn += count;

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.disable(gl.BLEND);
    this.useShade(this.coloured, {
      ink: channels("edge").map((channel) => channel / 255),
      opacity: [this.style.edge_opacity * (this.coloured ? 1.3 : 1)],
      perCount: [(this.style.edge_width * this.thinness * this.total) / (this.drawn || 1)],
      darkest: [this.darkest],
      fineness: [this.size[0] / gl.canvas.width],
    });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    this.#underWay = { fence, since: performance.now(), full: effort === 1 && !this.complete };
    gl.flush();
  }
}

/** As pairs of points. A piece with a gap in it is left without length. @param {Float32Array} route @param {Float32Array} places @param {number} start */
function putRoute(route, places, start) {
  for (let at = 0; at + 2 < route.length; at += 2) {
    if (Number.isNaN(route[at] + route[at + 2])) continue;
    for (let step = 0; step < 4; step++) places[start + 2 * at + step] = route[at + step];
  }
}

/**
 * From a sample of the edges: their mean length on screen, and how many cross a crowded pixel.
 * @param {Float32Array} positions @param {Uint32Array} ends @param {import("./camera.mjs").Camera} camera
 */
function survey(positions, ends, camera) {
  const [cell, steps] = [16, 8];
  const sample = Math.min(ends.length / 2, 4000);
  const ink = new Map();
  let total = 0;
  for (let edge = 0; edge < sample; edge++) {
    const [a, b] = [2 * ends[2 * edge], 2 * ends[2 * edge + 1]];
    const [left, top] = [camera.screenX(positions[a]), camera.screenY(positions[a + 1])];
    const [dx, dy] = [camera.screenX(positions[b]) - left, camera.screenY(positions[b + 1]) - top];
    const piece = Math.min(Math.hypot(dx, dy) / steps, camera.width);
    for (let step = 0.5; step < steps; step++) {
      const [x, y] = [left + (dx * step) / steps, top + (dy * step) / steps];
      if (x < 0 || y < 0 || x > camera.width || y > camera.height) continue;
      const at = 1024 * Math.floor(x / cell) + Math.floor(y / cell);
      ink.set(at, (ink.get(at) ?? 0) + piece);
      total += piece;
    }
  }
  const crowded = Float32Array.from(ink.values()).sort()[Math.floor(0.98 * ink.size)] ?? 0;
  const darkest = (3 * crowded * (ends.length / 2)) / (sample || 1) / cell ** 2;
  return { length: total / (sample || 1), darkest: Math.max(darkest, 2) };
}
