// The live table. Whatever happens goes through `update`: it changes the state, and the page is
// drawn from the scene, the state and the outbox.
import { findAll, targetOf } from "../dom.js";
import { discardSentDraft } from "../form/drafts.js";
import * as outbox from "../outbox/outbox.js";
import { stayAwake } from "./awake.js";
import { CONTROLS, drawControls, inputOf, preview } from "./controls.js";
import { Feed } from "./feed.js";
import { areKeysPaused, isRepeat, losses, passOver, settle, take } from "./inputs.js";
import { drawNotices, refusals } from "./notices.js";
import { catchUp, facts, offered, root, showIfNewer } from "./scene.js";
import { DOUBLE_TAP_MS, Shield } from "./shield.js";
import { load, save } from "./state.js";
import * as taps from "./taps.js";

/** @import { Input, State } from "./state.js" */

const READING_MS = 5000;
const HINT_MS = 2000;
/** @type {Record<string, string>} */
const KEYS = { 0: "stop", Enter: "enter", Backspace: "erase" };
const NEVER_TWICE = ["Enter", "0"];

const rematchAtOpening = facts().rematch;
const shield = new Shield(noteDoubleTap);
export const feed = new Feed(() => {
  update();
  if (feed.link === "ok") outbox.send();
});
let hintUntil = 0;
let lastKey = { key: "", timeStamp: 0 };
let refusalsShown = { words: "", since: 0 };
/** @type {DOMRect | null} Where the tap was made whose answer will change the controls. */
let finger = null;

/** @param {(state: State) => unknown} [change] */
function update(change) {
  const state = load();
  settle(state);
  change?.(state);
  settle(state);
  const words = JSON.stringify(refusals(state));
  if (words !== refusalsShown.words) refusalsShown = { words, since: Date.now() };
  if (finger && !taps.pending().length) {
    shield.cover(finger);
    finger = null;
  }
  followRematch(state);
  save(state);
  drawControls(state);
  drawNotices(state, feed.link, Date.now() < hintUntil ? "double" : "");
}

/** @param {Input} input */
function press(input) {
  update((state) => {
    state.typing = true;
  });
  if (areKeysPaused(load())) update((state) => passOver(state, input));
  else enter({ ...input, isKey: true });
}

/**
 * @param {Input} input
 * @param {Element | null} [tapped] Unless a key was pressed.
 */
function enter(input, tapped) {
  if (isRepeat(load(), input)) return noteDoubleTap();
  const area = tapped?.getBoundingClientRect();
  update((state) => {
    if (Date.now() - refusalsShown.since > READING_MS) dismiss(state);
    state.missed = losses(state);
    state.typing = Boolean(input.isKey) || areKeysPaused(state);
    const before = taps.pending().length;
    take(state, input);
    if (!area || taps.pending().length === before) return;
    shield.cover(area);
    // The keypad and a claim's keys are the same after the answer, and may be in use by then.
    finger = ["die", "claim"].includes(input.type) ? null : area;
  });
}

/** @param {State} state */
function dismiss(state) {
  state.missed = [];
  outbox.forget(...taps.refused().map(({ id }) => id));
}

function noteDoubleTap() {
  hintUntil = Date.now() + HINT_MS;
  update();
  setTimeout(update, HINT_MS);
}

/**
 * Only to one that starts while the page is open, and not away from a tap that waits.
 * @param {State} state
 */
function followRematch(state) {
  const { rematch } = facts();
  if ([rematchAtOpening, state.followed, ""].includes(rematch)) return;
  if (taps.pending().length) return;
  state.followed = rematch;
  location.assign(rematch + (new URLSearchParams(location.search).has("watch") ? "?watch" : ""));
}

outbox.subscribe((answer) => {
  if (answer && taps.isOwn(answer.entry)) {
    if (showIfNewer(answer.reply.update ?? "")) feed.restart();
    else feed.restart(0);
    update();
  } else {
    // Not at once, since it may be `update` that has changed the outbox.
    queueMicrotask(() => update());
  }
  if (taps.pending().some(taps.isPrompt)) setTimeout(update, taps.PROMPT_MS + 20);
});

document.addEventListener("click", (event) => {
  /** @type {HTMLInputElement | null} */
  const control = targetOf(event, CONTROLS);
  const column = targetOf(event, "#live [data-column]")?.dataset.column;
  const dismissal = targetOf(event, "#notices [data-dismiss]");
  if (control) {
    if (control.dataset.tap) event.preventDefault();
    enter(inputOf(control), event.detail ? control : null);
    if (control.id === "switch") scrollTo(0, 0);
  } else if (column && offered("#claiming").length) {
    enter({ type: "column", value: column });
  } else if (dismissal) {
    shield.cover(dismissal.getBoundingClientRect());
    update(dismiss);
  }
});

document.addEventListener("keydown", (event) => {
  const { key, timeStamp } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") return update(dismiss);
  if (!/^(\d|Enter|Backspace)$/.test(key) || !offered("#turn-end").length) return;
  const isAgain = key === lastKey.key && timeStamp - lastKey.timeStamp < DOUBLE_TAP_MS;
  lastKey = { key, timeStamp };
  if (event.repeat || (isAgain && NEVER_TWICE.includes(key))) {
    event.preventDefault();
    return noteDoubleTap();
  }
  const focused = targetOf(event, "a, button, summary, input");
  const { dice, ahead } = load();
  if (key === "Enter" && focused && !dice.length && !ahead.length) return;
  event.preventDefault();
  focused?.blur();
  press(key in KEYS ? { type: KEYS[key] } : { type: "digit", value: key });
});

for (const name of ["pointerover", "focusin"]) {
  root.addEventListener(name, (event) => preview(targetOf(event, "[data-tap=move]")));
}

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  catchUp();
  update();
  feed.restart(0);
});
addEventListener("online", () => feed.restart(0));
document.addEventListener("visibilitychange", () => feed.restart(0));

// The tap that opened this page may have been a double one too.
for (const controls of findAll(".controls", root)) shield.cover(controls.getBoundingClientRect());
update();
feed.restart(0);
discardSentDraft();
stayAwake(root.dataset.video ?? "");
