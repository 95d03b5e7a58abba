import { nextFrame } from "../dom.mjs";
import { ask } from "../server.mjs";
import { isSmooth } from "./arranging.mjs";

const STEP_MILLISECONDS = 75;
/** The layouts whose failure has been shown. Their positions are asked for again with each visit. */
const reported = new Set();

/**
 * Show the layout as it settles on the server.
 * @param {import("./stage.mjs").Stage} stage
 * @param {string} key of the graph
 * @param {AbortSignal} signal
 * @param {(job: any) => void} report told of the layout's job while the wait is for the server
 */
export async function followLayout(stage, key, signal, report) {
  const { scene } = stage;
  const smooth = isSmooth(scene);
  const frameAfter = (/** @type {number} */ seen) => ask(`graphs/${key}/positions?after=${seen}`);
  let seen = -1;
  let coming = null;
  for (;;) {
    const { frame, positions, settled, job } = await (coming ?? frameAfter(seen));
    if (signal.aborted) return;
    // The next frame travels while the nodes glide to this one. A failure is thrown where it is awaited.
    coming = smooth && positions && !settled ? frameAfter(frame) : null;
    coming?.catch(() => {});
    report(job.state === "running" ? job : null);
    if (positions) {
      const from = (scene.home ?? scene.positions).slice();
      for (let start = performance.now(), done = 0; done < 1 && !signal.aborted; ) {
        done = smooth && scene.placed ? Math.min((performance.now() - start) / STEP_MILLISECONDS, 1) : 1;
        const places = scene.home ?? scene.positions;
        for (let at = 0; at < from.length; at++) places[at] = (1 - done) * from[at] + done * positions[at];
        scene.placed = true;
        stage.change("positions");
        await nextFrame();
      }
      seen = frame;
    }
    if (settled && job.error && !reported.has(job.id)) {
      reported.add(job.id);
      throw new Error(job.error);
    }
    if (settled) return;
  }
}
