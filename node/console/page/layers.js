// Fetches the chosen layer for what is on the screen, while it is on the screen.

import { canvas, toSite } from "./camera.js";
import { button, byId, make, mark, onPress, show, styled, swatch } from "./dom.js";
import { ago, percent, second } from "./format.js";
import { ask, isStale, node, sleep } from "./node.js";

/** @typedef {api.Layer & {image: HTMLImageElement, when: number, wish: string}} Picture */

let choice = { name: "cover", class: 0 };
/** @type {Picture | null} */ let prior = null;
/** @type {Picture | null} */ let current = null;
let boot = "";
let changed = () => {};

const wish = () => `${choice.name} ${choice.class}`;
const shown = () => (choice.name === "prior" ? prior : current?.wish === wish() ? current : null);
const predicted = () => choice.name !== "prior" && choice.name !== "chart";

/** @param {() => void} act */
export function onLayer(act) {
  changed = act;
}

/** What to draw, from the bottom: the prior shows faintly wherever a layer has nothing. */
export function pictures() {
  const top = shown();
  return [...(prior && top !== prior ? [{ ...prior, alpha: 0.3 }] : []), ...(top ? [{ ...top, alpha: 1 }] : [])];
}

/**
 * @param {Record<string, string | number>} query
 * @param {Picture | null} old
 * @returns {Promise<Picture>}
 */
async function fetchLayer(query, old) {
  const wished = wish();
  /** @type {api.Layer} */
  const layer = await (await ask("layer", { ...query, have: old?.tag ?? "" }, 60)).json();
  const image = old && !layer.png ? old.image : Object.assign(new Image(), { src: `data:image/png;base64,${layer.png}` });
  await image.decode();
  return { ...layer, image, when: performance.now(), wish: wished };
}

function showLegend() {
  const layer = shown();
  for (const b of byId("layers").querySelectorAll("button")) {
    b.setAttribute("aria-pressed", String(b.value === (choice.name === "share" ? "cover" : choice.name)));
  }
  if (!layer) return show(byId("legend"), make("span", "title", "Drawing the layer…"));
  const ofCover = choice.name === "cover" || choice.name === "share";
  const age = layer.age + ((performance.now() - layer.when) * second) / 1000;
  const ramp = layer.ramp && styled(make("i", "ramp"), { background: `linear-gradient(to right, ${layer.ramp.join(", ")})` });
  show(
    byId("legend"),
    layer.title !== "" &&
      make(
        "span",
        "title",
        layer.title,
        choice.name === "cover" && `, from ${layer.sampled.toLocaleString("en")} sampled cells`,
        ramp && make("span", "", "0", ramp, percent(layer.top)),
      ),
    ...(ofCover
      ? (layer.classes ?? []).map((k, i) => button(i, choice.name === "share" && choice.class === i, !ramp && swatch(k.colour), k.name))
      : (layer.keys ?? []).map((k) => make("span", "", swatch(k.colour), k.name))),
    predicted() && age > 15 * second && make("span", mark(1), `as of ${ago(age)}`),
  );
}

export async function followLayers() {
  let [asked, askedAt, steady] = ["", 0, ""];
  for (; ; await sleep(0.15)) {
    showLegend();
    if (!node.state || isStale() || document.hidden || canvas.clientWidth === 0) continue;
    if (boot !== node.state.boot) [boot, prior, current, asked] = [node.state.boot, null, null, ""];
    const margin = 50; // pixels, so that following a vehicle does not bare the edge
    const [from, to] = [toSite(-margin, -margin), toSite(canvas.clientWidth + margin, canvas.clientHeight + margin)];
    const query = { ...choice, ...(predicted() && { west: from.X, north: from.Y, east: to.X, south: to.Y }) };
    // A new view is fetched once it has stopped moving, and any other every so often.
    const text = JSON.stringify(query);
    const due = (text !== asked && text === steady) || (performance.now() - askedAt > 2000 && (predicted() || !shown()));
    steady = text;
    if (!due) continue;
    try {
      prior ??= await fetchLayer({ name: "prior" }, null);
      changed();
      if (query.name !== "prior" && query.name === choice.name && query.class === choice.class) current = await fetchLayer(query, current);
    } catch {
      // The legend says how old the layer is, and it is asked for again.
    }
    [asked, askedAt] = [text, performance.now()];
    changed();
  }
}

onPress("layers", (name) => {
  choice = { name, class: 0 };
  showLegend();
});
onPress("legend", (value) => {
  const again = choice.name === "share" && choice.class === Number(value);
  choice = again ? { name: "cover", class: 0 } : { name: "share", class: Number(value) };
});
