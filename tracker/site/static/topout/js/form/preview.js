// The places so far, or what is wrong. The rules stay on the server, which is asked.
import { csrfToken } from "../csrf.js";
import { find, findAll } from "../dom.js";

const PAUSE_MS = 120;

export class Preview {
  question = "";
  timer = 0;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
  }

  /**
   * An answer is shown only beside the entries that it is about.
   * @param {string[][] | null} fields Null while there is too little to ask about.
   * @param {boolean} hasWinner All that can be said without the server.
   */
  ask(fields, hasWinner) {
    const question = new URLSearchParams(fields ?? []).toString();
    if (question === this.question) return;
    this.question = question;
    clearTimeout(this.timer);
    this.draw();
    if (question) this.timer = setTimeout(() => this.fetch(question, hasWinner), PAUSE_MS);
  }

  /**
   * @param {string} question
   * @param {boolean} hasWinner
   */
  async fetch(question, hasWinner) {
    try {
      const reply = await fetch(this.form.dataset.preview ?? "", {
        method: "POST",
        body: new URLSearchParams(question),
        headers: { "X-CSRFToken": csrfToken() },
        redirect: "error",
      });
      const answer = await reply.json();
      if (question === this.question) this.draw(answer.places, answer.problem);
    } catch {
      if (question === this.question && !hasWinner) this.draw({}, this.form.dataset.noWinner);
    }
  }

  /**
   * @param {Record<string, string>} [places]
   * @param {string} [problem]
   */
  draw(places = {}, problem = "") {
    for (const card of findAll("[data-seat]", this.form)) {
      find("output", card).textContent = places[card.dataset.seat ?? ""] ?? "";
    }
    find("#preview-problem").textContent = problem;
  }
}
