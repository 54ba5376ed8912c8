// After Back, a filter must say what the page shows, not what was chosen in order to leave it.
// `autocomplete="off"` sees to that when the page is loaded anew; this, when it was kept in memory.
import { findAll } from "./dom.js";

addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  for (const form of /** @type {HTMLFormElement[]} */ (findAll("form[data-filters]"))) form.reset();
});
