// Logging out takes effect at the tap, signal or no signal: a cookie tells the server with the next
// request that reaches it.
import { csrfToken } from "./csrf.js";
import { find, findAll, fromTemplate } from "./dom.js";
import { discardAllDrafts } from "./form/drafts.js";
import * as outbox from "./outbox/outbox.js";
import { page } from "./page.js";

const YEAR_SECONDS = 365 * 24 * 3600;

for (const form of /** @type {HTMLFormElement[]} */ (findAll("form[data-logout]"))) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // biome-ignore lint/suspicious/noDocumentCookie: plain http and iOS 15 have no cookie store
    document.cookie = `logged_out=${page.login}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    discardAllDrafts();
    const arrived = outbox.entries().filter((entry) => entry.state === "done");
    outbox.forget(...arrived.map((entry) => entry.id));
    find("main").before(fromTemplate("logged-out"));
    document.body.classList.add("logged-out");
    const headers = { "X-CSRFToken": csrfToken() };
    const reply = await fetch(form.action, { method: "POST", headers }).catch(() => null);
    if (reply?.ok) location.assign(reply.url);
  });
}
