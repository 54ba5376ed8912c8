// Small conveniences for every page. Each page works without them.
import { find, findAll, targetOf } from "./dom.js";
import "./filters.js";
import "./logout.js";
import "./outbox/accounts.js";
import "./outbox/games.js";
import "./outbox/waiting.js";
import "./posting.js";

for (const zones of /** @type {HTMLSelectElement[]} */ (findAll("[data-guess-zone]"))) {
  const reported = Intl.DateTimeFormat().resolvedOptions().timeZone;
  // Browsers still report some zones by an older name, such as Asia/Calcutta.
  const here = JSON.parse(zones.dataset.guessZone || "{}")[reported] ?? reported;
  if (zones.value === "UTC" && [...zones.options].some((zone) => zone.value === here)) {
    zones.value = here;
  }
}

findAll("[data-focus]")[0]?.focus();

// On the click, since Safari before 15.4 does not tell which button submitted a form.
document.addEventListener(
  "click",
  (event) => {
    const question = targetOf(event, "[data-confirm]")?.dataset.confirm;
    if (!question || confirm(question)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

document.addEventListener("click", (event) => {
  if (!targetOf(event, ".menu")) findAll(".menu")[0]?.removeAttribute("open");
});

document.addEventListener("click", async (event) => {
  const button = targetOf(event, "[data-copy]");
  if (!button) return;
  const source = /** @type {HTMLInputElement} */ (find(`#${button.dataset.copy}`));
  source.select();
  // A home server on plain http has no clipboard API.
  if (navigator.clipboard) await navigator.clipboard.writeText(source.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.done ?? "";
});
