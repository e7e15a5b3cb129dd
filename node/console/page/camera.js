// Which part of the site is on the screen, and the gestures that move it.

import { byId, onPress, typed } from "./dom.js";
import { chosen, node } from "./node.js";

export const canvas = typed("map", HTMLCanvasElement);

/** The middle of the screen, in metres, and its pixels to the metre. */
export const camera = { X: 0, Y: 0, scale: 1 };
/** @type {"fit" | "follow" | "free"} */
let mode = "fit";

/** @param {api.XY} p */
export const toScreen = (p) => ({
  x: canvas.clientWidth / 2 + (p.X - camera.X) * camera.scale,
  y: canvas.clientHeight / 2 - (p.Y - camera.Y) * camera.scale,
});

/**
 * @param {number} x
 * @param {number} y
 */
export const toSite = (x, y) => ({
  X: camera.X + (x - canvas.clientWidth / 2) / camera.scale,
  Y: camera.Y - (y - canvas.clientHeight / 2) / camera.scale,
});

/** @param {api.Grid} g */
const fitting = (g) => Math.min(canvas.clientWidth / g.width, canvas.clientHeight / g.height) / g.cell;

/**
 * Puts the camera where its mode says, and never lets the site be lost from view.
 * @param {api.Grid} g
 */
export function aim(g) {
  const [east, south] = [g.west + g.width * g.cell, g.north - g.height * g.cell];
  if (mode === "fit") Object.assign(camera, { X: (g.west + east) / 2, Y: (g.north + south) / 2, scale: fitting(g) });
  camera.X = Math.max(g.west, Math.min(camera.X, east));
  camera.Y = Math.max(south, Math.min(camera.Y, g.north));
  if (mode === "follow") Object.assign(camera, chosen()?.at);
  byId("follow").setAttribute("aria-pressed", String(mode === "follow"));
}

/**
 * Zooms about a point of the screen, which stays where it is.
 * @param {number} factor
 */
function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  if (!node.site) return;
  const [before, g] = [toSite(x, y), node.site.grid];
  camera.scale = Math.max(fitting(g) / 4, Math.min(camera.scale * factor, Math.max(20, 100 / g.cell)));
  const after = toSite(x, y);
  camera.X += before.X - after.X;
  camera.Y += before.Y - after.Y;
  if (mode === "fit") mode = "free";
}

/**
 * @param {number} dx
 * @param {number} dy
 */
function pan(dx, dy) {
  camera.X -= dx / camera.scale;
  camera.Y += dy / camera.scale;
  mode = "free";
}

/**
 * @param {() => void} moved
 * @param {(place: api.XY) => void} tapped
 */
export function listen(moved, tapped) {
  /** @type {Map<number, {x: number, y: number}>} */
  const fingers = new Map();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (e) => {
    canvas.setPointerCapture(e.pointerId);
    fingers.set(e.pointerId, { x: e.offsetX, y: e.offsetY });
    travelled = fingers.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", (e) => {
    const from = fingers.get(e.pointerId);
    if (!from) return;
    const to = { x: e.offsetX, y: e.offsetY };
    const other = [...fingers.values()].find((finger) => finger !== from);
    fingers.set(e.pointerId, to);
    travelled += Math.hypot(to.x - from.x, to.y - from.y);
    if (travelled < 10) return;
    pan((to.x - from.x) / fingers.size, (to.y - from.y) / fingers.size);
    if (other) {
      const factor = Math.hypot(to.x - other.x, to.y - other.y) / Math.max(1, Math.hypot(from.x - other.x, from.y - other.y));
      zoom(factor, (to.x + other.x) / 2, (to.y + other.y) / 2);
    }
    moved();
  });
  canvas.addEventListener("pointerup", (e) => {
    if (fingers.delete(e.pointerId) && travelled < 10) tapped(toSite(e.offsetX, e.offsetY));
  });
  canvas.addEventListener("pointercancel", (e) => fingers.delete(e.pointerId));
  canvas.addEventListener("wheel", (e) => {
    e.preventDefault();
    zoom(2 ** (-e.deltaY / (e.deltaMode ? 10 : 300)), e.offsetX, e.offsetY);
    moved();
  });

  /** @type {Record<string, () => void>} */
  const moves = {
    in: () => zoom(1.6),
    out: () => zoom(1 / 1.6),
    fit: () => {
      mode = "fit";
    },
    follow: () => {
      mode = mode === "follow" ? "free" : "follow";
    },
    ArrowLeft: () => pan(30, 0),
    ArrowRight: () => pan(-30, 0),
    ArrowUp: () => pan(0, 30),
    ArrowDown: () => pan(0, -30),
    Enter: () => tapped({ X: camera.X, Y: camera.Y }),
  };
  /** @type {Record<string, string>} */
  const keys = { "+": "in", "=": "in", "-": "out", 0: "fit", f: "follow" };
  onPress("zoom", (name) => {
    moves[name]?.();
    moved();
  });
  canvas.addEventListener("keydown", (e) => {
    const move = moves[keys[e.key] ?? e.key];
    if (!move || e.ctrlKey || e.metaKey || e.altKey) return;
    e.preventDefault();
    move();
    moved();
  });
}
