// The form for logging, correcting or finishing a play. It holds one state and draws itself from
// that. With `#waiting=ID` in its address, the state is that of a play in the outbox.
import { fill, find, findAll, fromTemplate, targetOf } from "../dom.js";
import * as outbox from "../outbox/outbox.js";
import { dayInWords, setAside, showNews, waitingPlays } from "../outbox/waiting.js";
import { page } from "../page.js";
import { randomKey } from "../storage.js";
import { clubDay } from "./calendar.js";
import { copyOf, discardDraft, keepDraft, keptDraft } from "./drafts.js";
import { Preview } from "./preview.js";
import { countOf } from "./result.js";
import { limits, ResultControls, winnersOf } from "./result_controls.js";
import { save } from "./saving.js";
import { Seating } from "./seating.js";
import { readTable } from "./seats.js";

/**
 * @typedef {object} Sending
 * @property {"log" | "correct" | "finish" | "table"} purpose
 * @property {string} url
 * @property {string} firstDate Stands in for a date that was cleared.
 * @property {string} id Of the outbox's entry, once Save has been tapped.
 * @property {string[]} replaces
 * @property {string} questions The server's markup, about the last try.
 * @property {boolean} [isRematch] The answer to "Same game?".
 *
 * @typedef {import("./result_controls.js").Scored & Sending} State
 */

const DOUBLE_TAP_MS = 400;
const PAGE_LOAD_MS = 5000;

const form = /** @type {HTMLFormElement} */ (find("#play-form"));
const { zone, clubName, logUrl } = form.dataset;
const purpose = /** @type {Sending["purpose"]} */ (form.dataset.purpose);
const asSent = { ...readTable(form), questions: find("#questions").innerHTML };
const cameFilledIn = "bound" in form.dataset;
const seating = new Seating(form, update);
const controls = new ResultControls(seating, update);
const preview = new Preview(form);

let state = blank();
let freshPicker = seating.picker;
let isTouched = false;
let leaving = 0;
/** @type {"open" | "saving" | "closed"} */
let stage = "open";
let shownQuestions = asSent.questions;
let answeredAt = -DOUBLE_TAP_MS;
/** @type {HTMLButtonElement | null} */
let pressed = null;

/** @returns {State} */
function blank() {
  const table = copyOf(asSent);
  if ("today" in form.dataset) table.fields.played_on = clubDay(zone);
  const sending = { purpose, url: location.pathname, id: "", replaces: [] };
  return {
    ...table,
    ...sending,
    firstDate: table.fields.played_on,
    painter: 0,
    isPickerFolded: purpose !== "log",
  };
}

/**
 * The form for the next play, which with `sameNight` carries on from the last.
 * @param {boolean} sameNight
 * @returns {State}
 */
function following(sameNight) {
  const { played_on, variant, location: place, friendly } = state.fields;
  const typed = Object.keys(asSent.fields).filter((name) => cameFilledIn && name !== "variant");
  const emptied = Object.fromEntries(typed.map((name) => [name, ""]));
  const fresh = { ...emptied, played_on: clubDay(zone), location: "", friendly: "" };
  const night = { ...fresh, played_on, variant, location: place, friendly: friendly ?? "" };
  const fields = { ...blank().fields, ...(sameNight ? night : fresh) };
  return { ...blank(), seats: [], questions: "", fields, firstDate: fields.played_on };
}

function waitingId() {
  return location.hash.match(/^#waiting=(\w+)$/)?.[1] ?? "";
}

function open() {
  clearTimeout(leaving);
  const entry = outbox.entry(waitingId());
  const isChangeable = entry?.data.state && entry.state !== "done";
  if (waitingId() && !isChangeable && !keptDraft()) leaveWaiting();
  const draft = "bound" in form.dataset && !waitingId() ? null : keptDraft();
  const saved = history.state?.saved;
  stage = saved && purpose !== "log" && !waitingId() ? "closed" : "open";
  isTouched = Boolean(draft);
  state = draft ?? (saved ? following(false) : blank());
  if (!draft && isChangeable) {
    state = { ...blank(), ...entry.data.state, replaces: [...entry.replaces, entry.key] };
    state.isPickerFolded = true;
    if (entry.reply) takeRefusal(entry.reply);
  }
  setAside(waitingId());
  seating.picker = freshPicker;
  seating.newcomers = namesInWaitingPlays();
  const isRestored = draft && (draft.seats.length > 0 || purpose !== "log");
  tell(waitingId() ? "" : isRestored ? "restored" : (saved?.notice ?? ""));
  draw();
  if (state.seats.some((seat) => seat.columns.length)) unfold(["columns"]);
  if (state.seats.some((seat) => seat.place)) unfold(["place"]);
  if (state.fields.notes || state.fields.friendly) unfold(["notes"]);
}

function namesInWaitingPlays() {
  const plays = waitingPlays().filter((entry) => entry.data.club === page.club);
  const seats = plays.flatMap((entry) => entry.data.summary.seats);
  return [...new Set(seats.filter((seat) => !seat.guest).map((seat) => seat.name))];
}

function leaveWaiting() {
  history.replaceState(history.state, "", location.pathname + location.search);
}

/** @param {(state: State) => void} change */
function update(change) {
  if (stage === "open") {
    const before = JSON.stringify(state.seats);
    change(state);
    if (JSON.stringify(state.seats) !== before) state.isRematch = false;
    isTouched = true;
    answeredAt = -DOUBLE_TAP_MS;
    keepDraft(state);
  }
  draw();
}

function draw() {
  if (state.questions !== shownQuestions) find("#questions").innerHTML = state.questions;
  shownQuestions = state.questions;
  seating.draw(state);
  controls.draw(state);
  for (const chip of findAll("[data-days-ago]", form)) {
    const day = clubDay(zone, Number(chip.dataset.daysAgo));
    chip.setAttribute("aria-pressed", String(day === state.fields.played_on));
  }
  find("[data-location]").textContent = state.fields.location;
  find("[data-friendly]").hidden = !state.fields.friendly;
  for (const part of findAll("[data-if-waiting]")) {
    part.hidden = (part.dataset.ifWaiting === "yes") !== Boolean(waitingId());
  }
  form.hidden = stage === "closed";
  find("#closed").hidden = stage !== "closed";
  form.setAttribute("aria-busy", String(stage === "saving"));
  find("#saving").hidden = stage !== "saving";
  preview.ask(
    stage === "open" && hasEnoughPlayers() ? fields() : null,
    winnersOf(state).length === 1,
  );
}

function hasEnoughPlayers() {
  return (
    state.seats.filter((seat) => seat.name.trim() || seat.guest).length >= limits.fewestPlayers
  );
}

/** The seats are read from the page, so that what is sent is what is shown. */
function fields() {
  const seats = [...new FormData(form)].filter(([name]) => /^seat\d-\w+$/.test(name));
  const played_on = state.fields.played_on || state.firstDate;
  const rest = Object.entries({ ...state.fields, played_on, submission: state.id });
  return [...seats.map(([name, value]) => [name, String(value)]), ...rest];
}

/**
 * @param {string} notice Names a template; "" for none.
 * @param {string} [outcome]
 */
function tell(notice, outcome = history.state?.saved?.outcome) {
  find("#form-notice").replaceChildren(...(notice ? [fromTemplate(`notice-${notice}`)] : []));
  for (const link of findAll("#form-notice [data-outcome]")) link.setAttribute("href", outcome);
}

/** @param {string[]} names Of fields that must be in sight. */
function unfold(names) {
  for (const name of names) {
    const field = form.querySelector(`[name="${name}"], [name="seat0-${name}"]`);
    field?.closest("details")?.setAttribute("open", "");
  }
}

/** @param {outbox.Reply} reply */
function takeRefusal(reply) {
  state.questions = reply.html ?? "";
  state.isPickerFolded = true;
  for (const [name, value] of Object.entries(reply.seen ?? {})) state.fields[name] = String(value);
  unfold(reply.faulty ?? []);
}

/** @param {HTMLButtonElement | null} button */
function letterFor(button) {
  const seats = state.seats.map((seat) => ({
    ...{ name: seat.name.trim(), guest: seat.guest, count: countOf(seat) },
    won: winnersOf(state).includes(seat),
  }));
  const summary = {
    seats: seats.filter((one) => one.name || one.guest),
    date: state.fields.played_on,
    isFriendly: Boolean(state.fields.friendly),
  };
  const isDropped = button?.name === "drop";
  const answers = isDropped ? [["drop", button.value]] : state.isRematch ? [["rematch", ""]] : [];
  const about = { club: page.club, clubName, logUrl, purpose: state.purpose, summary };
  const data = isDropped
    ? { ...about, isDropped }
    : { ...about, state: { ...state, questions: "" } };
  return { kind: "play", url: state.url, fields: [...fields(), ...answers], data };
}

/** @param {HTMLButtonElement | null} button */
async function submit(button) {
  const isSecondTap =
    !button?.closest("#questions") && performance.now() - answeredAt < DOUBLE_TAP_MS;
  if (stage !== "open" || isSecondTap) return;
  if (!hasEnoughPlayers()) return showTop(() => tell("too-few"));
  state.id ||= randomKey();
  state.fields.played_on ||= state.firstDate;
  state.isRematch ||= button?.name === "rematch";
  stage = "saving";
  setAside(state.id);
  tell("");
  draw();
  const saving = save(letterFor(button), state);
  discardDraft(); // the outbox has it now, and a reload must not offer it a second time
  const { entry, reply } = await saving;
  stage = "open";
  showTop(() => (reply?.html ? reopen(entry, reply) : carryOn(entry, button?.name === "another")));
  answeredAt = performance.now();
}

/**
 * The person is still here, so the answer goes into the form.
 * @param {outbox.Entry} entry
 * @param {outbox.Reply} reply
 */
function reopen(entry, reply) {
  update(() => {
    state.replaces = outbox.triedKeys(entry);
    takeRefusal(reply);
  });
  if (!waitingId()) outbox.forget(entry.id);
}

/**
 * The play is saved, or kept on the phone.
 * @param {outbox.Entry} entry
 * @param {boolean} isAnother
 */
function carryOn(entry, isAnother) {
  const outcome = entry.state === "done" ? entry.reply?.outcome : undefined;
  const notice = !outcome ? "" : entry.data.isDropped ? "same" : "saved";
  const wasWaiting = Boolean(waitingId());
  if (wasWaiting) leaveWaiting();
  else {
    // Back then finds a fresh form, and word of what became of the last one.
    history.replaceState({ saved: { notice, outcome } }, "");
    if (isAnother) keepDraft(following(true));
    delete form.dataset.bound;
  }
  if (outcome) outbox.forget(entry.id);
  open();
  tell(notice, outcome);
  for (const text of findAll("#form-notice [data-result-wording]")) {
    text.textContent = inWords(entry, text.dataset.resultWording);
  }
  showNews(find("#form-notice"), entry);
  if (!outcome || isAnother) return;
  stage = "saving";
  draw();
  leaving = setTimeout(() => {
    stop(); // or the play's page would arrive in the middle of the next one
    open();
  }, PAGE_LOAD_MS);
  location.assign(outcome);
}

/**
 * @param {outbox.Entry} entry
 * @param {string | undefined} wording
 */
function inWords({ data: { summary } }, wording) {
  /** @type {import("../outbox/waiting.js").SeatSummary[]} */
  const seats = summary.seats;
  const names = (/** @type {boolean} */ won) =>
    seats.flatMap((seat) => (seat.won === won ? seat.name : [])).join(", ");
  return fill(wording, {
    winner: names(true),
    others: names(false),
    day: dayInWords(summary.date),
  });
}

/** @param {() => void} change */
function showTop(change) {
  change();
  scrollTo(0, 0);
  findAll("#questions [data-focus], #form-notice > *")[0]?.focus();
}

form.addEventListener("click", (event) => {
  pressed = targetOf(event, "button");
  const daysAgo = pressed?.dataset.daysAgo;
  if (daysAgo) update(({ fields }) => (fields.played_on = clubDay(zone, Number(daysAgo))));
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(pressed);
});

find("[name=played_on]").addEventListener("blur", () => {
  if (!state.fields.played_on) update(({ fields }) => (fields.played_on = state.firstDate));
});

document.addEventListener("click", (event) => {
  const button = targetOf(event, "[data-discard]");
  if (!button || stage !== "open") return;
  discardDraft();
  if (button instanceof HTMLAnchorElement && !waitingId()) return;
  event.preventDefault();
  leaveWaiting();
  open();
});

// The names are taken up with the next form, so that none moves under a finger.
outbox.subscribe((answer) => {
  if (answer?.entry.data?.club === page.club) freshPicker = answer.reply.picker ?? freshPicker;
});
addEventListener("hashchange", () => showTop(open));
addEventListener("pageshow", ({ persisted }) => persisted && open());
// A form left open overnight is for the new day, unless something has been entered.
document.addEventListener("visibilitychange", () => stage === "open" && !isTouched && open());
find("#plain-http").hidden = isSecureContext;
open();
