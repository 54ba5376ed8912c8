// An import's preview follows each answer at once. The answers are in the page's address, and the
// server draws the whole preview from them.
import { find, findAll, targetOf } from "./dom.js";

const currentForm = () => /** @type {HTMLFormElement} */ (find("#preview"));
/** @type {AbortController | undefined} */
let pending;
let changed = new Set();

/**
 * The answers of an address, with those of the fields that were changed since it was drawn.
 * @param {string} base
 */
function addressWith(base) {
  const address = new URL(base, location.href);
  const fields = new FormData(currentForm());
  for (const name of changed) {
    const value = String(fields.getAll(name).pop() ?? "");
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  return address;
}

/** @param {"updating" | "failed"} state */
function say(state) {
  const form = currentForm();
  form.setAttribute("aria-busy", String(state === "updating"));
  form.classList.toggle("outdated", state === "failed");
  for (const button of findAll("[data-import]")) button.toggleAttribute("disabled", true);
  for (const status of findAll("[data-status]")) status.textContent = status.dataset[state] ?? "";
}

/** @param {HTMLElement} fresh */
function show(fresh) {
  const focused = document.activeElement?.getAttribute("name");
  const unfolded = findAll("#preview details[open]").map((fold) => fold.id);
  const scrolled = findAll(".sheet-columns").map((sheet) => sheet.scrollLeft);
  const top = scrollY;
  currentForm().replaceWith(fresh);
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  for (const [at, sheet] of findAll(".sheet-columns").entries())
    sheet.scrollLeft = scrolled[at] ?? 0;
  scrollTo(0, top);
  const fields = findAll("#preview [name]:not([type=hidden], button)");
  fields.find((field) => field.getAttribute("name") === focused)?.focus({ preventScroll: true });
}

/** @param {URL} address */
async function update(address) {
  pending?.abort();
  const request = new AbortController();
  pending = request;
  say("updating");
  try {
    const reply = await fetch(address, { signal: request.signal, cache: "no-store" });
    if (reply.redirected) return location.assign(address); // logged out, or imported meanwhile
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const fresh = page.getElementById("preview");
    if (!fresh) return say("failed");
    changed = new Set();
    history.replaceState(null, "", address);
    show(fresh);
  } catch {
    if (!request.signal.aborted) say("failed");
  }
}

document.documentElement.classList.add("follows-answers");

document.addEventListener("change", (event) => {
  const field = targetOf(event, "#preview [name]");
  if (!field) return;
  changed.add(field.getAttribute("name"));
  // A date counts as changed at each key, so it waits for Continue, Enter or Update.
  if (field.matches("input:not([type=checkbox])")) return currentForm().classList.add("outdated");
  update(addressWith(currentForm().action));
});

document.addEventListener("input", (event) => {
  if (targetOf(event, "#preview input:not([type=checkbox])"))
    currentForm().classList.add("outdated");
});

document.addEventListener("click", (event) => {
  const control = targetOf(event, "#preview [name=refresh], #preview a[href^='?']");
  if (!control) return;
  const address = addressWith(control.getAttribute("href") ?? currentForm().action);
  event.preventDefault();
  // An answer to a question is a step that Back undoes.
  if (control.closest(".question")) location.assign(address);
  else update(address);
});

// While a long import runs, say how far it is.
let asking = 0;
document.addEventListener("submit", () => {
  clearInterval(asking);
  asking = window.setInterval(async () => {
    const reply = await fetch(`${location.pathname}?progress`).catch(() => undefined);
    const news = reply?.ok && !reply.redirected ? await reply.text() : "";
    for (const status of news ? findAll("[data-status]") : []) status.textContent = news;
  }, 1000);
});
addEventListener("pagehide", () => clearInterval(asking));
