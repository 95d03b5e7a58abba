// Tells the server which panels are on show, so that it may drop the results of the others.

import { pause } from "./dom.mjs";
import { tell } from "./server.mjs";

export async function reportPanels() {
  let told = "";
  for (;;) {
    await pause(200);
    const names = [...document.querySelectorAll(".panel-slot")].map((slot) => slot.id);
    if (names.join() === told) continue;
    told = names.join();
    await tell("panels", { names }).catch(() => {}); // without a report, the server only keeps more
  }
}
