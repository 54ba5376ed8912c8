// A section that looks something up. Its one state is a query, which it keeps in the address.
// The controls follow the query at once; the parts marked `data-answer` follow from the server.
// `data-lean` is added to what the server is asked, so that it may leave out the rest of the page.
import { find, findAll } from "./dom.js";

const TIMEOUT_MS = 8000;
const BURST_MS = 150;
const ADDRESS_RETRY_MS = 1000;
const BEFORE_JUMP = "before a jump";

export class Lookup {
  /**
   * @param {HTMLElement} root A section with an id, which includes `fragments/lookup.html`.
   * @param {string} shown The query that the page was rendered for.
   */
  constructor(root, shown) {
    this.root = root;
    this.shown = shown;
    this.wanted = shown;
    this.search = location.search;
    /** @type {AbortController | null} */
    this.request = null;
    this.addressTimer = 0;

    find("[data-retry]", root).addEventListener("click", () => {
      root.focus({ preventScroll: true }); // the button is about to go
      this.catchUp();
    });
    addEventListener("online", () => this.catchUp());
    addEventListener("pageshow", (event) => event.persisted && this.catchUp());
    addEventListener("popstate", (event) => {
      if (event.state === BEFORE_JUMP) this.writeAddress();
      // Back past a link within the page can lead to an older query without loading anything.
      else if (location.search !== this.search) location.reload();
    });
  }

  /** Scrolls to the section. Back returns to the reader's place, and leaves the page as it is. */
  jumpHere() {
    history.replaceState(BEFORE_JUMP, "");
    history.pushState(null, "");
    this.root.scrollIntoView();
    this.root.focus({ preventScroll: true });
  }

  /** @param {string} query */
  want(query) {
    if (query === this.wanted) return;
    this.wanted = query;
    this.writeAddress();
    this.catchUp();
  }

  writeAddress() {
    clearTimeout(this.addressTimer);
    try {
      history.replaceState(null, "", `?${this.wanted}#${this.root.id}`);
      this.search = location.search;
    } catch {
      // Safari refuses more than a hundred changes in a short time, which a slider can make.
      this.addressTimer = window.setTimeout(() => this.writeAddress(), ADDRESS_RETRY_MS);
    }
  }

  /** Brings the answer up to the wanted query. Only the latest request can change the page. */
  async catchUp() {
    const [query, earlier] = [this.wanted, this.request];
    earlier?.abort();
    this.request = null;
    if (query === this.shown) return this.setStatus("current");

    const request = new AbortController();
    this.request = request;
    this.setStatus("waiting");
    // A burst of taps costs the server its first and its last.
    if (earlier) await new Promise((resume) => setTimeout(resume, BURST_MS));
    const page = await fetchPage(`?${query}${this.root.dataset.lean ?? ""}`, request);
    if (this.request !== request) return;
    this.request = null;
    if (!page) return this.setStatus("failed");

    const section = page.getElementById(this.root.id);
    // Logged out, or the play is gone: the whole page can say so.
    if (!section) return location.reload();
    this.show(section);
    this.shown = query;
    this.setStatus("current");
  }

  /** @param {HTMLElement} section */
  show(section) {
    const controls = find("form", this.root);
    const { top } = controls.getBoundingClientRect();
    const answers = findAll("[data-answer]", section);
    for (const [index, part] of findAll("[data-answer]", this.root).entries()) {
      part.replaceChildren(...(answers[index]?.childNodes ?? []));
    }
    // A longer answer must not move the controls from under a thumb.
    scrollBy(0, controls.getBoundingClientRect().top - top);
  }

  /** @param {"current" | "waiting" | "failed"} status */
  setStatus(status) {
    this.root.dataset.lookup = status;
    for (const note of findAll("[data-while]", this.root)) {
      note.hidden = note.dataset.while !== status;
    }
  }
}

/**
 * Null if the server is out of reach, too slow or failing.
 * @param {string} url
 * @param {AbortController} request
 */
async function fetchPage(url, request) {
  const deadline = setTimeout(() => request.abort(), TIMEOUT_MS);
  try {
    const reply = await fetch(url, { signal: request.signal });
    if (reply.status >= 500) return null;
    return new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    return null;
  } finally {
    clearTimeout(deadline);
  }
}
