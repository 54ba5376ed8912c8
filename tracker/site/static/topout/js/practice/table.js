// A practice game is a live table whose feed is told how far to go. The server has the computer's
// whole turn long before it is shown, so pausing and skipping change nothing in the game.
import { find, findAll, targetOf } from "../dom.js";
import { PAUSE_MS } from "../live/feed.js";
import { facts, root } from "../live/scene.js";
import { feed } from "../live/table.js";
import { Shelf } from "../storage.js";
import { animateChanges } from "./motion.js";

/** @type {Record<string, number>} How long each roll stays on the screen. */
const PACES_MS = { slow: 2200, steady: 1200, quick: 550 };
/** A stop or a bust takes longer to read than a roll. */
const TURN_END = 1.5;
/** Between requests, while the computer has yet to play what is wanted. */
const EAGER_MS = 300;
const TO_THE_END = 99999;
/** @type {Record<string, string>} */
const KEYS = { ArrowRight: "#next-roll", End: "#skip" };

const address = root.dataset.scene;
const scene = find("#scene");
const shelf = new Shelf("localStorage", "topout.practice.");

const state = {
  pace: shelf.get("pace") in PACES_MS ? shelf.get("pace") : "steady",
  isPaused: false,
  /** The step on the screen, and the one that the feed asks for. */
  shown: -1,
  wanted: 0,
};
let timer = 0;

function isFollowing() {
  return "following" in scene.dataset;
}

/** @param {number} step */
function ask(step) {
  if (step <= state.wanted) return;
  state.wanted = step;
  draw();
  feed.restart(0);
}

function draw() {
  root.dataset.scene = `${address}?step=${state.wanted}`;
  root.classList.toggle("paused", state.isPaused);
  root.classList.toggle("catching-up", state.wanted > state.shown);
  feed.pause = state.wanted > state.shown ? EAGER_MS : PAUSE_MS;
  for (const key of /** @type {HTMLInputElement[]} */ (findAll("#paces input"))) {
    key.checked = key.value === state.pace;
  }
}

function planNextRoll() {
  clearTimeout(timer);
  if (!isFollowing() || state.isPaused) return;
  const wait = PACES_MS[state.pace] * ("endsTurn" in scene.dataset ? TURN_END : 1);
  timer = setTimeout(() => ask(state.shown + 1), wait);
}

function takeInScene() {
  if ("owesComment" in scene.dataset) feed.restart(0);
  const step = facts().version - 1;
  if (step === state.shown) return;
  state.shown = step;
  // A skip lasts until the person's turn, and no longer.
  state.wanted = isFollowing() ? Math.max(state.wanted, step) : step;
  draw();
  animateChanges();
  planNextRoll();
}

document.addEventListener("click", (event) => {
  const control = targetOf(event, "#following .button");
  if (!control) return;
  event.preventDefault();
  if (control.id !== "pause") return ask(control.id === "skip" ? TO_THE_END : state.shown + 1);
  state.isPaused = !state.isPaused;
  draw();
  planNextRoll();
});

document.addEventListener("keydown", (event) => {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (!(event.key in KEYS) || hasModifier || !isFollowing() || targetOf(event, "input")) return;
  event.preventDefault();
  find(KEYS[event.key]).click();
});

find("#paces").addEventListener("change", ({ target }) => {
  state.pace = /** @type {HTMLInputElement} */ (target).value;
  shelf.set("pace", state.pace);
  planNextRoll();
});

new MutationObserver(takeInScene).observe(scene, { attributeFilter: ["data-stamp"] });
takeInScene();
