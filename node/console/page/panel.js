// The side panel: the chosen member, the fleet, devices and events.

import { button, byId, make, mark, onPress, show, styled, swatch } from "./dom.js";
import { ago, bearing, left, percent } from "./format.js";
import { colourOf } from "./map.js";
import { chosen, members, node, now } from "./node.js";
import { fates } from "./orders.js";

/**
 * @param {string} name
 * @param {string} value
 */
const figure = (name, value) => make("div", "", make("small", "", name), make("b", "", value));

/** @param {api.Budget} budget */
function gauge(budget) {
  const share = Math.max(0, Math.min(budget.left / budget.of, 1));
  return make(
    "div",
    "",
    make("p", "pair", make("span", "", budget.name), make("b", "", `${left(budget)} left`)),
    budget.of > 0 && make("span", `gauge level${share < 0.15 ? 1 : 0}`, styled(make("i", ""), { width: percent(share) })),
  );
}

/**
 * @param {api.Member | undefined} m
 * @param {number} samples
 */
function showMember(m, samples) {
  show(
    byId("member"),
    make("h2", "", m?.name ?? "Survey"),
    make("p", "phase", m?.phase ?? (members().length > 0 ? "choose one under Fleet" : "nobody heard yet")),
    !!m?.reason && make("small", "", m.reason),
    !!m && (m.stale || !m.at) && make("p", mark(1), m.at ? `Position from ${ago(m.age)}` : "No position yet"),
    make(
      "div",
      "figures",
      figure("Depth", typeof m?.depth === "number" ? `${m.depth.toFixed(1)} m` : "–"),
      figure("Course", typeof m?.heading === "number" ? bearing(m.heading) : "–"),
      m && m.id !== 0 ? figure("Seen", m.at ? ago(m.age) : "–") : figure("Samples", samples.toLocaleString("en")),
    ),
    ...(m?.budgets ?? []).map(gauge),
  );
}

/** @param {api.Member} m */
function fleetButton(m) {
  const status = m.stale ? make("small", mark(1), ago(m.age)) : make("small", "", m.phase);
  const made = button(m.id, m === chosen(), make("span", "", swatch(colourOf(m)), m.name), status);
  made.className = "pair";
  return made;
}

/** @param {api.State} state */
export function showPanel(state) {
  showMember(chosen(), state.samples);
  byId("fleet-card").hidden = members().length < 2;
  show(byId("fleet"), ...members().map(fleetButton));
  show(
    byId("devices"),
    ...(state.devices ?? []).map((d) => make("li", "pair", make("span", mark(d.level), d.name), make("small", "", d.detail))),
  );
  const events = [...(state.lines ?? []), ...fates()].sort((a, b) => b.when - a.when);
  show(
    byId("events"),
    ...events.map((e) => make("li", "pair", make("span", mark(e.level), e.text), make("small", "", ago(now() - e.when)))),
  );
}

onPress("fleet", (id) => {
  node.chosen = Number(id);
});
