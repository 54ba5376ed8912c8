// This game's entries in the outbox, from the tap until the scene shows it.
import * as outbox from "../outbox/outbox.js";
import { facts, root } from "./scene.js";

/** @import { Entry } from "../outbox/outbox.js" */

/** A good connection answers within this time. Until then, quick fingers may carry on. */
export const PROMPT_MS = 1000;

const CLAIMING = ["seat", "column", "claim"];
const QUICK = ["die", "erase", "stop", "digit", "enter"];

/**
 * @param {string} type
 * @param {string} label What the screen calls it.
 * @param {Record<string, string>} [fields]
 */
export function send(type, label, fields = {}) {
  const { version, seat } = facts();
  outbox.add({
    kind: "tap",
    url: root.dataset.tapUrl ?? "",
    fields: Object.entries({ type, version: String(version), ...fields }),
    data: { game: root.dataset.game, type, seat, label, columns: fields.columns ?? "" },
  });
}

/** @param {Entry} entry */
export function isOwn(entry) {
  return entry.kind === "tap" && entry.data.game === root.dataset.game;
}

function all() {
  return outbox.entries().filter(isOwn);
}

/**
 * The version of the game that a tap led to.
 * @param {Entry} entry
 */
export function versionAfter(entry) {
  return Number(entry.reply?.outcome?.match(/version=(\d+)/)?.[1] ?? 0);
}

/** @param {Entry} entry */
function isShown(entry) {
  return entry.state === "done" && versionAfter(entry) <= facts().version;
}

export function shown() {
  return all().filter(isShown);
}

export function refused() {
  return all().filter((entry) => entry.state === "refused");
}

/** Not answered yet, or stored but not in the scene yet. */
export function pending() {
  return all().filter((entry) => entry.state !== "refused" && !isShown(entry));
}

/** @returns {string[]} */
export function pendingColumns() {
  const claims = pending().filter(({ data }) => data.type === "claim");
  return claims.flatMap(({ data }) => data.columns.split(" "));
}

/**
 * What becomes of an input now. One claim does not rest on another, so claims can queue.
 * @param {string} type
 * @returns {"applied" | "ahead" | "locked"}
 */
export function fateOf(type, waiting = pending()) {
  const [first] = waiting;
  if (!first) return "applied";
  if (CLAIMING.includes(type) && waiting.every(({ data }) => data.type === "claim")) {
    return "applied";
  }
  return QUICK.includes(type) && type !== first.data.type && isPrompt(first) ? "ahead" : "locked";
}

/**
 * Whether the answer may still be expected at once.
 * @param {Entry} entry
 */
export function isPrompt(entry) {
  const age = Date.now() - entry.order;
  return outbox.link === "ok" && Math.abs(age) < PROMPT_MS;
}
