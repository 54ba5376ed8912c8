// The game as the server last drew it. The server knows the rules; this reads what it offers.
import { find, findAll } from "../dom.js";
import { page } from "../page.js";
import { Shelf } from "../storage.js";
import { morph } from "./morph.js";

const PARTS = "#scene, #game-options";

export const root = find("#live");

/** Names this account's view of this game in the tab's storage. */
export const viewName = [page.account, root.dataset.game, root.dataset.scene].join(" ");

const shelf = new Shelf("sessionStorage", "topout.scene.");

/**
 * @typedef {object} Facts
 * @property {number} version
 * @property {number} seat Whose turn it is.
 * @property {string} mover Their name.
 * @property {string} stamp Differs whenever the scene would.
 * @property {string} rematch Its address, while one is being played.
 * @property {string} release Differs once the server has other scripts.
 * @property {boolean} keepsScore
 * @property {boolean} hasRealDice
 */

/**
 * @param {ParentNode} [source] An update, or else the page.
 * @returns {Facts}
 */
export function facts(source = document) {
  const { dataset } = find("#scene", source);
  const { mover = "", stamp = "", rematch = "", release = "" } = dataset;
  const keepsScore = source.querySelector("#game-options") !== null;
  const [version, seat] = [Number(dataset.version), Number(dataset.seat)];
  const hasRealDice = dataset.mode === "table";
  return { version, seat, mover, stamp, rematch, release, keepsScore, hasRealDice };
}

/**
 * The controls of this kind that the server allows now.
 * @param {string} selector
 * @returns {HTMLInputElement[]}
 */
export function offered(selector) {
  return findAll(`:is(${PARTS}) ${selector}:not(:disabled)`);
}

/**
 * @param {string} html
 * @returns {Document | null} null for anything but a scene, such as a pub's login page
 */
export function parse(html) {
  const update = new DOMParser().parseFromString(html, "text/html");
  return update.querySelector("#scene[data-stamp]") ? update : null;
}

/** @param {Document} update */
export function show(update) {
  remember(update);
  for (const part of findAll(PARTS, update)) morph(find(`#${part.id}`), part);
}

/**
 * Shows a scene that was not asked for just now, unless the page has got as far already.
 * @param {string} html
 */
export function showIfNewer(html) {
  const update = parse(html);
  if (!update) return false;
  const [next, now] = [facts(update), facts()];
  const fits = next.release === now.release && next.keepsScore === now.keepsScore;
  if (!fits || next.version <= now.version) return false;
  show(update);
  return true;
}

/** Back brings the page as it was first loaded, so the tab keeps the latest scene. */
export function catchUp() {
  return showIfNewer(shelf.get(viewName) ?? "");
}

/** @param {ParentNode} source */
function remember(source) {
  const parts = findAll(PARTS, source).map((part) => part.outerHTML);
  shelf.set(viewName, parts.join(""));
}

if (!catchUp()) remember(document);
