import { nextFrame } from "../dom.mjs";
import { ask } from "../server.mjs";

const STEP_MILLISECONDS = 75;
const SMOOTH_UP_TO = 20_000; // edges: beyond this, steps in between would only make the layout late

/**
 * Show the layout as it settles on the server.
 * @param {import("./stage.mjs").Stage} stage
 * @param {string} key of the graph
 * @param {AbortSignal} signal
 * @param {(job: any) => void} report told of the layout's job while the wait is for the server
 */
export async function followLayout(stage, key, signal, report) {
  const { scene } = stage;
  const smooth = scene.m <= SMOOTH_UP_TO && !matchMedia("(prefers-reduced-motion)").matches;
  for (let seen = -1; ; ) {
    const { frame, positions, settled, job } = await ask(`graphs/${key}/positions?after=${seen}`);
    if (signal.aborted) return;
    if (job.error) throw new Error(job.error);
    report(job.state === "running" ? job : null);
    if (positions) {
      const from = scene.positions.slice();
      for (let start = performance.now(), done = 0; done < 1 && !signal.aborted; ) {
        done = smooth && scene.placed ? Math.min((performance.now() - start) / STEP_MILLISECONDS, 1) : 1;
        for (let at = 0; at < from.length; at++) scene.positions[at] = (1 - done) * from[at] + done * positions[at];
        scene.placed = true;
        stage.change("positions");
        await nextFrame();
      }
      seen = frame;
    }
    if (settled) return;
  }
}
