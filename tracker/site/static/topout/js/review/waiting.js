// Says when the review is ready. It reloads nothing, since someone may be reading the page.
import { find, findAll } from "../dom.js";

const MARK = "data-review-waiting";
const LONGEST_PAUSE_MS = 30_000;
const card = find(`[${MARK}]`);

/** @param {number} pause */
async function check(pause) {
  const page = await fetch(location.href, { cache: "no-store" })
    .then((reply) => (reply.ok ? reply.text() : null))
    .catch(() => null);
  if (page === null || page.includes(MARK)) {
    setTimeout(check, pause, Math.min(pause * 1.3, LONGEST_PAUSE_MS));
    return;
  }
  for (const part of findAll("[data-ready]", card)) part.hidden = part.dataset.ready === "no";
}

setTimeout(check, 2000, 1500);
