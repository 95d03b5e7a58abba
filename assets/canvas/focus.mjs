import { nodesOf } from "../dom.mjs";

/**
 * The nodes that stay lit, or null for all, and those whose edges are drawn.
 * @param {import("./scene.mjs").Scene} scene
 * @param {CanvasRequest} wanted the page's requests
 * @param {import("./viewer.mjs").Selection | null} selection
 * @param {number | null} isolated the colour code chosen in the legend
 * @returns {[number[] | null, number[]]}
 */
export function focusOf(scene, wanted, selection, isolated) {
  if (isolated !== null) return [[...Array(scene.n).keys()].filter((node) => scene.paint[node] === isolated), []];
  if (selection?.kind === "nodes" && !wanted.picks) return [selection.key, []];
  if (selection?.kind === "node" && selection.key < scene.n && selection.key !== wanted.about) {
    const node = selection.key;
    if (!wanted.clicks && !wanted.picks) {
      const predicted = wanted.links.filter((link) => link.includes(node)).flat();
      return [[node, ...scene.neighbours(node), ...predicted], [node]];
    }
    if (selection.row) return [[node], [node]];
  }
  return [wanted.focus ?? null, wanted.pair ?? []];
}

/**
 * The selection with a node added, or taken out if it was in.
 * @param {import("./viewer.mjs").Selection | null} selection @param {number} node
 */
export function toggled(selection, node) {
  const nodes = new Set(nodesOf(selection));
  if (!nodes.delete(node)) nodes.add(node);
  return nodes.size ? { kind: "nodes", key: [...nodes] } : null;
}
