// Every write that a script makes. An entry gets a key, stays in the browser's storage until the
// server has answered, and is sent in order by whichever page of its account is open. For
// someone who is in by an access link, the browser and the club stand in for the account.
//
// Tabs need no lock, which plain http lacks: each sends only the oldest entry that waits, and the
// server answers a repeated key with the first one's outcome.
//
// A later release must send what this one stored, so the shape of an entry only ever grows.
import { page } from "../page.js";
import { randomKey, Shelf } from "../storage.js";
import { deliver } from "./delivery.js";

/**
 * @typedef {object} Letter What a caller hands in.
 * @property {string} kind Such as "play" or "tap".
 * @property {string} url
 * @property {string[][]} fields Pairs of name and value, as a form would post them.
 * @property {any} data The caller's own, never sent.
 *
 * @typedef {object} Envelope
 * @property {string} id
 * @property {string} key Changes whenever the letter does.
 * @property {string[]} replaces Earlier keys that were tried, and may have arrived.
 * @property {boolean} tried
 * @property {number} failures How often the server has broken on it.
 * @property {string} account
 * @property {string} username
 * @property {number} order Close to the time at which it was added.
 * @property {"waiting" | "refused" | "done"} state It stays until `forget`; a done one, an hour.
 * @property {Reply} [reply] The refusal, or the outcome.
 * @property {number} [answeredAt]
 *
 * @typedef {Letter & Envelope} Entry
 *
 * @typedef {{outcome?: string, message?: string, status?: number} & Record<string, any>} Reply
 *   A refusal has the view's `message`, or else only the HTTP `status`.
 *
 * @typedef {(answer?: {entry: Entry, reply: Reply}) => void} Listener Called on any change, in any
 *   tab. `answer` is given where this tab got one, and has the whole reply, which is not stored.
 */

const RETRY_MS = [500, 1000, 2000, 3000];
const MOST_FAILURES = 3;
const DONE_KEPT_MS = 3600 * 1000;

const shelf = new Shelf("localStorage", "topout.outbox.");
/** @type {Set<Listener>} */
const listeners = new Set();
let isSending = false;
let misses = 0;
let retry = 0;

/**
 * How the latest try went: "login" means that the session is not this page's account, or that
 * its access link has ended.
 * @type {"ok" | "offline" | "login"}
 */
export let link = "ok";

/**
 * Those of every account that has used this browser, oldest first.
 * @returns {Entry[]}
 */
export function allEntries() {
  const stored = shelf.names().map((id) => shelf.get(id));
  return stored.filter(Boolean).sort((a, b) => a.order - b.order || (a.id < b.id ? -1 : 1));
}

/**
 * What was saved through a link is still this page's after its holder has logged in.
 * @param {Entry} one
 */
export function isOwn({ account }) {
  return account === page.login || account === page.browser;
}

/** @param {Entry} one */
export function isByLink({ account }) {
  return account.startsWith("browser-");
}

/** This page's, oldest first. */
export function entries() {
  return allEntries().filter(isOwn);
}

/**
 * @param {string} id
 * @returns {Entry | null}
 */
export function entry(id) {
  const found = shelf.get(id);
  return found && isOwn(found) ? found : null;
}

/**
 * @param {Letter} letter
 * @param {{id?: string, replaces?: string[]}} [earlier] To carry on from a forgotten entry.
 */
export function add(letter, { id = randomKey(), replaces = [] } = {}) {
  const order = Math.max(Date.now(), ...allEntries().map((other) => other.order + 1));
  const { account, username } = page;
  return post({ ...letter, id, replaces, account, username, order });
}

/**
 * Says something else in an entry's place. The server is told which keys it replaces.
 * @param {Entry} old
 * @param {Partial<Letter> & {replaces?: string[]}} changes
 */
export function revise(old, changes) {
  return post({ ...old, replaces: triedKeys(old), ...changes });
}

/**
 * The keys under which an entry may have reached the server.
 * @param {Entry} one
 */
export function triedKeys(one) {
  return one.tried ? [...one.replaces, one.key] : one.replaces;
}

/**
 * Takes entries off the phone. It does not take back one that is on its way.
 * @param {...string} ids
 */
export function forget(...ids) {
  for (const id of ids) shelf.delete(id);
  announce();
  send();
}

/** False while an entry is held by this page alone, because the browser would not store it. */
export function isDurable() {
  return [...shelf.unstored.keys()].every((id) => shelf.get(id).state === "done");
}

/** @param {Listener} listener */
export function subscribe(listener) {
  listeners.add(listener);
}

/** @param {Listener} listener */
export function unsubscribe(listener) {
  listeners.delete(listener);
}

/** Sends what waits. It runs by itself; call it to skip the pause between tries. */
export async function send() {
  if (isSending) return;
  isSending = true;
  clearTimeout(retry);
  try {
    for (let next = nextToSend(); next; next = nextToSend()) {
      if (!(await attempt(next))) {
        retry = setTimeout(send, RETRY_MS[Math.min(misses++, RETRY_MS.length - 1)]);
        return;
      }
      misses = 0;
    }
  } finally {
    isSending = false;
  }
}

/** @param {Omit<Entry, "key" | "tried" | "failures" | "state">} content */
function post({ reply, answeredAt, ...content }) {
  /** @type {Entry} */
  const fresh = { ...content, key: randomKey(), tried: false, failures: 0, state: "waiting" };
  shelf.set(fresh.id, fresh);
  queueMicrotask(() => {
    announce();
    send();
  });
  return fresh;
}

/** A refused entry holds up no other. */
function nextToSend() {
  return entries().find((one) => one.state === "waiting");
}

/**
 * @param {Entry} sent
 * @returns {Promise<boolean>} Whether the server answered.
 */
async function attempt(sent) {
  if (!sent.tried) shelf.set(sent.id, { ...sent, tried: true });
  let result = await deliver(sent);
  const now = entry(sent.id);
  // Meanwhile it may have been changed, or answered in another tab.
  const current = now?.key === sent.key && now.state === "waiting" ? now : null;
  if (current && result.verdict === "broken") {
    current.failures += 1;
    shelf.set(current.id, current);
    if (current.failures >= MOST_FAILURES) result = { verdict: "refused", reply: { status: 500 } };
  }
  if (!("reply" in result)) {
    link = result.verdict === "login" ? "login" : "offline";
    announce();
    return false;
  }
  link = "ok";
  if (current) settle(current, result);
  else announce();
  return true;
}

/**
 * @param {Entry} one
 * @param {import("./delivery.js").Answer} answer
 */
function settle(one, { verdict, reply }) {
  const kept = verdict === "done" ? { outcome: reply.outcome, news: reply.news } : reply;
  const answered = { ...one, state: verdict, reply: kept, answeredAt: Date.now() };
  shelf.set(one.id, answered);
  announce({ entry: answered, reply });
  if (verdict === "done") document.dispatchEvent(new Event("topout:sent"));
}

/** @type {Listener} */
function announce(answer) {
  for (const listener of listeners) listener(answer);
}

function wake() {
  announce();
  send();
}

for (const { id, state, answeredAt = 0 } of allEntries()) {
  if (state === "done" && Date.now() - answeredAt > DONE_KEPT_MS) shelf.delete(id);
}
addEventListener("storage", ({ key }) => (key ?? shelf.prefix).startsWith(shelf.prefix) && wake());
addEventListener("online", wake);
addEventListener("pageshow", wake);
document.addEventListener("visibilitychange", wake);
addEventListener("beforeunload", (event) => isDurable() || event.preventDefault());
// Later than the modules that import this one, so that they are listening.
setTimeout(send);
