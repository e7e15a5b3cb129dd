// Draws the map: the layer, and on it tracks, plans and members.

import { aim, camera, canvas, listen, toScreen } from "./camera.js";
import { byId, make, show, styled, surface } from "./dom.js";
import { ago, length } from "./format.js";
import { onLayer, pictures } from "./layers.js";
import { chosen, members, node } from "./node.js";
import { pick, picked } from "./place.js";

const ink = "#08131c";
/** Light enough to show on any layer. Each member is also named on the map. */
const colours = ["#ffffff", "#9fdcff", "#ffc2e2", "#ffd699", "#b6f2dc", "#d4c7ff", "#fff7a8", "#cfd8de"];

/** @param {api.Member} member */
export const colourOf = (member) => colours[members().indexOf(member) % colours.length] ?? ink;

/**
 * Strokes the path in a colour, over a dark casing.
 * @param {CanvasRenderingContext2D} c
 * @param {string} colour
 * @param {number[]} dashes
 */
function cased(c, colour, dashes = []) {
  c.setLineDash(dashes);
  Object.assign(c, { strokeStyle: ink, lineWidth: 5 }).stroke();
  Object.assign(c, { strokeStyle: colour, lineWidth: 2.4 }).stroke();
  c.setLineDash([]);
}

/**
 * @param {CanvasRenderingContext2D} c
 * @param {(api.XY | null)[]} points
 */
function trace(c, points) {
  c.beginPath();
  for (const { x, y } of points.filter((p) => p !== null).map(toScreen)) c.lineTo(x, y);
}

/**
 * Draws something about the origin, at a place.
 * @param {CanvasRenderingContext2D} c
 * @param {api.XY | null} place
 * @param {() => void} draw
 */
function at(c, place, draw) {
  if (!place) return;
  const { x, y } = toScreen(place);
  c.save();
  c.translate(x, y);
  c.beginPath();
  draw();
  c.restore();
}

/**
 * @param {CanvasRenderingContext2D} c
 * @param {string} text
 * @param {number} y
 */
function label(c, text, y) {
  Object.assign(c, { font: "600 13px system-ui, sans-serif", textAlign: "center", lineWidth: 4, strokeStyle: ink, fillStyle: "#fff" });
  c.strokeText(text, 0, y);
  c.fillText(text, 0, y);
}

/**
 * @param {CanvasRenderingContext2D} c
 * @param {api.Member} m
 */
function drawMember(c, m) {
  const name = m.name.slice(0, 24);
  if (m.stale || members().length > 1) label(c, m.stale ? `${name}, ${ago(m.age)}` : name, -19);
  if (m.heading === null) c.arc(0, 0, 8, 0, 2 * Math.PI);
  else {
    c.rotate((m.heading * Math.PI) / 180);
    for (const [x, y] of /** @type {const} */ ([
      [0, -14],
      [10, 11],
      [0, 6],
      [-10, 11],
    ]))
      c.lineTo(x, y);
    c.closePath();
  }
  cased(c, m.stale ? colourOf(m) : ink);
  Object.assign(c, { fillStyle: m.stale ? ink : colourOf(m) }).fill();
}

function showScale() {
  const most = 130 / camera.scale;
  const decade = 10 ** Math.floor(Math.log10(most));
  const metres = decade * ([5, 2].find((n) => n * decade <= most) ?? 1);
  const bar = styled(make("i", ""), { width: `${metres * camera.scale}px` });
  show(byId("bar"), length(metres), bar);
}

function draw() {
  if (!node.site || canvas.clientWidth === 0) return;
  aim(node.site.grid);
  const c = surface(canvas);
  c.imageSmoothingEnabled = false;
  for (const { image, grid, alpha } of pictures()) {
    const { x, y } = toScreen({ X: grid.west, Y: grid.north });
    const box = /** @type {const} */ ([x, y, grid.width * grid.cell * camera.scale, grid.height * grid.cell * camera.scale]);
    c.globalAlpha = alpha;
    c.drawImage(image, ...box);
  }
  c.globalAlpha = 1;
  const all = [...members()].reverse();
  for (const m of all) {
    c.globalAlpha = m === chosen() ? 1 : 0.45;
    trace(c, [m.at, ...(m.plan ?? [])]);
    cased(c, colourOf(m), [2, 8]);
    c.globalAlpha = 1;
    trace(c, [...(node.tracks.get(m.id) ?? []), m.at]);
    cased(c, colourOf(m));
  }
  for (const m of all) {
    at(c, m.station, () => {
      c.arc(0, 0, 9, 0, 2 * Math.PI);
      cased(c, colourOf(m));
    });
  }
  at(c, chosen()?.home ?? null, () => {
    c.rect(-6, -6, 12, 12);
    cased(c, "#fff");
    label(c, "home", 24);
  });
  for (const m of all) at(c, m.at, () => drawMember(c, m));
  at(c, picked(), () => {
    for (let arm = 0; arm < 4; arm++) {
      c.moveTo(6, 0);
      c.lineTo(17, 0);
      c.rotate(Math.PI / 2);
    }
    cased(c, "#fff");
  });
  showScale();
}

let due = false;

/** Draws at the next frame, however often it is asked. */
export function drawMap() {
  if (due) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    draw();
  });
}

onLayer(drawMap);
listen(drawMap, pick);
