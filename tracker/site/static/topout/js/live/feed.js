// Keeps the scene current. Only the latest request is ever heard, so none can turn the game back.
import { facts, parse, root, show } from "./scene.js";

export const PAUSE_MS = 1000;
const TIMEOUT_MS = 6000;

/** @typedef {"ok" | "offline" | "login" | "gone"} Link */

export class Feed {
  /** @type {Link} How the latest request went. */
  link = "ok";
  latest = new AbortController();
  timer = 0;
  /** Between an answer and the next request. */
  pause = PAUSE_MS;

  /** @param {() => void} onAnswer Called after each request, however it went. */
  constructor(onAnswer) {
    this.onAnswer = onAnswer;
  }

  /** Drops the request that is on its way, and asks again after the pause. */
  restart(pause = this.pause) {
    this.latest.abort();
    this.latest = new AbortController();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.ask(), pause);
  }

  async ask() {
    if (document.hidden) return this.restart();
    const request = this.latest;
    this.timer = setTimeout(() => request.abort(), TIMEOUT_MS);
    const reply = await fetchScene(request.signal).catch(() => null);
    if (request !== this.latest) return;
    this.link = reply ? receive(reply) : "offline";
    this.restart();
    this.onAnswer();
  }
}

/** @param {AbortSignal} signal */
async function fetchScene(signal) {
  const headers = { "If-None-Match": `"${facts().stamp}"` };
  const response = await fetch(root.dataset.scene ?? "", { headers, cache: "no-store", signal });
  return { status: response.status, html: await response.text() };
}

/**
 * @param {{status: number, html: string}} reply
 * @returns {Link}
 */
function receive({ status, html }) {
  if (status === 304) return "ok";
  if (status === 404) return "gone";
  const update = parse(html);
  if (!update) return "offline";
  const [next, now] = [facts(update), facts()];
  // Logged out of a public club. The controls stay, since their taps wait for the login.
  if (now.keepsScore && !next.keepsScore) return "login";
  if (next.release !== now.release || next.keepsScore !== now.keepsScore) location.reload();
  else show(update);
  return "ok";
}
