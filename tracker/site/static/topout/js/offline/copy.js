// What only a page of the offline copy needs.
import { findAll } from "../dom.js";

const MINUTE = 60 * 1000;
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 24 * 60 * MINUTE],
  ["hour", 60 * MINUTE],
  ["minute", MINUTE],
];

function showAge() {
  const words = new Intl.RelativeTimeFormat(document.documentElement.lang);
  for (const label of findAll("[data-kept-at]")) {
    const age = Date.now() - Number(label.dataset.keptAt);
    const [unit, length] = UNITS.find(([, length]) => age >= length) ?? [];
    const ago = unit && length ? words.format(-Math.floor(age / length), unit) : null;
    label.textContent = ago ?? label.dataset.now ?? "";
  }
}

showAge();
setInterval(showAge, MINUTE / 4);
document.addEventListener("visibilitychange", showAge);

for (const button of findAll("[data-reload]")) {
  button.addEventListener("click", () => location.reload());
}
