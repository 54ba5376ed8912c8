// Reloads the page that stands in for an unreachable one, as soon as the server answers.
import { find } from "../dom.js";

const PAUSE_MS = 2000;
const TIMEOUT_MS = 8000;
const health = find("[data-health]").dataset.health ?? "";

async function retry() {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  const reply = await fetch(health, { cache: "no-store", signal: giveUp.signal }).catch(() => null);
  if (reply?.ok) location.reload();
  else setTimeout(retry, PAUSE_MS);
}

setTimeout(retry, PAUSE_MS);
