// Shows, on every page, the plays that are on this phone and not yet in their club.
import { fill, find, findAll, fromTemplate, targetOf } from "../dom.js";
import { page } from "../page.js";
import * as outbox from "./outbox.js";

/**
 * @typedef {{name: string, won: boolean, count: number | null}} SeatSummary
 * @typedef {"waiting" | "refused" | "done" | "dropping" | "dropped" | "undropped"} Standing
 */

const MOST_UNFOLDED = 2;

const section = /** @type {HTMLDetailsElement} */ (find("#waiting"));
/** Those whose arrival this page has shown, and which the next need not. */
const seen = new Set();
let aside = "";
let drawn = "";

/** This account's plays that the server has not answered. */
export function waitingPlays() {
  return outbox
    .entries()
    .filter((entry) => entry.kind === "play" && standingOf(entry) === "waiting");
}

/**
 * Leaves out the play that the form is showing.
 * @param {string} id
 */
export function setAside(id) {
  aside = id;
  draw();
}

/**
 * @param {outbox.Entry} entry
 * @returns {Standing}
 */
function standingOf({ state, data, reply }) {
  if (!data.isDropped) return state;
  if (state === "waiting") return "dropping";
  return state === "refused" && reply?.play ? "undropped" : "dropped";
}

function draw() {
  const plays = outbox.entries().filter((entry) => entry.kind === "play" && entry.id !== aside);
  const open = plays.filter((entry) =>
    ["waiting", "refused", "dropping"].includes(standingOf(entry)),
  );
  const isRefused = open.some((entry) => entry.state === "refused");
  const isSending = plays.some((entry) => entry.state === "waiting");
  const status = isSending ? outbox.link : isRefused ? "refused" : "settled";
  if (!document.hidden) for (const entry of plays) if (isSettled(entry)) seen.add(entry.id);
  const picture = JSON.stringify([status, plays.map(({ key, state }) => [key, state])]);
  if (picture === drawn) return;
  drawn = picture;
  section.hidden = !plays.length;
  section.dataset.status = status;
  const wantsSeeing = isRefused || open.some(lacksWinner) || plays.some(hasNews);
  if (wantsSeeing || plays.length <= MOST_UNFOLDED) section.open = true;
  else if (plays.length > find("ol", section).children.length) section.open = false;
  const heading = find("[data-heading]", section);
  const { none, one, many } = heading.dataset;
  heading.textContent = fill([none, one][open.length] ?? many, { count: open.length });
  for (const line of findAll("[data-if-status]", section)) {
    line.hidden = line.dataset.ifStatus !== status;
  }
  find("[data-if-fragile]", section).hidden = outbox.isDurable();
  find("[data-if-plain]", section).hidden = isSecureContext || status !== "offline";
  find("ol", section).replaceChildren(...plays.map(card));
}

/** @param {outbox.Entry} entry */
function lacksWinner({ data }) {
  /** @type {SeatSummary[]} */
  const seats = data.summary.seats;
  return !data.isDropped && seats.filter((seat) => seat.won).length !== 1;
}

/** @param {outbox.Entry} entry */
function hasNews({ reply }) {
  return reply?.news?.length > 0;
}

/** @param {outbox.Entry} entry */
function isSettled(entry) {
  return entry.state === "done" || (entry.state === "refused" && standingOf(entry) === "dropped");
}

/** @param {outbox.Entry} entry */
function card(entry) {
  const { data, reply } = entry;
  const item = fromTemplate("waiting-play");
  const standing = standingOf(entry);
  Object.assign(item.dataset, { id: entry.id, standing });
  for (const part of findAll("[data-if]", item)) {
    if (!part.dataset.if?.split(" ").includes(standing)) part.remove();
  }
  /** @type {SeatSummary[]} */
  const seats = data.summary.seats;
  find("[data-seats]", item).append(...seats.map(seatLine));
  const about = find("[data-about]", item);
  const club = data.club === page.club ? "" : data.clubName;
  const kind = data.summary.isFriendly && about.dataset.friendly;
  const parts = [about.dataset[data.purpose], kind, dayInWords(data.summary.date), club];
  about.textContent = parts.filter(Boolean).join(" · ");
  showNews(item, entry);
  for (const warning of findAll("[data-no-winner]", item)) {
    warning.hidden = !lacksWinner(entry);
  }
  for (const reason of findAll("[data-reason]", item)) {
    // What a link does not allow, the server explains.
    const isBarred = reply?.status === 404 || (reply?.status === 403 && !outbox.isByLink(entry));
    reason.textContent =
      (isBarred ? reason.dataset.barred : reply?.message) ?? reason.dataset.failed ?? "";
  }
  // A form of this club changes it where it stands, which needs no connection.
  const isHere = document.querySelector("#play-form") && data.club === page.club;
  for (const link of findAll("[data-change]", item)) {
    link.setAttribute("href", `${isHere ? "" : data.logUrl}#waiting=${entry.id}`);
  }
  for (const link of findAll("[data-outcome]", item)) {
    link.setAttribute("href", reply?.outcome ?? reply?.play);
  }
  for (const button of findAll("[data-retry]", item)) button.hidden = !reply?.status;
  return item;
}

/**
 * What the server had to announce when it saved the play, such as a trophy.
 * @param {HTMLElement} place
 * @param {outbox.Entry} entry
 */
export function showNews(place, { reply }) {
  for (const line of findAll("[data-news]", place)) {
    line.textContent = reply?.news?.join(" ") ?? "";
    line.hidden = !line.textContent;
  }
}

/** @param {SeatSummary} seat */
function seatLine({ name, won, count }) {
  const line = fromTemplate("waiting-seat");
  line.classList.toggle("won", won);
  find("[data-crown]", line).hidden = !won;
  find("[data-player]", line).textContent = name;
  find("[data-count]", line).textContent = String(count ?? "");
  return line;
}

/** @param {string} date */
export function dayInWords(date) {
  const day = new Date(date);
  /** @type {Intl.DateTimeFormatOptions} */
  const style = { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" };
  return Number.isNaN(+day) ? date : day.toLocaleDateString(document.documentElement.lang, style);
}

/**
 * A try may have arrived with its reply lost, so the server must hear of the drop too.
 * @param {outbox.Entry} entry
 */
function drop(entry) {
  if (!outbox.triedKeys(entry).length) return outbox.forget(entry.id);
  const fields = Object.entries({ drop: "", submission: entry.id });
  outbox.revise(entry, { fields, data: { ...entry.data, state: null, isDropped: true } });
}

section.addEventListener("click", (event) => {
  const entry = outbox.entry(targetOf(event, "[data-id]")?.dataset.id ?? "");
  if (!entry) return;
  if (targetOf(event, "[data-drop]")) drop(entry);
  if (targetOf(event, "[data-retry]")) outbox.revise(entry, {});
  if (targetOf(event, "[data-dismiss]")) outbox.forget(entry.id);
});

addEventListener("pagehide", () => {
  const shown = outbox.entries().filter((entry) => seen.has(entry.id) && isSettled(entry));
  if (shown.length) outbox.forget(...shown.map((entry) => entry.id));
});

outbox.subscribe(draw);
// Later than the form, which may set one aside.
setTimeout(draw);
