// What has been entered but not yet sent, kept for each form in its tab: through Back, a reload
// and a login.
import { page } from "../page.js";
import { Shelf } from "../storage.js";

const SENT = "sent";
const LIFETIME_MS = 18 * 3600 * 1000;

const shelf = new Shelf("sessionStorage", "topout.draft.");

function nameOfThisForm() {
  return `${page.account} ${location.pathname}${location.search}${location.hash}`;
}

/** @returns {any} null if there is none */
export function keptDraft() {
  const kept = shelf.get(nameOfThisForm());
  return kept && Date.now() - kept.at < LIFETIME_MS ? kept.state : null;
}

/** @param {unknown} state */
export function keepDraft(state) {
  shelf.set(nameOfThisForm(), { at: Date.now(), state });
}

export function discardDraft() {
  shelf.delete(nameOfThisForm());
}

/** For an ordinary form, whose draft must outlast a sending that fails. */
export function noteDraftSent() {
  shelf.set(SENT, nameOfThisForm());
}

/** Called by the page to which such a form leads. */
export function discardSentDraft() {
  shelf.delete(shelf.get(SENT) ?? "");
  shelf.delete(SENT);
}

export function discardAllDrafts() {
  for (const name of shelf.names()) shelf.delete(name);
}

/**
 * @template T
 * @param {T} state
 * @returns {T}
 */
export function copyOf(state) {
  return JSON.parse(JSON.stringify(state));
}
