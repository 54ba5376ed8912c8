// Draws the state into the controls that the server sent.
import { findAll } from "../dom.js";
import { offered, root } from "./scene.js";
import * as taps from "./taps.js";

/** @import { Input, State } from "./state.js" */

export const CONTROLS = "[data-tap], [data-die], #erase, #claiming .key input";

/**
 * What a tap on one of the `CONTROLS` says.
 * @param {HTMLInputElement} control
 * @returns {Input}
 */
export function inputOf({ dataset, name, value }) {
  if (dataset.tap) return { type: dataset.tap, value };
  if (dataset.die) return { type: "die", value: dataset.die };
  return { type: { seat: "seat", columns: "column" }[name] ?? "erase", value };
}

/** @param {State} state */
export function drawControls(state) {
  const [pending, claimed] = [taps.pending(), taps.pendingColumns()];
  for (const control of /** @type {HTMLInputElement[]} */ (findAll(CONTROLS))) {
    const { type, value = "" } = inputOf(control);
    const isClaimed = type === "column" && claimed.includes(value);
    // Not `disabled`, which is the server's word, and would take the focus away.
    const isLocked = isClaimed || taps.fateOf(type, pending) === "locked";
    control.setAttribute("aria-disabled", String(isLocked || control.disabled));
    if (type === "seat") control.checked = value === state.seat;
    if (type === "column") control.checked = state.columns.includes(value);
  }
  findAll(".tray .die", root).forEach((die, index) => {
    const face = state.dice[index] ?? "";
    if (die.dataset.face === face) return;
    die.dataset.face = face;
    die.children[0].textContent = `${face} `;
  });
  for (const lane of findAll("[data-column]", root)) {
    const column = lane.dataset.column ?? "";
    lane.classList.toggle("chosen", state.columns.includes(column) || claimed.includes(column));
  }
}

/**
 * Lights up the spaces to which a move would lead.
 * @param {Element | null} move
 */
export function preview(move) {
  const number = offered("[data-tap=move]").indexOf(/** @type {HTMLInputElement} */ (move));
  for (const piece of findAll(".preview", root)) {
    piece.classList.toggle("chosen", piece.classList.contains(`m${number}`));
  }
}
