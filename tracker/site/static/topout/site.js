// Small conveniences for every page. Each page works without them.
document.documentElement.classList.add("js");

document.addEventListener("DOMContentLoaded", () => {
  const zones = document.querySelector("[data-guess-zone]");
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zones?.value === "UTC" && [...zones.options].some((zone) => zone.value === here)) {
    zones.value = here;
  }
  document.querySelector("[data-focus]")?.focus();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", async (event) => {
  if (!event.target.closest(".menu")) document.querySelector(".menu")?.removeAttribute("open");

  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  source.select();
  // A home server on plain http has no clipboard API.
  if (navigator.clipboard) await navigator.clipboard.writeText(source.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.done;
});
