// An ordinary form says that it is on its way, or that it cannot leave.
import { findAll, fromTemplate, targetOf } from "./dom.js";

// A laptop with no network still reaches a server on itself, so the browser's word is not enough.
let isReachable = false;

async function checkReach() {
  isReachable = false;
  if (navigator.onLine) return;
  isReachable = await fetch("/healthz", { cache: "no-store" }).then(Boolean, () => false);
}

// On the window, so that any script that sends a form itself has had its say.
addEventListener("submit", (event) => {
  const form = targetOf(event, "form[method=post]");
  if (!form || event.defaultPrevented) return;
  clear();
  if (navigator.onLine || isReachable) return form.classList.add("sending");
  event.preventDefault();
  document.body.append(fromTemplate("not-sent"));
});

function clear() {
  for (const form of findAll("form.sending")) form.classList.remove("sending");
  for (const notice of findAll("body > .not-sent")) notice.remove();
}

addEventListener("pageshow", clear);
addEventListener("online", clear);
addEventListener("pointerdown", () => findAll("body > .not-sent")[0]?.remove());
addEventListener("offline", checkReach);
checkReach();
