/**
 * Keeps a slider and its box in step.
 * @param {number} position @param {number | string} value @param {"linear" | "logarithmic"} scale
 */
export function follow(position, value, scale) {
  const keep = window.dash_clientside.no_update;
  const logarithmic = scale === "logarithmic";
  const moved = this.triggered.length === 1 && this.triggered_id?.slider;
  if (moved) return [keep, logarithmic ? Math.round(Number((10 ** position).toPrecision(2))) : position];
  const place = logarithmic ? Math.log10(value) : Number(value);
  return [Number.isFinite(place) ? place : keep, keep];
}
