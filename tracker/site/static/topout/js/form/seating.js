// The part that the logging form and the live lobby share: the row of names, the seats' names, the
// questions about them and the plain controls. It draws a table, and turns taps into changes to it.
import { find, findAll, fromTemplate, targetOf } from "../dom.js";
import {
  freeGuestName,
  matches,
  nameMeant,
  newSeat,
  plainControls,
  rename,
  seatOf,
} from "./seats.js";

/** @import { Picker, Table } from "./seats.js" */

// The next seat slides under the finger, and the second half of a double tap must not remove it.
const DOUBLE_TAP_MS = 400;

export class Seating {
  /** @type {Picker} */
  picker = JSON.parse(find("#picker").textContent ?? "");
  /** @type {string[]} Players of plays that the server has yet to hear of. */
  newcomers = [];
  removedAt = -DOUBLE_TAP_MS;

  /**
   * @param {HTMLFormElement} form
   * @param {(change: (table: Table) => void) => void} update Applies a change, and draws.
   */
  constructor(form, update) {
    this.form = form;
    this.update = update;
    this.cards = findAll("[data-seat]", form);
    form.addEventListener("click", (event) => this.onClick(event));
    form.addEventListener("input", (event) => this.onInput(event));
    form.addEventListener("keydown", (event) => {
      // Enter on a phone's keyboard means "done with this field", not "save".
      if (event.key !== "Enter" || !targetOf(event, "input[type=text]")) return;
      event.preventDefault();
      const found = findAll(
        "[data-match]",
        targetOf(event, "[data-seat]") ?? new DocumentFragment(),
      );
      if (found.length === 1) found[0].click();
      targetOf(event, "input")?.blur();
      if (targetOf(event, "[data-seat]")) find("[data-add=player]", form).focus();
    });
  }

  /**
   * @param {number} index
   * @param {string} name
   * @returns {HTMLInputElement[]}
   */
  inputs(index, name) {
    return findAll(`[name="seat${index}-${name}"]`, this.form);
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    const button = targetOf(event, "button");
    const { name, add, match, remove } = button?.dataset ?? {};
    const index = seatIndex(event);
    if (name) this.update((table) => this.toggle(table, name));
    else if (button?.matches("[data-unfold]")) this.update(unfoldPicker);
    else if (add) this.add(button?.dataset.guestName);
    else if (match) this.update((table) => this.accept(table, index, match));
    else if (remove !== undefined && event.timeStamp - this.removedAt > DOUBLE_TAP_MS) {
      this.removedAt = event.timeStamp;
      this.update((table) => unseat(table, index));
    }
  }

  /** @param {Event} event */
  onInput(event) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const [, number, part] = input.name.match(/^seat(\d)-(.*)/) ?? [];
    // Read first: drawing puts every control back to what the table says.
    const { name, value, checked, type } = input;
    if (part && !["name", "guest", "name-meant"].includes(part)) return;
    const asked = input.closest("fieldset")?.dataset.asked ?? "";
    this.update((table) => {
      const seat = table.seats[Number(number)];
      if (!part) table.fields[name] = type === "checkbox" && !checked ? "" : value;
      else if (part === "guest") seat.guest = checked;
      else if (part === "name") {
        rename(seat, value, this.picker);
        table.typing = seat.guest ? null : Number(number);
      } else Object.assign(seat, { name: value || asked, confirmed: value || asked, known: "" });
    });
  }

  /**
   * @param {Table} table
   * @param {string} name
   */
  toggle(table, name) {
    const seated = seatOf(table, name, this.picker);
    if (seated >= 0) return unseat(table, seated);
    const index = this.freeSeat(table);
    if (index >= 0) this.accept(table, index, name);
  }

  /** @param {string | undefined} guestName */
  add(guestName) {
    let index = -1;
    this.update((table) => {
      index = this.freeSeat(table);
      table.typing = guestName ? null : index;
      if (index < 0 || !guestName) return;
      Object.assign(table.seats[index], { name: freeGuestName(table, guestName), guest: true });
    });
    if (!guestName) this.inputs(index, "name")[0]?.focus();
  }

  /**
   * @param {Table} table
   * @param {number} index
   * @param {string} name
   */
  accept(table, index, name) {
    rename(table.seats[index], name, this.picker);
    table.typing = null;
  }

  /**
   * A seat that is open but has no name yet, or else a new one.
   * @param {Table} table
   */
  freeSeat({ seats }) {
    const unnamed = seats.findIndex(isUnnamed);
    if (unnamed >= 0 || seats.length === this.cards.length) return unnamed;
    return seats.push(newSeat()) - 1;
  }

  /** @param {Table} table */
  draw(table) {
    const names = Object.keys(this.picker.names);
    const newcomers = this.newcomers.map((name) => nameMeant(name, names) ?? name);
    this.drawChips(table, [...new Set([...this.picker.chips, ...newcomers])]);
    const findable = [...new Set([...names, ...newcomers])];
    for (const index of this.cards.keys()) this.drawSeat(table, index, findable);
    this.drawQuestions(table);
    for (const control of plainControls(this.form)) show(control, table.fields[control.name] ?? "");
    this.form.classList.add("ready");
  }

  /**
   * @param {Table} table
   * @param {string[]} names
   */
  drawChips(table, names) {
    const isFull = table.seats.length === this.cards.length && !table.seats.some(isUnnamed);
    for (const chip of fillWithChips(find("[data-chips]", this.form), names, "name")) {
      const index = seatOf(table, chip.dataset.name ?? "", this.picker);
      chip.className = index < 0 ? "chip" : `chip p${index}`;
      chip.setAttribute("aria-pressed", String(index >= 0));
      chip.toggleAttribute("disabled", isFull && index < 0);
    }
    find(".picker", this.form).hidden = Boolean(table.isPickerFolded);
    find("[data-unfold]", this.form).hidden = !table.isPickerFolded;
    for (const add of findAll("[data-add]", this.form)) add.toggleAttribute("disabled", isFull);
  }

  /**
   * @param {Table} table
   * @param {number} index
   * @param {string[]} names
   */
  drawSeat(table, index, names) {
    const seat = table.seats[index] ?? newSeat();
    const { name, known, confirmed, guestId } = seat;
    const values = { name, known, confirmed, guest_id: guestId, guest: seat.guest ? "on" : "" };
    for (const [part, value] of Object.entries(values)) {
      for (const input of this.inputs(index, part)) show(input, value);
    }
    for (const part of findAll(`[data-seat=seat${index}], [data-for=seat${index}]`, this.form)) {
      part.hidden = index >= table.seats.length;
      for (const label of findAll("[data-seat-name]", part)) {
        label.textContent = name.trim() || (label.dataset.seatName ?? "");
      }
      for (const tag of findAll("[data-if-guest]", part)) tag.hidden = !seat.guest;
    }
    this.cards[index].classList.toggle("typing", table.typing === index);
    const free = names.filter((one) => [-1, index].includes(seatOf(table, one, this.picker)));
    const found = table.typing === index ? matches(name, free) : [];
    const isSettled = found.length === 1 && found[0] === name;
    fillWithChips(find("[data-matches]", this.cards[index]), isSettled ? [] : found, "match");
  }

  /**
   * A question holds only while its seat has the name asked about, or one of those offered.
   * @param {Table} table
   */
  drawQuestions({ seats }) {
    for (const question of findAll("[data-asked]", this.form)) {
      const seat = seats[Number(question.dataset.about?.slice(-1))];
      const radios = /** @type {HTMLInputElement[]} */ (findAll("[type=radio]", question));
      const answers = radios.map((radio) => radio.value || question.dataset.asked);
      question.hidden = !answers.includes(seat?.name);
      question.toggleAttribute("disabled", question.hidden);
      for (const [index, radio] of radios.entries()) {
        radio.checked =
          !question.hidden && seat.name === answers[index] && seat.confirmed === seat.name;
      }
    }
  }
}

/**
 * Makes a control show a value. Setting an equal one would move the caret.
 * @param {HTMLInputElement} control
 * @param {string} value
 */
export function show(control, value) {
  if (["radio", "checkbox"].includes(control.type)) control.checked = control.value === value;
  else if (control.value !== value) control.value = value;
}

/**
 * The seat whose card or row an event came from.
 * @param {Event} event
 */
export function seatIndex(event) {
  const { seat, for: other } = targetOf(event, "[data-seat], [data-for]")?.dataset ?? {};
  return Number((seat ?? other)?.slice(-1));
}

/** @param {Table} table */
function unfoldPicker(table) {
  table.isPickerFolded = false;
}

/** @param {import("./seats.js").Seat} seat */
function isUnnamed(seat) {
  return !seat.name.trim() && !seat.guest;
}

/**
 * @param {Table} table
 * @param {number} index
 */
function unseat(table, index) {
  table.seats.splice(index, 1);
  unfoldPicker(table);
  table.typing = null;
}

/**
 * Leaves the buttons alone while the names are the same, so that none is lost under a finger.
 * @param {HTMLElement} row
 * @param {string[]} names
 * @param {string} attribute
 */
function fillWithChips(row, names, attribute) {
  if (String(findAll("button", row).map((chip) => chip.textContent)) !== String(names)) {
    const chips = names.map((name) => {
      const chip = fromTemplate("chip");
      chip.textContent = chip.dataset[attribute] = name;
      return chip;
    });
    row.replaceChildren(...chips);
  }
  return findAll("button", row);
}
