// Says that a file is too large before the browser spends time sending it.
import { findAll } from "./dom.js";

for (const input of /** @type {HTMLInputElement[]} */ (findAll("[data-limit]"))) {
  input.addEventListener("change", () => {
    const { limit, tooLarge = "" } = input.dataset;
    const size = [...(input.files ?? [])].reduce((total, file) => total + file.size, 0);
    input.setCustomValidity(size > Number(limit) ? tooLarge : "");
    input.reportValidity();
  });
}
