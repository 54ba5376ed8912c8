// All that the person has said and the outbox does not hold yet, as one value that the tab keeps.
import { Shelf } from "../storage.js";
import { viewName } from "./scene.js";

/**
 * @typedef {object} Input One tap or key.
 * @property {string} type A control's `data-tap`, or one of "die", "erase", "seat", "column" and
 *   the keyboard's "digit" and "enter".
 * @property {string} [value]
 * @property {boolean} [isKey]
 * @property {string} [label] What it meant when it was entered, if it has had to wait.
 *
 * @typedef {object} State
 * @property {number} version The scene for which `dice` were entered.
 * @property {string[]} dice
 * @property {string | null} seat Who claimed.
 * @property {string[]} columns What they claimed.
 * @property {Input[]} ahead Entered in the moment before the server answers.
 * @property {{taps: string[], reason: string}[]} missed What was not applied, until it is read.
 * @property {boolean} typing Whether the last input was a key, or the keys are still paused.
 * @property {string} followed The rematch to which this tab has been taken once.
 */

const shelf = new Shelf("sessionStorage", "topout.table.");

/** @returns {State} */
export function load() {
  const claim = { seat: null, columns: [] };
  const empty = {
    version: 0,
    dice: [],
    ...claim,
    ahead: [],
    missed: [],
    typing: false,
    followed: "",
  };
  return { ...empty, ...shelf.get(viewName) };
}

/** @param {State} state */
export function save(state) {
  shelf.set(viewName, state);
}
