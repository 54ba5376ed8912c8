// What each tap or key does to the state: it is applied, waits a moment, or is noted as missed.
import { forget } from "../outbox/outbox.js";
import { facts, offered } from "./scene.js";
import * as taps from "./taps.js";
import { say } from "./wordings.js";

/** @import { Entry } from "../outbox/outbox.js" */
/** @import { Input, State } from "./state.js" */

const DICE = 4;
const FACES = 6;
const CLIMBERS = 3;
/** Reasons that the next tap settles, since nothing was lost. */
const SLIPS = ["unfinished", "taken", "crowded", "empty"];

/**
 * @param {State} state
 * @param {Input} input
 * @returns {boolean} False if it was missed.
 */
export function take(state, input) {
  const isNextStop = input.type === "stop" && isNextTurn(state);
  const fate = isNextStop ? "ahead" : taps.fateOf(input.type);
  if (fate === "ahead") {
    // The scene still names the player who stopped before.
    state.ahead.push({ ...input, label: isNextStop ? say("next_stop") : labelOf(input) });
    return true;
  }
  const objection = fate === "locked" ? "early" : apply(state, input);
  if (!objection) return true;
  // The dice go with a refused key, so that typing the list again starts from an empty tray.
  miss(state, [...(input.isKey ? state.dice.splice(0) : []), labelOf(input)], objection);
  return false;
}

/**
 * Real dice are typed without looking, and a digit is a die or a move by what came before it. So
 * once something is lost, no key counts until the person has seen that.
 * @param {State} state
 */
export function areKeysPaused(state) {
  const hasLoss = losses(state).length > 0 || taps.refused().length > 0;
  return state.typing && hasLoss && facts().hasRealDice;
}

/**
 * Lists a paused key after what was lost before it.
 * @param {State} state
 * @param {Input} input
 */
export function passOver(state, input) {
  const label = input.type === "stop" ? say("next_stop") : labelOf(input);
  miss(state, [label], losses(state).pop()?.reason ?? "unfit");
}

/** @param {State} state */
export function losses({ missed }) {
  return missed.filter(({ reason }) => !SLIPS.includes(reason));
}

/**
 * Brings the state into line with the scene and the outbox, which change by themselves.
 * @param {State} state
 */
export function settle(state) {
  const { version } = facts();
  if (state.version !== version || !offered("#keypad").length) {
    miss(state, state.dice.splice(0), "moved");
    state.version = version;
  }
  settleClaim(state);
  const shown = taps.shown();
  if (shown.length) forget(...shown.map(({ id }) => id));
  if (state.ahead.length && taps.fateOf("digit") !== "ahead") carryOn(state, shown.pop());
}

/**
 * Whether it only says again what is waiting already, as an impatient finger does.
 * @param {State} state
 * @param {Input} input
 */
export function isRepeat(state, input) {
  const last = state.ahead[state.ahead.length - 1];
  if (last && input.type === "stop") return last.type === "stop";
  return taps.pending().some(({ data }) => data.label === labelOf(input));
}

/**
 * Whether the keys have run on into the turn after a Stop that is not answered yet.
 * @param {State} state
 */
function isNextTurn({ ahead }) {
  const earlier = [...taps.pending().map(({ data }) => data), ...ahead.slice(0, -1)];
  return ahead.length > 0 && earlier.some(({ type }) => type === "stop");
}

/** @param {Input} input */
export function labelOf({ type, value = "", label }) {
  if (label) return label;
  if (type === "die" || type === "digit") return value;
  if (type === "seat") return claimant(value);
  if (type === "claim") return offered("#claim")[0]?.textContent?.trim() ?? "";
  return say(type, { name: facts().mover, column: value, columns: value.split(" ").join(" + ") });
}

/**
 * What was entered ahead holds only if the tap before it led where it was meant to: a Stop to the
 * next player, and any other to the same one.
 * @param {State} state
 * @param {Entry} [answered]
 */
function carryOn(state, answered) {
  const inputs = state.ahead.splice(0);
  if (!answered) return miss(state, inputs.map(labelOf), "early");
  const { version, seat } = facts();
  const isSameTurn = answered.data.type === "stop" || answered.data.seat === seat;
  if (taps.versionAfter(answered) !== version || !isSameTurn) {
    return miss(state, inputs.map(labelOf), "moved");
  }
  const unfit = inputs.findIndex((input) => !take(state, input));
  if (unfit >= 0) miss(state, inputs.slice(unfit + 1).map(labelOf), "unfit");
}

/** @param {State} state */
function settleClaim(state) {
  const closed = state.columns.filter((column) => !isOpen(column));
  state.columns = state.columns.filter(isOpen);
  const labels = closed.map((column) => say("column", { column }));
  miss(state, labels, "moved");
  const seats = offered("[name=seat]").map(({ value }) => value);
  if (seats.length === 1) state.seat = seats[0];
  else if (!seats.includes(state.seat ?? "")) state.seat = null;
}

/**
 * @param {State} state
 * @param {Input} input
 * @returns {string | undefined} Why not, as the name of a wording.
 */
function apply(state, input) {
  const { type, value = "" } = input;
  if (type === "stop" && input.isKey && state.dice.length) return "unsent";
  switch (type) {
    case "die":
      return addDie(state, value) ?? (state.dice.length === DICE ? sendDice(state) : undefined);
    case "digit":
      return offered("#moves").length ? pickMove(state, Number(value)) : addDie(state, value);
    case "enter":
      return offered("#keypad").length ? sendDice(state) : apply(state, { type: "roll" });
    case "erase":
      state.dice.pop();
      return;
    case "seat":
      state.seat = value;
      return;
    case "column":
      return toggleColumn(state, value);
    case "claim":
      return sendClaim(state);
    default:
      if (!offered(`[data-tap=${type}]`).length) return "unfit";
      taps.send(type, labelOf({ type, value }), value ? { columns: value } : {});
  }
}

/**
 * @param {State} state
 * @param {string} face
 */
function addDie(state, face) {
  if (!offered("#keypad").length || state.dice.length === DICE) return "unfit";
  if (Number(face) > FACES) return "unfit";
  state.dice.push(face);
}

/** @param {State} state */
function sendDice(state) {
  if (state.dice.length < DICE) return state.dice.length ? "short" : "empty";
  const dice = state.dice.splice(0);
  const label = say("dice", { name: facts().mover, dice: dice.join("\u00a0") });
  taps.send("roll", label, { dice: dice.join("") });
}

/**
 * @param {State} state
 * @param {number} number From 1.
 */
function pickMove(state, number) {
  const move = offered("[data-tap=move]")[number - 1];
  return move ? apply(state, { type: "move", value: move.value }) : "unfit";
}

/**
 * @param {State} state
 * @param {string} column
 */
function toggleColumn(state, column) {
  if (state.columns.includes(column)) state.columns.splice(state.columns.indexOf(column), 1);
  else if (!isOpen(column)) return "taken";
  else if (state.columns.length === CLIMBERS) return "crowded";
  else state.columns.push(column);
}

/** @param {State} state */
function sendClaim(state) {
  const { seat } = state;
  if (seat === null || !state.columns.length) return "unfinished";
  const columns = state.columns.splice(0).sort((a, b) => Number(a) - Number(b));
  state.seat = null;
  const label = say("claim", { name: claimant(seat), columns: columns.join(", ") });
  taps.send("claim", label, { seat, columns: columns.join(" ") });
}

/** @param {string} column */
function isOpen(column) {
  const isOffered = offered(`[type=checkbox][value="${column}"]`).length > 0;
  return isOffered && !taps.pendingColumns().includes(column);
}

/** @param {string} seat */
function claimant(seat) {
  return offered(`[name=seat][value="${seat}"]`)[0]?.getAttribute("aria-label") ?? "";
}

/**
 * @param {State} state
 * @param {string[]} labels
 * @param {string} reason
 */
function miss(state, labels, reason) {
  const alike = state.missed.find((one) => one.reason === reason);
  if (alike) alike.taps.push(...labels);
  else if (labels.length) state.missed.push({ taps: labels, reason });
}
