// The place that has been tapped: what is known of it, and where "look here" goes.

import { byId, make, mark, show, swatch } from "./dom.js";
import { percent } from "./format.js";
import { ask } from "./node.js";

/** @type {api.XY | null} */
let spot = null;
let position = "";

export const picked = () => spot;

/** The picked place as LAT,LON, once the node has said. */
export const pickedPosition = () => position;

export function unpick() {
  [spot, position] = [null, ""];
  byId("place").hidden = true;
}

/** @param {api.XY} at */
export async function pick(at) {
  unpick();
  spot = at;
  try {
    /** @type {api.Place} */
    const place = await (await ask("place", { x: at.X, y: at.Y }, 30)).json();
    if (spot !== at) return;
    position = place.position;
    const commonest = (place.cover ?? []).sort((a, b) => b.mean - a.mean).slice(0, 5);
    show(
      byId("place"),
      make("b", "", place.position),
      place.depth !== null && make("p", "", `${place.depth.toFixed(1)} m deep`),
      place.hazard !== "" && make("p", mark(1), place.hazard),
      ...commonest.map((c) =>
        make("p", "pair", make("span", "", swatch(c.colour), c.name), make("span", "", `${percent(c.mean)} ± ${percent(c.sd)}`)),
      ),
    );
    byId("place").hidden = false;
  } catch {
    if (spot === at) unpick();
  }
}

byId("place").addEventListener("click", unpick);
