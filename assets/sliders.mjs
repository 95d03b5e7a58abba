/**
 * Keeps a slider and its box in step.
 * @param {number} position @param {number | string} value @param {"linear" | "logarithmic" | "logarithmic whole"} scale
 */
export function follow(position, value, scale) {
  const keep = window.dash_clientside.no_update;
  const logarithmic = scale !== "linear";
  const moved = this.triggered.length === 1 && this.triggered_id?.slider;
  const power = Number((10 ** position).toPrecision(2));
  if (moved) return [keep, !logarithmic ? position : scale.endsWith("whole") ? Math.round(power) : power];
  const place = logarithmic ? Math.log10(Number(value)) : Number(value);
  return [Number.isFinite(place) ? place : keep, keep];
}
