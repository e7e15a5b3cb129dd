import { showDive } from "./dive.js";
import { byId, make, mark, show, typed } from "./dom.js";
import { span } from "./format.js";
import { followLayers } from "./layers.js";
import { drawMap } from "./map.js";
import { hasToken, isStale, members, node, poll, Refusal, setToken, silence, sleep, staleness } from "./node.js";
import { showOrders } from "./orders.js";
import { showPanel } from "./panel.js";
import { showSensors } from "./sensors.js";

const lock = typed("lock", HTMLDialogElement);
/** Why the server will not answer, if it has said. */
let refusal = "";

/** A fragment never reaches a server or its logs, and is taken off the screen at once. */
function takeToken() {
  const [, given] = location.hash.split("#token=");
  if (!given) return;
  setToken(given);
  history.replaceState(null, "", location.pathname);
}

const diving = () => Boolean(node.state?.dive) && location.hash !== "#map";

function switchView() {
  if (node.state?.dive) location.hash = diving() ? "map" : "dive";
}

/** @returns {{level: api.Level, text: string}[]} */
function troubles() {
  const { state } = node;
  if (refusal) return [{ level: 2, text: refusal }];
  if (!state) return silence() > 3 && !lock.open ? [{ level: 2, text: "No connection to the node" }] : [];
  if (isStale()) {
    const age = span(staleness());
    if (members().some((m) => m.id === 0 && m.phase === "finished"))
      return [{ level: 0, text: "The survey has finished, and the node has closed" }];
    return [{ level: 2, text: `${silence() > 3 ? "No connection to the node" : "The node has stalled"}: this screen is ${age} old` }];
  }
  const { dive } = state;
  const devices = dive ? [dive.position, dive.link].filter((d) => d.name && d.level > 0) : [];
  return [
    ...devices.map((d) => ({ level: d.level, text: `${d.name}: ${d.detail}` })),
    ...(dive?.warning ? [{ level: /** @type {api.Level} */ (1), text: dive.warning }] : []),
    ...(state.alarms ?? []),
  ].sort((a, b) => b.level - a.level);
}

function render() {
  const { site, state } = node;
  const live = state !== null && !isStale();
  // In the dive view a banner takes its room from the arrow, so that no button moves under a glove.
  const [banners, above] = [byId("banners"), byId(diving() ? "guide" : "top")];
  if (banners.parentElement !== above) above.prepend(banners);
  show(banners, ...troubles().map((t) => make("p", mark(t.level), t.text.charAt(0).toUpperCase() + t.text.slice(1))));
  show(byId("live"), make("span", mark(live ? 0 : 2), live ? "Live" : "Not live"));
  document.body.classList.toggle("stale", !live);
  document.body.classList.toggle("diving", diving());
  byId("survey").hidden = diving();
  byId("dive").hidden = !diving();
  showOrders();
  if (!site || !state) return;
  document.title = `${site.name} · reefnode`;
  show(byId("site"), site.name);
  show(byId("note"), [state.note, site.synthetic && "synthetic site"].filter(Boolean).join(" · "));
  byId("switch").hidden = !state.dive;
  show(byId("switch"), diving() ? "Map (M)" : "Dive view (M)");
  if (state.dive && diving()) {
    showDive(state.dive);
  } else {
    drawMap();
    showPanel(state);
    showSensors(site, state);
  }
}

async function follow() {
  for (;;) {
    try {
      await poll();
      refusal = "";
      lock.close();
    } catch (error) {
      refusal = error instanceof Refusal && error.status === 403 ? error.message : "";
      if (error instanceof Refusal && error.status === 401) {
        show(byId("lock-why"), hasToken() ? "That token is wrong." : "It is in the file named by --console-token.");
        if (!lock.open) lock.showModal();
      }
    }
    render();
    await sleep(0.4);
  }
}

byId("lock-form").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken(typed("token", HTMLInputElement).value);
});
byId("switch").addEventListener("click", switchView);
addEventListener("hashchange", () => {
  takeToken();
  render();
});
addEventListener("keydown", (event) => {
  const plain = !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey;
  if (event.key.toLowerCase() === "m" && plain && !document.querySelector("dialog[open]")) switchView();
});
// Whatever a press has changed is shown at once.
for (const kind of ["click", "keydown", "resize"]) addEventListener(kind, () => requestAnimationFrame(render));
// A request that hangs must not leave the screen looking live.
setInterval(() => silence() > 1 && render(), 500);

takeToken();
follow();
followLayers();
