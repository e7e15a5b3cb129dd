// The latest spectrum and photo.

import { byId, show, surface, typed } from "./dom.js";
import { ago } from "./format.js";
import { ask, now, sleep } from "./node.js";

/**
 * @param {number[]} wavelengths
 * @param {number[]} values
 */
function plot(wavelengths, values) {
  const canvas = typed("spectrum", HTMLCanvasElement);
  const c = surface(canvas);
  const [left, right, top, bottom] = [38, canvas.clientWidth - 2, 8, canvas.clientHeight - 18];
  const [first, last] = [Math.min(...wavelengths), Math.max(...wavelengths)];
  const most = Math.max(1e-9, ...values);
  const step = 10 ** Math.floor(Math.log10(most));
  const peak = Number((Math.ceil(most / step) * step).toPrecision(1));
  const x = (/** @type {number} */ nm) => left + ((nm - first) / (last - first)) * (right - left);

  Object.assign(c, { font: "11px system-ui, sans-serif", fillStyle: "#a3b8c8", textAlign: "right" });
  c.fillText(String(peak), left - 6, top + 4);
  c.fillText("0", left - 6, bottom + 4);
  c.fillText("nm", left - 6, bottom + 16);
  c.textAlign = "center";
  const every = 50 * Math.ceil((last - first) / (right - left)) || 50;
  for (let nm = Math.ceil(first / every) * every; x(nm) < right - 10; nm += every) c.fillText(String(nm), x(nm), bottom + 16);
  c.fillStyle = "#2a465d";
  for (const y of [top, bottom]) c.fillRect(left, y, right - left, 1);

  c.beginPath();
  for (const [i, nm] of wavelengths.entries()) c.lineTo(x(nm), bottom - (Math.max(0, values[i] ?? 0) / peak) * (bottom - top));
  Object.assign(c, { strokeStyle: "#56b4e9", lineWidth: 2, fillStyle: "#56b4e926" }).stroke();
  c.lineTo(x(wavelengths.at(-1) ?? last), bottom);
  c.lineTo(x(wavelengths[0] ?? first), bottom);
  c.fill();
}

let [fetching, fetched, takenAt] = [false, "", 0];

/**
 * Fetches one photo at a time, and rests for longer than that took, to leave a
 * thin tether to the state and the orders.
 * @param {api.State} state
 */
async function fetchPhoto({ boot, photo }) {
  const [image, name, began] = [typed("photo", HTMLImageElement), `${boot} ${photo.number}`, performance.now()];
  if (fetching || name === fetched || photo.number === 0 || document.hidden) return;
  fetching = true;
  try {
    const file = await (await ask("photo", {}, 60)).blob();
    URL.revokeObjectURL(image.src);
    [image.src, fetched, takenAt] = [URL.createObjectURL(file), name, photo.when];
  } catch {
    // The old one stays, with its age.
  }
  await sleep(1 + (3 * (performance.now() - began)) / 1000);
  fetching = false;
}

byId("photo").addEventListener("click", () => byId("sensors").classList.toggle("enlarged"));

/**
 * @param {api.Site} site
 * @param {api.State} state
 */
export function showSensors({ wavelengths }, state) {
  const { values, when } = state.spectrum;
  byId("spectrum-card").hidden = !values || !wavelengths;
  if (values && wavelengths) plot(wavelengths, values);
  show(byId("spectrum-age"), ago(now() - when));
  fetchPhoto(state);
  byId("photo-card").hidden = !fetched.startsWith(state.boot);
  show(byId("photo-age"), ago(now() - takenAt));
}
