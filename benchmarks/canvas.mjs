// What browser.py times inside the page. Each time ends when the pixels can be read back.

const frame = () => new Promise(requestAnimationFrame);
const read = (gl) => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/** @param {(round: number) => Promise<void>} work @param {number} rounds */
async function seconds(work, rounds) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    await new Promise((resolve) => setTimeout(resolve, 300));
    const start = performance.now();
    await work(round);
    times.push((performance.now() - start) / 1000);
  }
  return median(times);
}

/** @param {any} stage */
async function drawn(stage) {
  while (!stage.idle) await frame();
  for (const layer of [stage.edges, stage.nodes]) read(layer.gl);
}

/** Both draw the graph on show, from arrays that are in the page, in a new box of the same size. @param {any} shown */
export async function race({ scene: { names, ends, positions, paint, shares, legend, n }, host }) {
  const [{ Stage }, { Scene }] = await Promise.all(
    ["stage", "scene"].map((name) => import(`/assets/canvas/${name}.mjs`)),
  );
  let [box, stage] = [];
  function newBox() {
    box?.remove();
    box = document.body.appendChild(Object.assign(document.createElement("div"), { className: "stage" }));
    box.style = `position: fixed; z-index: 999; inset: 0; background: white; width: ${host.clientWidth}px; height: ${host.clientHeight}px`;
  }
  const codes = (round) => paint.slice(0, n).map((code) => (code + round + 1) % 8);

  const ours = [
    await seconds(async () => {
      newBox();
      const scene = Object.assign(new Scene({ names, ends, strengths: [] }), {
        positions,
        paint: paint.slice(),
        legend,
        placed: true,
      });
      scene.setSizes(shares);
      (stage = new Stage(box)).show(scene);
      await drawn(stage);
    }, 3),
    await seconds(async (round) => {
      stage.scene.paint.set(codes(round));
      stage.change("focus");
      await drawn(stage);
    }, 5),
  ];

  async function plotted(promise) {
    await promise;
    await frame();
    read(box.querySelector(".gl-canvas-context").getContext("webgl"));
  }
  const along = (axis) => [...ends].flatMap((node, end) => [positions[2 * node + axis], ...(end & 1 ? [null] : [])]);
  const [x, y] = [0, 1].map((axis) => positions.filter((_, at) => (at & 1) === axis));
  const traces = () => [
    {
      type: "scattergl",
      mode: "lines",
      x: along(0),
      y: along(1),
      line: { width: 1, color: "#8884" },
      hoverinfo: "skip",
    },
    { type: "scattergl", mode: "markers", x, y, marker: { size: 5, color: codes(0) } },
  ];
  const given = [traces(), traces(), traces()];
  const theirs = [
    await seconds(
      (round) => (
        newBox(), plotted(Plotly.newPlot(box, given[round], { margin: { l: 0, r: 0, t: 0, b: 0 }, showlegend: false }))
      ),
      3,
    ),
    await seconds((round) => plotted(Plotly.restyle(box, { "marker.color": [codes(round + 1)] }, [1])), 3),
  ];
  box.remove();
  return [ours, theirs];
}

/** Frames a second while panning, zooming and hovering, and then seconds to the whole picture, and to a recolour. @param {any} stage */
export async function fluidity(stage) {
  const [labels, { left, top, width, height }] = [stage.layers[3], stage.host.getBoundingClientRect()];
  const at = (step) => ({
    clientX: left + width / 2 + 90 * Math.sin(step / 9),
    clientY: top + height / 2,
    bubbles: true,
    cancelable: true,
  });
  const moves = [
    (step) => (stage.camera.pan(8 * Math.cos(step / 9), 0), stage.change("view")),
    (step) => labels.dispatchEvent(new WheelEvent("wheel", { ...at(0), deltaY: step % 40 < 20 ? -20 : 20 })),
    (step) => (labels.dispatchEvent(new PointerEvent("pointermove", at(step))), stage.change("overlay")),
  ];
  const rates = [];
  for (const move of moves) {
    await drawn(stage);
    let frames = 0;
    for (let [step, start, last] = [0, performance.now(), stage.labels]; performance.now() - start < 4000; step++) {
      move(step);
      await frame();
      [frames, last] = [frames + (stage.labels !== last), stage.labels];
    }
    rates.push(frames / 4);
  }
  const filling = await seconds(() => (moves[0](0), drawn(stage)), 1);
  return [...rates, filling, await seconds((round) => recolour(stage, round), 6)];
}

/** As the Colour menu does. @param {any} stage @param {number} round */
async function recolour(stage, round) {
  const { viewer } = document.getElementById("canvas");
  viewer.look.choose("colour", round % 2 ? "community" : "degree");
  while (viewer.tasks.has("colour")) await frame();
  await drawn(stage);
}

/** Seconds for a recolour, for the first picture of the next window while one drags, and for all of it. @param {any} stage */
export async function moving(stage) {
  const { timeline, projector } = document.getElementById("canvas").viewer;
  const recolouring = await seconds((round) => recolour(stage, round), 6);
  Object.defineProperty(projector.player, "isPlaying", { value: true }); // so that the window doesn't come to rest
  async function move(step) {
    await drawn(stage);
    const before = stage.edges.ends;
    timeline.show(step);
    while (stage.edges.ends === before) await frame();
    read(stage.edges.gl);
  }
  await move(0);
  const times = [];
  for (let step = 1; step < 10; step++) {
    await drawn(stage);
    const start = performance.now();
    await move(step);
    const first = performance.now() - start;
    await drawn(stage);
    times.push([first / 1000, (performance.now() - start) / 1000]);
  }
  return [recolouring, ...[0, 1].map((part) => median(times.map((one) => one[part])))];
}
