// Keeps `#current` up to date. The server draws it, and answers 204 while nothing has changed.
import { find, findAll } from "../dom.js";

const EVERY_MS = 4000;
const PATIENCE_MS = 15000;
const CONTROLS = "a, button, [tabindex]";

let isPressed = false;
let failures = 0;

async function look() {
  if (!document.hidden)
    failures = await refresh().then(
      () => 0,
      () => failures + 1,
    );
  find("#lost").hidden = failures < 2;
  setTimeout(look, EVERY_MS);
}

async function refresh() {
  const address = new URL(location.href);
  address.searchParams.set("shown", find("#current").dataset.shown ?? "");
  const request = new AbortController();
  setTimeout(() => request.abort(), PATIENCE_MS);
  const reply = await fetch(address, { cache: "no-store", signal: request.signal });
  if (reply.status === 204) return;
  if (reply.status === 404) return location.reload(); // it is deleted, or the link has ended
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = find("#current", page);
  // Nothing moves under a finger, or while a form is on its way.
  if (!isPressed && !findAll("form.sending").length) replace(find("#current"), fresh);
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function replace(old, fresh) {
  const focused = findAll(CONTROLS, old).find((one) => one === document.activeElement);
  const scrolled = new Map(findAll("[data-pane]", old).map((pane) => [pane.id, pane.scrollTop]));
  old.replaceWith(fresh);
  for (const pane of findAll("[data-pane]", fresh)) pane.scrollTop = scrolled.get(pane.id) ?? 0;
  if (!focused) return;
  const twin = findAll(CONTROLS, fresh).find((one) => nameOf(one) === nameOf(focused));
  twin?.focus({ preventScroll: true });
}

/** @param {HTMLElement} control */
function nameOf(control) {
  return control.id || control.getAttribute("href") || control.textContent;
}

addEventListener("pointerdown", () => (isPressed = true));
for (const name of ["pointerup", "pointercancel", "pageshow", "blur"]) {
  addEventListener(name, () => (isPressed = false));
}
setTimeout(look, EVERY_MS);
