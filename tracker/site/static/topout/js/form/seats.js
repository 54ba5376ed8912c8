// Who sits at the table, as plain values. Reading them from a form, and finding them by name.

/**
 * @typedef {object} Seat What the person has said of one player. `result.js` reads the rest.
 * @property {string} name
 * @property {string} known The id and name of the player meant, so that the server sees a change.
 * @property {string} confirmed A name that the person has said is no slip.
 * @property {boolean} guest
 * @property {string} guestId
 * @property {number | null} count
 * @property {number[]} columns
 * @property {boolean} isPrefilled The columns came with the form, and have not been touched.
 * @property {boolean} isListAside A count tapped later overrules the columns.
 * @property {boolean} won
 * @property {boolean} isWonLatest Won was tapped after the count and the columns.
 * @property {string} place
 * @property {string} turn
 *
 * @typedef {object} Table
 * @property {Seat[]} seats
 * @property {Record<string, string>} fields Every control that belongs to no seat.
 * @property {boolean} [isPickerFolded] Where the players are settled, their seats come first.
 * @property {number | null} typing The seat for which names are being suggested.
 *
 * @typedef {{chips: string[], names: Record<string, number>}} Picker
 */

const MOST_MATCHES = 8;
// The same list as in tracker/clubs/text.py.
const APOSTROPHES = /['’‘‛`´′‵ʹʻʼʽ՚ꞌ＇｀]/g;

/**
 * @param {Partial<Seat>} [said]
 * @returns {Seat}
 */
export function newSeat(said) {
  return {
    ...{ name: "", known: "", confirmed: "", guest: false, guestId: "", place: "", turn: "" },
    ...{ count: null, columns: [], isPrefilled: false, isListAside: false },
    ...{ won: false, isWonLatest: false },
    ...said,
  };
}

/**
 * The form as the server sent it, whatever the browser has since restored into it.
 * @param {HTMLFormElement} form
 * @returns {Table}
 */
export function readTable(form) {
  form.reset();
  const data = new FormData(form);
  const prefixes = [...data.keys()].flatMap((name) => name.match(/^seat\d-(?=name$)/) ?? []);
  const seats = prefixes.map((prefix) => readSeat(data, prefix));
  const plain = plainControls(form).map(({ name }) => [name, String(data.get(name) ?? "")]);
  return {
    seats: seats.filter((seat) => JSON.stringify(seat) !== JSON.stringify(newSeat())),
    fields: Object.fromEntries(plain),
    typing: null,
  };
}

/**
 * @param {FormData} data
 * @param {string} prefix
 */
function readSeat(data, prefix) {
  const text = (/** @type {string} */ name) => String(data.get(prefix + name) ?? "");
  const columns = data.getAll(`${prefix}columns`).map(Number);
  const count = text("columns_claimed") ? Number(text("columns_claimed")) : null;
  return newSeat({
    ...{ name: text("name"), known: text("known"), confirmed: text("confirmed") },
    ...{ guest: Boolean(text("guest")), guestId: text("guest_id") },
    // What follows from the rest is not kept, so that it follows a correction too.
    count: count && count === columns.length ? null : count,
    won: Boolean(text("winner")) && count === null,
    ...{ columns, isPrefilled: columns.length > 0 },
    ...{ place: text("place"), turn: text("turn_order") },
  });
}

/** @param {HTMLFormElement} form */
export function plainControls(form) {
  const controls = /** @type {HTMLInputElement[]} */ ([...form.elements]);
  const isPlain = (/** @type {string} */ name) => name && !/^(seat\d-|csrf)/.test(name);
  return controls.filter((control) => isPlain(control.name) && control.type !== "submit");
}

/**
 * @param {Seat} seat
 * @param {string} name
 * @param {Picker} picker
 */
export function rename(seat, name, picker) {
  const match = nameMeant(name, Object.keys(picker.names));
  seat.name = name;
  if (seat.guest) return; // a guest's `known` is their own, and holds again if the name does
  seat.known = match ? `${picker.names[match]} ${match}` : "";
}

/**
 * @param {Table} table
 * @param {string} name
 * @param {Picker} picker
 * @returns {number} -1 if they have no seat
 */
export function seatOf(table, name, picker) {
  return table.seats.findIndex((seat) => {
    if (seat.guest || !isSameName(seat.name, name)) return false;
    // A corrected play may seat someone retired, whom the picker does not list.
    const names = [name, ...Object.keys(picker.names), seat.known.replace(/^\d+ /, "")];
    return nameMeant(seat.name, [...new Set(names)]) === name;
  });
}

/**
 * Which of the names is meant. Between O'Dell and O’Dell, only an exact spelling picks.
 * @param {string} typed
 * @param {string[]} names
 */
export function nameMeant(typed, names) {
  const namesakes = names.filter((name) => isSameName(name, typed));
  if (namesakes.length === 1) return namesakes[0];
  return namesakes.find((name) => spelling(name) === spelling(typed));
}

/**
 * Guest, then Guest 2, and so on.
 * @param {Table} table
 * @param {string} word
 */
export function freeGuestName(table, word) {
  let name = word;
  for (let number = 2; table.seats.some((seat) => isSameName(seat.name, name)); number++) {
    name = `${word} ${number}`;
  }
  return name;
}

/**
 * Names with a word that starts so, then names that hold it anywhere. Accents are ignored.
 * @param {string} typed
 * @param {string[]} names
 */
export function matches(typed, names) {
  const wanted = loosely(typed);
  if (!wanted) return [];
  const holding = names.filter((name) => loosely(name).includes(wanted));
  const starting = holding.filter((name) => ` ${loosely(name)}`.includes(` ${wanted}`));
  const inOrder = (/** @type {string[]} */ some) => some.sort((a, b) => a.localeCompare(b));
  // Everyone whose name starts so is shown once there are two letters, however many they are.
  const most = Math.max(MOST_MATCHES, wanted.length > 1 ? starting.length : 0);
  return [...new Set([...inOrder(starting), ...inOrder(holding)])].slice(0, most);
}

/**
 * @param {string} one
 * @param {string} other
 */
function isSameName(one, other) {
  return tidy(one) === tidy(other);
}

/** @param {string} name */
function tidy(name) {
  return spelling(name.replace(APOSTROPHES, "'"));
}

/** @param {string} name */
function spelling(name) {
  return name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
}

/** @param {string} name */
function loosely(name) {
  const letters = tidy(name).normalize("NFD");
  return letters.replace(/[\p{M}']/gu, "").replace(/-/g, " ");
}
