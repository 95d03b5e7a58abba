/** The drawing is kept after it is shown, so that it can be added to and saved. @param {HTMLCanvasElement} canvas */
export function context(canvas) {
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false, preserveDrawingBuffer: true });
  if (!gl) throw new Error("This browser has no WebGL2, which drawing the network needs. The rest of the page works.");
  return gl;
}

/**
 * @param {WebGL2RenderingContext} gl @param {string} vertex @param {string} fragment
 * @returns {(uniforms: Record<string, number[]>) => void} starts using the program
 */
function program(gl, vertex, fragment) {
  const made = gl.createProgram();
  for (const { kind, source } of [
    { kind: gl.VERTEX_SHADER, source: vertex },
    { kind: gl.FRAGMENT_SHADER, source: fragment },
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, `#version 300 es\nprecision highp float;\n${source}`);
    gl.compileShader(shader);
    gl.attachShader(made, shader);
  }
  gl.linkProgram(made);
  if (!gl.getProgramParameter(made, gl.LINK_STATUS)) throw new Error(`WebGL2 failed: ${gl.getProgramInfoLog(made)}`);
  return (uniforms) => {
    gl.useProgram(made);
    for (const [name, values] of Object.entries(uniforms)) {
      gl[`uniform${values.length}fv`](gl.getUniformLocation(made, name), values);
    }
  };
}

/**
 * @param {WebGL2RenderingContext} gl @param {number} location @param {number} size @param {number} type
 * @returns {(values: ArrayBufferView) => void} fills the attribute
 */
export function attribute(gl, location, size, type) {
  const buffer = gl.createBuffer();
  return (values) => {
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, values, gl.DYNAMIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, type, false, 0, 0);
  };
}

/** Makes a texture and leaves it bound. @param {WebGL2RenderingContext} gl */
export function texture(gl) {
  const made = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
  return made;
}

/**
 * A program with and without a feature, each compiled when it is first used. Drawing in software pays for every
 * varying and both sides of every branch, so what most pictures don't use must not be in theirs.
 * @param {WebGL2RenderingContext} gl @param {string} feature for `#if` @param {string} vertex @param {string} fragment
 * @returns {(isOn: boolean, uniforms: Record<string, number[]>) => void} starts using one
 */
export function programs(gl, feature, vertex, fragment) {
  const made = [];
  return (isOn, uniforms) => {
    const define = `#define ${feature} ${Number(isOn)}\n`;
    made[Number(isOn)] ??= program(gl, define + vertex, define + fragment);
    made[Number(isOn)](uniforms);
  };
}
