import { channels, palette } from "./palette.mjs";
import { attribute, context, programs, texture } from "./webgl.mjs";

const ACROSS = "const float ACROSS = SHAPED > 0 ? 3.2 : 2.; // radii: a triangle reaches further";

const VERTEX = `${ACROSS}
layout(location = 0) in vec2 position;
layout(location = 1) in float share;
layout(location = 2) in float code;
layout(location = 3) in float intensity;
layout(location = 4) in float lit;
uniform vec4 clip;
uniform vec2 radii;
uniform vec3 blank, rim;
uniform float focused, ratio;
uniform sampler2D hues;
out vec4 fill;
out float radius;
#if SHAPED
layout(location = 5) in vec2 outline;
out vec2 polygon;
#endif
void main() {
  bool faded = focused > 0. && lit == 0.;
  radius = radii.x + radii.y * share;
  if (focused > 1. && lit > 0.) radius = max(radius, 2.5 * ratio);
  fill = vec4(mix(blank, texelFetch(hues, ivec2(code, 0), 0).rgb, intensity / 255.), 1.);
  if (faded) fill = vec4(mix(rim, fill.rgb, .26), .55); // transparency alone would add up in a crowd
  gl_Position = vec4((position - clip.xy) * clip.zw, 0., 1.);
  gl_PointSize = ACROSS * radius + 1.;
  #if SHAPED
  polygon = outline;
  #endif
}`;

const FRAGMENT = `${ACROSS}
uniform vec3 rim;
uniform float ratio;
in vec4 fill;
in float radius;
#if SHAPED
in vec2 polygon; // its number of corners, and its turn in steps between them
#endif
out vec4 pixel;
void main() {
  vec2 place = (gl_PointCoord - .5) * (ACROSS * radius + 1.);
  float inside = radius - length(place);
  #if SHAPED
  if (polygon.x > .5) { // with the area of the circle
    float side = 6.283185 / polygon.x, angle = atan(place.x, -place.y + 1e-6) / side - polygon.y;
    inside = radius * sqrt(.5 * side / tan(.5 * side)) - length(place) * cos((fract(angle) - .5) * side);
  }
  #endif
  float rimmed = smoothstep(1.5, 4., radius / ratio) * clamp(ratio * .9 - inside + .5, 0., 1.);
  pixel = vec4(mix(fill.rgb, rim, .85 * rimmed), 1.) * fill.a * clamp(inside + .5, 0., 1.);
}`;

const MOVING_NODES = 15_000;

/** Antialiased nodes with a rim, the largest on top. */
export class NodeLayer {
  complete = true;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = (this.gl = context(canvas));
    this.use = programs(gl, "SHAPED", VERTEX, FRAGMENT);
    this.setPositions = attribute(gl, 0, 2, gl.FLOAT);
    this.setShares = attribute(gl, 1, 1, gl.FLOAT);
    this.setCodes = attribute(gl, 2, 1, gl.UNSIGNED_BYTE);
    this.setIntensities = attribute(gl, 3, 1, gl.UNSIGNED_BYTE);
    this.setLit = attribute(gl, 4, 1, gl.UNSIGNED_BYTE);
    this.setOutlines = attribute(gl, 5, 2, gl.FLOAT);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    texture(gl);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {import("./scene.mjs").Scene} scene */
  restyle(scene) {
    const { gl } = this;
    const lit = scene.focus?.lit;
    this.setShares(scene.shares);
    this.setCodes(scene.paint.subarray(0, scene.n));
    this.setIntensities(scene.paint.subarray(scene.n));
    this.setLit(lit ?? new Uint8Array(scene.n));
    const { shapes, corners } = scene.details;
    if (shapes) this.setOutlines(new Float32Array(2 * scene.n).map((_, at) => corners[shapes[at >> 1]][at & 1]));
    else gl.disableVertexAttribArray(5);
    let order = scene.bySize;
    this.focused = 0;
    if (lit) {
      const front = order.filter((node) => lit[node]);
      order = new Uint32Array(order.length);
      order.set(scene.bySize.filter((node) => !lit[node]));
      order.set(front, order.length - front.length);
      this.focused = front.length < 500 ? 2 : 1; // a few nodes are drawn large enough to find
    }
    this.count = order.length;
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, order, gl.DYNAMIC_DRAW);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 256, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, palette(scene.legend));
  }

  /**
   * @param {import("./scene.mjs").Scene} scene @param {import("./camera.mjs").Camera} camera @param {number} ratio
   * @param {boolean} isMoving then only the topmost are drawn
   */
  draw(scene, camera, ratio, isMoving) {
    const { gl } = this;
    const { least, extra } = scene.radii(camera);
    const unit = (name) => channels(name).map((channel) => channel / 255);
    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    this.use(Boolean(scene.details.shapes), {
      clip: camera.clip,
      radii: [least * ratio, extra * ratio],
      ratio: [ratio],
      focused: [this.focused],
      blank: unit("hue-255"),
      rim: unit("surface"),
    });
    const skipped = isMoving ? Math.max(this.count - MOVING_NODES, 0) : 0;
    this.complete = !skipped;
    if (scene.placed) gl.drawElements(gl.POINTS, this.count - skipped, gl.UNSIGNED_INT, 4 * skipped);
  }
}
