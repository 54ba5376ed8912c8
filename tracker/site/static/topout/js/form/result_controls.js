// The controls for a result: counts, winner, columns, turn order and places.
import { fill, find, findAll, targetOf } from "../dom.js";
import { columnsOf, countOf, hasWon, tapColumn, tapCount, tapStarted, tapWon } from "./result.js";
import { seatIndex, show } from "./seating.js";
import { newSeat } from "./seats.js";

/** @import { Seating } from "./seating.js" */
/** @import { Seat, Table } from "./seats.js" */
/** @typedef {Table & {painter: number}} Scored `painter` is the seat that the board gives to. */

/** @type {{fewestPlayers: number, variants: Record<string, [number, number]>}} */
export const limits = JSON.parse(find("#limits").textContent ?? "");

/** @param {Table} table */
function targetColumns(table) {
  return limits.variants[table.fields.variant][0];
}

/** @param {Table} table */
export function winnersOf(table) {
  const { seats } = table;
  const winners = seats.filter((seat) => hasWon(seats, seat, targetColumns(table)));
  return winners.length ? winners : seats.filter((seat) => seat.place === "1");
}

export class ResultControls {
  /**
   * @param {Seating} seating
   * @param {(change: (table: Scored) => void) => void} update
   */
  constructor(seating, update) {
    this.seating = seating;
    this.form = seating.form;
    // A click, unlike `input`, also comes from a count that is already shown.
    this.form.addEventListener("click", (event) => {
      const control = targetOf(event, "input:not([type=text]), button, [data-column]");
      if (control?.closest("[data-result]")) update((table) => this.tap(table, control, event));
    });
    this.form.addEventListener("input", (event) => {
      const select = /** @type {HTMLSelectElement | null} */ (targetOf(event, "[data-for] select"));
      if (!select) return;
      const { value, name } = select;
      update(({ seats }) => {
        seats[seatIndex(event)][name.endsWith("place") ? "place" : "turn"] = value;
      });
    });
  }

  /**
   * @param {Scored} table
   * @param {HTMLElement} control
   * @param {Event} event
   */
  tap(table, control, event) {
    const { seats } = table;
    const { name = "", value } = /** @type {HTMLInputElement} */ (control);
    const { column, painter, started } = control.dataset;
    const seat = seats[column ? painterOf(table) : seatIndex(event)];
    if (!seat) return;
    table.typing = null;
    if (painter) table.painter = seatIndex(event);
    else if (started) tapStarted(seats, seat);
    else if (column || name.endsWith("-columns")) tapColumn(seats, seat, Number(column ?? value));
    else if (name.endsWith("-winner")) tapWon(seats, seat, targetColumns(table));
    else if (name.endsWith("-columns_claimed")) tapCount(seats, seat, value ? Number(value) : null);
  }

  /** @param {Scored} table */
  draw(table) {
    for (const index of this.seating.cards.keys()) this.drawSeat(table, index);
    for (const lane of findAll("[data-column]", this.form)) {
      const column = Number(lane.dataset.column);
      const owner = table.seats.findIndex((seat) => columnsOf(seat).includes(column));
      const noted = table.seats.findIndex((seat) => seat.columns.includes(column));
      lane.setAttribute("class", noted < 0 ? "" : `claimed p${noted}${owner < 0 ? " aside" : ""}`);
      find(".caption", lane).textContent = owner < 0 ? "" : "●■▲◆"[owner];
    }
  }

  /**
   * @param {Scored} table
   * @param {number} index
   */
  drawSeat(table, index) {
    const seat = table.seats[index] ?? newSeat();
    const card = this.seating.cards[index];
    const inputs = (/** @type {string} */ name) => this.seating.inputs(index, name);
    const [target, most] = limits.variants[table.fields.variant];
    for (const radio of inputs("columns_claimed")) {
      show(radio, String(countOf(seat) ?? ""));
      radio.parentElement?.toggleAttribute("hidden", Number(radio.value) > most && !radio.checked);
    }
    for (const box of inputs("columns")) box.checked = columnsOf(seat).includes(Number(box.value));
    inputs("winner")[0].checked = hasWon(table.seats, seat, target);
    show(inputs("place")[0], seat.place);
    show(inputs("turn_order")[0], seat.turn);
    find("[data-started]", card).setAttribute("aria-pressed", String(seat.turn === "1"));
    const isPainter = index === painterOf(table);
    find(`[data-painter=seat${index}]`, this.form).setAttribute("aria-pressed", String(isPainter));
    find(`[data-columns-of=seat${index}]`, this.form).hidden = !isPainter || !table.seats.length;
    const note = find("[data-note]", card);
    note.textContent = noteOn(seat, note.dataset);
    const isOneOfTwo = winnersOf(table).length > 1 && (countOf(seat) ?? 0) >= target;
    if (isOneOfTwo) note.textContent = note.dataset.rival ?? "";
  }
}

/** @param {Scored} table */
function painterOf({ painter, seats }) {
  return painter < seats.length ? painter : 0;
}

/**
 * Says so wherever the columns that were tapped are not what will be saved.
 * @param {Seat} seat
 * @param {DOMStringMap} wordings
 */
function noteOn(seat, wordings) {
  const values = { columns: seat.columns.join(", "), listed: seat.columns.length };
  const count = countOf(seat) ?? 0;
  if (columnsOf(seat).length < values.listed) {
    return fill(count > values.listed ? wordings.short : wordings.aside, values);
  }
  return values.listed && values.listed < count ? fill(wordings.partial, { ...values, count }) : "";
}
