// Ties the Table page's grid to the selection, and sends its edits.

import { change, refuse } from "./changes.mjs";
import { nodesOf, setStore } from "./dom.mjs";
import { tell } from "./server.mjs";

const tied = new WeakMap();
let requests = 0;
let now = { shape: null, nodes: new Set(), only: false };

/** An edge's row is selected when both its ends are. @param {any} grid an AG Grid API */
function mark(grid) {
  if (!grid.isDestroyed()) grid.forEachNode((row) => row.data && row.setSelected(row.data.nodes.every((node) => now.nodes.has(node))));
}

/** @param {{data: any, event: MouseEvent | KeyboardEvent}} click */
function choose({ data, event }) {
  if (!data || now.only) return;
  const nodes = new Set(event.ctrlKey || event.metaKey ? now.nodes : []);
  const wasIn = data.nodes.every((node) => nodes.has(node));
  for (const node of data.nodes) nodes[wasIn ? "delete" : "add"](node);
  const [only] = nodes;
  setStore("selection", nodes.size > 1 ? { kind: "nodes", key: [...nodes] } : nodes.size ? { kind: "node", key: only, row: true } : null);
}

/** @param {object} asked as AG Grid puts it */
function askForRows(asked) {
  const { shape, only, nodes } = now;
  return tell(`graphs/${shape.key}/rows`, { ...asked, kind: shape.kind, among: only ? [...nodes] : null });
}

/** @param {any} params AG Grid's */
async function getRows({ startRow, sortModel, filterModel, successCallback, failCallback }) {
  const [count, asked] = [document.getElementById("sheet-count"), ++requests];
  count.dataset.state = "running";
  try {
    const { rowData, rowCount, said } = await askForRows({ startRow, sortModel, filterModel });
    if (asked === requests) count.textContent = said;
    successCallback(rowData, rowCount);
  } catch (error) {
    failCallback();
    refuse(error);
  }
  if (asked === requests) count.dataset.state = "done";
}

/** @param {any} grid */
function tie(grid) {
  grid.setGridOption("datasource", { getRows });
  document.getElementById("select-rows").onclick = async () => {
    const sortModel = grid.getColumnState().filter(({ sort }) => sort);
    const { nodes } = await askForRows({ sortModel, filterModel: grid.getFilterModel() }).catch((error) => refuse(error) ?? {});
    if (nodes) setStore("selection", nodes.length ? { kind: "nodes", key: nodes } : null);
  };
  grid.addEventListener("modelUpdated", () => mark(grid));
  grid.addEventListener("rowClicked", choose);
  grid.addEventListener("cellKeyDown", (press) => press.event.key === " " && !grid.getEditingCells().length && choose(press));
  grid.addEventListener("cellEditRequest", ({ data: { ids, record }, colDef, newValue, oldValue }) => {
    const cell = { column: colDef.context.column, text: newValue ?? "" };
    if (cell.text === (oldValue ?? "")) return;
    if (record !== undefined) change(now.shape.key, "edits/record-cell", { record, ...cell });
    else if (ids.length > 1) change(now.shape.key, "edits/edge-cell", { source: ids[0], target: ids[1], ...cell });
    else change(now.shape.key, "edits/node-cell", { node: ids[0], ...cell });
  });
}

/** @param {{kind: string, key: string, titles: string[]} | null} shape @param {any} selection @param {boolean} only */
export async function follow(shape, selection, only) {
  now = { shape, only, nodes: new Set(nodesOf(selection)) };
  const grid = shape && (await window.dash_ag_grid.getApiAsync("sheet").catch(() => null));
  if (!grid || grid.isDestroyed()) return;
  const [before, rows] = [tied.get(grid), JSON.stringify([shape, only && selection, only])];
  if (!before) tie(grid);
  tied.set(grid, { rows, columns: `${shape.kind} ${shape.titles}` });
  if (before && before.columns !== tied.get(grid).columns) {
    grid.setFilterModel(null);
    grid.applyColumnState({ defaultState: { sort: null } });
    grid.setGridOption("datasource", { getRows });
  } else if (before && before.rows !== rows) grid.refreshInfiniteCache();
  mark(grid);
}
