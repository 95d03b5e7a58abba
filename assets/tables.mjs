// Ties the tables of components/results/table.py to the selection, both ways.

import { clamp, setStore } from "./dom.mjs";

const tied = new WeakMap();
let selected = null;

/** @param {any} grid an AG Grid API @param {string} kind of thing that its rows stand for */
function tie(grid, kind) {
  const isSelected = (row) => selected?.kind === kind && selected.key === row.data?.key;
  const mark = () => grid.isDestroyed() || grid.forEachNode((row) => row.data && row.setSelected(isSelected(row)));
  const choose = ({ node: row }) => {
    if (row.data) setStore("selection", isSelected(row) ? null : { kind, key: row.data.key, row: true });
  };
  grid.addEventListener("modelUpdated", mark);
  grid.addEventListener("rowClicked", choose);
  grid.addEventListener("cellKeyDown", (press) => press.event.key === "Enter" && choose(press));
  return mark;
}

/** @param {{kind: string, key: any} | null} selection @param {{selects: string}[]} ids */
export function tieToSelection(selection, ids) {
  selected = selection;
  for (const id of ids.filter(({ selects }) => selects)) whenReady(id);
}

/** @param {{selects: string}} id */
async function whenReady(id) {
  // The grid's code loads on first use, and its table may be gone by then.
  const grid = await window.dash_ag_grid.getApiAsync(id).catch(() => null);
  if (!grid) return;
  if (!tied.has(grid)) tied.set(grid, tie(grid, id.selects));
  tied.get(grid)();
}

/** The side panel's spare height goes to its tables, as far as they have rows to fill it. */
function shareHeight() {
  const [panel, page] = [document.getElementById("page-panel"), document.getElementById("page")];
  const tables = [...page.querySelectorAll("[data-grows]")].filter(
    (table) => table instanceof HTMLElement && table.offsetParent,
  );
  const given = tables.reduce((sum, table) => sum + Number(table.dataset.given ?? 0), 0);
  let spare =
    panel.clientHeight -
    Number.parseFloat(getComputedStyle(panel).paddingBottom) -
    page.offsetTop -
    page.offsetHeight +
    given;
  tables.sort((one, other) => Number(one.dataset.grows) - Number(other.dataset.grows));
  for (const [place, table] of tables.entries()) {
    const more = clamp(Math.floor(spare / (tables.length - place)), 0, Number(table.dataset.grows));
    spare -= more;
    table.dataset.given = `${more}`;
    table.style.setProperty("--more", `${more}px`);
  }
}

export function fillTheHeight() {
  const observer = new ResizeObserver(() => requestAnimationFrame(shareHeight));
  for (const selector of ["#page-panel", "#page"]) observer.observe(document.querySelector(selector));
}
