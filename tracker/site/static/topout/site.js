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

// A form that only looks something up redraws its own section instead of the page.
let latestLookup = 0;

async function lookUp(form, button) {
  const lookup = ++latestLookup;
  const query = new URLSearchParams(new FormData(form, button));
  if (button?.name) query.set(button.name, button.value);
  const reply = await fetch(`?${query}`);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (lookup !== latestLookup) return;
  const focused = document.activeElement.id;
  document.getElementById(form.dataset.redraws).replaceWith(page.getElementById(form.dataset.redraws));
  document.getElementById(focused)?.focus({ preventScroll: true });
}

for (const name of ["submit", "change"]) {
  document.addEventListener(name, (event) => {
    const form = event.target.closest("[data-redraws]");
    if (!form) return;
    event.preventDefault();
    lookUp(form, event.submitter).catch(() => form.submit());
  });
}
