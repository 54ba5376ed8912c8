// What a seat's taps add up to. A tap changes only the fact that was tapped; counts and the winner
// are worked out from those facts each time, so taking a slip back leaves no trace.

/** @import { Seat } from "./seats.js" */

/** @param {Seat} seat */
export function columnsOf(seat) {
  return seat.isListAside || isJustWinner(seat) ? [] : seat.columns;
}

/**
 * @param {Seat} seat
 * @returns {number | null} null if nobody remembers
 */
export function countOf(seat) {
  if (isJustWinner(seat)) return null;
  const listed = columnsOf(seat).length;
  return listed ? Math.max(listed, seat.count ?? 0) : seat.count;
}

/**
 * Won gives way to a count tapped after it: the seat's own, or another's that wins.
 * @param {Seat[]} seats
 * @param {Seat} seat
 * @param {number} target
 */
export function hasWon(seats, seat, target) {
  if (isWinningCount(seat, target) || isJustWinner(seat)) return true;
  return seat.won && seat.count === null && !seats.some((one) => isWinningCount(one, target));
}

/**
 * @param {Seat[]} seats
 * @param {Seat} seat
 * @param {number | null} count
 */
export function tapCount(seats, seat, count) {
  const listed = seat.columns.length;
  // A higher count leaves the person's own list to be completed, but not one they never made.
  const overrules = count === null || count < listed || (count > listed && seat.isPrefilled);
  Object.assign(seat, { count, isListAside: listed > 0 && overrules, isWonLatest: false });
  // A Won that hides nothing of its own seat's can now give way.
  for (const one of seats) one.isWonLatest &&= one.count !== null || one.columns.length > 0;
}

/**
 * Gives a column to a seat, or takes it back.
 * @param {Seat[]} seats
 * @param {Seat} seat
 * @param {number} column
 */
export function tapColumn(seats, seat, column) {
  const wasShown = columnsOf(seat).includes(column);
  for (const one of seats) one.columns = one.columns.filter((other) => other !== column);
  if (!wasShown) seat.columns = [...seat.columns, column].sort((a, b) => a - b);
  Object.assign(seat, { isPrefilled: false, isListAside: false, isWonLatest: false });
}

/**
 * A winner by count stays one until the count is changed.
 * @param {Seat[]} seats
 * @param {Seat} seat
 * @param {number} target
 */
export function tapWon(seats, seat, target) {
  const won = !hasWon(seats, seat, target);
  for (const one of seats) one.won = one.isWonLatest = won && one === seat;
}

/**
 * @param {Seat[]} seats
 * @param {Seat} seat
 */
export function tapStarted(seats, seat) {
  const before = seat.turn;
  for (const one of seats) if (one.turn === "1") one.turn = one === seat ? "" : before;
  if (before !== "1") seat.turn = "1";
}

/**
 * Won, tapped on a seat with a losing count, says that the count is not known after all.
 * @param {Seat} seat
 */
function isJustWinner(seat) {
  return seat.won && seat.isWonLatest;
}

/**
 * @param {Seat} seat
 * @param {number} target
 */
function isWinningCount(seat, target) {
  return (countOf(seat) ?? 0) >= target;
}
