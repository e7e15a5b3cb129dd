// The page's side of the server: every URL is relative, so it works under any prefix.

import { second } from "./format.js";

/** Tokens are kept by path, as a proxy may serve several consoles from one origin. */
const tokenKey = `token ${location.pathname}`;
let token = "";
try {
  token = localStorage.getItem(tokenKey) ?? "";
} catch {
  // Storage is switched off, and the token is asked for on each visit.
}

/** @param {string} given */
export function setToken(given) {
  token = given.trim();
  try {
    localStorage.setItem(tokenKey, token);
  } catch {
    // As above.
  }
}

export const hasToken = () => token !== "";

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} why
   */
  constructor(status, why) {
    super(why.trim().slice(0, 200));
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {Record<string, string | number>} query
 * @param {number} patience in seconds
 * @param {object} [body]
 */
export async function ask(path, query, patience, body) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), 1000 * patience);
  const response = await fetch(`api/${path}?${new URLSearchParams(Object.entries(query).map(([k, v]) => [k, String(v)]))}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    signal: abort.signal,
  });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

/** @param {number} seconds */
export const sleep = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));

/** What the node last said. */
export const node = {
  /** @type {api.Site | null} */ site: null,
  /** @type {api.State | null} */ state: null,
  /** @type {Map<number, api.XY[]>} by member */ tracks: new Map(),
  /** The member that the panel shows and that orders go to. */ chosen: Number.NaN,
};

let heardAt = 0;
let points = 0;

/** Seconds since the node was last heard. */
export const silence = () => (performance.now() - heardAt) / 1000;

/** Seconds for which the view on the screen has not been renewed. */
export const staleness = () => silence() + (node.state?.age ?? 0) / second;

export const isStale = () => staleness() > 3;

/** The server's clock, carried on through a silence. */
export const now = () => (node.state?.now ?? 0) + silence() * second;

export const members = () => node.state?.members ?? [];

/** Of several vehicles none is chosen by default: the first may be the wrong one, or long gone. */
export function chosen() {
  const orderable = members().filter((m) => m.orders);
  const own = orderable.find((m) => m.id === 0);
  return members().find((m) => m.id === node.chosen) ?? own ?? (orderable.length > 1 ? undefined : (orderable[0] ?? members()[0]));
}

/** @returns {Promise<void>} */
export async function poll() {
  const before = node.state;
  /** @type {api.State} */
  const state = await (await ask("state", { edition: before?.track.edition ?? 0, from: points }, 8)).json();
  if (state.boot !== before?.boot) {
    node.site = await (await ask("site", {}, 8)).json();
    unheard.clear();
    node.chosen = Number.NaN; // another process numbers the members afresh
    if (state.track.from > 0) {
      points = 0;
      return poll();
    }
  }
  if (state.track.from === 0) node.tracks.clear();
  for (const [id, X, Y] of state.track.points ?? []) {
    const track = node.tracks.get(id) ?? [];
    track.push({ X, Y });
    node.tracks.set(id, track);
  }
  points = state.track.from + (state.track.points?.length ?? 0);
  node.state = state;
  heardAt = performance.now();
  for (const ticket of state.tickets ?? []) unheard.delete(ticket.key);
}

/** @type {Map<string, api.Ticket>} Those that no state has listed yet, by key. */
const unheard = new Map();

/** Every recent action, the latest last. */
export const tickets = () =>
  [...(node.state?.tickets ?? []).filter((t) => !unheard.has(t.key)), ...unheard.values()].sort((a, b) => a.when - b.when);

/**
 * Sends an action, again if need be: its key makes it act once, and the time of
 * the state on the screen keeps it from acting late.
 * @param {api.Action} action
 * @param {string | undefined} boot that of the process whose members and legs it names
 */
export async function send(action, boot = node.state?.boot) {
  const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const body = { ...action, key, boot, when: node.state?.now };
  /** @type {api.Ticket} */
  const ticket = { ...action, key, when: now(), fate: "sending", why: "" };
  unheard.set(key, ticket);
  for (let tries = 0; tries < 3 && ticket.fate === "sending"; tries++) {
    try {
      Object.assign(ticket, await (await ask("action", {}, 3, body)).json());
    } catch (error) {
      if (error instanceof Refusal && error.status < 500) Object.assign(ticket, { fate: "refused", why: error.message });
      else await sleep(0.5);
    }
  }
  if (ticket.fate === "sending") Object.assign(ticket, { fate: "no answer", why: "the node may not have it" });
  return key;
}
