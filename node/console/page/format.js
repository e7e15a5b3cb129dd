/** One second on the server's clock. */
export const second = 1e9;

/** @param {number} seconds */
export function span(seconds) {
  const s = Math.max(0, Math.floor(seconds));
  if (s < 120) return `${s} s`;
  return s < 7200 ? `${Math.floor(s / 60)} min` : `${Math.floor(s / 3600)} h ${Math.floor(s / 60) % 60} min`;
}

/** @param {number} nanoseconds */
export const ago = (nanoseconds) => (nanoseconds < 2 * second ? "now" : `${span(nanoseconds / second)} ago`);

/** @param {number} metres */
export const length = (metres) => (metres < 999.5 ? `${Math.round(metres)} m` : `${Number((metres / 1000).toFixed(2))} km`);

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {number} degrees */
export const bearing = (degrees) => `${String(((Math.round(degrees) % 360) + 360) % 360).padStart(3, "0")}°`;

/** @param {api.Budget} budget */
export function left({ unit, left }) {
  const amount = Math.max(0, left);
  if (unit === "m") return length(amount);
  return unit === "s" ? span(amount) : `${Math.round(amount)}${unit}`;
}

/** @type {Record<api.Fate, api.Level>} */
export const levelOf = { sending: 1, sent: 1, acknowledged: 0, refused: 2, expired: 2, "no answer": 2 };
