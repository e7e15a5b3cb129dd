// The dive view's buttons. Classes are tapped into a tally, which Log sends.

import { button, byId, make, onPress, show, typed } from "./dom.js";
import { levelOf, percent, second } from "./format.js";
import { showGuide } from "./guide.js";
import { node, now, send, tickets } from "./node.js";

/** @type {Record<string, string>} */
const kinds = { log: "Log", here: "Position", undo: "Undo", skip: "Skip", home: "Go home", class: "New class" };
/** @type {Record<string, string>} */
const keys = { l: "log", a: "here", u: "undo", backspace: "undo", s: "skip", n: "new", h: "home", 0: "more" };
/** For a diver who cannot type. */
const usual = ["seagrass", "rubble", "sponge", "soft coral", "bleached coral", "rock", "mud"];
/** More classes than this are shown a page at a time. */
const mostButtons = 6;
/** Milliseconds within which a second press of a button that acts is a bounce. */
const bounce = 700;

const naming = typed("naming", HTMLDialogElement);
/** @type {string[]} The class of each tap. */
let tally = [];
let page = 0;
let namingLapse = 0;
let latest = { kind: "", at: 0 };
/** @type {{key: string, taps: number} | null} The log that is under way. */
let logging = null;
let awake = false;

const classes = () => node.state?.dive?.classes ?? [];
const tapsOf = (/** @type {string} */ name) => tally.filter((tapped) => tapped === name).length;

function onPage() {
  if (classes().length <= mostButtons) return classes();
  const each = mostButtons - 1;
  return classes()
    .slice((page % Math.ceil(classes().length / each)) * each)
    .slice(0, each);
}

/** @param {string} name */
function addClass(name) {
  naming.close();
  if (classes().length >= mostButtons) page = Math.floor(classes().length / (mostButtons - 1));
  send({ kind: "class", class: name, leg: node.state?.dive?.leg });
}

function askName() {
  const fresh = (/** @type {string} */ name) => !classes().some((known) => known.toLowerCase() === name);
  const unknown = Array.from({ length: 64 }, (_, i) => `unknown ${i + 1}`).filter(fresh);
  show(byId("names"), ...[...unknown.slice(0, 1), ...usual.filter(fresh)].slice(0, 6).map((name) => button(name, null, name)));
  typed("name", HTMLInputElement).value = "";
  naming.showModal();
  keepNaming();
}

/** Opened by a stray touch, it must not hide the arrow for long. */
function keepNaming() {
  clearTimeout(namingLapse);
  namingLapse = setTimeout(() => naming.close(), 30000);
}

/** @param {string} value a button's: a kind of action, or a class's place on the page */
async function press(value) {
  const [leg, name] = [node.state?.dive?.leg, onPage()[Number(value) - 1]];
  if (name !== undefined) tally.push(name);
  else if (value === "more") page++;
  else if (value === "new") askName();
  else if (value === "undo" && tally.length > 0 && !logging) {
    tally.pop();
    latest = { kind: value, at: performance.now() };
  } else if (value in kinds && (latest.kind !== value || performance.now() - latest.at > bounce)) {
    latest = { kind: value, at: performance.now() };
    if (value === "skip") tally = [];
    if (value !== "log") send({ kind: value, leg });
    else if (tally.length > 0 && !logging) {
      const sent = { key: "", taps: tally.length };
      logging = sent;
      sent.key = await send({ kind: value, leg, cover: classes().map(tapsOf) });
    }
  }
}

/** The tally is kept until the node has logged it, so a refusal loses nothing. */
function settleLog() {
  if (!logging?.key) return;
  const fate = tickets().find((t) => t.key === logging?.key)?.fate;
  if (fate === "acknowledged") tally = tally.slice(logging.taps);
  if (fate !== "sent") logging = null;
}

function showAnswer() {
  const answer = byId("answer");
  const t = tickets()
    .filter(({ kind }) => kind in kinds)
    .at(-1);
  const recent = t && now() - t.when < (levelOf[t.fate] === 0 ? 6 : 20) * second;
  answer.className = recent ? `level${levelOf[t.fate]}` : "";
  let text = tally.length > 0 ? "Tap more for a mix, then Log" : "Tap what you see, then Log";
  if (recent) text = (t.fate === "acknowledged" && t.why) || `${kinds[t.kind]}: ${t.fate}${t.why ? `, ${t.why}` : ""}`;
  show(answer, make("span", text.length > 64 ? "long" : "", text));
}

/** A screen that dims cannot be woken in most housings. Browsers allow this on loopback and HTTPS. */
function keepAwake() {
  if (!awake) navigator.wakeLock?.request("screen").catch(() => {});
  awake = true;
}

/** @param {api.Dive} dive */
export function showDive(dive) {
  keepAwake();
  settleLog();
  showGuide(dive);
  showAnswer();
  const buttons = onPage().map((name, i) => {
    const taps = tapsOf(name);
    return button(i + 1, taps > 0, name, make("b", "", taps > 0 && percent(taps / tally.length)), make("kbd", "", String(i + 1)));
  });
  if (classes().length > mostButtons) buttons.push(button("more", null, "More…", make("kbd", "", "0")));
  byId("classes").style.setProperty("--across", buttons.length === 2 || buttons.length === 4 ? "2" : "3");
  show(byId("classes"), ...buttons);
  byId("log").classList.toggle("primary", tally.length > 0);
  show(byId("here-caption"), dive.here || "I am at the station");
  show(byId("undoes"), tally.at(-1) ?? dive.undo);
}

/**
 * Moves the focus round the buttons, for a housing with only arrows and Enter.
 * @param {number} step
 */
function moveFocus(step) {
  const all = [...(naming.open ? naming : byId("pad")).querySelectorAll("button"), ...(naming.open ? [] : [byId("switch")])];
  const at = all.findIndex((b) => b.matches(":focus"));
  all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length)?.focus();
}

addEventListener("keydown", (event) => {
  if (byId("dive").hidden || event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const step = { arrowright: 1, arrowdown: 1, arrowleft: -1, arrowup: -1 }[key];
  const value = naming.open ? undefined : (keys[key] ?? key.match(/^[1-9]$/)?.[0]);
  // A key that water pressure holds down presses once.
  if (step || value || event.repeat) event.preventDefault();
  if (step) moveFocus(step);
  else if (value && !event.repeat) press(value);
});
document.addEventListener("visibilitychange", () => {
  awake = false;
});
onPress("pad", press);
onPress("names", addClass);
naming.addEventListener("input", keepNaming);
byId("name-form").addEventListener("submit", () => addClass(typed("name", HTMLInputElement).value));
byId("no-name").addEventListener("click", () => naming.close());
