// Ticks or unticks all of a club's players at once.
import { findAll, targetOf } from "../dom.js";

document.addEventListener("click", (event) => {
  const wanted = targetOf(event, "[data-tick]")?.dataset.tick;
  if (!wanted) return;
  for (const box of /** @type {HTMLInputElement[]} */ (findAll("[data-choosing] input"))) {
    box.checked = wanted === "all";
  }
});
