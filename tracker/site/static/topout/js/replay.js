// Stepping through a finished game. A tap counts from the wanted step, not from the one shown.
import { fill, find, findAll, targetOf } from "./dom.js";
import { Lookup } from "./lookups.js";

const root = find("#replay");
const slider = /** @type {HTMLInputElement} */ (find("[type=range]", root));
const counter = find("[data-counter]", root);
const buttons = findAll("[data-go]", root);
const length = Number(slider.max);
const turnEnds = (root.dataset.turnEnds ?? "").split(" ").map(Number);

let step = Number(slider.defaultValue);
const lookup = new Lookup(root, `step=${step}`);

/** @param {HTMLElement} button */
function stepBehind(button) {
  /** @type {Record<string, number>} */
  const targets = {
    start: 0,
    previous_turn: Math.max(0, ...turnEnds.filter((end) => end < step)),
    back: Math.max(step - 1, 0),
    next: Math.min(step + 1, length),
    next_turn: Math.min(length, ...turnEnds.filter((end) => end > step)),
    end: length,
  };
  return targets[button.dataset.go ?? ""] ?? step;
}

/** @param {number} wanted */
function goTo(wanted) {
  step = wanted;
  slider.value = String(step);
  counter.textContent = fill(counter.dataset.counter, { step });
  // Not `disabled`, which would take the keyboard's focus away at either end.
  for (const button of buttons) {
    button.setAttribute("aria-disabled", String(stepBehind(button) === step));
  }
  lookup.want(`step=${step}`);
  root.dispatchEvent(new Event("stepped"));
}

/**
 * @param {Event} event
 * @param {HTMLElement | null | undefined} button
 */
function press(event, button) {
  if (!button) return;
  event.preventDefault();
  goTo(stepBehind(button));
}

root.addEventListener("click", (event) => press(event, targetOf(event, "[data-go]")));
root.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const keys = `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const button = buttons.find((one) => one.getAttribute("aria-keyshortcuts") === keys);
  press(event, button);
});
document.addEventListener("click", (event) => {
  const link = targetOf(event, "a[data-step]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  lookup.jumpHere();
  goTo(Number(link.dataset.step));
});
root.addEventListener("submit", (event) => event.preventDefault());
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
goTo(slider.valueAsNumber); // it may have been moved while this script was on its way
