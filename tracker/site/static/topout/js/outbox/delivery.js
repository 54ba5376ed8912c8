// One try at delivering an entry, and what its reply means. `tracker/once` is the other end.
import { csrfToken } from "../csrf.js";

/** @import { Entry, Reply } from "./outbox.js" */

const TIMEOUT_MS = 10000;

/**
 * @typedef {{verdict: "done" | "refused", reply: Reply}} Answer
 * @typedef {{verdict: "offline" | "login" | "broken"}} NoAnswer Whether it arrived may be unknown.
 */

/**
 * @param {Entry} entry
 * @returns {Promise<Answer | NoAnswer>}
 */
export async function deliver(entry) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(entry.url, {
      method: "POST",
      body: new URLSearchParams(entry.fields),
      headers: {
        "Idempotency-Key": entry.key,
        "Topout-Account": entry.account,
        "Topout-Replaces": entry.replaces.join(" "),
        "X-CSRFToken": csrfToken(),
      },
      redirect: "error",
      signal: giveUp.signal,
    });
    return await read(response);
  } catch {
    return { verdict: "offline" };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * A pub's login page, or a proxy's, is no answer.
 * @param {Response} response
 * @returns {Promise<Answer | NoAnswer>}
 */
async function read(response) {
  const { status } = response;
  if (status === 401) return { verdict: "login" };
  if (status === 500) return { verdict: "broken" };
  if ([400, 403, 404, 405, 413].includes(status)) return { verdict: "refused", reply: { status } };
  if (status !== 200 && status !== 422) return { verdict: "offline" };
  const reply = await response.json();
  if (status === 422) return { verdict: "refused", reply };
  return "outcome" in reply ? { verdict: "done", reply } : { verdict: "offline" };
}
