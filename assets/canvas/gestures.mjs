import { targetOf } from "../dom.mjs";

/**
 * Mouse, touch and keys on the stage.
 * @param {import("./stage.mjs").Stage} stage
 * @param {{
 *   click: (node: number, left: number, top: number, adds: boolean) => void,
 *   hover: (node: number, left: number, top: number) => void,
 *   dropped: (node: number) => void,
 *   mayDrag: () => boolean,
 *   isSelecting: () => "lasso" | "box" | false,
 *   lassoed: (nodes: number[]) => void,
 *   escape: () => void,
 * }} on
 */
export function listenToGestures(stage, on) {
  const { camera, host } = stage;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {{node: number, start: Point, moved: boolean, selects: "lasso" | "box" | false} | null} */
  let press = null;

  /** @param {MouseEvent} event @returns {Point} */
  function place(event) {
    const { left, top } = host.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  host.addEventListener("pointerdown", (event) => {
    if (!stage.scene || event.button || targetOf(event).tagName !== "CANVAS") return;
    host.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    const alone = pointers.size === 1;
    const node = alone ? stage.scene.nodeAt(camera, ...place(event)) : -1;
    const byKey = event.shiftKey ? "lasso" : false;
    press = {
      node,
      start: place(event),
      moved: !alone,
      selects: alone ? (event.altKey ? "box" : on.isSelecting() || byKey) : false,
    };
    stage.scene.lasso = press.selects ? [press.start] : [];
  });

  host.addEventListener("pointermove", (event) => {
    const [now, before] = [place(event), pointers.get(event.pointerId)];
    if (!before) return stage.scene && on.hover(stage.scene.nodeAt(camera, ...now), ...now);
    press.moved ||= Math.hypot(now[0] - press.start[0], now[1] - press.start[1]) > 4;
    if (!press.moved) return;
    pointers.set(event.pointerId, now);
    on.hover(-1, -99, -99);
    if (press.selects) {
      if (press.selects === "box")
        stage.scene.lasso = [press.start, [now[0], press.start[1]], now, [press.start[0], now[1]]];
      else stage.scene.lasso.push(now);
      return stage.change("overlay");
    }
    if (press.node >= 0 && on.mayDrag()) {
      camera.following = false;
      stage.scene.positions.set(camera.toLayout(...now), 2 * press.node);
      return stage.change("positions");
    }
    camera.pan((now[0] - before[0]) / pointers.size, (now[1] - before[1]) / pointers.size);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const span = (point) => Math.hypot(point[0] - other[0], point[1] - other[1]) || 1;
      camera.zoomBy(span(now) / span(before), (now[0] + other[0]) / 2, (now[1] + other[1]) / 2);
    }
    stage.change("view");
  });

  for (const type of ["pointerup", "pointercancel"]) {
    host.addEventListener(type, (/** @type {PointerEvent} */ event) => {
      if (!pointers.delete(event.pointerId)) return;
      if (!press.moved && type === "pointerup") on.click(press.node, ...place(event), Boolean(press.selects));
      else if (press.selects) on.lassoed(stage.scene.lassoed(camera));
      else if (press.node >= 0 && on.mayDrag()) on.dropped(press.node);
      stage.scene.lasso = [];
    });
  }
  host.addEventListener("pointerleave", () => stage.scene && on.hover(-1, -99, -99));

  /** @param {WheelEvent} event */
  function zoom(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1); // ctrlKey marks a trackpad pinch
    camera.zoomBy(Math.exp(-pixels / 450), ...place(event));
    if (stage.scene) on.hover(-1, -99, -99);
    stage.change("view");
  }
  host.addEventListener("wheel", zoom, { passive: false });

  const keys = {
    ArrowLeft: () => camera.pan(60, 0),
    ArrowRight: () => camera.pan(-60, 0),
    ArrowUp: () => camera.pan(0, 60),
    ArrowDown: () => camera.pan(0, -60),
    "+": () => camera.zoomBy(1.4),
    "=": () => camera.zoomBy(1.4),
    "-": () => camera.zoomBy(1 / 1.4),
    0: () => stage.glideTo(null),
    Escape: on.escape,
  };
  host.addEventListener("keydown", (event) => {
    if (!keys[event.key] || !stage.scene || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
    stage.change("view");
  });
}
