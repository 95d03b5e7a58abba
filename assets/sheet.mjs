// Ties the Table page's grid to the selection, and sends its edits.

import { change, refuse } from "./changes.mjs";
import { nodesOf, setStore } from "./dom.mjs";
import { tell } from "./server.mjs";

const tied = new WeakMap();
let requests = 0;
let edits = Promise.resolve();
let isDue = false;
let now = { shape: null, nodes: new Set(), only: false };

/** An edge's row is selected when both its ends are. @param {any} grid an AG Grid API */
function mark(grid) {
  if (!grid.isDestroyed())
    grid.forEachNode((row) => row.data && row.setSelected(row.data.nodes.every((node) => now.nodes.has(node))));
}

/** @param {{data: any, event: MouseEvent | KeyboardEvent}} click */
function choose({ data, event }) {
  if (!data || now.only) return;
  const nodes = new Set(event.ctrlKey || event.metaKey ? now.nodes : []);
  const wasIn = data.nodes.every((node) => nodes.has(node));
  for (const node of data.nodes) nodes[wasIn ? "delete" : "add"](node);
  const [only] = nodes;
  setStore(
    "selection",
    nodes.size > 1 ? { kind: "nodes", key: [...nodes] } : nodes.size ? { kind: "node", key: only, row: true } : null,
  );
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

/** Opens the dialog of the column whose meaning was pressed. @param {any} grid @param {Event} event */
function askAboutColumn(grid, event) {
  const heading = /** @type {Element} */ (event.target).closest(".column-meaning");
  if (!heading || (event instanceof KeyboardEvent && event.key !== "Enter")) return;
  const group = grid.getProvidedColumnGroup(heading.getAttribute("col-id").split("_")[0]);
  setStore("column-asked", { ...group.getColGroupDef().context, stamp: performance.now() });
}

/** @param {any} grid */
function tie(grid) {
  for (const kind of ["click", "keydown"])
    document.getElementById("sheet").addEventListener(kind, (event) => askAboutColumn(grid, event));
  grid.setGridOption("datasource", { getRows });
  document.getElementById("select-rows").onclick = async () => {
    const sortModel = grid.getColumnState().filter(({ sort }) => sort);
    const { nodes } = await askForRows({ sortModel, filterModel: grid.getFilterModel() }).catch(
      (error) => refuse(error) ?? {},
    );
    if (nodes) setStore("selection", nodes.length ? { kind: "nodes", key: nodes } : null);
  };
  grid.addEventListener("modelUpdated", () => mark(grid));
  grid.addEventListener("rowClicked", choose);
  grid.addEventListener(
    "cellKeyDown",
    (press) => press.event.key === " " && !grid.getEditingCells().length && choose(press),
  );
  document.getElementById("sheet").addEventListener("input", keepWhatIsTyped, true);
  grid.addEventListener("cellEditRequest", sendEdit);
  grid.addEventListener("cellEditingStopped", () => setTimeout(() => refreshIfDue(grid)));
}

/** After Tab, the grid selects the next cell's text a second time, which would wipe out a quick first key. @param {Event} event */
function keepWhatIsTyped({ target }) {
  if (target instanceof HTMLInputElement && target.matches(".ag-cell-editor input")) target.select = () => {};
}

/** One after the other, so that they arrive in order. @param {any} request AG Grid's */
function sendEdit({ data: { ids, record, graph }, colDef, newValue, oldValue }) {
  const cell = { column: colDef.context.column, text: newValue ?? "" };
  if (cell.text === (oldValue ?? "")) return;
  /** @type {[string, object]} */
  let [kind, where] = ["node", { node: ids[0] }];
  if (record !== undefined) [kind, where] = ["record", { record, graph }];
  else if (ids.length > 1) [kind, where] = ["edge", { source: ids[0], target: ids[1] }];
  edits = edits.then(() => change(now.shape.key, `edits/${kind}-cell`, { ...where, ...cell }));
}

/** New rows would close the cell that the user has gone on to. @param {any} grid */
function refreshIfDue(grid) {
  if (!isDue || grid.isDestroyed() || grid.getEditingCells().length) return;
  isDue = false;
  grid.refreshInfiniteCache();
}

/** @param {{kind: string, key: string, titles: string[], meanings: string[]} | null} shape @param {any} selection @param {boolean} only */
export async function follow(shape, selection, only) {
  now = { shape, only, nodes: new Set(nodesOf(selection)) };
  const grid = shape && (await window.dash_ag_grid.getApiAsync("sheet").catch(() => null));
  if (!grid || grid.isDestroyed()) return;
  const [before, rows] = [tied.get(grid), JSON.stringify([shape, only && selection, only])];
  if (!before) tie(grid);
  tied.set(grid, { rows, columns: `${shape.kind} ${shape.titles} ${shape.meanings}` });
  if (before && before.columns !== tied.get(grid).columns) {
    grid.setFilterModel(null);
    grid.applyColumnState({ defaultState: { sort: null } });
    grid.setGridOption("datasource", { getRows });
  } else if (before && before.rows !== rows) isDue = true;
  refreshIfDue(grid);
  mark(grid);
}

/** Dash gives the grid a source of rows of its own, which on a reload may come after ours. @param {object} [request] */
export function takeOver(request) {
  const grid = request && window.dash_ag_grid.getApi("sheet");
  if (tied.has(grid) && grid.getGridOption("datasource").getRows !== getRows)
    grid.setGridOption("datasource", { getRows });
}

/** The order and the tests of the table on show, for a link. */
export function sheetState() {
  if (!document.getElementById("sheet") || !now.shape) return null;
  const grid = window.dash_ag_grid.getApi("sheet");
  return {
    only: now.only,
    tests: grid.getFilterModel(),
    order: grid.getColumnState().map(({ colId, sort }) => ({ colId, sort })),
  };
}

/** @param {{only: boolean, tests: object, order: object[]}} state */
export async function setSheetState({ only, tests, order }) {
  const grid = await window.dash_ag_grid.getApiAsync("sheet");
  window.dash_clientside.set_props("sheet-only", { checked: only });
  grid.setFilterModel(tests);
  grid.applyColumnState({ state: order });
}
