// Orders: each is confirmed in a second place, and then followed to its fate.

import { byId, make, mark, onPress, show, typed } from "./dom.js";
import { ago, levelOf } from "./format.js";
import { chosen, isStale, members, node, now, send, tickets } from "./node.js";
import { picked, pickedPosition } from "./place.js";

/** @type {Record<string, {name: string, meaning: string}>} */
const orders = {
  start: { name: "Start", meaning: "It begins the survey, or goes on with it. It must be armed, in GUIDED." },
  hold: { name: "Hold", meaning: "It stays put until Start. It goes home as time or battery runs low, or else in 30 minutes." },
  look: { name: "Look here", meaning: "It samples as near the cross as it safely can, if its budget allows, and then goes on." },
  return: { name: "Return", meaning: "It goes to the recovery point and comes up. This ends the survey." },
  surface: { name: "Surface", meaning: "It comes straight up where it is. This ends the survey." },
};

/** Milliseconds for which the question ignores a bounce or a double tap, and after which it lapses. */
const [deafFor, lapsesAfter] = [600, 15000];

const dialog = typed("confirm", HTMLDialogElement);
const yes = typed("yes", HTMLButtonElement);
/** @type {{action: api.Action, boot: string | undefined} | null} */
let proposed = null;
/** @type {number[]} */
let timers = [];
let hintUntil = 0;

/** @param {string} kind */
function propose(kind) {
  const [order, member, at] = [orders[kind], chosen(), picked()];
  if (!order || !member) return;
  if (kind === "look" && !at) {
    hintUntil = performance.now() + 5000;
    return;
  }
  proposed = { action: { kind, to: member.id, ...(kind === "look" && at && { at }) }, boot: node.state?.boot };
  show(byId("question"), `${order.name}: ${member.name}?`);
  show(byId("meaning"), order.meaning, kind === "look" && pickedPosition() !== "" && ` The cross is at ${pickedPosition()}.`);
  show(yes, order.name);
  yes.disabled = true;
  timers.forEach(clearTimeout);
  timers = [setTimeout(() => yes.removeAttribute("disabled"), deafFor), setTimeout(() => dialog.close(), lapsesAfter)];
  dialog.showModal();
}

/** The orders given, from any page, as lines of text, the latest last. */
export function fates() {
  return tickets().flatMap((t) => {
    const to = members().length > 1 ? members().find((m) => m.id === t.to)?.name : "";
    const name = orders[t.kind]?.name;
    const text = `${name}${to ? ` (${to})` : ""}: ${t.fate}${t.why ? `, ${t.why}` : ""}`;
    return name ? [{ level: levelOf[t.fate], text, when: t.when }] : [];
  });
}

export function showOrders() {
  const member = chosen();
  const latest = fates().at(-1);
  byId("command").hidden = !members().some((m) => m.orders);
  for (const b of byId("orders").querySelectorAll("button")) b.disabled = !member?.orders || isStale();
  const to = member?.orders ? `Orders go to ${member.name}` : "Choose a vehicle under Fleet to give it orders";
  if (performance.now() < hintUntil && !picked()) show(byId("fate"), make("b", mark(1), "Tap the place on the map first"));
  else if (!latest || !member) show(byId("fate"), make("small", "", to));
  else show(byId("fate"), make("span", "pair", make("b", mark(latest.level), latest.text), make("small", "", ago(now() - latest.when))));
}

onPress("orders", propose);
byId("no").addEventListener("click", () => dialog.close());
yes.addEventListener("click", () => {
  if (proposed) send(proposed.action, proposed.boot);
  proposed = null;
  dialog.close();
});
