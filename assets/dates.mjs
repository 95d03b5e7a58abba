import { settled } from "./changes.mjs";

/** Moves a date filter's slider on, a step for each picture. A second press stops it. @param {HTMLElement & {run?: object}} button */
export async function playDates(button) {
  const id = { filter: Number(button.dataset.plays), field: "places" };
  const slider = () => window.dash_component_api.getLayout(id)?.props;
  const mark = (playing) => {
    [button.ariaPressed, button.lastChild.textContent] = [playing, playing ? "Pause" : "Play"];
    button.firstElementChild.className = `icon icon-${playing ? "pause" : "play"}`;
  };
  mark(button.ariaPressed !== "true");
  const run = (button.run = {});
  const { max, value } = slider();
  const [stride, width] = [Math.ceil(max / 40), value[0] ? value[1] - value[0] : max];
  for (let high = value[1] < max ? value[1] : (width < max ? width : 0) - stride; high < max; ) {
    if (button.ariaPressed !== "true" || button.run !== run || !button.isConnected) return;
    high = Math.min(high + stride, max);
    window.dash_clientside.set_props(id, { value: [Math.max(high - width, 0), high] });
    await settled(350);
  }
  mark(false);
}
