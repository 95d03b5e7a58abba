// Stands in for server.mjs, with the answers that components/network_view/standalone.py put in the page.

import { unpack } from "../packets.mjs";

const { packets, columns, titles, cells } = JSON.parse(document.getElementById("answers").textContent);

/** @param {string} path */
function partsOf(path) {
  const { pathname, searchParams } = new URL(path, "http://localhost/");
  const [topic, node] = pathname.split("/").slice(3);
  const packet = packets[searchParams.has("column") ? `${topic} ${searchParams.get("column")}` : topic];
  return { topic, node, packet };
}

/** @param {string} path */
export function hasAnswer(path) {
  const { topic, packet } = partsOf(path);
  return Boolean(packet) || ["columns", "hidden"].includes(topic) || (topic === "nodes" && cells.length > 0);
}

/** @param {string} path */
export async function ask(path) {
  const { topic, node, packet } = partsOf(path);
  if (topic === "columns") return { columns, titles };
  if (topic === "hidden") return { names: [] };
  if (topic === "nodes")
    return { values: cells.map(([name, texts]) => [name, texts[node]]).filter(([, text]) => text) };
  return unpack(Uint8Array.from(atob(packet), (letter) => letter.charCodeAt(0)).buffer);
}

export const tell = async () => ({});
