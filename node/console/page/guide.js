// The dive view's arrow, range and bearing.

import { byId, make, show, typed } from "./dom.js";
import { bearing, left } from "./format.js";
import { isStale } from "./node.js";

/**
 * @param {string} id
 * @param {number} degrees
 */
const turn = (id, degrees) => typed(id, SVGElement).setAttribute("transform", `rotate(${degrees})`);

/** @param {api.Dive} dive */
export function showGuide(dive) {
  // An arrow that may be wrong must not look like one that is right.
  const old = isStale() || dive.position.level > 0;
  byId("guide").className = dive.arrived && !old ? "there" : !dive.guided ? "lost" : old ? "old" : "go";
  turn("arrow", dive.bearing - (dive.heading ?? 0));
  turn("north", -(dive.heading ?? 0));
  show(byId("target"), dive.target);
  show(byId("range"), String(Math.round(dive.range)), make("small", "", "m"));
  show(byId("bearing"), bearing(dive.magnetic ?? dive.bearing), make("small", "", dive.magnetic === null ? "T" : "M"));
  const up = dive.guided && (dive.heading === null ? "North is up" : "Ahead is up");
  const budgets = (dive.budgets ?? []).map((b) => `${b.name} ${left(b)}`);
  show(byId("detail"), make("b", "", budgets.join(" · ")), [dive.detail, up].filter(Boolean).join(" · "));
}
